// Detects the copies that random over-sampling adds.
import { concatenate, itemsWhere, pick, range } from "../data/arrays.ts";
import { counted, showAll } from "../data/errors.ts";
import type { Data } from "../data/input.ts";
import type { Classes } from "../data/labels.ts";
import { isNumeric } from "../data/table.ts";
import { spreadRows, takeRows } from "../data/take.ts";
import { findEqualRows } from "../split/chance-duplicates.ts";
import { listControlClasses } from "./control-classes.ts";
import { toColumns } from "./matrix-columns.ts";
import type { Detection } from "./resampling-signs.ts";

const MIN_COPY_COUNT = 20;
/** By how much the fraction of copies must exceed that of a class of exactly the same size. */
const MIN_EXCESS_AT_EQUAL_SIZE = 0.15;
/** By how much the fraction of distinct rows with a copy must exceed a control's. Natural repeats concentrate on few rows. */
const MIN_EXCESS_COVERAGE = 0.3;
const MAX_NATURAL_FRACTION = 0.25;
const MIN_SATURATION = 0.06;
const MAX_TESTED_COLUMN_COUNT = 9;

/** `sources` has for each row the first row of its class of which it is a copy, or else the row itself. */
export function detectCopies(
  X: Data,
  sources: Int32Array,
  labels: Classes,
  rowsByClass: readonly Int32Array[],
): Detection | undefined {
  const { classes, counts } = labels;
  const copies = rowsByClass.map((rows) => itemsWhere(rows, (row) => sources[row] !== row));
  const fractions = copies.map(({ length }, code) => length / counts[code]);
  const coverages = copies.map((rows, code) => new Set(pick(sources, rows)).size / (counts[code] - rows.length));
  const isOverSampled = (code: number, control: number) =>
    counts[code] === counts[control]
      ? fractions[code] - fractions[control] >= Math.max(MIN_EXCESS_AT_EQUAL_SIZE, MIN_COPY_COUNT / 2 / counts[code])
      : copies[code].length >= MIN_COPY_COUNT &&
        fractions[control] < MAX_NATURAL_FRACTION &&
        coverages[code] - coverages[control] >= MIN_EXCESS_COVERAGE;
  const flagged = [...classes.keys()].filter(
    (code) =>
      copies[code].length > 0 &&
      listControlClasses(labels, code).some((control) => isOverSampled(code, control)) &&
      !isSaturated(X, rowsByClass[code]),
  );
  if (flagged.length === 0) {
    const lastClassRows = rowsByClass[labels.codes[X.rows - 1]];
    const appended = detectAppendedCopies(sources, lastClassRows);
    return appended && !isSaturated(X, lastClassRows) ? appended : undefined;
  }
  const rows = concatenate(pick(copies, flagged));
  const message = `${counted(rows.length, "row")} of ${showAll(pick(classes, flagged))} repeat other rows, far more than in another class.`;
  return { kind: "copies", message, findRows: () => rows };
}

function detectAppendedCopies(sources: Int32Array, lastClassRows: Int32Array): Detection | undefined {
  const start = 1 + sources.findLastIndex((source, row) => source === row);
  const appendedCount = sources.length - start;
  if (appendedCount < MIN_COPY_COUNT) return undefined;
  const computeCopyFraction = (rows: Int32Array) =>
    itemsWhere(rows, (row) => sources[row] !== row).length / rows.length;
  const earlier = itemsWhere(lastClassRows, (row) => row < start);
  if (computeCopyFraction(earlier) >= MAX_NATURAL_FRACTION || 2 * computeCopyFraction(range(start)) > 1)
    return undefined;
  return {
    kind: "copies",
    message: `The last ${counted(appendedCount, "row")} all repeat earlier ones.`,
    findRows: () => range(sources.length).subarray(start),
  };
}

/**
 * Whether the class fills its few possible combinations so densely that its rows repeat naturally. Many of its distinct
 * rows then differ in a single column, whichever column that is.
 */
function isSaturated(X: Data, rows: Int32Array): boolean {
  if (X.kind === "sparse" && X.cols > MAX_TESTED_COLUMN_COUNT) return false;
  const subset = takeRows(X, rows);
  const table = subset.kind === "table" ? subset : toColumns(subset);
  const columns = table.columns.filter(({ kind }) => kind !== "id");
  if (columns.length < 2) return columns.some(isNumeric);
  const countDistinctRows = (omitted: number) => {
    const equalRows = findEqualRows({ ...table, columns: columns.filter((_, col) => col !== omitted) });
    return itemsWhere(equalRows, (first, row) => first === row).length;
  };
  const counts = spreadRows(columns.length, MAX_TESTED_COLUMN_COUNT).map(countDistinctRows).toSorted();
  return counts[counts.length >> 1] <= (1 - MIN_SATURATION) * countDistinctRows(-1);
}
