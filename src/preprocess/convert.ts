import { listOf } from "../data/arrays.ts";
import { isRecord, RarefitError, show } from "../data/errors.ts";
import { type MatrixInput, readInput, type Records, tableOfRecords } from "../data/input.ts";
import type { Label } from "../data/labels.ts";
import { type Dense, denseOf, type Matrix, type Sparse, sparseOf, unpackRow } from "../data/matrix.ts";
import { cellOf, checkTable, COLUMN_KINDS, type ColumnKind, columnNamed, type Table } from "../data/table.ts";
import * as option from "../step/option.ts";
import { readOptions } from "../step/read-options.ts";
import { type ArrowTable, convertArrowTable, isArrowTable } from "./arrow-table.ts";

function matrixOf(X: MatrixInput): Matrix {
  const data = readInput(X);
  if (data.kind !== "table") return data;
  throw new RarefitError(
    "UNSUPPORTED_INPUT",
    "X is not a matrix of numbers. Use encodeTable() for a table, or tfidf() for texts.",
  );
}

/** @example toDense([[1, 0], [0, 2]]); // { kind: "dense", rows: 2, cols: 2, data: Float64Array [1, 0, 0, 2] } */
export function toDense(X: MatrixInput): Dense {
  return denseOf(matrixOf(X));
}

/** @example toSparse([[1, 0], [0, 2]]); // data [1, 2], indices [0, 1], indptr [0, 1, 2] */
export function toSparse(X: MatrixInput): Sparse {
  return sparseOf(matrixOf(X));
}

/** @example toRows(await model.predictProba(X)); // [[0.9, 0.1], [0.2, 0.8]] */
export function toRows(X: MatrixInput): number[][] {
  const dense = toDense(X);
  return listOf(dense.rows, (row) => unpackRow(dense, row));
}

const kindsOption = option.custom<Readonly<Record<string, ColumnKind>>>(
  {},
  `an object that gives columns one of the kinds ${COLUMN_KINDS.map(show).join(", ")}`,
  (value) => isRecord(value) && Object.values(value).every((kind) => COLUMN_KINDS.includes(kind as ColumnKind)),
);

/**
 * Makes a table from records or an Arrow table. Steps take records as they are; use this to overrule the kind that a
 * column would get. An Arrow Float64 column of one chunk without nulls shares its buffer with the result.
 *
 * @example toTable(records, { kinds: { postcode: "category" } });
 * @example toTable(await connection.query("FROM payments")); // DuckDB-wasm
 */
export function toTable(
  data: Records | ArrowTable,
  options?: { readonly kinds?: Readonly<Record<string, ColumnKind>> },
): Table {
  const { kinds } = readOptions<{ kinds: Readonly<Record<string, ColumnKind>> }>(
    "toTable",
    { kinds: kindsOption },
    options,
  );
  if (!Array.isArray(data) && !isArrowTable(data))
    throw new RarefitError(
      "INVALID_INPUT",
      `toTable needs an array of records or an Arrow table, but got ${show(data)}.`,
    );
  const kindByName = new Map(Object.entries(kinds));
  const table = isArrowTable(data) ? convertArrowTable(data, kindByName) : tableOfRecords(data, "records", kindByName);
  for (const name of Object.keys(kinds)) columnNamed(table, name);
  return table;
}

/** One object per row of a table, with null for missing cells. */
export function toRecords(table: Table): Record<string, Label | Date | null>[] {
  const { rows, columns } = checkTable(table, "table");
  return listOf(rows, (row) => Object.fromEntries(columns.map((column) => [column.name, cellOf(column, row)])));
}
