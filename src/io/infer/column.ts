// What the surveys of a column share.
import { type RarefitError, show } from "../../data/errors.ts";
import type { ColumnKind } from "../../data/table.ts";
import type { Note } from "../../step/job.ts";
import type { Extent } from "../../step/rows/extent.ts";
import type { RowBatch } from "../batch/batch.ts";
import { createRowError, type DecimalMark, type Field, type Schema } from "../batch/schema.ts";
import type { Vector } from "../batch/vector.ts";
import type { DateConvention, DateOrder } from "./dates.ts";
import type { Budget } from "./distinct.ts";

/** How a column is used as a feature. Its type in the file does not change. */
export interface Inference {
  readonly kind: ColumnKind;
  /** For numbers and dates: reads a vector of the column, with NaN for missing cells. */
  readonly toValues?: (vector: Vector) => Float64Array;
  /** Its inverse, for new values. They get the type and spelling of the column. */
  readonly toVector?: (values: Float64Array) => Vector;
  /** Of the labelled rows. */
  readonly extent?: Extent;
  /** Enough of a category's levels to show whether they are all numbers. */
  readonly levels?: readonly string[];
  /** For numbers in text. */
  readonly decimal?: DecimalMark;
  /** For dates in text: the parts that their layout leaves open. */
  readonly convention?: Partial<DateConvention>;
  readonly notes?: readonly Note[];
}

export interface ColumnContext {
  readonly schema: Schema;
  readonly index: number;
  readonly field: Field;
  /** The name that decides whether the column is an id. It is empty for an unnamed column beside named ones. */
  readonly header: string;
  readonly dateOrder: DateOrder | undefined;
  /** Whether integers are a feature even if they look like ids. */
  readonly isKept: boolean;
  readonly budget: Budget;
}

/** Sees each batch of one pass, and keeps nothing for each row. It may name a survey that has to start over. */
export interface ColumnSurvey {
  /** `unlabelledFlags` has 1 for each row without a label, and is undefined if there is none. */
  add(batch: RowBatch, unlabelledFlags: Uint8Array | undefined): ColumnSurvey | undefined;
  finish(): Inference | ColumnSurvey;
}

/** A trimmed cell that is not missing, and its rows in one batch. */
export interface Occurrence {
  readonly text: string;
  /** Of its first row. */
  readonly rowNumber: number;
  readonly rowCount: number;
  readonly labelledCount: number;
}

export function createCellError(
  { schema, field }: ColumnContext,
  { text, rowNumber }: Occurrence,
  problem: string,
): RarefitError {
  const advice = "or name the column in --category or --drop";
  return createRowError(schema, rowNumber, `has ${show(text)} in column ${show(field.name)}, ${problem}, ${advice}.`);
}
