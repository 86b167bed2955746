// What classifiers share that learn from another's out-of-fold scores.
import { type FoldLessons, type FoldSettings, learnOutOfFold } from "../classify/calibrate.ts";
import { isRecord, RarefitError, show } from "../data/errors.ts";
import type { Input } from "../data/input.ts";
import type { Dataset } from "../split/subset.ts";
import type { Classifier, FitCall, Model, ScoreCall } from "../step/classifier.ts";
import * as option from "../step/option.ts";
import type { Schema } from "../step/read-options.ts";

export interface WrapperOptions {
  /** Default 5. */
  readonly folds: number;
  /** For the folds. Default 0. */
  readonly seed: number;
}

export interface Wrapping extends WrapperOptions {
  readonly classifier: Classifier;
}

export interface WrapperState {
  /** The inner classifier, fitted to all rows. */
  readonly model: Model;
}

export const WRAPPER_OPTIONS: Schema<Wrapping> = {
  classifier: option.step("classifier", undefined as never),
  folds: option.integer(5, 2),
  seed: option.seed(),
};

export const WRAPPER = {
  traits: () => ({ crossValidates: true }),
  scores: ({ X, state, job }: ScoreCall<unknown, Input, WrapperState>) => state.model.predictScores(X, job.control),
};

/** Joins a factory's two arguments into the options of its definition. */
export function wrapping<Options>(
  name: string,
  classifier: unknown,
  options: Options,
): Options & Pick<Wrapping, "classifier"> {
  if (!WRAPPER_OPTIONS.classifier.accepts(classifier))
    throw new RarefitError(
      "INVALID_OPTION",
      `${name} needs a classifier first, such as logisticRegression() or a pipeline, but got ${show(classifier)}.`,
    );
  // What is no object goes on as it is, to be refused with all other bad options.
  return (isRecord(options) ? { ...options, classifier } : options) as Options & Pick<Wrapping, "classifier">;
}

/** Fits the inner classifier to all rows. */
export async function fitInner(call: FitCall<Wrapping, Input>): Promise<Model> {
  const model = await fitTo(datasetOf(call), call, call.job.run.fold);
  call.job.adopt(model.notes);
  return model;
}

/** Fits it once more for each fold. */
export function learnFromFolds(
  call: FitCall<Wrapping, Input>,
  model: Model,
  method: FoldSettings["method"],
): Promise<FoldLessons> {
  const { options, job } = call;
  const folds = Math.min(options.folds, call.y.length);
  const fitFold = async (training: Dataset, fold: number) => {
    const fitted = await fitTo(training, call, `${job.run.fold ?? ""}c${fold}`);
    await job.checkpoint("folds", fold + 1, folds);
    return fitted;
  };
  return learnOutOfFold(datasetOf(call), fitFold, model, { folds, seed: options.seed, method }, job);
}

function datasetOf({ X, y, weights, job }: FitCall<Wrapping, Input>): Dataset {
  return { X, y, sampleWeight: weights, groups: job.run.groups };
}

function fitTo({ X, y, sampleWeight, groups }: Dataset, { options, job }: FitCall<Wrapping, Input>, fold?: string) {
  return options.classifier.fit(X, y, { ...job.control, sampleWeight, groups, fold, scoresOnly: true });
}
