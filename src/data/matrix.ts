import { allocate, type FloatArray, isFloatArray, isList, isNumberArray } from "./arrays.ts";
import { counted, RarefitError, show } from "./errors.ts";
import { isInOrder } from "./sparse-order.ts";

/** Row-major numbers: cell (row, col) is `data[row * cols + col]`. */
export interface Dense<Values extends FloatArray = FloatArray> {
  readonly kind: "dense";
  readonly rows: number;
  readonly cols: number;
  readonly data: Values;
}

/** Compressed sparse rows, as in SciPy, with each row's indices in ascending order. */
export interface Sparse<Values extends FloatArray = FloatArray> {
  readonly kind: "sparse";
  readonly rows: number;
  readonly cols: number;
  readonly data: Values;
  readonly indices: Int32Array;
  readonly indptr: Int32Array;
}

export type Matrix = Dense | Sparse;
export type NumberRows = readonly ArrayLike<number>[];

/** Squares of larger values would overflow when summed. */
export const LARGEST_VALUE = 1e150;

export function zeros(rows: number, cols: number): Dense<Float64Array> {
  return { kind: "dense", rows, cols, data: allocate(Float64Array, rows * cols) };
}

/** Packs arrays of numbers. Null and undefined become NaN. */
export function packRows(X: readonly ArrayLike<unknown>[], name: string): Dense {
  const dense = zeros(X.length, X[0]?.length ?? 0);
  const { cols, data } = dense;
  for (let row = 0; row < X.length; row++) {
    const cells = X[row];
    if (!(Array.isArray(cells) || isNumberArray(cells)) || cells.length !== cols) {
      const found = isList(cells) ? `has ${counted(cells.length, "value")}` : `is ${show(cells)}`;
      throw new RarefitError(
        "SHAPE_MISMATCH",
        `Row ${row} of ${name} ${found}, but row 0 has ${counted(cols, "value")}.`,
      );
    }
    for (let col = 0; col < cols; col++) {
      const cell: unknown = cells[col] ?? NaN;
      if (typeof cell !== "number") {
        const remedy = "Convert it, or pass records (one object per row) for columns of mixed kinds.";
        throw new RarefitError(
          "INVALID_INPUT",
          `${name} has ${show(cell)} at row ${row}, column ${col}, where a number must be. ${remedy}`,
        );
      }
      data[row * cols + col] = cell;
    }
  }
  return dense;
}

/** Checks a matrix that a user put together, since kernels trust its sizes and indices. */
export function checkMatrix(X: Matrix, name: string): Matrix {
  const refuse = (problem: string) =>
    new RarefitError("INVALID_INPUT", `${name} is not a valid ${X.kind} matrix: ${problem}.`);
  const { rows, cols, data } = X;
  if (![rows, cols].every((size) => typeof size === "number" && size >= 0 && size === (size | 0))) {
    throw refuse(`rows and cols must be whole numbers from 0, but are ${show(rows)} and ${show(cols)}`);
  }
  if (!isFloatArray(data)) throw refuse(`data must be a Float64Array or a Float32Array, but is ${show(data)}`);
  if (X.kind === "dense") {
    if (data.length !== rows * cols)
      throw refuse(`${rows} x ${cols} needs ${rows * cols} values, but data has ${data.length}`);
    return X;
  }

  if (!isList(X.indices) || !isList(X.indptr)) throw refuse("indices and indptr must be arrays of whole numbers");
  const [indices, indptr] = [X.indices, X.indptr].map((list: ArrayLike<number>) =>
    list instanceof Int32Array ? list : Int32Array.from(list),
  );
  if (indptr.length !== rows + 1 || indptr[0] !== 0 || indptr[rows] !== data.length || indices.length !== data.length) {
    throw refuse(`indptr must have ${rows + 1} entries that run from 0 to the length of both data and indices`);
  }
  const isBroken = !isInOrder(indices, indptr, cols);
  for (let row = 0; isBroken && row < rows; row++) {
    const end = indptr[row + 1];
    if (end < indptr[row] || end > data.length) throw refuse(`indptr must not decrease, but does near row ${row}`);
    for (let entry = indptr[row], previous = -1; entry < end; entry++) {
      const col = indices[entry];
      if (col <= previous || col >= cols) {
        throw refuse(
          `the indices of row ${row} must ascend from 0 to at most ${cols - 1} without repeats, but reach ${col}`,
        );
      }
      previous = col;
    }
  }
  return indices === X.indices && indptr === X.indptr ? X : { ...X, indices, indptr };
}

/** Throws at the first cell that distances and sums cannot use. */
export function checkFinite(X: Matrix, name = "X", { allowsMissing = false } = {}): void {
  if (X.cols === 0 && X.rows > 0)
    throw new RarefitError("INVALID_INPUT", `${name} has no columns. It needs at least one.`);
  const entry = firstUnusable(X.data, allowsMissing);
  if (entry < 0) return;
  const row = X.kind === "dense" ? Math.floor(entry / X.cols) : X.indptr.findIndex((end) => end > entry) - 1;
  const col = X.kind === "dense" ? entry % X.cols : X.indices[entry];
  const value = X.data[entry];
  const remedy = Number.isNaN(value)
    ? "Fill it in, or pass a table or records, which may have missing cells."
    : "Replace or rescale it.";
  throw new RarefitError(
    "NOT_FINITE",
    `${name} has ${value} at row ${row}, column ${col}, but values must be finite and within ±${LARGEST_VALUE}. ${remedy}`,
  );
}

export function isUsable(value: number): boolean {
  return Math.abs(value) <= LARGEST_VALUE;
}

export function firstUnusable(data: FloatArray, allowsMissing: boolean): number {
  let entry = 0;
  // One test for four values, until a group fails it.
  for (const last = data.length - 4; entry <= last; entry += 4) {
    const total =
      Math.abs(data[entry]) + Math.abs(data[entry + 1]) + Math.abs(data[entry + 2]) + Math.abs(data[entry + 3]);
    if (!(total <= LARGEST_VALUE)) break;
  }
  for (; entry < data.length; entry++)
    if (!isUsable(data[entry]) && !(allowsMissing && Number.isNaN(data[entry]))) return entry;
  return -1;
}

/** Where a row's values start in `data`. They end where the next row's start. */
export function rowStart(X: Matrix, row: number): number {
  return X.kind === "dense" ? row * X.cols : X.indptr[row];
}

export function isEmptyRow(X: Matrix, row: number): boolean {
  for (let entry = rowStart(X, row), end = rowStart(X, row + 1); entry < end; entry++)
    if (X.data[entry] !== 0) return false;
  return true;
}

export function squaredLengths(X: Matrix): Float64Array {
  const { rows, data } = X;
  const lengths = new Float64Array(rows);
  for (let row = 0, entry = 0; row < rows; row++) {
    let squares = 0;
    for (const end = rowStart(X, row + 1); entry < end; entry++) squares += data[entry] * data[entry];
    lengths[row] = squares;
  }
  return lengths;
}

/** Scales `data[start..end)` to unit length, in place. Zeros stay zeros. */
export function normalize(data: FloatArray, start: number, end: number): void {
  let squares = 0;
  for (let entry = start; entry < end; entry++) squares += data[entry] * data[entry];
  const length = Math.sqrt(squares);
  if (length > 0) for (let entry = start; entry < end; entry++) data[entry] /= length;
}

export function withUnitRows(X: Matrix): Matrix {
  const data = new Float64Array(X.data);
  for (let row = 0; row < X.rows; row++) normalize(data, rowStart(X, row), rowStart(X, row + 1));
  return { ...X, data };
}

export function denseOf(X: Matrix): Dense {
  if (X.kind === "dense") return X;
  const dense = zeros(X.rows, X.cols);
  for (let row = 0; row < X.rows; row++) {
    for (let entry = X.indptr[row]; entry < X.indptr[row + 1]; entry++)
      dense.data[row * X.cols + X.indices[entry]] = X.data[entry];
  }
  return dense;
}

export function sparseOf(X: Matrix): Sparse {
  if (X.kind === "sparse") return X;
  const { rows, cols } = X;
  const data = X.data.filter((value) => value !== 0);
  const indices = allocate(Int32Array, data.length);
  const indptr = new Int32Array(rows + 1);
  for (let row = 0, entry = 0; row < rows; row++) {
    for (let col = 0; col < cols; col++) if (X.data[row * cols + col] !== 0) indices[entry++] = col;
    indptr[row + 1] = entry;
  }
  return { kind: "sparse", rows, cols, data, indices, indptr };
}

export function unpackRow({ cols, data }: Dense, row: number): number[] {
  const cells: number[] = [];
  cells.length = cols;
  for (let col = 0; col < cols; col++) cells[col] = data[row * cols + col];
  return cells;
}
