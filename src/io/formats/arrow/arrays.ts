// Converts a range of an Arrow array to its stored values and back. flechette's accessors round and its builders lack
// views, so neither could copy every type exactly.
import { Type } from "@uwdata/flechette";
import { concatenate, listOf } from "../../../data/arrays.ts";
import { decodeNumbers } from "../../../preprocess/stored-numbers.ts";
import { checkRange, encodeIntegers, joinValues, toView, utf8Decoder } from "../binary.ts";
import { type ArrowType, isView, STRING_TYPES, toStorageType } from "./types.ts";

type Buffers = Record<"validity" | "values" | "offsets", Uint8Array>;
/** The members of flechette's batches. Each type has some of them. */
export type ArrowArray = Buffers & { length: number; nullCount: number; children: ArrowArray[]; data: Uint8Array[] };

/** Lists and structs are arrays, typed or not. Decimals and intervals are bytes. */
export type StoredValue = null | boolean | number | bigint | string | Uint8Array | readonly StoredValue[];
/** By dictionary id. */
export type Dictionaries = ReadonlyMap<number, readonly StoredValue[]>;
/** Returns the index of a value in the dictionary of `type`. */
export type GetIndex = (type: ArrowType, value: StoredValue) => number;

/** Nulls occupy no bytes, so the file's size does not bound their number. */
const MAX_VALUE_COUNT = 1 << 25;

/** For message bodies that stay in the file: reads the bytes that an offset into the placeholder stands for. */
export const placeholderReaders = new WeakMap<ArrayBufferLike, (offset: number, length: number) => Uint8Array>();

export function readRange<T extends Uint8Array>(buffer: T, start: number, end: number): T {
  if (!(start >= 0 && start <= end && end <= buffer.length)) throw new Error("an offset is out of bounds");
  const view = buffer.subarray(start, end) as T;
  const bytes = placeholderReaders.get(view.buffer)?.(view.byteOffset, view.byteLength);
  return bytes ? Reflect.construct(view.constructor, [bytes.buffer, bytes.byteOffset, view.length]) : view;
}

export function readBits(bitmap: Uint8Array, start: number, end: number): (index: number) => boolean {
  const bytes = readRange(bitmap, Math.floor(start / 8), Math.ceil(end / 8));
  const shift = start % 8;
  return (index) => (bytes[(index + shift) >> 3] & (1 << ((index + shift) & 7))) !== 0;
}

/** Undefined if there are no nulls. */
export const readValidity = ({ nullCount, validity }: ArrowArray, start: number, end: number) =>
  nullCount > 0 && validity ? readBits(validity, start, end) : undefined;

export function readIntegers(buffer: Uint8Array, start: number, end: number): Float64Array {
  const integers = readRange(buffer, start, end);
  if (integers.BYTES_PER_ELEMENT < 8) return new Float64Array(integers);
  return decodeNumbers({ fieldType: { type: "integer" }, byteWidth: 8 }, integers, end - start).values;
}

function readOffsets(type: ArrowType, array: ArrowArray, start: number, end: number): Float64Array {
  const stride = isView(type) ? 16 : type.stride;
  const offsets = type.offsets ? readIntegers(array.offsets, start, end + 1) : new Float64Array(end - start + 1);
  for (let index = 0; index < offsets.length; index++) {
    if (!type.offsets) offsets[index] = (start + index) * stride;
    else if (index > 0 && offsets[index] < offsets[index - 1]) throw new Error("an offset is out of bounds");
  }
  return offsets;
}

/** Calls `visit` with the bytes of each string or binary value that is not null. `index` counts from `start`. */
export function visitBytes(
  type: ArrowType,
  array: ArrowArray,
  start: number,
  end: number,
  visit: (index: number, bytes: Uint8Array, from: number, to: number) => void,
): void {
  const isValid = readValidity(array, start, end);
  const offsets = readOffsets(type, array, start, end);
  const bytes = readRange(array.values, offsets[0], offsets[end - start]);
  const views = isView(type) && toView(bytes);
  const isBuffered = !placeholderReaders.has(array.values.buffer);
  for (let index = 0; index < end - start; index++) {
    if (isValid?.(index) === false) continue;
    const from = offsets[index] - offsets[0];
    const length = views ? views.getUint32(from, true) : offsets[index + 1] - offsets[index];
    if (!views) visit(index, bytes, from, from + length);
    else if (length <= 12) visit(index, bytes, from + 4, from + 4 + length);
    else {
      const data = array.data[views.getUint32(from + 8, true)];
      const offset = views.getUint32(from + 12, true);
      if (isBuffered && offset + length <= data.length) visit(index, data, offset, offset + length);
      else visit(index, readRange(data, offset, offset + length), 0, length);
    }
  }
}

/** The result keeps no reference to the array's buffers. */
export function decodeValues(
  type: ArrowType,
  array: ArrowArray,
  start: number,
  end: number,
  dictionaries: Dictionaries,
): StoredValue[] {
  const { typeId, children } = type;
  const count = end - start;
  if (!(start >= 0 && count >= 0 && end <= array.length && count <= MAX_VALUE_COUNT))
    throw new Error("a length is out of bounds");
  if (count === 0 || typeId === Type.Null) return listOf(count, () => null);
  const isValid = readValidity(array, start, end);
  const listValues = (getValue: (index: number) => StoredValue) =>
    listOf(count, (index) => (isValid?.(index) === false ? null : getValue(index)));
  const decodeChild = (child: number, from: number, to: number) =>
    decodeValues(children[child].type, array.children[child], from, to, dictionaries);
  if (typeId === Type.Bool) return listValues(readBits(array.values, start, end));
  if (typeId === Type.Dictionary) {
    const indices = readIntegers(array.values, start, end);
    const dictionary = dictionaries.get(type.id) ?? [];
    return listValues((index) => dictionary[checkRange("a dictionary index", indices[index], dictionary.length - 1)]);
  }
  if (typeId === Type.Struct) {
    const columns = children.map((_, child) => decodeChild(child, start, end));
    return listValues((index) => columns.map((column) => column[index]));
  }
  if (children) {
    const offsets = readOffsets(type, array, start, end);
    const [{ type: itemType }] = children;
    const [itemArray] = array.children;
    // A list of numbers without nulls, such as an embedding, stays a typed array.
    const isTyped = itemArray.nullCount === 0 && itemType.values && toStorageType(itemType) === itemType;
    const from = offsets[0];
    const items = isTyped ? readRange(itemArray.values, from, offsets[count]) : decodeChild(0, from, offsets[count]);
    return listValues((index) => items.slice(offsets[index] - from, offsets[index + 1] - from));
  }
  const storageType = toStorageType(type);
  if (storageType.values) {
    const values = readRange(array.values, start, end);
    return listValues((index) => values[index]);
  }
  const values = listValues(() => null);
  const isString = STRING_TYPES.includes(typeId);
  visitBytes(storageType, array, start, end, (index, bytes, from, to) => {
    values[index] = isString ? utf8Decoder.decode(bytes.subarray(from, to)) : bytes.slice(from, to);
  });
  return values;
}

function packBits(count: number, isSet: (index: number) => boolean): [bitmap: Uint8Array, unsetCount: number] {
  const bitmap = new Uint8Array(Math.ceil(count / 8));
  let unsetCount = 0;
  for (let index = 0; index < count; index++) {
    if (isSet(index)) bitmap[index >> 3] |= 1 << (index & 7);
    else unsetCount++;
  }
  return [bitmap, unsetCount];
}

/** Without `isValid`, there are no nulls. */
export function createArray(length: number, members: object, isValid?: (index: number) => boolean): ArrowArray {
  const [validity, nullCount] = isValid ? packBits(length, isValid) : [undefined, 0];
  return { length, nullCount, validity: nullCount > 0 ? validity : new Uint8Array(0), ...members } as ArrowArray;
}

function encodeBytes(type: ArrowType, values: readonly (string | Uint8Array | null)[]): object {
  const nullBytes = new Uint8Array(type.stride ?? 0);
  const { bytes, offsets } = joinValues(values.map((value) => value ?? nullBytes));
  if (!isView(type)) return { values: bytes, offsets: encodeOffsets(type, offsets) };
  // A view is a length, and then up to 12 bytes, or else 4 bytes, a buffer's index and an offset.
  const words = new Int32Array(4 * values.length);
  const views = new Uint8Array(words.buffer);
  let dataLength = 0;
  for (let index = 0; index < values.length; index++) {
    const from = offsets[index];
    const length = offsets[index + 1] - from;
    words[4 * index] = length;
    for (let byte = 0; byte < (length > 12 ? 4 : length); byte++) views[16 * index + 4 + byte] = bytes[from + byte];
    if (length <= 12) continue;
    words[4 * index + 3] = dataLength;
    bytes.copyWithin(dataLength, from, from + length);
    dataLength += length;
  }
  return { values: views, data: [bytes.subarray(0, dataLength)] };
}

const encodeOffsets = (type: ArrowType, offsets: ArrayLike<number>) =>
  type.offsets && encodeIntegers(offsets, type.offsets.BYTES_PER_ELEMENT);

/** The inverse of `decodeValues`. */
export function encodeValues(type: ArrowType, values: readonly StoredValue[], getIndex?: GetIndex): ArrowArray {
  const { typeId, children } = type;
  const { length } = values;
  const lists = values as readonly (readonly StoredValue[] | null)[];
  const withValidity = (members: object) => createArray(length, members, (index) => values[index] !== null);
  if (typeId === Type.Null) return withValidity({});
  if (typeId === Type.Bool) return withValidity({ values: packBits(length, (index) => values[index] === true)[0] });
  if (typeId === Type.Dictionary) {
    const indices = values.map((value) => (value === null ? 0 : getIndex!(type, value)));
    return withValidity({ values: encodeIntegers(indices, type.indices.bitWidth! / 8) });
  }
  if (typeId === Type.Struct) {
    const listMembers = (child: number) => lists.map((list) => list?.[child] ?? null);
    return withValidity({
      children: children.map((field, child) => encodeValues(field.type, listMembers(child), getIndex)),
    });
  }
  if (children) {
    const nullList = listOf(type.stride ?? 0, () => null);
    const offsets = [0];
    for (const list of lists) offsets.push(offsets.at(-1)! + (list ?? nullList).length);
    const parts = lists.map((list) => list ?? nullList).filter((list) => list.length > 0);
    const listItems = () => parts.flatMap((list) => [...list]);
    const items =
      parts.length > 0 && parts.every((list) => ArrayBuffer.isView(list))
        ? createArray(offsets[length], { values: concatenate(parts as never) })
        : encodeValues(children[0].type, listItems(), getIndex);
    return withValidity({ offsets: encodeOffsets(type, offsets), children: [items] });
  }
  const storageType = toStorageType(type);
  if (!storageType.values) return withValidity(encodeBytes(storageType, values as (string | Uint8Array | null)[]));
  const numbers = new storageType.values(length);
  for (let index = 0; index < length; index++) if (values[index] !== null) numbers[index] = values[index] as number;
  return withValidity({ values: numbers });
}
