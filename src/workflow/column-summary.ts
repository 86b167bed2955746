// Describes columns without regard to a label.
import { listOf } from "../data/arrays.ts";
import { type Column, type ColumnKind, isNumeric, type Table } from "../data/table.ts";
import type { Job } from "../step/job.ts";

export interface ColumnSummary {
  readonly name: string;
  readonly kind: ColumnKind;
  readonly missing: number;
  /** Among the filled cells. */
  readonly distinct: number;
}

const LABEL_NAME = /label|class|target|category|outcome|^y$/i;
const MOST_SUGGESTED_CLASSES = 200;
const ROWS_PER_CLASS = 5;
const SUGGESTIONS = 5;

export async function summarizeColumns({ columns }: Table, job: Job): Promise<ColumnSummary[]> {
  const summaries: ColumnSummary[] = [];
  for (const column of columns) {
    summaries.push({ name: column.name, kind: column.kind, ...countCells(column) });
    await job.checkpoint("inspecting", summaries.length, columns.length);
  }
  return summaries;
}

function countCells(column: Column): Pick<ColumnSummary, "missing" | "distinct"> {
  const rows = column.values.length;
  if (isNumeric(column)) {
    // NaN sorts last.
    const sorted = column.values.toSorted();
    let [filled, distinct] = [0, 0];
    for (; filled < rows && !Number.isNaN(sorted[filled]); filled++)
      if (filled === 0 || sorted[filled] !== sorted[filled - 1]) distinct++;
    return { missing: rows - filled, distinct };
  }
  const cells = listOf(rows, (row) => column.values[row]).filter((cell) => cell !== null && cell !== "" && cell !== -1);
  return { missing: rows - cells.length, distinct: new Set(cells).size };
}

/** The places of the columns that could be the label: first by name, then the last and first, then by fewest values. */
export function likelyLabels(columns: readonly ColumnSummary[], rows: number): number[] {
  const most = Math.min(MOST_SUGGESTED_CLASSES, Math.max(2, rows / ROWS_PER_CLASS));
  const rank = (col: number) =>
    LABEL_NAME.test(columns[col].name) ? 0 : col === columns.length - 1 ? 1 : col === 0 ? 2 : 3;
  return [...columns.keys()]
    .filter((col) => {
      const { kind, distinct, missing } = columns[col];
      const isDiscrete = kind === "category" || (kind === "integer" && (distinct <= 10 || rank(col) <= 1));
      return isDiscrete && distinct >= 2 && distinct <= most && (2 * missing <= rows || rank(col) === 0);
    })
    .toSorted((a, b) => rank(a) - rank(b) || columns[a].distinct - columns[b].distinct)
    .slice(0, SUGGESTIONS);
}
