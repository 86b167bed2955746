// Gives each row the (H, G) that state.ts describes. Arrays of f64 are padded to an even number of rows.
import { expPair } from "../shared/exp-log";
import { at, get, set } from "../shared/memory";
import { randomBits } from "../shared/random";
import { classes, leafSums, rowCount, rowSums, sumBytes } from "./state";
import { PAIR_BYTES } from "./sums";

/** Keeps a row that the model is sure of among those with weight. */
const LEAST_CURVATURE = 1e-16;

/** For a tree of classes. `weights` is f64[rows]. */
export function weighClasses(weights: usize): void {
  const isWide = sumBytes > PAIR_BYTES;
  for (let row = 0; row < rowCount; row++) {
    const weight = get<f64>(weights, row);
    setPair(rowSums, row, weight, isWide ? 1 : weight * <f64>get<i32>(classes, row));
  }
}

/**
 * For a booster's tree, from the log loss of one class's `probabilities`. A row is left out if its random bits lie above
 * `highestBits`. Where leaves have sums of their own, splits go by the gradient alone.
 */
export function logisticSums(
  probabilities: usize,
  weights: usize,
  code: i32,
  curvatureScale: f64,
  key: u32,
  highestBits: u32,
): void {
  const forLeaves = leafSums;
  const forSplits = rowSums;
  const codes = classes;
  const count = rowCount;
  for (let row = 0; row < count; row++) {
    const p = get<f64>(probabilities, row);
    let weight = get<f64>(weights, row);
    if (highestBits < u32.MAX_VALUE) weight *= <f64>i32(randomBits(key, row) <= highestBits);
    const gradient = weight * (p - <f64>i32(get<i32>(codes, row) == code));
    setPair(forLeaves, row, weight * (curvatureScale * p * (1 - p) + LEAST_CURVATURE), gradient);
    if (forSplits != forLeaves) setPair(forSplits, row, weight, gradient);
  }
}

function setPair(pairs: usize, row: i32, h: f64, g: f64): void {
  store<f64>(at<v128>(pairs, row), h);
  store<f64>(at<v128>(pairs, row), g, 8);
}

export function addOutcomes(margins: usize, outcomes: usize, scale: f64): void {
  const count = rowCount;
  for (let row = 0; row < count; row++)
    set<f64>(margins, row, get<f64>(margins, row) + scale * get<f64>(outcomes, row));
}

export function sigmoid(probabilities: usize, margins: usize): void {
  const one = f64x2.splat(1);
  const bytes = <usize>rowCount * 8;
  for (let offset: usize = 0; offset < bytes; offset += PAIR_BYTES) {
    const margin = v128.load(margins + offset);
    const small = inline.always(expPair(f64x2.neg(f64x2.abs(margin))));
    const top = v128.bitselect(small, one, i64x2.shr_s(margin, 63));
    v128.store(probabilities + offset, f64x2.div(top, f64x2.add(one, small)));
  }
}

/** Both arrays are f64[outputs][paddedRows]. */
export function softmax(probabilities: usize, margins: usize, outputs: i32, paddedRows: i32): void {
  const stride = <usize>paddedRows * 8;
  const end = <usize>outputs * stride;
  for (let first: usize = 0; first < stride; first += PAIR_BYTES) {
    let largest = v128.load(margins + first);
    for (let cell = first; cell < end; cell += stride) largest = f64x2.pmax(largest, v128.load(margins + cell));
    let total = f64x2.splat(0);
    for (let cell = first; cell < end; cell += stride) {
      const power = inline.always(expPair(f64x2.sub(v128.load(margins + cell), largest)));
      v128.store(probabilities + cell, power);
      total = f64x2.add(total, power);
    }
    for (let cell = first; cell < end; cell += stride)
      v128.store(probabilities + cell, f64x2.div(v128.load(probabilities + cell), total));
  }
}
