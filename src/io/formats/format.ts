// What each format's module implements.
import { RarefitError, show } from "../../data/errors.ts";
import type { Note } from "../../step/job.ts";
import type { RowBatch } from "../batch/batch.ts";
import type { DecimalMark, Schema } from "../batch/schema.ts";
import type { ByteSource } from "../bytes/source.ts";

export interface ReadOptions {
  /** The file's name, whose extension settles what the content does not. */
  readonly name?: string;
  /** A workbook's sheet, by name or by position from 1. */
  readonly sheet?: string;
  /** A label of the WHATWG Encoding Standard. By default it is detected. */
  readonly encoding?: string;
  /** Whether the first row names the columns. By default it is detected. */
  readonly header?: boolean;
  /** For columns whose cells do not show their decimal mark. */
  readonly decimal?: DecimalMark;
  /** Columns that the user asked for. A row that holds their names is evidence of a header. */
  readonly expected?: readonly string[];
  /** Overrules `isLikely`, what the cells suggest, where `header` is not set. */
  readonly detectHeader?: (firstRow: readonly string[], isLikely: boolean) => boolean;
  /** Whether each line of a text is one cell, as in a file of texts without labels. By default that is an error. */
  readonly isOneColumn?: (guess: TableGuess) => boolean;
  /** Whether a row of the table's width is data even if its texts are only whitespace. */
  readonly keepsWhitespaceRows?: boolean;
  /** Whether rows of units or descriptions below the header are data. */
  readonly keepsSubheaders?: boolean;
}

/** The best way to split the first lines of a text into cells. */
export interface TableGuess {
  /** The first few that are not blank, trimmed. */
  readonly lines: readonly string[];
  readonly delimiter: string;
  /** The commonest cell count. */
  readonly width: number;
  /** The fraction of rows that have `width` cells. */
  readonly evenness: number;
}

export interface BatchReader {
  readonly schema: Schema;
  /** If the file declares it. */
  readonly rowCount?: number;
  /** Each call reads all rows from the start. No batch is empty. */
  readonly readBatches: () => AsyncIterable<RowBatch> | Iterable<RowBatch>;
  /** Complete once all rows have been read. */
  readonly getNotes: () => Note[];
}

/** The output is the chunks that `write` returns for each batch, and then those of `finish`. */
export interface BatchWriter {
  write(batch: RowBatch): Iterable<Uint8Array>;
  finish(): Iterable<Uint8Array> | Promise<Iterable<Uint8Array>>;
}

export interface OutputSchema extends Schema {
  /** Whether the output starts with all of the reader's batches, in order, and changed only by `appendColumns`. */
  readonly keepsAllRows?: boolean;
}

export interface FileFormat {
  /** A text format's source yields valid UTF-8 without a byte-order mark. Any fault is a `RarefitError`. */
  open(source: ByteSource, options: ReadOptions): Promise<BatchReader>;
  /** `schema.format` is the input's. Only a CSV writer gets `untyped` fields. */
  createWriter(schema: OutputSchema): BatchWriter;
  /** Whether a column has a single type. The writer then gets no `any` field. */
  readonly needsColumnTypes?: boolean;
  /** Throws if the format cannot hold a cell. It sees the input's rows before any work starts, and then the output's. */
  checkBatch?(schema: Schema, batch: RowBatch, firstRow: number): void;
}

/** For `checkBatch`. `row` counts from 0. */
export function createUnwritableError(rule: string, column: string, row: number, actual: string): RarefitError {
  return new RarefitError(
    "INVALID_OPTION",
    `${rule}, but column ${show(column)} has ${actual} in row ${row + 1}. Name the output .csv or .parquet.`,
  );
}
