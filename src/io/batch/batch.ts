import { listOf, sum } from "../../data/arrays.ts";
import { concatVectors, takeVector, type Vector } from "./vector.ts";

/** The rows of a batch as its file has them, in UTF-8. */
export interface Lines {
  readonly bytes: Uint8Array;
  readonly starts: Int32Array;
  /** Before the line break. */
  readonly ends: Int32Array;
  /** Whether cells that are appended to a line may land in the wrong column. */
  readonly isRagged: boolean;
  /** Copies the lines of several batches into a new one, which keeps no reference to their bytes. */
  readonly pack: (parts: readonly Omit<Lines, "pack">[]) => RowBatch;
}

/** Some rows of a table, by column. A batch is immutable, and stays valid after the next one is read. */
export interface RowBatch {
  readonly rowCount: number;
  readonly columnCount: number;
  readonly getColumn: (index: number) => Vector;
  /** For messages: the line or row in the file, from 1. */
  readonly getRowNumber: (row: number) => number;
  /** Lets CSV be copied to CSV. They hold all columns but the appended ones. */
  readonly lines?: Lines;
  /** The encoded rows, for a writer of the same format. It survives `appendColumns`, and no other change. */
  readonly native?: unknown;
}

/** About this many cells make a batch, so that it fits in the L2 cache. */
export const BATCH_CELL_COUNT = 1 << 16;

export const getBatchRowCount = (columnCount: number): number =>
  Math.max(64, Math.floor(BATCH_CELL_COUNT / (columnCount + 1)));

/** `firstRow` counts from 0. */
export function createBatch(columns: readonly Vector[], rowCount: number, firstRow = 0): RowBatch {
  const getRowNumber = (row: number) => firstRow + row + 1;
  return { rowCount, columnCount: columns.length, getColumn: (index) => columns[index], getRowNumber };
}

/** The size of the lines, or else an estimate of that of the cells. */
export function getByteCount({ lines, rowCount, columnCount }: RowBatch): number {
  return lines ? lines.ends[rowCount - 1] - lines.starts[0] : 8 * rowCount * columnCount;
}

export const listColumns = ({ columnCount, getColumn }: RowBatch): Vector[] => listOf(columnCount, getColumn);

export function appendColumns(batch: RowBatch, columns: readonly Vector[]): RowBatch {
  const { columnCount, getColumn } = batch;
  return {
    ...batch,
    columnCount: columnCount + columns.length,
    getColumn: (index) => (index < columnCount ? getColumn(index) : columns[index - columnCount]),
  };
}

/** For a batch without appended columns. */
export function takeBatch(batch: RowBatch, rows: Int32Array): RowBatch {
  const { lines } = batch;
  if (!lines)
    return createBatch(
      listColumns(batch).map((vector) => takeVector(vector, rows)),
      rows.length,
    );
  const [starts, ends] = [rows.map((row) => lines.starts[row]), rows.map((row) => lines.ends[row])];
  return lines.pack([{ ...lines, starts, ends }]);
}

/** For one or more batches without appended columns. */
export function concatBatches(batches: readonly RowBatch[]): RowBatch {
  const [{ lines, columnCount }] = batches;
  if (batches.length === 1) return batches[0];
  if (lines) return lines.pack(batches.map((batch) => batch.lines!));
  const columns = listOf(columnCount, (index) => concatVectors(batches.map((batch) => batch.getColumn(index))));
  return createBatch(columns, sum(batches.map(({ rowCount }) => rowCount)));
}
