// The bytes of a model file. All numbers are little-endian, and each part starts at a multiple of 8.
//
//   0  magic   8  u32 format   12  u32 CRC-32 of all that follows   16  f64 bytes in all   24  f64 bytes of the header
//   32 the header, as JSON, and then the typed arrays that it lists, in order
import { allocate, sum } from "../../data/arrays.ts";
import { counted, isRecord, RarefitError } from "../../data/errors.ts";

export const FORMAT = 1;

const MAGIC = Uint8Array.from("\x89RAREFIT", (character) => character.charCodeAt(0));
const [FORMAT_AT, CHECKSUM_AT, SIZE_AT, HEADER_SIZE_AT, HEADER_AT] = [8, 12, 16, 24, 32];
const ARRAY_TYPES = new Map(
  [
    Int8Array,
    Uint8Array,
    Uint8ClampedArray,
    Int16Array,
    Uint16Array,
    Int32Array,
    Uint32Array,
    Float32Array,
    Float64Array,
    BigInt64Array,
    BigUint64Array,
  ].map((Type) => [Type.name, Type]),
);

export interface Contents {
  /** What JSON can hold. */
  readonly header: Readonly<Record<string, unknown>>;
  readonly arrays: readonly ArrayBufferView[];
}

const aligned = (bytes: number) => 8 * Math.ceil(bytes / 8);
const typeOf = (value: unknown) => Object.prototype.toString.call(value).slice(8, -1);

export const isTypedArray = (value: unknown): value is ArrayBufferView => ARRAY_TYPES.has(typeOf(value));

export function damaged(problem: string, cause?: unknown): RarefitError {
  const message = `The model file is damaged: ${problem}. Copy it again, as binary, or train the model anew.`;
  return new RarefitError("INVALID_FILE", message, { cause });
}

export function pack({ header, arrays }: Contents): Uint8Array<ArrayBuffer> {
  const listed = arrays.map((array) => [typeOf(array), array.byteLength]);
  const json = new TextEncoder().encode(JSON.stringify({ ...header, arrays: listed }));
  const parts = [json, ...arrays];
  const bytes = allocate(Uint8Array, HEADER_AT + sum(parts.map((part) => aligned(part.byteLength))));
  let end = HEADER_AT;
  for (const { buffer, byteOffset, byteLength } of parts) {
    bytes.set(new Uint8Array(buffer, byteOffset, byteLength), end);
    end += aligned(byteLength);
  }
  const view = new DataView(bytes.buffer);
  bytes.set(MAGIC);
  view.setUint32(FORMAT_AT, FORMAT, true);
  view.setFloat64(SIZE_AT, bytes.length, true);
  view.setFloat64(HEADER_SIZE_AT, json.length, true);
  view.setUint32(CHECKSUM_AT, crc32(bytes.subarray(SIZE_AT)), true);
  return bytes;
}

/** Arrays are copies, and together no larger than the file. */
export function unpack(bytes: Uint8Array): Contents {
  let end = HEADER_AT;
  function take(size: unknown, unit = 1): Uint8Array {
    if (typeof size !== "number" || !(size >= 0 && size % unit === 0 && end + size <= bytes.length))
      throw damaged("it lists more data than it holds");
    const part = bytes.subarray(end, end + size);
    end += aligned(size);
    return part;
  }
  const { arrays: listed, ...header } = parseHeader(take(checkedView(bytes).getFloat64(HEADER_SIZE_AT, true)));
  if (!Array.isArray(listed) || !listed.every(Array.isArray)) throw damaged("it has no list of arrays");
  const arrays = listed.map(([name, size]: unknown[]) => {
    const Type = ARRAY_TYPES.get(name as string);
    if (!Type) throw damaged("it lists an array of an unknown type");
    return new Type(new Uint8Array(take(size, Type.BYTES_PER_ELEMENT)).buffer);
  });
  return { header, arrays };
}

function checkedView(bytes: Uint8Array): DataView {
  const refuse = (message: string) => new RarefitError("INVALID_FILE", message);
  if (bytes.length === 0) throw refuse("The model file is empty.");
  if (bytes[0] === 0x1f && bytes[1] === 0x8b) throw refuse("The model file is compressed with gzip. Unpack it first.");
  if (MAGIC.some((byte, place) => place < bytes.length && bytes[place] !== byte))
    throw refuse('This is not a rarefit model file. Those are made by "rarefit train" and by saveModel.');
  if (bytes.length < HEADER_AT) throw damaged(`it is cut short, after ${counted(bytes.length, "byte")}`);

  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const [format, size] = [view.getUint32(FORMAT_AT, true), view.getFloat64(SIZE_AT, true)];
  if (format > FORMAT)
    throw refuse(`The model file has the newer format ${format}, but this rarefit reads up to ${FORMAT}. Upgrade it.`);
  if (Number.isSafeInteger(size) && size > bytes.length)
    throw damaged(`it is cut short, after ${counted(bytes.length, "byte")} of ${size}`);
  if (format === 0 || view.getUint32(CHECKSUM_AT, true) !== crc32(bytes.subarray(SIZE_AT)))
    throw damaged("it was altered after saving, as its checksum shows");
  return view;
}

function parseHeader(json: Uint8Array): Record<string, unknown> {
  try {
    const header: unknown = JSON.parse(new TextDecoder().decode(json));
    return isRecord(header) ? header : {};
  } catch (cause) {
    throw damaged("its header is not JSON", cause);
  }
}

/** As in gzip and PNG. */
function crc32(bytes: Uint8Array): number {
  const table = new Int32Array(256).map((_, byte) => {
    for (let bit = 0; bit < 8; bit++) byte = (byte >>> 1) ^ (byte & 1 ? 0xedb88320 : 0);
    return byte;
  });
  let remainder = -1;
  for (let place = 0; place < bytes.length; place++)
    remainder = table[(remainder ^ bytes[place]) & 0xff] ^ (remainder >>> 8);
  return ~remainder >>> 0;
}
