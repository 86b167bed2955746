import { listOf } from "../../../data/arrays.ts";
import { show } from "../../../data/errors.ts";
import type { Cell } from "../../batch/cell.ts";
import { DAY_MS, parseDuration } from "../../batch/time.ts";
import { parseIsoTime } from "../../infer/dates.ts";
import { checkShape, invalidFile, MAX_CELL_CHARACTERS } from "../../limits.ts";
import { LONG_CELL_PROBLEM } from "../text-lines.ts";
import { applyNumberFormat, toDateCell, toDurationCell } from "./number-formats.ts";
import { formatReference, MAX_COLUMN_COUNT, MAX_ROW_COUNT, parseReference } from "./references.ts";
import type { Workbook } from "./workbook.ts";
import { type Attributes, parseXml, unescapeString } from "./xml.ts";

export interface Worksheet {
  readonly name: string;
  /** Up to the last cell that has a value. */
  readonly rows: Cell[][];
  /** As in "B4:B5". */
  readonly mergedRanges: readonly string[];
  /** The reference of the first formula that was saved without its result. */
  readonly uncomputedReference: string | undefined;
}

/** The form in which spreadsheets write a number or a shared string. */
const PLAIN_CELL = /<c r="([A-Z]+\d+)"(?: s="(\d+)")?(?: t="([ns])")?><v>([-+.\deE]+)<\/v><\/c>/g;

export function parseWorksheet(name: string, bytes: Uint8Array, workbook: Workbook): Worksheet {
  // Cells are listed with their coordinates until the extent is checked, since one cell can be far from all others.
  const cells: Cell[] = [];
  const rowIndices: number[] = [];
  const columnIndices: number[] = [];
  // For each formula with a result, its index in `cells` if the result is 0, and otherwise -1.
  const formulaIndices: number[] = [];
  const mergedRanges: string[] = [];
  const runs: string[] = [];
  let [rowCount, columnCount] = [0, 0];
  let uncomputedReference: string | undefined;
  // The current cell.
  let [row, column] = [-1, -1];
  let attributes: Attributes = {};
  let value: string | undefined;
  let hasFormula = false;
  const createCellError = (problem: string) =>
    invalidFile(`Sheet ${show(name)} is damaged: the cell in row ${row + 1}, column ${column + 1} ${problem}.`);

  function parseValue(text: string): Cell {
    const { t: type = "n", s: style = 0 } = attributes;
    if (type === "str" || type === "inlineStr") return text;
    if (type === "e" || (text = text.trim()) === "") return null;
    if (type === "b") return text === "1" || text.toLowerCase() === "true";
    if (type === "d") return parseIsoValue(text);
    const number = Number(text);
    if (type !== "s")
      return Number.isFinite(number)
        ? applyNumberFormat(number, workbook.formats[Number(style)], workbook.is1904)
        : text;
    if (number in workbook.sharedStrings) return workbook.sharedStrings[number];
    throw createCellError(`refers to the missing shared string ${show(text)}`);
  }

  function addCell(): void {
    const isUncomputed = hasFormula && !value && (value === undefined || attributes.t !== "str");
    const isZeroResult = hasFormula && value === "0";
    const cell = value ? parseValue(value) : null;
    if (!isUncomputed && !isZeroResult && (cell === null || cell === "")) return;
    if (!(Number.isInteger(row) && row >= 0 && row < MAX_ROW_COUNT && column >= 0 && column < MAX_COLUMN_COUNT))
      throw createCellError("is outside Excel's limits");
    if (typeof cell === "string" && cell.length > MAX_CELL_CHARACTERS)
      throw invalidFile(`Sheet ${show(name)} ${LONG_CELL_PROBLEM}, in ${formatReference(row, column)}.`);
    if (isUncomputed) {
      uncomputedReference ??= formatReference(row, column);
      return;
    }
    if (hasFormula) formulaIndices.push(isZeroResult ? cells.length : -1);
    cells.push(cell);
    rowIndices.push(row);
    columnIndices.push(column);
    rowCount = Math.max(rowCount, row + 1);
    columnCount = Math.max(columnCount, column + 1);
  }

  function addPlainCell(match: RegExpExecArray): void {
    ({ row, column } = parseReference(match[1]));
    attributes = { s: match[2], t: match[3] };
    value = match[4];
    hasFormula = false;
    addCell();
  }

  parseXml(bytes, {
    fastPath: [PLAIN_CELL, addPlainCell],
    onOpen(element, getAttributes) {
      // Without `r`, a row or cell follows the previous one.
      if (element === "c") {
        attributes = getAttributes();
        value = undefined;
        hasFormula = false;
        if (attributes.r) ({ row, column } = parseReference(attributes.r));
        else column++;
      } else if (element === "row") [row, column] = [Number(getAttributes().r ?? row + 2) - 1, -1];
      else if (element === "mergeCell") mergedRanges.push(getAttributes().ref ?? "");
    },
    onClose(element, text) {
      if (element === "c") addCell();
      else if (element === "v") value = unescapeString(text);
      else if (element === "is") value = runs.splice(0).join("");
      else if (element === "t") runs.push(unescapeString(text));
      else if (element === "f") hasFormula = true;
    },
  });

  // XlsxWriter saves 0 for every formula, and asks for recalculation.
  if (workbook.recalculatesOnLoad && !formulaIndices.includes(-1)) {
    for (const index of formulaIndices) {
      cells[index] = null;
      uncomputedReference ??= formatReference(rowIndices[index], columnIndices[index]);
    }
  }
  checkShape(rowCount, columnCount, `Up to its last filled cell, sheet ${show(name)}`);
  const rows = listOf(rowCount, (): Cell[] => []);
  for (let index = 0; index < cells.length; index++)
    setCell(rows[rowIndices[index]], columnIndices[index], cells[index]);
  return { name, rows, mergedRanges, uncomputedReference };
}

export function setCell(cells: Cell[], column: number, cell: Cell): void {
  while (cells.length < column) cells.push(null);
  cells[column] = cell;
}

/** A `t="d"` cell: an ISO 8601 date, time or duration. Excel writes up to 17 decimals, which are rounded. */
function parseIsoValue(text: string): Cell {
  const clock = /^T?(\d\d:\d\d:\d\d(?:\.\d+)?)Z?$/.exec(text)?.[1];
  if (clock) return toDurationCell(parseDuration(clock) * DAY_MS);
  const period = /^(-?)P(?:(\d{1,7})D)?T?(?:(\d{1,9})H)?(?:(\d{1,9})M)?(?:(\d{1,9}(?:\.\d+)?)S)?$/.exec(text);
  if (period) {
    const [, sign, days = 0, hours = 0, minutes = 0, seconds = 0] = period;
    return toDurationCell(parseDuration(`${sign}${24 * Number(days) + Number(hours)}:${minutes}:${seconds}`) * DAY_MS);
  }
  const fraction = /\.\d+/.exec(text)?.[0] ?? "";
  const ms = parseIsoTime(text.replace(fraction, "")) + 1000 * Number(fraction);
  return Number.isNaN(ms) ? text : toDateCell(ms);
}
