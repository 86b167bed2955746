// Reads new rows by the schema of training, so that a row's result does not depend on the other rows of its batch.
import leven from "leven";
import { listOf } from "./arrays.ts";
import { buildColumn } from "./column.ts";
import { isRecord, normalizeName, RarefitError, show } from "./errors.ts";
import { type Data, fieldOf, readInput } from "./input.ts";
import { parseBoolean } from "./match-names.ts";
import { cellOf, type Column, type ColumnKind, columnNamed, isNumberKind, type Table } from "./table.ts";

export interface ColumnSchema {
  readonly name: string;
  readonly kind: ColumnKind;
  /**
   * Whether a numeric column had only 0 and 1 in training, and so also accepts `false` and `true`. If it is undefined,
   * a column with booleans is returned as a category, for the step that knows to convert or reject.
   */
  readonly isBinary?: boolean;
}

/** Shorter names differ by one character too often to be taken for misspellings. */
const MIN_MISSPELLED_NAME_LENGTH = 5;

/**
 * Returns a table of exactly the columns of `schema`, in that order; a matrix is returned unchanged. A field that a
 * record lacks is a missing cell, but a column that a table lacks is an `UNKNOWN_COLUMN` error.
 */
export function selectColumns(X: unknown, schema: readonly ColumnSchema[]): Data {
  if (Array.isArray(X) && (X.length === 0 || isRecord(X[0]))) return selectFields(X, schema);
  const data = readInput(X);
  if (data.kind !== "table") return data;
  const columns = schema.map((target) =>
    data.rows === 0 ? createColumn([], target) : convertColumn(columnNamed(data, target.name), target),
  );
  return { kind: "table", rows: data.rows, columns };
}

function selectFields(records: readonly unknown[], schema: readonly ColumnSchema[]): Table {
  const invalidRow = records.findIndex((record) => !isRecord(record));
  if (invalidRow >= 0)
    throw new RarefitError(
      "INVALID_INPUT",
      `Row ${invalidRow} of X is ${show(records[invalidRow])}, but must be a record.`,
    );
  const validRecords = records as readonly object[];
  checkFieldNames(validRecords, new Set(schema.map(({ name }) => name)));
  const columns = schema.map((target) =>
    createColumn(
      listOf(records.length, (row) => fieldOf(validRecords[row], target.name)),
      target,
    ),
  );
  return { kind: "table", rows: records.length, columns };
}

/** Throws for a record that lacks one of `expectedNames` but has a misspelling of it, whose value would be ignored. */
function checkFieldNames(records: readonly object[], expectedNames: ReadonlySet<string>): void {
  const similarNamesByKey = new Map<string, string[]>();
  for (const [row, record] of records.entries()) {
    for (const key of Object.keys(record)) {
      if (expectedNames.has(key)) continue;
      if (!similarNamesByKey.has(key))
        similarNamesByKey.set(
          key,
          [...expectedNames].filter((name) => isMisspelling(key, name)),
        );
      const absentName = similarNamesByKey.get(key)!.find((name) => !Object.hasOwn(record, name));
      if (absentName === undefined) continue;
      throw new RarefitError(
        "UNKNOWN_COLUMN",
        `Row ${row} of X has no field ${show(absentName)}. Did you mean ${show(key)}? Rename it, or set ${show(absentName)} to null.`,
      );
    }
  }
}

/** Names that differ in a digit, such as "address1" and "address2", are distinct fields. */
function isMisspelling(actualName: string, expectedName: string): boolean {
  const [actual, expected] = [actualName, expectedName].map(normalizeName);
  if (actual === expected) return true;
  return (
    expected.length >= MIN_MISSPELLED_NAME_LENGTH &&
    actual.replace(/\D/g, "") === expected.replace(/\D/g, "") &&
    leven(actual, expected) === 1
  );
}

function convertColumn(column: Column, target: ColumnSchema): Column {
  if (column.kind === target.kind) return column;
  const cells: unknown[] = listOf(column.values.length, (row) => cellOf(column, row));
  // Integers that count upwards in this batch were inferred to be ids, which are stored as strings.
  const holdsIntegers = column.kind === "id" && isNumberKind(target.kind);
  const parseInteger = (cell: unknown) => (/^-?\d+$/.test(String(cell)) ? Number(cell) : cell);
  return createColumn(holdsIntegers ? cells.map(parseInteger) : cells, target);
}

function createColumn(cells: readonly unknown[], { name, kind, isBinary }: ColumnSchema): Column {
  const toNumber = (cell: unknown) =>
    typeof cell === "boolean" || typeof cell === "string" ? (parseBoolean(String(cell)) ?? cell) : cell;
  const isUndecided =
    isBinary === undefined && isNumberKind(kind) && cells.some((cell) => !Object.is(toNumber(cell), cell));
  return buildColumn(name, isBinary ? cells.map(toNumber) : cells, -1, isUndecided ? "category" : kind);
}
