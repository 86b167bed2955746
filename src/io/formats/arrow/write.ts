import { Type } from "@uwdata/flechette";
import { pick, sum } from "../../../data/arrays.ts";
import { getNumberLayout } from "../../../preprocess/arrow-table.ts";
import type { RowBatch } from "../../batch/batch.ts";
import { type Cell, type Literal, toJson, toText } from "../../batch/cell.ts";
import type { Field } from "../../batch/schema.ts";
import type { Vector } from "../../batch/vector.ts";
import type { RandomAccess } from "../../bytes/source.ts";
import * as binary from "../binary.ts";
import type { BatchWriter, OutputSchema } from "../format.ts";
import { type ArrowArray, createArray, decodeValues, encodeValues, type GetIndex, type StoredValue } from "./arrays.ts";
import { BLOCK_BYTES, encodeTable, getEnd, type Message, readFooter, readStream } from "./messages.ts";
import type { NativeSchema } from "./read.ts";
import * as types from "./types.ts";
import type { ArrowField, ArrowType } from "./types.ts";

function encodeNumbers(type: ArrowType, field: Field, input: Vector): ArrowArray {
  const range = type.typeId === Type.Time ? ([0n, 86_400n * 1000n ** BigInt(type.unit!) - 1n] as const) : undefined;
  const layout = { ...getNumberLayout(type)!, range };
  const vector = binary.castVector(input, field, layout);
  const { values, storage } = vector;
  const isValid = (row: number) => !Number.isNaN(values[row]) || storage.nanFlags?.[row] === 1;
  const members = { values: binary.encodeVector(layout, vector) };
  return createArray(values.length, members, values.includes(NaN) ? isValid : undefined);
}

function toStoredValue(cell: Cell, { type, native }: Field): StoredValue {
  if (cell === null || type === "boolean") return cell as StoredValue;
  if (type !== "json" && type !== "binary") return toText(cell);
  if (native) return (cell as Literal).native as StoredValue;
  return type === "json" ? toJson(cell) : Uint8Array.fromBase64(toText(cell));
}

function encodeColumn(type: ArrowType, field: Field, vector: Vector, getIndex: GetIndex): ArrowArray {
  if (binary.hasNumbers(field)) {
    const { dictionary } = type;
    const array = encodeNumbers(dictionary ?? type, field, vector);
    if (!dictionary) return array;
    const ArrayType = types.toStorageType(dictionary).values ?? Uint8Array;
    const values = new ArrayType(array.values.buffer, array.values.byteOffset);
    return encodeValues(type, decodeValues(dictionary, { ...array, values }, 0, array.length, new Map()), getIndex);
  }
  const { cells, indices } = vector.readCells();
  const values = cells.map((cell) => toStoredValue(cell, field));
  if (!types.isView(type)) return encodeValues(type, pick(values, indices), getIndex);
  // The views of equal values share their bytes.
  const { values: distinctViews, data } = encodeValues(type, values);
  const words = new Int32Array(distinctViews.buffer);
  const views = new Int32Array(4 * indices.length);
  for (let word = 0; word < views.length; word++) views[word] = words[4 * indices[word >> 2] + (word & 3)];
  return createArray(indices.length, { values: views, data }, (row) => values[indices[row]] !== null);
}

function createDictionary({ indices }: ArrowType, initialValues: readonly StoredValue[], name: string) {
  const values: StoredValue[] = [];
  const indexByKey = new Map<unknown, number>();
  const maxCount = 2 ** (indices.bitWidth! - Number(indices.signed));
  const replaceBigInt = (_: string, item: unknown) => (typeof item === "bigint" ? `${item}` : item);
  function getIndex(value: StoredValue): number {
    const key = typeof value === "object" && value ? JSON.stringify(value, replaceBigInt) : value;
    const index = indexByKey.getOrInsert(key, values.length);
    if (index === maxCount) throw binary.createValueError(name, `more than ${maxCount} distinct values`);
    if (index === values.length) values.push(value);
    return index;
  }
  // This keeps the order of the levels, and the unused ones.
  initialValues.forEach(getIndex);
  return { values, getIndex };
}

const toFile = (bytes: Uint8Array): RandomAccess => ({ size: bytes.length, slice: bytes.subarray.bind(bytes) });

/** Copies a field, so that each dictionary type is a distinct object with the `children` that flechette encodes. */
function copyField(field: ArrowField): ArrowField {
  const { dictionary, children } = field.type;
  const valueType = dictionary && copyField({ ...field, type: dictionary }).type;
  const type = { ...field.type, dictionary: valueType, children: valueType?.children ?? children?.map(copyField) };
  return { ...field, type };
}

export function createArrowWriter(input: OutputSchema): BatchWriter {
  const native = input.format === "arrow" ? (input.native as NativeSchema) : undefined;
  const fields = native ? input.fields : input.fields.map((field) => ({ ...field, native: undefined }));
  // The metadata of pandas and Hugging Face refers to columns by their headers.
  const keepsHeaders = native && new Set(fields.map(({ header }) => header)).size === fields.length;
  const arrowFields = fields.map((field) => {
    const arrowField = (field.native as ArrowField) ?? types.toArrowField("", field);
    return copyField({ ...arrowField, name: keepsHeaders ? field.header : field.name });
  });
  const storageSchema = { fields: arrowFields.map(types.toStorageField) };
  const dictionaries = new Map<ArrowType, ReturnType<typeof createDictionary>>();
  for (const field of arrowFields)
    for (const type of types.listTypes(field).filter(({ dictionary }) => dictionary))
      dictionaries.set(type, createDictionary(type, native!.dictionaries.get(type.id) ?? [], field.name));
  const getIndex: GetIndex = (type, value) => dictionaries.get(type)!.getIndex(value);

  /** A file of no rows, with the schema and the current dictionaries. */
  function encodeEmptyFile(): Uint8Array {
    const columns = arrowFields.map(({ type }) => encodeValues(type, []));
    const encodeDictionary = (type: ArrowType) =>
      encodeValues(type.dictionary, dictionaries.get(type)!.values, getIndex);
    return encodeTable({ ...native?.schema, fields: arrowFields }, "file", columns, encodeDictionary);
  }

  let dictionaryBlocks: number[][] = [];
  const recordBlocks: number[][] = [];
  let position = 0;
  let writtenLevelCount = -1;

  function* copyMessages(bytes: Uint8Array, messages: readonly Message[], blocks: number[][]) {
    for (const message of messages) {
      blocks.push([position, message.head.length, message.bodyLength]);
      position += getEnd(message) - message.offset;
      yield bytes.subarray(message.offset, getEnd(message));
    }
  }

  /** A file has one version of each dictionary. If one grows, the footer refers to a complete copy at the end. */
  function* writeDictionaries(file: Uint8Array) {
    const [schemaMessage, ...messages] = readStream(toFile(file), 8);
    if (position === 0) yield file.subarray(0, (position = getEnd(schemaMessage)));
    const levelCount = sum(Array.from(dictionaries.values(), ({ values }) => values.length));
    if (levelCount === writtenLevelCount) return;
    writtenLevelCount = levelCount;
    dictionaryBlocks = [];
    // The last message is the empty record batch.
    yield* copyMessages(file, messages.slice(0, -1), dictionaryBlocks);
  }

  function* write({ getColumn }: RowBatch): Generator<Uint8Array> {
    const columns = arrowFields.map(({ type }, index) => encodeColumn(type, fields[index], getColumn(index), getIndex));
    if (position === 0) yield* writeDictionaries(encodeEmptyFile());
    const stream = encodeTable(storageSchema, "stream", columns);
    yield* copyMessages(stream, [...readStream(toFile(stream), 0)].slice(1), recordBlocks);
  }

  function* finish(): Generator<Uint8Array> {
    const file = encodeEmptyFile();
    yield* writeDictionaries(file);
    // The lists of blocks are appended to the empty file's footer, which is then pointed at them.
    const { bytes, table } = readFooter(toFile(file));
    let end = Math.ceil((bytes.length - 10) / 8) * 8;
    const vectors = [dictionaryBlocks, recordBlocks].map((blocks, index) => {
      table.view.setUint32(table.locate(2 + index), end + 4 - table.locate(2 + index), true);
      end += 8 + BLOCK_BYTES * blocks.length;
      return binary.encodeIntegers([blocks.length * 2 ** 32, ...blocks.flat()], 8);
    });
    const tail = bytes.slice(-10);
    binary.toView(tail).setUint32(0, end, true);
    const endOfStream = binary.encodeIntegers([-1, 0], 4);
    yield* [endOfStream, bytes.subarray(0, -10), new Uint8Array(-(bytes.length - 10) & 7), ...vectors, tail];
  }
  return { write, finish };
}
