import { argMax, argMin, listOf } from "../data/arrays.ts";
import type { Label } from "../data/labels.ts";
import { applyCalibration, type Calibration, type Scores } from "./calibration.ts";

/** How `predict` follows from `predictScores`. Lists are in the order of the model's classes, and ties go to the first. */
export type Decision =
  | { readonly rule: "highest-score" }
  /** `positive` where its score is at least `threshold`, and otherwise the highest of the other classes. */
  | { readonly rule: "threshold"; readonly positive: Label; readonly threshold: number }
  /** The class whose score times its factor is highest. */
  | { readonly rule: "class-factors"; readonly factors: readonly number[] }
  /** The class that costs least on average, by `predictProba`. `costs[truth][prediction]` is what one row costs. */
  | { readonly rule: "lowest-cost"; readonly costs: readonly (readonly number[])[] };

/** All that a model needs, beside scores, to decide. */
export interface Decider<L extends Label = Label> {
  readonly classes: readonly L[];
  readonly decision: Decision;
  readonly calibration: Calibration;
}

/**
 * The labels that a model's `predict` gives for these scores.
 *
 * @example decide(await model.predictScores(X), { ...model, decision: { rule: "threshold", positive: 1, threshold: 0.2 } });
 */
export function decide<L extends Label>(scores: Scores, decider: Decider<L>): L[] {
  const choose = chooser(scores, decider);
  return listOf(scores.rows, (row) => decider.classes[choose(row * scores.cols)]);
}

/** Returns a function from the place where a row's scores start to its class's code. */
function chooser(scores: Scores, { classes, decision, calibration }: Decider): (start: number) => number {
  const { cols, data } = scores;
  const values = new Float64Array(cols);
  if (decision.rule === "highest-score") return (start) => argMax(data, start, cols);
  if (decision.rule === "threshold") {
    const positive = classes.indexOf(decision.positive);
    return (start) => {
      if (data[start + positive] >= decision.threshold) return positive;
      for (let col = 0; col < cols; col++) values[col] = col === positive ? -Infinity : data[start + col];
      return argMax(values);
    };
  }
  if (decision.rule === "class-factors") {
    return (start) => {
      for (let col = 0; col < cols; col++) values[col] = data[start + col] * decision.factors[col];
      return argMax(values);
    };
  }
  const probabilities = applyCalibration(scores, calibration).data;
  return (start) => {
    values.fill(0);
    for (const [truth, costs] of decision.costs.entries())
      for (let col = 0; col < cols; col++) values[col] += probabilities[start + truth] * costs[col];
    return argMin(values);
  };
}
