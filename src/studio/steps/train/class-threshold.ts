// One class's threshold within any decision rule. Moving it never changes how the other classes rank among themselves.
import type { Label } from "../../../data/labels.ts";
import { applyCalibration, type Scores } from "../../../step/calibration.ts";
import type { Decider, Decision } from "../../../step/decision.ts";

export interface ClassThreshold {
  /** Undefined where the rule is no threshold on these scores. */
  readonly threshold: number | undefined;
  /** The decision at another threshold. Absent if the rule cannot hold one for this class. */
  readonly createDecision?: (threshold: number) => Decision;
  /** For each row, the value from 0 to 1 that the threshold is compared with. */
  readonly computeScores: (scores: Scores) => Float64Array;
}

/** Keeps a factor positive and finite at both ends of the slider. */
const MIN_THRESHOLD = 1e-9;

/** `original` is the model as trained, and `decision` is what it decides by now. */
export function getClassThreshold(original: Decider, decision: Decision, positive: Label): ClassThreshold {
  const { classes } = original;
  const code = classes.indexOf(positive);
  if (classes.length === 2 || decision.rule === "threshold") return getScoreThreshold(classes, decision, code);
  if (decision.rule === "lowest-cost") return getCostThreshold(original, decision.costs, code);
  const toFactors = (each: Decision) => (each.rule === "class-factors" ? each.factors : classes.map(() => 1));
  const otherFactors = toFactors(original.decision).filter((factor, col) => col !== code && factor > 0);
  return getFactorThreshold(toFactors(decision), code, otherFactors.length > 0 ? Math.min(...otherFactors) : 1);
}

function getScoreThreshold(classes: readonly Label[], decision: Decision, code: number): ClassThreshold {
  const positive = classes[code];
  const isOwn = decision.rule === "threshold" && decision.positive === positive;
  const createDecision = (threshold: number): Decision => ({ rule: "threshold", positive, threshold });
  return {
    threshold: isOwn ? decision.threshold : decision.rule === "highest-score" ? 0.5 : undefined,
    createDecision: isOwn || classes.length === 2 ? createDecision : undefined,
    computeScores: (scores) => mapRows(scores, (row) => row[code]),
  };
}

/**
 * Compares score / (score + the highest weighted score of another class), so a threshold is a factor for one class.
 * Factors have no scale of their own: `unit` is the one that counts as a weight of 1.
 */
function getFactorThreshold(factors: readonly number[], code: number, unit: number): ClassThreshold {
  return {
    threshold: unit / (unit + factors[code]),
    createDecision: (threshold) => ({ rule: "class-factors", factors: factors.with(code, unit / toOdds(threshold)) }),
    computeScores: (scores) =>
      mapRows(scores, (row) => {
        const rival = row.reduce((max, score, col) => (col === code ? max : Math.max(max, score * factors[col])), 0);
        return row[code] / (row[code] + rival / unit) || 0;
      }),
  };
}

/** Scales the original costs of predicting one class by the threshold's odds, so 0.5 leaves them as they were. */
function getCostThreshold(original: Decider, costs: readonly (readonly number[])[], code: number): ClassThreshold {
  const originalCosts = (original.decision as Extract<Decision, { rule: "lowest-cost" }>).costs;
  const scaleCosts = (odds: number) => costs.map((row, truth) => row.with(code, odds * originalCosts[truth][code]));
  const [total, originalTotal] = [costs, originalCosts].map((rows) => rows.reduce((sum, row) => sum + row[code], 0));
  const unscaledCosts = scaleCosts(1);
  return {
    threshold: total / (total + originalTotal) || 0.5,
    createDecision: (threshold) => ({ rule: "lowest-cost", costs: scaleCosts(toOdds(threshold)) }),
    computeScores: (scores) =>
      mapRows(applyCalibration(scores, original.calibration), (row) => {
        const expected = row.map((_, col) => row.reduce((sum, p, truth) => sum + p * unscaledCosts[truth][col], 0));
        const rival = Math.min(...expected.with(code, Infinity));
        return rival / (rival + expected[code]) || 0;
      }),
  };
}

function toOdds(threshold: number): number {
  const clamped = Math.min(Math.max(threshold, MIN_THRESHOLD), 1 - MIN_THRESHOLD);
  return clamped / (1 - clamped);
}

function mapRows({ rows, cols, data }: Scores, reduceRow: (row: Float64Array) => number): Float64Array {
  return new Float64Array(rows).map((_, row) => reduceRow(data.subarray(row * cols, (row + 1) * cols)));
}
