import { pick, sum } from "../data/arrays.ts";
import type { Matrix } from "../data/matrix.ts";
import { spreadRows, takeRows } from "../data/take.ts";
import { weightByCode } from "../data/weights.ts";
import type { Job } from "../step/job.ts";
import { kernel } from "../wasm/generated/linear.ts";
import { portableMath } from "../wasm/math.ts";
import { stepsBeforeBlock, withCommonBlock } from "./common-block.ts";
import { type LinearModel, loadRows, packModel, unpackModel, widthFor } from "./linear.ts";
import { type Minimum, minimize, type Objective } from "./minimize.ts";
import { createExactPreconditioner, preconditionerFor } from "./precondition.ts";

export interface LogisticSettings {
  /** The inverse strength of the L2 penalty. Default 1. */
  readonly C: number;
  /** Default true. */
  readonly fitIntercept: boolean;
  /** Stop when a further step promises less than this share of the loss. Default 3e-7. */
  readonly tol: number;
  /** The most steps. Default 1000. */
  readonly maxIter: number;
}

const STAGE = "fitting";
/** Where a small part of the rows is still plenty, a rough fit to it saves about half the passes over all. */
const WARM_UP_DIVISOR = 16;
const WARM_UP_ROWS_PER_COLUMN = 10;
const WARM_UP_TOL = 1e-3;
/** The kernel divides the squared hinge loss by this. */
const HINGE_DIVISOR = 8;
/** A shorter step shows that the preconditioner's sample has missed most of the curvature in some direction. */
const MIN_STEP_LENGTH = 1e-4;

/**
 * Minimises the weighted log loss plus |coefficients|² / 2C, which is scikit-learn's objective. A `similar` model saves
 * steps. With `isHinge`, for two classes, the objective is LinearSVC's, which also penalises the intercept.
 */
export async function fitLogistic(
  X: Matrix,
  codes: Int32Array,
  classes: number,
  weights: Float64Array,
  settings: LogisticSettings & { readonly isHinge?: boolean },
  job: Job,
  similar?: LinearModel,
): Promise<LinearModel & Omit<Minimum, "point">> {
  const { fitIntercept, tol, maxIter, isHinge } = settings;
  const C = isHinge ? HINGE_DIVISOR * settings.C : settings.C;
  const outputs = classes === 2 ? 1 : classes;
  const width = widthFor(outputs);
  const penalized = (isHinge ? X.cols + 1 : X.cols) * width;

  const guess = new Float64Array((X.cols + 1) * width);
  const resetGuess = () => {
    guess.fill(0);
    if (fitIntercept && !isHinge) guess.set(priorIntercepts(weightByCode(codes, classes, weights)), penalized);
  };
  const rows = spreadRows(X.rows, Math.floor(X.rows / WARM_UP_DIVISOR));
  if (similar) {
    packModel(guess, similar);
  } else if (
    weightByCode(pick(codes, rows), classes, pick(weights, rows).map(Math.sign)).every(
      (count) => count >= WARM_UP_ROWS_PER_COLUMN * (X.cols + 1),
    )
  ) {
    const share = pick(weights, rows).map((weight) => weight * WARM_UP_DIVISOR);
    packModel(
      guess,
      await fitLogistic(takeRows(X, rows), pick(codes, rows), classes, share, { ...settings, tol: WARM_UP_TOL }, job),
    );
  } else {
    resetGuess();
  }

  return kernel.borrow(async (instance) => {
    const { wasm, heap } = instance;
    const loaded = loadRows(instance, X, width);
    const [probabilities, factors, curvatures] = [X.rows * width, width, width].map((length) =>
      heap.zeros(Float64Array, length),
    );
    wasm.useLabels(
      heap.copy(Int32Array, codes).pointer,
      heap.copy(Float64Array, weights).pointer,
      probabilities.pointer,
      factors.pointer,
      classes,
    );
    const problem = {
      X,
      classes,
      width,
      penalty: 1 / C,
      interceptPenalty: isHinge ? 1 / C : 0,
      fitIntercept,
      curvatures,
    };
    let preconditioner = preconditionerFor(instance, problem);

    const addLosses = isHinge ? wasm.evaluateHinge : wasm.evaluate;
    const objective: Objective = {
      async evaluate(gradient, point) {
        let loss = wasm.dot(point.byteOffset, point.byteOffset, penalized) / (2 * C);
        gradient.fill(0);
        wasm.addScaled(gradient.byteOffset, gradient.byteOffset, point.byteOffset, 1 / C, penalized);
        curvatures.view().fill(0);
        await job.inRanges(undefined, X.rows, (start, end) => {
          loss = addLosses(gradient.byteOffset, curvatures.pointer, point.byteOffset, loss, start, end);
        });
        preconditioner.refresh();
        return loss;
      },
      precondition: (output, residual) => preconditioner.precondition(output, residual),
    };

    const search = async (start: Float64Array, done: number, last: number, minStepLength = MIN_STEP_LENGTH) => {
      const onIteration = (more: number) => job.checkpoint(STAGE, done + more, maxIter);
      const found = await minimize(instance, objective, start, {
        tol,
        maxIter: last - done,
        minStepLength,
        onIteration,
      });
      return { ...found, iterations: done + found.iterations };
    };

    let minimum = await search(guess, 0, Math.min(maxIter, stepsBeforeBlock(problem)));
    if (!minimum.converged && !minimum.isStalled && minimum.iterations < maxIter) {
      const reached = minimum.point.slice();
      preconditioner = withCommonBlock(instance, problem, loaded) ?? preconditioner;
      minimum = await search(reached, minimum.iterations, maxIter);
    }
    if (minimum.isStalled) {
      preconditioner = createExactPreconditioner(instance, problem);
      resetGuess();
      minimum = await search(guess, 0, maxIter, 0);
    }
    const { point, ...outcome } = minimum;
    await job.checkpoint(STAGE, maxIter, maxIter);
    const savedSquares = outputs > 1 ? centerOverClasses(point, X.cols, outputs) : 0;
    return { ...unpackModel(point, X.cols, outputs), ...outcome, value: outcome.value - savedSquares / (2 * C) };
  });
}

/**
 * Shifting a column's coefficients for all classes alike changes no score, so the search hardly feels it, but the
 * penalty is least when they sum to zero. Returns by how much their squares fell.
 */
function centerOverClasses(packed: Float64Array, cols: number, outputs: number): number {
  let saved = 0;
  for (let first = 0, width = widthFor(outputs); first < cols * width; first += width) {
    let mean = 0;
    for (let output = 0; output < outputs; output++) mean += packed[first + output] / outputs;
    for (let output = 0; output < outputs; output++) packed[first + output] -= mean;
    saved += outputs * mean * mean;
  }
  return saved;
}

/** The best model that has no coefficients. */
function priorIntercepts(totals: Float64Array): Float64Array {
  const { log } = portableMath();
  const logs = totals.map((total) => log(Math.max(total, 1e-15 * sum(totals))));
  const mean = sum(logs) / logs.length;
  return logs.length === 2 ? Float64Array.of(logs[1] - logs[0]) : logs.map((value) => value - mean);
}
