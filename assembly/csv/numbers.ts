// Reads the cells that are plain numbers, to the same float as `Number`. All other spellings are left to the caller.
import { appendDigits, computeRemainder, digits, getPowerOfTen, MAX_POWER, readDigits } from "../shared/decimal";
import { get, set } from "../shared/memory";
import { readShortNumbers } from "./short-numbers";
import { CARRIAGE_RETURN, cellEnd, cellStart, getByte, locateCell, quote, SPACE } from "./text";

const PLUS: u32 = 43;
const MINUS: u32 = 45;
const ZERO: u32 = 48;
const LETTER_E: u32 = 101;
/** A longer whole number is an id. */
const MAX_WHOLE_DIGITS: usize = 15;
const MAX_DIGITS: usize = 19;
/** Stands for the decimals of a number with an exponent. */
const UNLIMITED_DECIMALS = 99;
const EXACT_LIMIT: u64 = 1 << 53;

let maxDecimals = 0;

/**
 * Returns the count of cells that it did not read.
 *
 *   values    f64[count]: NaN where it did not
 *   others    i32[count + 1]: the most digits after the mark, and then the indices that it did not read
 *   rows      i32[count]
 */
export function readNumbers(values: usize, others: usize, rows: usize, count: i32, column: i32, mark: u32): i32 {
  let otherCount = 0;
  const remainingCount = readShortNumbers(values, others, rows, count, column, mark);
  maxDecimals = load<i32>(others);
  for (let position = 1; position <= remainingCount; position++) {
    const index = get<i32>(others, position);
    locateCell(get<i32>(rows, index), column);
    let start = cellStart;
    let end = cellEnd;
    if (getByte(end - 1) - ZERO >= 10 || getByte(start) == SPACE) {
      while (end > start && (getByte(end - 1) == CARRIAGE_RETURN || getByte(end - 1) == SPACE)) end--;
      const quoteCount = usize(getByte(start) == quote && end > start + 1);
      start += quoteCount;
      end -= quoteCount;
      while (start < end && getByte(start) == SPACE) start++;
    }
    const value = start < end ? parseNumber(start, end, mark) : NaN;
    set<f64>(values, index, value);
    if (isNaN(value)) set<i32>(others, ++otherCount, index);
  }
  store<i32>(others, maxDecimals);
  return otherCount;
}

function parseNumber(address: usize, end: usize, mark: u32): f64 {
  const isNegative = getByte(address) == MINUS;
  let first = address + usize(isNegative);
  address = readDigits(first);
  const wholeCount = address - first;
  if (wholeCount - 1 >= MAX_WHOLE_DIGITS || (i32(wholeCount > 1) & i32(getByte(first) == ZERO)) != 0) return NaN;
  let decimals = 0;
  if (address < end && getByte(address) == mark) {
    address = appendDigits(address + 1);
    decimals = <i32>(address - first - wholeCount - 1);
    while (address - first > MAX_DIGITS + 1 && (getByte(first) == ZERO || getByte(first) == mark)) first++;
    if (decimals == 0 || address - first > MAX_DIGITS + usize(first + decimals < address)) return NaN;
  }
  const significand = digits;
  let power = decimals;
  if (address < end) {
    const sign = getByte(address + 1);
    const exponentStart = address + 1 + usize(sign == MINUS || sign == PLUS);
    if ((getByte(address) | 32) != LETTER_E || readDigits(exponentStart) != end || end - exponentStart - 1 > 2)
      return NaN;
    power += sign == MINUS ? <i32>digits : -(<i32>digits);
    decimals = UNLIMITED_DECIMALS;
  }
  const isExact = significand <= EXACT_LIMIT;
  if (abs(power) > MAX_POWER || (power < 0 && !isExact)) return NaN;
  maxDecimals = max(maxDecimals, decimals);
  const scale = getPowerOfTen(abs(power));
  const size = !isExact
    ? divideLong(significand, scale)
    : power < 0
      ? <f64>(<i64>significand) * scale
      : <f64>(<i64>significand) / scale;
  return reinterpret<f64>(reinterpret<u64>(size) | (u64(isNegative) << 63));
}

/** Corrects the quotient by its remainder. NaN if the rounding is too close to call. */
function divideLong(significand: u64, power: f64): f64 {
  const quotient = <f64>significand / power;
  const correction = computeRemainder(significand, quotient, power) / power;
  const value = quotient + correction * (1 + 1e-9);
  return value == quotient + correction * (1 - 1e-9) ? value : NaN;
}
