import { argMax } from "../data/arrays.ts";
import { type Dense, type Matrix, type Sparse, squaredLengths, zeros } from "../data/matrix.ts";
import { emptySparse } from "../data/take.ts";
import { columnMoments } from "../preprocess/moments.ts";
import type { Job } from "../step/job.ts";
import type { Neighbors } from "./results.ts";
import { findNeighbors } from "./search.ts";

/**
 * The `k` points farthest from each query, farthest first. Both matrices must be of one kind.
 *
 * With one more column that holds √(M - 2|p|²), a point p lies at a squared distance of M + 2|q|² - |q - p|² from -q.
 * So the farthest from q are the nearest to -q, and the one neighbour search finds them.
 */
export async function findFarthest(points: Matrix, queries: Matrix, k: number, job: Job): Promise<Neighbors> {
  const center = points.kind === "dense" ? columnMoments(points).means : undefined;
  const widen = (X: Matrix, sign: number) => (X.kind === "dense" ? widenDense(X, center!, sign) : widenSparse(X, sign));
  const [lifted, mirrored] = [widen(points, 1), widen(queries, -1)];
  const [pointSquares, querySquares] = [squaredLengths(lifted), squaredLengths(mirrored)];
  const ceiling = 2 * pointSquares[argMax(pointSquares)];
  for (let row = 0; row < lifted.rows; row++) {
    const end = lifted.kind === "dense" ? (row + 1) * lifted.cols : lifted.indptr[row + 1];
    lifted.data[end - 1] = Math.sqrt(ceiling - 2 * pointSquares[row]);
  }

  const { indices, distances } = await findNeighbors(lifted, { k, metric: "euclidean", queries: mirrored }, job);
  for (let entry = 0; entry < distances.length; entry++) {
    const squared = ceiling + 2 * querySquares[Math.floor(entry / k)] - distances[entry] * distances[entry];
    distances[entry] = Math.sqrt(Math.max(0, squared));
  }
  return { indices, distances };
}

/** Centring keeps the squares small, so that their difference keeps its digits. */
function widenDense({ rows, cols, data }: Dense, center: Float64Array, sign: number): Dense {
  const wide = zeros(rows, cols + 1);
  for (let row = 0, from = 0, to = 0; row < rows; row++, to++) {
    for (let col = 0; col < cols; col++) wide.data[to++] = sign * (data[from++] - center[col]);
  }
  return wide;
}

/** Only points get an entry in the new column: a query's would be zero. */
function widenSparse({ rows, cols, data, indices, indptr }: Sparse, sign: number): Sparse {
  const wide = emptySparse({ cols: cols + 1, data: new Float64Array(0) }, rows, data.length + (sign > 0 ? rows : 0));
  for (let row = 0, from = 0, to = 0; row < rows; row++) {
    for (; from < indptr[row + 1]; from++, to++) {
      wide.data[to] = sign * data[from];
      wide.indices[to] = indices[from];
    }
    if (sign > 0) wide.indices[to++] = cols;
    wide.indptr[row + 1] = to;
  }
  return wide;
}
