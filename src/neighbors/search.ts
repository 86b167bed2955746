import { allocate, indicesWhere, pick } from "../data/arrays.ts";
import { firstIdenticalRows } from "../data/identical-rows.ts";
import { denseOf, isEmptyRow, type Matrix, sparseOf, withUnitRows } from "../data/matrix.ts";
import { onlyRows } from "../data/take.ts";
import type { Job } from "../step/job.ts";
import * as option from "../step/option.ts";
import { searchDense } from "./dense.ts";
import { type Neighbors, pickLists } from "./results.ts";
import { searchSparse } from "./sparse.ts";

export type Metric = "euclidean" | "cosine";

export const metricOption = option.oneOf<Metric>("euclidean", ["euclidean", "cosine"]);

export interface Search {
  readonly k: number;
  readonly metric: Metric;
  /** Without them, each point is a query, and is left out of its own neighbours. */
  readonly queries?: Matrix;
}

/** The one neighbour search. Its input must be finite, with at least `k` points to choose from. */
export async function findNeighbors(points: Matrix, { k, metric, queries }: Search, job: Job): Promise<Neighbors> {
  if (metric === "cosine") return searchCosine(points, queries, k, job);
  const found = await searchDistinct(points, queries, k, false, job);
  const { distances } = found;
  for (let entry = 0; entry < distances.length; entry++) distances[entry] = Math.sqrt(distances[entry]);
  return found;
}

/**
 * Ties go to the lower row, so only the first k + 1 copies of a row can be anyone's neighbour, and later copies have
 * the neighbours of the last of those. Leaving them out keeps heaps of duplicates from costing their number squared.
 */
async function searchDistinct(
  points: Matrix,
  queries: Matrix | undefined,
  k: number,
  unitRows: boolean,
  job: Job,
): Promise<Neighbors> {
  const first = firstIdenticalRows(points);
  const copies = new Int32Array(points.rows);
  const lastKept = new Int32Array(points.rows);
  const standIns = new Int32Array(points.rows);
  let keptCount = 0;
  const kept = indicesWhere(points.rows, (row) => {
    const isKept = copies[first[row]]++ <= k;
    if (isKept) lastKept[first[row]] = keptCount++;
    standIns[row] = lastKept[first[row]];
    return isKept;
  });

  const distinct = onlyRows(points, kept);
  const found = await (distinct.kind === "dense"
    ? searchDense(distinct, queries && denseOf(queries), k, job)
    : searchSparse(distinct, queries && sparseOf(queries), k, unitRows, job));
  if (distinct === points) return found;
  const renumbered = { indices: pick(kept, found.indices), distances: found.distances };
  return queries ? renumbered : pickLists(renumbered, standIns, k);
}

/** Between unit rows, cosine distance is half the squared Euclidean one. A row of zeros is at 1 from every row. */
async function searchCosine(points: Matrix, queries: Matrix | undefined, k: number, job: Job): Promise<Neighbors> {
  const filledRows = (X: Matrix) => indicesWhere(X.rows, (row) => !isEmptyRow(X, row));
  const filled = filledRows(points);
  const filledQueries = queries ? filledRows(queries) : filled;
  const unitRows = (X: Matrix, rows: Int32Array) => withUnitRows(onlyRows(X, rows));
  const searchedK = Math.max(0, Math.min(k, filled.length - (queries ? 0 : 1)));
  const found =
    searchedK > 0 && filledQueries.length > 0
      ? await searchDistinct(
          unitRows(points, filled),
          queries && unitRows(queries, filledQueries),
          searchedK,
          true,
          job,
        )
      : { indices: new Int32Array(0), distances: new Float64Array(0) };

  const empty = indicesWhere(points.rows, (row) => isEmptyRow(points, row));
  const queryCount = (queries ?? points).rows;
  const indices = allocate(Int32Array, queryCount * k);
  const distances = allocate(Float64Array, queryCount * k).fill(1);
  for (let query = 0, searched = 0; query < queryCount; query++) {
    if (filledQueries[searched] !== query) {
      for (let rank = 0; rank < k; rank++) indices[query * k + rank] = queries || rank < query ? rank : rank + 1;
      continue;
    }
    let next = searched++ * searchedK;
    for (let to = query * k, nextEmpty = 0; to < (query + 1) * k; to++) {
      const distance = next < searched * searchedK ? Math.min(2, found.distances[next] / 2) : Infinity;
      const row = filled[found.indices[next]];
      if (nextEmpty < empty.length && (distance > 1 || (distance === 1 && empty[nextEmpty] < row))) {
        indices[to] = empty[nextEmpty++];
      } else {
        indices[to] = row;
        distances[to] = distance;
        next++;
      }
    }
  }
  return { indices, distances };
}
