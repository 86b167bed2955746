import { allocate, allocateLike, type FloatArray, listOf, type NumberArray, pick, range } from "./arrays.ts";
import type { Data, Input } from "./input.ts";
import { type Dense, type Matrix, rowStart, type Sparse } from "./matrix.ts";
import type { Column } from "./table.ts";

/** Below this many values, a loop beats making a view to copy from. */
const SHORT_RUN = 24;
const GOLDEN_RATIO = 1.618_033_988_75;

/** The given rows of any input, in the form that it came in, and sharing nothing with it that could be changed. */
export function takeInput<X extends Input>(X: X, data: Data, rows: Int32Array): X {
  return (Array.isArray(X) ? listOf(rows.length, (place) => copyOfRow(X[rows[place]])) : takeRows(data, rows)) as X;
}

export function copyOfRow(row: unknown): unknown {
  if (typeof row === "string") return row;
  return Array.isArray(row) || ArrayBuffer.isView(row) ? (row as unknown[]).slice() : { ...(row as object) };
}

export function takeRows<X extends Data>(X: X, rows: Int32Array): X;
export function takeRows(X: Data, rows: Int32Array): Data {
  if (X.kind === "table") {
    const columns = X.columns.map((column) => ({ ...column, values: pick(column.values, rows) }) as Column);
    return { kind: "table", rows: rows.length, columns };
  }
  const taken = X.kind === "dense" ? emptyDense(X, rows.length) : emptySparse(X, rows.length, countEntries(X, rows));
  copyRows(taken, 0, X, rows);
  return taken;
}

/** As `takeRows` for ascending, distinct rows, but with no copy where they are all of them. */
export function onlyRows<X extends Data>(X: X, rows: Int32Array): X {
  return rows.length === X.rows ? X : takeRows(X, rows);
}

/** Consecutive rows, which share the matrix's values. */
export function rowRange(X: Matrix, start: number, end: number): Matrix {
  if (end - start === X.rows) return X;
  const [first, last] = [rowStart(X, start), rowStart(X, end)];
  const [rows, data] = [end - start, X.data.subarray(first, last)];
  if (X.kind === "dense") return { ...X, rows, data };
  const indptr = X.indptr.slice(start, end + 1).map((entry) => entry - first);
  return { ...X, rows, data, indices: X.indices.subarray(first, last), indptr };
}

/** At most `count` ascending rows, one from each equal stretch, placed so as to fall into step with no pattern in the data. */
export function spreadRows(rows: number, count: number): Int32Array {
  const spread = range(Math.min(rows, count));
  const stretch = rows / spread.length;
  for (let place = 0; place < spread.length; place++) {
    spread[place] = Math.floor(place * stretch) + Math.floor(((place * GOLDEN_RATIO) % 1) * Math.floor(stretch));
  }
  return spread;
}

/** It uses the zeros in `spare` if they are just enough. */
export function emptyDense({ cols, data: like }: Dense, rows: number, spare?: ArrayBuffer): Dense {
  const Type = like.BYTES_PER_ELEMENT === 8 ? Float64Array : Float32Array;
  const fits = spare?.byteLength === rows * cols * like.BYTES_PER_ELEMENT;
  return { kind: "dense", rows, cols, data: fits ? new Type(spare) : allocateLike(like, rows * cols) };
}

export function emptySparse<Values extends FloatArray>(
  like: { cols: number; data: Values },
  rows: number,
  entries: number,
): Sparse<Values> {
  const [data, indices, indptr] = [
    allocateLike(like.data, entries),
    allocate(Int32Array, entries),
    allocate(Int32Array, rows + 1),
  ];
  return { kind: "sparse", rows, cols: like.cols, data, indices, indptr };
}

export function countEntries({ indptr }: Sparse, rows: Int32Array): number {
  let entries = 0;
  for (let place = 0; place < rows.length; place++) entries += indptr[rows[place] + 1] - indptr[rows[place]];
  return entries;
}

/** Writes `rows` of `X` into a matrix of the same kind, from row `first` on. Consecutive rows are copied at once. */
export function copyRows(output: Dense | Sparse, first: number, X: Dense | Sparse, rows: Int32Array): void {
  for (let place = 0, count = 1; place < rows.length; place += count, count = 1) {
    const row = rows[place];
    while (place + count < rows.length && rows[place + count] === row + count) count++;
    if (output.kind === "sparse" && X.kind === "sparse") {
      const offset = output.indptr[first + place];
      const start = X.indptr[row];
      copyRun(output.data, offset, X.data, start, X.indptr[row + count]);
      copyRun(output.indices, offset, X.indices, start, X.indptr[row + count]);
      for (let next = 1; next <= count; next++)
        output.indptr[first + place + next] = X.indptr[row + next] - start + offset;
    } else {
      copyRun(output.data, (first + place) * X.cols, X.data, row * X.cols, (row + count) * X.cols);
    }
  }
}

/** Writes rows that a kernel made, whose entries end at `ends`, to a sparse matrix from row `first` on. */
export function appendRows(
  output: Sparse,
  first: number,
  data: Float64Array,
  indices: Int32Array,
  ends: Int32Array,
): void {
  const offset = output.indptr[first];
  for (let row = 0; row < ends.length; row++) output.indptr[first + row + 1] = offset + ends[row];
  output.data.set(data.subarray(0, ends.at(-1)), offset);
  output.indices.set(indices.subarray(0, ends.at(-1)), offset);
}

/** Cuts off the entries that were allocated but not needed. Never touched, they take up no memory. */
export function trimmed<X extends Sparse>(X: X): X {
  return { ...X, data: X.data.subarray(0, X.indptr[X.rows]), indices: X.indices.subarray(0, X.indptr[X.rows]) };
}

export function copyRun(output: NumberArray, offset: number, values: NumberArray, start: number, end: number): void {
  if (end - start > SHORT_RUN) output.set(values.subarray(start, end), offset);
  else for (let entry = start; entry < end; entry++) output[offset++] = values[entry];
}
