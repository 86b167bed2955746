import { range } from "../data/arrays.ts";
import { type Matrix, squaredLengths } from "../data/matrix.ts";
import type { Job } from "../step/job.ts";
import { kernel } from "../wasm/generated/linear.ts";
import type { LogisticSettings } from "./fit-logistic.ts";
import { type LinearModel, loadRows, unpackModel } from "./linear.ts";

/** The passes needed grow with C times a row's weight and squared length. Beyond this mean, L-BFGS is faster. */
const MAX_STIFFNESS = 8;
/** Rows are visited in random order. Beyond the cache, that only pays where most sit out, as with many classes. */
const MAX_ENTRIES_PER_TARGET = 1e6;
const MAX_PASSES = 200;

export type Descent = LinearModel & { readonly converged: boolean };

/** A squared hinge model for each of `targets` against the other classes, or none where this way would be slow. */
export async function descendDuals(
  { X, codes, weights }: { X: Matrix; codes: Int32Array; weights: Float64Array },
  targets: readonly number[],
  { C, fitIntercept, tol, maxIter }: LogisticSettings,
  job: Job,
): Promise<Descent[] | undefined> {
  // The kernel's rows always end in the 1 of the intercept.
  if (X.kind === "dense" || !fitIntercept) return undefined;
  if (X.rows > X.cols && X.data.length > MAX_ENTRIES_PER_TARGET * targets.length) return undefined;
  const lengths = squaredLengths(X);
  if (C * lengths.reduce((total, length, row) => total + weights[row] * (length + 1), 0) > MAX_STIFFNESS * X.rows)
    return undefined;

  return kernel.borrow(async (instance) => {
    const { wasm, heap } = instance;
    loadRows(instance, X, 1);
    const [model, duals] = [X.cols + 1, 4 * X.rows].map((length) => heap.reserve(Float64Array, length));
    const order = heap.copy(Int32Array, range(X.rows));

    async function converges(): Promise<boolean> {
      for (let pass = 0, playing = X.rows, value = 0; pass < Math.min(maxIter, MAX_PASSES); pass++) {
        let kept = 0;
        wasm.beginPass(playing, pass);
        await job.inRanges(undefined, playing, (start, end) => {
          kept = wasm.descend(model.pointer, duals.pointer, order.pointer, start, end);
        });
        value += wasm.passGain();
        const isSettled = wasm.passGap() <= tol * value;
        if (isSettled && playing === X.rows) return true;
        playing = isSettled ? X.rows : kept;
      }
      return false;
    }

    const descents: Descent[] = [];
    for (const target of targets) {
      model.view().fill(0);
      writeDuals(duals.view(), lengths, (row) => 1 / (2 * C * weights[row]), codes, target);
      const converged = await converges();
      descents.push({ ...unpackModel(model.view(), X.cols, 1), converged });
      await job.checkpoint("fitting", descents.length, targets.length);
    }
    return descents;
  });
}

function writeDuals(
  duals: Float64Array,
  lengths: Float64Array,
  softnessOf: (row: number) => number,
  codes: Int32Array,
  target: number,
): void {
  for (let row = 0; row < codes.length; row++) {
    const softness = softnessOf(row);
    duals[4 * row] = 0;
    duals[4 * row + 1] = softness;
    duals[4 * row + 2] = 1 / (softness + lengths[row] + 1);
    duals[4 * row + 3] = codes[row] === target ? 1 : -1;
  }
}
