// The structs of parquet.thrift that the writer needs, with field ids as keys. hyparquet-writer's own footer module
// stores an i8 as an i32, which pyarrow rejects, and it takes longer to import than a small file takes to write.
import type { ColumnMetaData, SchemaElement } from "hyparquet";
import { ByteWriter } from "hyparquet-writer/src/bytewriter.js";
import { serializeTCompactProtocol, ThriftStruct } from "hyparquet-writer/src/thrift.js";
import * as enums from "hyparquet/src/constants.js";

export type ChunkMetadata = ColumnMetaData & { readonly statisticsStruct?: object };

const I8 = 3;
const [PLAIN, RLE, RLE_DICTIONARY] = [0, 3, 8];

export function serializeStruct(struct: object): Uint8Array {
  const writer = new ByteWriter(64);
  serializeTCompactProtocol(writer, struct as never);
  return writer.getBytes();
}

export function serializePageHeader(type: string, count: number, size: number, storedSize: number): Uint8Array {
  const dataHeader = { 1: count, 2: type === "indices" ? RLE_DICTIONARY : PLAIN, 3: RLE, 4: RLE };
  const details = type === "dictionary" ? { 1: 2, 7: { 1: count, 2: PLAIN } } : { 1: 0, 5: dataHeader };
  return serializeStruct({ ...details, 2: size, 3: storedSize });
}

/** For an element from `createLeaf`, whose only logical type is TIMESTAMP. */
export function toElementStruct({ logical_type: logical, ...element }: SchemaElement): object {
  const isTimestamp = logical?.type === "TIMESTAMP";
  return {
    1: enums.ParquetTypes.indexOf(element.type!),
    2: element.type_length,
    3: enums.FieldRepetitionTypes.indexOf("OPTIONAL"),
    4: element.name,
    6: element.converted_type && enums.ConvertedTypes.indexOf(element.converted_type),
    7: element.scale,
    8: element.precision,
    10: isTimestamp ? { 8: { 1: logical.isAdjustedToUTC, 2: { [logical.unit === "NANOS" ? 3 : 2]: {} } } } : undefined,
  };
}

/** Deserialising loses the width of integers. The first fields of the logical types INTEGER and VARIANT are i8. */
export function restoreElementStruct(element: { field_10?: Record<string, Record<string, unknown>> }): object {
  const key = element.field_10?.field_10 ? "field_10" : "field_16";
  const logical = element.field_10?.[key];
  if (!logical) return element;
  // A boolean's value is its type: 1 is true and 2 is false.
  const fields = [
    [1, I8, logical.field_1],
    [2, logical.field_2 ? 1 : 2, logical.field_2],
  ];
  return { ...element, field_10: { [key]: new ThriftStruct(fields as never) } };
}

/** Keeps null_count, max_value and min_value, if they are valid. */
export function copyStatistics(statistics?: Record<string, unknown>): object | undefined {
  const { field_3: nullCount, field_5: max, field_6: min } = statistics ?? {};
  if (!(max instanceof Uint8Array && min instanceof Uint8Array)) return undefined;
  return { 3: typeof nullCount === "bigint" ? nullCount : undefined, 5: max, 6: min };
}

/** `chunk.data_page_offset` counts from `start`. */
export function toChunkStruct(chunk: ChunkMetadata, start: bigint): object {
  const metadata = {
    1: enums.ParquetTypes.indexOf(chunk.type),
    2: chunk.encodings.map((encoding) => enums.Encodings.indexOf(encoding)),
    3: chunk.path_in_schema,
    4: enums.CompressionCodecs.indexOf(chunk.codec),
    5: chunk.num_values,
    6: chunk.total_uncompressed_size,
    7: chunk.total_compressed_size,
    9: start + chunk.data_page_offset,
    11: chunk.data_page_offset > 0n ? start : undefined,
    12: chunk.statisticsStruct,
  };
  return { 2: 0n, 3: metadata };
}
