// What the commands share that write a file again with other rows.
import { setFlagsFromString } from "node:v8";
import { planFile } from "../commands/resample-file.ts";
import { sum } from "../data/arrays.ts";
import { counted, RarefitError } from "../data/errors.ts";
import type { Sparse } from "../data/matrix.ts";
import type { Table } from "../data/table.ts";
import type { BatchReader, ReadOptions } from "../io/formats/format.ts";
import type { Survey } from "../io/infer/survey.ts";
import type { LabelledCsv } from "../io/labelled-file.ts";
import { MAX_FILE_BYTES } from "../io/limits.ts";
import { collectBatches, openFile, type Sheet } from "../io/read-file.ts";
import { getOutputFormat } from "../io/write-file.ts";
import { encodeResampled, prepareResampledOutput, type ResampledOutput } from "../io/write-resampled.ts";
import { formatCounts, type LabelCount } from "../report/counts.ts";
import type { Lotwise } from "../resample/lots.ts";
import type { SamplingOptions } from "../resample/strategy.ts";
import { Job, type Note, type Run } from "../step/job.ts";
import type { Resampled } from "../step/sampler.ts";
import { countCores } from "../wasm/platform.ts";
import { openSource } from "./byte-source.ts";
import { readInputSheet, type SharedFlags } from "./input.ts";
import { writeOutput } from "./output.ts";
import { clearProgress, interrupted, printResult, sayNotes, withEncoding } from "./terminal.ts";
import { notesAsTyped } from "./wording.ts";

export interface RewriteFlags extends SharedFlags {
  readonly method: string;
  readonly output: string;
  readonly origin?: boolean;
}

interface Summary {
  readonly counts: object;
  readonly table: string;
}

export function checkRewriting({ output, json }: RewriteFlags): void {
  getOutputFormat(output);
  if (output === "-" && json)
    throw new RarefitError("INVALID_OPTION", "--json and -o - would both write to standard output. Give -o a file.");
}

/** `inPasses` is undefined if the method needs all rows at once. A sparse matrix is always held. */
export async function rewriteInput(
  path: string,
  options: ReadOptions,
  run: Run,
  inMemory: (sheet: Sheet) => Promise<void>,
  inPasses: ((reader: BatchReader) => Promise<void>) | undefined,
): Promise<void> {
  if (!inPasses) return inMemory(await readInputSheet(path, options));
  // Batches are short-lived, so a larger young generation would add 100 MB and save no time.
  setFlagsFromString("--semi-space-growth-factor=1");
  using source = openSource(path, run);
  // V8 would let the heap grow to four times its live size, which a large file has the time to reach.
  if ((source.size ?? Infinity) > MAX_FILE_BYTES) setFlagsFromString("--heap-growing-percent=30");
  const reader = await openFile(source, options);
  return await (reader.schema.format === "libsvm" ? inMemory(await collectBatches(reader)) : inPasses(reader));
}

export function prepareRewrite(
  reader: BatchReader,
  survey: Survey,
  { output, origin }: RewriteFlags,
): Promise<ResampledOutput> {
  return prepareResampledOutput(reader, survey, { name: output, origin });
}

/** Writes the file, then the notes and the counts: as a table, or with --json as data. */
export async function writeRewritten<Label>(
  file: LabelledCsv<Label>,
  resampled: Resampled<Table | Sparse, Label[]>,
  output: ResampledOutput,
  summary: Summary,
  flags: RewriteFlags,
): Promise<void> {
  const notes = notesAsTyped([...file.notes, ...resampled.notes]);
  sayNotes(notes);
  await writeOutput(flags.output, encodeResampled(file, resampled, output));
  printSummary(resampled.y.length + file.layout.survey.rowCount - file.y.length, summary, notes, flags);
}

/** The same for a file that is read in passes. */
export async function rewriteInPasses<Options extends SamplingOptions>(
  reader: BatchReader,
  survey: Survey,
  sampler: Lotwise<Options>,
  flags: RewriteFlags,
  run: Run,
): Promise<void> {
  // Each thread would hold the rare rows again, and most of the time goes on writing.
  const job = new Job({ ...run, threads: run.threads ?? Math.min(2, countCores()), signal: interrupted });
  const { targets, encode } = planFile(reader, survey, sampler, job);
  await writeOutput(flags.output, encode(await prepareRewrite(reader, survey, flags)));

  const notes = notesAsTyped([...survey.notes, ...job.notes]);
  sayNotes(notes);
  const { classes, counts } = survey.classes!;
  const changes = classes.map((label, code) => ({ label, before: counts[code], after: targets[code] }));
  printSummary(survey.rowCount + sum(targets) - sum(counts), summarizeClasses(changes), notes, flags);
}

export function summarizeClasses(classes: readonly LabelCount[]): Summary {
  return { counts: { classes }, table: formatCounts("class", classes) };
}

function printSummary(rows: number, { counts, table }: Summary, notes: readonly Note[], flags: RewriteFlags): void {
  const { output, method } = flags;
  clearProgress();
  const summary = flags.json
    ? JSON.stringify({ output, method, rows, ...counts, notes }, null, 2)
    : withEncoding(
        `${table}\n\nWrote ${counted(rows, "row")} to ${output === "-" ? "standard output" : output}.`,
        notes,
      );
  printResult(summary, output === "-" ? process.stderr : process.stdout);
}
