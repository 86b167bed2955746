import { showBytes } from "../data/arrays.ts";
import { counted, RarefitError } from "../data/errors.ts";

/** For a file in memory. Strings end a little above this. */
export const MAX_FILE_BYTES = 500e6;
/** For a file that is read in passes. Rows are counted in 32 bits, and an open quote would swallow the whole file. */
export const MAX_STREAMED_ROWS = 2e9;
export const MAX_ROW_BYTES = 100e6;
export const MAX_COLUMNS = 100_000;
export const MAX_CELL_CHARACTERS = 10_000_000;
/** For formats in which a small file can stand for a huge table. */
const MAX_CELLS = 100_000_000;

const WHAT_STREAMS =
  "Larger CSV, TSV, JSON Lines, Parquet and Arrow files work in predict, in resample with --method smote, random-over-sampler, random-under-sampler or smoothed-bootstrap, and in augment with any method but tfidf-replacement and generation, without --filter and --review.";

export const invalidFile = (message: string, cause?: unknown): RarefitError =>
  new RarefitError("INVALID_FILE", message, { cause });

export function checkBytes(bytes: number, what: string): void {
  if (bytes > MAX_FILE_BYTES)
    throw invalidFile(`${what} is larger than the limit of ${showBytes(MAX_FILE_BYTES)}. ${WHAT_STREAMS}`);
}

export function checkShape(rows: number, cols: number, what = "The file"): void {
  if (cols > MAX_COLUMNS)
    throw invalidFile(
      `${what} has at least ${counted(cols, "column")}, but the limit is ${counted(MAX_COLUMNS, "column")}.`,
    );
  if (rows * cols > MAX_CELLS) {
    throw invalidFile(
      `${what} has at least ${counted(rows, "row")} of ${counted(cols, "column")}, but the limit is ${counted(MAX_CELLS, "cell")}.`,
    );
  }
}
