import { CompressionType, getCompressionCodec, setCompressionCodec, tableFromIPC } from "@uwdata/flechette";
import { show } from "../../../data/errors.ts";
import { isPandasIndex } from "../../../preprocess/arrow-table.ts";
import { getBatchRowCount, type RowBatch } from "../../batch/batch.ts";
import { nameFields } from "../../batch/schema.ts";
import type { Vector } from "../../batch/vector.ts";
import type { ByteSource, RandomAccess } from "../../bytes/source.ts";
import { checkShape, invalidFile, MAX_FILE_BYTES } from "../../limits.ts";
import { alignBytes, toFileError, wrapErrors } from "../binary.ts";
import { decompressZstd } from "../codecs.ts";
import type { BatchReader } from "../format.ts";
import { type ArrowArray, decodeValues, type Dictionaries, placeholderReaders } from "./arrays.ts";
import { decompressLz4Frame } from "./lz4.ts";
import { encodeTable, type Message, openMessages, readBytes } from "./messages.ts";
import { type ArrowField, type ArrowSchema, checkTypes, listTypes, toFieldType, toStorageField } from "./types.ts";
import { readVector } from "./vectors.ts";

/** A larger uncompressed body is read from the file in slices. */
const MAX_BUFFERED_BYTES = 16 << 20;
/** Limits the rows of a batch with long strings or lists. */
const MAX_BATCH_BYTES = 4 << 20;

/** `Schema.native`. The dictionaries are those of the first record batch. */
export interface NativeSchema {
  readonly schema: ArrowSchema;
  readonly dictionaries: Dictionaries;
}

/** `schemaMessage` describes the columns. `byteCount` is their size once decompressed. */
function readArrays(file: RandomAccess, schemaMessage: Uint8Array, message: Message) {
  const { offset, head, bodyLength, isCompressed } = message;
  // flechette only takes views of the body, so a large one is a placeholder whose pages are never touched.
  const padding = -head.length & 7;
  const bytes = new Uint8Array(padding + head.length + bodyLength).subarray(padding);
  bytes.set(head);
  if (isCompressed || bodyLength <= MAX_BUFFERED_BYTES)
    bytes.set(readBytes(file, offset + head.length, bodyLength), head.length);
  else
    placeholderReaders.set(bytes.buffer, (start, length) =>
      alignBytes(readBytes(file, offset + start - padding, length)),
    );
  let byteCount = bodyLength;
  const decompressors = [
    [CompressionType.LZ4_FRAME, decompressLz4Frame],
    [CompressionType.ZSTD, decompressZstd],
  ] as const;
  const previousCodecs = decompressors.map(([id, decompress]) => {
    const previous = getCompressionCodec(id);
    const decode = (input: Uint8Array, length: number) => {
      if (length < 0 || (byteCount += length) > MAX_FILE_BYTES)
        throw invalidFile("An Arrow record batch decompresses to more than the limit of 500 MB. Save smaller batches.");
      const output = decompress(input, length);
      if (output.length !== length) throw new Error("a compressed buffer has the wrong length");
      return output;
    };
    setCompressionCodec(id, { decode } as never);
    return previous;
  });
  try {
    const { children } = tableFromIPC([schemaMessage, bytes], { useBigInt: true, useBigIntTimestamp: true });
    return { columns: children.map(({ data }) => data[0] as unknown as ArrowArray), byteCount };
  } finally {
    // The registry is global, and the application may use flechette too.
    decompressors.forEach(([id], index) => setCompressionCodec(id, previousCodecs[index]!));
  }
}

function createReader(file: RandomAccess): BatchReader {
  const { schema, readMessages } = openMessages(file);
  checkShape(0, schema.fields.length);
  schema.fields.forEach(checkTypes);
  const encodeSchema = (fields: readonly ArrowField[]) => encodeTable({ fields: fields.map(toStorageField) }, "stream");
  const schemaMessage = encodeSchema(schema.fields);
  const valueTypes = new Map(schema.fields.flatMap(listTypes).map(({ id, dictionary }) => [id, dictionary]));
  const fields = nameFields(
    schema.fields.map((native) => {
      const header = native.name ?? "";
      const fieldType = toFieldType(native.type);
      const isId = isPandasIndex(header) || fieldType.type === "json" || fieldType.type === "binary";
      const kind = native.type.dictionary && !isPandasIndex(header) ? "category" : isId ? "id" : undefined;
      return { ...fieldType, header, kind, native };
    }),
  );
  const subjects = fields.map(({ name }) => `Column ${show(name)} of the Arrow file`);

  function* readRecordMessages(): Generator<[Message | undefined, Dictionaries]> {
    let dictionaries: Dictionaries = new Map();
    for (const message of readMessages()) {
      if (!message.dictionary) {
        yield [message, dictionaries];
        continue;
      }
      const { id, isDelta } = message.dictionary;
      const type = valueTypes.get(id)!;
      const [array] = readArrays(file, encodeSchema([{ name: "", type, nullable: true }]), message).columns;
      const values = decodeValues(type, array, 0, array.length, dictionaries);
      dictionaries = new Map(dictionaries).set(id, isDelta ? dictionaries.get(id)!.concat(values) : values);
    }
    yield [undefined, dictionaries];
  }

  function* splitMessage(message: Message, dictionaries: Dictionaries, firstRow: number): Generator<RowBatch> {
    const { rowCount } = message;
    const { columns, byteCount } = readArrays(file, schemaMessage, message);
    if (columns.some(({ length }) => length !== rowCount)) throw new Error("the columns differ in length");
    if (rowCount > 8 * byteCount) checkShape(rowCount, fields.length);
    const maxRowCount = Math.min(getBatchRowCount(fields.length), Math.ceil((MAX_BATCH_BYTES * rowCount) / byteCount));
    for (let start = 0; start < rowCount; start += maxRowCount) {
      const end = Math.min(start + maxRowCount, rowCount);
      const vectors: Vector[] = [];
      const readColumn = (index: number) =>
        readVector(schema.fields[index].type, columns[index], start, end, dictionaries);
      const getColumn = (index: number) => (vectors[index] ??= wrapErrors(subjects[index], () => readColumn(index)));
      const getRowNumber = (row: number) => firstRow + start + row + 1;
      yield { rowCount: end - start, columnCount: fields.length, getColumn, getRowNumber };
    }
  }

  function* readBatches(): Generator<RowBatch> {
    let firstRow = 0;
    try {
      for (const [message, dictionaries] of readRecordMessages()) {
        if (!message || fields.length === 0) return;
        yield* splitMessage(message, dictionaries, firstRow);
        firstRow += message.rowCount;
      }
    } catch (error) {
      throw toFileError("The Arrow file", error);
    }
  }

  const [[, dictionaries]] = readRecordMessages();
  return {
    schema: { format: "arrow", fields, hasHeader: true, native: { schema, dictionaries } satisfies NativeSchema },
    rowCount: Iterator.from(readMessages()).reduce((total, { rowCount }) => total + rowCount, 0),
    readBatches,
    getNotes: () => [],
  };
}

export async function openArrow(source: ByteSource): Promise<BatchReader> {
  const file = await source.open();
  return wrapErrors("The Arrow file", () => createReader(file));
}
