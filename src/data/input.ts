import { isList, listOf } from "./arrays.ts";
import { buildColumn } from "./column.ts";
import { counted, isRecord, RarefitError, show } from "./errors.ts";
import { checkFinite, checkMatrix, type Matrix, type NumberRows, packRows } from "./matrix.ts";
import { checkTable, type ColumnKind, type Table } from "./table.ts";

export type Texts = readonly string[];
/**
 * One object per row. `object` admits interfaces, and `Record` admits the properties of an inline literal. The excluded
 * member tells records from arrays and strings.
 */
export type Records = readonly ((object | Readonly<Record<string, unknown>>) & {
  readonly [Symbol.iterator]?: never;
})[];
export type MatrixInput = Matrix | NumberRows;
export type TableInput = Table | Records;
/** Every form of data that rarefit accepts. */
export type Input = MatrixInput | TableInput | Texts;

/** What every input becomes inside. Texts are a table of one column. */
export type Data = Matrix | Table;

/** Checks any accepted form of data and brings it into one of the three inner ones. */
export function readInput(X: unknown, name = "X"): Data {
  if (Array.isArray(X)) {
    const first: unknown = X[0];
    if (X.length === 0 || isList(first)) return packRows(X, name);
    if (isRecord(first)) return tableOfRecords(X, name);
    if (typeof first === "string" || first === null) {
      return { kind: "table", rows: X.length, columns: [{ name: "text", kind: "text", values: readTexts(X, name) }] };
    }
  } else if (isRecord(X)) {
    if (X.kind === "dense" || X.kind === "sparse") return checkMatrix(X as unknown as Matrix, name);
    if (X.kind === "table") return checkTable(X as unknown as Table, name);
  }
  const hint =
    X instanceof Promise ? " Is an await missing?" : isList(X) ? " For one column, wrap each value in an array." : "";
  throw new RarefitError(
    "INVALID_INPUT",
    `${name} must be a dense or sparse matrix, a table, or an array of number arrays, records or texts, but is ${show(X)}.${hint}`,
  );
}

/** The number of rows, without the cost of reading them. */
export function countRows(X: unknown): number {
  if (Array.isArray(X)) return X.length;
  return isRecord(X) && Number.isInteger(X.rows) ? (X.rows as number) : readInput(X).rows;
}

/** Reads the input of a step that needs finite numbers. */
export function readMatrix(X: unknown, step: string, name = "X"): Matrix {
  const data = readInput(X, name);
  if (data.kind === "table") {
    const [form, remedy] = isTexts(X) ? ["texts", "tfidf()"] : ["a table", "encodeTable()"];
    throw new RarefitError(
      "UNSUPPORTED_INPUT",
      `${step} needs a matrix of numbers, but ${name} is ${form}. Put ${remedy} before it.`,
    );
  }
  checkFinite(data, name);
  return data;
}

/** An empty array has no width of its own, so it takes the expected one. */
export function checkColumns(X: Matrix, cols: number, name = "X"): Matrix {
  if (X.cols === cols) return X;
  if (X.rows === 0) return { ...X, cols };
  throw new RarefitError(
    "SHAPE_MISMATCH",
    `${name} has ${counted(X.cols, "column")}, but must have ${cols}, like the rows that it is compared with.`,
  );
}

export function readTexts(X: unknown, name = "X"): Texts {
  if (!Array.isArray(X)) {
    const hint = typeof X === "string" ? " Wrap a single text in an array." : "";
    throw new RarefitError("INVALID_INPUT", `${name} must be an array of texts, but is ${show(X)}.${hint}`);
  }
  const row = X.findIndex((text) => typeof text !== "string");
  if (row < 0) return X;
  throw new RarefitError(
    "INVALID_INPUT",
    `Row ${row} of ${name} is ${show(X[row])}, but must be a string. Use "" for a missing text.`,
  );
}

export function isTexts(X: unknown): X is Texts {
  return Array.isArray(X) && typeof X[0] === "string";
}

export function tableOfRecords(
  records: readonly unknown[],
  name: string,
  kinds?: ReadonlyMap<string, ColumnKind>,
): Table {
  const names = new Set<string>();
  for (const [row, record] of records.entries()) {
    if (!isRecord(record))
      throw new RarefitError("INVALID_INPUT", `Row ${row} of ${name} is ${show(record)}, but must be a record.`);
    for (const key of Object.keys(record)) names.add(key);
  }
  const columns = [...names].map((key, position) => {
    const cells = listOf(records.length, (row) => fieldOf(records[row] as object, key));
    // The only column of a table is its data, even if it counts upwards.
    return buildColumn(key, cells, names.size === 1 ? -1 : position, kinds?.get(key));
  });
  return { kind: "table", rows: records.length, columns };
}

/** A record that lacks "constructor" must not yield the inherited one. */
export function fieldOf(record: object, key: string): unknown {
  return Object.hasOwn(record, key) ? (record as Record<string, unknown>)[key] : undefined;
}
