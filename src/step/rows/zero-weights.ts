// A sampler never sees a row of weight 0. Such rows are removed from its input, and reinserted unchanged in its output.
import { concatenate, indicesWhere, isNumberArray, itemsWhere, listOf, pick, range } from "../../data/arrays.ts";
import { isRecord } from "../../data/errors.ts";
import { countRows, type Input, readInput } from "../../data/input.ts";
import { checkLength, type Labels } from "../../data/labels.ts";
import type { Matrix } from "../../data/matrix.ts";
import type { Column, Table } from "../../data/table.ts";
import { copyOfRow, takeRows } from "../../data/take.ts";
import { readWeights } from "../../data/weights.ts";
import { Job, type Run } from "../job.ts";
import type { Draft } from "../sampler.ts";
import { withInputRowIndices } from "../training-data.ts";
import { partOfOrigin, traceOrigin } from "./origin.ts";
import { type Origin, OriginKind } from "./plan.ts";
import { writeMatrix } from "./write-matrix.ts";

/** Anything with an entry for each row: data, labels, weights or groups. */
type RowValues = Input | Labels | readonly unknown[];

/**
 * Calls `draft` on the rows of positive weight, and returns its result with the other rows among the original ones and
 * with `origin` in terms of `X`.
 */
export async function draftWithoutZeroWeights<Y extends RowValues>(
  X: Input,
  y: Y,
  run: Run | undefined,
  draft: (X: Input, y: Y, run?: Run) => Promise<Draft<Y>>,
): Promise<Draft<Y>> {
  const job = new Job(run).quiet();
  const weights = run?.sampleWeight && readWeights(run.sampleWeight, countRows(X));
  if (!weights?.includes(0)) return draft(X, y, run);
  const { groups } = run!;
  if (!Array.isArray(X)) readInput(X);
  // Only multi-label targets can be a matrix, and their caller has checked them.
  if (!isRecord(y) || y.rows !== weights.length) checkLength(y, "y", weights.length);
  if (groups) checkLength(groups, "groups", weights.length);

  const weightedRows = indicesWhere(weights.length, (row) => weights[row] > 0);
  const zeroRows = indicesWhere(weights.length, (row) => weights[row] === 0);
  // Records are read only afterwards, so that a removed one cannot change the kind of a column.
  const inner = await withInputRowIndices(weightedRows, () =>
    draft(selectRows(X, weightedRows), selectRows(y, weightedRows), {
      ...run,
      sampleWeight: pick(weights, weightedRows),
      groups: groups && pick(groups, weightedRows),
    }),
  );

  const innerCount = inner.origin.kind.length;
  const { origin, order } = mergeOrigins(inner.origin, weightedRows, zeroRows);
  const merge = async <T extends RowValues>(output: T, input: T) =>
    selectRows(await appendRows(output, copyRows(input, zeroRows), job), order);

  async function write(rows?: Int32Array): Promise<Input> {
    if (!rows) return merge(await inner.write(), X);
    const indices = pick(order, rows);
    const innerRows = itemsWhere(indices, (index) => index < innerCount);
    const inputRows = itemsWhere(indices, (index) => index >= innerCount).map((index) => zeroRows[index - innerCount]);
    let [nextInner, nextInput] = [0, innerRows.length];
    return selectRows(
      await appendRows(await inner.write(innerRows), copyRows(X, inputRows), job),
      indices.map((index) => (index < innerCount ? nextInner++ : nextInput++)),
    );
  }
  return {
    y: await merge(inner.y, y),
    sampleWeight: await merge(inner.sampleWeight!, weights),
    ...(groups && { groups: await merge(inner.groups!, groups) }),
    origin,
    notes: inner.notes,
    write,
  };
}

/** `order` has the index of each output row among the sampler's rows followed by `zeroRows`. */
function mergeOrigins(
  inner: Origin,
  weightedRows: Int32Array,
  zeroRows: Int32Array,
): { origin: Origin; order: Int32Array } {
  const toInputRows = (rows: Int32Array) => rows.map((row) => (row < 0 ? row : weightedRows[row]));
  const zero = traceOrigin(zeroRows, []);
  const joined = {
    kind: concatenate([inner.kind, zero.kind]),
    source: concatenate([toInputRows(inner.source), zero.source]),
    partner: concatenate([toInputRows(inner.partner), zero.partner]),
    fraction: concatenate([inner.fraction, zero.fraction]),
  };
  const innerCount = inner.kind.length;
  let [nextInner, nextZero] = [0, innerCount];
  const order = range(joined.kind.length).map(() => {
    const isInnerFirst =
      inner.kind[nextInner] === OriginKind.original && joined.source[nextInner] < joined.source[nextZero];
    return isInnerFirst || nextZero === joined.kind.length ? nextInner++ : nextZero++;
  });
  return { origin: partOfOrigin(joined, order), order };
}

/** The rows of a list are shared with it. */
function selectRows<T extends RowValues>(values: T, rows: Int32Array): T;
function selectRows(values: RowValues, rows: Int32Array): RowValues {
  return "kind" in values ? takeRows(values, rows) : pick<readonly unknown[] | Labels>(values, rows);
}

function copyRows<T extends RowValues>(values: T, rows: Int32Array): T;
function copyRows(values: RowValues, rows: Int32Array): RowValues {
  if (!Array.isArray(values)) return selectRows(values, rows);
  return listOf(rows.length, (index): unknown => {
    const row: unknown = values[rows[index]];
    return typeof row === "object" && row !== null ? copyOfRow(row) : row;
  });
}

/** Both have the same form, and tables the same columns and levels. */
function appendRows<T extends RowValues>(first: T, second: T, job: Job): Promise<T>;
async function appendRows(first: RowValues, second: RowValues, job: Job): Promise<RowValues> {
  if (!("kind" in first)) return appendValues(first, second as typeof first);
  if (first.kind !== "table") {
    const X = second as Matrix;
    return writeMatrix(first, range(first.rows), [{ kind: "rows", X, code: 0, source: range(X.rows) }], job);
  }
  const { rows, columns } = second as Table;
  return {
    kind: "table",
    rows: first.rows + rows,
    columns: first.columns.map(
      (column, index) => ({ ...column, values: appendValues(column.values, columns[index].values) }) as Column,
    ),
  };
}

function appendValues(first: readonly unknown[] | Labels, second: typeof first): typeof first {
  return isNumberArray(first) ? concatenate([first, second as typeof first]) : [...first, ...second];
}
