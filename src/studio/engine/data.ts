import { describeSheet, inspectLoaded } from "../../commands/inspect-file.ts";
import { type Loaded, toLoaded } from "../../commands/loaded.ts";
import { RarefitError } from "../../data/errors.ts";
import { cellOf, type Column } from "../../data/table.ts";
import { findColumn, type Format, getReference } from "../../io/batch/schema.ts";
import type { ReadOptions } from "../../io/formats/format.ts";
import { readLabelledSheet } from "../../io/labelled-file.ts";
import { checkBytes } from "../../io/limits.ts";
import type { ReadingOptions } from "../../io/options.ts";
import { readSheet, type Sheet } from "../../io/read-file.ts";
import { clipped } from "../../report/words.ts";
import type { ColumnSummary } from "../../workflow/column-summary.ts";
import type { Inspection } from "../../workflow/inspect.ts";
import { rememberLast, shared } from "./run.ts";

/** As the command line's flags of the same names. */
export interface Flags extends Partial<ReadingOptions> {
  readonly label?: string;
  readonly sheet?: string;
  readonly encoding?: string;
  /** The file holds texts and nothing else. */
  readonly isOneColumn?: boolean;
  readonly keep?: readonly string[];
}

export interface Data {
  readonly file: File;
  readonly id: number;
  readonly flags: Flags;
}

export interface OutlinedColumn extends ColumnSummary {
  /** How flags name it. */
  readonly reference: string;
  readonly example: string;
}

export interface Outline {
  readonly format: Format;
  readonly rows: number;
  readonly columns: readonly OutlinedColumn[];
  /** The format's own, or else the likeliest. */
  readonly label?: string;
}

export async function bytesOf(file: File): Promise<Uint8Array> {
  checkBytes(file.size, "The file");
  const buffer = await file.arrayBuffer().catch((cause: unknown) => {
    const message = `Cannot read ${file.name}: it is a folder, or has changed since it was opened. Open the file again.`;
    throw new RarefitError("INVALID_FILE", message, { cause });
  });
  return new Uint8Array(buffer);
}

const parse = rememberLast(async (file: File, _id: number, options: ReadOptions, isOneColumn?: boolean) =>
  readSheet(await bytesOf(file), {
    ...options,
    name: file.name,
    ...(isOneColumn && { isOneColumn: () => true, header: options.header ?? true }),
  }),
);

export function sheetOf(
  { file, id, flags: { sheet, header, decimal, encoding, isOneColumn } }: Data,
  overrides?: ReadOptions,
): Promise<Sheet> {
  return parse(file, id, { sheet, header, decimal, encoding, ...overrides }, isOneColumn);
}

export const load = rememberLast(async (data: Data): Promise<Loaded> =>
  toLoaded(readLabelledSheet(await sheetOf(data), data.flags)),
);

/** A column that was asked for by name is wanted, unless it has been unticked since. */
export const wanted = ({ keep = [], drop = [], text }: Flags): string[] =>
  [...keep, ...(text === undefined ? [] : [text])].filter((reference) => !drop.includes(reference));

export async function outline(data: Data): Promise<Outline> {
  const sheet = await sheetOf(data);
  const { X, columns, labels } = await describeSheet(sheet, { dateOrder: data.flags.dateOrder }, shared.run);
  const { format, label } = sheet.schema;
  const labelColumn = label === undefined ? labels.at(0) : findColumn(sheet.schema, label);
  return {
    format,
    rows: X.rows,
    columns: columns.map((column, col) => ({
      ...column,
      reference: getReference(sheet.schema, col),
      example: clipped(shownCell(X.columns[col], 0), 100),
    })),
    label: labelColumn === undefined ? undefined : getReference(sheet.schema, labelColumn),
  };
}

export async function inspect(data: Data): Promise<Inspection<string>> {
  return inspectLoaded(await load(data), { keep: wanted(data.flags) }, shared.run);
}

export function shownCell(column: Column, row: number): string {
  const cell = cellOf(column, row);
  return cell instanceof Date ? cell.toJSON().slice(0, 10) : String(cell ?? "");
}
