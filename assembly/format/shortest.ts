// The shortest decimal that rounds to a given float, by Schubfach (Giulietti 2020).

const MIN_POWER = -292;

let powerTable: usize = 0;
/** The power of ten that goes with the last result of `findShortest`. */
export let exponent = 0;

/** `table` is u64[617][2]: the leading 128 bits of 10^-292 to 10^324, rounded up, with the low half first. */
export function setPowerTable(table: usize): void {
  powerTable = table;
}

function multiplyHigh(first: u64, second: u64): u64 {
  const firstLow = first & 0xffff_ffff;
  const secondLow = second & 0xffff_ffff;
  const middle = (first >> 32) * secondLow + ((firstLow * secondLow) >> 32);
  const carry = firstLow * (second >> 32) + (middle & 0xffff_ffff);
  return (first >> 32) * (second >> 32) + (middle >> 32) + (carry >> 32);
}

/** The top 64 of the 192 bits of the product, with the lowest bit set if the rest is not negligible. */
function scaleToOdd(high: u64, low: u64, value: u64): u64 {
  const partial = high * value;
  const middle = partial + inline.always(multiplyHigh(low, value));
  return (inline.always(multiplyHigh(high, value)) + u64(middle < partial)) | u64(middle > 1);
}

/** For a positive, finite `value`. The digits may end in zeros. */
export function findShortest(value: f64): u64 {
  const bits = reinterpret<u64>(value);
  const fraction = bits & 0xf_ffff_ffff_ffff;
  const biased = <i32>(bits >> 52);
  const significand = fraction | (u64(biased > 0) << 52);
  const binaryExponent = max(biased, 1) - 1075;
  // Below a power of two, floats lie twice as close as above it.
  const isPowerOfTwo = fraction == 0 && biased > 1;
  exponent = (binaryExponent * 1_262_611 - (isPowerOfTwo ? 524_031 : 0)) >> 22;
  const shift = <u64>(binaryExponent + ((-exponent * 1_741_647) >> 19) + 1);
  const entry = powerTable + 16 * <usize>(-exponent - MIN_POWER);
  const low = load<u64>(entry);
  const high = load<u64>(entry, 8);

  // In quarters: the value, and the ends of the interval that rounds to it.
  const center = inline.always(scaleToOdd(high, low, (4 * significand) << shift));
  const lower =
    inline.always(scaleToOdd(high, low, (4 * significand - 2 + u64(isPowerOfTwo)) << shift)) + (significand & 1);
  const upper = inline.always(scaleToOdd(high, low, (4 * significand + 2) << shift)) - (significand & 1);

  const floor = center >> 2;
  const tens = 10 * (floor / 10);
  const hasTensAbove = 4 * tens + 40 <= upper;
  if (floor >= 10 && lower <= 4 * tens != hasTensAbove) return tens + 10 * u64(hasTensAbove);
  const hasCeiling = 4 * floor + 4 <= upper;
  if (lower <= 4 * floor != hasCeiling) return floor + u64(hasCeiling);
  return floor + u64(center + (floor & 1) > 4 * floor + 2);
}
