// Samplers and augmenters append their rows. In an unshuffled file, the hits of a detector therefore form a final block of
// their class, which also holds the added rows that the detector missed.
import { argMax, sum } from "../data/arrays.ts";

/** A squared z-score. */
const MIN_STATISTIC = 16;

/** The number of ascending `rows` below `end`. */
export function countRowsBefore(rows: Int32Array, end: number): number {
  return 1 + rows.findLastIndex((row) => row < end);
}

/** Whether the hit rate is significantly higher from `start` on than before. */
export function hasRiseAt(isHit: Uint8Array, start: number): boolean {
  return computeRiseStatistics(isHit)[start] >= MIN_STATISTIC;
}

/** The start of a final block, at `earliest` or later, whose hit rate is at least `minRate` and twice that before it. */
export function findAppendedBlock(isHit: Uint8Array, earliest: number, minRate = 0): number | undefined {
  if (earliest >= isHit.length) return undefined;
  const statistics = computeRiseStatistics(isHit);
  const best = earliest + argMax(statistics, earliest, isHit.length - earliest);
  const start = earliest > 0 && statistics[best] - statistics[earliest] < MIN_STATISTIC / 2 ? earliest : best;
  if (statistics[start] < MIN_STATISTIC) return undefined;
  const rateBefore = sum(isHit.subarray(0, start)) / start;
  const rateAfter = sum(isHit.subarray(start)) / (isHit.length - start);
  return rateAfter >= Math.max(minRate, 2 * rateBefore) ? start : undefined;
}

/** For each index, the squared z-score of the rise in the hit rate from the flags before it to the rest. 0 for a fall. */
function computeRiseStatistics(isHit: Uint8Array): Float64Array {
  const statistics = new Float64Array(isHit.length);
  const rate = sum(isHit) / isHit.length;
  let deficit = 0;
  for (let start = 1; start < isHit.length; start++) {
    deficit += rate - isHit[start - 1];
    const variance = (rate * (1 - rate) * start * (isHit.length - start)) / isHit.length;
    if (deficit > 0) statistics[start] = (deficit * deficit) / variance;
  }
  return statistics;
}
