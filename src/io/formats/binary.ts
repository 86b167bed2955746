// What Parquet and Arrow share: bytes, errors, and the conversion of number vectors to and from stored numbers.
import { listOf } from "../../data/arrays.ts";
import { RarefitError, show } from "../../data/errors.ts";
import {
  decodeNumbers,
  FLOAT_ARRAYS,
  getUnit,
  type NumberLayout,
  SIGNED_ARRAYS,
} from "../../preprocess/stored-numbers.ts";
import { toText } from "../batch/cell.ts";
import { type Field, type FieldType, isNumericType, isTemporal } from "../batch/schema.ts";
import { DAY_MS } from "../batch/time.ts";
import { listCells, NumberVector, type Vector } from "../batch/vector.ts";
import { toNumberVector } from "../infer/cast.ts";
import { invalidFile } from "../limits.ts";

export type Range = readonly [min: bigint, max: bigint];

export interface ColumnLayout extends NumberLayout {
  readonly fieldType: FieldType;
  /** Of the stored integers, where it is narrower than `fieldType` and `byteWidth` imply. */
  readonly range?: Range;
}

const utf8Encoder = new TextEncoder();
export const utf8Decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export const hasNumbers = (fieldType: FieldType): boolean => isNumericType(fieldType) || isTemporal(fieldType);
export const toView = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
export const toBytes = (view: ArrayBufferView): Uint8Array =>
  new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
export const alignBytes = (bytes: Uint8Array): Uint8Array =>
  bytes.byteOffset % 8 === 0 ? bytes : new Uint8Array(bytes);

export function checkRange(name: string, value: number, max: number): number {
  if (!(value >= 0 && value <= max)) throw new Error(`${name} is ${value}, but must be from 0 to ${max}`);
  return value;
}

/** Libraries throw errors of any class on invalid input. */
export function toFileError(subject: string, error: unknown): RarefitError {
  if (error instanceof RarefitError) return error;
  const isInternal = error instanceof TypeError || error instanceof RangeError;
  return invalidFile(`${subject} cannot be read: ${isInternal ? "it is corrupt" : (error as Error).message}.`, error);
}

export function wrapErrors<T>(subject: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw toFileError(subject, error);
  }
}

export const createValueError = (column: string, actual: string): RarefitError =>
  new RarefitError("INVALID_OPTION", `The type of column ${show(column)} cannot hold ${actual}. Name the output .csv.`);

/** Without `isValid`, there are no nulls. */
export function decodeVector(
  layout: ColumnLayout,
  stored: ArrayBufferView,
  count: number,
  isValid?: (row: number) => boolean,
): NumberVector {
  const decoded = decodeNumbers(layout, stored, count);
  // Float64 values are a view of the source's bytes, which must not change.
  const values = isValid ? decoded.values.slice() : decoded.values;
  let nanFlags: Uint8Array | undefined;
  if (isValid || values.includes(NaN)) {
    for (let row = 0; row < count; row++) {
      if (isValid?.(row) === false) values[row] = NaN;
      else if (Number.isNaN(values[row])) (nanFlags ??= new Uint8Array(count))[row] = 1;
    }
  }
  return new NumberVector(layout.fieldType, values, { nanFlags, exact: decoded.exact });
}

export function getIntegerRange(bitWidth: number, isUnsigned?: boolean): Range {
  const count = 1n << BigInt(bitWidth);
  return isUnsigned ? [0n, count - 1n] : [-count / 2n, count / 2n - 1n];
}

function getRange({ fieldType, byteWidth, isUnsigned, range }: ColumnLayout): Range {
  if (range) return range;
  const [min, max] = getIntegerRange(8 * byteWidth, isUnsigned);
  // DuckDB stores infinite dates as plus and minus `max`.
  if (fieldType.type !== "decimal") return [fieldType.type === "integer" ? min : -max, max];
  const maxUnscaled = 10n ** BigInt(fieldType.precision!) - 1n;
  return [-maxUnscaled, maxUnscaled];
}

/** Applies the vector's rounding, and the scale of `layout`. Throws if a value from another format is out of range. */
export function castVector(input: Vector, field: Omit<Field, "header">, layout: ColumnLayout): NumberVector {
  const vector = toNumberVector(input, field);
  const { form, nanFlags, exact } = vector.storage;
  const { values } = form ? vector.readNumbers() : vector;
  if (!exact || field.native) return new NumberVector(layout.fieldType, values, { nanFlags, exact });
  const factor = 10n ** BigInt((layout.fieldType.scale ?? 0) - (field.scale ?? 0));
  const rescaled = factor === 1n ? exact : listOf(exact.length, (row) => exact[row] * factor);
  const [min, max] = getRange(layout);
  const isTooLarge = (integer: bigint, row: number) => (integer < min || integer > max) && Number.isFinite(values[row]);
  const row = rescaled.findIndex(isTooLarge);
  if (row >= 0) throw createValueError(field.name, toText(listCells(vector)[row]));
  return new NumberVector(layout.fieldType, values, { nanFlags, exact: rescaled });
}

/** For a vector from `castVector`. Clamps to the type's range, which a computed value may exceed. */
export function encodeVector(layout: ColumnLayout, vector: NumberVector): Uint8Array {
  const { fieldType, byteWidth } = layout;
  const { values, storage } = vector;
  if (fieldType.type === "float64") return toBytes(values);
  if (fieldType.type === "float32") return toBytes(new FLOAT_ARRAYS[byteWidth >> 2](values));
  const safeIntegers = storage.exact && byteWidth > 4 ? undefined : toSafeIntegers(layout, values);
  if (safeIntegers) return encodeIntegers(safeIntegers, byteWidth);

  const [min, max] = getRange(layout);
  const integers = vector.getExact();
  if (integers instanceof BigInt64Array && byteWidth === 8 && !layout.isUnsigned) return toBytes(integers);
  const wordCount = byteWidth / 8;
  const words = new BigInt64Array(values.length * wordCount);
  for (let row = 0; row < values.length; row++) {
    const integer = integers[row] < min ? min : integers[row] > max ? max : integers[row];
    for (let word = 0; word < wordCount; word++) words[row * wordCount + word] = integer >> BigInt(64 * word);
  }
  return toBytes(words);
}

/** Undefined if an integer is beyond 2^53. */
function toSafeIntegers(layout: ColumnLayout, values: Float64Array): Float64Array | undefined {
  const [min, max] = getRange(layout).map(Number);
  const { multiplier, divisor } = getUnit(layout);
  // Dates are whole days, and timestamps whole milliseconds.
  const isDate = layout.fieldType.type === "date";
  const isTimestamp = layout.fieldType.type === "timestamp";
  const integers = new Float64Array(values.length);
  for (let row = 0; row < values.length; row++) {
    const value = isDate
      ? Math.floor(values[row] / DAY_MS) * DAY_MS
      : isTimestamp
        ? Math.round(values[row])
        : values[row];
    const integer = multiplier === 1 ? Math.round(value * divisor) : Math.floor(value / multiplier);
    integers[row] = integer < min ? min : integer > max ? max : integer;
    if (Math.abs(integers[row]) > Number.MAX_SAFE_INTEGER) return undefined;
  }
  return integers;
}

/** Little-endian two's complement. `integers` must be below 2^53 in magnitude, and NaN is written as 0. */
export function encodeIntegers(integers: ArrayLike<number>, byteWidth: number): Uint8Array {
  if (byteWidth <= 4) return toBytes(new SIGNED_ARRAYS[byteWidth >> 1](integers));
  const wordCount = byteWidth >> 2;
  const words = new Int32Array(integers.length * wordCount);
  for (let index = 0, first = 0; index < integers.length; index++, first += wordCount) {
    words[first] = integers[index];
    words[first + 1] = Math.floor(integers[index] / 2 ** 32);
    for (let word = 2; word < wordCount; word++) words[first + word] = words[first + 1] >> 31;
  }
  return toBytes(words);
}

/** Concatenates bytes, and strings as UTF-8. Each offset is followed by `gapLength` zeros, and then by its value. */
export function joinValues(values: readonly (string | Uint8Array)[], gapLength = 0) {
  const getMaxLength = (value: string | Uint8Array) => gapLength + (typeof value === "string" ? 3 : 1) * value.length;
  const bytes = new Uint8Array(values.reduce((total, value) => total + getMaxLength(value), 0));
  const offsets = new Float64Array(values.length + 1);
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    const start = offsets[index] + gapLength;
    if (typeof value !== "string") bytes.set(value, start);
    offsets[index + 1] = start + (typeof value === "string" ? writeString(value, bytes, start) : value.length);
  }
  return { bytes: bytes.subarray(0, offsets[values.length]), offsets };
}

/** Returns the byte count. A call of `encodeInto` costs as much as copying dozens of ASCII characters. */
function writeString(text: string, bytes: Uint8Array, start: number): number {
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code > 127 || text.length > 64) return utf8Encoder.encodeInto(text, bytes.subarray(start)).written;
    bytes[start + index] = code;
  }
  return text.length;
}
