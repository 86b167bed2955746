// The rules for sample weights. Every classifier, transformer and cross-validation applies them through this module.
import { indicesWhere, pick } from "../data/arrays.ts";
import { RarefitError, show, showAll } from "../data/errors.ts";
import { countRows, type Input, readInput } from "../data/input.ts";
import {
  checkLength,
  type Classes,
  encodeLabels,
  encodeTrainingLabels,
  type Label,
  type Labels,
} from "../data/labels.ts";
import { isResampled, markResampled } from "../data/resampled.ts";
import { takeInput } from "../data/take.ts";
import { readWeights, scaleSmallWeights } from "../data/weights.ts";
import { Job } from "./job.ts";

/** The rows of a call that have a positive weight. */
export interface WeightedRows<In extends Input, Y extends Labels | undefined> {
  readonly X: In;
  readonly y: Y;
  readonly weights: Float64Array | undefined;
  /** Its run has the weights and groups of these rows. */
  readonly job: Job;
  /** The input index of each row. Undefined if no row was removed. */
  readonly keptIndices?: Int32Array;
}

export interface TrainingData<In extends Input, L extends Label> extends WeightedRows<In, Labels<L>> {
  readonly labels: Classes<L>;
}

/** Removes the rows of weight 0, and scales small weights unless an enclosing call has done so. */
export function selectWeightedRows<In extends Input, Y extends Labels | undefined>(
  X: In,
  y: Y,
  { run, notes }: Job,
): WeightedRows<In, Y> {
  const createJob = (sampleWeight?: Float64Array, groups = run.groups) =>
    new Job({ ...run, sampleWeight, groups, weightsAreScaled: true }, notes);
  if (run.sampleWeight === undefined) return { X, y, weights: undefined, job: createJob() };

  const rowCount = countRows(X);
  const inputWeights = readWeights(run.sampleWeight, rowCount)!;
  const weights = run.weightsAreScaled ? inputWeights : scaleSmallWeights(inputWeights);
  if (!weights.includes(0)) return { X, y, weights, job: createJob(weights) };

  if (y) checkLength(y, "y", rowCount);
  if (run.groups) checkLength(run.groups, "groups", rowCount);
  const keptIndices = indicesWhere(rowCount, (row) => weights[row] > 0);
  const kept = {
    X: takeInput(X, readInput(X), keptIndices),
    y: (y && pick(y, keptIndices)) as Y,
    weights: pick(weights, keptIndices),
  };
  if (isResampled(X, y)) markResampled(kept.X);
  return { ...kept, job: createJob(kept.weights, run.groups && pick(run.groups, keptIndices)), keptIndices };
}

/** As `selectWeightedRows`, for a step that needs two or more classes. A class with no positive weight is absent. */
export function readTrainingData<In extends Input, L extends Label>(
  stepName: string,
  X: In,
  y: Labels<L>,
  job: Job,
): TrainingData<In, L> {
  const inputLabels = encodeTrainingLabels(y, countRows(X), stepName);
  const rows = selectWeightedRows(X, y, job);
  if (!rows.keptIndices) return { ...rows, labels: inputLabels };

  const labels = encodeLabels(rows.y);
  if (labels.classes.length < 2) {
    throw new RarefitError(
      "INVALID_INPUT",
      `${stepName} needs at least two classes, but sampleWeight is above 0 for only one class, ${show(labels.classes[0])}.`,
    );
  }
  const keptClasses = new Set(labels.classes);
  const absentClasses = inputLabels.classes.filter((label) => !keptClasses.has(label));
  if (absentClasses.length > 0) {
    job.note(
      "CLASS_WITHOUT_WEIGHT",
      `sampleWeight is 0 for every row of ${showAll(absentClasses)}, so classes and scores have only ${showAll(labels.classes)}.`,
    );
  }
  return { ...rows, labels };
}

/** Runs `fit`. If it throws an error about one of the kept rows, the error gets that row's index in the input. */
export async function withInputRowIndices<Result>(
  keptIndices: Int32Array | undefined,
  fit: () => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await fit();
  } catch (error) {
    if (!keptIndices || !(error instanceof RarefitError)) throw error;
    const message = error.message.replace(/(?<= at row )\d+/, (row) => String(keptIndices[Number(row)] ?? row));
    throw message === error.message ? error : new RarefitError(error.code, message);
  }
}
