// Grows a tree depth first. A larger child takes its parent's level and the smaller one goes first, on the next level,
// so there are never more than 32 levels.
import { add, at, get, set } from "../shared/memory";
import { NODE_BYTES } from "../shared/node";
import { partition } from "./partition";
import { bestWorth, worthOf } from "./scan";
import { chooseFeatures, makeHistogram, searchHistogram, searchRows, splitHistogram, wantsHistogram } from "./search";
import { bestFeature, settleSides, startSplit } from "./split";
import {
  columnStarts,
  leafSums,
  leastRows,
  leastWeight,
  maxDepth,
  order,
  rowCount,
  rowLevels,
  rowSums,
  sumBytes,
} from "./state";
import { PAIR_BYTES, subtract, sumRows, totalAt } from "./sums";
import { startWriting, treeEnd, writeLeaf, writeSplit } from "./write";

/** The fields of a level's node, each an i32. Riders are rows without weight, which only follow the splits. */
const ADDRESS: usize = 0;
const ROWS: usize = 4;
const COUNT: usize = 8;
const RIDERS: usize = 12;
const RIDER_COUNT: usize = 16;
const DEPTH: usize = 20;
const HAS_HISTOGRAM: usize = 24;
const LEVEL_BYTES = 32;
const LEVELS = memory.data(34 * LEVEL_BYTES, 16);
const NO_LEVEL: u8 = 0xff;
/** Of the root's weight: more than what rounding leaves in an empty bin. */
const NOISE = 1e-12;

let root: usize;
let outcomes: usize;
let gains: usize;
let output: i32;
let noise: f64;
let level: i32;

/**
 *   tree          receives the nodes
 *   rowOutcomes   f64[rows], or null: receives the outcome of every row's leaf
 *   featureGains  f64[features]: each split's gain is added
 */
export function startTree(
  tree: usize,
  rowOutcomes: usize,
  featureGains: usize,
  votesFor: i32,
  key: u32,
  featuresPerTree: i32,
  featuresPerNode: i32,
): void {
  root = tree;
  outcomes = rowOutcomes;
  gains = featureGains;
  output = votesFor;
  level = 0;
  startWriting(tree);
  chooseFeatures(key, featuresPerTree, featuresPerNode);

  let count = 0;
  for (let row = 0; row < rowCount; row++) {
    const hasWeight = load<f64>(at<v128>(rowSums, row)) > 0;
    set<i32>(order, count, row);
    set<u8>(rowLevels, row, hasWeight ? 0 : NO_LEVEL);
    count += i32(hasWeight);
  }
  let riders = 0;
  for (let row = 0; outcomes && count + riders < rowCount; row++) {
    set<i32>(order, count + riders, row);
    riders += i32(get<u8>(rowLevels, row) == NO_LEVEL);
  }
  place(0, tree, order, count, at<i32>(order, count), riders, 0, false);
  sumRows(totalAt(0), order, count);
  noise = NOISE * load<f64>(totalAt(0));
}

/** Goes on for about so many rows, and returns whether any nodes are left. */
export function growSome(rows: i32): bool {
  while (level >= 0 && rows > 0) {
    const node = LEVELS + level * LEVEL_BYTES;
    rows -= 16 + load<i32>(node, COUNT);
    if (!(maySplit(node) && search(node) && divide(node))) finishLeaf(node);
  }
  return level >= 0;
}

export function treeBytes(): i32 {
  return <i32>(treeEnd - root);
}

function place(
  onLevel: i32,
  address: usize,
  rows: usize,
  count: i32,
  riders: usize,
  riderCount: i32,
  depth: i32,
  hasHistogram: bool,
): void {
  const node = LEVELS + onLevel * LEVEL_BYTES;
  store<usize>(node, address, ADDRESS);
  store<usize>(node, rows, ROWS);
  store<i32>(node, count, COUNT);
  store<usize>(node, riders, RIDERS);
  store<i32>(node, riderCount, RIDER_COUNT);
  store<i32>(node, depth, DEPTH);
  store<bool>(node, hasHistogram, HAS_HISTOGRAM);
}

function maySplit(node: usize): bool {
  const total = totalAt(level);
  const weight = load<f64>(total);
  if (load<i32>(node, DEPTH) == maxDepth || load<i32>(node, COUNT) < 2 * leastRows || weight < 2 * leastWeight)
    return false;
  if (leafSums) return true;
  const impurity = (sumBytes > PAIR_BYTES ? weight : load<f64>(total, 8)) - worthOf(total);
  return impurity > noise;
}

function search(node: usize): bool {
  const rows = load<usize>(node, ROWS);
  const count = load<i32>(node, COUNT);
  startSplit(totalAt(level), noise);
  if (!load<bool>(node, HAS_HISTOGRAM) && wantsHistogram(count, level)) {
    makeHistogram(level, rows, count);
    store<bool>(node, true, HAS_HISTOGRAM);
  }
  if (load<bool>(node, HAS_HISTOGRAM)) searchHistogram(level, load<i32>(node, DEPTH) == 0);
  else searchRows(level, rows, count);
  return bestFeature >= 0;
}

function divide(node: usize): bool {
  const rows = load<usize>(node, ROWS);
  const count = load<i32>(node, COUNT);
  settleSides();
  const left = partition(rows, count);
  if (left == 0 || left == count) return false;
  add<f64>(gains, bestFeature, max(0, bestWorth - worthOf(totalAt(level))));
  const riders = load<usize>(node, RIDERS);
  const riderCount = load<i32>(node, RIDER_COUNT);
  const leftRiders = partition(riders, riderCount);
  const children = writeSplit(load<usize>(node, ADDRESS));
  const depth = load<i32>(node, DEPTH) + 1;

  const isLeftSmaller = 2 * left <= count;
  const few = isLeftSmaller ? rows : at<i32>(rows, left);
  const fewCount = min(left, count - left);
  const keeps = load<bool>(node, HAS_HISTOGRAM) && depth < maxDepth && wantsHistogram(count - fewCount, level);
  const makes = keeps && splitHistogram(level, few, fewCount);
  if (depth < maxDepth) {
    sumRows(totalAt(level + 1), few, fewCount);
    subtract(totalAt(level), totalAt(level + 1), sumBytes);
  }
  if (columnStarts) setLevels(few, fewCount, <u8>(level + 1));

  place(level + i32(isLeftSmaller), children, rows, left, riders, leftRiders, depth, isLeftSmaller ? makes : keeps);
  place(
    level + i32(!isLeftSmaller),
    children + NODE_BYTES,
    at<i32>(rows, left),
    count - left,
    at<i32>(riders, leftRiders),
    riderCount - leftRiders,
    depth,
    isLeftSmaller ? keeps : makes,
  );
  level++;
  return true;
}

function finishLeaf(node: usize): void {
  const rows = load<usize>(node, ROWS);
  const count = load<i32>(node, COUNT);
  const outcome = writeLeaf(load<usize>(node, ADDRESS), rows, count, output);
  if (outcomes) {
    setOutcomes(rows, count, outcome);
    setOutcomes(load<usize>(node, RIDERS), load<i32>(node, RIDER_COUNT), outcome);
  }
  if (columnStarts) setLevels(rows, count, NO_LEVEL);
  level--;
}

function setLevels(rows: usize, count: i32, to: u8): void {
  const levels = rowLevels;
  for (let index = 0; index < count; index++) set<u8>(levels, get<i32>(rows, index), to);
}

function setOutcomes(rows: usize, count: i32, outcome: f64): void {
  const all = outcomes;
  for (let index = 0; index < count; index++) set<f64>(all, get<i32>(rows, index), outcome);
}
