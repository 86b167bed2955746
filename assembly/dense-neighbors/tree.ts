// A k-d tree over the points' positions, for data with few dimensions that matter.
//
// A node covers the leaves `low` to `high` and splits at their middle, so it is known by that leaf:
//
//   splits  {f64 leftMax, f64 rightMin, i32 col}[leaves], SPLIT_BYTES each
//   gaps    f64[cols]: the squared distance from the query to the current node's cell, by column; starts as zeros
//   boxes   f64[leaves][2][cols]: lowest and highest values, found on first use, as marked in `isBoxed`, u8[leaves]
import { at, get, set } from "../shared/memory";
import { keyOfNumber, numberOfKey, sortByKey } from "../shared/sort";
import { farthestKept } from "./candidates";
import { screenRun } from "./run";
import { FOLD } from "./sketch";
import { cols, rowAt, rowValues, scale } from "./state";

export const LEAF = 32;
export const SPLIT_BYTES = 24;

const SPREAD_SAMPLE = 12;
/** A bound is summed in another order than a distance, so it may come out a hair above one that it equals. */
const BOUND_MARGIN: f64 = 1 - 1e-9;

let splits: usize = 0;
let gaps: usize = 0;
let boxes: usize = 0;
let isBoxed: usize = 0;
let points = 0;
let leavesVisited: f64 = 0;

export function useTree(
  treeSplits: usize,
  columnGaps: usize,
  leafBoxes: usize,
  boxedFlags: usize,
  pointCount: i32,
): void {
  splits = treeSplits;
  gaps = columnGaps;
  boxes = leafBoxes;
  isBoxed = boxedFlags;
  points = pointCount;
}

function leafCount(): i32 {
  return (points + LEAF - 1) / LEAF;
}

/**
 * Splits every node at one depth, which reorders `rowAt`.
 *
 *   keys     u64[points]
 *   scratch  12 bytes a point
 */
export function splitNodes(keys: usize, scratch: usize, depth: i32): void {
  splitBelow(keys, scratch, 0, leafCount(), depth);
}

function splitBelow(keys: usize, scratch: usize, low: i32, high: i32, depth: i32): void {
  if (high - low < 2) return;
  const middle = (low + high) >> 1;
  if (depth > 0) {
    splitBelow(keys, scratch, low, middle, depth - 1);
    splitBelow(keys, scratch, middle, high, depth - 1);
    return;
  }
  const rows = at<i32>(rowAt, low * LEAF);
  const count = min(high * LEAF, points) - low * LEAF;
  const col = widestColumn(rows, count);
  for (let place = 0; place < count; place++)
    set<u64>(keys, place, keyOfNumber(get<f64>(rowValues(get<i32>(rows, place)), col)));
  sortByKey<u64>(keys, rows, scratch, count);
  const split = splits + <usize>middle * SPLIT_BYTES;
  const leftCount = (middle - low) * LEAF;
  store<f64>(split, numberOfKey(get<u64>(keys, leftCount - 1)));
  store<f64>(split, numberOfKey(get<u64>(keys, leftCount)), 8);
  store<i32>(split, col, 16);
}

/** By the absolute differences between a few rows from each half, on which one outlier has little effect. */
function widestColumn(rows: usize, count: i32): i32 {
  const step = count / (2 * SPREAD_SAMPLE);
  memory.fill(gaps, 0, <usize>cols * 8);
  for (let sample = 0; sample < SPREAD_SAMPLE; sample++) {
    const a = rowValues(get<i32>(rows, sample * step));
    const b = rowValues(get<i32>(rows, (sample + SPREAD_SAMPLE) * step));
    for (let col = 0; col < cols; col++)
      set<f64>(gaps, col, get<f64>(gaps, col) + abs(get<f64>(a, col) - get<f64>(b, col)));
  }
  let widest = 0;
  for (let col = 1; col < cols; col++) if (get<f64>(gaps, col) > get<f64>(gaps, widest)) widest = col;
  memory.fill(gaps, 0, <usize>cols * 8);
  return widest;
}

/** Finds the nearest points of positions `start` to `end`. Returns how many leaves that took. */
export function searchTree(start: i32, end: i32): f64 {
  leavesVisited = 0;
  for (let query = start; query < end; query++) visit(query, rowValues(get<i32>(rowAt, query)), 0, leafCount(), 0);
  return leavesVisited;
}

/**
 * A query far from all points sees their sketches folded, and would have to measure each. A leaf's own bounds, which
 * cover every column, rule most of them out.
 */
function isOutOfReach(query: i32, queryValues: usize, leaf: i32): bool {
  const farthest = inline.always(farthestKept(query));
  if (farthest * scale * scale < FOLD * FOLD || farthest == Infinity) return false;
  const lows = at<f64>(boxes, 2 * leaf * cols);
  const highs = at<f64>(lows, cols);
  if (!get<u8>(isBoxed, leaf)) findBox(lows, highs, leaf);
  let bound: f64 = 0;
  for (let col = 0; col < cols; col++) {
    const value = get<f64>(queryValues, col);
    const gap = max(0, max(get<f64>(lows, col) - value, value - get<f64>(highs, col)));
    bound += gap * gap;
  }
  return bound * BOUND_MARGIN > farthest;
}

function findBox(lows: usize, highs: usize, leaf: i32): void {
  for (let position = leaf * LEAF; position < min(points, (leaf + 1) * LEAF); position++) {
    const values = rowValues(get<i32>(rowAt, position));
    for (let col = 0; col < cols; col++) {
      const value = get<f64>(values, col);
      set<f64>(lows, col, position == leaf * LEAF ? value : min(value, get<f64>(lows, col)));
      set<f64>(highs, col, position == leaf * LEAF ? value : max(value, get<f64>(highs, col)));
    }
  }
  set<u8>(isBoxed, leaf, 1);
}

function visit(query: i32, queryValues: usize, low: i32, high: i32, bound: f64): void {
  if (high - low == 1) {
    if (isOutOfReach(query, queryValues, low)) return;
    leavesVisited++;
    screenRun(query, low * LEAF, LEAF);
    return;
  }
  const middle = (low + high) >> 1;
  const split = splits + <usize>middle * SPLIT_BYTES;
  const col = load<i32>(split, 16);
  const pastLeft = get<f64>(queryValues, col) - load<f64>(split);
  const beforeRight = load<f64>(split, 8) - get<f64>(queryValues, col);
  const leftFirst = pastLeft < beforeRight;
  visit(query, queryValues, select(low, middle, leftFirst), select(middle, high, leftFirst), bound);

  const gap = select(beforeRight, pastLeft, leftFirst);
  const gapBefore = get<f64>(gaps, col);
  const farBound = bound + (gap * gap - gapBefore);
  if (farBound * BOUND_MARGIN > inline.always(farthestKept(query))) return;
  set<f64>(gaps, col, gap * gap);
  visit(query, queryValues, select(middle, low, leftFirst), select(high, middle, leftFirst), farBound);
  set<f64>(gaps, col, gapBefore);
}
