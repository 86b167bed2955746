import { defineCorrectedClassifier } from "../classify/resampled-input.ts";
import type { Input } from "../data/input.ts";
import type { Classifier } from "../step/classifier.ts";
import * as option from "../step/option.ts";
import type { Spec } from "../step/spec.ts";
import {
  fitInner,
  learnFromFolds,
  WRAPPER,
  WRAPPER_OPTIONS,
  type WrapperOptions,
  type WrapperState,
  type Wrapping,
  wrapping,
} from "./wrapper.ts";

export interface CalibratedOptions extends WrapperOptions {
  /** "sigmoid" (the default) suits few rare rows. "isotonic" follows any rising shape, and needs hundreds of each class. */
  readonly method: "sigmoid" | "isotonic";
}

const NAME = "calibrated";

/** `calibrated`, with the classifier among its options. */
export const calibratedStep = defineCorrectedClassifier<CalibratedOptions & Wrapping, Input, WrapperState>({
  name: NAME,
  options: { ...WRAPPER_OPTIONS, method: option.oneOf("sigmoid", ["sigmoid", "isotonic"]) },
  ...WRAPPER,
  async fit(call) {
    const model = await fitInner(call);
    const { decision } = model;
    const { calibration } = call.job.run.scoresOnly ? model : await learnFromFolds(call, model, call.options.method);
    return { state: { model }, decision, calibration };
  },
});

/**
 * Makes `predictProba` honest for any classifier, from its scores out of fold. `predictScores` and the rule by which
 * `predict` decides stay the classifier's.
 *
 * @example const model = await calibrated(adaBoost(), { method: "isotonic" }).fit(X, y);
 */
export function calibrated<In extends Input>(
  classifier: Classifier<In>,
  options: Partial<CalibratedOptions> = {},
): Classifier<In, WrapperState> {
  return calibratedStep(wrapping(NAME, classifier, options));
}

/** The method that a classifier, or the end of a pipeline, asks for. A wrapper that takes over its probabilities keeps to it. */
export function methodOf({ name, options }: Spec): CalibratedOptions["method"] {
  if (name === "pipeline") return methodOf((options.steps as Spec[]).at(-1)!);
  return name === NAME && options.method === "isotonic" ? "isotonic" : "sigmoid";
}
