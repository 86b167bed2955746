// Tries one feature after another on a node, and keeps the best split.
import { get, set } from "../shared/memory";
import { keyOfNumber, sortByKey } from "../shared/sort";
import { leftWeight, scan, startScans } from "./scan";
import {
  CATEGORIES,
  columnStarts,
  firstBins,
  kinds,
  lambda,
  leastGain,
  leastWeight,
  lists,
  MAX_BINS,
  NUMBERS_AND_MISSING,
  scratch,
  sumBytes,
  touched,
  zeroCodes,
} from "./state";
import { binsOf, clear, copy, PAIR_BYTES, sumAt } from "./sums";

/** -1 until a split is found. */
export let bestFeature: i32;
/** For numbers: the last code that goes left. */
export let bestCode: i32;
export let missingGoesRight: bool;
/** u8[MAX_BINS]: 0xff for the codes that go right. It is set here for categories, and by `settleSides` for numbers. */
export const SIDES = memory.data(MAX_BINS, 16);

const ALL_CODES = memory.data(MAX_BINS, 16);
for (let code = 0; code < MAX_BINS; code++) set<u8>(ALL_CODES, code, <u8>code);
const LISTED_CODES = memory.data(MAX_BINS, 16);
const SORT_KEYS = memory.data(MAX_BINS * 8, 16);
const SORT_PLACES = memory.data(MAX_BINS * 4, 16);
const SORT_SCRATCH = memory.data(MAX_BINS * 12, 16);

let total: usize;
/** Sums that come from subtraction are not quite 0 where they are empty. */
let noise: f64;

export function startSplit(nodeTotal: usize, emptyBelow: f64): void {
  total = nodeTotal;
  noise = emptyBelow;
  bestFeature = -1;
  startScans(nodeTotal, max(leastWeight, emptyBelow), leastGain);
}

/** False if the feature is so rare that it can split neither this node nor any below it. */
export function tryFromWhole(histogram: usize, feature: i32): bool {
  return tryList(feature, sumAt(histogram, get<i32>(firstBins, feature)), ALL_CODES, binsOf(feature));
}

/** Moves the feature's touched bins from `scratch` to a list. */
export function tryFromScratch(feature: i32): void {
  const bytes = sumBytes;
  const bins = binsOf(feature);
  const flags = touched + <usize>get<i32>(firstBins, feature);
  const sums = sumAt(scratch, get<i32>(firstBins, feature));
  if (columnStarts && get<i16>(zeroCodes, feature) >= 0) set<u8>(flags, get<i16>(zeroCodes, feature), 0xff);
  let count = 0;
  let next = lists;
  for (let first = 0; first < bins; first += 64) {
    let found = flagsAt(flags + <usize>first);
    if (bins - first < 64) found &= ((<u64>1) << (<u64>(bins - first))) - 1;
    for (; found; found &= found - 1, next += bytes) {
      const code = first + <i32>ctz(found);
      const sum = sums + <usize>code * bytes;
      inline.always(copy(next, sum, bytes));
      inline.always(clear(sum, bytes));
      set<u8>(flags, code, 0);
      set<u8>(LISTED_CODES, count++, <u8>code);
    }
  }
  if (count > 1) tryList(feature, lists, LISTED_CODES, count);
}

function flagsAt(flags: usize): u64 {
  const low = i8x16.bitmask(v128.load(flags)) | (i8x16.bitmask(v128.load(flags, 16)) << 16);
  const high = i8x16.bitmask(v128.load(flags, 32)) | (i8x16.bitmask(v128.load(flags, 48)) << 16);
  return <u64>(<u32>low) | ((<u64>high) << 32);
}

function tryList(feature: i32, sums: usize, codes: usize, count: i32): bool {
  if (columnStarts && !fillInZeros(feature, sums, codes, count)) return false;
  if (get<u8>(kinds, feature) == CATEGORIES) tryCategories(feature, sums, codes, count);
  else tryNumbers(feature, sums, codes, count);
  return true;
}

/** The rows that a sparse column leaves out are all those in none of its other bins. */
function fillInZeros(feature: i32, sums: usize, codes: usize, count: i32): bool {
  const zeroCode = <i32>get<i16>(zeroCodes, feature);
  if (zeroCode < 0) return true;
  let zeroPlace = 0;
  while (<i32>get<u8>(codes, zeroPlace) != zeroCode) zeroPlace++;
  const zeros = sumAt(sums, zeroPlace);
  const end = sumAt(sums, count);
  for (let offset: usize = 0; offset < sumBytes; offset += PAIR_BYTES) {
    let rest = v128.load(total + offset);
    v128.store(zeros + offset, f64x2.splat(0));
    for (let sum = sums + offset; sum < end; sum += sumBytes) rest = f64x2.sub(rest, v128.load(sum));
    v128.store(zeros + offset, rest);
  }
  return load<f64>(total) - load<f64>(zeros) + noise >= leastWeight;
}

function tryNumbers(feature: i32, sums: usize, codes: usize, count: i32): void {
  const last = sumAt(sums, count - 1);
  const endsInMissing =
    get<u8>(kinds, feature) == NUMBERS_AND_MISSING && <i32>get<u8>(codes, count - 1) == binsOf(feature) - 1;
  const hasMissing = endsInMissing && load<f64>(last) > noise;
  const withMissingRight = scan(sums, count - 1, 0);
  const withMissingLeft = hasMissing ? scan(sums, count - 2, last) : -1;
  const place = withMissingLeft < 0 ? withMissingRight : withMissingLeft;
  if (place < 0) return;

  const numbers = count - i32(endsInMissing);
  let next = place + 1;
  while (next < numbers && load<f64>(sumAt(sums, next)) <= noise) next++;
  bestFeature = feature;
  // Across a gap, the cut lies in the middle. If only missing cells go right, all numbers go left.
  bestCode = next < numbers ? (<i32>get<u8>(codes, place) + <i32>get<u8>(codes, next) - 1) >> 1 : binsOf(feature) - 2;
  missingGoesRight = hasMissing ? withMissingLeft < 0 : isRightHeavier();
}

/** With categories in the order of their mean, the best of all subsets is a first few (Breiman et al. 1984). */
function tryCategories(feature: i32, sums: usize, codes: usize, count: i32): void {
  const gradient = sumBytes > PAIR_BYTES ? heaviestClass() : 8;
  let present = 0;
  for (let place = 0; place < count; place++) {
    const sum = sumAt(sums, place);
    if (load<f64>(sum) <= noise) continue;
    set<u64>(SORT_KEYS, present, keyOfNumber(load<f64>(sum + gradient) / (load<f64>(sum) + lambda)));
    set<i32>(SORT_PLACES, present++, place);
  }
  sortByKey<u64>(SORT_KEYS, SORT_PLACES, SORT_SCRATCH, present);
  const sorted = sumAt(lists, MAX_BINS);
  for (let rank = 0; rank < present; rank++)
    inline.always(copy(sumAt(sorted, rank), sumAt(sums, get<i32>(SORT_PLACES, rank)), sumBytes));
  const lastLeft = scan(sorted, present - 1, 0);
  if (lastLeft < 0) return;

  bestFeature = feature;
  const others = i8x16.splat(isRightHeavier() ? -1 : 0);
  for (let code = 0; code < MAX_BINS; code += 16) v128.store(SIDES + code, others);
  for (let rank = 0; rank < present; rank++)
    set<u8>(SIDES, get<u8>(codes, get<i32>(SORT_PLACES, rank)), rank > lastLeft ? 0xff : 0);
}

function heaviestClass(): usize {
  let heaviest = PAIR_BYTES;
  for (let offset = PAIR_BYTES; offset < sumBytes; offset += 8)
    if (load<f64>(total + offset) > load<f64>(total + heaviest)) heaviest = offset;
  return heaviest;
}

/** What the node's rows never showed follows the crowd. */
function isRightHeavier(): bool {
  return 2 * leftWeight < load<f64>(total);
}

export function settleSides(): void {
  const kind = get<u8>(kinds, bestFeature);
  if (kind == CATEGORIES) return;
  const lastLeft = i8x16.splat(<i8>bestCode);
  for (let code = 0; code < MAX_BINS; code += 16)
    v128.store(SIDES + code, i8x16.gt_u(v128.load(ALL_CODES + code), lastLeft));
  if (kind == NUMBERS_AND_MISSING) set<u8>(SIDES, binsOf(bestFeature) - 1, missingGoesRight ? 0xff : 0);
}
