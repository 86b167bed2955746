// Trees that have been grown, and their votes on rows.
import { concatenate } from "../data/arrays.ts";
import { type Dense, type Matrix, zeros } from "../data/matrix.ts";
import { rowRange } from "../data/take.ts";
import type { Job } from "../step/job.ts";
import { shareWork } from "../threads/share-work.ts";
import type { Share, Task } from "../threads/task.ts";
import { script } from "../wasm/generated/trees-thread.ts";
import { type Exports, kernel } from "../wasm/generated/walk-trees.ts";
import type { Instance } from "../wasm/kernel.ts";

/** Nodes in the form of assembly/shared/node.ts. */
export type Tree = Int32Array;

export interface Forest {
  readonly nodes: Int32Array;
  /** Where each tree starts, in bytes. */
  readonly roots: Int32Array;
  /** What each tree's votes are multiplied by. */
  readonly weights: Float64Array;
  readonly outputs: number;
  readonly hasCategories: boolean;
}

/** Rows go in by batches of about this many values, which stay in the cache while all trees pass. */
const BATCH_VALUES = 1 << 16;
/** And of at most so many walks, in whole crowds. */
const [MAX_BATCH_WALKS, CROWD_ROWS] = [1 << 18, 512];
const [LANES, COLUMN_BYTES] = [8, 64];
/** Sparse rows go down deeper trees than this in crowds. */
const CROWD_DEPTH = 32;
const WALKS_PER_MILLISECOND = 50_000;

interface Votes {
  readonly firstRow: number;
  readonly votes: Float64Array;
}

export const voting: Task<Forest, Matrix, Votes> = { name: "vote", script, work: voteOnShare };

export function joinTrees(
  trees: readonly Tree[],
  weights: ArrayLike<number>,
  outputs: number,
  categories: readonly number[],
): Forest {
  let end = 0;
  return {
    nodes: concatenate([new Int32Array(0), ...trees]),
    roots: Int32Array.from(trees, ({ byteLength }) => (end += byteLength) - byteLength),
    weights: Float64Array.from(weights),
    outputs,
    hasCategories: categories.length > 0,
  };
}

/** The weighted sum of the trees' votes, for each row and output. */
export async function votesOf(forest: Forest, X: Matrix, job: Job): Promise<Dense<Float64Array>> {
  const all = zeros(X.rows, forest.outputs);
  const assignment = {
    setting: forest,
    total: X.rows,
    milliseconds: (X.rows * forest.roots.length) / WALKS_PER_MILLISECOND,
    stage: "predicting",
    pieceOf: (start: number, end: number) => rowRange(X, start, end),
    receive: ({ firstRow, votes }: Votes) => all.data.set(votes, firstRow * forest.outputs),
  };
  await shareWork(voting, assignment, job);
  return all;
}

function voteOnShare(forest: Forest, { portions, give, advance }: Share<Matrix, Votes>, job: Job): Promise<void> {
  return kernel.borrow(async (instance) => {
    for await (const { start: firstRow, piece: X } of portions) {
      const unit = X.kind === "dense" ? LANES : CROWD_ROWS;
      const valuesPerRow = forest.outputs + X.data.length / Math.max(1, X.rows);
      const batchRows =
        unit * Math.ceil(Math.min(BATCH_VALUES / valuesPerRow, MAX_BATCH_WALKS / forest.roots.length) / unit);
      const loaded = instance.heap.keep(forest, () => load(instance, forest, X.cols));
      for (let start = 0; start < X.rows; start += batchRows) {
        const end = Math.min(X.rows, start + batchRows);
        instance.heap.temporarily(() =>
          give({ firstRow: firstRow + start, votes: voteBatch(instance, forest, loaded, rowRange(X, start, end)) }),
        );
        advance(end - start);
        await job.pause();
      }
    }
  }, forest);
}

interface Loaded {
  readonly depth: number;
  /** Zeros, over which sparse rows are spread. */
  readonly columns: number;
}

function load({ wasm, heap }: Instance<Exports>, { nodes, roots, weights, outputs }: Forest, cols: number): Loaded {
  const depth = wasm.useTrees(
    heap.zeros(Int32Array, nodes.length).pointer,
    heap.copy(Int32Array, nodes).pointer,
    heap.copy(Int32Array, [...roots, nodes.byteLength]).pointer,
    heap.zeros(Int32Array, roots.length).pointer,
    heap.copy(Float64Array, weights).pointer,
    roots.length,
    outputs,
  );
  return { depth, columns: heap.zeros(Uint8Array, cols * COLUMN_BYTES).pointer };
}

function voteBatch(
  { wasm, heap }: Instance<Exports>,
  { outputs, hasCategories }: Forest,
  { depth, columns }: Loaded,
  X: Matrix,
): Float64Array {
  const { rows, data } = X;
  const values = heap.copy(Float64Array, data).pointer;
  const isPlain = !hasCategories && !wasm.hasMissing(values, data.length);
  const votes = heap.zeros(Float64Array, (rows + LANES) * outputs);
  if (X.kind === "dense") {
    const tiles = heap.reserve(Float64Array, (rows + LANES) * X.cols).pointer;
    wasm.voteDense(votes.pointer, tiles, values, rows, X.cols, isPlain);
  } else {
    const [indices, starts] = [X.indices, X.indptr].map((list) => heap.copy(Int32Array, list).pointer);
    const vote = depth > CROWD_DEPTH ? wasm.voteInCrowds : wasm.voteSparse;
    vote(votes.pointer, columns, values, indices, starts, rows, isPlain);
  }
  return votes.view().subarray(0, rows * outputs);
}
