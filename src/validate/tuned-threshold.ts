import { defineCorrectedClassifier } from "../classify/resampled-input.ts";
import type { Input } from "../data/input.ts";
import type { Classifier } from "../step/classifier.ts";
import { methodOf } from "./calibrated.ts";
import { checkGoal, type Goal, GOAL_OPTIONS, planFor } from "./goal.ts";
import { chooseDecision } from "./tune-decision.ts";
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

export interface TunedThresholdOptions extends Goal, WrapperOptions {}

const NAME = "tunedThreshold";

/** `tunedThreshold`, with the classifier among its options. */
export const tunedThresholdStep = defineCorrectedClassifier<Goal & Wrapping, Input, WrapperState>({
  name: NAME,
  options: { ...WRAPPER_OPTIONS, ...GOAL_OPTIONS },
  check: (options) => checkGoal(NAME, options),
  ...WRAPPER,
  async fit(call) {
    const { labels, options, job } = call;
    const plan = planFor(NAME, options, labels);
    const model = await fitInner(call);
    const { evidence, calibration } = await learnFromFolds(call, model, methodOf(options.classifier.spec));
    return { state: { model }, calibration, decision: await chooseDecision(evidence, labels.classes, plan, job) };
  },
});

/**
 * Learns where to decide for each class, from the classifier's scores out of fold. It often does all that resampling
 * does. The same scores give honest probabilities. A sampler goes inside: `tunedThreshold(pipeline(smote(), ...))`.
 *
 * @example
 * const model = await tunedThreshold(gradientBoosting(), { metric: { minPrecision: 0.9 } }).fit(X, y);
 * model.decision; // { rule: "threshold", positive: "fraud", threshold: 0.83 }
 */
export function tunedThreshold<In extends Input>(
  classifier: Classifier<In>,
  options: Partial<TunedThresholdOptions> = {},
): Classifier<In, WrapperState> {
  return tunedThresholdStep(wrapping(NAME, classifier, options));
}
