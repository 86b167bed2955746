// Converts a range of an Arrow array to a vector.
import { Type } from "@uwdata/flechette";
import { range } from "../../../data/arrays.ts";
import { getNumberLayout } from "../../../preprocess/arrow-table.ts";
import { type Cell, type Literal, toJson, toText } from "../../batch/cell.ts";
import { CellVector, listCells, type Vector } from "../../batch/vector.ts";
import { checkRange, decodeVector, toView, utf8Decoder } from "../binary.ts";
import * as arrays from "./arrays.ts";
import type { ArrowArray, Dictionaries, StoredValue } from "./arrays.ts";
import { type ArrowType, STRING_TYPES, toFieldType, toStorageType } from "./types.ts";

const BOOLEANS = [false, true];
/** The cells of a dictionary's values, followed by null. */
const dictionaryCells = new WeakMap<readonly StoredValue[], Cell[]>();

/** A nested or binary value, whose text is computed on demand. */
class StoredLiteral implements Literal {
  readonly kind: "json" | "binary";
  readonly native: StoredValue;
  readonly #type: ArrowType;
  #text?: string;

  constructor(kind: "json" | "binary", type: ArrowType, native: StoredValue) {
    this.kind = kind;
    this.native = native;
    this.#type = type;
  }

  get text(): string {
    this.#text ??=
      this.kind === "json" ? formatNested(this.#type, this.native) : (this.native as Uint8Array).toBase64();
    return this.#text;
  }
}

function formatNested({ typeId, children, unit }: ArrowType, value: StoredValue): string {
  if (typeId === Type.Interval) return formatInterval(toView(value as Uint8Array), unit);
  const items = value as readonly StoredValue[];
  if (typeId === Type.Struct) {
    const cells = children.flatMap(({ type }, child) => toCells(type, [items[child]]));
    const names = children.map(({ name }) => name);
    return formatObject(names, cells);
  }
  if (typeId !== Type.Map) return `[${toCells(children[0].type, items).map(toJson).join()}]`;
  const listSide = (side: number) => items.map((entry) => (entry as StoredValue[] | null)?.[side] ?? null);
  const [keys, values] = children[0].type.children.map(({ type }, side) => toCells(type, listSide(side)));
  return formatObject(keys, values);
}

const formatObject = (keys: readonly Cell[], values: readonly Cell[]) =>
  `{${keys.map((key, index) => `${JSON.stringify(toText(key))}:${toJson(values[index])}`).join()}}`;

function formatInterval(view: DataView, unit = 0): string {
  if (unit === 0) return `{"months":${view.getInt32(0, true)}}`;
  const [first, second] = [view.getInt32(0, true), view.getInt32(4, true)];
  if (unit === 1) return `{"days":${first},"milliseconds":${second}}`;
  return `{"months":${first},"days":${second},"nanoseconds":${view.getBigInt64(8, true)}}`;
}

function toCells(type: ArrowType, values: readonly StoredValue[]): Cell[] {
  if (type.dictionary) return toCells(type.dictionary, values);
  if (getNumberLayout(type)) return listCells(readNumbers(type, arrays.encodeValues(type, values), 0, values.length));
  const { type: kind } = toFieldType(type);
  if (kind !== "json" && kind !== "binary") return values as Cell[];
  return values.map((value) => (value === null ? null : new StoredLiteral(kind, type, value)));
}

function readNumbers(type: ArrowType, array: ArrowArray, start: number, end: number): Vector {
  const stride = toStorageType(type).stride ?? 1;
  const stored = arrays.readRange(array.values, start * stride, end * stride);
  return decodeVector(getNumberLayout(type)!, stored, end - start, arrays.readValidity(array, start, end));
}

/** Decodes each distinct string once. */
function readStrings(type: ArrowType, array: ArrowArray, start: number, end: number): Vector {
  const cells: Cell[] = [null];
  const cellBytes: Uint8Array[] = [new Uint8Array(0)];
  const indices = new Int32Array(end - start);
  const indexByHash = new Map<number, number>();
  arrays.visitBytes(type, array, start, end, (row, bytes, from, to) => {
    let hash = to - from;
    for (let byte = Math.max(from, to - 32); byte < to; byte++) hash = Math.imul(hash ^ bytes[byte], 0x01000193);
    const index = indexByHash.get(hash >> 2) ?? 0;
    const candidate = cellBytes[index];
    let isEqual = index > 0 && candidate.length === to - from;
    for (let byte = from; isEqual && byte < to; byte++) isEqual = bytes[byte] === candidate[byte - from];
    indices[row] = isEqual ? index : cellBytes.push(bytes.subarray(from, to)) - 1;
    if (isEqual) return;
    indexByHash.set(hash >> 2, cells.length);
    cells.push(utf8Decoder.decode(cellBytes.at(-1)));
  });
  return new CellVector({ cells, indices });
}

export function readVector(
  type: ArrowType,
  array: ArrowArray,
  start: number,
  end: number,
  dictionaries: Dictionaries,
): Vector {
  if (STRING_TYPES.includes(type.typeId)) return readStrings(type, array, start, end);
  if (getNumberLayout(type)) return readNumbers(type, array, start, end);
  const isBoolean = type.typeId === Type.Bool;
  if (!type.dictionary && !isBoolean) {
    const cells = toCells(type, arrays.decodeValues(type, array, start, end, dictionaries));
    return new CellVector({ cells, indices: range(end - start) });
  }
  const values = isBoolean ? BOOLEANS : (dictionaries.get(type.id) ?? []);
  const isValid = arrays.readValidity(array, start, end);
  const keys = (isBoolean ? arrays.readBits : arrays.readIntegers)(array.values, start, end);
  const indices = new Int32Array(end - start).fill(values.length);
  for (let row = 0; row < indices.length; row++) {
    const key = typeof keys === "function" ? Number(keys(row)) : keys[row];
    if (isValid?.(row) !== false) indices[row] = checkRange("a dictionary index", key, values.length - 1);
  }
  const cells = dictionaryCells.getOrInsertComputed(values, () => [...toCells(type, values), null]);
  return new CellVector({ cells, indices });
}
