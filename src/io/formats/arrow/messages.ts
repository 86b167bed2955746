// Locates the messages of an IPC file, which flechette only decodes all at once, and validates the lengths that it
// would allocate unchecked. A slot is the index of a field in Message.fbs, File.fbs or Schema.fbs.
import { Column, Table, tableFromIPC, tableToIPC, Type } from "@uwdata/flechette";
import { concatenate, listOf } from "../../../data/arrays.ts";
import type { RandomAccess } from "../../bytes/source.ts";
import { invalidFile } from "../../limits.ts";
import { toView } from "../binary.ts";
import type { ArrowArray } from "./arrays.ts";
import type { ArrowSchema, ArrowType } from "./types.ts";

const [DICTIONARY_BATCH, RECORD_BATCH] = [2, 3];
export const BLOCK_BYTES = 24;

export interface Message {
  readonly offset: number;
  /** The bytes before the body. For a dictionary batch, they describe its values as a record batch. */
  readonly head: Uint8Array;
  readonly bodyLength: number;
  readonly isCompressed: boolean;
  readonly rowCount: number;
  readonly dictionary?: { readonly id: number; readonly isDelta: boolean };
}

/** A FlatBuffers table. Any read out of bounds throws. */
class FlatTable {
  readonly view: DataView;
  readonly start: number;

  constructor(view: DataView, pointer: number) {
    this.view = view;
    this.start = pointer + view.getUint32(pointer, true);
  }

  /** The position of a field, or 0 if it is absent. */
  locate(slot: number): number {
    const vtable = this.start - this.view.getInt32(this.start, true);
    const offset = 4 + 2 * slot < this.view.getInt16(vtable, true) && this.view.getInt16(vtable + 4 + 2 * slot, true);
    return offset ? this.start + offset : 0;
  }

  getByte = (slot: number) => this.locate(slot) && this.view.getUint8(this.locate(slot));
  getLong = (slot: number) => this.locate(slot) && Number(this.view.getBigUint64(this.locate(slot), true));
  getTable = (slot: number) => new FlatTable(this.view, this.locate(slot) || Infinity);

  /** The positions of a vector's items. Throws if its length is out of bounds. */
  listItems(slot: number, itemBytes: number): number[] {
    if (!this.locate(slot)) return [];
    const { start } = this.getTable(slot);
    const count = this.view.getUint32(start, true);
    if (start + count * itemBytes > this.view.byteLength) throw new Error("a metadata vector is out of bounds");
    return listOf(count, (index) => start + 4 + index * itemBytes);
  }
}

const decodeSchema = (bytes: Uint8Array) => tableFromIPC(bytes).schema as unknown as ArrowSchema;

function checkSchema(schema: FlatTable): void {
  // Tables can share vectors, so a small schema could expand exponentially.
  let remainingItems = schema.view.byteLength;
  const listTables = (table: FlatTable, slot: number) => {
    const pointers = table.listItems(slot, 4);
    if ((remainingItems -= pointers.length) < 0) throw new Error("the schema has too many fields");
    return pointers.map((pointer) => new FlatTable(table.view, pointer));
  };
  const checkField = (field: FlatTable) => {
    if (field.getByte(2) === Type.Union) field.getTable(3).listItems(1, 4);
    listTables(field, 6);
    listTables(field, 5).forEach(checkField);
  };
  if (schema.getByte(0)) throw invalidFile("Big-endian Arrow files are not supported. Save it again with pyarrow.");
  listTables(schema, 2);
  listTables(schema, 1).forEach(checkField);
}

export function readBytes(file: RandomAccess, start: number, length: number): Uint8Array {
  if (start < 0 || start + length > file.size) throw new Error("a message extends past the end of the file");
  return file.slice(start, start + length);
}

/** Undefined at the end of a stream. */
export function readMessage(file: RandomAccess, offset: number): Message | undefined {
  const readLength = (start: number) => toView(readBytes(file, start, 4)).getUint32(0, true);
  if (offset === file.size) return undefined;
  // Arrow before 0.15 has no continuation marker.
  const prefixLength = readLength(offset) === 0xffffffff ? 8 : 4;
  const head = new Uint8Array(readBytes(file, offset, prefixLength + readLength(offset + prefixLength - 4)));
  if (head.length === prefixLength) return undefined;
  const message = new FlatTable(toView(head.subarray(prefixLength)), 0);
  const { view } = message;
  const bodyLength = message.getLong(3);
  readBytes(file, offset + head.length + bodyLength, 0);
  let header = message.getTable(2);
  let dictionary: Message["dictionary"];
  if (message.getByte(1) === DICTIONARY_BATCH) {
    dictionary = { id: header.getLong(0), isDelta: header.getByte(2) > 0 };
    header = header.getTable(1);
    view.setUint8(message.locate(1), RECORD_BATCH);
    view.setUint32(message.locate(2), header.start - message.locate(2), true);
  }
  const isRecordBatch = message.getByte(1) === RECORD_BATCH;
  if (isRecordBatch) {
    message.listItems(4, 4);
    header.listItems(1, 16);
    const bufferCount = header.listItems(2, 16).length;
    if (header.listItems(4, 8).some((position) => view.getBigUint64(position, true) > bufferCount))
      throw new Error("a record batch has too few buffers");
  } else checkSchema(header);
  const rowCount = isRecordBatch && !dictionary ? header.getLong(0) : 0;
  return { offset, head, bodyLength, isCompressed: header.locate(3) > 0, rowCount, dictionary };
}

export const getEnd = ({ offset, head, bodyLength }: Message): number => offset + head.length + bodyLength;

export function* readStream(file: RandomAccess, offset: number): Generator<Message> {
  for (let message; (message = readMessage(file, offset)); offset = getEnd(message)) yield message;
}

/** The footer with its length and magic number. */
export function readFooter(file: RandomAccess): { bytes: Uint8Array; table: FlatTable } {
  const tail = readBytes(file, file.size - 10, 10);
  if (String.fromCharCode(...tail.subarray(4)) !== "ARROW1") throw new Error("it is truncated, and has no footer");
  const length = toView(tail).getUint32(0, true) + 10;
  const bytes = new Uint8Array(readBytes(file, file.size - length, length));
  return { bytes, table: new FlatTable(toView(bytes), 0) };
}

/** `readMessages` yields each dictionary batch before the record batches that use it. */
export function openMessages(file: RandomAccess): { schema: ArrowSchema; readMessages: () => Iterable<Message> } {
  const magic = readBytes(file, 0, 8);
  const magicText = String.fromCharCode(...magic);
  if (magicText.startsWith("FEA1"))
    throw invalidFile("Feather version 1 is not supported. Save it as version 2, the default of pyarrow and pandas.");
  if (!magicText.startsWith("ARROW1")) {
    const first = readMessage(file, 0);
    if (!first) throw new Error("the schema is missing");
    return { schema: decodeSchema(first.head), readMessages: () => readStream(file, getEnd(first)) };
  }
  const { bytes, table } = readFooter(file);
  const offsets = [2, 3]
    .flatMap((slot) => table.listItems(slot, BLOCK_BYTES))
    .map((item) => table.view.getBigUint64(item, true));
  // Without blocks, the footer is a file with only a schema.
  for (const slot of [2, 3]) if (table.locate(slot)) table.view.setUint32(table.getTable(slot).start, 0);
  table.listItems(4, 4);
  checkSchema(table.getTable(1));
  const readBlock = (offset: bigint) => {
    const message = readMessage(file, Number(offset));
    if (!message) throw new Error("a record batch is missing");
    return message;
  };
  return { schema: decodeSchema(concatenate([magic, bytes])), readMessages: () => offsets.values().map(readBlock) };
}

/** A file or stream with one record batch of `arrays`, or none. */
export function encodeTable(
  schema: ArrowSchema,
  format: "file" | "stream",
  arrays?: readonly ArrowArray[],
  encodeDictionary?: (type: ArrowType) => ArrowArray,
): Uint8Array {
  const toColumn = (type: ArrowType, array?: ArrowArray) =>
    new Column(array ? [toBatch(type, array) as never] : [], type as never);
  const toBatch = (type: ArrowType, array: ArrowArray): object => ({
    ...array,
    type,
    children: array.children?.map((child, index) => toBatch(type.children[index].type, child)),
    dictionary: type.dictionary && toColumn(type.dictionary, encodeDictionary!(type)),
  });
  const columns = schema.fields.map(({ type }, index) => toColumn(type, arrays?.[index]));
  return tableToIPC(new Table(schema as never, columns), { format })!;
}
