import { allocate, argMin, range, sum } from "../data/arrays.ts";
import type { Dense } from "../data/matrix.ts";
import { spreadRows } from "../data/take.ts";
import type { Job } from "../step/job.ts";
import { inPortions, type Share, type Task } from "../threads/task.ts";
import { type Exports, kernel } from "../wasm/generated/dense-neighbors.ts";
import { script } from "../wasm/generated/neighbors-thread.ts";
import type { Instance } from "../wasm/kernel.ts";
import { NearestSoFar, type Neighbors, pickLists, type Search, shareSearch, STAGE } from "./results.ts";

const SURVEYED_ROWS = 9;
const SURVEY_PARTNERS = 200;
const TRIAL_QUERIES = 12;
const QUERIES_PER_COLUMN_FOR_TREE = 8;
/** Narrower rows cost less to measure than to keep for later. */
const DEFER_FROM_COLUMNS = 16;
const MAX_DEFERRED = 500_000;
/** With so few rows on one side, sketching the other costs more than measuring every pair. */
const DIRECT_UP_TO_ROWS = 16;
const DIRECT_BATCH_VALUES = 250_000;

const CYCLES_PER_MILLISECOND = 3e6;
/** What every thread spends on a row before it searches. With up to four columns, that is half of all work. */
const SET_UP_CYCLES = 3000;

export const denseSearch: Task<Search<Dense>, undefined, Neighbors> = { name: "dense", script, work: searchShare };

/** Squared Euclidean neighbours among `points`, of `queries` or else of the points themselves. */
export function searchDense(points: Dense, queries: Dense | undefined, k: number, job: Job): Promise<Neighbors> {
  if (queries && Math.min(points.rows, queries.rows) <= DIRECT_UP_TO_ROWS)
    return searchDirectly(points, queries, k, job);
  const pairs = Math.ceil(points.cols / 2);
  // At best, a tree has a query visit a few leaves for each column.
  const cycles = Math.min(
    screenCycles(queries ? points.rows : points.rows / 2, pairs),
    treeCycles(8 * pairs * pairs, pairs),
  );
  const milliseconds = ((queries ?? points).rows * (cycles - SET_UP_CYCLES)) / CYCLES_PER_MILLISECOND;
  return shareSearch(denseSearch, { points, queries, k }, milliseconds, job);
}

function searchShare(
  { points, queries, k }: Search<Dense>,
  share: Share<undefined, Neighbors>,
  job: Job,
): Promise<void> {
  return kernel.borrow(async (instance) => {
    const { wasm, heap } = instance;
    const block = wasm.BLOCK.value;
    const blocks = Math.ceil(points.rows / block);
    const queryBlocks = Math.ceil((queries?.rows ?? 0) / block);
    const positions = (blocks + queryBlocks) * block;
    const firstQuery = queries ? blocks * block : 0;
    const queryCount = (queries ?? points).rows;
    const pairs = Math.ceil(points.cols / 2);

    const values = heap.reserve(Float64Array, points.data.length + (queries?.data.length ?? 0));
    const rowAt = heap.reserve(Int32Array, positions);
    values.view().set(points.data);
    rowAt.view().fill(-1).set(range(points.rows));
    if (queries) {
      values.view().set(queries.data, points.data.length);
      rowAt.view().set(range(points.rows + queryCount).subarray(points.rows), firstQuery);
    }
    wasm.useRows(values.pointer, rowAt.pointer, points.cols);
    // Sorting points into a tree pays by pruning, or by narrowing gates early. For few, wide queries it does neither.
    const hasTree = !queries || queryCount > QUERIES_PER_COLUMN_FOR_TREE * points.cols;
    if (hasTree) await buildTree(instance, points, job);

    const { center, scale } = survey(wasm, points, queries);
    const [panels, offsets, gates] = [positions * pairs, positions, positions].map(
      (length) => heap.reserve(Int32Array, length).pointer,
    );
    const scratch = heap.reserve(Float64Array, 2 * pairs + 2);
    const sketch = (start: number, end: number) => wasm.sketchRows(scratch.pointer, center, start, end);
    wasm.useSketches(panels, offsets, gates, heap.reserve(Uint8Array, positions).pointer, scale);
    await job.inRanges(undefined, positions, sketch);

    const nearest = new NearestSoFar(heap, positions, k);
    wasm.useResults(nearest.distances.pointer, nearest.rows.pointer, k);

    // Both ways give the same answer. A few trial queries show how much the tree prunes on this data.
    const trials = Array.from(spreadRows(queryCount, hasTree ? TRIAL_QUERIES : 0), (query) => {
      const leaves = wasm.searchTree(firstQuery + query, firstQuery + query + 1);
      nearest.forget(firstQuery + query, firstQuery + query + 1);
      sketch(firstQuery + query, firstQuery + query + 1);
      return leaves;
    });
    const screened = queries ? points.rows : points.rows / 2;
    if (hasTree && treeCycles(sum(trials) / trials.length, pairs) < screenCycles(screened, pairs)) {
      await inPortions(share, queryCount, job, (start, end) => wasm.searchTree(firstQuery + start, firstQuery + end));
    } else {
      if (points.cols >= DEFER_FROM_COLUMNS) {
        const estimates = new NearestSoFar(heap, positions, k);
        const capacity = Math.min(MAX_DEFERRED, 8 * k * queryCount);
        wasm.deferMeasuring(
          estimates.distances.pointer,
          estimates.rows.pointer,
          heap.reserve(Uint8Array, capacity * wasm.CANDIDATE_BYTES.value).pointer,
          capacity,
        );
      }
      const [screen, tasks] = queries
        ? [wasm.screenQueries, queryBlocks * blocks]
        : [wasm.screenPoints, (blocks * (blocks + 1)) / 2];
      // Every thread screens each block against itself, which narrows its gates.
      const first = queries ? 0 : blocks;
      await job.inRanges(undefined, first, (start, end) => screen(blocks, start, end));
      await inPortions(share, tasks - first, job, (start, end) => screen(blocks, first + start, first + end));
      wasm.measureDeferred();
    }

    await job.inRanges(undefined, queryCount, (start, end) =>
      wasm.sortNearest(nearest.distances.pointer, nearest.rows.pointer, k, firstQuery + start, firstQuery + end),
    );
    const positionOf = queries
      ? range(firstQuery + queryCount).subarray(firstQuery)
      : inverseOf(rowAt.view().subarray(0, queryCount));
    share.give(pickLists(nearest.view(), positionOf, k));
  });
}

/** Queries pass through the kernel in batches, which stay in the cache. */
function searchDirectly(points: Dense, queries: Dense, k: number, job: Job): Promise<Neighbors> {
  const { rows, cols } = points;
  const found = {
    indices: allocate(Int32Array, queries.rows * k),
    distances: allocate(Float64Array, queries.rows * k),
  };
  const batchRows = Math.min(queries.rows, Math.ceil(DIRECT_BATCH_VALUES / points.data.length));
  return kernel.borrow(async ({ wasm, heap }) => {
    const values = heap.reserve(Float64Array, (rows + batchRows) * cols);
    const nearest = new NearestSoFar(heap, batchRows, k);
    values.view().set(points.data);
    wasm.useRows(values.pointer, 0, cols);
    for (let start = 0; start < queries.rows; start += batchRows) {
      const count = Math.min(batchRows, queries.rows - start);
      values.view().set(queries.data.subarray(start * cols, (start + count) * cols), rows * cols);
      nearest.forget(0, count);
      wasm.measureAll(nearest.distances.pointer, nearest.rows.pointer, k, rows, count);
      wasm.sortNearest(nearest.distances.pointer, nearest.rows.pointer, k, 0, count);
      found.indices.set(nearest.rows.view().subarray(0, count * k), start * k);
      found.distances.set(nearest.distances.view().subarray(0, count * k), start * k);
      await job.checkpoint(STAGE, start + count, queries.rows);
    }
    return found;
  });
}

async function buildTree({ wasm, heap }: Instance<Exports>, { rows, cols }: Dense, job: Job): Promise<void> {
  const leaves = Math.ceil(rows / wasm.LEAF.value);
  wasm.useTree(
    heap.reserve(Uint8Array, leaves * wasm.SPLIT_BYTES.value).pointer,
    heap.zeros(Float64Array, cols).pointer,
    heap.reserve(Float64Array, 2 * leaves * cols).pointer,
    heap.zeros(Uint8Array, leaves).pointer,
    rows,
  );
  for (let depth = 0; 1 << depth < leaves; depth++) {
    heap.temporarily(() =>
      wasm.splitNodes(heap.reserve(Float64Array, rows).pointer, heap.reserve(Int32Array, 3 * rows).pointer, depth),
    );
    await job.pause();
  }
}

/**
 * Picks a central row, and a scale at which neighbours are far enough apart for rounding not to matter. It goes by
 * typical distances and not by the data's range, which one outlier could stretch.
 */
function survey(wasm: Exports, { rows, cols }: Dense, queries?: Dense): { center: number; scale: number } {
  const partners = [...spreadRows(rows, SURVEY_PARTNERS)];
  const look = (first: number, count: number) => {
    const surveyed = Array.from(spreadRows(count, SURVEYED_ROWS), (row) => first + row);
    const distances = surveyed.map((row) => partners.map((partner) => Math.sqrt(wasm.squaredDistance(row, partner))));
    const nearest = Float64Array.from(distances, (list) => Math.min(...list.filter((distance) => distance > 0)));
    return { center: surveyed[argMin(distances.map(sum))], typical: nearest.toSorted()[nearest.length >> 1] };
  };
  const [within, across] = [look(0, rows), queries && look(rows, queries.rows)];
  // Queries may lie much farther from the points than those do from one another.
  const { center, typical } = across && across.typical > within.typical ? across : within;
  const units = Math.min(11_000, 600 * Math.sqrt(cols));
  return { center, scale: typical === Infinity ? 1 : units / typical };
}

// What a query costs either way, as measured on Zen 3.
const treeCycles = (leaves: number, pairs: number) => leaves * (70 + 7 * pairs);
const screenCycles = (points: number, pairs: number) => points * (0.45 + 0.16 * pairs);

function inverseOf(permutation: Int32Array): Int32Array {
  const inverse = new Int32Array(permutation.length);
  for (let place = 0; place < permutation.length; place++) inverse[permutation[place]] = place;
  return inverse;
}
