import { listOf } from "../data/arrays.ts";
import { RarefitError, showAll } from "../data/errors.ts";
import { type Data, type Input, readInput, type Texts } from "../data/input.ts";
import { selectColumns } from "../data/select-columns.ts";
import type { Table } from "../data/table.ts";
import { defineTransformer } from "../step/transformer.ts";

export interface Joining {
  readonly columns: readonly string[];
}

/**
 * Joins a table's text columns into one text a row, for a step that reads only texts.
 *
 * @example pipeline(joinTexts(), biLstm());
 */
export const joinTexts = defineTransformer<object, Input, Texts, Joining>({
  name: "joinTexts",
  options: {},
  fit({ X, job }) {
    const table = requireTable(readInput(X));
    const named = (isWanted: (kind: string) => boolean) =>
      table.columns.filter(({ kind }) => isWanted(kind)).map(({ name }) => name);
    const [columns, others] = [named((kind) => kind === "text"), named((kind) => kind !== "text" && kind !== "id")];
    if (columns.length === 0)
      throw new RarefitError("UNSUPPORTED_INPUT", "joinTexts needs a column of texts, but X has none.");
    if (others.length > 0) job.note("COLUMNS_LEFT_OUT", `The model reads only texts, and so not ${showAll(others)}.`);
    return { state: { columns } };
  },
  transform({ X, state }) {
    const schema = state.columns.map((name) => ({ name, kind: "text" }) as const);
    const { rows, columns } = requireTable(selectColumns(X, schema));
    return listOf(rows, (row) => columns.map(({ values }) => values[row] ?? "").join("\n"));
  },
});

function requireTable(data: Data): Table {
  if (data.kind === "table") return data;
  throw new RarefitError("UNSUPPORTED_INPUT", "joinTexts needs a table or records, but X is a matrix.");
}
