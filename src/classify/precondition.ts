import { sum } from "../data/arrays.ts";
import type { Matrix } from "../data/matrix.ts";
import { spreadRows, takeRows } from "../data/take.ts";
import { columnMoments } from "../preprocess/moments.ts";
import type { Exports } from "../wasm/generated/linear.ts";
import type { Block } from "../wasm/heap.ts";
import type { Instance } from "../wasm/kernel.ts";
import type { Objective } from "./minimize.ts";

export interface Problem {
  readonly X: Matrix;
  readonly classes: number;
  readonly width: number;
  readonly penalty: number;
  readonly interceptPenalty: number;
  readonly fitIntercept: boolean;
  /** By output, the weighted sum of p(1 - p) at the point last evaluated. */
  readonly curvatures: Block<Float64Array>;
}

/** Lets raw, unscaled columns converge as fast as standardised ones. Call `refresh` after each evaluation. */
export interface Preconditioner extends Pick<Objective, "precondition"> {
  readonly refresh: () => void;
}

/** Beyond this many parameters, factoring the Hessian costs more than it saves. */
export const MAX_FACTORED = 320;
const SAMPLES_PER_PARAMETER = 10;
const LEAST_SAMPLES = 300;
/** So many that every term of the Hessian is taken. */
const EXHAUSTIVE_SAMPLE_COUNT = 1e100;
/** After the first few steps the Hessian changes slowly. */
const REFRESH_EVERY = 3;
const ROWS_FOR_MOMENTS = { dense: 300, sparse: 1500 };

export const samplesFor = (parameters: number): number => Math.max(LEAST_SAMPLES, SAMPLES_PER_PARAMETER * parameters);

export function preconditionerFor(instance: Instance<Exports>, problem: Problem): Preconditioner {
  const { X, width } = problem;
  const size = (X.cols + 1) * width;
  if (!isFactorable(problem)) return diagonal(instance, problem);
  const samples = samplesFor(size);
  const passesPerFactoring = ((samples * (X.cols + 1)) / width + (size * size) / 3) / (4 * X.rows);
  if (passesPerFactoring <= REFRESH_EVERY) return factored(instance, problem, samples);

  // Where factoring is dear, it waits until the diagonal has spent as much without converging.
  const [cheap, thorough] = [diagonal(instance, problem), factored(instance, problem, samples)];
  let passes = 0;
  const current = () => (passes <= passesPerFactoring ? cheap : thorough);
  return {
    refresh() {
      passes++;
      current().refresh();
    },
    precondition: (output, residual) => current().precondition(output, residual),
  };
}

/** Reads every row, so it is slower than `preconditionerFor`, but no outlier or rare class can be missing from it. */
export function createExactPreconditioner(instance: Instance<Exports>, problem: Problem): Preconditioner {
  const { X } = problem;
  return isFactorable(problem)
    ? factored(instance, problem, EXHAUSTIVE_SAMPLE_COUNT)
    : diagonal(instance, problem, [], X);
}

function isFactorable({ X, width }: Problem): boolean {
  return X.kind === "dense" && (X.cols + 1) * width <= MAX_FACTORED;
}

export function factored(
  { wasm, heap }: Instance<Exports>,
  { X, classes, width, penalty, interceptPenalty, fitIntercept, curvatures }: Problem,
  samples: number,
): Preconditioner {
  const side = X.cols + 1;
  const size = side * width;
  const [factor, grams, row] = [size * size, ((classes * (classes - 1)) / 2) * side * side, side].map(
    (length) => heap.reserve(Float64Array, length).pointer,
  );
  let [evaluations, isStale] = [0, true];
  return {
    refresh: () => (isStale ||= ++evaluations <= REFRESH_EVERY || evaluations % REFRESH_EVERY === 0),
    precondition(output, residual) {
      if (isStale)
        wasm.factorHessian(
          factor,
          grams,
          row,
          Math.max(1e-200, sum(curvatures.view()) / (width === 1 ? 1 : 2) / samples),
          penalty,
          interceptPenalty,
          X.rows,
        );
      isStale = false;
      wasm.solveFactored(output.byteOffset, residual.byteOffset, factor, fitIntercept ? size : size - width);
    },
  };
}

/** It leaves the `skipped` columns alone. */
export function diagonal(
  { wasm, heap }: Instance<Exports>,
  { X, width, penalty, interceptPenalty, fitIntercept, curvatures }: Problem,
  skipped: Iterable<number> = [],
  sample: Matrix = takeRows(X, spreadRows(X.rows, ROWS_FOR_MOMENTS[X.kind])),
): Preconditioner {
  const { means, variances } = columnMoments(sample);
  for (const col of skipped) variances[col] = 1e200;
  const centers = heap.copy(Float64Array, fitIntercept ? means : new Float64Array(X.cols));
  const spreads = heap.copy(
    Float64Array,
    fitIntercept ? variances : variances.map((variance, col) => variance + means[col] * means[col]),
  );
  return {
    refresh() {},
    precondition(output, residual) {
      wasm.solveDiagonal(
        output.byteOffset,
        residual.byteOffset,
        centers.pointer,
        spreads.pointer,
        curvatures.pointer,
        penalty,
        interceptPenalty,
      );
      if (!fitIntercept) output.fill(0, -width);
    },
  };
}
