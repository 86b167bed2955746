// Reads the input of the metrics that take scores or probabilities.
import { isFloatArray, isList, pick } from "../data/arrays.ts";
import { counted, isRecord, RarefitError, show, showAll } from "../data/errors.ts";
import { type MatrixInput, readMatrix } from "../data/input.ts";
import { checkLength, isLabel, type Label, type Labels, positionsIn, positiveLabel } from "../data/labels.ts";
import { type Dense, denseOf } from "../data/matrix.ts";
import * as option from "../step/option.ts";
import type { Schema } from "../step/read-options.ts";
import { readTruth, WEIGHT_OPTIONS, type WeightOptions } from "./confusion.ts";

/** One score per row for the positive class, or a column per class in sorted order, as `predictProba` gives. */
export type ScoreInput = ArrayLike<number> | MatrixInput;

export interface ScoreOptions extends WeightOptions {
  /** The class that the scores are about. It may be left out for 0/1 and booleans. */
  readonly positive?: Label;
  /** The class of each column: `model.classes`. Needed only if the truth lacks one of them. */
  readonly classes?: readonly Label[];
}

export const SCORE_OPTIONS: Schema<ScoreOptions> = {
  ...WEIGHT_OPTIONS,
  positive: option.label(),
  classes: option.custom(undefined, "an array of labels", (value) => Array.isArray(value) && value.every(isLabel)),
};

export interface Scored {
  readonly classes: readonly Label[];
  /** Each row's true place in `classes`. */
  readonly codes: Int32Array;
  readonly weights: Float64Array | undefined;
  /** A column per class, or a single one. */
  readonly scores: Dense;
}

/** One class against the rest. */
export interface BinaryScored extends Pick<Scored, "codes" | "weights"> {
  readonly label: Label;
  /** -1 if no row has the label. */
  readonly code: number;
  readonly scores: ArrayLike<number>;
}

export function readScored(metric: string, yTrue: Labels, input: ScoreInput, options: ScoreOptions): Scored {
  const truth = readTruth(metric, yTrue, options.sampleWeight);
  const isMatrix = isRecord(input) || (Array.isArray(input) && isList(input[0]));
  const scores = isMatrix
    ? denseOf(readMatrix(input, metric, "scores"))
    : readScoreList(input as ArrayLike<number>, yTrue.length);
  if (scores.rows !== yTrue.length) {
    throw new RarefitError(
      "SHAPE_MISMATCH",
      `${metric}: scores has ${counted(scores.rows, "row")}, but yTrue has ${yTrue.length}.`,
    );
  }
  const classes = options.classes ?? truth.classes;
  const places = positionsIn(classes, truth.classes);
  if (places.includes(-1)) {
    throw new RarefitError(
      "INVALID_LABELS",
      `${metric}: yTrue has ${show(truth.classes[places.indexOf(-1)])}, which is not among the classes ${showAll(classes)}.`,
    );
  }
  if (scores.cols > 1 && scores.cols !== classes.length) {
    const code = classes.length === 1 ? "UNDEFINED_METRIC" : "SHAPE_MISMATCH";
    throw new RarefitError(
      code,
      `${metric}: scores has ${scores.cols} columns for ${counted(classes.length, "class", "classes")}. If yTrue lacks some, pass { classes: model.classes }.`,
    );
  }
  return { classes, codes: options.classes ? pick(places, truth.codes) : truth.codes, weights: truth.weights, scores };
}

function readScoreList(list: ArrayLike<number>, rows: number): Dense {
  checkLength(list, "scores", rows);
  for (let row = 0; row < rows; row++) {
    if (!Number.isFinite(list[row]))
      throw new RarefitError(
        "NOT_FINITE",
        `scores has ${show(list[row])} at row ${row}, but must hold finite numbers.`,
      );
  }
  return { kind: "dense", rows, cols: 1, data: isFloatArray(list) ? list : new Float64Array(list) };
}

export function againstRest({ classes, codes, weights, scores }: Scored, label: Label): BinaryScored {
  const code = classes.indexOf(label);
  if (scores.cols === 1) return { label, code, codes, weights, scores: scores.data };
  const column = new Float64Array(scores.rows);
  for (let row = 0; row < scores.rows; row++) column[row] = scores.data[row * scores.cols + code];
  return { label, code, codes, weights, scores: column };
}

export function positiveAgainstRest(metric: string, scored: Scored, positive: Label | undefined): BinaryScored {
  return againstRest(scored, positiveLabel(scored.classes, positive, metric));
}
