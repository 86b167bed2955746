import { appendDigits, computeRemainder, digits, getPowerOfTen, MAX_POWER, readDigits } from "../shared/decimal";
import { getByte, MINUS, POINT, ZERO } from "./syntax";

/** A longer integer is an id. */
const MAX_INTEGER_DIGITS: usize = 15;
const MAX_DIGITS: usize = 17;
/** JavaScript prints smaller numbers with an exponent. */
const MIN_SIZE = 1e-6;
const MARGIN = 1e-9;

/** The value of a valid token, if it is a number that JavaScript prints with the same spelling. Otherwise NaN. */
export function parseCanonicalNumber(address: usize, end: usize): f64 {
  const isNegative = getByte(address) == MINUS;
  let first = address + usize(isNegative);
  const point = readDigits(first);
  if (point == first || point - first > MAX_INTEGER_DIGITS) return NaN;
  const sign = <f64>(1 - 2 * i32(isNegative));
  if (point == end) return digits == 0 && isNegative ? NaN : sign * <f64>(<i64>digits);

  const decimals = <i32>(end - point - 1);
  if (getByte(point) != POINT || decimals > MAX_POWER || getByte(end - 1) == ZERO) return NaN;
  while (end - first > MAX_DIGITS + 1 && (getByte(first) == ZERO || first == point)) first++;
  if (appendDigits(point + 1) != end || end - first > MAX_DIGITS + 1 || digits >= 100_000_000_000_000_000) return NaN;
  const power = getPowerOfTen(decimals);
  const size = digits < 1_000_000_000_000_000 ? <f64>(<i64>digits) / power : divideIfShortest(power);
  return size >= MIN_SIZE ? sign * size : NaN;
}

/** For 16 or 17 `digits`. NaN unless they are clearly the shortest decimal of the quotient, and the nearest such. */
function divideIfShortest(power: f64): f64 {
  const estimate = <f64>(<i64>digits) / power;
  const estimateRemainder = computeRemainder(digits, estimate, power);
  const value = estimate + estimateRemainder / power;
  // Distances are in units of the last digit.
  const remainder = estimateRemainder - (value - estimate) * power;
  const halfUlp = 0.5 * (reinterpret<f64>(reinterpret<u64>(value) + 1) - value) * power;
  const halfUlpBelow = 0.5 * (value - reinterpret<f64>(reinterpret<u64>(value) - 1)) * power;
  const distanceToShorter = <f64>(<i64>(digits % 10)) - remainder;
  const isNearest = abs(remainder) < min(0.5, halfUlpBelow) - MARGIN;
  return isNearest && min(distanceToShorter, 10 - distanceToShorter) > halfUlp + MARGIN ? value : NaN;
}
