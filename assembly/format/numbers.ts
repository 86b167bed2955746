// Writes finite floats as `formatNumber` and `toText` in src/io/batch/ do, in at most 32 bytes.
import { get } from "../shared/memory";
import { trimZeros, writeByte, writeInteger, writePadded, writeShortDecimal, ZERO } from "./digits";
import { exponent, findShortest } from "./shortest";

const PLUS: u32 = 43;
const MINUS: u32 = 45;
const LETTER_E: u32 = 101;
const POWERS_OF_TEN = memory.data<u64>([
  1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000, 1_000_000_000, 10_000_000_000, 100_000_000_000,
  1_000_000_000_000, 10_000_000_000_000, 100_000_000_000_000, 1_000_000_000_000_000, 10_000_000_000_000_000,
]);

function writeSign(output: usize, isNegative: bool): usize {
  store<u8>(output, <u8>MINUS);
  return output + usize(isNegative);
}

/** `decimals` is at most 14. */
export function writeFixed(output: usize, value: f64, decimals: i32, mark: u32): usize {
  const power = get<u64>(POWERS_OF_TEN, decimals);
  const scaled = abs(value) * <f64>(<i64>power);
  if (scaled >= 1e15) return writeShortest(output, value, mark, false);
  const digits = <u64>(<i64>(scaled + 0.5));
  output = inline.always(writeSign(output, (i32(value < 0) & i32(digits > 0)) != 0));
  if (digits < 100_000_000 && decimals < 8)
    return inline.always(writeShortDecimal(output, <u32>digits, decimals, mark));
  let whole = <u64>(<i64>abs(value));
  whole += u64(digits - whole * power >= power);
  output = writeInteger(output, whole);
  return decimals == 0 ? output : writePadded(writeByte(output, mark), digits - whole * power, decimals);
}

/** With `marksWholeNumbers`, 2 is written as 2.0. */
export function writeShortest(output: usize, value: f64, mark: u32, marksWholeNumbers: bool): usize {
  const size = abs(value);
  output = writeSign(output, value < 0);
  if (size > f64.MAX_SAFE_INTEGER || (size < 1e-6 && size > 0)) return writeExponential(output, size, mark);
  const whole = <u64>(<i64>size);
  output = writeInteger(output, whole);
  if (size == floor(size)) return marksWholeNumbers ? writeByte(writeByte(output, mark), ZERO) : output;
  const digits = findShortest(size);
  const fraction = digits - whole * get<u64>(POWERS_OF_TEN, min(-exponent, 16));
  return trimZeros(writePadded(writeByte(output, mark), fraction, -exponent));
}

function writeExponential(output: usize, size: f64, mark: u32): usize {
  let end = writeInteger(output + 1, findShortest(size));
  const power = exponent + <i32>(end - output) - 2;
  end = trimZeros(end);
  writeByte(writeByte(output, load<u8>(output + 1)), mark);
  if (end == output + 2) end--;
  return writeInteger(writeByte(writeByte(end, LETTER_E), power < 0 ? MINUS : PLUS), <u64>abs(power));
}
