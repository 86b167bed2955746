// The adjusted count behind ACC, PACC and EM. A model says a vector about each row, and the mean over unlabelled rows is
// a mixture of its means in each class, which held-out rows show. Solving for the mixture gives the shares.
import { listOf, sum } from "../data/arrays.ts";
import { type Estimate, Z } from "../metrics/score-intervals.ts";
import { applied, dot, inverted, type Rows, transposed } from "./algebra.ts";

export interface Adjustment {
  /** The held-out rows of each class. */
  readonly counts: readonly number[];
  /** Times what the model says of a row, this gives a vote for each class: on average 1 for the true one, else 0. */
  readonly inverse: Rows;
  /** `variances[voted][truth]`: how the votes for one class vary among the rows of another. */
  readonly variances: Rows;
}

const HALVINGS = 50;

/** From what the model said of the held-out rows of each class. Undefined if that cannot tell the classes apart. */
export function adjustmentOf(byClass: readonly (readonly ArrayLike<number>[])[]): Adjustment | undefined {
  const classes = byClass.length;
  const counts = byClass.map((rows) => rows.length);
  const means = byClass.map((rows) => listOf(classes, (col) => sum(rows.map((row) => row[col])) / rows.length));
  const inverse = inverted(transposed(means));
  if (!inverse) return undefined;

  const variances = inverse.map((weights, voted) => {
    const seen = byClass.map((rows, truth) => {
      const misses = rows.map((row) => dot(weights, row) - Number(truth === voted));
      return dot(misses, misses) / Math.max(1, rows.length - 1);
    });
    const others = sum(counts) - counts[voted];
    const amongOthers = (dot(seen, counts) - seen[voted] * counts[voted]) / others;
    // From the vote of a row that the model is sure of, to that of one which it surely puts elsewhere.
    const range = weights[voted] - (dot(weights, counts) - weights[voted] * counts[voted]) / others;
    // A few rows may show no error by luck. So each side gets one more, which looks like the other side.
    const confused = (variance: number) => Math.max(1 + variance, (range * range) / 2);
    return seen.map(
      (variance, truth) =>
        variance + (truth === voted ? confused(amongOthers) / counts[voted] : confused(seen[voted]) / others),
    );
  });
  return { counts, inverse, variances };
}

/**
 * The shares among `rows` rows, of which the model said `mean` on average. An interval holds each share that a test would
 * not reject, as Fieller's does, so it opens to 0 to 1 where the model says little. `strays` tells that a share came out
 * further outside 0 to 1 than chance explains.
 */
export function adjustedShares(
  { counts, inverse, variances }: Adjustment,
  mean: ArrayLike<number>,
  rows: number,
): { shares: Estimate[]; strays: boolean } {
  const solved = applied(inverse, mean);
  const values = asShares(solved);
  let strays = false;
  const shares = values.map((value, voted) => {
    // The variance that each class would add, were all rows of it.
    const fromRates = variances[voted].map((variance, truth) => variance / counts[truth]);
    const others = asShares((value < 1 ? values : counts).map((each, truth) => (truth === voted ? 0 : each)));
    const squares = others.map((each) => each * each);
    const [ratesOfOthers, rowsOfOthers] = [dot(squares, fromRates), dot(others, variances[voted])];
    const explains = (share: number, found: number) => {
      const rest = 1 - share;
      const ofRates = share * share * fromRates[voted] + rest * rest * ratesOfOthers;
      const ofRows = (share * variances[voted][voted] + rest * rowsOfOthers) / rows;
      return Math.abs(share - found) <= Z * Math.sqrt(ofRates + ofRows);
    };
    // Around a centre outside 0 to 1, the interval would shrink to nothing, and look sure.
    const centre = Math.min(1, Math.max(0, solved[voted]));
    strays ||= !explains(centre, (centre + solved[voted]) / 2);
    const [low, high] = [0, 1].map((end) => lastWhere((share) => explains(share, centre), centre, end));
    return { value, low: Math.min(low, value), high: Math.max(high, value) };
  });
  return { shares, strays };
}

/** Raises what is negative to 0, and scales to a sum of 1. */
export function asShares(values: readonly number[]): number[] {
  const kept = values.map((value) => Math.max(0, value));
  const total = sum(kept);
  return kept.map((value) => value / total);
}

/** How far one can go from `start`, where `holds` is true, towards `end`. */
export function lastWhere(holds: (value: number) => boolean, start: number, end: number): number {
  if (holds(end)) return end;
  for (let step = 0; step < HALVINGS; step++) {
    const middle = (start + end) / 2;
    if (holds(middle)) start = middle;
    else end = middle;
  }
  return start;
}
