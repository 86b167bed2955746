import { evaluateRows } from "../commands/evaluate-rows.ts";
import { formatEvaluation } from "../report/evaluation.ts";
import { openSource } from "./byte-source.ts";
import { readModelFile } from "./model-file.ts";
import { type NewRowFlags, openRowsOnce } from "./new-rows.ts";
import { printResult, sayNotes, withEncoding } from "./terminal.ts";

export async function runEvaluate(modelPath: string, path: string, flags: NewRowFlags): Promise<void> {
  const model = await readModelFile(modelPath);
  using source = openSource(path);
  const rows = await openRowsOnce(source, path, model, { ...flags, labelled: true });
  const evaluation = await evaluateRows(model, rows, { threads: flags.threads });
  sayNotes(evaluation.notes);
  printResult(
    flags.json ? JSON.stringify(evaluation, null, 2) : withEncoding(formatEvaluation(evaluation), evaluation.notes),
  );
}
