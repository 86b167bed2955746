// Metrics of all classes at once.
import { sum } from "../data/arrays.ts";
import * as option from "../step/option.ts";
import { readOptions, type Schema } from "../step/read-options.ts";
import { portableMath } from "../wasm/math.ts";
import {
  type Average,
  AVERAGE_OPTIONS,
  type AverageOptions,
  averager,
  type LabelMetric,
  ratio,
  recallOf,
  specificityOf,
} from "./by-class.ts";
import { type Tally, tally, WEIGHT_OPTIONS, type WeightOptions } from "./confusion.ts";

function defineOverall(name: string, score: (counts: Tally) => number): LabelMetric<WeightOptions> {
  return (yTrue, yPred, options) =>
    score(tally(name, yTrue, yPred, readOptions(name, WEIGHT_OPTIONS, options).sampleWeight));
}

const mean = (values: Float64Array) => sum(values) / values.length;
const recallsOf = ({ correct, support }: Tally) =>
  correct.map((count, place) => count / support[place]).filter((_, place) => support[place] > 0);
/** The chance that a row drawn by the shares of `a` and one drawn by those of `b` have the same class. */
const chance = (a: Float64Array, b: Float64Array, total: number) =>
  sum(a.map((count, place) => (count / total) * (b[place] / total)));

export const accuracyOf = ({ correct, total }: Tally): number => sum(correct) / total;
export const balancedAccuracyOf = (counts: Tally): number => mean(recallsOf(counts));

/**
 * The share of right predictions. With a rare class it flatters: never predicting that class scores well.
 *
 * @example accuracy([0, 0, 0, 1], [0, 0, 0, 0]); // 0.75
 */
export const accuracy = defineOverall("accuracy", accuracyOf);

/**
 * The mean of the classes' recalls.
 *
 * @example balancedAccuracy([0, 0, 0, 1], [0, 0, 0, 0]); // 0.5
 */
export const balancedAccuracy = defineOverall("balancedAccuracy", balancedAccuracyOf);

/**
 * Matthews's correlation between truth and prediction, from -1 to 1; 0 for a constant guess.
 *
 * @example matthewsCorrelation([0, 0, 1, 1], [1, 1, 0, 0]); // -1
 */
export const matthewsCorrelation = defineOverall("matthewsCorrelation", matthewsCorrelationOf);

export function matthewsCorrelationOf(counts: Tally): number {
  const { support, predicted, total } = counts;
  if ([support, predicted].some((side) => side.filter((count) => count > 0).length < 2)) return 0;
  const spread = (1 - chance(support, support, total)) * (1 - chance(predicted, predicted, total));
  return ratio(accuracyOf(counts) - chance(support, predicted, total), Math.sqrt(spread));
}

/**
 * Cohen's kappa: how far accuracy has come from chance towards 1.
 *
 * @example cohenKappa([0, 0, 1, 1], [0, 0, 1, 0]); // 0.5
 */
export const cohenKappa = defineOverall("cohenKappa", (counts) => {
  const expected = chance(counts.support, counts.predicted, counts.total);
  return ratio(accuracyOf(counts) - expected, 1 - expected);
});

export interface GeometricMeanOptions extends Omit<AverageOptions, "average"> {
  /** "multiclass" (the default) multiplies all recalls. The others multiply averaged recall and specificity. */
  readonly average: Average | "multiclass";
}

const GEOMETRIC_MEAN_OPTIONS: Schema<GeometricMeanOptions> = {
  ...AVERAGE_OPTIONS,
  average: option.oneOf("multiclass", ["multiclass", "binary", "macro", "micro", "weighted"]),
};

/**
 * The geometric mean of the classes' recalls, which is 0 as soon as one class is never found.
 *
 * @example geometricMean([0, 0, 0, 0, 1], [0, 1, 1, 1, 1]); // 0.5
 */
export const geometricMean: LabelMetric<GeometricMeanOptions> = (yTrue, yPred, given) => {
  const { average, positive, sampleWeight } = readOptions("geometricMean", GEOMETRIC_MEAN_OPTIONS, given);
  const counts = tally("geometricMean", yTrue, yPred, sampleWeight);
  if (average === "multiclass" && positive === undefined) return geometricMeanOf(counts);
  const over = averager("geometricMean", counts, { average: average === "multiclass" ? "binary" : average, positive });
  return Math.sqrt(over(recallOf) * over(specificityOf));
};

export function geometricMeanOf(counts: Tally): number {
  const { exp, log } = portableMath();
  const recalls = recallsOf(counts);
  return recalls.length === 2 ? Math.sqrt(recalls[0] * recalls[1]) : exp(mean(recalls.map((value) => log(value))));
}
