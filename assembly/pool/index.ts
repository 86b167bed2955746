// Scores the same sparse rows again and again. That is bound by memory, so an entry is packed into a third of its size.
//
//   entries  i32[]: a column in the low `columnBits` bits, under a value in units of the row's scale. Zeros pad each row
//            to a multiple of four.
//   ends     i32[rows]: where each row's entries end
//   scales   f32[rows]
//   model    f32[cols]
import { expPair } from "../shared/exp-log";
import { at, get, set } from "../shared/memory";

let entries: usize = 0;
let ends: usize = 0;
let scales: usize = 0;
let mask = 0;

export function usePool(rowEntries: usize, rowEnds: usize, rowScales: usize, columnBits: i32): void {
  entries = rowEntries;
  ends = rowEnds;
  scales = rowScales;
  mask = (1 << columnBits) - 1;
}

/** Writes both classes' probabilities under a logistic model, for rows `start` to `end`, to f64[rows][2]. */
export function scoreRows(scores: usize, model: usize, intercept: f64, start: i32, end: i32): void {
  const columns = i32x4.splat(mask);
  const base = i32x4.splat(<i32>model);
  let entry = at<i32>(entries, start > 0 ? get<i32>(ends, start - 1) : 0);
  for (let row = start; row < end; row++) {
    let sums = f32x4.splat(0);
    for (const last = at<i32>(entries, get<i32>(ends, row)); entry < last; entry += 16) {
      const words = v128.load(entry);
      const places = i32x4.add(i32x4.shl(v128.and(words, columns), 2), base);
      const low = i64x2.extract_lane(places, 0);
      const high = i64x2.extract_lane(places, 1);
      let weights = v128.load32_zero(<usize>low);
      weights = v128.load32_lane(<usize>(low >>> 32), weights, 1);
      weights = v128.load32_lane(<usize>high, weights, 2);
      weights = v128.load32_lane(<usize>(high >>> 32), weights, 3);
      sums = f32x4.add(sums, f32x4.mul(weights, f32x4.convert_i32x4_s(v128.andnot(words, columns))));
    }
    sums = f32x4.add(sums, v128.shuffle<f32>(sums, sums, 2, 3, 0, 1));
    const product = f32x4.extract_lane(sums, 0) + f32x4.extract_lane(sums, 1);
    set<f64>(scores, 2 * row, intercept + <f64>product * <f64>get<f32>(scales, row));
  }
  // A loop of its own has no branch to mispredict, so that several rows' exponentials overlap.
  for (let row = start; row < end; row++) {
    const cell = at<f64>(scores, 2 * row);
    const logits = f64x2.mul(v128.load64_splat(cell), f64x2(-1, 1));
    const odds = inline.always(expPair(f64x2.pmin(logits, f64x2.splat(0))));
    v128.store(cell, f64x2.div(odds, f64x2.add(odds, v128.shuffle<f64>(odds, odds, 1, 0))));
  }
}
