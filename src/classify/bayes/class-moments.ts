// Weighted moments of each class and column. NaN is a missing cell, and a sparse matrix's unstored cells are zeros.
import { allocate } from "../../data/arrays.ts";
import { checkFinite, type Sparse } from "../../data/matrix.ts";
import { spreadRows, takeRows } from "../../data/take.ts";
import { weightByCode } from "../../data/weights.ts";
import { columnMoments } from "../../preprocess/moments.ts";
import type { Job } from "../../step/job.ts";
import { kernel } from "../../wasm/generated/linear.ts";
import type { Examples } from "../features.ts";
import { inBatches } from "../linear.ts";

/** Each holds a row for each class. */
export interface ClassMoments {
  /** The weight of the cells that are not missing. */
  readonly totals: Float64Array;
  readonly means: Float64Array;
  /** The sum of squared deviations. */
  readonly squares: Float64Array;
}

const ROWS_FOR_CENTERS = 200;
/** A rounding error that adds no more than this fraction to a sum of squares is not corrected. */
const NEGLIGIBLE_FRACTION = 1e-12;

export function classMoments(examples: Examples, allowsMissing: boolean, job: Job): Promise<ClassMoments> {
  const { X, classes } = examples;
  const [totals, means, squares] = [0, 0, 0].map(() => allocate(Float64Array, classes * X.cols));
  if (X.kind === "dense") return denseMoments({ totals, means, squares }, examples, allowsMissing, job);
  checkFinite(X, "X", { allowsMissing });
  return sparseMoments({ totals, means, squares }, X, examples, job);
}

/** Around rough centres, as a plain sum of squares loses every digit on a column such as timestamps. */
function denseMoments(
  moments: ClassMoments,
  { X, codes, classes, weights }: Examples,
  allowsMissing: boolean,
  job: Job,
) {
  const { totals, means, squares } = moments;
  const { cols } = X;
  const centers = columnMoments(takeRows(X, spreadRows(X.rows, ROWS_FOR_CENTERS))).means;
  const pairs = Math.ceil(cols / 2);
  return kernel.borrow(async (instance) => {
    const { wasm, heap } = instance;
    const [block, { pointer }] = [heap.zeros(Float64Array, classes * pairs * 6), heap.copy(Float64Array, centers)];
    await inBatches(instance, X, { stage: "fitting", allowsMissing }, job, (start, end) => {
      const ownCodes = heap.copy(Int32Array, codes.subarray(start, end)).pointer;
      wasm.addMoments(
        block.pointer,
        pointer,
        ownCodes,
        heap.copy(Float64Array, weights.subarray(start, end)).pointer,
        end - start,
      );
    });
    const sums = block.view();
    for (let code = 0, at = 0; code < classes; code++) {
      for (let col = 0; col < cols; col++, at++) {
        const from = 6 * (code * pairs + (col >> 1)) + (col & 1);
        const shift = sums[from + 2] / (sums[from] || 1);
        totals[at] = sums[from];
        means[at] = centers[col] + shift;
        squares[at] = Math.max(0, sums[from + 4] - shift * sums[from + 2]);
      }
    }
    return moments;
  });
}

async function sparseMoments(moments: ClassMoments, X: Sparse, { codes, classes, weights }: Examples, job: Job) {
  const { totals, means, squares } = moments;
  const { cols, data, indices, indptr } = X;
  const eachCell = (visit: (at: number, weight: number, value: number) => void) =>
    job.inRanges("fitting", X.rows, (start, end) => {
      for (let row = start; row < end; row++)
        for (let entry = indptr[row]; entry < indptr[row + 1]; entry++)
          visit(codes[row] * cols + indices[entry], weights[row], data[entry]);
    });

  const stored = allocate(Float64Array, means.length);
  await eachCell((at, weight, value) => {
    stored[at] += weight;
    if (Number.isNaN(value)) return;
    totals[at] += weight;
    means[at] += weight * value;
  });
  const byClass = weightByCode(codes, classes, weights);
  for (let at = 0; at < means.length; at++) {
    const unstored = byClass[Math.floor(at / cols)] - stored[at];
    means[at] /= (totals[at] += unstored) || 1;
    squares[at] = unstored * means[at] * means[at];
  }
  // The deviations sum to the rounding error of the mean, which matters in a column with a large offset.
  const deviations = stored.map((weight, at) => (weight - byClass[Math.floor(at / cols)]) * means[at]);
  await eachCell((at, weight, value) => {
    if (Number.isNaN(value)) return;
    deviations[at] += weight * (value - means[at]);
    squares[at] += weight * (value - means[at]) * (value - means[at]);
  });
  for (let at = 0; at < means.length; at++) {
    const shift = deviations[at] / totals[at];
    if (!(shift * deviations[at] > NEGLIGIBLE_FRACTION * squares[at])) continue;
    means[at] += shift;
    squares[at] = Math.max(0, squares[at] - shift * deviations[at]);
  }
  return moments;
}
