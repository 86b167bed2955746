// Adds a node's rows to the bins that they fall in.
import { at, get, set } from "../shared/memory";
import {
  entryFeatures,
  codes,
  columnStarts,
  entryBins,
  entryRows,
  featureCount,
  featureMarks,
  firstBins,
  MAX_BINS,
  rowCount,
  rowLevels,
  rowStarts,
  rowSums,
  scratch,
  sumBytes,
  touched,
} from "./state";
import { addPair, addRow, binsOf, PAIR_BYTES } from "./sums";

/** The values of `featureMarks`. */
const WANTED: u8 = 1;
export const FOUND: u8 = 2;

/** Four features' bins stay in the first cache while so many rows, which stay in the second, pass by. */
const BLOCK_ROWS = 2048;

/** Adds rows to a histogram of all features, or with a `sign` of -1 takes them out. */
export function fillWhole(histogram: usize, rows: usize, count: i32, features: usize, width: i32, sign: f64): void {
  if (!columnStarts) fillDense(histogram, rows, count, features, width, sign, false);
  else if (sumBytes > PAIR_BYTES) inline.always(fillAllEntries(histogram, rows, count, sign, true));
  else inline.always(fillAllEntries(histogram, rows, count, sign, false));
}

/** Adds rows to `scratch`, and flags the bins that they touch. Of sparse features, those that occur are marked FOUND. */
export function fillScratch(rows: usize, count: i32, level: i32, features: usize, width: i32): void {
  if (!columnStarts) {
    const touchesAll = count > MAX_BINS;
    fillDense(scratch, rows, count, features, width, 1, !touchesAll);
    for (let place = 0; touchesAll && place < width; place++) {
      const feature = get<i32>(features, place);
      memory.fill(touched + <usize>get<i32>(firstBins, feature), 0xff, <usize>binsOf(feature));
    }
    return;
  }
  let columnEntries = 0;
  for (let place = 0; place < width; place++) {
    const feature = get<i32>(features, place);
    set<u8>(featureMarks, feature, WANTED);
    columnEntries += get<i32>(columnStarts, feature + 1) - get<i32>(columnStarts, feature);
  }
  if (<f64>count * entriesPerRow() < <f64>(columnEntries + 4 * width)) fillWantedEntries(rows, count);
  else for (let place = 0; place < width; place++) fillColumn(get<i32>(features, place), level);
}

export function entriesPerRow(): f64 {
  return <f64>get<i32>(rowStarts, rowCount) / <f64>rowCount;
}

function fillDense(sums: usize, rows: usize, count: i32, features: usize, width: i32, sign: f64, flags: bool): void {
  const fours = sumBytes > PAIR_BYTES || sign < 0 || flags ? 0 : width & ~3;
  for (let start = 0; start < count; start += BLOCK_ROWS) {
    const first = at<i32>(rows, start);
    const last = at<i32>(rows, min(count, start + BLOCK_ROWS));
    for (let place = 0; place < fours; place += 4) fillFour(sums, first, last, at<i32>(features, place));
    for (let place = fours; place < width; place++) fillOne(sums, first, last, get<i32>(features, place), sign, flags);
  }
}

function fillFour(sums: usize, first: usize, last: usize, features: usize): void {
  const stride = <usize>featureCount;
  const pairs = rowSums;
  const a = <usize>load<i32>(features);
  const b = <usize>load<i32>(features, 4);
  const c = <usize>load<i32>(features, 8);
  const d = <usize>load<i32>(features, 12);
  const sumsA = at<v128>(sums, get<i32>(firstBins, <i32>a));
  const sumsB = at<v128>(sums, get<i32>(firstBins, <i32>b));
  const sumsC = at<v128>(sums, get<i32>(firstBins, <i32>c));
  const sumsD = at<v128>(sums, get<i32>(firstBins, <i32>d));
  const table = codes;
  for (let place = first; place < last; place += 4) {
    const row = load<i32>(place);
    const pair = v128.load(at<v128>(pairs, row));
    const cells = table + <usize>row * stride;
    inline.always(addPair(at<v128>(sumsA, load<u8>(cells + a)), pair));
    inline.always(addPair(at<v128>(sumsB, load<u8>(cells + b)), pair));
    inline.always(addPair(at<v128>(sumsC, load<u8>(cells + c)), pair));
    inline.always(addPair(at<v128>(sumsD, load<u8>(cells + d)), pair));
  }
}

function fillOne(histogram: usize, first: usize, last: usize, feature: i32, sign: f64, flags: bool): void {
  const stride = <usize>featureCount;
  const bytes = sumBytes;
  const pairs = rowSums;
  const column = codes + <usize>feature;
  const sums = histogram + <usize>get<i32>(firstBins, feature) * bytes;
  const ownFlags = touched + <usize>get<i32>(firstBins, feature);
  const signs = f64x2.splat(sign);
  for (let place = first; place < last; place += 4) {
    const row = load<i32>(place);
    const code = <usize>load<u8>(column + <usize>row * stride);
    inline.always(
      addRow(sums + code * bytes, f64x2.mul(signs, v128.load(at<v128>(pairs, row))), row, bytes > PAIR_BYTES),
    );
    if (flags) store<u8>(ownFlags + code, 0xff);
  }
}

function fillAllEntries(sums: usize, rows: usize, count: i32, sign: f64, isWide: bool): void {
  const bytes = isWide ? sumBytes : PAIR_BYTES;
  for (let place = 0; place < count; place++) {
    const row = get<i32>(rows, place);
    const pair = f64x2.mul(f64x2.splat(sign), v128.load(at<v128>(rowSums, row)));
    const end = at<i32>(entryBins, get<i32>(rowStarts, row + 1));
    for (let entry = at<i32>(entryBins, get<i32>(rowStarts, row)); entry < end; entry += 4)
      inline.always(addRow(sums + <usize>load<i32>(entry) * bytes, pair, row, isWide));
  }
}

function fillWantedEntries(rows: usize, count: i32): void {
  const features = entryFeatures;
  const marks = featureMarks;
  for (let place = 0; place < count; place++) {
    const row = get<i32>(rows, place);
    const end = at<i32>(features, get<i32>(rowStarts, row + 1));
    for (let entry = at<i32>(features, get<i32>(rowStarts, row)); entry < end; entry += 4) {
      if (get<u8>(marks, load<i32>(entry)))
        inline.always(addEntry(row, load<i32>(entry), load<i32>(entryBins + (entry - features))));
    }
  }
}

function fillColumn(feature: i32, level: i32): void {
  const rows = entryRows;
  const levels = rowLevels;
  const end = get<i32>(columnStarts, feature + 1);
  for (let entry = get<i32>(columnStarts, feature); entry < end; entry++) {
    const row = get<i32>(rows, entry);
    if (<i32>get<u8>(levels, row) == level)
      inline.always(addEntry(row, feature, get<i32>(firstBins, feature) + <i32>get<u8>(codes, entry)));
  }
}

function addEntry(row: i32, feature: i32, bin: i32): void {
  const pair = v128.load(at<v128>(rowSums, row));
  inline.always(addRow(scratch + <usize>bin * sumBytes, pair, row, sumBytes > PAIR_BYTES));
  set<u8>(touched, bin, 0xff);
  set<u8>(featureMarks, feature, FOUND);
}
