// The rows of a segment as a batch. Cells are parsed only when a column is read.
import { range } from "../../../data/arrays.ts";
import type { Lines, RowBatch } from "../../batch/batch.ts";
import type { DecimalMark } from "../../batch/schema.ts";
import { CellVector, type Dictionary, type Numbers, type Vector } from "../../batch/vector.ts";
import type { CsvLayout } from "./dialect.ts";
import { Segment } from "./segment.ts";

class CsvVector implements Vector {
  readonly #segment: Segment;
  readonly #rows: Int32Array;
  readonly #column: number;
  #dictionary: Dictionary | undefined;

  constructor(segment: Segment, rows: Int32Array, column: number) {
    this.#segment = segment;
    this.#rows = rows;
    this.#column = column;
  }

  readNumbers(decimal: DecimalMark = "."): Numbers {
    return this.#segment.readNumbers(this.#column, this.#rows, decimal);
  }

  readCells(rows?: Int32Array): Dictionary {
    if (!rows && this.#dictionary) return this.#dictionary;
    const { cells, indices } = this.readUntrimmed(rows);
    const dictionary = { cells: cells.map((cell) => cell.trim()), indices };
    return rows ? dictionary : (this.#dictionary = dictionary);
  }

  readUntrimmed(rows?: Int32Array): { cells: string[]; indices: Int32Array } {
    return this.#segment.readCells(this.#column, rows?.map((row) => this.#rows[row]) ?? this.#rows);
  }
}

/** With the whitespace around CSV cells, and the carriage return after an unquoted last one. */
export function withWhitespace(vector: Vector): Vector {
  return vector instanceof CsvVector ? new CellVector(vector.readUntrimmed()) : vector;
}

/** `rows` are indices in `segment`, and `span` has their offsets. */
export function createCsvBatch(
  layout: CsvLayout,
  segment: Segment,
  rows: Int32Array,
  span: Pick<Lines, "starts" | "ends" | "isRagged">,
  getRowNumber = (row: number) => row + 1,
): RowBatch {
  const columns: Vector[] = [];
  return {
    rowCount: rows.length,
    columnCount: layout.fields.length,
    getColumn: (index) => (columns[index] ??= new CsvVector(segment, rows, index)),
    getRowNumber,
    lines: { ...span, bytes: segment.bytes, pack: (parts) => packLines(layout, parts) },
  };
}

function packLines(layout: CsvLayout, parts: readonly Omit<Lines, "pack">[]): RowBatch {
  const { newline } = layout.syntax;
  const rowCount = parts.reduce((total, { starts }) => total + starts.length, 0);
  const [starts, ends] = [new Int32Array(rowCount), new Int32Array(rowCount)];
  let [row, byteCount] = [0, 0];
  for (const part of parts) {
    for (let index = 0; index < part.starts.length; index++, row++) {
      starts[row] = byteCount;
      ends[row] = byteCount + part.ends[index] - part.starts[index];
      byteCount = ends[row] + newline.length;
    }
  }
  const bytes = new Uint8Array(byteCount);
  row = 0;
  for (const part of parts) {
    for (let index = 0; index < part.starts.length; index++, row++) {
      bytes.set(part.bytes.subarray(part.starts[index], part.ends[index]), starts[row]);
      for (let unit = 0; unit < newline.length; unit++) bytes[ends[row] + unit] = newline.charCodeAt(unit);
    }
  }
  const isRagged = parts.some((part) => part.isRagged);
  return createCsvBatch(layout, new Segment(bytes, layout.syntax, true), range(rowCount), { starts, ends, isRagged });
}
