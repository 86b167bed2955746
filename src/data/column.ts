import { RarefitError, show } from "./errors.ts";
import type { Label } from "./labels.ts";
import type { CategoryColumn, Column, ColumnKind } from "./table.ts";

/** With fewer rows, being all different or counting upwards may be chance. */
const ROWS_FOR_EVIDENCE = 20;
const ID_NAME = /(?:^|[^a-z])(?:id|uuid|guid)$/i;
const CAMEL_CASE_ID_NAME = /[a-z]I[dD]$/;
const INDEX_NAME = /^(?:|index|unnamed: 0)$/i;
/** Three words, or a run of a script that is written without spaces. */
const PROSE = /\S\s+\S+\s+\S|[\u0e00-\u0eff\u3040-\u30ff\u4e00-\u9fff]{6}/;
/** A word beside a reference of four or more characters with a digit, as on a bank statement: "FUELSTOP 785469". */
const WORD_WITH_REFERENCE = /^[^\s\d*#]{2,}[\s*#]+(?=\S{4})[^\s\d*#]*\d\S*$|^(?=\S{4})[^\s\d]*\d\S*\s+[^\s\d]{2,}$/;
const DISTINCT_SHARE_OF_TEXT = 0.3;
const STRAY_SHARE = 0.02;

export function isMissing(cell: unknown): boolean {
  return cell === null || cell === undefined || Number.isNaN(cell instanceof Date ? cell.getTime() : cell);
}

export function isNamedAsId(name: string): boolean {
  return ID_NAME.test(name) || CAMEL_CASE_ID_NAME.test(name);
}

/** So few strings among numbers are mistakes to point out, not a reason to call them all categories. */
export function isFewStrays(strays: number, cells: number): boolean {
  return 2 * strays < cells && strays <= Math.max(1, STRAY_SHARE * cells);
}

/** Builds a column from plain values, of the given kind or else of the kind that they look like. */
export function buildColumn(name: string, cells: readonly unknown[], position: number, declared?: ColumnKind): Column {
  const kind =
    declared ??
    inferKind(
      name,
      cells.filter((cell) => !isMissing(cell)),
      position,
    );
  if (kind === "category") return categoryColumn(name, cells);
  if (kind === "text" || kind === "id")
    return { name, kind, values: cells.map((cell) => (isMissing(cell) ? null : asString(cell))) };

  const values = new Float64Array(cells.length);
  for (let row = 0; row < cells.length; row++) {
    const cell = cells[row];
    const value = typeof cell === "bigint" || cell instanceof Date ? Number(cell) : (cell ?? NaN);
    if (typeof value !== "number") {
      throw new RarefitError(
        "INVALID_INPUT",
        `Column ${show(name)} holds ${kind}s, but has ${show(cell)} at row ${row}. Convert it, or use null for a missing cell.`,
      );
    }
    values[row] = value;
  }
  return { name, kind, values };
}

function inferKind(name: string, cells: readonly unknown[], position: number): ColumnKind {
  const namedAsId = isNamedAsId(name);
  const numbers = cells.filter((cell) => typeof cell === "number" || typeof cell === "bigint");
  const strays = cells.length - numbers.length;
  if (numbers.length > 0 && (strays === 0 || (!namedAsId && isFewStrays(strays, cells.length)))) {
    if (strays > 0 || !numbers.every((number) => Number.isInteger(Number(number)))) return "number";
    return kindOfWholeNumbers(name, position, {
      count: numbers.length,
      areDifferent: () => new Set(numbers).size === numbers.length,
      countUpwards: () => [0, 1].some((first) => numbers.every((number, row) => Number(number) === first + row)),
    });
  }
  if (cells.length > 0 && cells.every((cell) => cell instanceof Date)) return "date";
  if (namedAsId || cells.some((cell) => typeof cell === "object")) return "id";

  const distinct = [...new Set(cells)];
  const prose = distinct.filter((cell) => typeof cell === "string" && isProse(cell));
  return kindOfStrings(name, { count: cells.length, distinct: distinct.length, prose: prose.length });
}

export const isProse = (cell: string): boolean => PROSE.test(cell) || WORD_WITH_REFERENCE.test(cell);

/** Whether a column of whole numbers is an id as soon as they all differ. */
export const isNamedAsIndex = (name: string, position: number): boolean => position === 0 && INDEX_NAME.test(name);

/** `countUpwards` is whether they go in steps of one from 0 or 1. */
export function kindOfWholeNumbers(
  name: string,
  position: number,
  numbers: { readonly count: number; readonly areDifferent: () => boolean; readonly countUpwards: () => boolean },
): ColumnKind {
  const isIndex = isNamedAsIndex(name, position)
    ? numbers.areDifferent()
    : position === 0 && numbers.count >= ROWS_FOR_EVIDENCE && numbers.countUpwards();
  return isNamedAsId(name) || isIndex ? "id" : "integer";
}

/** From how many cells are filled, how many of them differ, and how many of those are prose. */
export function kindOfStrings(
  name: string,
  { count, distinct, prose }: { readonly count: number; readonly distinct: number; readonly prose: number },
): ColumnKind {
  if (isNamedAsId(name)) return "id";
  if (distinct > DISTINCT_SHARE_OF_TEXT * count && 2 * prose > distinct) return "text";
  return distinct === count && count >= ROWS_FOR_EVIDENCE ? "id" : "category";
}

function categoryColumn(name: string, cells: readonly unknown[]): CategoryColumn {
  const codes = new Map<Label, number>();
  const values = new Int32Array(cells.length).fill(-1);
  for (let row = 0; row < cells.length; row++) {
    const cell = cells[row];
    if (isMissing(cell)) continue;
    const level = typeof cell === "number" || typeof cell === "boolean" ? cell : asString(cell);
    let code = codes.get(level);
    if (code === undefined) codes.set(level, (code = codes.size));
    values[row] = code;
  }
  return { name, kind: "category", values, levels: [...codes.keys()] };
}

function asString(cell: unknown): string {
  if (typeof cell === "string") return cell;
  if (cell instanceof Date) return cell.toISOString();
  if (typeof cell === "number" || typeof cell === "bigint" || typeof cell === "boolean") return String(cell);
  // Nested objects only need to be carried along, and their own toString may not exist.
  return Object.prototype.toString.call(cell);
}
