import { sum } from "../../../data/arrays.ts";
import type { RowBatch } from "../../batch/batch.ts";
import { listCells, toVector, type Vector } from "../../batch/vector.ts";
import { CHUNK_BYTES, type RandomAccess } from "../../bytes/source.ts";
import { encodeIntegers } from "../binary.ts";
import type { BatchWriter, OutputSchema } from "../format.ts";
import { type Chunk, ChunkBuilder } from "./chunk-builder.ts";
import { extendKeyValues } from "./key-values.ts";
import { createLeaf } from "./leaf.ts";
import type { NestedCell, NestedRows } from "./nested.ts";
import { getChunkRange } from "./pages.ts";
import type { Column, FileDetails, StoredGroup } from "./reader.ts";
import { type ChunkMetadata, serializeStruct, toChunkStruct, toElementStruct } from "./thrift.ts";

const MAGIC = new TextEncoder().encode("PAR1");
/** A row group ends with the batch that reaches either limit. A wide table gets more bytes, to keep its footer small. */
const getGroupBytes = (columnCount: number) => Math.min(96e6, Math.max(24e6, 64e3 * columnCount));
const GROUP_ROW_COUNT = 1 << 18;
/** The appended columns of a copied row group are held in memory until it ends. */
const MAX_COPIED_ROW_COUNT = 1 << 21;

export function createWriter(schema: OutputSchema): BatchWriter {
  const input = schema.format === "parquet" ? (schema.native as FileDetails | undefined) : undefined;
  const fields = input ? schema.fields : schema.fields.map((field) => ({ ...field, native: undefined }));
  const columns = fields.map((field) => {
    if (field.native) return field.native as Column;
    const leaf = createLeaf(field);
    return { leaves: [leaf], isNested: false, elements: [toElementStruct(leaf.element)] };
  });
  const hasInputColumns = input?.columns.every((column, index) => fields[index]?.native === column);
  const inputColumnCount = hasInputColumns ? input!.columns.length : 0;
  const createBuilders = () =>
    columns.map(({ leaves }, index) => leaves.map((leaf) => new ChunkBuilder(leaf, fields[index])));
  const groups: object[] = [];
  let builders = createBuilders();
  let offset = BigInt(MAGIC.length);
  let totalRowCount = 0;
  let groupRowCount = 0;
  let isCopying = false;

  /** The input's columns are copied from `stored`, if it is given. */
  function* writeGroup(stored?: StoredGroup): Generator<Uint8Array> {
    if (groups.length === 0) yield MAGIC;
    const sources = [...(stored?.chunks ?? []), ...builders.slice(stored ? inputColumnCount : 0).flat()];
    const structs: object[] = [];
    let size = 0n;
    for (const source of sources) {
      const { parts, metadata } = source instanceof ChunkBuilder ? source.build() : copyChunk(stored!.file, source);
      yield* parts;
      structs.push(toChunkStruct(metadata, offset));
      size += metadata.total_uncompressed_size;
      offset += metadata.total_compressed_size;
    }
    groups.push({ 1: structs, 2: size, 3: BigInt(groupRowCount) });
    totalRowCount += groupRowCount;
    groupRowCount = 0;
    builders = createBuilders();
  }

  return {
    *write(batch: RowBatch) {
      const group = schema.keepsAllRows && hasInputColumns ? (batch.native as StoredGroup | undefined) : undefined;
      const stored = group && group.rowCount <= MAX_COPIED_ROW_COUNT ? group : undefined;
      if (stored && !isCopying && groupRowCount > 0) yield* writeGroup();
      isCopying = stored !== undefined;
      for (let index = stored ? inputColumnCount : 0; index < columns.length && batch.rowCount > 0; index++) {
        if (columns[index].isNested) addNested(builders[index], batch.getColumn(index));
        else builders[index][0].add(batch.getColumn(index));
      }
      groupRowCount += batch.rowCount;
      const byteCount = sum(builders.flat().map((builder) => builder.byteCount));
      const isComplete = stored
        ? groupRowCount === stored.rowCount
        : groupRowCount >= GROUP_ROW_COUNT || byteCount >= getGroupBytes(columns.length);
      if (isComplete && groupRowCount > 0) yield* writeGroup(stored);
    },
    async finish() {
      const parts = groupRowCount > 0 ? [...writeGroup()] : groups.length === 0 ? [MAGIC] : [];
      const addedLeaves = columns.slice(inputColumnCount).flatMap(({ leaves }) => leaves);
      const keyValues =
        input && !hasInputColumns ? [] : await extendKeyValues(input?.keyValues ?? [], inputColumnCount, addedLeaves);
      const footer = serializeStruct({
        1: 2,
        2: [{ 4: "schema", 5: columns.length }, ...columns.flatMap((column) => column.elements)],
        3: BigInt(totalRowCount),
        4: groups,
        5: keyValues.length > 0 ? keyValues.map(({ key, value }) => ({ 1: key, 2: value })) : undefined,
        6: "rarefit",
        // Readers ignore statistics unless each leaf declares the order of its type.
        7: columns.flatMap(({ leaves }) => leaves.map(() => ({ 1: {} }))),
      });
      return [...parts, footer, encodeIntegers([footer.length], 4), MAGIC];
    },
  };
}

function copyChunk(file: RandomAccess, metadata: ChunkMetadata): Chunk {
  const [start, end] = getChunkRange(metadata);
  function* readParts() {
    for (let offset = start; offset < end; offset += CHUNK_BYTES)
      yield file.slice(offset, Math.min(end, offset + CHUNK_BYTES));
  }
  return { parts: readParts(), metadata: { ...metadata, data_page_offset: metadata.data_page_offset - BigInt(start) } };
}

/** Adds the entries of each run of cells that have the same source. */
function addNested(builders: readonly ChunkBuilder[], vector: Vector): void {
  const cells = listCells(vector) as (NestedCell | null)[];
  for (let start = 0, end = 0; start < cells.length; start = end) {
    let source: NestedRows | undefined;
    while (end < cells.length && (cells[end] === null || cells[end]!.native === (source ??= cells[end]!.native))) end++;
    const rows = cells.slice(start, end).map((cell) => cell?.row ?? -1);
    const levels = new Uint8Array(source ? 0 : rows.length);
    const nulls = { vector: toVector([]), definitions: levels, repetitions: levels };
    for (const [index, builder] of builders.entries()) {
      const entries = source?.takeEntries(index, rows) ?? nulls;
      builder.add(entries.vector, entries);
    }
  }
}
