// Writes splits and leaves in the form of shared/node.ts.
import { add, at, get } from "../shared/memory";
import { BY_CATEGORY, CATEGORY_BYTES, FEATURE, LINK, MISSING_GOES_RIGHT, NODE_BYTES } from "../shared/node";
import { bestCode, bestFeature, missingGoesRight, SIDES } from "./split";
import {
  CATEGORIES,
  classCount,
  classes,
  cuts,
  firstBins,
  kinds,
  lambda,
  largestValue,
  leafSums,
  lists,
  MAX_BINS,
  rowSums,
  winnerTakesAll,
} from "./state";
import { clear } from "./sums";

/** Where the next node goes. */
export let treeEnd: usize;

export function startWriting(root: usize): void {
  treeEnd = root + NODE_BYTES;
}

/** Returns the left child. */
export function writeSplit(node: usize): usize {
  const children = treeEnd;
  treeEnd += 2 * NODE_BYTES;
  if (get<u8>(kinds, bestFeature) != CATEGORIES) {
    const threshold = get<f64>(cuts, get<i32>(firstBins, bestFeature) + bestCode);
    writeNode(node, threshold, bestFeature, <i32>(children - node) | (missingGoesRight ? MISSING_GOES_RIGHT : 0));
    return children;
  }
  for (let code = 0; code < MAX_BINS; code += 16)
    store<u16>(treeEnd + (code >> 3), i8x16.bitmask(v128.load(SIDES + code)));
  treeEnd += CATEGORY_BYTES;
  writeNode(node, 0, bestFeature, <i32>(children - node) | BY_CATEGORY);
  return children;
}

/** Returns the leaf's outcome: a booster's value, or else the heaviest class. */
export function writeLeaf(node: usize, rows: usize, count: i32, output: i32): f64 {
  return leafSums ? writeNewtonStep(node, rows, count, output) : <f64>writeClasses(node, rows, count);
}

function writeNewtonStep(node: usize, rows: usize, count: i32, output: i32): f64 {
  const pairs = leafSums;
  let sum = f64x2.splat(0);
  for (let place = 0; place < count; place++) sum = f64x2.add(sum, v128.load(at<v128>(pairs, get<i32>(rows, place))));
  const curvature = f64x2.extract_lane(sum, 0) + lambda;
  const value = curvature > 0 ? max(-largestValue, min(largestValue, -f64x2.extract_lane(sum, 1) / curvature)) : 0;
  writeNode(node, value, ~output, 0);
  return value;
}

function writeClasses(node: usize, rows: usize, count: i32): i32 {
  const weights = lists;
  clear(weights, <usize>classCount * 8);
  let total: f64 = 0;
  for (let place = 0; place < count; place++) {
    const row = get<i32>(rows, place);
    const weight = load<f64>(at<v128>(rowSums, row));
    add<f64>(weights, get<i32>(classes, row), weight);
    total += weight;
  }
  let winner = 0;
  for (let code = 1; code < classCount; code++) if (get<f64>(weights, code) > get<f64>(weights, winner)) winner = code;
  writeNode(node, winnerTakesAll ? 1 : get<f64>(weights, winner) / total, ~winner, 0);
  for (let code = 0; !winnerTakesAll && code < classCount; code++) {
    if (code == winner || get<f64>(weights, code) == 0) continue;
    store<i32>(node, <i32>(treeEnd - node), LINK);
    node = treeEnd;
    treeEnd += NODE_BYTES;
    writeNode(node, get<f64>(weights, code) / total, ~code, 0);
  }
  return winner;
}

function writeNode(node: usize, value: f64, feature: i32, link: i32): void {
  store<f64>(node, value);
  store<i32>(node, feature, FEATURE);
  store<i32>(node, link, LINK);
}
