// A stronger preconditioner for sparse tables. Their few filled columns may be skewed or collinear, which no diagonal
// can undo, so those get the factored Hessian.
import { indicesWhere, lowestScoring } from "../data/arrays.ts";
import { denseOf } from "../data/matrix.ts";
import { onlyColumns } from "../data/take-columns.ts";
import { spreadRows, takeRows } from "../data/take.ts";
import { weightByCode } from "../data/weights.ts";
import type { Exports } from "../wasm/generated/linear.ts";
import type { Instance } from "../wasm/kernel.ts";
import { type LoadedRows, loadRows } from "./linear.ts";
import { diagonal, factored, MAX_FACTORED, type Preconditioner, type Problem, samplesFor } from "./precondition.ts";

/** Texts mostly converge within this many steps, and never pay for the block. */
const PATIENCE = 40;
const [FEWEST_COLUMNS, MOST_COLUMNS] = [8, 24];
const LEAST_FILLED_SHARE = 0.25;
/** A skewed column has its curvature in a few rows. A sample that misses them stalls the search. */
const EXTRA_SAMPLING = 20;
/**
 * Two columns of larger values, such as a start and an end time, can be so collinear that the diagonal's search stops
 * before it has used their difference. They get the block from the first step.
 */
const MIN_LARGE_VALUE = 1e5;
const SAMPLE_ROW_COUNT = 16;

const roomFor = (width: number) => Math.min(MOST_COLUMNS, Math.floor(MAX_FACTORED / width) - 1);

export function stepsBeforeBlock({ X, width }: Problem): number {
  if (X.kind === "dense" || roomFor(width) < FEWEST_COLUMNS) return Infinity;
  const sample = takeRows(X, spreadRows(X.rows, SAMPLE_ROW_COUNT));
  const largeValueCount = sample.data.filter((value) => Math.abs(value) > MIN_LARGE_VALUE).length;
  return largeValueCount > sample.rows ? 0 : PATIENCE;
}

/** Undefined where no column is common. */
export function withCommonBlock(
  instance: Instance<Exports>,
  problem: Problem,
  all: LoadedRows,
): Preconditioner | undefined {
  const { X, width } = problem;
  if (X.kind === "dense") return undefined;
  const filled = weightByCode(X.indices, X.cols, undefined);
  const common = indicesWhere(X.cols, (col) => filled[col] >= LEAST_FILLED_SHARE * X.rows);
  const columns = lowestScoring(
    common,
    Float64Array.from(common, (col) => -filled[col]),
    roomFor(width),
  );
  if (columns.length === 0) return undefined;

  const part = denseOf(onlyColumns(X, columns));
  const few = loadRows(instance, part, width);
  all.use();
  const size = (columns.length + 1) * width;
  const block = factored(instance, { ...problem, X: part }, EXTRA_SAMPLING * samplesFor(size));
  // The intercepts belong to the block.
  const rest = diagonal(instance, { ...problem, interceptPenalty: Infinity }, columns);
  const buffers = [0, 0].map(() => instance.heap.zeros(Float64Array, size));
  const places = [...columns, X.cols].flatMap((col) =>
    Array.from({ length: width }, (_, output) => col * width + output),
  );
  return {
    refresh: block.refresh,
    precondition(output, residual) {
      const [steps, gathered] = buffers.map((buffer) => buffer.view());
      for (let index = 0; index < size; index++) gathered[index] = residual[places[index]];
      few.use();
      block.precondition(steps, gathered);
      all.use();
      rest.precondition(output, residual);
      for (let index = 0; index < size; index++) output[places[index]] += steps[index];
    },
  };
}
