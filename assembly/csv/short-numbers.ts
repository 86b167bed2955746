// Reads the numbers of up to 15 bytes, as nearly all are, with no branch on their length. The loop makes no call, so
// its constants stay in registers.
import { get, set } from "../shared/memory";
import { bounds, CARRIAGE_RETURN, delimiterLength, firstBounds, getByte, text } from "./text";

const MINUS: u32 = 45;
const ZERO: u32 = 48;
const POWERS_OF_TEN = memory.data<f64>([1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14]);
const LANES = memory.data<u8>([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
/** Byte 9 for a digit's limit, and then the factors that join 2, 4 and 8 digits. */
const FACTORS = memory.data<u32>([0x0909_0909, 0x0a01_0a01, 0x0001_0064, 0x0001_2710]);

/**
 * Reads each cell that is an optional minus, digits without a leading zero, and at most one mark between digits. Returns
 * the count of the others. The arrays are those of `readNumbers`.
 */
export function readShortNumbers(values: usize, others: usize, rows: usize, count: i32, column: i32, mark: u32): i32 {
  const lanes = v128.load(LANES);
  const nines = v128.load32_splat(FACTORS);
  const pairFactors = v128.load32_splat(FACTORS, 4);
  const quadFactors = v128.load32_splat(FACTORS, 8);
  const halfFactors = v128.load32_splat(FACTORS, 12);
  const zeros = i8x16.splat(<i8>ZERO);
  const marks = i8x16.splat(<i8>(mark - ZERO));
  const base = text;
  const gap = delimiterLength;
  const columnBounds = bounds + 4 * column;
  const rowBounds = firstBounds;
  let otherCount = 0;
  let maxDecimals = 0;
  for (let index = 0; index < count; index++) {
    const row = get<i32>(rows, index);
    const first = get<i32>(rowBounds, row);
    if (first + column + 1 < get<i32>(rowBounds, row + 1)) {
      let start = base + get<usize>(columnBounds, first) + gap;
      let end = base + get<usize>(columnBounds, first + 1);
      const signLength = usize(getByte(start) == MINUS);
      start += signLength;
      if (getByte(end - 1) == CARRIAGE_RETURN) end--;
      const length = <i32>(end - start);
      // The number is aligned to the last lane, and the lanes before it are zero.
      const bytes = v128.and(i8x16.sub(v128.load(end - 16), zeros), i8x16.gt_s(lanes, i8x16.splat(<i8>(15 - length))));
      const markLane = 31 - clz(i8x16.bitmask(i8x16.eq(bytes, marks)));
      const decimals = (15 - markLane) & 15;
      // The whole digits move up by one lane, over the mark.
      const digits = i8x16.swizzle(bytes, i8x16.add(lanes, i8x16.gt_s(i8x16.splat(<i8>(markLane + 1)), lanes)));
      const wholeCount = length - decimals - i32(markLane >= 0);
      const maxWholeCount = 1 + 14 * i32(getByte(start) != ZERO);
      const hasShape = length < 16 && markLane < 15 && <u32>(wholeCount - 1) < <u32>maxWholeCount;
      if (hasShape && !v128.any_true(i8x16.sub_sat_u(digits, nines))) {
        const quads = i32x4.dot_i16x8_s(i16x8.shr_u(i16x8.mul(digits, pairFactors), 8), quadFactors);
        const halves = i32x4.dot_i16x8_s(i16x8.narrow_i32x4_s(quads, quads), halfFactors);
        const significand = <i64>i32x4.extract_lane(halves, 0) * 100_000_000 + i32x4.extract_lane(halves, 1);
        const size = <f64>significand / get<f64>(POWERS_OF_TEN, decimals);
        set<u64>(values, index, reinterpret<u64>(size) | ((<u64>signLength) << 63));
        maxDecimals = max(maxDecimals, decimals);
        continue;
      }
    }
    set<i32>(others, ++otherCount, index);
  }
  store<i32>(others, maxDecimals);
  return otherCount;
}
