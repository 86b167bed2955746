// The columns that say where each row of a resampled file came from.
import { RarefitError } from "../data/errors.ts";
import { type Origin, OriginKind } from "../step/rows/plan.ts";
import type { RowBatch } from "./batch/batch.ts";
import { toText } from "./batch/cell.ts";
import type { Field, Schema } from "./batch/schema.ts";
import { CellVector, listCells, NumberVector, takeVector, type Vector } from "./batch/vector.ts";

export const ORIGIN_FIELDS: readonly Field[] = (
  [
    ["origin_kind", "string"],
    ["origin_source", "integer"],
    ["origin_partner", "integer"],
    ["origin_fraction", "float64"],
  ] as const
).map(([name, type]) => ({ name, header: name, type }));

const KIND_NAMES = Object.keys(OriginKind);

/** `getFileRow` maps a row of the sampler's input to its index among the file's rows of data. */
export function createOriginColumns(
  { kind, source, partner, fraction }: Origin,
  getFileRow: (row: number) => number,
): Vector[] {
  const toRowNumbers = (rows: Int32Array) =>
    new NumberVector(
      ORIGIN_FIELDS[1],
      new Float64Array(rows).map((row) => (row < 0 ? NaN : getFileRow(row) + 1)),
    );
  const kinds = new CellVector({ cells: KIND_NAMES, indices: new Int32Array(kind) });
  return [kinds, toRowNumbers(source), toRowNumbers(partner), new NumberVector(ORIGIN_FIELDS[3], fraction)];
}

/** The index of the first origin column: by its header, or without one by its position. Negative if there is none. */
export function findOriginColumn({ fields, hasHeader }: Schema): number {
  return hasHeader
    ? fields.findIndex(({ name }) => name === ORIGIN_FIELDS[0].name)
    : fields.length - ORIGIN_FIELDS.length;
}

export function countAddedRows(schema: Schema, batch: RowBatch): number {
  const column = findOriginColumn(schema);
  if (column < 0) return 0;
  const { otherRows } = batch.getColumn(column).readNumbers();
  const { cells, indices } = batch.getColumn(column).readCells(otherRows);
  const isAdded = cells.map((cell) => KIND_NAMES.indexOf(toText(cell)) > OriginKind.original);
  const rows = otherRows.filter((_, index) => isAdded[indices[index]]);
  if (rows.length === 0 || column + 1 === batch.columnCount) return rows.length;
  return listCells(takeVector(batch.getColumn(column + 1), rows)).filter((cell) => /^\d*$/.test(toText(cell))).length;
}

export function checkNoAddedRows(schema: Schema, batch: RowBatch): void {
  if (countAddedRows(schema, batch) === 0) return;
  throw new RarefitError(
    "LEAK",
    "This file has origin columns that show added rows. Relatives of training rows would be tested on, and inflate every score. Use the file that it was made from.",
  );
}
