import { argMin, pick, sum } from "../data/arrays.ts";
import { type Classes, type Label, type Labels, positiveLabel } from "../data/labels.ts";
import { takeRows } from "../data/take.ts";
import { weightByCode } from "../data/weights.ts";
import { geometricMean, matthewsCorrelation } from "../metrics/overall.ts";
import { brierScore, logLoss } from "../metrics/probability.ts";
import { averagePrecisionOf, rocAucOf, sweep } from "../metrics/ranking.ts";
import { classificationReport } from "../metrics/report.ts";
import { againstRest, readScored } from "../metrics/scored.ts";
import type { Scores } from "../step/calibration.ts";
import * as option from "../step/option.ts";

export interface Metrics {
  readonly accuracy: number;
  readonly balancedAccuracy: number;
  readonly macroF1: number;
  readonly geometricMean: number;
  readonly matthewsCorrelation: number;
  /** This and the next four are means over the rare classes. */
  readonly precision: number;
  readonly recall: number;
  readonly f1: number;
  /** This and the next are NaN for rows among which no rare class occurs. */
  readonly averagePrecision: number;
  readonly rocAuc: number;
  readonly brierScore: number;
  readonly logLoss: number;
}

/** The metrics of probabilities, for which lower is better. */
export const LOSSES: readonly (keyof Metrics)[] = ["brierScore", "logLoss"];

const GAINS: readonly (keyof Metrics)[] = [
  "accuracy",
  "balancedAccuracy",
  "macroF1",
  "geometricMean",
  "matthewsCorrelation",
  "precision",
  "recall",
  "f1",
  "averagePrecision",
  "rocAuc",
];

export const metricOption = option.oneOf<keyof Metrics>("macroF1", [...GAINS, ...LOSSES]);

/** What models said about rows that they were not trained on. */
export interface Predictions<L extends Label = Label> {
  readonly predictions: readonly L[];
  readonly scores: Scores;
  readonly probabilities: Scores;
}

/** The class named as positive; else the smaller of two, or those smaller than average. */
export function rareClasses<L extends Label>({ classes, counts, codes }: Classes<L>, positive?: Label): L[] {
  if (positive !== undefined) return [positiveLabel(classes, positive, "crossValidate") as L];
  if (classes.length === 2) return [classes[1 - argMin(counts.toReversed())]];
  const rare = classes.filter((_, code) => counts[code] < codes.length / classes.length);
  return rare.length > 0 ? rare : [...classes];
}

/** The mean of the values that are not NaN. */
export function meanOfDefined(values: readonly number[]): number {
  const defined = values.filter((value) => !Number.isNaN(value));
  return sum(defined) / defined.length;
}

/** Scores the predictions for `rows`. */
export function evaluate(
  said: Predictions,
  { classes, codes }: Classes,
  weights: Float64Array | undefined,
  rare: readonly Label[],
  rows: Int32Array,
): Metrics {
  const truth: Labels = pick(classes, pick(codes, rows));
  const predictions = pick(said.predictions, rows);
  const [scores, probabilities] = [takeRows(said.scores, rows), takeRows(said.probabilities, rows)];
  const sampleWeight = weights && pick(weights, rows);
  const report = classificationReport(truth, predictions, { sampleWeight });
  const rareRows = report.perClass.filter(({ label }) => rare.includes(label));

  const support = weightByCode(pick(codes, rows), classes.length, sampleWeight);
  const ranked =
    support.filter((weight) => weight > 0).length < 2
      ? []
      : rare.filter((label) => support[classes.indexOf(label)] > 0);
  const scored = readScored("averagePrecision", truth, scores, { classes, sampleWeight });
  const areas = ranked.map((label) =>
    sweep("averagePrecision", againstRest(scored, label), (counts) => [averagePrecisionOf(counts), rocAucOf(counts)]),
  );
  const [averagePrecision, rocAuc] = [0, 1].map((place) => meanOfDefined(areas.map((both) => both[place])));
  return {
    accuracy: report.accuracy,
    balancedAccuracy: report.balancedAccuracy,
    macroF1: report.macro.f1,
    geometricMean: geometricMean(truth, predictions, { sampleWeight }),
    matthewsCorrelation: matthewsCorrelation(truth, predictions, { sampleWeight }),
    precision: meanOfDefined(rareRows.map((row) => row.precision)),
    recall: meanOfDefined(rareRows.map((row) => row.recall)),
    f1: meanOfDefined(rareRows.map((row) => row.f1)),
    averagePrecision,
    rocAuc,
    brierScore: brierScore(truth, probabilities, { classes, sampleWeight }),
    logLoss: logLoss(truth, probabilities, { classes, sampleWeight }),
  };
}
