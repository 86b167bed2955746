import type { KeyValue, RowGroup, SchemaTree } from "hyparquet";
import { parquetMetadata, parquetSchema } from "hyparquet/src/metadata.js";
import { deserializeTCompactProtocol } from "hyparquet/src/thrift.js";
import { sum } from "../../../data/arrays.ts";
import { show } from "../../../data/errors.ts";
import { DURATION, isPandasIndex } from "../../../preprocess/arrow-table.ts";
import { createBatch, type RowBatch } from "../../batch/batch.ts";
import { type Literal, toText } from "../../batch/cell.ts";
import { nameFields } from "../../batch/schema.ts";
import type { ByteSource, RandomAccess } from "../../bytes/source.ts";
import { checkShape, invalidFile } from "../../limits.ts";
import type { ArrowType } from "../arrow/types.ts";
import { checkRange, toFileError, toView, wrapErrors } from "../binary.ts";
import type { BatchReader } from "../format.ts";
import { type Entries, LeafCursor } from "./cursor.ts";
import { readArrowSchema } from "./key-values.ts";
import { type Leaf, listLeaves } from "./leaf.ts";
import { getChunkRange, readPages } from "./pages.ts";
import { type ChunkMetadata, copyStatistics, restoreElementStruct, serializeStruct } from "./thrift.ts";
import { decodeText } from "./values.ts";

/** `Field.native`. */
export interface Column {
  readonly node: SchemaTree;
  readonly leaves: readonly Leaf[];
  readonly isNested: boolean;
  /** The Thrift structs of `node` and its descendants, with any field that the library does not know. */
  readonly elements: readonly object[];
}

/** `Schema.native`. */
export interface FileDetails {
  readonly columns: readonly Column[];
  readonly keyValues: readonly KeyValue[];
}

/** `RowBatch.native`: the batch's row group. */
export interface StoredGroup {
  readonly file: RandomAccess;
  readonly rowCount: number;
  readonly chunks: readonly ChunkMetadata[];
}

const BATCH_VALUE_COUNT = 1 << 18;
const BATCH_BYTES = 8e6;
const MAX_FOOTER_BYTES = 50e6;
const TEXT_SAMPLE_ROW_COUNT = 1000;

const describeLeaf = ({ path }: Leaf) => `Column ${show(path[0])} of the Parquet file`;

function readFooter(file: RandomAccess): FileDetails & { groups: StoredGroup[] } {
  const tail = file.slice(Math.max(0, file.size - 8), file.size);
  const magic = String.fromCharCode(...tail.subarray(4));
  if (magic === "PARE") throw invalidFile("The Parquet file is encrypted. Save it without encryption.");
  if (magic !== "PAR1") throw invalidFile("The Parquet file is cut short. Copy or download it again.");
  const maxLength = Math.min(file.size - 8, MAX_FOOTER_BYTES);
  const length = checkRange("the footer's size", toView(tail).getUint32(0, true), maxLength);
  const footer = file.slice(file.size - 8 - length, file.size);
  const metadata = parquetMetadata(footer, { geoparquet: false });
  const struct = deserializeTCompactProtocol({ view: toView(footer), offset: 0 });
  const elements: object[] = struct.field_2.map(restoreElementStruct);
  // The writer copies these structs, so it must be able to serialise them.
  serializeStruct({ 1: elements });
  checkShape(0, metadata.schema.filter(({ type }) => type).length);
  const root = parquetSchema(metadata);
  let end = 1;
  const columns = root.children.map((node) => {
    const leaves = listLeaves(node, [root]);
    return { node, leaves, isNested: leaves[0].isNested, elements: elements.slice(end, (end += node.count)) };
  });
  if (columns.length === 0) throw invalidFile("The Parquet file has no columns.");
  const leaves = columns.flatMap((column) => column.leaves);
  const groups = metadata.row_groups.flatMap((group, groupIndex) => {
    const rowCount = checkRange("a row group's row count", Number(group.num_rows), 2 ** 31);
    if (rowCount === 0) return [];
    const chunks = leaves.map((leaf, index) => {
      const statistics = struct.field_4[groupIndex].field_1[index].field_3?.field_12;
      return { ...checkChunk(file, group, leaf, index), statisticsStruct: copyStatistics(statistics) };
    });
    return { file, rowCount, chunks };
  });
  return { columns, groups, keyValues: metadata.key_value_metadata?.filter(({ key }) => key) ?? [] };
}

function checkChunk(file: RandomAccess, group: RowGroup, leaf: Leaf, leafIndex: number): ChunkMetadata {
  const { meta_data: chunk, file_path: path, crypto_metadata: encryption } = group.columns[leafIndex];
  if (!chunk || path || encryption) throw invalidFile(`${describeLeaf(leaf)} is encrypted or stored in another file.`);
  for (const bound of getChunkRange(chunk)) checkRange("a column chunk's offset", bound, file.size);
  const { num_values: count, data_page_offset: offset, total_compressed_size: size } = chunk;
  const hasSizes = [count, offset, size, chunk.total_uncompressed_size].every((each) => typeof each === "bigint");
  if (!hasSizes || chunk.type !== leaf.element.type || (leaf.maxRepetition === 0 && count !== group.num_rows))
    throw invalidFile(`${describeLeaf(leaf)} has an invalid type, size or row count.`);
  return { ...chunk, path_in_schema: leaf.path, encodings: chunk.encodings.filter(Boolean) };
}

/** Whether a binary cell is UTF-8 without control characters other than white space. */
const isText = ({ native }: Literal) => !/[^\P{Cc}\s]/u.test(decodeText(native as Uint8Array) ?? "\0");

/** Sets what the schema leaves open. `arrowType` is the leaf's type in the Arrow schema, if it has one. */
async function refineLeaf(leaf: Leaf, cursor: LeafCursor, rowCount: number, arrowType?: ArrowType): Promise<void> {
  const { type } = leaf.fieldType;
  if (type === "integer" && arrowType?.typeId === DURATION)
    leaf.fieldType = { type: "duration", scale: 3 * (arrowType.unit! & 3) };
  // Impala and early Spark store strings without an annotation.
  const mayBeText = type === "binary" && !leaf.annotation;
  if (rowCount === 0 || !(mayBeText || (type === "string" && arrowType?.dictionary))) return;
  const { vector } = await cursor.readRows(Math.min(rowCount, TEXT_SAMPLE_ROW_COUNT));
  if (!mayBeText) leaf.categories = cursor.dictionaryCells?.map(toText);
  else if (vector.readCells().cells.every((cell) => !cell || isText(cell as Literal)))
    leaf.fieldType = { type: "string" };
}

function getBatchRowCount({ chunks, rowCount }: StoredGroup): number {
  const valueCount = sum(chunks.map((chunk) => Number(chunk.num_values)));
  const byteCount = sum(chunks.map((chunk) => Number(chunk.total_uncompressed_size)));
  return Math.max(16, Math.floor(rowCount * Math.min(BATCH_VALUE_COUNT / valueCount, BATCH_BYTES / byteCount)) || 0);
}

export async function openParquet(source: ByteSource): Promise<BatchReader> {
  const file = await source.open();
  const { columns, groups, keyValues } = wrapErrors("The Parquet file", () => readFooter(file));
  const leaves = columns.flatMap((column) => column.leaves);
  const leafIndices = new Map(leaves.map((leaf, index) => [leaf, index]));
  function createCursor(leaf: Leaf): LeafCursor {
    const chunks = groups.map((group) => group.chunks[leafIndices.get(leaf)!]);
    return new LeafCursor(leaf, readPages(file, leaf, chunks));
  }

  const arrowSchema = await readArrowSchema(keyValues, columns.length);
  for (const [index, column] of columns.entries()) {
    if (column.node.element.logical_type?.type === "VARIANT") continue;
    const arrowType = column.isNested ? undefined : arrowSchema?.fields[index].type;
    for (const leaf of column.leaves) {
      await refineLeaf(leaf, createCursor(leaf), groups[0]?.rowCount ?? 0, arrowType).catch((error: unknown) => {
        throw toFileError(describeLeaf(leaf), error);
      });
    }
  }
  const nested = columns.some(({ isNested }) => isNested) ? await import("./nested.ts") : undefined;
  const fields = columns.map((column) => {
    const header = column.node.element.name;
    const fieldType = column.isNested ? { type: "json" as const } : column.leaves[0].fieldType;
    const isId = fieldType.type === "json" || fieldType.type === "binary" || isPandasIndex(header);
    return { ...fieldType, header, ...(isId && { kind: "id" as const }), native: column };
  });

  async function readBatch(cursors: LeafCursor[], firstRow: number, minRowCount: number, rowCount: number) {
    const entries: Entries[] = [];
    let index = 0;
    try {
      // A batch that ends with a page needs no copy.
      for (; index < leaves.length; index++) {
        if (cursors[index].remainingCount === 0) await cursors[index].loadPage();
        const { remainingCount } = cursors[index];
        if (remainingCount >= minRowCount && !leaves[index].maxRepetition)
          rowCount = Math.min(rowCount, remainingCount);
      }
      for (index = 0; index < leaves.length; index++) entries.push(await cursors[index].readRows(rowCount));
    } catch (error) {
      throw toFileError(`${describeLeaf(leaves[index])}, from row ${firstRow + 1},`, error);
    }
    let end = 0;
    const vectors = columns.map((column) => {
      const columnEntries = entries.slice(end, (end += column.leaves.length));
      return column.isNested ? nested!.createNestedVector(column, columnEntries, rowCount) : columnEntries[0].vector;
    });
    return createBatch(vectors, rowCount, firstRow);
  }

  async function* readBatches(): AsyncGenerator<RowBatch> {
    const cursors = leaves.map(createCursor);
    let row = 0;
    for (const group of groups) {
      const batchRowCount = getBatchRowCount(group);
      for (const end = row + group.rowCount; row < end;) {
        const batch = await readBatch(cursors, row, batchRowCount / 8, Math.min(batchRowCount, end - row));
        yield { ...batch, native: group };
        row += batch.rowCount;
      }
    }
  }

  const native: FileDetails = { columns, keyValues };
  return {
    schema: { format: "parquet", fields: nameFields(fields), hasHeader: true, native },
    rowCount: sum(groups.map(({ rowCount }) => rowCount)),
    readBatches,
    getNotes: () => [],
  };
}
