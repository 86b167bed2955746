// The coordinates in which segments.ts tests whether three rows are collinear.
import { pick, sum } from "../data/arrays.ts";
import { firstIdenticalRows } from "../data/identical-rows.ts";
import type { Data } from "../data/input.ts";
import { isUsable, type Matrix, type Sparse, zeros } from "../data/matrix.ts";
import { scramble } from "../data/random.ts";
import { isMeasured, isNumeric, type NumericColumn } from "../data/table.ts";
import { spreadRows, takeRows } from "../data/take.ts";
import { pointsOf } from "../resample/points.ts";
import { toColumns } from "./matrix-columns.ts";

export interface Coordinates {
  /** Row-major, with each axis in units of its rounding step. NaN is a missing cell. */
  readonly values: Float64Array;
  /** At most 32, so that a set of axes fits in an integer. */
  readonly axisCount: number;
  /** Bit i is set if axis i must be interpolated. The others may be integer codes of categories. */
  readonly strictAxes: number;
  /** For each row, the first row with the same categories. */
  readonly combinations: Int32Array;
  /** The rows under each metric that a sampler may have used to choose neighbours. */
  readonly spaces: readonly Matrix[];
}

export const MAX_AXIS_COUNT = 32;
const SAMPLE_ROW_COUNT = 256;
const MAX_CODE_COUNT = 16;
const MIN_STRICT_AXIS_COUNT = 3;
const MIN_EQUAL_FRACTION = 0.25;
const MAX_DEPENDENT_VARIANCE_FRACTION = 0.2;
/** Two units in the last place of a 32-bit float. */
const MIN_RELATIVE_STEP = 2.4e-7;
/** A sparse matrix with at most so many columns is treated as a dense one. */
const MAX_DENSIFIED_COLUMN_COUNT = 64;

/** Returns undefined if fewer than two independent numeric columns vary among `rows`. */
export function computeCoordinates(X: Data, rows: Int32Array): Coordinates | undefined {
  const subset = takeRows(X, rows);
  if (subset.kind === "sparse" && subset.cols > MAX_DENSIFIED_COLUMN_COUNT) return projectSparse(subset);
  const table = subset.kind === "table" ? subset : toColumns(subset);
  const sampleRows = spreadRows(rows.length, SAMPLE_ROW_COUNT);
  const columns = table.columns
    .filter(isNumeric)
    .map((column) => ({ ...column, levels: getSortedLevels(pick(column.values, sampleRows)) }))
    .filter(({ levels }) => levels.length > 1);
  const candidates = columns
    .toSorted((a, b) => b.levels.length - a.levels.length)
    .slice(0, MAX_AXIS_COUNT)
    .filter(
      (column, index, sorted) => !sorted.slice(0, index).some((earlier) => isOftenEqual(column, earlier, sampleRows)),
    )
    .map((column) => ({ ...column, step: (column.kind === "date" ? findTimeStep : findRoundingStep)(column.levels) }));
  const axes = pick(
    candidates,
    selectIndependentAxes(candidates.map(({ values, step }) => pick(values, sampleRows).map((value) => value / step))),
  );
  if (axes.length < 2) return undefined;

  const values = new Float64Array(rows.length * axes.length);
  for (const [axis, { step, values: cells }] of axes.entries())
    for (let row = 0; row < rows.length; row++) values[row * axes.length + axis] = cells[row] / step;
  const fineAxisCount = axes.filter(({ levels }) => levels.length > MAX_CODE_COUNT).length;
  const strictAxes = fineAxisCount >= MIN_STRICT_AXIS_COUNT ? -1 >>> (32 - fineAxisCount) : -1;

  const raw = zeros(rows.length, columns.length);
  for (const [col, { levels, values: cells }] of columns.entries()) {
    const median = levels[levels.length >> 1];
    for (let row = 0; row < rows.length; row++)
      raw.data[row * raw.cols + col] = isUsable(cells[row]) ? cells[row] : median;
  }
  const usable = table.columns.filter((column) => isMeasured(column) && !column.values.some(isOutOfRange));
  const spaces = usable.length > 0 ? [pointsOf({ ...table, columns: usable }), raw] : [raw];
  const categories = table.columns.filter(({ kind }) => kind === "category");
  const combinations = firstIdenticalRows({ ...table, columns: categories });
  return { values, axisCount: axes.length, strictAxes, combinations, spaces };
}

/**
 * Gram-Schmidt orthogonalisation. Omits each axis that is a linear function of earlier ones to within rounding, such as a
 * total: it agrees with any segment that they agree with.
 */
function selectIndependentAxes(samples: readonly Float64Array[]): number[] {
  const basis: Float64Array[] = [];
  const computeMeanProduct = (a: Float64Array, b: Float64Array) =>
    sum(a.map((value, row) => value * b[row])) / a.length;
  return [...samples.keys()].filter((axis) => {
    const present = samples[axis].filter(isUsable);
    const mean = sum(present) / present.length;
    const centered = samples[axis].map((value) => (isUsable(value) ? value - mean : 0));
    const residual = centered.slice();
    for (const direction of basis) {
      const length = computeMeanProduct(residual, direction);
      for (let row = 0; row < residual.length; row++) residual[row] -= length * direction[row];
    }
    const variance = computeMeanProduct(residual, residual);
    if (variance <= Math.min(1, MAX_DEPENDENT_VARIANCE_FRACTION * computeMeanProduct(centered, centered))) return false;
    basis.push(residual.map((value) => value / Math.sqrt(variance)));
    return true;
  });
}

/**
 * Whether two continuous columns are equal in many of `rows`, as a total and its main part are. Those rows lie on one line.
 * Zeros, which any two columns may share, do not count.
 */
function isOftenEqual(first: NumericColumn, second: NumericColumn, rows: Int32Array): boolean {
  const nonzeroRows = rows.filter((row) => Boolean(first.values[row]));
  const equalValues = pick(
    first.values,
    nonzeroRows.filter((row) => first.values[row] === second.values[row]),
  );
  return new Set(equalValues).size > MAX_CODE_COUNT && equalValues.length > MIN_EQUAL_FRACTION * nonzeroRows.length;
}

function isOutOfRange(value: number): boolean {
  return !Number.isNaN(value) && !isUsable(value);
}

/** Feature hashing is linear, so it keeps collinear rows collinear. */
function projectSparse(X: Sparse): Coordinates | undefined {
  const levels = getSortedLevels(pick(X.data, spreadRows(X.data.length, SAMPLE_ROW_COUNT)));
  if (levels.length < 2 || !X.data.every(isUsable)) return undefined;
  // An axis sums the rounding errors of several entries.
  const step = findRoundingStep(levels) * Math.sqrt(1 + X.data.length / X.rows / MAX_AXIS_COUNT);
  const values = new Float64Array(X.rows * MAX_AXIS_COUNT);
  for (let row = 0; row < X.rows; row++) {
    for (let entry = X.indptr[row]; entry < X.indptr[row + 1]; entry++) {
      const hash = scramble(X.indices[entry] + 1);
      values[row * MAX_AXIS_COUNT + (hash & (MAX_AXIS_COUNT - 1))] += X.data[entry] / (hash < 0 ? -step : step);
    }
  }
  return {
    values,
    axisCount: MAX_AXIS_COUNT,
    strictAxes: -1,
    combinations: new Int32Array(X.rows),
    spaces: [pointsOf(X)],
  };
}

function getSortedLevels(values: Iterable<number>): Float64Array {
  return Float64Array.from(new Set(values)).filter(isUsable).toSorted();
}

/** The last decimal digit in use among the largest `levels`, which covers rounding to significant digits too. */
function findRoundingStep(levels: Float64Array): number {
  const largest = levels.map(Math.abs).toSorted().subarray(-32);
  const minStep = MIN_RELATIVE_STEP * largest.at(-1)!;
  let step = 1;
  while (step > minStep && largest.some((value) => Math.abs(value - step * Math.round(value / step)) > minStep))
    step /= 10;
  return Math.max(step, minStep);
}

/** A day, hour, minute, second or millisecond. */
function findTimeStep(levels: Float64Array): number {
  return [86_400_000, 3_600_000, 60_000, 1000].find((step) => levels.every((time) => time % step === 0)) ?? 1;
}
