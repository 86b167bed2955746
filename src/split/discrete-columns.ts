// Encodes the columns of any input as discrete variables, for the test in chance-duplicates.ts.
import { pick } from "../data/arrays.ts";
import type { Data } from "../data/input.ts";
import { denseOf, type Sparse } from "../data/matrix.ts";
import type { Column } from "../data/table.ts";
import { takeRows } from "../data/take.ts";

/** A code below `levelCount` for each row. */
export interface Codes {
  readonly codes: Int32Array;
  readonly levelCount: number;
}

/**
 * - "categorical": categories, or numbers on a regular grid. Another column may be a recoding of it.
 * - "irregular": a few distinct numbers, which may be levels (doses) or the measurements of a few rows.
 * - "continuous": texts and measurements. Code 0 is a blank cell (missing, empty, 0 or the minimum), and 1 any other.
 */
export interface EncodedColumn extends Codes {
  readonly kind: "categorical" | "irregular" | "continuous";
}

const MAX_GRID_LEVEL_COUNT = 256;
const MAX_IRREGULAR_LEVEL_COUNT = 10;
const MIN_GRID_OCCUPANCY = 0.5;
/** A wider sparse matrix is encoded by entry, not by column. */
const MAX_SPARSE_COLUMN_COUNT = 32;
const MAX_SPARSE_ENTRY_COUNT = 16;
/** Five words, or a long run of a script without spaces. Type inference reads often repeated sentences as categories. */
const SENTENCE = /^\s*(?:\S+\s+){4}\S|[\u0e00-\u0eff\u3040-\u30ff\u4e00-\u9fff]{10}/;

/** Lazily encodes each column at `rows`. */
export function* encodeColumns(X: Data, rows: Int32Array): Generator<EncodedColumn> {
  if (X.kind === "table") {
    for (const column of X.columns) yield encodeTableColumn(column, rows);
  } else if (X.kind === "sparse" && X.cols > MAX_SPARSE_COLUMN_COUNT) {
    yield* encodeSparseEntries(X, rows);
  } else {
    const { data, cols } = X.kind === "dense" ? X : denseOf(takeRows(X, rows));
    const values = new Float64Array(rows.length);
    for (let col = 0; col < cols; col++) {
      for (let index = 0; index < rows.length; index++)
        values[index] = data[(X.kind === "dense" ? rows[index] : index) * cols + col];
      yield encodeNumbers(values);
    }
  }
}

function encodeTableColumn(column: Column, rows: Int32Array): EncodedColumn {
  if (column.kind === "category") {
    const { levels, values } = column;
    const sentenceCount = levels.filter((level) => SENTENCE.test(String(level))).length;
    if (2 * sentenceCount > levels.length) return encodeContinuous(rows.length, (index) => values[rows[index]] < 0);
    return { kind: "categorical", ...encodeValues(rows.length, (index) => values[rows[index]])! };
  }
  const { values } = column;
  if (values instanceof Float64Array) return encodeNumbers(pick(values, rows));
  return encodeContinuous(rows.length, (index) => !values[rows[index]]?.trim());
}

/** The k-th entry of a one-hot encoded row is its k-th category, so entries stand in for columns. */
function* encodeSparseEntries({ indptr, indices, data }: Sparse, rows: Int32Array): Generator<EncodedColumn> {
  const getEntries = (source: ArrayLike<number>, rank: number) =>
    Float64Array.from(rows, (row) => (indptr[row] + rank < indptr[row + 1] ? source[indptr[row] + rank] : NaN));
  const overflow = getEntries(indices, MAX_SPARSE_ENTRY_COUNT);
  yield encodeContinuous(rows.length, (index) => Number.isNaN(overflow[index]));
  for (let rank = 0; rank < MAX_SPARSE_ENTRY_COUNT; rank++) {
    yield encodeNumbers(getEntries(data, rank));
    const columns = getEntries(indices, rank);
    yield { kind: "irregular", ...encodeValues(rows.length, (index) => columns[index])! };
  }
}

function encodeNumbers(values: Float64Array): EncodedColumn {
  const encoded = encodeValues(values.length, (index) => values[index], MAX_GRID_LEVEL_COUNT);
  if (encoded && isOnGrid(encoded.levels)) return { kind: "categorical", ...encoded };
  if (encoded && encoded.levelCount <= MAX_IRREGULAR_LEVEL_COUNT) return { kind: "irregular", ...encoded };
  let minimum = Infinity;
  for (let index = 0; index < values.length; index++) if (values[index] < minimum) minimum = values[index];
  return encodeContinuous(values.length, (index) => !values[index] || values[index] === minimum);
}

/** Whether most of the gaps between adjacent levels are the smallest gap, as for counts, even standardised ones. */
function isOnGrid(levels: readonly number[]): boolean {
  const sorted = Float64Array.from(levels).filter(Number.isFinite).toSorted();
  const gaps = sorted
    .subarray(1)
    .map((level, index) => level - sorted[index])
    .toSorted();
  return gaps.filter((gap) => gap <= 1.01 * gaps[0]).length > MIN_GRID_OCCUPANCY * gaps.length || gaps.length === 0;
}

function encodeContinuous(rowCount: number, isBlank: (index: number) => boolean): EncodedColumn {
  const codes = new Int32Array(rowCount);
  for (let index = 0; index < rowCount; index++) codes[index] = isBlank(index) ? 0 : 1;
  return { kind: "continuous", codes, levelCount: 2 };
}

/** Returns undefined as soon as there are more than `maxLevelCount` distinct values. */
export function encodeValues(
  rowCount: number,
  getValue: (index: number) => number,
  maxLevelCount = Infinity,
): (Codes & { readonly levels: number[] }) | undefined {
  const codeByValue = new Map<number, number>();
  const codes = new Int32Array(rowCount);
  for (let index = 0; index < rowCount; index++) {
    const value = getValue(index);
    let code = codeByValue.get(value);
    if (code === undefined) {
      if (codeByValue.size === maxLevelCount) return undefined;
      codeByValue.set(value, (code = codeByValue.size));
    }
    codes[index] = code;
  }
  return { codes, levelCount: codeByValue.size, levels: [...codeByValue.keys()] };
}
