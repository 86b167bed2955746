import { itemsWhere } from "./arrays.ts";
import type { Sparse } from "./matrix.ts";

/** The columns that hold an entry, and the matrix of only those. Its cost does not grow with the unused ones. */
export function usedColumns(X: Sparse): { columns: Int32Array; narrowed: Sparse } {
  const sorted = X.indices.toSorted();
  const columns = itemsWhere(sorted, (col, place) => place === 0 || col !== sorted[place - 1]);
  const places = new Map(Array.from(columns, (col, place) => [col, place]));
  return { columns, narrowed: { ...X, cols: columns.length, indices: X.indices.map((col) => places.get(col)!) } };
}
