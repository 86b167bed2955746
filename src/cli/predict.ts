import type { AnswerAll } from "../commands/answers.ts";
import { openNewRows } from "../commands/new-rows.ts";
import { checkPredictionFormat, preparePredictions } from "../commands/predict-file.ts";
import { alignColumns } from "../data/align.ts";
import { sum } from "../data/arrays.ts";
import { counted, RarefitError } from "../data/errors.ts";
import { openModel } from "../workflow/large-steps.ts";
import { expectedRows } from "../workflow/model-file/expected.ts";
import { openSource } from "./byte-source.ts";
import { readModelBytes } from "./model-file.ts";
import type { NewRowFlags } from "./new-rows.ts";
import { writeOutput } from "./output.ts";
import { answerOnThreads } from "./predict-pool.ts";
import { cleaningUp, type QueueFlags, queueOf } from "./queue.ts";
import { interrupted, printResult, sayNotes, withEncoding } from "./terminal.ts";

export interface PredictFlags extends NewRowFlags, QueueFlags {
  readonly output: string;
}

export async function runPredict(modelPath: string, path: string, flags: PredictFlags): Promise<void> {
  const { output, json, threads } = flags;
  if (output === "-" && json)
    throw new RarefitError("INVALID_OPTION", "--json and -o - would both write to standard output. Give -o a file.");
  checkPredictionFormat(output);
  const bytes = await readModelBytes(modelPath);
  const model = await openModel(bytes);
  const queue = await queueOf(flags);
  using source = openSource(path);
  const rows = await openNewRows(source, expectedRows(model), { ...flags, name: path });
  const { counts, encode } = await preparePredictions(model, rows, output);
  source.stopSpooling?.();
  const write = (answerAll: AnswerAll) => writeOutput(output, encode(answerAll));
  await cleaningUp(queue, { threads, signal: interrupted }, async (run) => {
    if (!queue) return write(answerOnThreads(model, bytes, run));
    const { answerOn } = await import("../queue/predictions.ts");
    return queue.withSession("predictions", bytes, run.signal, (session) => write(answerOn(session)));
  });

  const [notes, total] = [rows.getNotes(), sum([...counts.values()])];
  const classes = [...counts].toSorted((a, b) => b[1] - a[1]).map(([label, count]) => ({ label, rows: count }));
  sayNotes(notes);
  const table = alignColumns([["prediction", "rows"], ...classes.map((each) => [each.label, String(each.rows)])]);
  const summary = json
    ? JSON.stringify({ output, rows: total, classes, notes }, null, 2)
    : withEncoding(
        `${table}\n\nWrote ${counted(total, "row")} to ${output === "-" ? "standard output" : output}.`,
        notes,
      );
  printResult(summary, output === "-" ? process.stderr : process.stdout);
}
