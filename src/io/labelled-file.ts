// A file in memory as a table and its labels.
import { concatenate, indicesWhere, listOf } from "../data/arrays.ts";
import { RarefitError, show } from "../data/errors.ts";
import type { Sparse } from "../data/matrix.ts";
import type { Table } from "../data/table.ts";
import { onlyRows } from "../data/take.ts";
import type { Note } from "../step/job.ts";
import { readOptions } from "../step/read-options.ts";
import { parseCsv } from "./formats/csv/reader.ts";
import { readSparse } from "./formats/libsvm.ts";
import { readLabelFlags, type RowLabels } from "./infer/label-flags.ts";
import { readClassCodes, type Survey, type SurveyOptions, surveySheet } from "./infer/survey.ts";
import {
  CSV_OPTIONS,
  type CsvOptions,
  FILE_OPTIONS,
  type FileOptions,
  getLabelReference,
  MULTI_LABEL_CSV_OPTIONS,
  type MultiLabelCsvOptions,
  type ReadingOptions,
} from "./options.ts";
import { type FileContent, readSheet, type Sheet } from "./read-file.ts";
import { TableBuilder } from "./table-builder.ts";

export interface LabelledCsv<Label = string, Rows = Table> {
  /** The rows that have a label, with every other column. */
  readonly X: Rows;
  readonly y: Label[];
  readonly notes: readonly Note[];
  /** What the writers need to write rows as they came. */
  readonly layout: Layout<Label>;
}

/** X is sparse for a LIBSVM file, and a table for all others. */
export type LabelledFile = LabelledCsv<string, Table | Sparse>;

export interface Layout<Label = string> {
  readonly sheet: Sheet;
  readonly survey: Survey;
  /** The row of data that each row of X is. */
  readonly labelledRows: Int32Array;
  readonly toLabelCell: RowLabels<Label>["toCell"];
  /** The names of the columns that options left out. They are in X as ids. */
  readonly unused: readonly string[];
}

/**
 * Reads CSV, TSV, xlsx, JSON, JSON Lines, Parquet, Arrow, ARFF, KEEL or LIBSVM, with or without gzip, into rows and labels.
 *
 * @example const { X, y } = await readLabelledFile(file, { label: "team" });
 */
export async function readLabelledFile(content: FileContent, requested?: Partial<FileOptions>): Promise<LabelledFile> {
  const options = readOptions("readLabelledFile", FILE_OPTIONS, requested);
  if (![Uint8Array, ArrayBuffer, Blob, ReadableStream].some((Type) => content instanceof Type))
    throw new RarefitError(
      "INVALID_INPUT",
      `readLabelledFile needs a file's bytes, a Blob or a ReadableStream, but got ${show(content)}.`,
    );
  const name = options.name || (content instanceof File ? content.name : "");
  const sheet = await readSheet(content, {
    ...options,
    name,
    expected: [options.label ?? [], options.text ?? []].flat(),
  });
  const file = readLabelledSheet(sheet, options);
  return { ...file, X: getFeatures(file) };
}

/**
 * Reads the text of a CSV or TSV file into a table and labels. Delimiter, header and decimal mark are detected.
 *
 * @example const { X, y } = readLabelledCsv(await file.text(), { label: "team" });
 */
export function readLabelledCsv(text: string, requested: Partial<CsvOptions> & Pick<CsvOptions, "label">): LabelledCsv {
  const options = readOptions("readLabelledCsv", CSV_OPTIONS, requested);
  return readLabelledSheet(parseText("readLabelledCsv", text, [options.label], options), options);
}

/**
 * As `readLabelledCsv`, for a file with a column for each label. Each row of `y` holds 0 or 1 for each of `labels`.
 *
 * @example const { X, y } = readMultiLabelCsv(await file.text(), { labels: ["toxic", "threat", "insult"] });
 */
export function readMultiLabelCsv(
  text: string,
  requested: Partial<MultiLabelCsvOptions> & Pick<MultiLabelCsvOptions, "labels">,
): LabelledCsv<number[]> {
  const options = readOptions("readMultiLabelCsv", MULTI_LABEL_CSV_OPTIONS, requested);
  if (options.labels.length === 0)
    throw new RarefitError("INVALID_OPTION", "readMultiLabelCsv needs { labels }, the names of the label columns.");
  const sheet = parseText("readMultiLabelCsv", text, options.labels, options);
  return toMultiLabelled(sheet, surveySheet(sheet, options));
}

function parseText(caller: string, text: string, labels: readonly string[], options: ReadingOptions): Sheet {
  if (typeof text !== "string")
    throw new RarefitError("INVALID_INPUT", `${caller} needs a file's text, but got ${show(text)}.`);
  const bytes = new TextEncoder().encode(text.replace(/^\uFEFF+/, ""));
  return parseCsv(bytes, { ...options, expected: [...labels, options.text ?? []].flat() });
}

export function readLabelledSheet(sheet: Sheet, options: SurveyOptions): LabelledCsv {
  return toLabelled(sheet, surveySheet(sheet, { ...options, label: getLabelReference(sheet.schema, options.label) }));
}

/** For a survey with a `label`. */
export function toLabelled(sheet: Sheet, survey: Survey): LabelledCsv {
  const { classes, firstCells } = survey.classes!;
  const codes = concatenate(sheet.readBatches().map((batch) => readClassCodes(survey, batch)));
  const rows = indicesWhere(codes.length, (row) => codes[row] >= 0);
  const cellByClass = new Map(classes.map((label, code) => [label, firstCells[code]]));
  const toCell = (label: string) => cellByClass.get(label) ?? label;
  return createLabelled(sheet, survey, {
    rows,
    y: listOf(rows.length, (index) => classes[codes[rows[index]]]),
    toCell,
    notes: [],
  });
}

/** For a survey with `labels`. */
export function toMultiLabelled(sheet: Sheet, survey: Survey): LabelledCsv<number[]> {
  return createLabelled(sheet, survey, readLabelFlags(sheet, survey.labelColumns));
}

function createLabelled<Label>(
  sheet: Sheet,
  survey: Survey,
  { rows, y, toCell, notes }: RowLabels<Label>,
): LabelledCsv<Label> {
  const unused = sheet.schema.fields
    .filter((_, index) => survey.declaredKinds.get(index) === "id")
    .map(({ name }) => name);
  return {
    X: onlyRows(buildTable(sheet, survey), rows),
    y,
    notes: [...survey.notes, ...notes],
    layout: { sheet, survey, labelledRows: rows, toLabelCell: toCell, unused },
  };
}

export function buildTable(sheet: Sheet, { columns, rowCount }: Survey): Table {
  const builder = new TableBuilder(columns, rowCount);
  for (const batch of sheet.readBatches()) builder.add(batch);
  return builder.finish();
}

/** The table of a LIBSVM file only carries its rows' text. */
export function getFeatures<Label>({ X, layout: { sheet, labelledRows } }: LabelledCsv<Label>): Table | Sparse {
  return sheet.schema.format === "libsvm" ? onlyRows(readSparse(sheet.schema, sheet.readBatches()), labelledRows) : X;
}
