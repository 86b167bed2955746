// How the rows of any input become points between which to measure.
import { itemsWhere, sum } from "../data/arrays.ts";
import { RarefitError, showAll } from "../data/errors.ts";
import type { Data } from "../data/input.ts";
import { checkFinite, isEmptyRow, type Matrix } from "../data/matrix.ts";
import { checkFiniteCells, isMeasured, type Table } from "../data/table.ts";
import { takeRows } from "../data/take.ts";
import { usedColumns } from "../data/used-columns.ts";
import type { Metric } from "../neighbors/search.ts";
import { blockOf, joinBlocks, learnFeature, noteNumbersAsCategories, widthOf } from "../preprocess/column-features.ts";
import type { Job } from "../step/job.ts";
import type { SamplerCall } from "../step/sampler.ts";

/** Up to this many matrix columns for each table column, the dense search is the faster one. */
const DENSE_WIDTH_RATIO = 8;
/** Hashed features may have billions of columns, of which few are used. */
const MANY_COLUMNS = 1e6;

/** Checks that distances between rows can be measured, and notes which columns play no part in them. */
export function checkMeasurable({ name, X, job }: SamplerCall<unknown>): void {
  if (X.kind === "table") checkMeasurableColumns(name, X, job);
  else checkFinite(X);
}

function checkMeasurableColumns(name: string, X: Table, job: Job): void {
  const carried = X.columns.filter((column) => !isMeasured(column));
  const names = showAll(carried.map((column) => column.name));
  if (carried.length === X.columns.length) {
    const found =
      carried.length === 0
        ? "the data has no columns"
        : carried.some(({ kind }) => kind === "text")
          ? "it got only raw texts"
          : `it got only the ids ${names}`;
    throw new RarefitError(
      "UNSUPPORTED_INPUT",
      `${name} needs numbers or categories to measure distances, but ${found}. For texts, put tfidf() before it, or repeat them with randomOverSampler(), or augment them.`,
    );
  }
  checkFiniteCells(X);
  noteNumbersAsCategories(X, job);
  if (carried.length > 0)
    job.note(
      "COLUMNS_CARRIED_ALONG",
      `Texts and ids play no part in distances, and a new row copies them from its source: ${names}.`,
    );
}

/** A text with no known term is nearer to every other text than they are to one another, and has no direction. */
export function withoutEmptyRows({ X, options }: SamplerCall<{ metric: Metric }>, rows: Int32Array): Int32Array {
  if (X.kind === "table" || (X.kind === "dense" && options.metric !== "cosine")) return rows;
  return itemsWhere(rows, (row) => !isEmptyRow(X, row));
}

/**
 * The given rows, or all, as points between which to measure. A matrix is taken as it is. In a table, numbers are
 * standardised over these rows, and a different category counts as much as one standard deviation.
 */
export function pointsOf(X: Data, rows?: Int32Array): Matrix {
  const taken = rows ? takeRows(X, rows) : X;
  if (taken.kind === "sparse" && taken.cols > Math.max(MANY_COLUMNS, taken.data.length))
    return usedColumns(taken).narrowed;
  if (taken.kind !== "table") return taken;
  const columns = taken.columns.filter(isMeasured);
  const features = columns.map(learnFeature);
  // Two one-hot rows are √2 apart. Stretching the numbers to match, rather than shrinking the ones, keeps ties exact.
  const blocks = features.map((feature, place) =>
    blockOf(
      feature.kind === "category" ? feature : { ...feature, scale: feature.scale * Math.SQRT1_2 },
      columns[place],
    ),
  );
  return joinBlocks(
    blocks,
    taken.rows,
    sum(features.map(widthOf)) > DENSE_WIDTH_RATIO * columns.length ? "sparse" : "dense",
  );
}
