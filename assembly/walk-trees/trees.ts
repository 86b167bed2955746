// Holds the trees, and a copy of them that is quicker to walk.
import { add, get, set } from "../shared/memory";
import { BY_CATEGORY, FEATURE, LINK, MISSING_GOES_RIGHT, NODE_BYTES } from "../shared/node";

/** Of a column in the arrays that walks read: eight numbers, or a bit for each of 512 rows. */
export const COLUMN_BYTES: i32 = 64;

/**
 * In the copy, thresholds are keys, features are offsets in bytes, links are addresses without flags, and a leaf leads to itself. Each node's
 * original lies `toOriginal` further on.
 */
export let toOriginal: usize;
/** The address of each tree's root in the copy, then of the copy's end; and the steps to its deepest leaf. */
export let roots: usize;
export let depths: usize;
export let weights: usize;
export let treeCount: i32;
export let outputs: i32;

/**
 * Returns the depth of the deepest tree.
 *
 *   copy         zeros, as many as the nodes
 *   nodes        as in shared/node.ts
 *   starts       i32[trees + 1]: in bytes; becomes `roots`
 *   treeDepths   i32[trees], zeros
 *   treeWeights  f64[trees]
 */
export function useTrees(
  copy: usize,
  nodes: usize,
  starts: usize,
  treeDepths: usize,
  treeWeights: usize,
  trees: i32,
  width: i32,
): i32 {
  toOriginal = nodes - copy;
  roots = starts;
  depths = treeDepths;
  weights = treeWeights;
  treeCount = trees;
  outputs = width;
  for (let tree = 0; tree <= trees; tree++) add<usize>(roots, tree, copy);
  let deepest = 0;
  for (let tree = 0; tree < trees; tree++) deepest = max(deepest, copyTree(tree));
  return deepest;
}

function copyTree(tree: i32): i32 {
  let deepest = 0;
  // Parents come first, and leave a child's level in its place. That tells nodes from what lies between them.
  store<i32>(get<usize>(roots, tree), 1);
  for (let node = get<usize>(roots, tree); node < get<usize>(roots, tree + 1); node += NODE_BYTES) {
    const level = load<i32>(node);
    if (level == 0) continue;
    deepest = max(deepest, level - 1);
    const original = node + toOriginal;
    const isLeaf = load<i32>(original, FEATURE) < 0;
    const children = isLeaf ? node : node + <usize>(load<i32>(original, LINK) & -NODE_BYTES);
    store<i32>(children, level + 1);
    if (!isLeaf) store<i32>(children, level + 1, NODE_BYTES);
    store<i64>(node, isLeaf || load<i32>(original, LINK) & BY_CATEGORY ? i64.MAX_VALUE : keyOf(load<f64>(original)));
    store<i32>(node, isLeaf ? 0 : load<i32>(original, FEATURE) * COLUMN_BYTES, FEATURE);
    store<usize>(node, children, LINK);
  }
  set<i32>(depths, tree, deepest);
  return deepest;
}

/** A whole number that orders as the value does, since those compare sooner. 0 stays 0, and NaN is the lowest. */
export function keyOf(value: f64): i64 {
  const sign = reinterpret<i64>(value) >> 63;
  return isNaN(value) ? i64.MIN_VALUE : (reinterpret<i64>(abs(value)) ^ sign) - sign;
}

/** The child that a value's key leads to. `isPlain` promises that it is neither missing nor a category. */
export function childFor(node: usize, key: i64, isPlain: bool): usize {
  const children = load<usize>(node, LINK);
  let isRight = i32(key > load<i64>(node));
  if (!isPlain) {
    const flags = load<i32>(node + toOriginal, LINK);
    const code = <i32>reinterpret<i64>(reinterpret<f64>(key) + 6_755_399_441_055_744.0) & 0xff;
    const isInSet = <i32>load<u8>(children + toOriginal + <usize>(code >> 3), 2 * NODE_BYTES) >> (code & 7);
    isRight |= (i32(key == i64.MIN_VALUE) & flags & MISSING_GOES_RIGHT) | (isInSet & ((flags & BY_CATEGORY) >> 1));
  }
  return children + <usize>(isRight * NODE_BYTES);
}

/** `votes` is one row's f64[outputs]. */
export function addVotes(votes: usize, leaf: usize, weight: f64): void {
  let vote = leaf + toOriginal;
  add<f64>(votes, ~load<i32>(vote, FEATURE), weight * load<f64>(vote));
  while (load<usize>(vote, LINK)) {
    vote += load<usize>(vote, LINK);
    add<f64>(votes, ~load<i32>(vote, FEATURE), weight * load<f64>(vote));
  }
}
