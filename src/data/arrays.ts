import { RarefitError } from "./errors.ts";

export type FloatArray = Float64Array | Float32Array;
export type NumberArray =
  | FloatArray
  | Int32Array
  | Uint32Array
  | Int16Array
  | Uint16Array
  | Int8Array
  | Uint8Array
  | Uint8ClampedArray;

export function isNumberArray(value: unknown): value is NumberArray {
  return ArrayBuffer.isView(value) && /^\[object (Float|Int|Uint)\d+(Clamped)?Array]$/.test(typeTag(value));
}

export function isFloatArray(value: unknown): value is FloatArray {
  return /^\[object Float(32|64)Array]$/.test(typeTag(value));
}

export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || isNumberArray(value);
}

// Unlike instanceof, this knows arrays from another frame or test sandbox.
function typeTag(value: unknown): string {
  return Object.prototype.toString.call(value);
}

export function showBytes(bytes: number): string {
  return bytes < 1e9 ? `${Math.ceil(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

/** `new Type(length)` for lengths that users control, where failure must be a RarefitError. */
export function allocate<T>(Type: { new (length: number): T; BYTES_PER_ELEMENT: number }, length: number): T {
  try {
    return new Type(length);
  } catch (cause) {
    const size = showBytes(length * Type.BYTES_PER_ELEMENT);
    throw new RarefitError("OUT_OF_MEMORY", `Could not allocate ${size}. Work on the data in batches.`, { cause });
  }
}

/** Zeros, in the same type of array as `model`. */
export function allocateLike<T extends NumberArray>(model: T, length: number): T {
  return allocate(model.constructor as { new (length: number): T; BYTES_PER_ELEMENT: number }, length);
}

/** 0, 1, ..., length - 1. */
export function range(length: number): Int32Array {
  const indices = allocate(Int32Array, length);
  for (let index = 0; index < length; index++) indices[index] = index;
  return indices;
}

/** The indices below `length` that pass `test`. */
export function indicesWhere(length: number, test: (index: number) => boolean): Int32Array {
  const indices = new Int32Array(length);
  let count = 0;
  for (let index = 0; index < length; index++) if (test(index)) indices[count++] = index;
  return indices.subarray(0, count);
}

/** The items that pass `test`. Several times faster than a typed array's own filter. */
export function itemsWhere(items: Int32Array, test: (item: number, place: number) => boolean): Int32Array {
  const passed = new Int32Array(items.length);
  let count = 0;
  for (let place = 0; place < items.length; place++) if (test(items[place], place)) passed[count++] = items[place];
  return passed.subarray(0, count);
}

/** The items that are not among `others`. All must be below `length`. */
export function itemsExcept(items: Int32Array, others: Int32Array, length: number): Int32Array {
  const isOther = flagsAt(length, others);
  return itemsWhere(items, (item) => isOther[item] === 0);
}

/** `length` flags, which are 1 at `indices`. */
export function flagsAt(length: number, indices: Int32Array): Uint8Array {
  const flags = new Uint8Array(length);
  for (let place = 0; place < indices.length; place++) flags[indices[place]] = 1;
  return flags;
}

/** For each index below `length`, its place in `indices`, or -1. */
export function placesOf(indices: Int32Array, length: number): Int32Array {
  const places = new Int32Array(length).fill(-1);
  for (let place = 0; place < indices.length; place++) places[indices[place]] = place;
  return places;
}

/** The `count` items with the lowest scores, in their given order. Ties go to the earlier item. */
export function lowestScoring(items: Int32Array, scores: Float64Array, count: number): Int32Array {
  if (count >= items.length) return items;
  const sorted = scores.toSorted();
  const cut = sorted[count - 1];
  let tied = count - sorted.indexOf(cut);
  return itemsWhere(items, (_, place) => scores[place] < cut || (scores[place] === cut && tied-- > 0));
}

/** The items at `indices`, in the same type of array as `items`. */
export function pick<T extends ArrayLike<unknown>>(items: T, indices: ArrayLike<number>): T {
  if (isNumberArray(items)) {
    const picked = allocateLike(items, indices.length);
    for (let place = 0; place < indices.length; place++) picked[place] = items[indices[place]];
    return picked;
  }
  return listOf(indices.length, (place) => items[indices[place]]) as unknown as T;
}

/** Several times faster than Array.from with a callback. */
export function listOf<T>(length: number, item: (index: number) => T): T[] {
  const items: T[] = [];
  items.length = length;
  for (let index = 0; index < length; index++) items[index] = item(index);
  return items;
}

export function concatenate<T extends NumberArray>(parts: readonly T[]): T {
  const joined = allocateLike(parts[0], sum(parts.map((part) => part.length)));
  let offset = 0;
  for (const part of parts) {
    joined.set(part, offset);
    offset += part.length;
  }
  return joined;
}

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let index = 0; index < values.length; index++) total += values[index];
  return total;
}

/** The place of the first largest of `count` values from `start` on, counted from `start`. */
export function argMax(values: ArrayLike<number>, start = 0, count = values.length): number {
  let best = 0;
  for (let index = 1; index < count; index++) if (values[start + index] > values[start + best]) best = index;
  return best;
}

export function argMin(values: ArrayLike<number>): number {
  let best = 0;
  for (let index = 1; index < values.length; index++) if (values[index] < values[best]) best = index;
  return best;
}
