// Cell references in A1 notation. Rows and columns count from 0.
export const MAX_ROW_COUNT = 1_048_576;
export const MAX_COLUMN_COUNT = 16_384;

export function parseReference(reference: string): { row: number; column: number } {
  let [letterCount, column] = [0, 0];
  while (reference.charCodeAt(letterCount) > 64) column = 26 * column + (reference.charCodeAt(letterCount++) & 31);
  return { row: Number(reference.slice(letterCount)) - 1, column: column - 1 };
}

export function formatColumn(column: number): string {
  return (column < 26 ? "" : formatColumn(Math.floor(column / 26) - 1)) + String.fromCharCode(65 + (column % 26));
}

export const formatReference = (row: number, column: number): string => formatColumn(column) + (row + 1);
