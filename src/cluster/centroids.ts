import type { FloatArray } from "../data/arrays.ts";
import { type Classes, rowsByCode } from "../data/labels.ts";
import { type Dense, type Matrix, type Sparse, zeros } from "../data/matrix.ts";
import { emptySparse, trimmed } from "../data/take.ts";

/** Each row's cluster, and each cluster's size, which is never 0. */
export type Partition = Pick<Classes, "codes" | "counts">;

/** The mean row of each cluster, in a matrix of the same kind. */
export function centroidsOf(X: Matrix, partition: Partition): Matrix {
  return X.kind === "dense" ? denseCentroids(X, partition) : sparseCentroids(X, partition);
}

function denseCentroids({ rows, cols, data }: Dense, { codes, counts }: Partition): Dense {
  const centroids = zeros(counts.length, cols);
  const sums = centroids.data;
  for (let row = 0; row < rows; row++) addRun(sums, codes[row] * cols, data, row * cols, cols);
  for (let cluster = 0, entry = 0; cluster < counts.length; cluster++) {
    for (let col = 0; col < cols; col++) sums[entry++] /= counts[cluster];
  }
  return centroids;
}

function addRun(sums: Float64Array, to: number, data: FloatArray, from: number, count: number): void {
  for (let place = 0; place < count; place++) sums[to + place] += data[from + place];
}

function sparseCentroids({ cols, data, indices, indptr }: Sparse, partition: Partition): Sparse {
  const centroids = emptySparse({ cols, data: new Float64Array(0) }, partition.counts.length, data.length);
  const sums = new Float64Array(cols);
  const lastUser = new Int32Array(cols).fill(-1);
  for (const [cluster, rows] of rowsByCode(partition).entries()) {
    const start = centroids.indptr[cluster];
    let end = start;
    for (const row of rows) {
      for (let entry = indptr[row]; entry < indptr[row + 1]; entry++) {
        const col = indices[entry];
        if (lastUser[col] !== cluster) {
          lastUser[col] = cluster;
          sums[col] = 0;
          centroids.indices[end++] = col;
        }
        sums[col] += data[entry];
      }
    }
    centroids.indices.set(centroids.indices.subarray(start, end).toSorted(), start);
    for (let entry = start; entry < end; entry++) centroids.data[entry] = sums[centroids.indices[entry]] / rows.length;
    centroids.indptr[cluster + 1] = end;
  }
  return trimmed(centroids);
}
