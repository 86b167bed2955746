import { allocate } from "../data/arrays.ts";
import type { Column, Table } from "../data/table.ts";
import type { RowBatch } from "./batch/batch.ts";
import { type Cell, toText } from "./batch/cell.ts";
import type { FeatureColumn } from "./infer/survey.ts";

/** A cell as a table holds it among texts, ids and categories. */
export const toFeatureText = (cell: Cell): string | null => toText(cell).trim() || null;

/** Collects batches into a table, with the kinds that a survey found for the whole file. */
export class TableBuilder {
  readonly #columns;
  #rowCount = 0;

  constructor(columns: readonly FeatureColumn[], capacity: number) {
    this.#columns = columns.map((column) => ({
      ...column,
      values: column.toValues
        ? allocate(Float64Array, capacity)
        : column.kind === "category"
          ? allocate(Int32Array, capacity)
          : ([] as (string | null)[]),
      codeByLevel: new Map<string, number>(),
    }));
  }

  add(batch: RowBatch): void {
    const offset = this.#rowCount;
    for (const { index, values, toValues, codeByLevel } of this.#columns) {
      if (values instanceof Float64Array) {
        values.set(toValues!(batch.getColumn(index)), offset);
        continue;
      }
      const { cells, indices } = batch.getColumn(index).readCells();
      const texts = cells.map(toFeatureText);
      if (Array.isArray(values)) for (let row = 0; row < indices.length; row++) values.push(texts[indices[row]]);
      else {
        const codes = Int32Array.from(texts, (text) =>
          text === null ? -1 : codeByLevel.getOrInsert(text, codeByLevel.size),
        );
        for (let row = 0; row < indices.length; row++) values[offset + row] = codes[indices[row]];
      }
    }
    this.#rowCount += batch.rowCount;
  }

  finish(): Table {
    const columns = this.#columns.map(({ name, kind, values, codeByLevel }) => ({
      name,
      kind,
      values: Array.isArray(values) ? values : values.subarray(0, this.#rowCount),
      ...(kind === "category" && { levels: [...codeByLevel.keys()] }),
    }));
    return { kind: "table", rows: this.#rowCount, columns: columns as Column[] };
  }
}

/** The columns without rows. */
export function createEmptyTable(columns: readonly FeatureColumn[]): Table {
  const table = new TableBuilder(columns, 0).finish();
  const withLevels = (column: Column, index: number) =>
    column.kind === "category" ? { ...column, levels: columns[index].levels ?? [] } : column;
  return { ...table, columns: table.columns.map(withLevels) };
}
