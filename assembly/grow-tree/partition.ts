// Sends rows to the two sides of the best split.
import { at, get, set } from "../shared/memory";
import { bestFeature, SIDES } from "./split";
import {
  codes,
  columnStarts,
  entryBins,
  entryRows,
  featureCount,
  firstBins,
  order,
  rowCount,
  rowLevels,
  rowStarts,
  zeroCodes,
} from "./state";

/** Finding a cell in its row costs as much as spreading so many of a column. */
const SEARCH_COST = 24;

/** Puts the rows that go left first, keeps the order on each side, and returns how many they are. */
export function partition(rows: usize, count: i32): i32 {
  if (count == 0) return 0;
  if (!columnStarts) return partitionBy(rows, count, codes + <usize>bestFeature, <usize>featureCount);
  const column = rowLevels + <usize>rowCount;
  const zeroCode = <u8>get<i16>(zeroCodes, bestFeature);
  const start = get<i32>(columnStarts, bestFeature);
  const end = get<i32>(columnStarts, bestFeature + 1);
  if (count < (end - start) / SEARCH_COST) {
    for (let place = 0; place < count; place++)
      set<u8>(column, get<i32>(rows, place), codeInRow(get<i32>(rows, place), zeroCode));
  } else {
    if (count > rowCount / 32) memory.fill(column, zeroCode, <usize>rowCount);
    else for (let place = 0; place < count; place++) set<u8>(column, get<i32>(rows, place), zeroCode);
    for (let entry = start; entry < end; entry++) set<u8>(column, get<i32>(entryRows, entry), get<u8>(codes, entry));
  }
  return partitionBy(rows, count, column, 1);
}

function partitionBy(rows: usize, count: i32, column: usize, stride: usize): i32 {
  const spare = at<i32>(order, rowCount);
  const end = at<i32>(rows, count);
  let left = rows;
  let right = spare;
  // Each row is written to both sides, and one of them moves on: no branch to mispredict.
  for (let place = rows; place < end; place += 4) {
    const row = load<i32>(place);
    const step = <usize>load<u8>(<usize>load<u8>(column + <usize>row * stride), SIDES) & 4;
    store<i32>(left, row);
    store<i32>(right, row);
    left += step ^ 4;
    right += step;
  }
  if (right - spare > 64) memory.copy(left, spare, right - spare);
  else
    for (let offset: usize = 0; spare + offset < right; offset += 4)
      store<i32>(left + offset, load<i32>(spare + offset));
  return <i32>((left - rows) >> 2);
}

function codeInRow(row: i32, zeroCode: u8): u8 {
  const firstBin = get<i32>(firstBins, bestFeature);
  const end = get<i32>(rowStarts, row + 1);
  let low = get<i32>(rowStarts, row);
  for (let high = end; low < high;) {
    const middle = (low + high) >>> 1;
    if (get<i32>(entryBins, middle) < firstBin) low = middle + 1;
    else high = middle;
  }
  const isStored = low < end && get<i32>(entryBins, low) < get<i32>(firstBins, bestFeature + 1);
  return isStored ? <u8>(get<i32>(entryBins, low) - firstBin) : zeroCode;
}
