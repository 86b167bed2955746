import { type ByteSource, readAll } from "../bytes/source.ts";
import { checkShape, invalidFile, MAX_CELL_CHARACTERS } from "../limits.ts";

export const LONG_CELL_PROBLEM = `has a cell longer than the limit of ${MAX_CELL_CHARACTERS} characters`;

/** For formats that are read whole. Every line, the last included, then ends in LF. */
export async function readText(source: ByteSource): Promise<string> {
  const text = new TextDecoder().decode(await readAll(source));
  return `${text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text}\n`;
}

/** Yields each trimmed line that is neither blank nor a comment, with its number from 1. */
export function* iterateLines(text: string, commentMark: string): Generator<[line: string, lineNumber: number]> {
  for (let start = 0, lineNumber = 1; start < text.length; lineNumber++) {
    const end = text.indexOf("\n", start);
    const line = text.slice(start, end).trim();
    if (line !== "" && line[0] !== commentMark) yield [line, lineNumber];
    start = end + 1;
  }
}

/** Applies the cell limit before any row is parsed. The first `headerLineCount` lines are no rows. */
export function checkRowCount(text: string, commentMark: string, columnCount: number, headerLineCount = 0): void {
  let rowCount = -headerLineCount;
  for (const _ of iterateLines(text, commentMark)) checkShape(++rowCount, columnCount);
}

export const createLineError = (lineNumber: number, problem: string): Error =>
  invalidFile(`Line ${lineNumber} ${problem}.`);

export function checkCellLength(text: string, lineNumber: number): string {
  if (text.length <= MAX_CELL_CHARACTERS) return text;
  throw createLineError(lineNumber, LONG_CELL_PROBLEM);
}
