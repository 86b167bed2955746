// Multi-label targets, from any accepted form to lists of labels and back.
import { allocate, allocateLike, isList, listOf, type NumberArray, pick } from "../data/arrays.ts";
import { counted, isRecord, RarefitError, show } from "../data/errors.ts";
import { rowsByCode } from "../data/labels.ts";
import { checkMatrix, type Matrix, rowStart } from "../data/matrix.ts";
import { emptyDense, emptySparse } from "../data/take.ts";
import * as option from "../step/option.ts";

/** A column for each label, which holds 1 or true in the rows that have it. */
export type MultiLabels = Matrix | readonly (readonly number[] | readonly boolean[] | NumberArray)[];

/** Row r has the labels `labels[starts[r]..starts[r + 1])`, ascending. */
export interface LabelLists {
  readonly starts: Int32Array;
  readonly labels: Int32Array;
}

/** A row with no label has the extra label `none`, which comes last, so that such rows need no rules of their own. */
export interface LabelSets extends LabelLists {
  readonly none: number;
  /** Rows by label. */
  readonly counts: Int32Array;
  readonly names: readonly (string | number)[];
}

export interface NamesOption {
  /** What to call the columns of Y, in notes and in `strategy.counts`. By default, their indices. */
  readonly names?: readonly string[];
}

export const namesOption = option.custom<readonly string[] | undefined>(
  undefined,
  "an array of different strings",
  (value) =>
    Array.isArray(value) && value.every((name) => typeof name === "string") && new Set(value).size === value.length,
);

const isMatrix = (Y: unknown): Y is Matrix => isRecord(Y) && (Y.kind === "dense" || Y.kind === "sparse");

export function readLabelSets(owner: string, given: MultiLabels, rows: number, { names }: NamesOption): LabelSets {
  const Y = isMatrix(given) ? checkMatrix(given, "Y") : given;
  const cols = checkShape(owner, Y, rows);
  if (names && names.length !== cols) {
    throw new RarefitError(
      "INVALID_OPTION",
      `${owner}: names has ${counted(names.length, "name")}, but Y has ${counted(cols, "column")}. Give one for each.`,
    );
  }
  const starts = new Int32Array(rows + 1);
  const counts = new Int32Array(cols + 1);
  const labels: number[] = [];
  const matrix = isMatrix(Y) ? Y : undefined;
  const indices = matrix?.kind === "sparse" ? matrix.indices : undefined;
  for (let row = 0; row < rows; row++) {
    const cells: ArrayLike<unknown> = matrix ? matrix.data : rowOf(Y as readonly unknown[], row, cols);
    const start = matrix ? rowStart(matrix, row) : 0;
    for (let entry = start, end = matrix ? rowStart(matrix, row + 1) : cols; entry < end; entry++) {
      const cell = cells[entry];
      if (cell === 0 || cell === false) continue;
      const label = indices ? indices[entry] : entry - start;
      if (cell !== 1 && cell !== true) {
        throw new RarefitError(
          "INVALID_LABELS",
          `Y has ${show(cell)} at row ${row}, column ${label}, but must hold 0 and 1, or booleans. Convert it or drop the row.`,
        );
      }
      labels.push(label);
    }
    if (labels.length === starts[row]) labels.push(cols);
    starts[row + 1] = labels.length;
  }
  for (const label of labels) counts[label]++;
  if (counts[cols] === rows)
    throw new RarefitError("INVALID_LABELS", `${owner} needs a row with a label, but Y has no 1 or true in it.`);
  const allNames = [...(names ?? listOf(cols, (col) => col)), "none"];
  return { starts, labels: new Int32Array(labels), none: cols, counts, names: allNames };
}

/** Returns the number of columns. */
function checkShape(owner: string, Y: MultiLabels, rows: number): number {
  if (!isMatrix(Y) && !(Array.isArray(Y) && (Y.length === 0 || isList(Y[0])))) {
    const hint = isList(Y) ? " For one class a row, use the ordinary samplers and splits." : "";
    throw new RarefitError(
      "INVALID_LABELS",
      `${owner} needs Y as rows of 0 and 1 or of booleans, or as a matrix, but it is ${show(Y)}.${hint}`,
    );
  }
  const [found, cols] = isMatrix(Y) ? [Y.rows, Y.cols] : [Y.length, (Y[0] as ArrayLike<unknown>)?.length ?? 0];
  if (found === rows) return cols;
  throw new RarefitError("SHAPE_MISMATCH", `Y has ${counted(found, "row")}, but X has ${rows}. They must match.`);
}

function rowOf(Y: readonly unknown[], row: number, cols: number): ArrayLike<unknown> {
  const cells = Y[row];
  if (isList(cells) && cells.length === cols) return cells;
  const found = isList(cells) ? `has ${counted(cells.length, "value")}` : `is ${show(cells)}`;
  throw new RarefitError(
    "SHAPE_MISMATCH",
    `Row ${row} of Y ${found}, but row 0 has ${counted(cols, "value")}. Give every row a 0 or 1 for each label.`,
  );
}

/** The rows of each label, ascending. */
export function rowsByLabel({ starts, labels, counts }: LabelSets): Int32Array[] {
  const rowOfEntry = new Int32Array(labels.length);
  for (let row = 0; row < starts.length - 1; row++)
    for (let entry = starts[row]; entry < starts[row + 1]; entry++) rowOfEntry[entry] = row;
  return rowsByCode({ codes: labels, counts }).map((entries) => pick(rowOfEntry, entries));
}

export function takeLists({ starts, labels }: LabelLists, rows: Int32Array): LabelLists {
  const ends = allocate(Int32Array, rows.length + 1);
  for (let place = 0; place < rows.length; place++)
    ends[place + 1] = ends[place] + starts[rows[place] + 1] - starts[rows[place]];
  const taken = allocate(Int32Array, ends[rows.length]);
  for (let place = 0, to = 0; place < rows.length; place++)
    for (let entry = starts[rows[place]]; to < ends[place + 1]; entry++) taken[to++] = labels[entry];
  return { starts: ends, labels: taken };
}

/** The rows of all `parts`, in the form of `like`. */
export function writeLabels<Y extends MultiLabels>(like: Y, parts: readonly LabelLists[]): Y;
export function writeLabels(like: MultiLabels, parts: readonly LabelLists[]): MultiLabels {
  const rows = parts.reduce((count, { starts }) => count + starts.length - 1, 0);
  const cols = isMatrix(like) ? like.cols : like[0].length;
  const eachLabel = (visit: (row: number, label: number) => void) => {
    let row = 0;
    for (const { starts, labels } of parts) {
      for (let place = 0; place < starts.length - 1; place++, row++)
        for (let entry = starts[place]; entry < starts[place + 1]; entry++)
          if (labels[entry] < cols) visit(row, labels[entry]);
    }
  };
  if (!isMatrix(like)) {
    const [model] = like;
    const [no, yes] = typeof model[0] === "boolean" ? [false, true] : [0, 1];
    const blank = Array.isArray(model) ? listOf(cols, () => no) : allocateLike(model as NumberArray, cols);
    const output = listOf(rows, () => blank.slice());
    eachLabel((row, label) => (output[row][label] = yes));
    return output as MultiLabels;
  }
  if (like.kind === "dense") {
    const output = emptyDense(like, rows);
    eachLabel((row, label) => (output.data[row * cols + label] = 1));
    return output;
  }
  let entries = 0;
  eachLabel(() => entries++);
  const output = emptySparse(like, rows, entries);
  output.data.fill(1);
  entries = 0;
  eachLabel((row, label) => {
    output.indices[entries++] = label;
    output.indptr[row + 1]++;
  });
  for (let row = 0; row < rows; row++) output.indptr[row + 1] += output.indptr[row];
  return output;
}
