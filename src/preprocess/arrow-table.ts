// Reads the tables of apache-arrow and flechette through the members that both have, so that neither is imported.
import { concatenate, listOf } from "../data/arrays.ts";
import { buildColumn, kindOfWholeNumbers } from "../data/column.ts";
import { RarefitError, show } from "../data/errors.ts";
import type { Column, ColumnKind, Table } from "../data/table.ts";
import { decodeNumbers } from "./stored-numbers.ts";

/** A `Table` of apache-arrow, which DuckDB-wasm returns, or of flechette. */
export interface ArrowTable {
  readonly numRows: number;
  readonly schema: { readonly fields: readonly { readonly name: string }[] };
  getChildAt(index: number): unknown;
}

/** The parameters of a numeric or temporal type in Arrow's Schema.fbs. */
export interface ArrowNumberType {
  readonly typeId: number;
  readonly precision?: number;
  readonly scale?: number;
  readonly bitWidth?: number;
  readonly unit?: number;
  readonly timezone?: string | null;
  /** flechette has the first, and apache-arrow the second. */
  readonly signed?: boolean;
  readonly isSigned?: boolean;
}

interface ArrowColumn extends Iterable<unknown> {
  readonly type: ArrowNumberType & { readonly children?: readonly unknown[] | null };
  readonly data: readonly ArrowChunk[];
}

interface ArrowChunk {
  readonly length: number;
  readonly nullCount: number;
  readonly values: ArrayBufferView & ArrayLike<number | bigint>;
  readonly dictionary: ArrowColumn;
  /** apache-arrow has the first, and flechette the second. */
  getValid?(row: number): boolean;
  isValid(row: number): boolean;
}

const DICTIONARY = -1;
const INT = 2;
const FLOAT = 3;
const BOOL = 6;
const DECIMAL = 7;
const DATE = 8;
const TIME = 9;
const TIMESTAMP = 10;
export const DURATION = 18;
/** Null, Utf8, LargeUtf8, RunEndEncoded and Utf8View, whose kind depends on their values. */
const INFERRED_TYPES = [1, 5, 20, 22, 24];

export const isPandasIndex = (name: string): boolean => /^__index_level_\d+__$/.test(name);

export function isArrowTable(value: unknown): value is ArrowTable {
  const table = value as Partial<ArrowTable> | null | undefined;
  return typeof table?.getChildAt === "function" && Array.isArray(table.schema?.fields);
}

/** Undefined unless the type is numeric or temporal. */
export function getNumberLayout(type: ArrowNumberType) {
  const { typeId, precision, scale, bitWidth = 64, unit = 0, timezone } = type;
  const isUnsigned = (type.signed ?? type.isSigned) === false;
  const createLayout = <const T>(fieldType: T, byteWidth = bitWidth / 8) => ({ fieldType, byteWidth, isUnsigned });
  if (typeId === INT) return createLayout({ type: "integer", isUnsigned: isUnsigned && bitWidth === 64 });
  if (typeId === FLOAT) return createLayout({ type: precision === 2 ? "float64" : "float32" }, 2 << precision!);
  if (typeId === DECIMAL) return createLayout({ type: "decimal", precision, scale });
  if (typeId === DATE) return createLayout({ type: "date" }, unit === 0 ? 4 : 8);
  if (typeId === TIMESTAMP) return createLayout({ type: "timestamp", scale: 3 * unit, isUtc: Boolean(timezone) });
  return typeId === TIME || typeId === DURATION ? createLayout({ type: "duration", scale: 3 * unit }) : undefined;
}

/** DuckDB's HUGEINT is a decimal without a fraction. */
const isIntegerType = ({ typeId, scale }: ArrowNumberType): boolean =>
  typeId === INT || (typeId === DECIMAL && scale === 0);

const isNull = (chunk: ArrowChunk, row: number): boolean =>
  chunk.nullCount > 0 && !(chunk.getValid?.(row) ?? chunk.isValid(row));

/** Nulls are NaN. */
function readNumbers({ type, data }: ArrowColumn): Float64Array {
  const parts = data
    .filter((chunk) => chunk.length > 0)
    .map((chunk) => {
      const { values } = decodeNumbers(getNumberLayout(type)!, chunk.values, chunk.length);
      return chunk.nullCount > 0 ? values.map((value, row) => (isNull(chunk, row) ? NaN : value)) : values;
    });
  return parts.length === 1 ? parts[0] : concatenate([new Float64Array(0), ...parts]);
}

function toJsonValue(_key: string, value: unknown): unknown {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  return ArrayBuffer.isView(value) || value instanceof Map ? [...(value as Iterable<unknown>)] : value;
}

/** The values that records would have. Nested values are JSON, and binary ones base64. */
function readCells(column: ArrowColumn): unknown[] {
  const { type, data } = column;
  const { typeId } = type;
  const listCells = (createReader: (chunk: ArrowChunk) => (row: number) => unknown) =>
    data
      .filter(({ length }) => length > 0)
      .flatMap((chunk) => {
        const readCell = createReader(chunk);
        return listOf(chunk.length, (row) => (isNull(chunk, row) ? null : readCell(row)));
      });
  if (typeId === DICTIONARY) {
    const levelsByDictionary = new Map<ArrowColumn, unknown[]>();
    return listCells(({ dictionary, values }) => {
      const levels = levelsByDictionary.get(dictionary) ?? readCells(dictionary);
      levelsByDictionary.set(dictionary, levels);
      return (row) => levels[Number(values[row])];
    });
  }
  if (isIntegerType(type)) {
    return listCells((chunk) => {
      const { values, exact } = decodeNumbers(getNumberLayout(type)!, chunk.values, chunk.length);
      return (row) => (Number.isSafeInteger(values[row]) ? values[row] : exact![row]);
    });
  }
  if (typeId === DATE || typeId === TIMESTAMP) return Array.from(readNumbers(column), (time) => new Date(time));
  if (getNumberLayout(type)) return [...readNumbers(column)];
  return Array.from(column, (cell) => {
    if (typeof cell !== "object" || cell === null) return cell;
    return cell instanceof Uint8Array && !column.type.children?.length
      ? cell.toBase64()
      : JSON.stringify(cell, toJsonValue);
  });
}

function inferIntegerKind(name: string, values: Float64Array, position: number): ColumnKind {
  // Only the first column can be a row index, so the values of the others are not read.
  const numbers = position === 0 ? values.filter((value) => !Number.isNaN(value)) : values;
  return kindOfWholeNumbers(name, position, {
    count: numbers.length,
    areDifferent: () => new Set(numbers).size === numbers.length,
    countUpwards: () => [0, 1].some((first) => numbers.every((number, row) => number === first + row)),
  });
}

function convertColumn(name: string, column: ArrowColumn, position: number, requestedKind?: ColumnKind): Column {
  const { typeId } = column.type;
  let kind = requestedKind ?? (isPandasIndex(name) ? "id" : undefined);
  if (!getNumberLayout(column.type)) {
    if (!INFERRED_TYPES.includes(typeId)) kind ??= typeId === DICTIONARY || typeId === BOOL ? "category" : "id";
    return buildColumn(name, readCells(column), position, kind);
  }
  const values = readNumbers(column);
  if (isIntegerType(column.type)) {
    const unsafeRow = values.findIndex((value) => Math.abs(value) > Number.MAX_SAFE_INTEGER);
    if (unsafeRow >= 0 && kind === "integer") {
      throw new RarefitError(
        "INVALID_INPUT",
        `Column ${show(name)} has an integer beyond 2^53 at row ${unsafeRow}. Use the kind "id" to keep its digits, or "number" to round it.`,
      );
    }
    kind ??= unsafeRow >= 0 ? "id" : typeId === INT ? inferIntegerKind(name, values, position) : "number";
  }
  kind ??= typeId === DATE || typeId === TIMESTAMP ? "date" : "number";
  if (kind === "number" || kind === "integer" || kind === "date") return { name, kind, values };
  return buildColumn(name, readCells(column), position, kind);
}

export function convertArrowTable(table: ArrowTable, kinds: ReadonlyMap<string, ColumnKind>): Table {
  const names = table.schema.fields.map(({ name }) => name);
  const columns = names.map((name, index) => {
    if (names.indexOf(name) < index)
      throw new RarefitError("INVALID_INPUT", `The Arrow table has more than one column ${show(name)}. Rename one.`);
    // As for records, the only column is never a row index.
    const position = names.length === 1 ? -1 : index;
    return convertColumn(name, table.getChildAt(index) as ArrowColumn, position, kinds.get(name));
  });
  return { kind: "table", rows: table.numRows, columns };
}
