// Gaussian naive Bayes. NaN is a missing cell, and a sparse matrix's unstored cells are zeros.
import { allocate, indicesWhere, pick, range } from "../../data/arrays.ts";
import { checkFinite, type Dense, denseOf, type Matrix, type Sparse } from "../../data/matrix.ts";
import { onlyColumns } from "../../data/take-columns.ts";
import { isRoundingError } from "../../preprocess/moments.ts";
import type { Job } from "../../step/job.ts";
import { kernel } from "../../wasm/generated/linear.ts";
import { portableMath } from "../../wasm/math.ts";
import { inBatches } from "../linear.ts";
import type { ClassMoments } from "./class-moments.ts";

/** Each holds a row for each class. A cell's log density is `peak - sharpness * (cell - mean)²`, but for a constant. */
export interface Bells {
  readonly means: Float64Array;
  readonly sharpnesses: Float64Array;
  readonly peaks: Float64Array;
}

interface BellSettings {
  readonly varSmoothing: number;
  /** Smooth by each column's own variance, not by the largest of all, so that units do not matter. */
  readonly isScaleFree: boolean;
}

/** Sparse rows are scored relative to a row of zeros. Below minus this log density at 0, that would cancel too many digits. */
const MAX_DROP_AT_ZERO = 1e4;

export function fitBells({ totals, means, squares }: ClassMoments, cols: number, settings: BellSettings): Bells {
  const { log } = portableMath();
  const [centers, spreads] = [new Float64Array(cols), new Float64Array(cols)];
  for (let col = 0; col < cols; col++) {
    let [total, center, spread] = [0, 0, 0];
    for (let at = col; at < totals.length; at += cols) total += totals[at];
    for (let at = col; at < totals.length; at += cols) center += (totals[at] / total) * means[at];
    for (let at = col; at < totals.length; at += cols)
      spread += (squares[at] + totals[at] * (means[at] - center) * (means[at] - center)) / total;
    centers[col] = center || 0;
    spreads[col] = isRoundingError(Math.sqrt(spread), center) ? 0 : spread;
  }

  const widest = spreads.reduce((largest, spread) => Math.max(largest, spread), 0);
  const [sharpnesses, peaks] = [0, 0].map(() => allocate(Float64Array, totals.length));
  for (let at = 0; at < totals.length; at++) {
    const col = at % cols;
    // A class with no cell in a column is taken to be like all rows there.
    if (totals[at] === 0) means[at] = centers[col];
    if (spreads[col] === 0) continue;
    const own = totals[at] === 0 ? spreads[col] : squares[at] / totals[at];
    const variance = Math.max(1e-300, own + settings.varSmoothing * (settings.isScaleFree ? spreads[col] : widest));
    sharpnesses[at] = 0.5 / variance;
    peaks[at] = -0.5 * log(variance);
  }
  return { means, sharpnesses, peaks };
}

/** Adds each row's log density under each class to `scores`. */
export async function addLogDensities(
  scores: Dense<Float64Array>,
  bells: Bells,
  X: Matrix,
  allowsMissing: boolean,
  job: Job,
): Promise<void> {
  if (X.kind === "sparse") {
    checkFinite(X, "X", { allowsMissing });
    const hasOffset = (col: number) => isFarFromZero(bells, col, X.cols);
    const offsetColumns = indicesWhere(X.cols, hasOffset);
    if (offsetColumns.length === 0) return addSparseDensities(scores, bells, X, job);
    const otherColumns = indicesWhere(X.cols, (col) => !hasOffset(col));
    const [dense, sparse] = [denseOf(onlyColumns(X, offsetColumns)), onlyColumns(X, otherColumns) as Sparse];
    await addLogDensities(scores, selectColumns(bells, offsetColumns, X.cols), dense, allowsMissing, job);
    return addSparseDensities(scores, selectColumns(bells, otherColumns, X.cols), sparse, job);
  }
  return kernel.borrow(async (instance) => {
    const { wasm, heap } = instance;
    const [means, sharpnesses, peaks] = [bells.means, bells.sharpnesses, bells.peaks].map(
      (values) => heap.copy(Float64Array, values).pointer,
    );
    await inBatches(instance, X, { stage: "predicting", allowsMissing }, job, (start, end) => {
      const batch = scores.data.subarray(start * scores.cols, end * scores.cols);
      const block = heap.copy(Float64Array, batch);
      wasm.addDensities(block.pointer, means, sharpnesses, peaks, scores.cols, end - start);
      batch.set(block.view());
    });
  });
}

function isFarFromZero({ means, sharpnesses }: Bells, col: number, columnCount: number): boolean {
  for (let index = col; index < means.length; index += columnCount)
    if (sharpnesses[index] * means[index] * means[index] <= MAX_DROP_AT_ZERO) return false;
  return true;
}

function selectColumns({ means, sharpnesses, peaks }: Bells, columns: Int32Array, columnCount: number): Bells {
  const indices = range((means.length / columnCount) * columns.length).map(
    (index) => Math.floor(index / columns.length) * columnCount + columns[index % columns.length],
  );
  return { means: pick(means, indices), sharpnesses: pick(sharpnesses, indices), peaks: pick(peaks, indices) };
}

function addSparseDensities(scores: Dense<Float64Array>, bells: Bells, X: Sparse, job: Job): Promise<void> {
  const { means, sharpnesses, peaks } = bells;
  const atZero = new Float64Array(scores.cols);
  for (let at = 0; at < means.length; at++)
    atZero[Math.floor(at / X.cols)] += peaks[at] - sharpnesses[at] * means[at] * means[at];
  return job.inRanges("predicting", X.rows, (start, end) => {
    for (let row = start, to = start * scores.cols; row < end; row++) {
      for (let code = 0; code < scores.cols; code++) {
        const density = atZero[code] + gainOverZeros(bells, X, row, code);
        // A row too far from every class for a double still gets scores.
        scores.data[to++] += density > -1e300 ? density : -1e300;
      }
    }
  });
}

function gainOverZeros({ means, sharpnesses, peaks }: Bells, X: Sparse, row: number, code: number): number {
  let total = 0;
  for (let entry = X.indptr[row]; entry < X.indptr[row + 1]; entry++) {
    const at = code * X.cols + X.indices[entry];
    const value = X.data[entry];
    total += Number.isNaN(value)
      ? sharpnesses[at] * means[at] * means[at] - peaks[at]
      : sharpnesses[at] * value * (2 * means[at] - value);
  }
  return total;
}
