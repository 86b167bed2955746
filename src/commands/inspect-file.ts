// Describes a file, before its label is known and after.
import type { Table } from "../data/table.ts";
import { getNames } from "../io/batch/schema.ts";
import { surveySheet } from "../io/infer/survey.ts";
import { buildTable } from "../io/labelled-file.ts";
import { ANSWER_COLUMN, PICK_COLUMN } from "../io/labelling-columns.ts";
import type { ReadingOptions } from "../io/options.ts";
import type { Sheet } from "../io/read-file.ts";
import { Job, type Note, type Run } from "../step/job.ts";
import { type ColumnSummary, likelyLabels, summarizeColumns } from "../workflow/column-summary.ts";
import { inspect, type Inspection, type InspectOptions } from "../workflow/inspect.ts";
import { getColumnName, type Loaded } from "./loaded.ts";

export interface SheetDescription {
  readonly X: Table;
  readonly columns: readonly ColumnSummary[];
  /** The indices of the columns that could be the label, likeliest first. */
  readonly labels: readonly number[];
  readonly notes: readonly Note[];
}

/** @example const { columns, labels } = await describeSheet(await readSheet(bytes), {}); */
export async function describeSheet(
  sheet: Sheet,
  { category, dateOrder }: Partial<ReadingOptions>,
  run?: Run,
): Promise<SheetDescription> {
  const survey = surveySheet(sheet, { category, dateOrder, allowsAddedRows: true });
  const [X, names, { notes }] = [buildTable(sheet, survey), getNames(sheet.schema), survey];
  const columns = await summarizeColumns(X, new Job(run));
  const answerColumns =
    names.includes(PICK_COLUMN) && names.includes(ANSWER_COLUMN) ? [names.indexOf(ANSWER_COLUMN)] : [];
  return { X, columns, labels: [...new Set([...answerColumns, ...likelyLabels(columns, X.rows)])], notes };
}

/**
 * As `inspect`, with columns named as options name them, and rows counted as in the file.
 *
 * @example const { conflicts } = await inspectLoaded(toLoaded(file), { keep: ["3"] });
 */
export async function inspectLoaded(
  loaded: Loaded,
  options: Partial<InspectOptions>,
  run?: Run,
): Promise<Inspection<string>> {
  const { X, y, file, notes } = loaded;
  const { labelledRows } = file.layout;
  const keep = options.keep?.map((reference) => getColumnName(loaded, reference));
  const found = await inspect(X, y, { ...options, keep }, run);
  // People count rows from 1, and count those without a label too.
  const examples = found.conflicts.examples.map(({ rows, labels }) => ({
    rows: rows.map((row) => labelledRows[row] + 1),
    labels,
  }));
  return { ...found, conflicts: { ...found.conflicts, examples }, notes: [...notes, ...found.notes] };
}
