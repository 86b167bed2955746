import { isRecord, RarefitError, show, showAll } from "../data/errors.ts";
import { type Data, fieldOf, type Input, tableOfRecords } from "../data/input.ts";
import { columnNamed, type StringColumn, type Table } from "../data/table.ts";
import { takeRows } from "../data/take.ts";

export interface TextColumn {
  readonly name: string;
  readonly texts: StringColumn["values"];
  /** The given rows, with other texts in this column. */
  readonly rowsWith: (rows: Int32Array, texts: readonly string[]) => Table;
}

/** The column to vary: the named one, or else the only one of texts. */
export function textColumn(X: Data, name: string | undefined): TextColumn {
  const refuse = (problem: string) => new RarefitError("UNSUPPORTED_INPUT", `augment needs texts, but ${problem}.`);
  if (X.kind !== "table") throw refuse("X is a matrix. Put it before tfidf(), or use smote() for numbers");
  const candidates = name === undefined ? X.columns.filter(({ kind }) => kind === "text") : [columnNamed(X, name)];
  if (candidates.length !== 1) {
    const names = (candidates.length > 0 ? candidates : X.columns).map((column) => column.name);
    const problem = candidates.length > 0 ? "cannot tell which column holds them" : "no column looks like them";
    throw refuse(`${problem}. Set column to one of ${showAll(names)}`);
  }
  const [column] = candidates;
  if (column.kind !== "text") {
    throw refuse(
      `column ${show(column.name)} is of kind ${show(column.kind)}. If it holds texts, say so with the kinds option of toTable()`,
    );
  }
  return {
    name: column.name,
    texts: column.values,
    rowsWith(rows, values) {
      const taken = takeRows(X, rows);
      return { ...taken, columns: taken.columns.with(X.columns.indexOf(column), { ...column, values }) };
    },
  };
}

/** Records as a table in which a named column of strings is text: short or repeated ones would pass for categories. */
export function withDeclaredTexts(X: Input, name: string | undefined): Table | undefined {
  if (name === undefined || !Array.isArray(X)) return undefined;
  const holdsTexts = X.every((record) => isRecord(record) && typeof (fieldOf(record, name) ?? "") === "string");
  return holdsTexts ? tableOfRecords(X, "X", new Map([[name, "text"]])) : undefined;
}
