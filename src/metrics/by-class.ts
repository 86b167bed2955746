// Metrics that are defined for one class against the rest, and averaged over classes.
import { listOf, sum } from "../data/arrays.ts";
import { RarefitError } from "../data/errors.ts";
import { type Label, type Labels, positiveLabel } from "../data/labels.ts";
import * as option from "../step/option.ts";
import { readOptions, type Schema } from "../step/read-options.ts";
import { type Tally, tally, WEIGHT_OPTIONS, type WeightOptions } from "./confusion.ts";

export type Average = "binary" | "macro" | "micro" | "weighted";

export interface AverageOptions extends WeightOptions {
  /**
   * "binary" (the default) scores the positive class. "macro" is the plain mean over classes, "weighted" the mean by
   * their sizes, and "micro" pools all classes' counts first.
   */
  readonly average: Average;
  /** The class that "binary" is about. It may be left out for 0/1 and booleans. */
  readonly positive?: Label;
}

export const AVERAGE_OPTIONS: Schema<AverageOptions> = {
  ...WEIGHT_OPTIONS,
  average: option.oneOf("binary", ["binary", "macro", "micro", "weighted"]),
  positive: option.label(),
};

/** One class against the rest: true and false positives and negatives. */
export interface Outcomes {
  readonly tp: number;
  readonly fp: number;
  readonly fn: number;
  readonly tn: number;
}

export type Rate = (outcomes: Outcomes) => number;
/** Applies a rate to the class or classes that the options ask for. */
export type Averager = (rate: Rate) => number;

/** As in scikit-learn, a rate of nothing is 0: a model that never predicts a class earns no precision for it. */
export const ratio = (part: number, whole: number): number => (whole > 0 ? part / whole : 0);

export const precisionOf: Rate = ({ tp, fp }) => ratio(tp, tp + fp);
export const recallOf: Rate = ({ tp, fn }) => ratio(tp, tp + fn);
export const specificityOf: Rate = ({ tn, fp }) => ratio(tn, tn + fp);
export const fScoreOf = ({ tp, fp, fn }: Outcomes, beta = 1): number =>
  ratio((1 + beta * beta) * tp, (1 + beta * beta) * tp + beta * beta * fn + fp);

export function outcomesOf({ support, predicted, correct, total }: Tally, place: number): Outcomes {
  if (place < 0) return { tp: 0, fp: 0, fn: 0, tn: total };
  const fp = predicted[place] - correct[place];
  return { tp: correct[place], fp, fn: support[place] - correct[place], tn: Math.max(0, total - support[place] - fp) };
}

/** The place in `classes` of the class that a binary metric is about, or -1 if no row has it. Other averages have none. */
export function positivePlace(
  metric: string,
  classes: readonly Label[],
  { average, positive }: Omit<AverageOptions, "sampleWeight">,
): number | undefined {
  if (average !== "binary") {
    if (positive === undefined) return undefined;
    throw new RarefitError(
      "INVALID_OPTION",
      `${metric}: positive picks one class, but average "${average}" covers all. Leave one of them out.`,
    );
  }
  if (classes.length > 2 && positive === undefined) {
    throw new RarefitError(
      "INVALID_OPTION",
      `${metric} got ${classes.length} classes. Pass { average: "macro" }, "micro" or "weighted", or name one as { positive }.`,
    );
  }
  return classes.indexOf(positiveLabel(classes, positive, metric));
}

export function averager(metric: string, counts: Tally, options: Omit<AverageOptions, "sampleWeight">): Averager {
  const { classes, support, correct, total } = counts;
  const place = positivePlace(metric, classes, options);
  if (place !== undefined) return (rate) => rate(outcomesOf(counts, place));
  if (options.average === "micro") {
    const wrong = total - sum(correct);
    return (rate) => rate({ tp: sum(correct), fp: wrong, fn: wrong, tn: (classes.length - 1) * total - wrong });
  }
  const weights = options.average === "macro" ? support.map(() => 1) : support;
  return (rate) => sum(listOf(classes.length, (each) => weights[each] * rate(outcomesOf(counts, each)))) / sum(weights);
}

export type LabelMetric<Options> = <L extends Label>(
  yTrue: Labels<L>,
  yPred: Labels<L>,
  options?: Partial<Options>,
) => number;

function defineAveraged<Options extends AverageOptions>(
  name: string,
  schema: Schema<Options>,
  score: (over: Averager, options: Options) => number,
): LabelMetric<Options> {
  return (yTrue, yPred, given) => {
    const options = readOptions(name, schema, given);
    return score(averager(name, tally(name, yTrue, yPred, options.sampleWeight), options), options);
  };
}

/**
 * Of the rows predicted as a class, the share that are of it.
 *
 * @example precision(["ham", "spam", "ham"], ["spam", "spam", "ham"], { positive: "spam" }); // 0.5
 */
export const precision = defineAveraged<AverageOptions>("precision", AVERAGE_OPTIONS, (over) => over(precisionOf));

/**
 * Of the rows of a class, the share that were found. Also called sensitivity.
 *
 * @example recall([1, 1, 0], [1, 0, 0]); // 0.5
 */
export const recall = defineAveraged<AverageOptions>("recall", AVERAGE_OPTIONS, (over) => over(recallOf));

/**
 * Of the rows of other classes, the share that raised no false alarm.
 *
 * @example specificity([0, 0, 1], [0, 1, 1]); // 0.5
 */
export const specificity = defineAveraged<AverageOptions>("specificity", AVERAGE_OPTIONS, (over) =>
  over(specificityOf),
);

/**
 * The harmonic mean of precision and recall.
 *
 * @example f1(yTrue, yPred, { average: "macro" });
 */
export const f1 = defineAveraged<AverageOptions>("f1", AVERAGE_OPTIONS, (over) => over(fScoreOf));

/**
 * Like F1, with recall counting `beta` times as much as precision.
 *
 * @example fBeta(yTrue, yPred, { beta: 2 });
 */
export const fBeta = defineAveraged<AverageOptions & { readonly beta: number }>(
  "fBeta",
  { ...AVERAGE_OPTIONS, beta: option.nonNegative(1) },
  (over, { beta }) => over((outcomes) => fScoreOf(outcomes, beta)),
);

/**
 * Recall times specificity, raised by `alpha` times the lead of recall (García, Mollineda and Sánchez 2009).
 *
 * @example indexBalancedAccuracy(yTrue, yPred, { alpha: 0.1 });
 */
export const indexBalancedAccuracy = defineAveraged<AverageOptions & { readonly alpha: number }>(
  "indexBalancedAccuracy",
  { ...AVERAGE_OPTIONS, alpha: option.nonNegative(0.1) },
  (over, { alpha }) => (1 + alpha * (over(recallOf) - over(specificityOf))) * over(recallOf) * over(specificityOf),
);
