// Small dense matrices, as arrays of rows: as many as there are classes or covariates.
import { argMax, listOf } from "../data/arrays.ts";

export type Rows = readonly (readonly number[])[];

/** With each row scaled to at most 1, a pivot below this is rounding. */
const LEAST_PIVOT = 1e-11;

export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let total = 0;
  for (let place = 0; place < a.length; place++) total += a[place] * b[place];
  return total;
}

export const transposed = (matrix: Rows): number[][] => matrix[0].map((_, col) => matrix.map((row) => row[col]));

export const applied = (matrix: Rows, vector: ArrayLike<number>): number[] => matrix.map((row) => dot(row, vector));

export function product(left: Rows, right: Rows): number[][] {
  const columns = transposed(right);
  return left.map((row) => applied(columns, row));
}

/** The mean of the outer products of `left[i]` and `right[i]`. */
export function meanProduct(left: Rows, right: Rows): number[][] {
  const sums = left[0].map(() => right[0].map(() => 0));
  for (let item = 0; item < left.length; item++) {
    const [a, b] = [left[item], right[item]];
    for (let row = 0; row < a.length; row++) for (let col = 0; col < b.length; col++) sums[row][col] += a[row] * b[col];
  }
  return sums.map((row) => row.map((total) => total / left.length));
}

/** By Gauss and Jordan's elimination. Undefined if the matrix is singular. */
export function inverted(matrix: Rows): number[][] | undefined {
  const size = matrix.length;
  const rows = matrix.map((row, place) => {
    const scale = Math.max(...row.map(Math.abs)) || 1;
    return [...row, ...listOf(size, (col) => Number(col === place))].map((cell) => cell / scale);
  });
  for (let col = 0; col < size; col++) {
    const best = col + argMax(rows.slice(col).map((row) => Math.abs(row[col])));
    const pivot = rows[best][col];
    if (!(Math.abs(pivot) > LEAST_PIVOT)) return undefined;
    const lead = rows[best].map((cell) => cell / pivot);
    rows[best] = rows[col];
    for (const row of rows) {
      const factor = row[col];
      for (let cell = col; cell < 2 * size; cell++) row[cell] -= factor * lead[cell];
    }
    rows[col] = lead;
  }
  return rows.map((row) => row.slice(size));
}
