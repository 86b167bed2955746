// Cuts a column into at most 256 bins. Zero has a bin of its own, so that sparse and dense columns are cut alike.
import { at, get, set } from "../shared/memory";
import { keyOfNumber, numberOfKey, sortByKey } from "../shared/sort";
import { CATEGORIES, cuts, firstBins, kinds, NUMBERS, NUMBERS_AND_MISSING, rowCount, zeroCodes } from "./state";

const THE_ZEROS = -1;

/** f64[rows]: bins hold equal shares of this */
let masses: usize;
/** u64[rows + 1], i32[rows + 1], and 12 bytes for each of those */
let keys: usize;
let cells: usize;
let spare: usize;

export function useBinning(rowMasses: usize, sortKeys: usize, sortCells: usize, sortScratch: usize): void {
  masses = rowMasses;
  keys = sortKeys;
  cells = sortCells;
  spare = sortScratch;
}

/**
 * Bins the next feature. A `maxBins` of 0 leaves it out.
 *
 *   codes   receives a code for each value, `stride` bytes apart
 *   values  f64[count], with NaN for missing cells. Categories are whole numbers below 256.
 *   rows    i32[count]; all other rows hold 0
 */
export function binColumn(
  codes: usize,
  stride: usize,
  values: usize,
  rows: usize,
  count: i32,
  feature: i32,
  maxBins: i32,
  isCategory: bool,
): void {
  set<i16>(zeroCodes, feature, isCategory ? 0 : -1);
  set<u8>(kinds, feature, isCategory ? CATEGORIES : NUMBERS);
  let bins = 0;
  if (maxBins > 0) {
    bins = isCategory
      ? binCategories(codes, stride, values, count)
      : binNumbers(codes, stride, values, rows, count, feature, maxBins);
  }
  set<i32>(firstBins, feature + 1, get<i32>(firstBins, feature) + bins);
}

function binCategories(codes: usize, stride: usize, values: usize, count: i32): i32 {
  let highest = 0;
  for (let cell = 0; cell < count; cell++) {
    const code = <i32>get<f64>(values, cell);
    store<u8>(codes + <usize>cell * stride, code);
    highest = max(highest, code);
  }
  return highest + 1;
}

function binNumbers(
  codes: usize,
  stride: usize,
  values: usize,
  rows: usize,
  count: i32,
  feature: i32,
  maxBins: i32,
): i32 {
  let sorted = 0;
  let missing = 0;
  let mass: f64 = 0;
  for (let cell = 0; cell < count; cell++) {
    const value = get<f64>(values, cell);
    missing += i32(isNaN(value));
    if (!(abs(value) > 0)) continue;
    set<u64>(keys, sorted, keyOfNumber(value));
    set<i32>(cells, sorted++, cell);
    mass += massOf(rows, cell);
  }
  const hasPlainCells = sorted < count;
  if (sorted + missing < rowCount) {
    set<u64>(keys, sorted, keyOfNumber(0));
    set<i32>(cells, sorted++, THE_ZEROS);
  }
  sortByKey<u64>(keys, cells, spare, sorted);
  const bins = cutSorted(codes, stride, rows, sorted, mass, feature, maxBins);

  const zeroCode = get<i16>(zeroCodes, feature);
  for (let cell = 0; hasPlainCells && cell < count; cell++) {
    const value = get<f64>(values, cell);
    if (!(abs(value) > 0)) store<u8>(codes + <usize>cell * stride, value == 0 ? zeroCode : bins);
  }
  if (missing > 0) set<u8>(kinds, feature, NUMBERS_AND_MISSING);
  return bins + i32(missing > 0);
}

function cutSorted(codes: usize, stride: usize, rows: usize, count: i32, mass: f64, feature: i32, maxBins: i32): i32 {
  let distinct = 1;
  for (let place = 1; place < count; place++) distinct += i32(get<u64>(keys, place) != get<u64>(keys, place - 1));
  const ownCuts = at<f64>(cuts, get<i32>(firstBins, feature));
  // Two cuts are kept for either side of zero.
  let binsLeft = maxBins - 2;
  let bin = 0;
  let binMass: f64 = 0;
  for (let place = 0; place < count; place++) {
    const cell = get<i32>(cells, place);
    if (place > 0 && get<u64>(keys, place) != get<u64>(keys, place - 1)) {
      const isForced = distinct <= maxBins || cell == THE_ZEROS || get<i32>(cells, place - 1) == THE_ZEROS;
      if (isForced || (binsLeft > 1 && (binMass + massOf(rows, cell) / 2) * <f64>binsLeft >= mass)) {
        set<f64>(ownCuts, bin++, between(numberOfKey(get<u64>(keys, place - 1)), numberOfKey(get<u64>(keys, place))));
        binsLeft -= i32(!isForced);
        mass -= binMass;
        binMass = 0;
      }
    }
    if (cell == THE_ZEROS) {
      set<i16>(zeroCodes, feature, <i16>bin);
      continue;
    }
    store<u8>(codes + <usize>cell * stride, bin);
    binMass += massOf(rows, cell);
  }
  set<f64>(ownCuts, bin, Infinity);
  return bin + 1;
}

function massOf(rows: usize, cell: i32): f64 {
  return get<f64>(masses, get<i32>(rows, cell));
}

function between(lower: f64, upper: f64): f64 {
  const middle = lower / 2 + upper / 2;
  return middle < upper ? middle : lower;
}
