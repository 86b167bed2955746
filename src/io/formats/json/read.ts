import { indicesWhere, listOf, range } from "../../../data/arrays.ts";
import { createBatch, getBatchRowCount, listColumns, type RowBatch } from "../../batch/batch.ts";
import { type Cell, toJson, toText } from "../../batch/cell.ts";
import { nameFields } from "../../batch/schema.ts";
import { CellVector, listCells, mapCells, NumberVector, takeVector, type Vector } from "../../batch/vector.ts";
import type { ByteSource } from "../../bytes/source.ts";
import { withDecimalMarks } from "../../infer/decimal-marks.ts";
import { checkBytes, checkShape, invalidFile, MAX_CELL_CHARACTERS } from "../../limits.ts";
import type { BatchReader, ReadOptions } from "../format.ts";
import { LONG_CELL_PROBLEM } from "../text-lines.ts";
import { findLayout } from "./layout.ts";
import { IN_ARRAY, LAYOUTS, parseList, type RecordBlock, scanBlocks, VALUES } from "./scan.ts";

/** Beyond this, the first pass only finds the keys, and the file is scanned again for its values. */
const MAX_CACHE_BYTES = 128e6;
const [SAMPLE_ROW_COUNT, MAX_SAMPLE_CELL_COUNT] = [1000, 1e6];

export async function openJson(source: ByteSource, options: ReadOptions): Promise<BatchReader> {
  const { read, flags, headers } = await findLayout(source);
  const format = flags & IN_ARRAY ? "json" : "jsonl";
  const columnByKey = new Map<string, number>();
  const isNested: boolean[] = [];
  /** The column of each of a block's keys. */
  const mapKeys = ({ keys, shapes }: RecordBlock) =>
    Int32Array.from(shapes, (_, index) => (headers || index === 0 ? index - 1 : (columnByKey.get(keys[index]) ?? -1)));

  const cache: RecordBlock[] = [];
  let rowCount = 0;
  let byteCount = 0;
  let cacheByteCount = 0;
  const isCached = () => cacheByteCount <= MAX_CACHE_BYTES;
  for await (const block of scanBlocks(read(), () => (isCached() ? flags | VALUES : flags))) {
    for (const key of block.keys.slice(1)) if (!columnByKey.has(key)) columnByKey.set(key, columnByKey.size);
    mapKeys(block).forEach((column, index) => block.shapes[index] > 0 && (isNested[column] = true));
    rowCount += block.rowCount;
    checkShape(format === "json" ? rowCount : 0, Math.max(1, headers?.length ?? columnByKey.size));
    if (format === "json") checkBytes((byteCount += block.byteCount), "The file");
    cacheByteCount += 16 * block.values.length + 4 * block.rowCount + block.cellText.length + 64 * block.keys.length;
    if (isCached()) cache.push(block);
    else cache.length = 0;
  }
  const keys = headers ?? [...columnByKey.keys()];
  if (rowCount === 0) throw invalidFile("The file has no records.");
  if (keys.every((_, column) => isNested[column]))
    throw invalidFile(`The file has no plain cells. JSON must be ${LAYOUTS}; in pandas, pass orient="records".`);

  async function* readBatches(): AsyncGenerator<RowBatch> {
    const step = getBatchRowCount(keys.length);
    let firstRow = 0;
    for await (const block of isCached() ? cache : scanBlocks(read(), () => flags | VALUES)) {
      const cells = parseCells(block, firstRow);
      const columns = mapKeys(block);
      for (let start = 0; start < block.rowCount; start += step) {
        const end = Math.min(start + step, block.rowCount);
        const vectors = transposeRows(block, cells, columns, keys.length, start, end);
        const typed = vectors.map((vector, column) => (isNested[column] ? mapCells(vector, toJsonCell) : vector));
        yield createBatch(typed, end - start, firstRow + start);
      }
      firstRow += block.rowCount;
    }
  }

  const sampleRows: Cell[][] = [];
  for await (const batch of readBatches()) {
    const rows = range(Math.min(batch.rowCount, SAMPLE_ROW_COUNT - sampleRows.length));
    const columns = listColumns(batch).map((vector) => listCells(takeVector(vector, rows)));
    for (const row of rows) sampleRows.push(columns.map((cells) => cells[row]));
    if (sampleRows.length >= Math.min(SAMPLE_ROW_COUNT, MAX_SAMPLE_CELL_COUNT / keys.length)) break;
  }
  const fields = nameFields(
    keys.map((header, column) => (isNested[column] ? { header, type: "json", kind: "id" } : { header, type: "any" })),
  );
  return {
    schema: { format, fields: withDecimalMarks(fields, sampleRows, options), hasHeader: true },
    readBatches,
    getNotes: () => [],
  };
}

const toJsonCell = (cell: Cell): Cell => (cell === null ? null : { kind: "json", text: toJson(cell) });

function parseCells({ cellText, cellIndices, rowEnds }: RecordBlock, firstRow: number): Cell[] {
  const cells = parseList<Cell>(cellText);
  const index =
    cellText.length > MAX_CELL_CHARACTERS ? cells.findIndex((cell) => toText(cell).length > MAX_CELL_CHARACTERS) : -1;
  if (index < 0) return cells;
  const member = cellIndices.indexOf(index);
  const rowNumber = firstRow + rowEnds.findIndex((end) => end > member) + 1;
  throw invalidFile(`Row ${rowNumber} ${LONG_CELL_PROBLEM}.`);
}

function transposeRows(
  block: RecordBlock,
  cells: Cell[],
  columns: Int32Array,
  columnCount: number,
  start: number,
  end: number,
): Vector[] {
  const { rowEnds, keyIndices, cellIndices, values } = block;
  const rowCount = end - start;
  const numbers = new Float64Array(rowCount * columnCount).fill(NaN);
  const indices = new Int32Array(rowCount * columnCount);
  const hasCells = new Int32Array(columnCount);
  for (let row = 0, member = start === 0 ? 0 : rowEnds[start - 1]; row < rowCount; row++)
    for (const rowEnd = rowEnds[start + row]; member < rowEnd; member++) {
      // Surplus cells of a positional record fall outside the arrays, which ignore them.
      const column = columns[keyIndices[member]];
      numbers[column * rowCount + row] = values[member];
      hasCells[column] |= indices[column * rowCount + row] = cellIndices[member];
    }
  return listOf(columnCount, (column) => {
    const [first, last] = [column * rowCount, (column + 1) * rowCount];
    if (!hasCells[column]) return new NumberVector({ type: "any" }, numbers.subarray(first, last));
    return createMixedVector(cells, numbers.subarray(first, last), indices.subarray(first, last));
  });
}

/** Numbers join the shared `cells` only when they are first read as cells. */
function createMixedVector(cells: Cell[], values: Float64Array, indices: Int32Array): Vector {
  return {
    readNumbers: () => ({
      values,
      otherRows: indicesWhere(values.length, (row) => indices[row] > 0 && Number.isNaN(values[row])),
    }),
    readCells(rows) {
      for (let index = 0; index < (rows ?? values).length; index++) {
        const row = rows ? rows[index] : index;
        if (indices[row] === 0 && !Number.isNaN(values[row])) indices[row] = cells.push(values[row]) - 1;
      }
      return new CellVector({ cells, indices }).readCells(rows);
    },
  };
}
