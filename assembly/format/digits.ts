// Each function writes at `output`, may overwrite 8 bytes beyond its result, and returns the address after the result.

export const ZERO: u8 = 48;
const ZEROS: u64 = 0x3030_3030_3030_3030;
const EIGHT_DIGITS: u64 = 100_000_000;

export function writeByte(output: usize, byte: u32): usize {
  store<u8>(output, <u8>byte);
  return output + 1;
}

/** One digit in each byte, the leading one in the lowest. Each step halves all lanes with one multiplication. */
function spreadDigits(value: u32): u64 {
  const quads = <u64>(value / 10_000) | ((<u64>(value % 10_000)) << 32);
  const hundreds = ((quads * 10_486) >> 20) & 0x7f_0000_007f;
  const pairs = hundreds | ((quads - 100 * hundreds) << 16);
  const tens = ((pairs * 103) >> 10) & 0x000f_000f_000f_000f;
  return tens | ((pairs - 10 * tens) << 8);
}

function writeBlock(output: usize, value: u64, digitCount: i32): usize {
  store<u64>(output, (inline.always(spreadDigits(<u32>value)) | ZEROS) >> <u64>(64 - 8 * digitCount));
  return output + digitCount;
}

/** Exactly `digitCount` digits, from 1 to 24. */
export function writePadded(output: usize, value: u64, digitCount: i32): usize {
  if (digitCount <= 8) return inline.always(writeBlock(output, value, digitCount));
  const high = value / EIGHT_DIGITS;
  if (digitCount > 16) output = writeBlock(output, high / EIGHT_DIGITS, digitCount - 16);
  output = writeBlock(output, high % EIGHT_DIGITS, min(digitCount - 8, 8));
  return writeBlock(output, value - high * EIGHT_DIGITS, 8);
}

export function writeInteger(output: usize, value: u64): usize {
  if (value < 10) return writeByte(output, ZERO + <u32>value);
  if (value >= EIGHT_DIGITS) return writeBlock(writeInteger(output, value / EIGHT_DIGITS), value % EIGHT_DIGITS, 8);
  const digits = inline.always(spreadDigits(<u32>value));
  const zeroBits = ctz(digits) & 56;
  store<u64>(output, (digits | ZEROS) >> zeroBits);
  return output + 8 - <usize>(zeroBits >> 3);
}

/** `value` has at most 8 digits, of which the last `decimals`, from 0 to 7, follow the mark. */
export function writeShortDecimal(output: usize, value: u32, decimals: i32, mark: u32): usize {
  const digits = inline.always(spreadDigits(value));
  const zeroCount = min(<i32>ctz(digits) >> 3, 7 - decimals);
  store<u64>(output, (digits | ZEROS) >> <u64>(8 * zeroCount));
  output += 8 - decimals - zeroCount;
  store<u8>(output, <u8>mark);
  store<u64>(output, (digits | ZEROS) >> <u64>(64 - 8 * decimals), 1);
  return output + decimals + i32(decimals > 0);
}

export function trimZeros(end: usize): usize {
  while (load<u8>(end - 1) == ZERO) end--;
  return end;
}
