// Where the table lies in a CSV file or a worksheet: below titles and a header, and above a row of totals.
import { counted, show } from "../../data/errors.ts";
import type { Note } from "../../step/job.ts";
import type { RowBatch } from "../batch/batch.ts";
import { type Cell, toText } from "../batch/cell.ts";
import { createNumberForm } from "../batch/number-form.ts";
import { type Field, foldName, nameFields } from "../batch/schema.ts";
import { splitDate } from "../infer/dates.ts";
import { withDecimalMarks } from "../infer/decimal-marks.ts";
import { completeNumbers, isMissingWord, isNumberText, parseNumberCell } from "../infer/numbers.ts";
import type { ReadOptions } from "./format.ts";

type TextRows = readonly (readonly string[])[];

/** Counts refer to rows that are not blank. */
export interface Layout {
  readonly fields: readonly Field[];
  /** The header, or else the first row of data. */
  readonly firstRow: readonly string[];
  readonly titleRowCount: number;
  readonly hasHeader: boolean;
  /** Rows of units or questions below the header. */
  readonly subheaderCount: number;
  /** Whether the header lacks a cell for the first column, as R writes row names. */
  readonly hasRowNames: boolean;
  /** Whether a Markdown fence opens above the table. */
  readonly isFenced: boolean;
}

export const SAMPLE_ROW_COUNT = 1000;
/** How far down a header is looked for. */
export const MAX_TITLE_ROW_COUNT = 20;
/** Qualtrics writes two. */
const MAX_SUBHEADER_COUNT = 2;
const TOTAL = /^(?:(?:grand )?totals?|sum):?$/i;
const FENCE = "```";

export const isBlank = (texts: readonly string[]): boolean => texts.every((text) => text.trim() === "");

/** `sampleRows` are the first rows that are not blank, and `width` is their commonest cell count. */
export function detectLayout(
  sampleRows: readonly (readonly Cell[])[],
  width: number,
  options: ReadOptions,
  delimiter?: string,
): Layout {
  const allRows = sampleRows.map((cells) => cells.map((cell) => toText(cell).trim()));
  const titleRowCount = countTitleRows(allRows, width, options.expected ?? []);
  const [topRow, ...body] = allRows.slice(titleRowCount);
  const hasRowNames = options.header !== false && startsWithRowNames(topRow, body);
  const firstRow = hasRowNames ? ["", ...topRow] : topRow;
  const subheaderCount = options.header === false || options.keepsSubheaders ? 0 : countSubheaders(firstRow, body);
  const isLikelyHeader = hasRowNames || looksLikeHeader(firstRow, body.slice(subheaderCount), options.expected ?? []);
  const hasHeader = options.header ?? options.detectHeader?.(firstRow, isLikelyHeader) ?? isLikelyHeader;
  const columns = firstRow.map((text, index) => ({
    header: hasHeader ? text : "",
    type: delimiter ? ("untyped" as const) : ("any" as const),
    ...(hasRowNames && index === 0 && { kind: "id" as const }),
  }));
  const dataRows = sampleRows.slice(titleRowCount + (hasHeader ? 1 + subheaderCount : 0));
  const fields = withDecimalMarks(nameFields(columns), dataRows, options, delimiter);
  const isFenced = allRows.slice(0, titleRowCount).some(([text]) => text.startsWith(FENCE));
  return {
    fields,
    firstRow,
    titleRowCount,
    hasHeader,
    subheaderCount: hasHeader ? subheaderCount : 0,
    hasRowNames,
    isFenced,
  };
}

/** Goes by the rows' shape, unless the header shows itself further down by holding the `expected` column names. */
function countTitleRows(rows: TextRows, width: number, expected: readonly string[]): number {
  const byShape = Math.max(
    0,
    rows.findIndex((texts) => !isTitle(texts, width)),
  );
  const names = expected.filter((name) => !/^\d*$/.test(name)).map(foldName);
  const holdsNames = (texts: readonly string[]) =>
    texts.length === width && names.every((name) => texts.some((text) => foldName(text) === name));
  const byName = rows.slice(0, MAX_TITLE_ROW_COUNT).findIndex(holdsNames);
  if (byName <= byShape) return byShape;
  // A class given in place of a column's name stands below full rows, or in many rows. A header does neither.
  const isBelowTitles =
    width === 1 || rows.slice(byShape, byName).every((texts) => texts.length < width || texts.includes(""));
  const isUnique = rows.every((texts) => !holdsNames(texts) || texts.join() === rows[byName].join());
  return isBelowTitles && isUnique ? byName : byShape;
}

function isTitle(texts: readonly string[], width: number): boolean {
  if (/^(?:sep=.?|```\w*)$/.test(texts[0]) || (texts.length !== width && texts[0].startsWith("#"))) return true;
  const filledCount = texts.filter((text) => text !== "").length;
  return (
    (isBlank(texts.slice(1)) && (texts.length !== width || width > 2)) ||
    (texts.length < width - 1 && 2 * filledCount <= width && !texts.some((text) => /^[\s\d.+-]+$/.test(text)))
  );
}

/** Row names are unique, and a delimiter at the end of each row is no cell. */
function startsWithRowNames(topRow: readonly string[], body: TextRows): boolean {
  const hasExtraCell = body.length > 1 && body.every((texts) => texts.length === topRow.length + 1);
  return (
    hasExtraCell &&
    body.some((texts) => texts.at(-1) !== "") &&
    new Set(body.map(([name]) => name)).size === body.length &&
    !topRow.some(isNumberText)
  );
}

const isValue = (text: string) => isNumberText(text) || splitDate(text) !== undefined;
const getColumn = (rows: TextRows, index: number) =>
  rows.map((texts) => texts[index] ?? "").filter((text) => !isMissingWord(text));

/** A subheader has words above the columns of numbers and dates, and no cell that recurs below it. */
function countSubheaders(firstRow: readonly string[], body: TextRows): number {
  const count = body.slice(0, MAX_SUBHEADER_COUNT + 1).findIndex((texts) => texts.some(isValue));
  if (count < 1) return 0;
  const columns = firstRow.map((_, index) => getColumn(body.slice(count), index));
  const holdsValues = columns.map((texts) => texts.length > 1 && texts.every(isValue));
  const hasCategories = columns.some((texts, index) => !holdsValues[index] && 2 * new Set(texts).size < texts.length);
  const isSubheader = (texts: readonly string[]) => {
    const wordCount = texts.filter((text, index) => holdsValues[index] && !isMissingWord(text)).length;
    // One word above numbers may be a typing error, unless the row also lacks every known category.
    const hasEvidence = wordCount > (hasCategories ? 0 : 1);
    return (
      hasEvidence && texts.join() !== firstRow.join() && !texts.some((text, index) => columns[index]?.includes(text))
    );
  };
  return body.slice(0, count).every(isSubheader) ? count : 0;
}

function looksLikeHeader(firstRow: readonly string[], rest: TextRows, expected: readonly string[]): boolean {
  const body = rest.filter((texts) => texts.some((text, index) => text !== firstRow[index]));
  const columns = firstRow.map((_, index) => getColumn(body, index));
  const isAboveNumbers = (index: number) => columns[index].length > 0 && columns[index].every(isNumberText);
  if (firstRow.some((text, index) => !isNumberText(text) && !isMissingWord(text) && isAboveNumbers(index))) return true;
  // As pandas writes a table that has no names.
  if (firstRow.length > 2 && firstRow.every((text, index) => text === String(index))) return true;
  const recurs = (text: string, index: number) => columns[index].includes(text);
  if (firstRow.some((text, index) => expected.includes(text) && !isNumberText(text) && !recurs(text, index)))
    return true;
  return !firstRow.some((text, index) => (isNumberText(text) && isAboveNumbers(index)) || recurs(text, index));
}

/** Classifies a file's rows that are not blank, in order. Once `isInBody`, rows that are plainly data may be omitted. */
export class RowFilter {
  readonly #layout: Layout;
  #rowCount = 0;
  #repeatCount = 0;

  constructor(layout: Layout) {
    this.#layout = layout;
  }

  get isInBody(): boolean {
    const { titleRowCount, hasHeader, subheaderCount } = this.#layout;
    return this.#rowCount >= titleRowCount + Number(hasHeader) + subheaderCount;
  }

  classify(texts: readonly string[]): "data" | "header" | "skipped" {
    const { fields, titleRowCount, hasHeader, hasRowNames, isFenced } = this.#layout;
    if (!this.isInBody) return this.#rowCount++ === titleRowCount && hasHeader ? "header" : "skipped";
    if (isFenced && texts[0].trim() === FENCE && isBlank(texts.slice(1))) return "skipped";
    // In a single column, a text may equal the header.
    const isRepeat =
      hasHeader &&
      fields.length > 1 &&
      fields.slice(Number(hasRowNames)).every(({ header }, index) => header === (texts[index] ?? "").trim());
    this.#repeatCount += Number(isRepeat);
    return isRepeat ? "skipped" : "data";
  }

  /** `footer` is the last row, if it was skipped. */
  getNotes(footer?: RowBatch): Note[] {
    const { titleRowCount, subheaderCount, hasRowNames } = this.#layout;
    const notes: Note[] = [];
    const addNote = (code: string, subject: string) => notes.push({ code, message: `Skipped ${subject}.` });
    if (footer) addNote("FOOTER_SKIPPED", `the last row, which starts with ${show(readFirstText(footer, 0))}`);
    if (titleRowCount > 0) addNote("TITLE_SKIPPED", `${counted(titleRowCount, "line")} above the table`);
    if (subheaderCount > 0)
      addNote("SUBHEADER_SKIPPED", `${counted(subheaderCount, "line")} of units or descriptions below the header`);
    if (this.#repeatCount > 0) addNote("HEADER_REPEATED", `${counted(this.#repeatCount, "repeat")} of the header`);
    const message = "Each row has one more cell than the header, which was read as the row's name.";
    return hasRowNames ? [...notes, { code: "ROW_NAMES", message }] : notes;
  }
}

function readFirstText(batch: RowBatch, column: number): string {
  return toText(batch.getColumn(column).readCells().cells[0]).trim();
}

/** Whether a last row that starts with `text` may hold totals. */
export const mayBeFooter = (text: string, columnCount: number): boolean => columnCount > 1 && TOTAL.test(text);

/** Tests whether the last row holds the sums of the rows that are added. */
export class FooterTest {
  readonly #firstText: string;
  readonly #columns;
  #recurs = false;

  constructor(fields: readonly Field[], lastRow: RowBatch) {
    this.#firstText = readFirstText(lastRow, 0);
    const columns = fields.map(({ decimal }, index) => {
      const form = createNumberForm(decimal?.mark);
      const total = parseNumberCell(lastRow.getColumn(index).readCells().cells[0], form);
      return { index, total, form, sum: 0, valueCount: 0 };
    });
    this.#columns = columns.slice(1).filter(({ total }) => !Number.isNaN(total));
  }

  add(batch: RowBatch): void {
    this.#recurs ||= batch.getColumn(0).readCells().cells.includes(this.#firstText);
    for (const column of this.#columns) {
      const [vector, form] = [batch.getColumn(column.index), { ...column.form }];
      const values = completeNumbers(
        vector,
        vector.readNumbers(form.decimal),
        (cell) => parseNumberCell(cell, form) ?? NaN,
      )!;
      for (const value of values) column.sum += value || 0;
      column.valueCount += values.length;
    }
  }

  get isFooter(): boolean {
    // A spreadsheet adds the values before it rounds them for display.
    return (
      !this.#recurs &&
      this.#columns.every(({ total = NaN, form: { decimals }, sum: actual, valueCount }) => {
        const rounding = decimals > 0 ? Number(`5e-${Math.min(decimals, 20) + 1}`) * (1 + Math.sqrt(valueCount)) : 0.5;
        return Math.abs(actual - total) < rounding + 1e-9 * Math.abs(total);
      })
    );
  }
}
