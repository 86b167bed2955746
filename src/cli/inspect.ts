import { describeSheet, inspectLoaded } from "../commands/inspect-file.ts";
import { toLoaded } from "../commands/loaded.ts";
import { sum } from "../data/arrays.ts";
import { counted } from "../data/errors.ts";
import { getReference } from "../io/batch/schema.ts";
import { readLabelledSheet } from "../io/labelled-file.ts";
import { countAddedRows, findOriginColumn, ORIGIN_FIELDS } from "../io/origin-columns.ts";
import type { Sheet } from "../io/read-file.ts";
import { formatColumns, formatInspection } from "../report/inspection.ts";
import { nextSteps } from "../workflow/inspect.ts";
import { kebabCase } from "../workflow/names.ts";
import type { ResamplingSign } from "../workflow/resampling-signs.ts";
import { getColumnOptions, getReadOptions, readInputSheet, type SharedFlags } from "./input.ts";
import { printResult, sayNotes, terminalRun, withEncoding } from "./terminal.ts";
import { notesAsTyped } from "./wording.ts";

export interface InspectFlags extends SharedFlags {
  readonly keep?: readonly string[];
  readonly folds: number;
}

/** Flags of this call that the suggested commands need too. */
const PASSED_ON = [
  "label",
  "text",
  "with",
  "drop",
  "category",
  "keep",
  "sheet",
  "encoding",
  "decimal",
  "dateOrder",
] as const;

export async function runInspect(path: string, flags: InspectFlags): Promise<void> {
  const sheet = await readInputSheet(path, getReadOptions(path, flags));
  await ((flags.label ?? sheet.schema.label) === undefined ? listColumns : inspectLabelled)(path, sheet, flags);
}

async function inspectLabelled(path: string, sheet: Sheet, flags: InspectFlags): Promise<void> {
  const { schema } = sheet;
  const addedCount = sum(sheet.readBatches().map((batch) => countAddedRows(schema, batch)));
  const message = `The origin columns show ${counted(addedCount, "added row")}, so compare and train refuse this file.`;
  const sign: ResamplingSign | undefined = addedCount > 0 ? { kind: "origin-columns", message } : undefined;
  const originColumns = [...schema.fields.keys()].filter((index) =>
    schema.hasHeader
      ? ORIGIN_FIELDS.some(({ name }) => name === schema.fields[index].name)
      : index >= findOriginColumn(schema),
  );
  const drop = [...(flags.drop ?? []), ...(sign ? originColumns.map((index) => getReference(schema, index)) : [])];
  const loaded = toLoaded(
    readLabelledSheet(sheet, { ...getColumnOptions(flags), label: flags.label, drop, allowsAddedRows: true }),
  );
  const found = await inspectLoaded(loaded, { keep: flags.keep, folds: flags.folds }, terminalRun(flags.threads));
  const resamplingSigns = [...(sign ? [sign] : []), ...found.resamplingSigns];
  const result = {
    ...found,
    resamplingSigns,
    next: sign ? nextSteps({ ...found, resamplingSigns }) : found.next,
    notes: notesAsTyped(found.notes),
  };
  sayNotes(result.notes);
  const typed = (command: string) =>
    commandLine(command, path, flags) + (command === "train" ? " -o model.rarefit" : "");
  printResult(
    flags.json ? JSON.stringify(result, null, 2) : withEncoding(formatInspection(result, typed), result.notes),
  );
}

async function listColumns(path: string, sheet: Sheet, flags: InspectFlags): Promise<void> {
  const { X, columns, labels: places, notes } = await describeSheet(sheet, flags, terminalRun(flags.threads));
  const labels = places.map((col) => getReference(sheet.schema, col));
  sayNotes(notes);
  const commands = labels.map((each) => commandLine("inspect", path, { ...flags, label: each }));
  printResult(
    flags.json
      ? JSON.stringify({ rows: X.rows, columns, likelyLabels: labels, notes }, null, 2)
      : withEncoding(formatColumns(X.rows, columns, commands), notes),
  );
}

function commandLine(command: string, path: string, flags: InspectFlags): string {
  const quoted = (word: string) =>
    /^[\w./,:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''").replaceAll("\n", " ")}'`;
  const options = PASSED_ON.flatMap((name) =>
    flags[name] === undefined ? [] : [`--${kebabCase(name)}`, String(flags[name])],
  );
  const header = flags.header === undefined ? [] : [flags.header ? "--header" : "--no-header"];
  return ["rarefit", command, path, ...options, ...header].map(quoted).join(" ");
}
