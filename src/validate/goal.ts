// What a decision is tuned for.
import { listOf, sum } from "../data/arrays.ts";
import { isRecord, RarefitError, showAll } from "../data/errors.ts";
import { type Classes, type Label, positiveLabel, valuesByClass } from "../data/labels.ts";
import { fScoreOf, outcomesOf } from "../metrics/by-class.ts";
import type { Tally } from "../metrics/confusion.ts";
import { accuracyOf, balancedAccuracyOf, geometricMeanOf, matthewsCorrelationOf } from "../metrics/overall.ts";
import * as option from "../step/option.ts";
import type { Schema } from "../step/read-options.ts";
import { rareClasses } from "./evaluate.ts";

export type Measure = (counts: Tally) => number;
export type Bound = { readonly minPrecision: number } | { readonly minRecall: number };
type Costs = Readonly<Record<string, Readonly<Record<string, number>>>>;

const OVERALL = {
  macroF1: (counts) => meanFScore(counts, [...counts.support.keys()], 1),
  balancedAccuracy: balancedAccuracyOf,
  geometricMean: geometricMeanOf,
  matthewsCorrelation: matthewsCorrelationOf,
  accuracy: accuracyOf,
} satisfies Record<string, Measure>;

export interface Goal {
  /**
   * What to make highest. Default "macroF1". `{ minPrecision }` asks for the best recall at that precision or more, and
   * `{ minRecall }` for the reverse.
   */
  readonly metric?: keyof typeof OVERALL | "f1" | { readonly fBeta: number } | Bound;
  /** The class that F-scores, precision and recall are about. By default the rare ones. */
  readonly positive?: Label;
  /** In place of a metric: `costs[truth][prediction]`, by label. Errors not named cost 1, and right answers 0. */
  readonly costs?: Costs;
}

/** A goal, resolved against the classes. */
export type Plan =
  | { readonly kind: "costs"; readonly costs: number[][] }
  | { readonly kind: "bound"; readonly positive: number; readonly bound: Bound }
  /** Its measure takes a tally of the rest, then the positive class. */
  | { readonly kind: "threshold"; readonly positive: number; readonly measure: Measure }
  | { readonly kind: "factors"; readonly measure: Measure };

const NAMED = option.oneOf(undefined, [...Object.keys(OVERALL), "f1"]);
const NUMBERED = { fBeta: option.positive(1), minPrecision: option.share(0), minRecall: option.share(0) };

export const GOAL_OPTIONS: Schema<Goal> = {
  metric: {
    fallback: undefined,
    choices: NAMED.choices,
    expected: `${NAMED.expected}, { fBeta } above 0, or { minPrecision } or { minRecall } from 0 to 1`,
    accepts: (value) =>
      isRecord(value)
        ? Object.keys(value).length === 1 && Object.entries(NUMBERED).some(([name, rule]) => rule.accepts(value[name]))
        : NAMED.accepts(value),
  },
  positive: option.label(),
  costs: option.custom(
    undefined,
    "finite numbers by true and then predicted label, such as { fraud: { fine: 50 } }",
    (value) =>
      isRecord(value) &&
      Object.values(value).every((row) => isRecord(row) && Object.values(row).every(Number.isFinite)),
  ),
};

export function checkGoal(name: string, { metric, costs }: Goal): void {
  if (metric !== undefined && costs !== undefined)
    throw new RarefitError("INVALID_OPTION", `${name}: metric and costs are two goals. Leave one of them out.`);
}

export function planFor(name: string, { metric = "macroF1", positive, costs }: Goal, labels: Classes): Plan {
  const { classes } = labels;
  const about = positive === undefined ? rareClasses(labels) : [positiveLabel(classes, positive, name)];
  const codes = about.map((label) => classes.indexOf(label));
  if (costs) return { kind: "costs", costs: costMatrix(`${name}: costs`, costs, classes) };

  if (typeof metric === "string" && metric !== "f1") {
    const measure = OVERALL[metric];
    return classes.length === 2 ? { kind: "threshold", positive: codes[0], measure } : { kind: "factors", measure };
  }
  if (metric === "f1" || "fBeta" in metric) {
    const beta = metric === "f1" ? 1 : metric.fBeta;
    return codes.length === 1
      ? { kind: "threshold", positive: codes[0], measure: (counts) => meanFScore(counts, [1], beta) }
      : { kind: "factors", measure: (counts) => meanFScore(counts, codes, beta) };
  }
  if (codes.length === 1) return { kind: "bound", positive: codes[0], bound: metric };
  throw new RarefitError(
    "INVALID_OPTION",
    `${name}: ${Object.keys(metric)[0]} is about one class. Name one of ${showAll(classes)} as { positive }.`,
  );
}

function meanFScore(counts: Tally, codes: readonly number[], beta: number): number {
  return sum(codes.map((code) => fScoreOf(outcomesOf(counts, code), beta))) / codes.length;
}

function costMatrix(name: string, costs: Costs, classes: readonly Label[]): number[][] {
  const rows = Object.values(costs);
  const places = valuesByClass(Object.fromEntries(Object.keys(costs).map((key, place) => [key, place])), classes, name);
  return places.map((place, truth) => {
    const given = valuesByClass(place === undefined ? {} : rows[place], classes, name);
    return listOf(classes.length, (code) => given[code] ?? Number(code !== truth));
  });
}
