// Columns that each say whether a row has one label.
import { concatenate, indicesWhere, listOf } from "../../data/arrays.ts";
import { counted, RarefitError, show } from "../../data/errors.ts";
import type { Note } from "../../step/job.ts";
import { type Cell, toText } from "../batch/cell.ts";
import { createRowError } from "../batch/schema.ts";
import type { Sheet } from "../read-file.ts";
import { isMissingWord } from "./numbers.ts";

export interface RowLabels<Label> {
  /** The rows that have a label. */
  readonly rows: Int32Array;
  readonly y: Label[];
  /** How the file writes a label, in the label column at `position` among those. */
  readonly toCell: (label: Label, position: number) => Cell;
  readonly notes: readonly Note[];
}

const YES = /^(?:1(?:[.,]0+)?|true|t|yes|y|x)$/i;
const NO = /^(?:0(?:[.,]0+)?|false|f|no|n)$/i;

/** A row in which any label is missing is set aside, since it is not known to lack that label. */
export function readLabelFlags(sheet: Sheet, labelColumns: readonly number[]): RowLabels<number[]> {
  const columns = labelColumns.map((column) => readFlags(sheet, column));
  const rowCount = columns[0].flags.length;
  const rows = indicesWhere(rowCount, (row) => columns.every(({ flags }) => flags[row] >= 0));
  if (rows.length === 0)
    throw new RarefitError("INVALID_LABELS", "Every row has an empty cell among its labels. Fill them in with 0 or 1.");
  const message = `Set aside ${counted(rowCount - rows.length, "row")} in which a label is missing.`;
  return {
    rows,
    y: listOf(rows.length, (index) => columns.map(({ flags }) => flags[rows[index]])),
    toCell: (labels, position) => columns[position].cells[labels[position]],
    notes: rows.length < rowCount ? [{ code: "UNLABELLED_ROWS", message }] : [],
  };
}

/** Each row's flag, with -1 for missing, and the column's cells for 0 and 1. */
function readFlags({ schema, readBatches }: Sheet, column: number): { flags: Int32Array; cells: Cell[] } {
  const dictionaries = readBatches().map((batch) => batch.getColumn(column).readCells());
  const allCells = dictionaries.flatMap(({ cells }) => cells);
  const [noCell, yesCell] = [NO, YES].map((pattern) => allCells.find((cell) => pattern.test(toText(cell).trim())));
  const flags = dictionaries.map(({ cells, indices }, batchIndex) => {
    const cellFlags = cells.map((cell, index) => {
      const text = toText(cell).trim();
      // In a column of ticks, an empty cell is the only way to say no.
      if (YES.test(text) || NO.test(text) || (text === "" && noCell === undefined)) return Number(YES.test(text));
      if (isMissingWord(text)) return -1;
      throw createRowError(
        schema,
        readBatches()[batchIndex].getRowNumber(indices.indexOf(index)),
        `has ${show(text)} in column ${show(schema.fields[column].name)}, but each of several labels must be 0 or 1, true or false, or yes or no. Correct the cell, or leave the column out of the labels.`,
      );
    });
    return indices.map((index) => cellFlags[index]);
  });
  return { flags: concatenate(flags), cells: [noCell ?? null, yesCell ?? null] };
}
