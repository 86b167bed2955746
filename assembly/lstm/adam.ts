// Adam (Kingma and Ba 2015), for whole arrays and for only the embedding rows that a batch used.
import { at, get } from "../shared/memory";

/** The two decays, their complements, epsilon, and a floor that keeps squares from turning subnormal. */
const CONSTANTS = memory.data<f32>([0.9, 0.999, 0.1, 0.001, 1e-7, 1e-30]);

/**
 * Moves `count` values, a multiple of 4, and clears their gradient. `rate` is already corrected for bias.
 *
 *   moments  f32[count / 4][2][4]: the mean of the gradient, and of its square; starts as zeros
 */
export function adam(values: usize, moments: usize, gradient: usize, count: i32, rate: f32): void {
  const rates = f32x4.splat(rate);
  for (const end = at<f32>(values, count); values < end; values += 16, gradient += 16, moments += 32) {
    const slope = v128.load(gradient);
    const square = f32x4.add(f32x4.mul(slope, slope), v128.load32_splat(CONSTANTS, 20));
    const mean = f32x4.add(
      f32x4.mul(v128.load32_splat(CONSTANTS), v128.load(moments)),
      f32x4.mul(v128.load32_splat(CONSTANTS, 8), slope),
    );
    const meanSquare = f32x4.add(
      f32x4.mul(v128.load32_splat(CONSTANTS, 4), v128.load(moments, 16)),
      f32x4.mul(v128.load32_splat(CONSTANTS, 12), square),
    );
    const step = f32x4.div(f32x4.mul(rates, mean), f32x4.add(f32x4.sqrt(meanSquare), v128.load32_splat(CONSTANTS, 16)));
    v128.store(moments, mean);
    v128.store(moments, meanSquare, 16);
    v128.store(values, f32x4.sub(v128.load(values), step));
    v128.store(gradient, f32x4.splat(0));
  }
}

/** The column `fixed` does not move. `gradient` has a row for each of `listed`, i32[count]. */
export function adamRows(
  table: usize,
  moments: usize,
  gradient: usize,
  listed: usize,
  count: i32,
  width: i32,
  fixed: i32,
  rate: f32,
): void {
  for (let place = 0; place < count; place++, gradient = at<f32>(gradient, width)) {
    const first = get<i32>(listed, place) * width;
    store<f32>(at<f32>(gradient, fixed), 0);
    adam(at<f32>(table, first), at<f64>(moments, first), gradient, width, rate);
  }
}

export function gatherRows(output: usize, table: usize, listed: usize, count: i32, width: i32): void {
  for (let place = 0; place < count; place++)
    memory.copy(at<f32>(output, place * width), at<f32>(table, get<i32>(listed, place) * width), <usize>width * 4);
}
