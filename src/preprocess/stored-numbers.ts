// Numbers as Arrow and Parquet store them: little-endian floats, and integers that count a unit.
import { listOf } from "../data/arrays.ts";

export interface NumberLayout {
  /** A numeric or temporal `FieldType` of src/io. */
  readonly fieldType: { readonly type: string; readonly scale?: number };
  /** A date of 4 bytes counts days, and one of 8 bytes milliseconds. */
  readonly byteWidth: number;
  readonly isUnsigned?: boolean;
}

/** By `byteWidth` / 4, rounded down. */
export const FLOAT_ARRAYS = [Float16Array, Float32Array, Float64Array];
/** By `byteWidth` / 2, rounded down. */
export const SIGNED_ARRAYS = [Int8Array, Int16Array, Int32Array];
const UNSIGNED_ARRAYS = [Uint8Array, Uint16Array, Uint32Array];

/** A value is its stored integer times `multiplier`, divided by `divisor`. */
export function getUnit({ fieldType: { type, scale = 0 }, byteWidth }: NumberLayout) {
  const power = Number(`1e${scale}`);
  if (type === "timestamp")
    return scale === 0 ? { multiplier: 1000, divisor: 1 } : { multiplier: 1, divisor: power / 1000 };
  if (type === "duration") return { multiplier: 1, divisor: 86_400 * power };
  return { multiplier: type === "date" && byteWidth === 4 ? 86_400_000 : 1, divisor: power };
}

/**
 * Dates and timestamps become milliseconds, and durations days. Float64 values are not copied. `exact` has the stored
 * integers if `values` do not determine them.
 */
export function decodeNumbers(
  layout: NumberLayout,
  stored: ArrayBufferView,
  count: number,
): { values: Float64Array; exact?: BigInt64Array | bigint[] } {
  const { fieldType, byteWidth, isUnsigned } = layout;
  const { buffer, byteOffset } = stored as ArrayBufferView<ArrayBuffer>;
  if (fieldType.type.startsWith("float")) {
    const floats = new FLOAT_ARRAYS[byteWidth >> 2](buffer, byteOffset, count);
    return { values: floats instanceof Float64Array ? floats : new Float64Array(floats) };
  }
  if (fieldType.type === "integer" && byteWidth < 8) {
    const integers = new (isUnsigned ? UNSIGNED_ARRAYS : SIGNED_ARRAYS)[byteWidth >> 1](buffer, byteOffset, count);
    return { values: new Float64Array(integers) };
  }
  const wordCount = byteWidth / 4;
  const words = new Int32Array(buffer, byteOffset, count * wordCount);
  const values = new Float64Array(count);
  if (scaleWords(layout, words, values)) return { values };
  if (byteWidth === 8 && fieldType.type !== "decimal") {
    const integers = new BigInt64Array(buffer, byteOffset, count);
    return { values, exact: isUnsigned ? Array.from(integers, (integer) => BigInt.asUintN(64, integer)) : integers };
  }
  const exact = listOf(count, (row) => {
    const rowWords = words.subarray(row * wordCount, (row + 1) * wordCount);
    const unsigned = rowWords.reduceRight((integer, word) => (integer << 32n) | BigInt(word >>> 0), 0n);
    return BigInt.asIntN(8 * byteWidth, unsigned);
  });
  return { values: Float64Array.from(exact, (unscaled) => Number(`${unscaled}e${-fieldType.scale!}`)), exact };
}

/** Fills `values` without creating a BigInt for each. Returns whether they determine the integers. */
function scaleWords(layout: NumberLayout, words: Int32Array, values: Float64Array): boolean {
  const { type, scale = 0 } = layout.fieldType;
  const { multiplier, divisor } = getUnit(layout);
  const wordCount = layout.byteWidth >> 2;
  const isTimestamp = type === "timestamp";
  // Beyond 2^50, dividing and multiplying again may change the last digit.
  const maxHigh = isTimestamp || divisor === 1 ? 2 ** 21 - 1 : 2 ** 18;
  let isExact = scale >= 0 && scale <= 22;
  for (let row = 0, first = 0; row < values.length; row++, first += wordCount) {
    const low = words[first] >>> 0;
    const signedHigh = wordCount === 1 ? words[first] >> 31 : words[first + 1];
    const high = layout.isUnsigned ? signedHigh >>> 0 : signedHigh;
    // Dividing the high word first keeps whole milliseconds exact in nanosecond timestamps, which exceed 2^53.
    const quotient = isTimestamp ? Math.trunc(high / divisor) : 0;
    const remainder = (((high - quotient * divisor) * 2 ** 32 + low) * multiplier) / divisor;
    values[row] = quotient * 2 ** 32 * multiplier + remainder;
    if (Math.abs(high) >= maxHigh || (isTimestamp && !Number.isInteger(remainder))) isExact = false;
    for (let word = 2; word < wordCount; word++) if (words[first + word] !== high >> 31) isExact = false;
  }
  return isExact;
}
