// Chooses a worksheet, and finds the cells of its table.
import { counted, RarefitError, show, showAll, suggest } from "../../../data/errors.ts";
import type { Note } from "../../../step/job.ts";
import { type Cell, toText } from "../../batch/cell.ts";
import { foldName } from "../../batch/schema.ts";
import type { ByteSource } from "../../bytes/source.ts";
import { checkBytes, invalidFile } from "../../limits.ts";
import type { BatchReader, ReadOptions } from "../format.ts";
import { createGridReader } from "../grid.ts";
import { MAX_TITLE_ROW_COUNT } from "../layout.ts";
import { MAX_ROW_COUNT, parseReference } from "./references.ts";
import { parseWorkbook, type SheetEntry, type Workbook } from "./workbook.ts";
import { parseWorksheet, setCell, type Worksheet } from "./worksheet.ts";
import { createDamageError } from "./xml.ts";

const isFilled = (cell: Cell) => cell !== null && (typeof cell !== "string" || cell.trim() !== "");
const isTableRow = (cells: readonly Cell[]) => cells.filter(isFilled).length > 1;

export async function openWorkbook(source: ByteSource, options: ReadOptions): Promise<BatchReader> {
  const { size, slice } = await source.open();
  checkBytes(size, "The file");
  const workbook = parseWorkbook(slice(0, size));
  const worksheet = chooseWorksheet(workbook, options);
  const { name, rows, uncomputedReference } = worksheet;
  // In a sheet of one column, no row is distinct from a title.
  const firstRow = Math.max(0, rows.findIndex(isTableRow));
  const mergedCount = fillMergedRanges(worksheet, firstRow);

  const notes: Note[] = [];
  const names = workbook.sheets.filter(({ path }) => path !== undefined).map((sheet) => sheet.name);
  const addNote = (code: Note["code"], message: string) => notes.push({ code, message });
  if (names.length > 1 && options.sheet === undefined)
    addNote("SHEET_CHOSEN", `Read sheet ${show(name)} of ${showAll(names)}. Choose another with --sheet.`);
  if (uncomputedReference) {
    const problem = `Formulas such as that in ${uncomputedReference} were saved without results, and are read as empty`;
    addNote("UNCOMPUTED_FORMULAS", `${problem}. Open the file in a spreadsheet and save it again.`);
  }
  if (mergedCount > 0)
    addNote("MERGED_CELLS", `Gave ${counted(mergedCount, "merged cell")} the value that they share.`);

  let start = Infinity;
  let end = 0;
  let textLength = 0;
  for (const cells of rows.slice(firstRow)) {
    // One shared string can stand for any number of cells.
    for (const cell of cells) if (typeof cell === "string") textLength += cell.length;
    checkBytes(textLength, "As text, the table");
    end = Math.max(end, cells.findLastIndex(isFilled) + 1);
    if (cells.some(isFilled)) start = Math.min(start, cells.findIndex(isFilled));
  }
  if (end === 0) throw invalidFile(`Sheet ${show(name)} is empty.`);
  const trimmedRows = rows.map((cells, row) => (row < firstRow ? cells.filter(isFilled) : cells.slice(start, end)));
  return createGridReader(trimmedRows, options, notes);
}

function findSheet(sheets: readonly SheetEntry[], reference: string): SheetEntry {
  const sheet =
    sheets.find(({ name }) => foldName(name) === foldName(reference)) ??
    (/^[1-9]\d*$/.test(reference) ? sheets.at(Number(reference) - 1) : undefined);
  if (sheet?.path !== undefined) return sheet;
  const problem = sheet
    ? `Sheet ${show(sheet.name)} is a chart or macro sheet`
    : `There is no sheet ${show(reference)}`;
  const names = sheets.filter(({ path }) => path !== undefined).map(({ name }) => name);
  throw new RarefitError("INVALID_OPTION", `${problem}. ${suggest(reference, names)}`);
}

/** By default the longest of the visible sheets that have the `expected` columns, or else of all visible ones. */
function chooseWorksheet(workbook: Workbook, { sheet, expected = [] }: ReadOptions): Worksheet {
  const candidates =
    sheet === undefined
      ? workbook.sheets.filter(({ isHidden, path }) => !isHidden && path !== undefined)
      : [findSheet(workbook.sheets, sheet)];
  const isHeader = (cells: readonly Cell[]) =>
    isTableRow(cells) && expected.every((name) => cells.some((cell) => foldName(toText(cell)) === foldName(name)));
  let best: { worksheet: Worksheet; score: number } | undefined;
  for (const [index, bytes] of workbook.readParts(candidates.map(({ path }) => path)).entries()) {
    const { name } = candidates[index];
    if (!bytes) throw createDamageError(`The part of sheet ${show(name)} is missing.`);
    const worksheet = parseWorksheet(name, bytes, workbook);
    const hasColumns = worksheet.rows.slice(0, MAX_TITLE_ROW_COUNT).some(isHeader);
    const score = worksheet.rows.length + (hasColumns ? MAX_ROW_COUNT : 0);
    if (!best || score > best.score) best = { worksheet, score };
  }
  if (!best) throw invalidFile("The workbook has no visible sheet. Name one with --sheet.");
  return best.worksheet;
}

/** From `firstRow` down, copies a merged cell's value to each of its rows. Returns the number of cells that it sets. */
function fillMergedRanges({ name, rows, mergedRanges }: Worksheet, firstRow: number): number {
  const columnCount = rows.reduce((count, cells) => Math.max(count, cells.length), 0);
  let filledCount = 0;
  for (const range of mergedRanges) {
    const [first, last = first] = range.split(":").map(parseReference);
    const cell = rows[first.row]?.[first.column] ?? null;
    if (cell === null || first.row < firstRow) continue;
    for (let row = first.row + 1; row <= last.row && row < rows.length; row++, filledCount++)
      setCell(rows[row], first.column, cell);
    if (filledCount > rows.length * columnCount)
      throw invalidFile(`Sheet ${show(name)} is damaged: its merged ranges overlap.`);
  }
  return filledCount;
}
