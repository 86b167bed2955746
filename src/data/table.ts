import { isList } from "./arrays.ts";
import { RarefitError, show, suggest } from "./errors.ts";
import type { Label } from "./labels.ts";
import { firstUnusable, LARGEST_VALUE } from "./matrix.ts";

/** NaN is a missing cell. Dates are milliseconds since 1970. */
export interface NumericColumn {
  readonly name: string;
  readonly kind: "number" | "integer" | "date";
  readonly values: Float64Array;
}

/** Each value is an index into `levels`; -1 is a missing cell. */
export interface CategoryColumn {
  readonly name: string;
  readonly kind: "category";
  readonly values: Int32Array;
  readonly levels: readonly Label[];
}

/** Null is a missing cell. Ids travel with their rows and are never a feature. */
export interface StringColumn {
  readonly name: string;
  readonly kind: "text" | "id";
  readonly values: readonly (string | null)[];
}

export type Column = NumericColumn | CategoryColumn | StringColumn;
export type ColumnKind = Column["kind"];

export const COLUMN_KINDS: readonly ColumnKind[] = ["number", "integer", "date", "category", "text", "id"];

/** Named columns of mixed kinds, with missing cells. `toTable` makes one from records. */
export interface Table {
  readonly kind: "table";
  readonly rows: number;
  readonly columns: readonly Column[];
}

export const isNumberKind = (kind: ColumnKind): boolean => kind === "number" || kind === "integer";

export function isNumeric(column: Column): column is NumericColumn {
  return column.kind === "number" || column.kind === "integer" || column.kind === "date";
}

/** Whether two cells of the column can be near or far, unlike texts and ids. */
export function isMeasured(column: Column): column is NumericColumn | CategoryColumn {
  return isNumeric(column) || column.kind === "category";
}

/** A cell as a record would hold it; null where it is missing. */
export function cellOf(column: Column, row: number): Label | Date | null {
  if (column.kind === "category") return column.levels[column.values[row]] ?? null;
  if (!isNumeric(column)) return column.values[row];
  const value = column.values[row];
  if (Number.isNaN(value)) return null;
  return column.kind === "date" ? new Date(value) : value;
}

export function columnNamed(table: Table, name: string): Column {
  const names = table.columns.map((column) => column.name);
  if (names.includes(name)) return table.columns[names.indexOf(name)];
  throw new RarefitError("UNKNOWN_COLUMN", `There is no column ${show(name)}. ${suggest(name, names)}`);
}

export function checkTable(table: Table, name: string): Table {
  const refuse = (problem: string) =>
    new RarefitError("INVALID_INPUT", `${name} is not a valid table: ${problem}. Make one with toTable(records).`);
  if (!Array.isArray(table.columns) || !Number.isInteger(table.rows)) throw refuse("it needs rows and columns");
  for (const column of table.columns as readonly Column[]) {
    if (!COLUMN_KINDS.includes(column?.kind) || !isList(column.values) || column.values.length !== table.rows) {
      throw refuse(`column ${show(column?.name)} needs a known kind and ${table.rows} values`);
    }
    if (column.kind === "category" && !areCodes(column.values, column.levels?.length)) {
      throw refuse(`column ${show(column.name)} has a value that is not an index into its levels`);
    }
  }
  return table;
}

function areCodes(codes: Int32Array, levelCount: number): boolean {
  for (let row = 0; row < codes.length; row++) if (!(codes[row] >= -1 && codes[row] < levelCount)) return false;
  return true;
}

/** Throws at the first number that is neither usable nor missing. */
export function checkFiniteCells(table: Table): void {
  for (const { name, values } of table.columns.filter(isNumeric)) {
    const row = firstUnusable(values, true);
    if (row >= 0) {
      throw new RarefitError(
        "NOT_FINITE",
        `Column ${show(name)} has ${values[row]} at row ${row}, but numbers must be within ±${LARGEST_VALUE}. Replace it, or leave the cell empty.`,
      );
    }
  }
}
