// Decides which columns naive Bayes reads as counts, and which as measurements.
import { indicesWhere, range } from "../../data/arrays.ts";
import { RarefitError, show } from "../../data/errors.ts";
import { type Matrix, rowStart } from "../../data/matrix.ts";
import { spreadRows } from "../../data/take.ts";
import { learnFeature, learnPlainFeature, widthOf } from "../../preprocess/column-features.ts";
import { encodedNames, type TableEncoding } from "../../preprocess/table-encoding.ts";
import type { Encoding, TableRules } from "../features.ts";
import type { Tally } from "./counts.ts";

export type BayesKind = "auto" | "multinomial" | "complement" | "gaussian";

/** Numbers stay as they are, NaN included, texts become counts, and a missing category has no column. */
export const TABLE_RULES: TableRules = {
  text: { useIdf: false, norm: null },
  learnFeature(column) {
    const feature = column.kind === "category" ? learnFeature(column) : learnPlainFeature(column);
    return "isPlain" in feature || feature.kind !== "category"
      ? feature
      : { ...feature, levels: feature.levels.filter((level) => level !== null) };
  },
};

export interface Roles {
  /** The Gaussian columns. */
  readonly measured: Int32Array;
  /** The columns of each multinomial distribution. */
  readonly groups: readonly Int32Array[];
}

/** Among counts, a column with a higher mean than this is an age or an amount, which would drown the others. */
const HIGHEST_MEAN_COUNT = 10;
const ROWS_FOR_ZEROS = 200;

/** For a matrix that is mostly zeros. */
export function matrixRoles(X: Matrix, { totals, cols, mayBeNegative }: Tally): Roles {
  const isMeasured = new Uint8Array(cols);
  const overall = totals.slice(0, cols + 1);
  for (let first = cols + 1; first < totals.length; first += cols + 1)
    for (let col = 0; col <= cols; col++) overall[col] += totals[first + col];
  for (let col = 0; col < cols; col++) if (overall[col] > HIGHEST_MEAN_COUNT * overall[cols]) isMeasured[col] = 1;
  if (mayBeNegative)
    for (let entry = 0; entry < X.data.length; entry++) if (X.data[entry] < 0) isMeasured[columnOf(X, entry)] = 1;
  if (!isMeasured.includes(1)) return { measured: range(0), groups: [range(cols)] };
  const [counted, measured] = [0, 1].map((flag) => indicesWhere(cols, (col) => isMeasured[col] === flag));
  return { measured, groups: counted.length > 0 ? [counted] : [] };
}

export function tableRoles({ features }: TableEncoding): Roles {
  const [measured, groups]: [number[], Int32Array[]] = [[], []];
  let next = 0;
  for (const feature of features) {
    const width = feature.kind === "text" ? feature.vocabulary.terms.starts.length - 1 : widthOf(feature);
    if ("isPlain" in feature) measured.push(next++);
    else groups.push(range(width).map(() => next++));
  }
  return { measured: new Int32Array(measured), groups };
}

export function isMostlyZeros(X: Matrix): boolean {
  const rows = spreadRows(X.rows, ROWS_FOR_ZEROS);
  let filled = 0;
  for (const row of rows)
    for (let entry = rowStart(X, row), end = rowStart(X, row + 1); entry < end; entry++)
      if (X.data[entry] !== 0) filled++;
  return 2 * filled <= rows.length * X.cols;
}

const columnOf = (X: Matrix, entry: number) => (X.kind === "dense" ? entry % X.cols : X.indices[entry]);

/** A table's missing cells count nothing. */
export function countsIn(X: Matrix, { table }: Encoding): Matrix {
  return table && X.data.includes(NaN) ? { ...X, data: X.data.map((count) => count || 0) } : X;
}

/** Only "auto" can read a column with a negative value in another way. */
export function refuseNegatives(X: Matrix, kind: BayesKind, { table }: Encoding): void {
  if (kind === "auto") return;
  const { data } = X;
  let entry = 0;
  while (entry < data.length && !(data[entry] < 0)) entry++;
  if (entry === data.length) return;
  let row = 0;
  while (rowStart(X, row + 1) <= entry) row++;
  const col = columnOf(X, entry);
  throw new RarefitError(
    "INVALID_INPUT",
    `naiveBayes: kind ${show(kind)} needs counts or TF-IDF, but X has ${data[entry]} at row ${row}, column ${show(table ? encodedNames(table)[col] : col)}. Use kind "auto" or "gaussian", or leave out the step that centres the columns.`,
  );
}
