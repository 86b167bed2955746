import type { Matrix } from "../data/matrix.ts";
import { takeRows } from "../data/take.ts";
import type { Job } from "../step/job.ts";
import { type Neighbors, pickLists } from "./results.ts";
import { findNeighbors, type Search } from "./search.ts";

/** The neighbours of some ascending rows of `points`, none of which is its own. */
export async function neighborsOfRows(
  points: Matrix,
  rows: Int32Array,
  { k, metric }: Omit<Search, "queries">,
  job: Job,
): Promise<Neighbors> {
  // Searching all rows visits each pair once, and so costs as much as searching half of them.
  if (2 * rows.length > points.rows) {
    const all = await findNeighbors(points, { k, metric }, job);
    return rows.length === points.rows ? all : pickLists(all, rows, k);
  }
  const { indices, distances } = await findNeighbors(
    points,
    { k: k + 1, metric, queries: takeRows(points, rows) },
    job,
  );
  for (let place = 0, to = 0; place < rows.length; place++) {
    for (let from = place * (k + 1); to < (place + 1) * k; from++) {
      if (indices[from] === rows[place]) continue;
      indices[to] = indices[from];
      distances[to++] = distances[from];
    }
  }
  return { indices: indices.subarray(0, rows.length * k), distances: distances.subarray(0, rows.length * k) };
}
