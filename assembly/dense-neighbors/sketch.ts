// A sketch is a row in 16-bit integers. Every step that makes it can only bring two rows closer, rounding aside, so a
// pair that is far apart as sketches is far apart for real. An outlier or a huge column costs false alarms, not range.
import { at, get, set, sumLanes } from "../shared/memory";
import { bent, cols, gates, offsets, OPEN_GATE, pairs, rowAt, rowValues, scale, SHUT_GATE, sketchOf } from "./state";

/** Columns are folded back and forth into ±FOLD. */
export const FOLD: f64 = 12288;
/** Beyond this, f64 could not fold to within a small part of a unit. */
const CLAMP: f64 = 0x10_0000_0000;
/** Longer sketches are shortened to this, which keeps every closeness within 32 bits. */
const RADIUS: f64 = 22000;
const PADDING_OFFSET = -(1 << 30);
/** Adding this leaves a small number's nearest integer in the low bits. */
const ROUNDER = memory.data<f64>([6_755_399_441_055_744]);

let wasFolded = false;

/**
 * Sketches positions `start` to `end`, around the row `center`.
 *
 *   scratch  f64[2 * pairs + 2]
 */
export function sketchRows(scratch: usize, center: i32, start: i32, end: i32): void {
  const rounder = v128.load64_splat(ROUNDER);
  const scratchEnd = at<v128>(scratch, pairs);
  for (let position = start; position < end; position++) {
    const row = get<i32>(rowAt, position);
    const length = Math.sqrt(scaleRow(scratch, row < 0 ? center : row, center));
    const shrink = f64x2.splat(min(1, RADIUS / length));
    set<u8>(bent, position, u8(wasFolded || length > RADIUS));
    let squares = i32x4.splat(0);
    for (let pair = scratch, sketch = sketchOf(position); pair < scratchEnd; pair += 16, sketch += 32) {
      const whole = f64x2.add(f64x2.mul(v128.load(pair), shrink), rounder);
      const lows = i32x4.shuffle(whole, whole, 0, 2, 0, 2);
      const packed = i16x8.narrow_i32x4_s(lows, lows);
      v128.store32_lane(sketch, packed, 0);
      squares = i32x4.add(squares, i32x4.dot_i16x8_s(packed, packed));
    }
    set<i32>(offsets, position, row < 0 ? PADDING_OFFSET : -(i32x4.extract_lane(squares, 0) >> 1));
    set<i32>(gates, position, row < 0 ? SHUT_GATE : OPEN_GATE);
  }
}

/** Brings a row into sketch units, folded if need be. Returns the squared length of the result. */
function scaleRow(scaled: usize, row: i32, center: i32): f64 {
  const from = rowValues(row);
  const origin = rowValues(center);
  const units = f64x2.splat(scale);
  const wholePairs = <usize>(cols >> 1) * 16;
  let squares = f64x2.splat(0);
  let largest = squares;
  for (let offset: usize = 0; offset < wholePairs; offset += 16) {
    const value = f64x2.mul(f64x2.sub(v128.load(from + offset), v128.load(origin + offset)), units);
    const square = f64x2.mul(value, value);
    v128.store(scaled + offset, value);
    largest = f64x2.pmax(largest, square);
    squares = f64x2.add(squares, square);
  }
  const last = cols & 1 ? (load<f64>(from + wholePairs) - load<f64>(origin + wholePairs)) * scale : 0;
  v128.store(scaled + wholePairs, f64x2(last, 0));
  wasFolded = abs(last) > FOLD || v128.any_true(f64x2.gt(largest, f64x2.splat(FOLD * FOLD)));
  return wasFolded ? fold(scaled) : sumLanes(squares) + last * last;
}

function fold(scaled: usize): f64 {
  const edge = f64x2.splat(2 * FOLD);
  const clamp = f64x2.splat(CLAMP);
  const period = f64x2.splat(4 * FOLD);
  const frequency = f64x2.splat(1 / (4 * FOLD));
  let squares = f64x2.splat(0);
  for (let pair = scaled, end = at<v128>(scaled, pairs); pair < end; pair += 16) {
    let value = f64x2.pmin(f64x2.pmax(v128.load(pair), f64x2.neg(clamp)), clamp);
    value = f64x2.sub(value, f64x2.mul(f64x2.nearest(f64x2.mul(value, frequency)), period));
    value = f64x2.pmin(f64x2.pmax(value, f64x2.sub(f64x2.neg(edge), value)), f64x2.sub(edge, value));
    v128.store(pair, value);
    squares = f64x2.add(squares, f64x2.mul(value, value));
  }
  return sumLanes(squares);
}
