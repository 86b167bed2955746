// The kernel optimises a working set of troubled rows at a time. All rows then learn of its changes at once,
// which is a matrix product, and needs no cache that grows with the rows.
import { concatenate, flagsAt, indicesWhere, lowestScoring, pick, range } from "../data/arrays.ts";
import type { Matrix } from "../data/matrix.ts";
import { randomStream, shuffled } from "../data/random.ts";
import { onlyRows } from "../data/take.ts";
import type { Job } from "../step/job.ts";
import { type Exports, kernel } from "../wasm/generated/svm.ts";
import type { Block } from "../wasm/heap.ts";
import type { Instance } from "../wasm/kernel.ts";
import { portableMath } from "../wasm/math.ts";
import { type LoadedRows, loadScaled, type Scaling, scalingOf } from "./svm-rows.ts";

const STAGE = "finding support vectors";
const TOLERANCE = 1e-3;
const WORKING_ROWS = 2048;
/** A working set is left once its gap is this share of what it was, since other rows' changes will soon upset it. */
const WORKING_GAP_SHARE = 0.1;
const MOVES_PER_TURN = 64;
/** A few moves a row are enough. This only guards against rounding that goes in circles. */
const MAX_MOVES_PER_ROW = 1000;

/** The arrays are as in assembly/svm/optimize.ts, but for all rows. */
interface Machine {
  readonly instance: Instance<Exports>;
  readonly X: Matrix;
  readonly scaling: Scaling;
  readonly C: number;
  readonly signs: Float32Array;
  readonly weights: Float32Array;
  readonly residuals: Block<Float32Array>;
  readonly job: Job;
}

/**
 * Flags the support vectors of a machine that tells the flagged rows from the rest. Its kernel is exp(-|a - b|² / v), with
 * v the sum of the columns' variances: scikit-learn's default where columns have one mean.
 */
export function findSupportVectors(X: Matrix, isPositive: Uint8Array, C: number, job: Job): Promise<Uint8Array> {
  return kernel.borrow(async (instance) => {
    const scaling = scalingOf(X);
    const signs = new Float32Array(isPositive).map((flag) => 2 * flag - 1);
    const weights = new Float32Array(X.rows);
    const all = X.rows > WORKING_ROWS ? loadScaled(instance, X, scaling) : undefined;
    const residuals = instance.heap.padded(Float32Array, signs, all?.padded ?? X.rows);
    const machine = { instance, X, scaling, C: Math.fround(C), signs, weights, residuals, job };

    if (!all) await improve(machine, range(X.rows), TOLERANCE);
    for (let round = 0, percent = 0; all && round * WORKING_ROWS < MAX_MOVES_PER_ROW * X.rows; round++) {
      const { rows, gap } = troubledRows(machine, round);
      if (!(gap > TOLERANCE)) break;
      // The gap falls from 2 to the tolerance, by about the same factor in each round.
      percent = Math.max(percent, Math.floor(13 * portableMath().log(2 / gap)));
      await job.checkpoint(STAGE, percent, 100);
      const changes = await improve(machine, rows, Math.max(TOLERANCE / 2, WORKING_GAP_SHARE * gap));
      await updateResiduals(machine, all, rows, changes);
    }
    await job.checkpoint(STAGE, 100, 100);
    return new Uint8Array(weights.map((weight) => Number(weight !== 0)));
  });
}

/**
 * Rows whose weights want to rise and to fall, and how far the most eager of each are from agreeing. Half are drawn at
 * random: the most eager alone would all lie in two places, and the search would zigzag.
 */
function troubledRows({ X, C, signs, weights, residuals }: Machine, round: number): { rows: Int32Array; gap: number } {
  const current = residuals.view();
  const mayRise = (row: number) => weights[row] < (signs[row] > 0 ? C : 0);
  const mayFall = (row: number) => weights[row] > (signs[row] < 0 ? -C : 0);
  let [highest, lowest] = [-Infinity, Infinity];
  for (let row = 0; row < X.rows; row++) {
    if (current[row] > highest && mayRise(row)) highest = current[row];
    if (current[row] < lowest && mayFall(row)) lowest = current[row];
  }
  const rising = indicesWhere(X.rows, (row) => current[row] > lowest - TOLERANCE && mayRise(row));
  const falling = indicesWhere(X.rows, (row) => current[row] < highest + TOLERANCE && mayFall(row));
  const chosen = [rising, falling].flatMap((rows, side) => {
    const reluctance = new Float64Array(pick(current, rows));
    for (let place = 0; side === 0 && place < rows.length; place++) reluctance[place] *= -1;
    const count = Math.min(rows.length, WORKING_ROWS / 4);
    return [lowestScoring(rows, reluctance, count), shuffled(rows, randomStream(round, side), count)];
  });
  const isChosen = flagsAt(X.rows, concatenate(chosen));
  return { rows: indicesWhere(X.rows, (row) => isChosen[row] === 1), gap: highest - lowest };
}

/** Optimises the weights of `rows`, and returns by how much each changed. */
function improve(machine: Machine, rows: Int32Array, tolerance: number): Promise<Float32Array> {
  const { instance, X, scaling, C, signs, weights, residuals, job } = machine;
  const { wasm, heap } = instance;
  return heap.meanwhile(async () => {
    const { padded, use } = loadScaled(instance, onlyRows(X, rows), scaling);
    const parts = [weights, residuals.view(), signs].map((values) => pick(values, rows));
    const [own, ownResiduals, ownSigns] = parts.map((part) => heap.padded(Float32Array, part, padded));
    const scratch = heap.reserve(Float32Array, (padded + 4) * padded);
    use();
    wasm.useProblem(own.pointer, ownResiduals.pointer, ownSigns.pointer, scratch.pointer, C);
    for (
      let moves = 0;
      moves < MAX_MOVES_PER_ROW * padded && !wasm.optimize(MOVES_PER_TURN, tolerance);
      moves += MOVES_PER_TURN
    )
      await job.pause();

    const after = own.view();
    for (const [place, row] of rows.entries()) weights[row] = after[place];
    return parts[0].map((before, place) => after[place] - before);
  });
}

function updateResiduals(machine: Machine, all: LoadedRows, rows: Int32Array, changes: Float32Array): Promise<void> {
  const { instance, residuals, job } = machine;
  const { wasm, heap } = instance;
  const places = indicesWhere(rows.length, (place) => changes[place] !== 0);
  const batch = wasm.BATCH.value;
  const batches = Math.ceil(places.length / batch);
  return heap.meanwhile(() => {
    const listed = heap.padded(Int32Array, pick(rows, places), batches * batch);
    const factors = heap.padded(Float32Array, pick(changes, places), batches * batch);
    const scratch = heap.reserve(Float32Array, batch * all.padded);
    all.use();
    return job.inRanges(undefined, batches, (start, end) =>
      wasm.subtractSimilarities(residuals.pointer, scratch.pointer, listed.pointer, factors.pointer, start, end),
    );
  });
}
