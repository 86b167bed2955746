import { allocate, placesOf } from "../../data/arrays.ts";
import type { Dense, Matrix, Sparse } from "../../data/matrix.ts";
import type { Table } from "../../data/table.ts";
import { copyRun } from "../../data/take.ts";
import type { Variations } from "./plan.ts";

/** Writes variations `start` to `end` to `output`, in which they all begin at row `first`. */
export function writeVariations(
  output: Matrix,
  first: number,
  X: Matrix,
  variations: Variations,
  start: number,
  end: number,
): void {
  if (X.kind === "dense") varyDense(output as Dense, first, X, variations, start, end);
  else varySparse(output as Sparse, first, X, variations, start, end);
}

function varyDense(
  output: Dense,
  first: number,
  X: Dense,
  { source, vary }: Variations,
  start: number,
  end: number,
): void {
  const { cols, data } = X;
  const cells = new Float64Array(cols);
  for (let place = start; place < end; place++) {
    copyRun(cells, 0, data, source[place] * cols, (source[place] + 1) * cols);
    vary(cells, place);
    copyRun(output.data, (first + place) * cols, cells, 0, cols);
  }
}

function varySparse(
  output: Sparse,
  first: number,
  { data, indices, indptr }: Sparse,
  { source, columns, vary }: Variations,
  start: number,
  end: number,
): void {
  const cells = new Float64Array(columns.length);
  for (let place = start; place < end; place++) {
    cells.fill(0);
    for (let entry = indptr[source[place]], cell = 0; entry < indptr[source[place] + 1]; entry++) {
      while (columns[cell] < indices[entry]) cell++;
      cells[cell] = data[entry];
    }
    vary(cells, place);
    const offset = output.indptr[first + place];
    output.data.set(cells, offset);
    output.indices.set(columns, offset);
    output.indptr[first + place + 1] = offset + cells.length;
  }
}

/** The varied numbers of a table, by column index. The other columns have no entry. */
export function variedColumns(table: Table, { source, columns, vary }: Variations): (Float64Array | undefined)[] {
  const inputs = Array.from(columns, (index) => table.columns[index].values as Float64Array);
  const outputs = inputs.map(() => allocate(Float64Array, source.length));
  const cells = new Float64Array(columns.length);
  for (let row = 0; row < source.length; row++) {
    for (let cell = 0; cell < cells.length; cell++) cells[cell] = inputs[cell][source[row]];
    vary(cells, row);
    for (let cell = 0; cell < cells.length; cell++) outputs[cell][row] = cells[cell];
  }
  return Array.from(placesOf(columns, table.columns.length), (cell) => outputs[cell]);
}
