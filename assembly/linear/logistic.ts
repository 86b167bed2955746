// The logistic loss of a range of rows, and its gradient. Sums go on from what the
// outputs hold, row by row, so they do not depend on where ranges end.
//
//   codes          i32[rows]
//   weights        f64[rows]
//   probabilities  f64[rows][width]: at the model last evaluated; padding stays 0
//   factors        f64[width], scratch; starts as zeros
import { expPair, log1pPair } from "../shared/exp-log";
import { add, at, get, set, sumLanes } from "../shared/memory";
import { addOuterProduct, addRow, dotRow, multiplyRow, width } from "./rows";

const BATCH = 32;
const BATCH_VALUES = memory.data(8 * BATCH, 16);

let codes: usize = 0;
export let weights: usize = 0;
export let probabilities: usize = 0;
let factors: usize = 0;
export let classes = 0;

export function useLabels(
  rowCodes: usize,
  rowWeights: usize,
  rowProbabilities: usize,
  scratch: usize,
  classCount: i32,
): void {
  codes = rowCodes;
  weights = rowWeights;
  probabilities = rowProbabilities;
  factors = scratch;
  classes = classCount;
}

/**
 * Returns `loss` plus that of the rows, and adds their gradient.
 *
 *   curvatures  f64[width]: receives the weighted sum of p(1 - p)
 */
export function evaluate(gradient: usize, curvatures: usize, model: usize, loss: f64, start: i32, end: i32): f64 {
  if (width == 1) {
    for (let first = start; first < end; first += BATCH)
      loss = evaluateBinary(gradient, curvatures, model, loss, first, min(end, first + BATCH));
  } else {
    for (let row = start; row < end; row++)
      loss += get<f64>(weights, row) * evaluateSoftmax(gradient, curvatures, model, row);
  }
  return loss;
}

/** In three loops, since one row's product, exponential and update would each wait for the one before. */
function evaluateBinary(gradient: usize, curvatures: usize, model: usize, loss: f64, first: i32, end: i32): f64 {
  for (let row = first; row < end; row++)
    set<f64>(BATCH_VALUES, row - first, signOf(row) * inline.always(dotRow(model, row)));

  const one = f64x2.splat(1);
  for (let row = first; row < end; row += 2) {
    const margin = v128.load(at<f64>(BATCH_VALUES, row - first));
    const shortfall = f64x2.pmax(f64x2.neg(margin), f64x2.splat(0));
    const odds = inline.always(expPair(f64x2.neg(f64x2.abs(margin))));
    // The probability of the wrong class keeps its digits where that of the right one rounds to 1.
    v128.store(
      at<f64>(probabilities, row),
      f64x2.div(v128.bitselect(one, odds, f64x2.lt(margin, shortfall)), f64x2.add(one, odds)),
    );
    v128.store(at<f64>(BATCH_VALUES, row - first), f64x2.add(shortfall, inline.always(log1pPair(odds))));
  }

  let curvature = load<f64>(curvatures);
  for (let row = first; row < end; row++) {
    const pull = get<f64>(weights, row) * get<f64>(probabilities, row);
    curvature += pull * (1 - get<f64>(probabilities, row));
    loss += get<f64>(weights, row) * get<f64>(BATCH_VALUES, row - first);
    inline.always(addRow(gradient, row, -signOf(row) * pull));
  }
  store<f64>(curvatures, curvature);
  return loss;
}

export function signOf(row: i32): f64 {
  return <f64>(2 * get<i32>(codes, row) - 1);
}

function evaluateSoftmax(gradient: usize, curvatures: usize, model: usize, row: i32): f64 {
  const scores = at<f64>(probabilities, row * width);
  multiplyRow(scores, model, row);
  const end = at<f64>(scores, width);
  if (width > classes) set<f64>(scores, classes, -Infinity);
  let lanes = v128.load(scores);
  for (let pair = scores; pair < end; pair += 16) lanes = f64x2.pmax(lanes, v128.load(pair));
  const largest = f64x2.pmax(lanes, f64x2.shuffle(lanes, lanes, 1, 0));
  const truth = get<i32>(codes, row);
  const shortfall = f64x2.extract_lane(largest, 0) - get<f64>(scores, truth);
  lanes = f64x2.splat(0);
  for (let pair = scores; pair < end; pair += 16) {
    const odds = inline.always(expPair(f64x2.sub(v128.load(pair), largest)));
    v128.store(pair, odds);
    lanes = f64x2.add(lanes, odds);
  }
  if (width > classes) set<f64>(scores, classes, 0);
  const total = inline.always(sumLanes(lanes));

  const weight = v128.load64_splat(at<f64>(weights, row));
  const share = f64x2.splat(1 / total);
  for (let offset: usize = 0; offset < <usize>width * 8; offset += 16) {
    const pair = f64x2.mul(v128.load(scores + offset), share);
    const weighted = f64x2.mul(pair, weight);
    v128.store(scores + offset, pair);
    v128.store(factors + offset, weighted);
    v128.store(
      curvatures + offset,
      f64x2.add(v128.load(curvatures + offset), f64x2.mul(weighted, f64x2.sub(f64x2.splat(1), pair))),
    );
  }
  add<f64>(factors, truth, -get<f64>(weights, row));
  addOuterProduct(gradient, row, factors);
  return shortfall + NativeMath.log(total);
}
