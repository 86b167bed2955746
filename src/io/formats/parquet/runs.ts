// Dictionary encoding, and the hybrid of run-length encoding and bit packing that holds its indices and the levels.
import { ByteWriter } from "hyparquet-writer/src/bytewriter.js";
import { readVarInt } from "hyparquet/src/thrift.js";
import { sum } from "../../../data/arrays.ts";
import { kernel } from "../../../wasm/generated/parquet.ts";
import { checkRange, encodeIntegers, toView } from "../binary.ts";

/** The values of a data page, or their indices into `dictionary`. */
export interface EncodedValues {
  readonly parts: readonly Uint8Array[];
  readonly dictionary?: { readonly count: number; readonly bytes: Uint8Array };
}

const MAX_DICTIONARY_COUNT = 1 << 16;
/** Numbers are stored as they are unless the first `SAMPLE_COUNT` have some duplicates. */
const SAMPLE_COUNT = 1 << 12;

export const getBitWidth = (maxValue: number): number => 32 - Math.clz32(maxValue);
export const countElements = (arrays: readonly ArrayLike<unknown>[]): number => sum(arrays.map(({ length }) => length));

/**
 * Returns a function that fills its argument with the next values, since a few bytes can hold millions of them. With
 * `isPacked`, `bytes` are a single bit-packed run without a header.
 */
export function createRunReader(bytes: Uint8Array, bitWidth: number, maxValue: number, isPacked = false) {
  // The padding allows a 32-bit load at the last byte.
  const padded = new Uint8Array(bytes.length + 4);
  padded.set(bytes);
  const reader = { view: toView(padded), offset: isPacked ? bytes.length : 0 };
  checkRange("a bit width", bitWidth, 32);
  const run = { length: isPacked ? 8 * bytes.length : 0, bitOffset: 0, stride: bitWidth };
  // No dictionary has more than 2^25 entries, so one load covers a value at any bit offset.
  const mask = (1 << Math.min(bitWidth, 25)) - 1;

  /** Returns the largest value. */
  function unpackBits(values: Uint8Array | Int32Array, start: number, end: number): number {
    const { view } = reader;
    const { stride } = run;
    let bitOffset = run.bitOffset | 0;
    let largest = 0;
    for (let index = start; index < end; index++) {
      const value = (view.getInt32(bitOffset >>> 3, true) >> (bitOffset & 7)) & mask;
      values[index] = value;
      if (value > largest) largest = value;
      bitOffset = (bitOffset + stride) | 0;
    }
    run.bitOffset = bitOffset;
    return largest;
  }

  return <T extends Uint8Array | Int32Array>(values: T): T => {
    for (let start = 0; start < values.length;) {
      if (run.length === 0) {
        if (reader.offset >= bytes.length) throw new Error("a page has fewer values than it declares");
        const header = readVarInt(reader);
        // A repeated value is read as a packed run with a stride of 0.
        run.stride = header & 1 ? bitWidth : 0;
        run.length = (header >>> 1) * (header & 1 ? 8 : 1);
        run.bitOffset = 8 * reader.offset;
        reader.offset += header & 1 ? (header >>> 1) * bitWidth : (bitWidth + 7) >> 3;
      }
      const count = Math.min(values.length - start, run.length);
      const isLongRun = run.stride === 0 && count > 64;
      checkRange("a level or index", unpackBits(values, start, start + (isLongRun ? 1 : count)), maxValue);
      if (isLongRun) values.fill(values[start], start, start + count);
      run.length -= count;
      start += count;
    }
    return values;
  };
}

/** A single run: repeated if all `values` are equal, and otherwise bit-packed. */
export function encodeRuns(values: Int32Array | Uint8Array, maxValue: number): Uint8Array[] {
  const bitWidth = getBitWidth(maxValue);
  let equalCount = 1;
  while (equalCount < values.length && values[equalCount] === values[0]) equalCount++;
  const isConstant = equalCount === values.length;
  const header = new ByteWriter(8);
  header.appendVarInt(isConstant ? 2 * values.length : 2 * Math.ceil(values.length / 8) + 1);
  const body = isConstant
    ? encodeIntegers([values[0]], 4).subarray(0, (bitWidth + 7) >> 3)
    : packBits(values, bitWidth);
  return [header.getBytes(), body];
}

export function encodeIndices(indices: Int32Array, entryCount: number): Uint8Array[] {
  const maxIndex = Math.max(1, entryCount - 1);
  return [Uint8Array.of(getBitWidth(maxIndex)), ...encodeRuns(indices, maxIndex)];
}

/** Pads to a multiple of 8 values. */
export function packBits(values: Int32Array | Uint8Array, bitWidth: number): Uint8Array {
  return kernel.borrowSync(({ wasm, heap }) => {
    const output = heap.zeros(Uint8Array, Math.ceil(values.length / 8) * bitWidth);
    wasm.packBits(output.pointer, heap.copy(Int32Array, values).pointer, values.length, bitWidth);
    return output.view().slice();
  });
}

/** `parts` are numbers in PLAIN encoding. They stay so if they are wider than 8 bytes or have too few duplicates. */
export function buildDictionary(parts: readonly Uint8Array[], byteWidth: number): EncodedValues {
  if (byteWidth === 0 || byteWidth > 8) return { parts };
  return kernel.borrowSync(({ wasm, heap }) => {
    const totalCount = countElements(parts) / byteWidth;
    const input = heap.reserve(Uint8Array, totalCount * byteWidth);
    const indices = heap.reserve(Int32Array, totalCount);
    const entries = heap.reserve(Uint8Array, MAX_DICTIONARY_COUNT * byteWidth);
    function build(count: number, maxEntryCount: number): number {
      const table = heap.reserve(Int32Array, 4 * maxEntryCount + 2).pointer;
      for (let index = 0, offset = 0; offset < count * byteWidth; offset += parts[index++].length)
        input.view().set(parts[index], offset);
      return wasm.buildDictionary(
        entries.pointer,
        indices.pointer,
        table,
        input.pointer,
        count,
        byteWidth,
        maxEntryCount,
      );
    }
    if (totalCount > SAMPLE_COUNT && build(SAMPLE_COUNT, SAMPLE_COUNT - 16) < 0) return { parts };
    const count = build(totalCount, Math.min(MAX_DICTIONARY_COUNT, totalCount >> 1));
    if (count <= 0) return { parts };
    const dictionary = { count, bytes: entries.view().slice(0, count * byteWidth) };
    return { dictionary, parts: encodeIndices(indices.view(), count) };
  });
}
