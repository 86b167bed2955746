// Arithmetic on f64 vectors.
import { at, get, set, sumLanes } from "../shared/memory";

export function dot(a: usize, b: usize, length: i32): f64 {
  let low = f64x2.splat(0);
  let high = low;
  let index = 0;
  for (; index + 4 <= length; index += 4) {
    low = f64x2.add(low, f64x2.mul(v128.load(at<f64>(a, index)), v128.load(at<f64>(b, index))));
    high = f64x2.add(high, f64x2.mul(v128.load(at<f64>(a, index), 16), v128.load(at<f64>(b, index), 16)));
  }
  let total = inline.always(sumLanes(f64x2.add(low, high)));
  for (; index < length; index++) total += get<f64>(a, index) * get<f64>(b, index);
  return total;
}

/** output = base + factor * values */
export function addScaled(output: usize, base: usize, values: usize, factor: f64, length: i32): void {
  const splat = f64x2.splat(factor);
  let index = 0;
  for (; index + 2 <= length; index += 2) {
    v128.store(
      at<f64>(output, index),
      f64x2.add(v128.load(at<f64>(base, index)), f64x2.mul(splat, v128.load(at<f64>(values, index)))),
    );
  }
  if (index < length) set<f64>(output, index, get<f64>(base, index) + factor * get<f64>(values, index));
}

/** The lowest of the values and 0. It is NaN if any is, or if their sizes add up to more than `limit`. */
export function lowest(values: usize, length: i32, limit: f64): f64 {
  let lows = f64x2.splat(0);
  let sizes = lows;
  let index = 0;
  for (; index + 4 <= length; index += 4) {
    const first = v128.load(at<f64>(values, index));
    const second = v128.load(at<f64>(values, index), 16);
    lows = f64x2.pmin(lows, f64x2.pmin(first, second));
    sizes = f64x2.add(sizes, f64x2.add(f64x2.abs(first), f64x2.abs(second)));
  }
  let low = min(f64x2.extract_lane(lows, 0), f64x2.extract_lane(lows, 1));
  let size = inline.always(sumLanes(sizes));
  for (; index < length; index++) {
    low = min(low, get<f64>(values, index));
    size += abs(get<f64>(values, index));
  }
  return size <= limit ? low : NaN;
}
