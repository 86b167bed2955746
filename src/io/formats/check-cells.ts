import type { RowBatch } from "../batch/batch.ts";
import type { Cell } from "../batch/cell.ts";
import type { Schema } from "../batch/schema.ts";
import { NumberVector } from "../batch/vector.ts";
import { createUnwritableError } from "./format.ts";

/**
 * Returns a `FileFormat.checkBatch` that throws at the first cell for which `describeViolation` returns a text. It
 * skips a NumberVector that passes `isWritable`.
 */
export function createCellCheck(
  rule: string,
  describeViolation: (cell: Cell) => string | undefined,
  isWritable: (vector: NumberVector) => boolean = () => true,
) {
  return ({ fields }: Schema, batch: RowBatch, firstRow: number): void => {
    for (const [column, { name }] of fields.entries()) {
      const vector = batch.getColumn(column);
      if (vector instanceof NumberVector && isWritable(vector)) continue;
      const { cells, indices } = vector.readCells();
      const index = cells.findIndex(describeViolation);
      if (index >= 0)
        throw createUnwritableError(rule, name, firstRow + indices.indexOf(index), describeViolation(cells[index])!);
    }
  };
}
