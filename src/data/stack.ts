import { concatenate, range } from "./arrays.ts";
import type { Sparse } from "./matrix.ts";

/** The rows of all parts, one part after the other. */
export function stackSparse(parts: readonly Sparse[]): Sparse {
  if (parts.length === 1) return parts[0];
  const indptr = concatenate([range(1), ...parts.map((part) => part.indptr.subarray(1))]);
  let rows = 0;
  for (const part of parts) {
    for (let row = 1; row <= part.rows; row++) indptr[rows + row] += indptr[rows];
    rows += part.rows;
  }
  const data = concatenate(
    parts.map((part) => (part.data instanceof Float64Array ? part.data : new Float64Array(part.data))),
  );
  return {
    kind: "sparse",
    rows,
    cols: parts[0].cols,
    data,
    indices: concatenate(parts.map((part) => part.indices)),
    indptr,
  };
}
