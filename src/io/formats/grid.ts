// Reads a worksheet's cells as a table.
import { listOf } from "../../data/arrays.ts";
import type { Note } from "../../step/job.ts";
import { createBatch, getBatchRowCount, type RowBatch } from "../batch/batch.ts";
import { type Cell, toText } from "../batch/cell.ts";
import { toVector } from "../batch/vector.ts";
import { invalidFile } from "../limits.ts";
import type { BatchReader, ReadOptions } from "./format.ts";
import { detectLayout, FooterTest, mayBeFooter, RowFilter, SAMPLE_ROW_COUNT } from "./layout.ts";

const isFilled = (cell: Cell) => (typeof cell === "string" ? cell.trim() !== "" : (cell ?? null) !== null);

/** `rows[0]` is the worksheet's first row, so that messages count rows as a spreadsheet does. */
export function createGridReader(rows: readonly (readonly Cell[])[], options: ReadOptions, notes: Note[]): BatchReader {
  const filledRows = [...rows.keys()].filter((row) => rows[row]?.some(isFilled));
  if (filledRows.length === 0) throw invalidFile("The sheet is empty.");
  const width = filledRows.reduce((maximum, row) => Math.max(maximum, rows[row].length), 0);
  const getCells = (row: number) => listOf(width, (column) => rows[row][column] ?? null);
  // Above the first row with two cells, a title may stand in any column.
  const top = filledRows.find((row) => rows[row].filter(isFilled).length > 1) ?? 0;
  const sampleRows = filledRows
    .slice(0, SAMPLE_ROW_COUNT)
    .map((row) => (row < top ? rows[row].filter(isFilled) : getCells(row)));
  const layout = detectLayout(sampleRows, width, options);
  const fields = listOf(width, (column) => layout.fields[column]).filter(Boolean);

  const filter = new RowFilter(layout);
  const isPlainlyData = (row: number) => filter.isInBody && typeof rows[row].find(isFilled) === "number";
  const dataRows = filledRows.filter(
    (row) => isPlainlyData(row) || filter.classify(getCells(row).map(toText)) === "data",
  );
  function toBatch(batchRows: readonly number[]): RowBatch {
    const columns = fields.map((_, column) => toVector(batchRows.map((row) => rows[row][column] ?? null)));
    return { ...createBatch(columns, batchRows.length), getRowNumber: (row) => batchRows[row] + 1 };
  }
  const hasCandidate = dataRows.length > 0 && mayBeFooter(toText(rows[dataRows.at(-1)!][0] ?? null).trim(), width);
  const candidate = hasCandidate ? toBatch(dataRows.splice(-1)) : undefined;
  const batchRowCount = getBatchRowCount(width);
  const batches = listOf(Math.ceil(dataRows.length / batchRowCount), (index) =>
    toBatch(dataRows.slice(index * batchRowCount, (index + 1) * batchRowCount)),
  );
  const test = candidate && new FooterTest(fields, candidate);
  for (const batch of batches) test?.add(batch);
  if (candidate && !test!.isFooter) batches.push(candidate);
  const allNotes = [...notes, ...filter.getNotes(test?.isFooter ? candidate : undefined)];
  return {
    schema: { format: "xlsx", fields, hasHeader: layout.hasHeader },
    readBatches: () => batches,
    getNotes: () => allNotes,
  };
}
