// A sampler's result as batches with the columns and types of its input file.
import { listOf, range } from "../data/arrays.ts";
import type { Sparse } from "../data/matrix.ts";
import { isNumeric, type Table } from "../data/table.ts";
import { partOfOrigin, traceOrigin } from "../step/rows/origin.ts";
import { type Origin, OriginKind } from "../step/rows/plan.ts";
import type { Resampled } from "../step/sampler.ts";
import {
  appendColumns,
  concatBatches,
  createBatch,
  getBatchRowCount,
  type RowBatch,
  takeBatch,
} from "./batch/batch.ts";
import type { Cell } from "./batch/cell.ts";
import { CellVector, listCells, takeVector, toVector, type Vector } from "./batch/vector.ts";
import { guardFormula } from "./formats/csv/writer.ts";
import { formatSparseRows } from "./formats/libsvm.ts";
import type { FeatureColumn, Survey } from "./infer/survey.ts";
import type { LabelledCsv } from "./labelled-file.ts";
import { createOriginColumns } from "./origin-columns.ts";
import { toFeatureText } from "./table-builder.ts";

export interface BatchOptions {
  readonly hasOrigin: boolean;
  /** Whether the output is CSV, in which a new text must not start a formula. */
  readonly isDelimited: boolean;
}

/** The input rows that added ones come from. */
export interface Parents {
  readonly survey: Survey;
  readonly X: Table | Sparse;
  /** The same rows, as the file has them. */
  readonly getBatch: () => RowBatch;
  /** The index of each among the file's rows of data. */
  readonly fileRows: Int32Array;
}

export interface AddedRows {
  /** Only synthetic rows are read from it. */
  readonly X: Table | Sparse;
  readonly origin: Origin;
  /** For the rows from `start` to before `end`: the label column at `position` among those. */
  readonly getLabels: (position: number, start: number, end: number) => Vector;
}

/** The input rows of `batch` that stay. `firstRow` is its index among the file's rows of data. */
export function* selectOriginals(
  batch: RowBatch,
  keptRows: Int32Array,
  firstRow: number,
  { hasOrigin }: BatchOptions,
): Generator<RowBatch> {
  if (keptRows.length === 0) return;
  const kept = keptRows.length === batch.rowCount ? batch : takeBatch(batch, keptRows);
  yield hasOrigin
    ? appendColumns(
        kept,
        createOriginColumns(traceOrigin(keptRows, []), (row) => firstRow + row),
      )
    : kept;
}

/** The rows of `added` from `firstRow` on. Copies are the input's own rows. */
export function* createAddedBatches(
  parents: Parents,
  added: AddedRows,
  options: BatchOptions,
  firstRow = 0,
): Generator<RowBatch> {
  const { kind, source } = added.origin;
  const maxRowCount = getBatchRowCount(parents.survey.schema.fields.length);
  const isSynthetic = (row: number) => kind[row] === OriginKind.synthetic;
  for (let start = firstRow, end = start; start < kind.length; start = end) {
    while (end < kind.length && end - start < maxRowCount && isSynthetic(end) === isSynthetic(start)) end++;
    const batch = isSynthetic(start)
      ? createSyntheticBatch(parents, added, start, end, options)
      : takeBatch(parents.getBatch(), source.subarray(start, end));
    const getOrigin = () =>
      partOfOrigin(
        added.origin,
        range(end - start).map((row) => start + row),
      );
    yield options.hasOrigin
      ? appendColumns(
          batch,
          createOriginColumns(getOrigin(), (row) => parents.fileRows[row]),
        )
      : batch;
  }
}

function createSyntheticBatch(
  parents: Parents,
  { X, origin, getLabels }: AddedRows,
  start: number,
  end: number,
  options: BatchOptions,
): RowBatch {
  const { schema, labelColumns, columns: features } = parents.survey;
  const sources = origin.source.subarray(start, end);
  const columns: Vector[] = [];
  for (const [position, index] of labelColumns.entries()) columns[index] = getLabels(position, start, end);
  if (X.kind === "sparse") {
    // A LIBSVM file has the label, perhaps a qid, and the pairs.
    if (schema.fields.length > 2) columns[1] = takeSources(parents, 1, sources);
    return createBatch([...columns, toVector(formatSparseRows(X, start, end))], end - start);
  }
  for (const [position, feature] of features.entries()) {
    const column = X.columns[position];
    if (isNumeric(column)) columns[feature.index] = feature.toVector!(column.values.subarray(start, end));
    else if (column.kind === "category")
      columns[feature.index] = toCategoryVector(parents, feature, column.levels, column.values.subarray(start, end));
    else columns[feature.index] = toTextVector(parents, position, column.values.slice(start, end), sources, options);
  }
  return createBatch(columns, end - start);
}

const levelCells = new WeakMap<object, Cell[]>();

/** A table holds categories as trimmed strings. This gives each the file's own cell, with its type. */
function toCategoryVector(
  { survey, getBatch }: Parents,
  { index }: FeatureColumn,
  levels: readonly Cell[],
  codes: Int32Array,
): Vector {
  const cells = levelCells.getOrInsertComputed(levels, () => {
    const fileCells = survey.schema.format === "csv" ? [] : getBatch().getColumn(index).readCells().cells;
    const cellByText = new Map<Cell, Cell>(fileCells.map((cell) => [toFeatureText(cell), cell]));
    return [null, ...levels.map((level) => cellByText.get(level) ?? level)];
  });
  const indices = new Int32Array(codes.length);
  for (let row = 0; row < indices.length; row++) indices[row] = codes[row] + 1;
  return new CellVector({ cells, indices });
}

/** A text or id that a row inherits from its source is the source's own cell. */
function toTextVector(
  parents: Parents,
  position: number,
  texts: readonly (string | null)[],
  sources: Int32Array,
  { isDelimited }: BatchOptions,
): Vector {
  const { schema, columns } = parents.survey;
  const sourceTexts = (parents.X as Table).columns[position].values;
  const isInherited = (row: number) => sourceTexts[sources[row]] === texts[row];
  if (schema.format === "csv")
    return toVector(texts.map((text, row) => (text && isDelimited && !isInherited(row) ? guardFormula(text) : text)));
  const inherited = takeSources(parents, columns[position].index, sources);
  if (texts.every((_, row) => isInherited(row))) return inherited;
  return toVector(listCells(inherited).map((cell, row) => (isInherited(row) ? cell : texts[row])));
}

/** A row without a source takes the first row's cell. */
function takeSources({ getBatch }: Parents, column: number, sources: Int32Array): Vector {
  return takeVector(
    getBatch().getColumn(column),
    sources.map((row) => Math.max(row, 0)),
  );
}

/** All rows of a resampled file in memory. Those without a label stay where they were. */
export function* createResampledBatches<Label>(
  file: LabelledCsv<Label, Table | Sparse>,
  { X, y, origin }: Resampled<Table | Sparse, Label[]>,
  options: BatchOptions,
): Generator<RowBatch> {
  const { sheet, survey, labelledRows, toLabelCell } = file.layout;
  let [firstRow, labelledCount, keptCount] = [0, 0, 0];
  for (const batch of sheet.readBatches()) {
    const keptRows = range(batch.rowCount).filter((row) => {
      if (labelledRows[labelledCount] !== firstRow + row) return true;
      const isKept = origin.kind[keptCount] === OriginKind.original && origin.source[keptCount] === labelledCount;
      labelledCount++;
      keptCount += Number(isKept);
      return isKept;
    });
    yield* selectOriginals(batch, keptRows, firstRow, options);
    firstRow += batch.rowCount;
  }
  let parentBatch: RowBatch | undefined;
  function getBatch(): RowBatch {
    parentBatch ??= concatBatches(sheet.readBatches());
    return parentBatch.rowCount === labelledRows.length
      ? parentBatch
      : (parentBatch = takeBatch(parentBatch, labelledRows));
  }
  const getLabels: AddedRows["getLabels"] = (position, start, end) =>
    toVector(listOf(end - start, (row) => toLabelCell(y[start + row], position)));
  yield* createAddedBatches(
    { survey, X: file.X, getBatch, fileRows: labelledRows },
    { X, origin, getLabels },
    options,
    keptCount,
  );
}
