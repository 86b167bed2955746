// The log loss of softmax(slope * log(scores + floor) + offsets), two rows at a time. Rows are made up to an even number.
import { expPair, logPair } from "../shared/exp-log";
import { at, get, set } from "../shared/memory";

/** v128[pairs][cols] */
let logs: usize;
/** f64[rows] each: the class, the weight, and the share of its target that a row lends to other classes */
let codes: usize;
let weights: usize;
let doubts: usize;
let cols: i32;

/** `scores` is f64[rows][cols], and becomes `logs`. `spare` has room for two rows. */
export function useEvidence(
  scores: usize,
  spare: usize,
  rowCodes: usize,
  rowWeights: usize,
  rowDoubts: usize,
  pairs: i32,
  classes: i32,
  floor: f64,
): void {
  logs = scores;
  codes = rowCodes;
  weights = rowWeights;
  doubts = rowDoubts;
  cols = classes;
  for (let pair = 0; pair < pairs; pair++) {
    const cells = at<v128>(scores, pair * cols);
    for (let col = 0; col < cols; col++) {
      const both = v128.load64_lane(at<f64>(cells, cols + col), v128.load64_zero(at<f64>(cells, col)), 1);
      set<v128>(spare, col, inline.always(logPair(f64x2.add(f64x2.pmax(both, f64x2.splat(0)), f64x2.splat(floor)))));
    }
    for (let col = 0; col < cols; col++) set<v128>(cells, col, get<v128>(spare, col));
  }
}

/**
 *   sums   v128[cols + 1][3]: adds the gradient and curvature of each offset and of the slope, then for an offset its
 *          curvature together with the slope, and for the slope the loss
 *   point  f64[cols + 1]: the offsets, then the slope
 */
export function addCalibrationLoss(sums: usize, point: usize, spare: usize, start: i32, end: i32): void {
  const width = cols;
  const slope = v128.load64_splat(at<f64>(point, width));
  const one = f64x2.splat(1);
  for (let pair = start; pair < end; pair++) {
    const own = at<v128>(logs, pair * width);
    let largest = f64x2.splat(-Infinity);
    for (let col = 0; col < width; col++)
      largest = f64x2.pmax(largest, inline.always(marginOf(own, point, slope, col)));
    let total = f64x2.splat(0);
    for (let col = 0; col < width; col++) {
      const power = inline.always(expPair(f64x2.sub(inline.always(marginOf(own, point, slope, col)), largest)));
      set<v128>(spare, col, power);
      total = f64x2.add(total, power);
    }

    const weight = get<v128>(weights, pair);
    const doubt = get<v128>(doubts, pair);
    const lent = f64x2.div(doubt, f64x2.splat(<f64>(width - 1)));
    const scale = f64x2.div(one, total);
    let loss = f64x2.add(largest, inline.always(logPair(total)));
    let mean = f64x2.splat(0);
    let meanSquare = mean;
    let meanWanted = mean;
    for (let col = 0; col < width; col++) {
      const value = get<v128>(own, col);
      const probability = f64x2.mul(get<v128>(spare, col), scale);
      const target = v128.bitselect(
        f64x2.sub(one, doubt),
        lent,
        f64x2.eq(get<v128>(codes, pair), f64x2.splat(<f64>col)),
      );
      set<v128>(spare, col, probability);
      inline.always(addWeighted(sums, 3 * col, weight, f64x2.sub(probability, target)));
      inline.always(addWeighted(sums, 3 * col + 1, weight, f64x2.mul(probability, f64x2.sub(one, probability))));
      mean = f64x2.add(mean, f64x2.mul(probability, value));
      meanSquare = f64x2.add(meanSquare, f64x2.mul(f64x2.mul(probability, value), value));
      meanWanted = f64x2.add(meanWanted, f64x2.mul(target, value));
      loss = f64x2.sub(loss, f64x2.mul(target, inline.always(marginOf(own, point, slope, col))));
    }
    for (let col = 0; col < width; col++) {
      const lead = f64x2.sub(get<v128>(own, col), mean);
      inline.always(addWeighted(sums, 3 * col + 2, weight, f64x2.mul(get<v128>(spare, col), lead)));
    }
    inline.always(addWeighted(sums, 3 * width, weight, f64x2.sub(mean, meanWanted)));
    inline.always(addWeighted(sums, 3 * width + 1, weight, f64x2.sub(meanSquare, f64x2.mul(mean, mean))));
    inline.always(addWeighted(sums, 3 * width + 2, weight, loss));
  }
}

function marginOf(own: usize, point: usize, slope: v128, col: i32): v128 {
  return f64x2.add(f64x2.mul(slope, get<v128>(own, col)), v128.load64_splat(at<f64>(point, col)));
}

function addWeighted(sums: usize, place: i32, weight: v128, value: v128): void {
  set<v128>(sums, place, f64x2.add(get<v128>(sums, place), f64x2.mul(weight, value)));
}
