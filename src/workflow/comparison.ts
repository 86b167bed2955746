// What `compare` returns.
import type { Label } from "../data/labels.ts";
import type { Scores } from "../step/calibration.ts";
import type { Note } from "../step/job.ts";
import type { Metrics } from "../validate/evaluate.ts";
import type { Interval } from "./interval.ts";

export interface Entrant {
  readonly model: string;
  readonly remedy: string;
}

export interface ComparisonResult extends Entrant {
  readonly metrics: Metrics;
  /** The mean gain in the chosen metric over the same model with no remedy, fold by fold, with an interval. */
  readonly gain?: Interval;
  /** The chosen metric, with a 95% interval. */
  readonly score: Interval;
  /** To fit and predict, for one fold. */
  readonly seconds: number;
}

/** Results on the folds so far. Their Brier score and log loss are of scores that are not yet calibrated. */
export interface Interim {
  /** Folds, of all repeats. */
  readonly done: number;
  readonly total: number;
  readonly results: readonly Pick<ComparisonResult, "model" | "remedy" | "metrics">[];
}

export interface Comparison<L extends Label = Label> {
  readonly classes: readonly { readonly label: L; readonly rows: number }[];
  readonly rareClasses: readonly L[];
  /** The columns that models did not see. */
  readonly leftOut: readonly string[];
  readonly folds: number;
  /** How many times the rows were divided anew. */
  readonly repeats: number;
  readonly split: "stratified" | "group" | "time";
  /** What results are ranked by. For "brierScore" and "logLoss", lower is better, and a gain is a fall. */
  readonly metric: keyof Metrics;
  /** The best first. The model "majority" always guesses the largest class. */
  readonly results: readonly ComparisonResult[];
  /** What the verdict recommends. Absent if no model beats guessing. */
  readonly winner?: Entrant;
  readonly verdict: string;
  readonly notes: readonly Note[];
  /** With the option `details`. */
  readonly details?: Details<L>;
}

export interface Details<L extends Label = Label> {
  /** The class of each tested row, as an index into `classes`. */
  readonly truth: Int32Array;
  /** What was said of those rows: first by the winner or else the best, then by its model alone, then by other models' best. */
  readonly entrants: readonly (Entrant & { readonly predicted: Int32Array; readonly probabilities: Scores })[];
  /**
   * The strongest words or columns of the first one's model, fitted to all rows with balanced classes. Logistic regression
   * stands in for a model that has neither splits nor coefficients. A linear model's speak for a class.
   */
  readonly telling: readonly { readonly feature: string; readonly weight: number; readonly label?: L }[];
  /** A program that builds and cross-validates the first of those. */
  readonly code: string;
}
