// Arithmetic on the sums that state.ts describes.
import { add, at, get } from "../shared/memory";
import { classes, firstBins, lists, MAX_BINS, rowSums, sumBytes } from "./state";

export const PAIR_BYTES: usize = 16;

export function sumAt(sums: usize, index: i32): usize {
  return sums + <usize>index * sumBytes;
}

export function runningSum(): usize {
  return sumAt(lists, 2 * MAX_BINS);
}

export function totalAt(level: i32): usize {
  return sumAt(lists, 2 * MAX_BINS + 1 + level);
}

export function binsOf(feature: i32): i32 {
  return get<i32>(firstBins, feature + 1) - get<i32>(firstBins, feature);
}

export function addPair(sum: usize, pair: v128): void {
  v128.store(sum, f64x2.add(v128.load(sum), pair));
}

/** `pair` is the row's own, or its negative to take the row out. */
export function addRow(sum: usize, pair: v128, row: i32, isWide: bool): void {
  inline.always(addPair(sum, pair));
  if (isWide) add<f64>(sum + PAIR_BYTES, get<i32>(classes, row), f64x2.extract_lane(pair, 0));
}

export function sumRows(sum: usize, rows: usize, count: i32): void {
  clear(sum, sumBytes);
  for (let place = 0; place < count; place++) {
    const row = get<i32>(rows, place);
    inline.always(addRow(sum, v128.load(at<v128>(rowSums, row)), row, sumBytes > PAIR_BYTES));
  }
}

// For a few bytes these loops beat memory.fill and memory.copy, which leave compiled code.

export function clear(sums: usize, bytes: usize): void {
  for (let offset: usize = 0; offset < bytes; offset += PAIR_BYTES) v128.store(sums + offset, f64x2.splat(0));
}

export function copy(to: usize, from: usize, bytes: usize): void {
  for (let offset: usize = 0; offset < bytes; offset += PAIR_BYTES) v128.store(to + offset, v128.load(from + offset));
}

export function subtract(sums: usize, others: usize, bytes: usize): void {
  for (let offset: usize = 0; offset < bytes; offset += PAIR_BYTES)
    v128.store(sums + offset, f64x2.sub(v128.load(sums + offset), v128.load(others + offset)));
}
