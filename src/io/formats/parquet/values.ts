// Converts the values of a page, none of which is null, to numbers or cells and back.
import { ByteWriter } from "hyparquet-writer/src/bytewriter.js";
import { concatenate, listOf, sum } from "../../../data/arrays.ts";
import { show } from "../../../data/errors.ts";
import { type Cell, toJson, toText } from "../../batch/cell.ts";
import { DAY_MS } from "../../batch/time.ts";
import { NumberVector } from "../../batch/vector.ts";
import { invalidFile } from "../../limits.ts";
import * as binary from "../binary.ts";
import { checkRange, toBytes, toView } from "../binary.ts";
import type { Leaf } from "./leaf.ts";
import { MAX_PAGE_BYTES } from "./pages.ts";

/** Values of fixed width are adjacent, as in PLAIN encoding. Others have `starts` and `ends`. */
export interface Values {
  readonly count: number;
  readonly bytes: Uint8Array;
  readonly starts?: Int32Array;
  readonly ends?: Int32Array;
}

/** An INT96 is the nanoseconds of a day, and a Julian day. */
const EPOCH_JULIAN_DAY = 2_440_588;
const DAY_NS = 86_400_000_000_000n;
const MAX_DECIMAL_BYTES = 128;

const isBigEndian = ({ fieldType, element }: Leaf) => fieldType.type === "decimal" && element.type!.endsWith("ARRAY");
const checkValueBytes = (byteCount: number, max = MAX_PAGE_BYTES) =>
  checkRange("the size of a page's values", byteCount, max);

export async function decodeValues(leaf: Leaf, encoding: string, bytes: Uint8Array, count: number): Promise<Values> {
  const { byteWidth } = leaf;
  checkValueBytes(count * Math.max(byteWidth, 8));
  const isSplit = encoding === "BYTE_STREAM_SPLIT" && byteWidth > 0;
  if (encoding !== "PLAIN" && !isSplit && count > 0) return decodeDeltas(leaf, encoding, bytes, count);
  const byteCount = checkValueBytes(count * (byteWidth || 4), bytes.length);
  if (isSplit) {
    const joined = new Uint8Array(byteCount);
    for (let stream = 0, offset = 0; stream < byteWidth; stream++)
      for (let index = stream; index < byteCount; index += byteWidth) joined[index] = bytes[offset++];
    return { count, bytes: joined };
  }
  if (byteWidth > 0) return { count, bytes: bytes.subarray(0, byteCount) };
  const view = toView(bytes);
  const starts = new Int32Array(count);
  const ends = new Int32Array(count);
  for (let index = 0, offset = 0; index < count; offset = ends[index++]) {
    starts[index] = offset + 4;
    ends[index] = checkRange("the end of a value", offset + 4 + view.getUint32(offset, true), bytes.length);
  }
  return { count, bytes, starts, ends };
}

async function decodeDeltas({ element }: Leaf, encoding: string, bytes: Uint8Array, count: number): Promise<Values> {
  const isInteger = encoding === "DELTA_BINARY_PACKED" && (element.type === "INT32" || element.type === "INT64");
  if (!isInteger && !(/^DELTA_.*BYTE_ARRAY$/.test(encoding) && element.type!.endsWith("BYTE_ARRAY")))
    throw new Error(`the encoding ${encoding} is not supported for ${element.type}`);
  const { deltaBinaryUnpack, deltaByteArray, deltaLengthByteArray } = await import("hyparquet/src/delta.js");
  const createReader = (position = 0) => ({
    view: toView(bytes),
    get offset() {
      return position;
    },
    // The library would loop forever on a negative block size, which moves the offset backwards.
    set offset(offset) {
      position += checkRange("the size of a delta block", offset - position, bytes.length - position + 4096);
    },
  });
  // Byte arrays start with their lengths, or with the lengths of their shared prefixes.
  const integers = element.type === "INT64" ? new BigInt64Array(count) : new Int32Array(count);
  deltaBinaryUnpack(createReader(), count, integers);
  if (isInteger) return { count, bytes: toBytes(integers) };
  checkValueBytes(sum((integers as Int32Array).map(Math.abs)));
  const arrays: Uint8Array[] = [];
  (encoding === "DELTA_BYTE_ARRAY" ? deltaByteArray : deltaLengthByteArray)(createReader(), count, arrays);
  let end = 0;
  const ends = Int32Array.from(arrays, ({ length }) => (end += length));
  return { count, bytes: concatenate(arrays), starts: ends.map((_, index) => ends[index - 1] ?? 0), ends };
}

/** Undefined unless `bytes` are UTF-8. */
export function decodeText(bytes: Uint8Array): string | undefined {
  try {
    return binary.utf8Decoder.decode(bytes);
  } catch {
    return undefined;
  }
}

export function decodeCell(
  { annotation, fieldType: { type }, byteWidth, path }: Leaf,
  values: Values,
  index: number,
): Cell {
  const start = values.starts?.[index] ?? index * byteWidth;
  const bytes = values.bytes.subarray(start, values.ends?.[index] ?? start + byteWidth);
  if (annotation === "NULL") return null;
  if (type === "string" && annotation === "UUID")
    return bytes.toHex().replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
  if (type === "string" && annotation === "INTERVAL") {
    // Months and days have no fixed length, so this is ISO 8601 text and not a duration.
    const [months, days, milliseconds] = new Uint32Array(bytes.slice().buffer);
    return `P${months}M${days}DT${milliseconds / 1000}S`;
  }
  const text = type === "binary" ? undefined : decodeText(bytes);
  if (text !== undefined)
    return type === "json" ? { kind: "json", text: text.replace(/[\r\n]+/g, " "), native: text } : text;
  if (type === "binary" || !annotation) return { kind: "binary", text: bytes.toBase64(), native: bytes.slice() };
  throw invalidFile(`Column ${show(path[0])} is declared as text, but has a value that is not valid UTF-8.`);
}

function encodeCell({ annotation, fieldType: { type } }: Leaf, cell: Cell): Uint8Array | string {
  const native = typeof cell === "object" ? cell?.native : undefined;
  if (type === "json") return annotation === "JSON" && typeof native === "string" ? native : toJson(cell);
  const text = toText(cell);
  if (typeof cell === "object" && cell?.kind === "binary" && (type === "binary" || !annotation))
    return native instanceof Uint8Array ? native : Uint8Array.fromBase64(text);
  if (annotation === "UUID") return Uint8Array.fromHex(text.replaceAll("-", ""));
  if (annotation !== "INTERVAL") return text;
  const [months, days, seconds] = text.match(/[\d.]+/g)?.map(Number) ?? [];
  return toBytes(Uint32Array.of(months, days, Math.round(1000 * seconds)));
}

export function encodeCells(leaf: Leaf, cells: readonly Cell[]): Uint8Array {
  const values = cells.map((cell) => encodeCell(leaf, cell));
  const { bytes, offsets } = binary.joinValues(values, leaf.byteWidth > 0 ? 0 : 4);
  const view = toView(bytes);
  for (let index = 0; index < cells.length; index++) {
    const length = offsets[index + 1] - offsets[index];
    if (leaf.byteWidth === 0) view.setUint32(offsets[index], length - 4, true);
    else if (length !== leaf.byteWidth) throw binary.createValueError(leaf.path[0], `a value of ${length} bytes`);
  }
  return bytes;
}

export function decodeNumbers(leaf: Leaf, { count, bytes, starts, ends }: Values): NumberVector {
  if (leaf.element.type === "INT96") {
    const view = toView(bytes);
    const getDay = (index: number) => view.getInt32(12 * index + 8, true) - EPOCH_JULIAN_DAY;
    const getTime = (index: number) => view.getBigInt64(12 * index, true);
    const values = new Float64Array(count).map((_, index) => getDay(index) * DAY_MS + Number(getTime(index)) / 1e6);
    const exact = listOf(count, (index) => BigInt(getDay(index)) * DAY_NS + getTime(index));
    return new NumberVector(leaf.fieldType, values, { exact });
  }
  if (!isBigEndian(leaf)) return binary.decodeVector(leaf, binary.alignBytes(bytes), count);
  const maxLength = ends?.reduce((max, end, index) => Math.max(max, end - starts![index]), 1) ?? leaf.byteWidth;
  const byteWidth = 8 * Math.ceil(checkRange("the size of a decimal", maxLength, MAX_DECIMAL_BYTES) / 8);
  const reversed = new Uint8Array(checkValueBytes(count * byteWidth, 2 * MAX_PAGE_BYTES));
  for (let index = 0, offset = 0; index < count; index++) {
    const start = starts?.[index] ?? index * maxLength;
    const end = ends?.[index] ?? start + maxLength;
    const signByte = start < end && bytes[start] > 127 ? 255 : 0;
    for (let source = end - 1; source >= end - byteWidth; source--)
      reversed[offset++] = source < start ? signByte : bytes[source];
  }
  return binary.decodeVector({ ...leaf, byteWidth }, reversed, count);
}

export function encodeNumbers(leaf: Leaf, vector: NumberVector): Uint8Array {
  const count = vector.values.length;
  if (leaf.element.type === "INT96") {
    const writer = new ByteWriter();
    for (const ticks of Array.from(vector.getExact())) {
      const time = ((ticks % DAY_NS) + DAY_NS) % DAY_NS;
      writer.appendInt64(time);
      writer.appendInt32(Number((ticks - time) / DAY_NS) + EPOCH_JULIAN_DAY);
    }
    return writer.getBytes();
  }
  if (!isBigEndian(leaf)) return binary.encodeVector(leaf, vector);
  const length = leaf.byteWidth || Math.ceil((leaf.fieldType.precision! * Math.log2(10) + 1) / 8);
  const byteWidth = 8 * Math.ceil(length / 8);
  const reversed = binary.encodeVector({ ...leaf, byteWidth }, vector);
  // A BYTE_ARRAY starts with its length in 4 bytes.
  const stride = leaf.byteWidth || 4 + length;
  const bytes = new Uint8Array(count * stride);
  for (let index = 0; index < count; index++) {
    if (stride > length) bytes[index * stride] = length;
    for (let byte = 0; byte < length; byte++)
      bytes[(index + 1) * stride - 1 - byte] = reversed[index * byteWidth + byte];
  }
  return bytes;
}
