// Asks a model about rows, and reads labelled rows that must not have been chosen or resampled.
import { wasChosen } from "../data/chosen.ts";
import { RarefitError, show, showAll } from "../data/errors.ts";
import type { Input } from "../data/input.ts";
import { encodeLabels, type Label, type Labels, positionsIn } from "../data/labels.ts";
import { isResampled } from "../data/resampled.ts";
import { applyCalibration, type Scores } from "../step/calibration.ts";
import { decide, type Decider } from "../step/decision.ts";
import type { Said } from "./rates.ts";

export interface Heard extends Said {
  /** 1 for each row that equals a training row, if the model remembers those. */
  readonly isTrained?: Uint8Array;
}

export interface Known extends Heard {
  /** Each row's true class, as a place among the model's. */
  readonly codes: Int32Array;
  readonly groups?: ArrayLike<Label>;
}

export type Hear<In extends Input> = (X: In) => Promise<Heard>;

export function saidBy(model: Decider, scores: Scores): Said {
  return {
    probabilities: applyCalibration(scores, model.calibration),
    predictions: positionsIn(model.classes, decide(scores, model)),
  };
}

/** Each label's place among the model's classes. `placeOf` gives -1 for one that it lacks. */
export function codesAmong(
  classes: readonly Label[],
  y: Labels,
  placeOf = (label: Label) => classes.indexOf(label),
): Int32Array {
  const own = encodeLabels(y);
  const places = own.classes.map(placeOf);
  if (!places.includes(-1)) return own.codes.map((code) => places[code]);
  throw new RarefitError(
    "INVALID_LABELS",
    `A row has the label ${show(own.classes[places.indexOf(-1)])}, but the model knows only ${showAll(classes)}. Correct the label, or train with that class.`,
  );
}

/** `what` names the option, and `values` are its parts. */
export function refuseUnrepresentative(what: string, ...values: readonly unknown[]): void {
  if (values.some((value) => wasChosen(value as object))) {
    throw new RarefitError(
      "LEAK",
      `${what} needs rows drawn at random, but an active learner chose these for being rare or hard, which would bias the estimate. Use learner.auditSample().`,
    );
  }
  if (isResampled(...values)) {
    throw new RarefitError(
      "LEAK",
      `${what} needs rows drawn at random, but a sampler added rows to these, which would bias the estimate. Use the rows as they were before resampling.`,
    );
  }
}
