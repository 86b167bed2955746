import { sum } from "../data/arrays.ts";
import { studentQuantile } from "../data/student.ts";

export interface Interval {
  readonly mean: number;
  readonly low: number;
  readonly high: number;
}

/**
 * A t interval for the mean of one value per fold. Folds share training rows, so their spread understates the
 * uncertainty; the variance is widened as Nadeau and Bengio (2003) propose, by the `overlap`: tested rows for each trained
 * on. NaN values are left out.
 */
export function foldInterval(
  perFold: readonly number[],
  confidence: number,
  overlap = 1 / (perFold.length - 1),
): Interval {
  const values = perFold.filter((value) => !Number.isNaN(value));
  const mean = sum(values) / values.length;
  if (values.length < 2) return { mean, low: -Infinity, high: Infinity };
  const variance = sum(values.map((value) => (value - mean) * (value - mean))) / (values.length - 1);
  const margin = studentQuantile(values.length - 1, confidence) * Math.sqrt(variance * (1 / values.length + overlap));
  return { mean, low: mean - margin, high: mean + margin };
}

/** As wide as the folds' interval, but around the figure for all their rows together, which is the one that is reported. */
export function intervalAround(pooled: number, perFold: readonly number[], overlap: number): Interval {
  const { mean, high } = foldInterval(perFold, 0.95, overlap);
  return { mean: pooled, low: pooled - (high - mean), high: pooled + (high - mean) };
}
