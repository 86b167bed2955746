// The one sampler that cross-validates, and so cannot live in resample/.
import { centerOffsets } from "../classify/center-offsets.ts";
import { fitLogistic } from "../classify/fit-logistic.ts";
import type { LinearModel } from "../classify/linear.ts";
import { classScores } from "../classify/logistic-regression.ts";
import { flagsAt, lowestScoring, pick } from "../data/arrays.ts";
import type { MatrixInput, TableInput } from "../data/input.ts";
import type { Classes } from "../data/labels.ts";
import { type Matrix, zeros } from "../data/matrix.ts";
import { takeRows } from "../data/take.ts";
import { shrinkClasses } from "../resample/by-class.ts";
import { checkMeasurable, pointsOf } from "../resample/points.ts";
import { type SamplingOptions, samplingOptions } from "../resample/strategy.ts";
import type { Fold } from "../split/splits.ts";
import { scatterScores } from "../split/subset.ts";
import type { Scores } from "../step/calibration.ts";
import type { Classifier } from "../step/classifier.ts";
import type { Job } from "../step/job.ts";
import * as option from "../step/option.ts";
import { defineSampler, type SamplerCall } from "../step/sampler.ts";
import { planFolds } from "./cross-validate.ts";
import { OutOfFold } from "./out-of-fold.ts";

export interface InstanceHardnessOptions extends SamplingOptions {
  /** It gets matrices as they are, and records or texts as a table. By default, logistic regression. */
  readonly estimator?: Classifier<never>;
  /** Default 5. */
  readonly folds: number;
}

/** Only the order of scores matters, and it settles long before the last digits of the loss. */
const SETTINGS = { C: 1, fitIntercept: true, tol: 1e-4, maxIter: 1000 };

/**
 * Keeps the common rows whose class a cross-validated classifier is surest of (Smith, Martinez and Giraud-Carrier 2014).
 *
 * @example await instanceHardnessThreshold({ estimator: logisticRegression({ C: 10 }) }).resample(X, y);
 */
export const instanceHardnessThreshold = defineSampler<InstanceHardnessOptions, MatrixInput | TableInput>({
  name: "instanceHardnessThreshold",
  options: {
    ...samplingOptions("under"),
    estimator: option.step("classifier", undefined),
    folds: option.integer(5, 2),
  },
  plan(call) {
    if (!call.options.estimator) checkMeasurable(call);
    let scores: Scores | undefined;
    return shrinkClasses(call, async ({ code, rows, count }) => {
      const { cols, data } = (scores ??= await scoreOutOfFold(call));
      return lowestScoring(
        rows,
        Float64Array.from(rows).map((row) => -data[row * cols + code]),
        count,
      );
    });
  },
});

async function scoreOutOfFold(call: SamplerCall<InstanceHardnessOptions>): Promise<Scores> {
  const { name, X, labels, options, job } = call;
  const quiet = job.quiet();
  // No score is reported, so rows that an earlier sampler added cannot flatter one.
  const splitting = {
    folds: Math.min(options.folds, X.rows),
    seed: options.seed,
    duplicates: "ignore",
    allowResampled: true,
  } as const;
  const folding = planFolds(name, X, pick(labels.classes, labels.codes), splitting, quiet);
  const { indices, subset } = folding;
  if (!options.estimator) return scoreLinearly(centerOffsets(pointsOf(X)).X, labels, indices, job);

  const outOfFold = new OutOfFold(folding.labels);
  for (const [fold, rows] of indices.entries()) {
    await outOfFold.addFold(options.estimator, subset(rows.train), subset(rows.test).X, rows, fold, quiet);
    await job.checkpoint("folds", fold + 1, indices.length);
  }
  return outOfFold.said.scores;
}

/** Giving a fold's rows no weight saves copying the others, and each fit starts from the one before. */
async function scoreLinearly(
  X: Matrix,
  { classes, codes }: Classes,
  folds: readonly Fold[],
  job: Job,
): Promise<Scores> {
  const scores = zeros(X.rows, classes.length);
  let model: LinearModel | undefined;
  for (const [fold, { train, test }] of folds.entries()) {
    const weights = new Float64Array(flagsAt(X.rows, train));
    model = await fitLogistic(X, codes, classes.length, weights, SETTINGS, job.quiet(), model);
    scatterScores(scores, classes, test, await classScores(model, takeRows(X, test), job.quiet()), classes);
    await job.checkpoint("folds", fold + 1, folds.length);
  }
  return scores;
}
