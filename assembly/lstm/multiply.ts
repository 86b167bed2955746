// Matrix products that add to their output. Strides count floats. Depths are multiples of 4, and widths of 8.
//
// The right-hand matrix comes as panels, f32[width / 8][depth][8], so that it is read straight through.
import { at } from "../shared/memory";

/** The left-hand rows that meet each panel in turn take up about this many floats, half the fastest cache. */
const BAND_FLOATS = 4096;
export const SUMMED_ROWS = 128;

export function pack(panels: usize, matrix: usize, stride: i32, depth: i32, width: i32): void {
  for (let row = 0; row < depth; row++) {
    let to = at<f32>(panels, row * 8);
    for (let from = at<f32>(matrix, row * stride), end = at<f32>(from, width); from < end; from += 32) {
      v128.store(to, v128.load(from));
      v128.store(to, v128.load(from, 16), 16);
      to += <usize>depth * 32;
    }
  }
}

/** Packs the transpose of `matrix`, which has `width` rows. */
export function packTransposed(panels: usize, matrix: usize, stride: i32, depth: i32, width: i32): void {
  for (let row = 0; row < width; row += 8)
    transpose(at<f32>(panels, row * depth), 8, at<f32>(matrix, row * stride), stride, 8, depth);
}

function transpose(output: usize, outputStride: i32, matrix: usize, stride: i32, rows: i32, cols: i32): void {
  const down = <usize>stride * 4;
  const outputDown = <usize>outputStride * 4;
  for (let row = 0; row < rows; row += 4) {
    let to = at<f32>(output, row);
    for (let from = at<f32>(matrix, row * stride), end = at<f32>(from, cols); from < end; from += 16) {
      const a = v128.load(from);
      const b = v128.load(from + down);
      const c = v128.load(from + 2 * down);
      const d = v128.load(from + 3 * down);
      const lowAb = f32x4.shuffle(a, b, 0, 4, 1, 5);
      const highAb = f32x4.shuffle(a, b, 2, 6, 3, 7);
      const lowCd = f32x4.shuffle(c, d, 0, 4, 1, 5);
      const highCd = f32x4.shuffle(c, d, 2, 6, 3, 7);
      v128.store(to, f64x2.shuffle(lowAb, lowCd, 0, 2));
      v128.store(to + outputDown, f64x2.shuffle(lowAb, lowCd, 1, 3));
      v128.store(to + 2 * outputDown, f64x2.shuffle(highAb, highCd, 0, 2));
      v128.store(to + 3 * outputDown, f64x2.shuffle(highAb, highCd, 1, 3));
      to += 4 * outputDown;
    }
  }
}

/** output[rows][width] += left[rows][depth] · panels. A row's result does not depend on the rows around it. */
export function multiply(output: usize, left: usize, panels: usize, rows: i32, depth: i32, width: i32): void {
  const tiled = rows & ~3;
  const band = max(4, (BAND_FLOATS / depth) & ~3);
  for (let first = 0; first < tiled; first += band) {
    const end = min(tiled, first + band);
    for (let col = 0; col < width; col += 8) {
      const panel = at<f32>(panels, col * depth);
      for (let row = first; row < end; row += 4)
        inline.always(
          multiplyTile(at<f32>(output, row * width + col), at<f32>(left, row * depth), panel, depth, width),
        );
    }
  }
  for (let row = tiled; row < rows; row++) {
    for (let col = 0; col < width; col += 24)
      multiplyStrip(
        at<f32>(output, row * width + col),
        at<f32>(left, row * depth),
        at<f32>(panels, col * depth),
        depth,
        (width - col) / 8,
      );
  }
}

/**
 * output[cols][width] += the transpose of left[rows][cols] · right[rows][width], where `rows` is a multiple of 4.
 *
 *   scratch  f32[cols + width][SUMMED_ROWS]
 */
export function multiplyTransposed(
  output: usize,
  left: usize,
  right: usize,
  scratch: usize,
  rows: i32,
  cols: i32,
  width: i32,
): void {
  const panels = at<f32>(scratch, cols * SUMMED_ROWS);
  for (let first = 0; first < rows; first += SUMMED_ROWS) {
    const depth = min(SUMMED_ROWS, rows - first);
    transpose(scratch, depth, at<f32>(left, first * cols), cols, depth, cols);
    pack(panels, at<f32>(right, first * width), width, depth, width);
    multiply(output, scratch, panels, cols, depth, width);
  }
}

function addProduct(sum: v128, a: v128, b: v128): v128 {
  return f32x4.add(sum, f32x4.mul(a, b));
}

/** Four rows by one panel. */
function multiplyTile(output: usize, left: usize, panel: usize, depth: i32, width: i32): void {
  const down = <usize>width * 4;
  const leftDown = <usize>depth * 4;
  let low0 = v128.load(output);
  let high0 = v128.load(output, 16);
  let low1 = v128.load(output + down);
  let high1 = v128.load(output + down, 16);
  let low2 = v128.load(output + 2 * down);
  let high2 = v128.load(output + 2 * down, 16);
  let low3 = v128.load(output + 3 * down);
  let high3 = v128.load(output + 3 * down, 16);
  const end = left + leftDown;
  do {
    const left1 = left + leftDown;
    const left2 = left1 + leftDown;
    const left3 = left2 + leftDown;
    const low = v128.load(panel);
    const high = v128.load(panel, 16);
    let splat = v128.load32_splat(left);
    low0 = addProduct(low0, splat, low);
    high0 = addProduct(high0, splat, high);
    splat = v128.load32_splat(left1);
    low1 = addProduct(low1, splat, low);
    high1 = addProduct(high1, splat, high);
    splat = v128.load32_splat(left2);
    low2 = addProduct(low2, splat, low);
    high2 = addProduct(high2, splat, high);
    splat = v128.load32_splat(left3);
    low3 = addProduct(low3, splat, low);
    high3 = addProduct(high3, splat, high);
    left += 4;
    panel += 32;
  } while (left != end);
  v128.store(output, low0);
  v128.store(output, high0, 16);
  v128.store(output + down, low1);
  v128.store(output + down, high1, 16);
  v128.store(output + 2 * down, low2);
  v128.store(output + 2 * down, high2, 16);
  v128.store(output + 3 * down, low3);
  v128.store(output + 3 * down, high3, 16);
}

/** One row by three panels, as four would not fit in registers. If fewer are left, the last is worked out more than once, to the same result. */
function multiplyStrip(output: usize, left: usize, panel: usize, depth: i32, panelsLeft: i32): void {
  const second = <usize>min(1, panelsLeft - 1) * 32;
  const third = <usize>min(2, panelsLeft - 1) * 32;
  let low0 = v128.load(output);
  let high0 = v128.load(output, 16);
  let low1 = v128.load(output + second);
  let high1 = v128.load(output + second, 16);
  let low2 = v128.load(output + third);
  let high2 = v128.load(output + third, 16);
  const secondPanel = second * depth;
  const thirdPanel = third * depth;
  for (const end = at<f32>(left, depth); left != end; left += 4, panel += 32) {
    const splat = v128.load32_splat(left);
    low0 = addProduct(low0, splat, v128.load(panel));
    high0 = addProduct(high0, splat, v128.load(panel, 16));
    low1 = addProduct(low1, splat, v128.load(panel + secondPanel));
    high1 = addProduct(high1, splat, v128.load(panel + secondPanel, 16));
    low2 = addProduct(low2, splat, v128.load(panel + thirdPanel));
    high2 = addProduct(high2, splat, v128.load(panel + thirdPanel, 16));
  }
  v128.store(output, low0);
  v128.store(output, high0, 16);
  v128.store(output + second, low1);
  v128.store(output + second, high1, 16);
  v128.store(output + third, low2);
  v128.store(output + third, high2, 16);
}
