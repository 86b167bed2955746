/** Lays cells out as a plain-text table: the first `leftColumns` flush left, the others flush right. */
export function alignColumns(lines: readonly (readonly string[])[], leftColumns = 1): string {
  const cells = lines.map((line) => line.map((cell) => printable(cell.replaceAll("\n", " "))));
  const widths = cells[0].map((_, col) => cells.reduce((widest, line) => Math.max(widest, line[col]?.length ?? 0), 0));
  const pad = (cell: string, col: number) =>
    col < leftColumns ? cell.padEnd(widths[col]) : cell.padStart(widths[col]);
  return cells.map((line) => line.map(pad).join("  ").trimEnd()).join("\n");
}

/** C0 controls except the line feed, DEL, C1 controls, line separators, and bidirectional overrides and isolates. */
const UNPRINTABLE = /[^\n -~\u00a0-\uffff]|[\u2028-\u202e\u2066-\u2069]/g;

/** Writes each control character as `\uXXXX`, so that text cannot control a terminal. JSON keeps its value. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
