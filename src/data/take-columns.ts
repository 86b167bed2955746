import { placesOf } from "./arrays.ts";
import { type Matrix, zeros } from "./matrix.ts";
import { emptySparse, trimmed } from "./take.ts";

/** The given ascending columns, with no copy where they are all of them. */
export function onlyColumns(X: Matrix, columns: Int32Array): Matrix {
  if (columns.length === X.cols) return X;
  const cols = columns.length;
  if (X.kind === "dense") {
    const taken = zeros(X.rows, cols);
    for (let row = 0, to = 0; row < X.rows; row++)
      for (let place = 0; place < cols; place++) taken.data[to++] = X.data[row * X.cols + columns[place]];
    return taken;
  }
  const places = placesOf(columns, X.cols);
  const taken = emptySparse({ cols, data: X.data }, X.rows, X.data.length);
  for (let row = 0, entry = 0, to = 0; row < X.rows; taken.indptr[++row] = to) {
    for (; entry < X.indptr[row + 1]; entry++) {
      if (places[X.indices[entry]] < 0) continue;
      taken.indices[to] = places[X.indices[entry]];
      taken.data[to++] = X.data[entry];
    }
  }
  return trimmed(taken);
}
