// Rows that are labelled already are certain, however they were picked. No share can be less than they make it.
import { listOf, sum } from "../data/arrays.ts";
import type { Label } from "../data/labels.ts";
import type { Estimate } from "../metrics/score-intervals.ts";
import { asShares } from "./adjust.ts";

/** Labelled rows among those to estimate. */
export interface Found {
  readonly codes: Int32Array;
  readonly groups?: ArrayLike<Label>;
}

/** Keeps the estimates within what the `found` classes leave possible among `rows` rows. */
export function withinFound(
  estimates: readonly Estimate[],
  found: readonly number[],
  rows: number,
): readonly Estimate[] {
  if (found.length === 0 || found.length > rows) return estimates;
  const counts = listOf(estimates.length, () => 0);
  for (const code of found) counts[code]++;
  const open = 1 - found.length / rows;
  const excess = estimates.map(({ value }, code) => Math.max(0, value - counts[code] / rows));
  const parts = sum(excess) === 0 ? excess : asShares(excess);
  return estimates.map(({ value: before, low, high }, code) => {
    const least = counts[code] / rows;
    const value = least + (open && open * parts[code]);
    // An interval moves along, since one that was merely cut could shrink to a point.
    const moved = value - before || 0;
    return {
      value,
      low: Math.max(least, low + Math.min(0, moved)),
      high: Math.min(least + open, high + Math.max(0, moved)),
    };
  });
}
