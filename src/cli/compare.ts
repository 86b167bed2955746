import { basename } from "node:path";
import { RarefitError } from "../data/errors.ts";
import { formatComparison } from "../report/text.ts";
import { compare } from "../workflow/compare.ts";
import { DATA_COMMENT, toLiteral } from "../workflow/source.ts";
import { type ContestFlags, loadContest } from "./contest.ts";
import { getColumnOptions } from "./input.ts";
import { cleaningUp } from "./queue.ts";
import { printResult, sayNotes, terminalRun, withEncoding } from "./terminal.ts";
import { notesAsTyped } from "./wording.ts";

export interface CompareFlags extends ContestFlags {
  readonly repeats?: number;
  readonly report?: string;
}

export async function runCompare(path: string, flags: CompareFlags): Promise<void> {
  const { repeats, report } = flags;
  if (report === "-")
    throw new RarefitError("INVALID_OPTION", "--report needs a file, as the results go to standard output.");
  const run = terminalRun(flags.threads);
  const { loaded, options } = await loadContest(path, flags, run);
  const { details, ...found } = await cleaningUp(options.queue, run, (guarded) =>
    compare(loaded.X, loaded.y, { ...options, repeats, details: report !== undefined }, guarded),
  );
  const comparison = { ...found, notes: notesAsTyped([...loaded.notes, ...found.notes]) };
  sayNotes(comparison.notes);
  // The report comes first, since printing ends the process if the reader of standard output has closed it.
  try {
    if (report === undefined || !details) return;
    const name = path === "-" ? "data.csv" : basename(path);
    const code = withReading(details.code, name, flags, comparison.leftOut);
    const { writeReport } = await import("./report.ts");
    await writeReport(report, { ...comparison, details: { ...details, code } }, path === "-" ? "standard input" : name);
  } finally {
    printResult(
      flags.json
        ? JSON.stringify(comparison, null, 2)
        : withEncoding(`${formatComparison(comparison)}\n\n${comparison.verdict}`, comparison.notes),
    );
  }
}

/** Names the file without its folder, since a report is sent to others. */
function withReading(code: string, name: string, flags: CompareFlags, leftOut: readonly string[]): string {
  const drop = [...(flags.drop ?? []), ...leftOut];
  const options = {
    name,
    label: flags.label,
    sheet: flags.sheet,
    encoding: flags.encoding,
    ...getColumnOptions(flags),
    drop: drop.length > 0 ? drop : undefined,
  };
  const reading = `const { X, y } = await readLabelledFile(await readFile(${toLiteral(name)}), ${toLiteral(options)});`;
  const imports = 'import { readFile } from "node:fs/promises";\nimport { readLabelledFile } from "rarefit/io";\n';
  return imports + code.replace(DATA_COMMENT, () => reading);
}
