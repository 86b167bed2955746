import { isRecord, RarefitError, show } from "../data/errors.ts";
import { countRows, type Input } from "../data/input.ts";
import { type Classes, encodeTrainingLabels, type Label, type Labels } from "../data/labels.ts";
import { readWeights } from "../data/weights.ts";
import { type Fold, K_FOLD_OPTIONS, type KFoldOptions, makeFolds } from "../split/splits.ts";
import { type Dataset, subsetsOf } from "../split/subset.ts";
import type { Classifier } from "../step/classifier.ts";
import { Job, type Note, type Run } from "../step/job.ts";
import * as option from "../step/option.ts";
import { readOptions, type Schema } from "../step/read-options.ts";
import { readTrainingData } from "../step/training-data.ts";
import { type Predictions, rareClasses } from "./evaluate.ts";
import { OutOfFold, type Scorecard } from "./out-of-fold.ts";
import { restoreZeroWeightRows } from "./zero-weight-rows.ts";

export interface CrossValidateOptions extends KFoldOptions {
  /** The class that precision, recall and the like are about. By default the rare ones. */
  readonly positive?: Label;
}

export interface CrossValidation<L extends Label = Label> extends Scorecard, Predictions<L> {
  readonly classes: readonly L[];
  /** The classes that precision, recall, F1, average precision and ROC AUC are about. */
  readonly rareClasses: readonly L[];
  readonly indices: readonly Fold[];
  readonly notes: readonly Note[];
}

export const CROSS_VALIDATE_OPTIONS: Schema<CrossValidateOptions> = { ...K_FOLD_OPTIONS, positive: option.label() };

/**
 * Scores a classifier on rows that it did not train on, fitting every step anew within each stratified fold.
 *
 * @example
 * const { metrics } = await crossValidate(pipeline(smote(), logisticRegression()), X, y, { folds: 5 });
 * metrics.macroF1;
 */
export async function crossValidate<In extends Input, L extends Label>(
  classifier: Classifier<In>,
  X: NoInfer<In>,
  y: Labels<L>,
  given?: Partial<CrossValidateOptions>,
  run?: Run,
): Promise<CrossValidation<L>> {
  const name = "crossValidate";
  const options = readOptions(name, CROSS_VALIDATE_OPTIONS, given);
  const inputJob = new Job(run);
  if (!isRecord(classifier) || classifier.kind !== "classifier") {
    throw new RarefitError(
      "INVALID_INPUT",
      `${name} needs a classifier first, such as logisticRegression() or a pipeline, but got ${show(classifier)}.`,
    );
  }
  const groups = options.groups ?? inputJob.run.groups;
  const data = readTrainingData(name, X, y, new Job({ ...inputJob.run, groups }));
  const { keptIndices, job } = data;
  const plan = planFolds(name, data.X, data.y, { ...options, groups: job.run.groups }, job);
  const { labels, sampleWeight, rare, indices, scoredFolds, subset } = keptIndices
    ? restoreZeroWeightRows(plan, keptIndices, { X, y, groups })
    : { ...plan, scoredFolds: plan.indices };
  const outOfFold = new OutOfFold(labels);
  for (const [fold, rows] of indices.entries()) {
    await outOfFold.addFold(classifier, plan.subset(plan.indices[fold].train), subset(rows.test).X, rows, fold, job);
    await job.checkpoint("folds", fold + 1, indices.length);
  }
  return {
    ...outOfFold.score(scoredFolds, sampleWeight, rare),
    ...outOfFold.said,
    classes: labels.classes,
    rareClasses: rare,
    indices,
    notes: job.notes,
  };
}

export interface FoldPlan<L extends Label> {
  readonly labels: Classes<L>;
  readonly sampleWeight: Float64Array | undefined;
  readonly rare: readonly L[];
  readonly indices: readonly Fold[];
  readonly subset: (rows: Int32Array) => Dataset<L>;
}

/** Checks the data and divides it, before any training. */
export function planFolds<L extends Label>(
  name: string,
  X: Input,
  y: Labels<L>,
  options: CrossValidateOptions,
  job: Job,
): FoldPlan<L> {
  const groups = options.groups ?? job.run.groups;
  const labels = encodeTrainingLabels(y, countRows(X), name);
  const sampleWeight = readWeights(job.run.sampleWeight, y.length);
  const { indices, notes } = makeFolds(name, X, y, { ...options, groups });
  job.adopt(notes);
  return {
    labels,
    sampleWeight,
    rare: rareClasses(labels, options.positive),
    indices,
    subset: subsetsOf({ X, y, sampleWeight, groups }),
  };
}
