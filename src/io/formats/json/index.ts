import { indicesWhere } from "../../../data/arrays.ts";
import type { RowBatch } from "../../batch/batch.ts";
import { toJson, toText } from "../../batch/cell.ts";
import type { DataType, Schema } from "../../batch/schema.ts";
import { CellVector, NumberVector, type Vector } from "../../batch/vector.ts";
import { type ColumnPart, formatRows } from "../format-rows.ts";
import type { FileFormat } from "../format.ts";
import { openJson } from "./read.ts";

const encodeText = (text: string) => new TextEncoder().encode(text);

/** In a column of numbers with some other cells, such as 2.50, the kernel still formats the numbers. */
function toParts(vector: Vector, type: DataType): ColumnPart[] {
  const numbers = type !== "any" || vector instanceof NumberVector ? undefined : vector.readNumbers();
  if (!numbers || 2 * numbers.otherRows.length > numbers.values.length) return [{ vector, formatCell: toJson }];
  const { values } = numbers;
  const rows = indicesWhere(values.length, (row) => Number.isNaN(values[row]));
  const [others, indices] = [vector.readCells(rows), new Int32Array(values.length)];
  rows.forEach((row, index) => (indices[row] = 1 + others.indices[index]));
  const texts = new CellVector({ cells: ["", ...others.cells.map(toJson)], indices });
  return [new NumberVector({ type: "any" }, values), texts].map((part) => ({ vector: part, formatCell: toText }));
}

function formatRecords({ fields }: Schema, batch: RowBatch, prefix: string, suffix: string): Uint8Array {
  const members = fields.flatMap(({ name, type }, column) => [
    `${column === 0 ? "" : ","}${JSON.stringify(name)}:`,
    ...toParts(batch.getColumn(column), type),
  ]);
  return formatRows(batch.rowCount, [`${prefix}{`, ...members, `}${suffix}`]);
}

export const jsonLinesFormat: FileFormat = {
  open: openJson,
  createWriter: (schema) => ({ write: (batch) => [formatRecords(schema, batch, "", "\n")], finish: () => [] }),
};

export const jsonFormat: FileFormat = {
  open: openJson,
  createWriter(schema) {
    let isEmpty = true;
    return {
      write(batch) {
        const bytes = formatRecords(schema, batch, ",\n", "");
        // The opening bracket replaces the first record's comma.
        if (isEmpty && bytes.length > 0) bytes.set(encodeText("["));
        isEmpty &&= bytes.length === 0;
        return [bytes];
      },
      finish: () => [encodeText(isEmpty ? "[\n]\n" : "\n]\n")],
    };
  },
};
