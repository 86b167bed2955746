// A labelled file as models get it.
import { markChosen } from "../data/chosen.ts";
import type { Sparse } from "../data/matrix.ts";
import type { Table } from "../data/table.ts";
import { findColumn, getNames } from "../io/batch/schema.ts";
import { getFeatures, type LabelledCsv } from "../io/labelled-file.ts";
import { PICK_COLUMN } from "../io/labelling-columns.ts";
import type { Note } from "../step/job.ts";

export interface Loaded {
  /** Without the columns that options leave out. Sparse for LIBSVM. */
  readonly X: Table | Sparse;
  readonly y: string[];
  readonly notes: readonly Note[];
  /** With every column, and the layout. For LIBSVM its table only carries the rows' text. */
  readonly file: LabelledCsv;
}

/** @example const { X, y } = toLoaded(readLabelledSheet(sheet, { label: "team" })); */
export function toLoaded(file: LabelledCsv): Loaded {
  return { X: withoutColumns(getFeatures(file), file.layout.unused), y: file.y, notes: file.notes, file };
}

/** The name in `X` of the column that an option refers to. */
export function getColumnName({ file }: Loaded, reference: string): string {
  const { schema } = file.layout.sheet;
  return schema.fields[findColumn(schema, reference)].name;
}

/** @example const used = withoutColumns(X, training.leftOut); */
export function withoutColumns(X: Table | Sparse, names: readonly string[]): Table | Sparse {
  const unused = new Set(names);
  return X.kind === "sparse" ? X : { ...X, columns: X.columns.filter(({ name }) => !unused.has(name)) };
}

/**
 * Rows that an active learner picked are no random sample, so `train` must not take error rates from them.
 *
 * @example await train(loaded.X, labelsToTrainOn(loaded));
 */
export function labelsToTrainOn({ file, y }: Loaded): string[] {
  if (getNames(file.layout.sheet.schema).includes(PICK_COLUMN)) markChosen(y);
  return y;
}
