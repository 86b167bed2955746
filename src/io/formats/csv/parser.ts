// Turns chunks of UTF-8 into batches of data rows. The kernel splits them, and only flagged rows are examined here.
import { concatenate, showBytes } from "../../../data/arrays.ts";
import { counted, type RarefitError, show } from "../../../data/errors.ts";
import type { RowBatch } from "../../batch/batch.ts";
import { createRowError } from "../../batch/schema.ts";
import { MAX_CELL_CHARACTERS, MAX_COLUMNS, MAX_ROW_BYTES } from "../../limits.ts";
import type { ReadOptions } from "../format.ts";
import { isBlank, mayBeFooter, RowFilter } from "../layout.ts";
import { createCsvBatch } from "./batch.ts";
import type { CsvLayout } from "./dialect.ts";
import { Segment } from "./segment.ts";

/** With its cells' bounds, a segment stays in the L2 cache while it is read column by column. */
const MIN_SEGMENT_BYTES = 1 << 18;
/** A segment of a wide file still has enough rows to pay for a call for each column. */
const SEGMENT_BYTES_PER_COLUMN = 1 << 11;
const MAX_SEGMENT_BYTES = 1 << 24;

const createLineError = (line: number, problem: string) => createRowError({ format: "csv" }, line, problem);

export const createLongRowError = (line: number): RarefitError =>
  createLineError(line, `is longer than the limit of ${showBytes(MAX_ROW_BYTES)}. Is a quote left open?`);

export class CsvParser {
  readonly filter: RowFilter;
  /** A row that may be a footer. It is withheld until another row follows it. */
  lastRow: RowBatch | undefined;
  readonly #layout: CsvLayout;
  readonly #keepsWhitespaceRows: boolean;
  readonly #segmentBytes: number;
  readonly #pending: Uint8Array[] = [];
  #pendingByteCount = 0;
  /** An incomplete row is split again only once its bytes have doubled. */
  #nextSegmentBytes: number;
  #line = 1;

  constructor(layout: CsvLayout, { keepsWhitespaceRows = false }: ReadOptions, segmentBytes?: number) {
    this.filter = new RowFilter(layout);
    this.#layout = layout;
    this.#keepsWhitespaceRows = keepsWhitespaceRows;
    const byWidth = Math.max(MIN_SEGMENT_BYTES, SEGMENT_BYTES_PER_COLUMN * layout.fields.length);
    this.#segmentBytes = segmentBytes ?? Math.min(MAX_SEGMENT_BYTES, byWidth);
    this.#nextSegmentBytes = this.#segmentBytes;
  }

  *push(chunk: Uint8Array, isLast = false): Generator<RowBatch> {
    this.#pending.push(chunk);
    this.#pendingByteCount += chunk.length;
    while (this.#pendingByteCount >= (isLast ? 1 : this.#nextSegmentBytes)) {
      const bytes = this.#peek(this.#nextSegmentBytes);
      const segment = new Segment(bytes, this.#layout.syntax, isLast && bytes.length === this.#pendingByteCount);
      const byteCount = yield* this.#parse(segment);
      if (byteCount === 0 && bytes.length > MAX_ROW_BYTES) throw createLongRowError(this.#line);
      this.#skip(byteCount);
      this.#nextSegmentBytes = byteCount > 0 ? this.#segmentBytes : Math.min(2 * bytes.length, MAX_ROW_BYTES + 1);
    }
  }

  /** The next pending bytes. They are copied only if they span chunks. */
  #peek(maxByteCount: number): Uint8Array {
    const parts: Uint8Array[] = [];
    for (let index = 0, byteCount = 0; index < this.#pending.length && byteCount < maxByteCount; index++) {
      parts.push(this.#pending[index].subarray(0, maxByteCount - byteCount));
      byteCount += parts[index].length;
    }
    return parts.length === 1 ? parts[0] : concatenate(parts);
  }

  #skip(byteCount: number): void {
    this.#pendingByteCount -= byteCount;
    while (byteCount > 0 && byteCount >= this.#pending[0].length) byteCount -= this.#pending.shift()!.length;
    if (byteCount > 0) this.#pending[0] = this.#pending[0].subarray(byteCount);
  }

  /** Returns the byte count of the complete rows. */
  *#parse(segment: Segment): Generator<RowBatch, number> {
    const { fields, hasHeader, hasRowNames, isFenced } = this.#layout;
    const { count, starts, ends, lines, brokenFlags } = segment.readRows();
    const flags = segment.flagRows(fields.map(({ header }) => (hasHeader ? header : "")));
    const firstLine = this.#line;
    const dataRows = new Int32Array(count);
    // A single column is written with commas, for which its lines lack quotes.
    let isRagged = fields.length === 1;
    let isInBody = false;
    let dataCount = 0;
    for (let row = 0; row < count; row++) {
      const length = ends[row] - starts[row];
      if (length === 0) continue;
      isInBody ||= this.filter.isInBody;
      if (flags[row] === 1 || length > MAX_CELL_CHARACTERS || !isInBody || isFenced) {
        const cells = segment.readRow(row);
        if (cells.length > MAX_COLUMNS)
          throw createLineError(
            firstLine + lines[row],
            `has more than the limit of ${counted(MAX_COLUMNS, "column")}.`,
          );
        const role = this.#isEmpty(cells) && !brokenFlags[row] ? "skipped" : this.filter.classify(cells);
        if (role === "skipped") continue;
        const problem = this.#findProblem(
          role === "header" && hasRowNames ? ["", ...cells] : cells,
          brokenFlags[row] === 1,
        );
        if (problem) throw createLineError(firstLine + lines[row], problem);
        if (role === "header") continue;
        isRagged ||= cells.length !== fields.length;
      }
      dataRows[dataCount++] = row;
    }
    this.#line += lines[count];
    if (dataCount === 0) return starts[count];

    const createBatch = (rows: Int32Array) => {
      const isContiguous = rows.at(-1)! - rows[0] === rows.length - 1;
      const select = (array: Int32Array) =>
        isContiguous ? array.subarray(rows[0], rows[0] + rows.length) : rows.map((row) => array[row]);
      const span = { starts: select(starts), ends: select(ends), isRagged };
      return createCsvBatch(this.#layout, segment, rows, span, (row) => firstLine + lines[rows[row]]);
    };
    const isCandidate = mayBeFooter(
      segment.readCells(0, dataRows.subarray(dataCount - 1, dataCount)).cells[0].trim(),
      fields.length,
    );
    if (this.lastRow) yield this.lastRow;
    this.lastRow = isCandidate ? createBatch(dataRows.subarray(dataCount - 1, dataCount)) : undefined;
    if (dataCount > Number(isCandidate)) yield createBatch(dataRows.subarray(0, dataCount - Number(isCandidate)));
    return starts[count];
  }

  #isEmpty(cells: readonly string[]): boolean {
    if (!isBlank(cells)) return false;
    if (!this.#keepsWhitespaceRows || !this.filter.isInBody || cells.length !== this.#layout.fields.length) return true;
    // In a single column, `""` is how an empty text differs from an empty line.
    return cells.length > 1 && cells.every((cell) => cell === "" || cell === "\r");
  }

  /** A row may lack cells under no name, or have empty ones too many. */
  #findProblem(cells: readonly string[], hasBrokenQuote: boolean): string | undefined {
    const { fields, syntax } = this.#layout;
    if (hasBrokenQuote)
      return 'has a quoted cell that does not end properly. Close the quote, and write a quote inside a cell as "".';
    if (cells.some((cell) => cell.length > MAX_CELL_CHARACTERS))
      return `has a cell longer than the limit of ${counted(MAX_CELL_CHARACTERS, "character")}.`;
    const extraCount = cells.length - fields.length;
    const unmatched = extraCount < 0 ? this.#layout.firstRow.slice(extraCount) : cells.slice(fields.length);
    if (isBlank(unmatched)) return undefined;
    const hint = extraCount > 0 ? ` A cell that holds ${show(syntax.delimiter)} must be in double quotes.` : "";
    return `has ${counted(cells.length, "cell")}, but the first row has ${fields.length}.${hint}`;
  }
}
