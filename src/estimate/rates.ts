// What a model says of the rows of each class that it was not trained on, in a size that fits a model file.
import { listOf } from "../data/arrays.ts";
import { isRecord } from "../data/errors.ts";
import { rowsByCode } from "../data/labels.ts";
import { weightByCode } from "../data/weights.ts";
import type { Scores } from "../step/calibration.ts";
import { type Adjustment, adjustmentOf } from "./adjust.ts";

/** What a model said of some rows. Predictions are places among its classes. */
export interface Said {
  readonly probabilities: Scores;
  readonly predictions: Int32Array;
}

export interface MeasuredRates {
  /** The held-out rows of each class. */
  readonly counts: readonly number[];
  /** Absent where the model does not tell the classes apart. */
  readonly acc?: Adjustment;
  readonly pacc?: Adjustment;
  /** For EM: the probabilities of some rows of each class, row after row. */
  readonly examples: readonly Float32Array[];
  readonly lesserExamples?: readonly Float32Array[];
}

/** Or why there are none: an active learner chose the rows, or there are too many classes. */
export type Rates = MeasuredRates | { readonly lacking: "chosen" | "classes" };

export const MOST_CLASSES = 256;
/** Bounds on the multiplications for one adjustment, and on the numbers kept for EM. */
const [MOST_WORK, EXAMPLE_CELLS, FEWEST_EXAMPLES] = [1e9, 20_000, 20];

/**
 * `codes` holds each row's true class. If `said` is by models that had fewer rows than the one in question, `lesser` is
 * by models that had fewer again, by the same factor.
 */
export function measureRates(said: Said, codes: Int32Array, lesser?: Said): Rates {
  const { cols } = said.probabilities;
  if (cols > MOST_CLASSES) return { lacking: "classes" };
  const counts = Int32Array.from(weightByCode(codes, cols, undefined));
  const upTo = (most: number) =>
    rowsByCode({ codes, counts }).map((rows) => {
      const kept = Math.min(rows.length, Math.floor(most));
      return listOf(kept, (place) => rows[Math.floor((place * rows.length) / kept)]);
    });
  const flagsOf = ({ predictions }: Said, row: number) => listOf(cols, (col) => Number(col === predictions[row]));
  const probabilitiesOf = ({ probabilities: { data } }: Said, row: number) =>
    listOf(cols, (col) => data[row * cols + col]);
  const [measured, shown] = [
    MOST_WORK / (cols * cols * cols),
    Math.max(FEWEST_EXAMPLES, EXAMPLE_CELLS / (cols * cols)),
  ].map(upTo);
  const [acc, pacc] = [flagsOf, probabilitiesOf].map((read) =>
    adjustmentOf(measured.map((rows) => rows.map((row) => continued(read(said, row), lesser && read(lesser, row))))),
  );
  const examplesOf = (each: Said) =>
    shown.map((rows) => Float32Array.from(rows.flatMap((row) => probabilitiesOf(each, row))));
  return {
    counts: Array.from(counts),
    acc,
    pacc,
    examples: examplesOf(said),
    lesserExamples: lesser && examplesOf(lesser),
  };
}

/** One step further along the line from `lesser` to `said`. */
export function continued(said: number[], lesser: readonly number[] | undefined): number[] {
  return lesser ? said.map((value, col) => 2 * value - lesser[col]) : said;
}

/** Whether what a file holds has the shape of rates for so many classes. */
export function areRates(value: unknown, classes: number): value is Rates {
  if (!isRecord(value)) return false;
  if ("lacking" in value) return value.lacking === "chosen" || value.lacking === "classes";
  const each = (list: unknown, test: (item: unknown) => boolean) =>
    Array.isArray(list) && list.length === classes && list.every(test);
  const isVector = (list: unknown) => each(list, Number.isFinite);
  const isAdjustment = (part: unknown) =>
    part === undefined ||
    (isRecord(part) && isVector(part.counts) && each(part.inverse, isVector) && each(part.variances, isVector));
  return (
    isVector(value.counts) &&
    [value.acc, value.pacc].every(isAdjustment) &&
    [value.examples, value.lesserExamples ?? value.examples].every((list) =>
      each(list, (rows) => rows instanceof Float32Array && rows.length % classes === 0),
    )
  );
}
