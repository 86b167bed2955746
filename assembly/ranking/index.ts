// Sorts rows by score and counts the positives and negatives at or above each distinct score.
import { get, set } from "../shared/memory";
import { keyOfNumber, numberOfKey, sortByKey } from "../shared/sort";
import { MERGED_WEIGHTS, mergeTies } from "./ties";

/**
 * Returns the number of distinct scores.
 *
 *   scores   f64[rows]; becomes the distinct scores, descending
 *   codes    i32[rows]; is overwritten
 *   weights  f64[rows], or null
 *   counts   f64[2][rows]: receives the weight of the positives, then of the negatives, down to each distinct score
 */
export function countByThreshold(
  counts: usize,
  scores: usize,
  codes: usize,
  weights: usize,
  positive: i32,
  rows: i32,
): i32 {
  const count = mergeTies(scores, codes, weights, positive, rows);
  if (count < rows) weights = MERGED_WEIGHTS;
  for (let row = 0; row < count; row++) {
    set<u64>(scores, row, ~keyOfNumber(get<f64>(scores, row)));
    set<i32>(codes, row, (row << 1) | i32(get<i32>(codes, row) == positive));
  }
  sortByKey<u64>(scores, codes, counts, count);

  let positives: f64 = 0;
  let negatives: f64 = 0;
  let last = -1;
  // No score has this key: it is a NaN's.
  let lastKey: u64 = 0;
  for (let place = 0; place < count; place++) {
    const tag = get<u32>(codes, place);
    const weight: f64 = weights ? get<f64>(weights, <i32>(tag >> 1)) : 1;
    if (weight == 0) continue;
    const key = get<u64>(scores, place);
    last += i32(key != lastKey);
    lastKey = key;
    positives += weight * <f64>(tag & 1);
    negatives += weight * <f64>(~tag & 1);
    set<f64>(scores, last, numberOfKey(~key));
    set<f64>(counts, last, positives);
    set<f64>(counts, rows + last, negatives);
  }
  return last + 1;
}
