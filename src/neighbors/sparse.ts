import { range } from "../data/arrays.ts";
import { type Sparse, squaredLengths } from "../data/matrix.ts";
import { stackSparse } from "../data/stack.ts";
import type { Job } from "../step/job.ts";
import { inPortions, type Share, type Task } from "../threads/task.ts";
import { script } from "../wasm/generated/neighbors-thread.ts";
import { kernel } from "../wasm/generated/sparse-neighbors.ts";
import { NearestSoFar, type Neighbors, pickLists, type Search, shareSearch } from "./results.ts";

interface SparseSearch extends Search<Sparse> {
  readonly unitRows: boolean;
}

const PAIRS_PER_MILLISECOND = 200_000;

export const sparseSearch: Task<SparseSearch, undefined, Neighbors> = { name: "sparse", script, work: searchShare };

/**
 * Squared Euclidean neighbours among `points`, of `queries` or else of the points themselves. With `unitRows`, lengths
 * count as exactly 1, so that rows with no column in common tie exactly.
 */
export function searchSparse(
  points: Sparse,
  queries: Sparse | undefined,
  k: number,
  unitRows: boolean,
  job: Job,
): Promise<Neighbors> {
  const pairs = points.rows * (queries?.rows ?? points.rows / 2);
  return shareSearch(sparseSearch, { points, queries, k, unitRows }, pairs / PAIRS_PER_MILLISECOND, job);
}

function searchShare(
  { points, queries, k, unitRows }: SparseSearch,
  share: Share<undefined, Neighbors>,
  job: Job,
): Promise<void> {
  const all = stackSparse(queries ? [points, queries] : [points]);
  const entries = all.data.length;
  const firstQuery = queries ? points.rows : 0;
  const paddedPoints = points.rows + 2;

  return kernel.borrow(async ({ wasm, heap }) => {
    const norms = heap.copy(Float64Array, unitRows ? new Float64Array(all.rows).fill(1) : squaredLengths(all));
    const [indices, indptr] = [all.indices, all.indptr].map((list) => heap.copy(Int32Array, list).pointer);
    wasm.useRows(heap.copy(Float64Array, all.data).pointer, indices, indptr, norms.pointer, points.rows);

    const integers = (length: number) => heap.reserve(Int32Array, length).pointer;
    const [termOf, terms] = [entries, 2 * Math.min(entries, all.cols)].map(integers);
    const commonTerms = heap.temporarily(() =>
      wasm.findTerms(
        termOf,
        terms,
        heap.copy(Int32Array, all.indices).pointer,
        integers(entries),
        integers(2 * entries),
        entries,
      ),
    );
    const postings = heap.reserve(Uint8Array, points.data.length * wasm.POSTING_BYTES.value);
    const [columns, products, limits] = [commonTerms, 1, 1].map(
      (count) => heap.zeros(Float64Array, count * paddedPoints).pointer,
    );
    wasm.useIndex(postings.pointer, columns, products, limits);

    const nearest = new NearestSoFar(heap, all.rows, k);
    wasm.useResults(nearest.distances.pointer, nearest.rows.pointer, k);
    await job.inRanges(undefined, firstQuery, wasm.indexRows);
    let reached = 0;
    await inPortions(share, all.rows - firstQuery, job, (start, end) => {
      // Points that other threads compare with their predecessors are still predecessors of these.
      if (!queries) wasm.skipRows(reached, start);
      wasm.searchRows(firstQuery + start, firstQuery + end);
      reached = end;
    });
    await job.inRanges(undefined, all.rows - firstQuery, (start, end) =>
      wasm.sortNearest(nearest.distances.pointer, nearest.rows.pointer, k, firstQuery + start, firstQuery + end),
    );
    share.give(pickLists(nearest.view(), range(all.rows).subarray(firstQuery), k));
  });
}
