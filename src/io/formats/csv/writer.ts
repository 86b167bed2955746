import { listOf } from "../../../data/arrays.ts";
import type { Lines, RowBatch } from "../../batch/batch.ts";
import { type Cell, toText } from "../../batch/cell.ts";
import type { Dialect, Schema, Syntax } from "../../batch/schema.ts";
import { isNumberText } from "../../infer/numbers.ts";
import { formatRows, type RowPart } from "../format-rows.ts";
import type { BatchWriter } from "../format.ts";
import { withWhitespace } from "./batch.ts";

const encoder = new TextEncoder();

/** Puts an apostrophe before a text that a spreadsheet would evaluate. Numbers and bare signs are no formulas. */
export function guardFormula(text: string): string {
  return /^\s*[=+\-@]/.test(text) && /[^\s=+\-@]/.test(text) && !isNumberText(text.trim()) ? `'${text}` : text;
}

/** Where cells have no quotes, a delimiter or line break in `text` becomes a space. */
export function quoteCell(text: string, { delimiter, hasQuotes }: Syntax): string {
  if (!text.includes(delimiter[0]) && !/["\r\n]/.test(text)) return text;
  return hasQuotes ? `"${text.replaceAll('"', '""')}"` : text.replace(/[\r\n]+/g, " ").replaceAll(delimiter[0], " ");
}

/** Without a `delimiter`, a CSV input keeps its dialect, and its rows are copied as they came. */
export function createCsvWriter(schema: Schema, delimiter?: string): BatchWriter {
  const { fields, format, hasHeader } = schema;
  const inputDialect = delimiter === undefined ? schema.dialect : undefined;
  const plainDelimiter = delimiter ?? ",";
  const dialect: Dialect = inputDialect ?? {
    delimiter: plainDelimiter,
    separator: plainDelimiter,
    hasQuotes: true,
    newline: "\n",
    decimal: schema.dialect?.decimal ?? ".",
  };
  const { separator, newline, decimal } = dialect;
  // Untyped cells come from a CSV file, which a spreadsheet would have evaluated as well.
  const formatters = fields.map(({ type }) => (cell: Cell) => {
    const text = type !== "untyped" && typeof cell === "string" ? guardFormula(cell) : toText(cell);
    return quoteCell(text, dialect) || (fields.length === 1 ? '""' : "");
  });

  function formatHeader(): string {
    // Excel needs the byte-order mark to read UTF-8.
    const mark = schema.dialect?.hasByteOrderMark || format === "xlsx" ? "\uFEFF" : "";
    if (!hasHeader) return mark;
    const { headerLine } = dialect;
    const cells = fields.flatMap(({ header, type }, index) =>
      headerLine && type === "untyped" ? [] : formatters[index](header),
    );
    return mark + [headerLine ?? [], cells].flat().join(separator) + newline;
  }

  function formatBatch({ rowCount, columnCount, getColumn, lines }: RowBatch): Uint8Array {
    const inputCount = fields.filter(({ type }) => type === "untyped").length;
    const copiesLines = inputDialect && lines && (columnCount === inputCount || !lines.isRagged);
    if (copiesLines && columnCount === inputCount && areAdjacent(lines, newline))
      return lines.bytes.subarray(lines.starts[0], lines.ends[rowCount - 1] + newline.length);
    const columns = listOf(columnCount, (index): RowPart[] => {
      if (copiesLines && index < inputCount) return index === 0 ? [lines] : [];
      const formatCell = formatters[index];
      const part =
        inputDialect && lines && index < inputCount
          ? {
              vector: withWhitespace(getColumn(index)),
              formatCell: (cell: Cell) => formatCell(toText(cell).replace(/\r+$/, "")),
            }
          : { vector: getColumn(index), formatCell, decimal, delimiter: dialect.delimiter[0] };
      return [index > 0 ? separator : "", part];
    });
    return formatRows(rowCount, [...columns.flat(), newline]);
  }

  const header = [encoder.encode(formatHeader())];
  const takeHeader = () => header.splice(0);
  return { write: (batch) => [...takeHeader(), formatBatch(batch)], finish: takeHeader };
}

/** Whether exactly `newline` follows each line, and then the next line. */
function areAdjacent({ bytes, starts, ends }: Lines, newline: string): boolean {
  const [first, last] = [newline.charCodeAt(0), newline.charCodeAt(newline.length - 1)];
  for (let row = 0; row < ends.length; row++) {
    const next = ends[row] + newline.length;
    if (bytes[ends[row]] !== first || bytes[next - 1] !== last || (row + 1 < ends.length && starts[row + 1] !== next))
      return false;
  }
  return true;
}
