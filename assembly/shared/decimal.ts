// What the parsers of decimal numbers share.
import { get } from "./memory";

export const MAX_POWER = 22;
/** All exact. */
const POWERS_OF_TEN = memory.data<f64>([
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
  1e21, 1e22,
]);
const INTEGER_POWERS = memory.data<u32>([1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000]);

/** It overflows beyond 19 digits. */
export let digits: u64 = 0;

export function getPowerOfTen(power: i32): f64 {
  return get<f64>(POWERS_OF_TEN, power);
}

/** Sets `digits` to the integer at `address`, and returns the address after it. */
export function readDigits(address: usize): usize {
  digits = 0;
  return appendDigits(address);
}

/** Appends the digits at `address` to `digits`, eight at a time, and returns the address after them. */
export function appendDigits(address: usize): usize {
  while (true) {
    let word = load<u64>(address) ^ 0x3030_3030_3030_3030;
    const count = ctz(((word + 0x7676_7676_7676_7676) | word) & 0x8080_8080_8080_8080) >> 3;
    if (count == 0) return address;
    word <<= 64 - 8 * count;
    word = (word * 10 + (word >> 8)) & 0x00ff_00ff_00ff_00ff;
    word = (word * 100 + (word >> 16)) & 0x0000_ffff_0000_ffff;
    digits = digits * <u64>get<u32>(INTEGER_POWERS, <i32>count) + ((word * 10_000 + (word >> 32)) & 0xffff_ffff);
    address += <usize>count;
    if (count < 8) return address;
  }
}

/** `dividend` - `quotient` * `power`, with Dekker's exact product. */
export function computeRemainder(dividend: u64, quotient: f64, power: f64): f64 {
  const rounded = <f64>dividend;
  const product = quotient * power;
  const a = getUpperHalf(quotient);
  const b = getUpperHalf(power);
  const error = a * b - product + a * (power - b) + (quotient - a) * b + (quotient - a) * (power - b);
  return rounded - product - error + <f64>(<i64>(dividend - <u64>rounded));
}

function getUpperHalf(value: f64): f64 {
  const scaled = 134_217_729 * value;
  return scaled - (scaled - value);
}
