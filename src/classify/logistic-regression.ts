import { checkColumns, type MatrixInput, readMatrix } from "../data/input.ts";
import type { Matrix } from "../data/matrix.ts";
import { type Scores, softmaxRows } from "../step/calibration.ts";
import type { Job } from "../step/job.ts";
import * as option from "../step/option.ts";
import { centerOffsets } from "./center-offsets.ts";
import { type ClassWeight, classWeightOption, rowWeights } from "./class-weight.ts";
import { fitCalibration } from "./fit-calibration.ts";
import { fitLogistic, type LogisticSettings } from "./fit-logistic.ts";
import { type LinearModel, linearScores } from "./linear.ts";
import { isWorthMerging, mergeColumns } from "./merge-columns.ts";
import { defineCorrectedClassifier } from "./resampled-input.ts";

export interface LogisticRegressionOptions extends LogisticSettings {
  /** "balanced", or weights by label. Default null: none. */
  readonly classWeight: ClassWeight;
}

export interface LogisticModel extends LinearModel {
  /** The weighted log loss of the training rows, summed, plus the penalty. */
  readonly loss: number;
  readonly iterations: number;
}

const NAME = "logisticRegression";

/**
 * A linear classifier with an L2 penalty, multinomial for more than two classes. It is the first model to try on TF-IDF.
 *
 * @example
 * const model = await logisticRegression({ classWeight: "balanced" }).fit(X, y);
 * await model.predict(newRows);
 */
export const logisticRegression = defineCorrectedClassifier<LogisticRegressionOptions, MatrixInput, LogisticModel>({
  name: NAME,
  options: {
    C: option.positive(1),
    classWeight: classWeightOption,
    fitIntercept: option.flag(true),
    tol: option.positive(3e-7),
    maxIter: option.integer(1000),
  },
  traits: ({ classWeight }) => ({ leans: classWeight !== null }),

  async fit({ X, labels, weights, options, job }) {
    const matrix = readMatrix(X, NAME);
    const centered = options.fitIntercept ? centerOffsets(matrix, weights) : undefined;
    const features = centered?.X ?? matrix;
    const merged = isWorthMerging(features, labels.classes.length) ? mergeColumns(features) : undefined;
    const { value, converged, ...model } = await fitLogistic(
      merged?.X ?? features,
      labels.codes,
      labels.classes.length,
      rowWeights(options.classWeight, labels, weights),
      options,
      job,
    );
    if (!converged)
      job.note(
        "NOT_CONVERGED",
        `${NAME} was still improving after ${options.maxIter} steps. Raise maxIter or lower C.`,
      );
    const fitted = { ...model, ...merged?.spread(model), loss: value };
    const state = { ...fitted, intercepts: centered?.restoreIntercepts(fitted) ?? fitted.intercepts };
    if (options.classWeight === null || job.run.scoresOnly) return { state };
    const evidence = { scores: await classScores(state, matrix, job), codes: labels.codes, weights };
    return { state, calibration: { method: "class-shares", ...(await fitCalibration(evidence, job, 1)) } };
  },

  scores: ({ X, state, job }) => classScores(state, checkColumns(readMatrix(X, NAME), state.coefficients.cols), job),
});

export async function classScores(model: LinearModel, X: Matrix, job: Job): Promise<Scores> {
  const scores = await linearScores(model, X, job);
  softmaxRows(scores.data, scores.data, 1, new Float64Array(scores.cols));
  return scores;
}
