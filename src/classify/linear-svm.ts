import { concatenate, listOf } from "../data/arrays.ts";
import type { Input } from "../data/input.ts";
import { checkFinite } from "../data/matrix.ts";
import * as option from "../step/option.ts";
import { centerOffsets } from "./center-offsets.ts";
import { type ClassWeight, classWeightOption } from "./class-weight.ts";
import { type Descent, descendDuals } from "./dual-descent.ts";
import { type Encoding, learnExamples, matrixOf } from "./features.ts";
import { fitLogistic, type LogisticSettings } from "./fit-logistic.ts";
import { defineLeaningClassifier, LEANING_OPTIONS, type LeaningOptions } from "./leaning.ts";
import type { LinearModel } from "./linear.ts";
import { classScores } from "./logistic-regression.ts";

export interface LinearSvmOptions extends LogisticSettings, LeaningOptions {
  /** Stop when less than this share of the loss is left to gain. Default 1e-6. */
  readonly tol: number;
  /** "balanced", or weights by label. Default null: none. */
  readonly classWeight: ClassWeight;
}

export interface LinearSvmModel extends LinearModel {
  readonly encoding: Encoding;
}

/** The penalty on the intercept distorts the model long before rounding does, so columns are centred from this ratio. */
const MAX_OFFSET_RATIO = 10;

/**
 * A linear support vector machine with the squared hinge loss and an L2 penalty, as scikit-learn's LinearSVC. More than
 * two classes are each set against the rest. Its scores are the softmax of its margins.
 *
 * @example
 * const model = await pipeline(tfidf(), linearSvm({ classWeight: "balanced" })).fit(texts, labels);
 */
export const linearSvm = defineLeaningClassifier<LinearSvmOptions, Input, LinearSvmModel>({
  name: "linearSvm",
  options: {
    C: option.positive(1),
    classWeight: classWeightOption,
    fitIntercept: option.flag(true),
    tol: option.positive(1e-6),
    maxIter: option.integer(1000),
    ...LEANING_OPTIONS,
  },
  // Margins are no probabilities.
  traits: () => ({ leans: true }),

  async fit(call) {
    const { options, job } = call;
    const { encoding, ...examples } = await learnExamples(call);
    const { codes, classes, weights } = examples;
    checkFinite(examples.X);
    const centered = options.fitIntercept ? centerOffsets(examples.X, weights, MAX_OFFSET_RATIO) : undefined;
    const { X } = centered ?? examples;
    const targets = classes === 2 ? [1] : listOf(classes, (code) => code);
    const descents = await descendDuals({ X, codes, weights }, targets, options, job);
    const settings = { ...options, isHinge: true };
    const fits: Descent[] = [];
    for (const [place, target] of targets.entries()) {
      const descent = descents?.[place];
      if (descent?.converged) {
        fits.push(descent);
        continue;
      }
      const sides = codes.map((code) => Number(code === target));
      fits.push(await fitLogistic(X, sides, 2, weights, settings, job.quiet(), descent));
      await job.checkpoint("fitting", fits.length, targets.length);
    }
    if (!fits.every(({ converged }) => converged))
      job.note(
        "NOT_CONVERGED",
        `linearSvm was still improving after ${options.maxIter} steps. Raise maxIter or lower C.`,
      );
    const data = concatenate(fits.map(({ coefficients }) => coefficients.data));
    const intercepts = concatenate(fits.map((fit) => fit.intercepts));
    const model: LinearModel = { coefficients: { kind: "dense", rows: fits.length, cols: X.cols, data }, intercepts };
    return { state: { encoding, ...model, intercepts: centered?.restoreIntercepts(model) ?? intercepts } };
  },

  scores: async ({ X, state, job }) => classScores(state, await matrixOf(X, state.encoding, job), job),
});
