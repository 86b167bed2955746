import { listOf } from "../data/arrays.ts";
import { denseOf, type Matrix } from "../data/matrix.ts";
import type { Table } from "../data/table.ts";

/** A matrix as a table, whose columns are named from "column 1". */
export function toColumns(X: Matrix): Table {
  const { rows, cols, data } = denseOf(X);
  const columns = listOf(cols, (col) => {
    const values = new Float64Array(rows);
    for (let row = 0; row < rows; row++) values[row] = data[row * cols + col];
    return { name: `column ${col + 1}`, kind: "number" as const, values };
  });
  return { kind: "table", rows, columns };
}
