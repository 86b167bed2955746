// Reads a file for a trained model, a batch of rows at a time.
import { RarefitError, show } from "../data/errors.ts";
import type { Input } from "../data/input.ts";
import { isUsable, LARGEST_VALUE, zeros } from "../data/matrix.ts";
import { type Column, isNumberKind, isNumeric } from "../data/table.ts";
import type { RowBatch } from "../io/batch/batch.ts";
import { toText } from "../io/batch/cell.ts";
import { createRowError, foldName } from "../io/batch/schema.ts";
import { listCells, mapCells } from "../io/batch/vector.ts";
import type { ByteSource } from "../io/bytes/source.ts";
import type { BatchReader, ReadOptions, TableGuess } from "../io/formats/format.ts";
import { readSparse } from "../io/formats/libsvm.ts";
import { isMissingWord, isNumberText } from "../io/infer/numbers.ts";
import type { FileOptions } from "../io/options.ts";
import { openFile } from "../io/read-file.ts";
import type { Note } from "../step/job.ts";
import type { ExpectedRows } from "../workflow/model-file/expected.ts";
import { locateColumns } from "./locate-columns.ts";
import { ModelColumnReader } from "./model-columns.ts";

export interface NewRowOptions extends Partial<Omit<FileOptions, "with" | "category" | "features">> {
  /** A column whose cells come along as groups. */
  readonly by?: string;
  /** Whether the label is to be read, and so must be there. */
  readonly labelled?: boolean;
}

export interface Batch {
  /** In the form that the model takes. */
  readonly X: Input;
  readonly rows: RowBatch;
  /** Empty unless the label was asked for. */
  readonly labels: readonly string[];
  /** The cells of the column `by`, and in a labelling those that say how each row was picked. */
  readonly groups?: readonly string[];
  readonly picks?: readonly string[];
  /** Rethrows a model's error about `X`. If that is about a cell, the new error names its line. */
  readonly explain: (error: unknown) => never;
}

export interface NewRows {
  readonly reader: BatchReader;
  readonly batches: AsyncIterable<Batch>;
  /** Once all batches have been read. */
  readonly getNotes: () => Note[];
}

/** A few names are enough to know the header by. */
const EXPECTED_NAME_COUNT = 3;

export async function openNewRows(
  source: ByteSource,
  expected: ExpectedRows,
  options: NewRowOptions,
): Promise<NewRows> {
  return toNewRows(await openFile(source, { ...options, ...getLayoutHints(expected, options) }), expected, options);
}

/** What a few rows cannot show about a file's layout is taken from training. */
function getLayoutHints(
  { form, columns, cols = columns.length, file }: ExpectedRows,
  options: NewRowOptions,
): ReadOptions {
  const { header, text, label, drop, labelled } = options;
  const names = text === undefined ? columns.map(({ name }) => name) : [text];
  const foldedNames = new Set(names.map(foldName));
  const isName = (cell: string) => foldedNames.has(foldName(cell.replace(/^"(.*)"$/, "$1")));
  const mayHaveHeader = file?.hasHeader !== false;
  const isLoneHeader = (line: string) => isName(line) || (mayHaveHeader && !isNumberText(line));

  function isOneColumn({ lines, delimiter, width }: TableGuess): boolean {
    if (labelled || cols !== 1) return false;
    const hasHeader = header ?? isLoneHeader(lines[0]);
    if (width < 2 || lines.some(isName) || (!hasHeader && (file ?? text ?? label ?? drop) === undefined)) return true;
    // Without a header, texts that happen to hold commas are no table unless they are as wide as that of training.
    return hasHeader || !file
      ? delimiter === " "
      : delimiter !== file.delimiter || ![file.width, file.width - 1].includes(width);
  }

  function detectHeader(firstRow: readonly string[], isLikely: boolean): boolean {
    if (firstRow.length === 1) return isLoneHeader(firstRow[0]);
    const wordCount = firstRow.filter((cell) => !isNumberText(cell) && !isMissingWord(cell)).length;
    if (form === "matrix") return wordCount === firstRow.length || (isLikely && wordCount > 1);
    if (mayHaveHeader && firstRow.some(isName)) return true;
    // A row of data has a number, or nothing, for each column of numbers.
    const numberCount = columns.filter(({ kind }) => isNumberKind(kind)).length;
    return numberCount > 0 ? firstRow.length - wordCount < numberCount : mayHaveHeader;
  }
  // A text of whitespace is a value, as is the blank cell of a single column. Elsewhere such a row is only padding.
  const keepsWhitespaceRows = columns.length === 1 || columns.some(({ kind }) => kind === "text");
  return { expected: names.slice(0, EXPECTED_NAME_COUNT), isOneColumn, detectHeader, keepsWhitespaceRows };
}

export function toNewRows(reader: BatchReader, expected: ExpectedRows, requested: NewRowOptions): NewRows {
  const { schema } = reader;
  const options = { ...requested, label: requested.label ?? schema.label };
  const isSparse = schema.format === "libsvm" && expected.form === "matrix";
  if (isSparse && options.by !== undefined)
    throw new RarefitError("INVALID_OPTION", "A LIBSVM file has no column of groups. Leave --by out.");
  const { columns, label, group, pick } = isSparse
    ? { columns: [], label: 0, group: undefined, pick: undefined }
    : locateColumns(schema, expected, options);
  const columnReaders = columns.map((column) => new ModelColumnReader(column, schema, expected, options));

  function toBatch(rows: RowBatch): Batch {
    const features = columnReaders.map((columnReader) => columnReader.read(rows));
    const [labels = [], groups, picks] = [options.labelled ? label : undefined, group, pick].map((index) =>
      index === undefined ? undefined : (listCells(mapCells(rows.getColumn(index), toText)) as string[]),
    );
    function explain(error: unknown): never {
      const isInvalid = (value: number) => !isUsable(value) && (expected.form === "matrix" || !Number.isNaN(value));
      const column =
        (error as RarefitError)?.code === "NOT_FINITE"
          ? features.filter(isNumeric).find(({ values }) => values.some(isInvalid))
          : undefined;
      if (!column) throw error;
      const row = column.values.findIndex(isInvalid);
      const problem = Number.isNaN(column.values[row])
        ? `has no number in column ${show(column.name)}, but this model needs one.`
        : `has ${column.values[row]} in column ${show(column.name)}, but numbers must be within ±${LARGEST_VALUE}.`;
      throw createRowError(schema, rows.getRowNumber(row), problem);
    }
    const X = isSparse ? readSparse(schema, [rows], expected.cols) : toInput(features, rows.rowCount, expected.form);
    return { X, rows, labels, groups, picks, explain };
  }

  async function* readBatches(): AsyncGenerator<Batch> {
    for await (const rows of reader.readBatches()) yield toBatch(rows);
  }
  const getNotes = () => [...reader.getNotes(), ...columnReaders.flatMap((columnReader) => columnReader.getNotes())];
  return { reader, batches: readBatches(), getNotes };
}

function toInput(columns: readonly Column[], rowCount: number, form: ExpectedRows["form"]): Input {
  if (form === "table") return { kind: "table", rows: rowCount, columns };
  if (form === "texts") return (columns[0].values as readonly (string | null)[]).map((text) => text ?? "");
  const matrix = zeros(rowCount, columns.length);
  for (const [index, { values }] of columns.entries())
    for (let row = 0; row < rowCount; row++) matrix.data[row * matrix.cols + index] = values[row] as number;
  return matrix;
}
