import { isList, listOf, type NumberArray } from "../../data/arrays.ts";
import { isMissing } from "../../data/column.ts";
import { type Data, fieldOf, type Input } from "../../data/input.ts";
import { type Dense, unpackRow } from "../../data/matrix.ts";
import { cellOf, type Table } from "../../data/table.ts";
import { copyOfRow } from "../../data/take.ts";
import { type Origin, OriginKind } from "./plan.ts";

/** Gives resampled data the form that the input had. Rows that are not synthetic are copied from the input itself. */
export function restoreForm(input: Input, output: Data, { kind, source }: Origin): Input {
  if (!Array.isArray(input)) return output;
  const model: unknown = input[0];
  const synthetic = (row: number): unknown => {
    if (typeof model === "string") return (output as Table).columns[0].values[row];
    if (!isList(model)) return syntheticRecord(output as Table, row, input[source[row]] ?? {}, model as object);
    const cells = unpackRow(output as Dense, row);
    return Array.isArray(model) ? cells : new (model.constructor as new (cells: number[]) => NumberArray)(cells);
  };
  return listOf(output.rows, (row) =>
    kind[row] === OriginKind.synthetic ? synthetic(row) : copyOfRow(input[source[row]]),
  ) as Input;
}

function syntheticRecord(table: Table, row: number, source: object, model: object): object {
  const changes: [string, unknown][] = [];
  for (const column of table.columns) {
    const before = fieldOf(source, column.name);
    const cell = cellOf(column, row);
    // Ids may be numbers or objects in the record, and missing cells have several spellings: keep the source's.
    if (before !== undefined && (column.kind === "id" || (cell === null && isMissing(before)))) continue;
    const isBigInt = typeof (before ?? fieldOf(model, column.name)) === "bigint" && Number.isInteger(cell);
    changes.push([column.name, isBigInt ? BigInt(cell as number) : cell]);
  }
  return { ...source, ...Object.fromEntries(changes) };
}
