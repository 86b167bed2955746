import { argMax, argMin } from "../data/arrays.ts";
import { RarefitError } from "../data/errors.ts";
import { type Data, type Input, readInput } from "../data/input.ts";
import { encodeLabels, type Label, type Labels } from "../data/labels.ts";
import type { Table } from "../data/table.ts";
import { Job, type Note, type Run } from "../step/job.ts";
import * as option from "../step/option.ts";
import { readOptions, type Schema } from "../step/read-options.ts";
import { type ColumnSummary, summarizeColumns } from "./column-summary.ts";
import { type Conflicts, findDuplicates } from "./duplicates.ts";
import { toColumns } from "./matrix-columns.ts";
import { detectResampling, type ResamplingSign } from "./resampling-signs.ts";
import { type LeftOutReason, objectionsTo, SCREEN_OPTIONS, type ScreenOptions } from "./screen.ts";

export interface InspectOptions extends ScreenOptions {
  /** A class with fewer rows cannot be in every fold. Default 5. */
  readonly folds: number;
}

export interface InspectedColumn extends ColumnSummary {
  /** Set if `compare` and `train` will not use the column. */
  readonly leftOut?: LeftOutReason;
  /** Why it is left out, or else why it deserves a look. */
  readonly why?: string;
}

export interface NextStep {
  /** The command to run. Without one, the data needs work first. */
  readonly command?: "compare" | "train";
  readonly advice: string;
}

export interface Inspection<L extends Label = Label> {
  readonly rows: number;
  /** Largest first. */
  readonly classes: readonly { readonly label: L; readonly rows: number; readonly share: number }[];
  /** The largest class's rows for each row of the smallest. */
  readonly imbalanceRatio: number;
  readonly tooSmallClasses: readonly L[];
  readonly columns: readonly InspectedColumn[];
  /** Rows that equal an earlier one in the columns that models use. */
  readonly duplicates: number;
  readonly conflicts: Conflicts<L>;
  readonly resamplingSigns: readonly ResamplingSign[];
  readonly next: readonly NextStep[];
  readonly notes: readonly Note[];
}

const OPTIONS: Schema<InspectOptions> = { ...SCREEN_OPTIONS, folds: option.integer(5, 2) };
/** A sparse matrix is described column by column only up to this many cells. */
const MOST_SPARSE_CELLS = 10_000_000;
const BALANCED_RATIO = 1.5;

/**
 * Describes labelled data, and what would mislead a model or its scores: columns that give the label away, duplicates,
 * conflicting labels, tiny classes, and signs of earlier resampling.
 *
 * @example const { classes, columns, conflicts } = await inspect(records, labels);
 */
export async function inspect<L extends Label>(
  X: Input,
  y: Labels<L>,
  given?: Partial<InspectOptions>,
  run?: Run,
): Promise<Inspection<L>> {
  const options = readOptions("inspect", OPTIONS, given);
  const job = new Job(run);
  const data = readInput(X);
  const labels = encodeLabels(y, "y", data.rows);
  const { rows } = data;
  const { classes, counts } = labels;
  if (rows === 0) throw new RarefitError("TOO_FEW_ROWS", "inspect needs at least one row, but X has none.");

  const table = tableOf(data, job);
  const objections = objectionsTo(table, labels, options);
  const columns = (await summarizeColumns(table, job)).map((summary, col): InspectedColumn => {
    const { reason, why } = objections[col] ?? {};
    // A model takes a matrix whole.
    return { ...summary, ...(reason && data.kind === "table" && { leftOut: reason }), ...(why && { why }) };
  });
  const used = table.columns.filter((_, col) => !columns[col].leftOut);
  const features = data.kind === "table" && used.length > 0 ? { ...data, columns: used } : data;
  const duplicates = findDuplicates(features, labels);
  await job.pause();
  const findings = {
    rows,
    classes: classes
      .map((label, code) => ({ label, rows: counts[code], share: counts[code] / rows }))
      .toSorted((a, b) => b.rows - a.rows),
    imbalanceRatio: counts[argMax(counts)] / counts[argMin(counts)],
    tooSmallClasses: classes.filter((_, code) => counts[code] < options.folds),
    columns,
    ...duplicates,
    resamplingSigns: (await detectResampling(features, labels, job)).signs,
  };
  const hasFeatures = data.kind === "table" ? used.length > 0 : data.cols > 0;
  const next = hasFeatures ? nextSteps(findings) : [{ advice: "Add a column that a model can learn from." }];
  return { ...findings, next, notes: job.notes };
}

function tableOf(data: Data, job: Job): Table {
  if (data.kind === "table") return data;
  const { rows, cols } = data;
  if (data.kind === "sparse" && rows * cols > MOST_SPARSE_CELLS) {
    job.note("COLUMNS_NOT_LISTED", "The sparse matrix is too large to be described column by column.");
    return { kind: "table", rows, columns: [] };
  }
  return toColumns(data);
}

export function nextSteps(found: Omit<Inspection, "next" | "notes">): NextStep[] {
  if (found.classes.length < 2) return [{ advice: "Add rows of a second class, or choose another label." }];
  if (found.resamplingSigns.length > 0)
    return [
      {
        advice:
          "Go back to the data that this was made from: compare and train exclude the added rows that they can identify.",
      },
    ];
  const question =
    found.imbalanceRatio < BALANCED_RATIO ? "which model is best" : "whether a remedy for imbalance helps";
  return [
    ...(found.tooSmallClasses.length > 0
      ? [{ advice: "Label more rows of the smallest classes, or merge them." }]
      : []),
    { command: "compare", advice: `See ${question}.` },
    { command: "train", advice: "Fit the best model and save it." },
  ];
}
