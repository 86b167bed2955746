import { listOf } from "../data/arrays.ts";
import { type Dense, type Matrix, normalize, rowStart, zeros } from "../data/matrix.ts";
import { randomStream } from "../data/random.ts";

/** The two directions along which rows vary most, and the point that they start from. */
export interface Plane {
  readonly mean: Float64Array;
  /** Of unit length, or zeros where the rows vary in fewer directions. */
  readonly axes: readonly Float64Array[];
}

/** Axes that take longer to settle have nearly equal variances, so either makes as good a picture. */
const ROUNDS = 40;
/** What is left of an axis below this share of its length is rounding error. */
const LEAST_REMAINDER = 1e-9;

/**
 * The first two principal components, by orthogonal iteration. Sparse rows are centred without being made dense.
 *
 * @example const points = project(X, principalPlane(X));
 */
export function principalPlane(X: Matrix): Plane {
  const mean = weightedSum(X, new Float64Array(X.rows).fill(1 / X.rows));
  const axes: Float64Array[] = listOf(2, (axis) => {
    const random = randomStream("plane", axis);
    return new Float64Array(X.cols).map((_, col) => random(col) - 0.5);
  });
  for (let round = 0; round < ROUNDS; round++) {
    // Centred coordinates sum to zero, so the mean drops out of the second product.
    const [first, second] = axes.map((axis) => weightedSum(X, coordinates(X, mean, axis)));
    normalize(first, 0, X.cols);
    const shared = dot(first, second);
    const rest = second.map((value, col) => value - shared * first[col]);
    if (Math.sqrt(dot(rest, rest)) <= LEAST_REMAINDER * Math.abs(shared)) rest.fill(0);
    normalize(rest, 0, X.cols);
    axes.splice(0, 2, first, rest);
  }
  return { mean, axes };
}

/**
 * Each row's two coordinates in the plane.
 *
 * @example const points = project(newRows, principalPlane(X));
 */
export function project(X: Matrix, { mean, axes }: Plane): Dense<Float64Array> {
  const points = zeros(X.rows, 2);
  for (const [place, axis] of axes.entries())
    for (const [row, value] of coordinates(X, mean, axis).entries()) points.data[2 * row + place] = value;
  return points;
}

function coordinates(X: Matrix, mean: Float64Array, axis: Float64Array): Float64Array {
  const values = new Float64Array(X.rows).fill(-dot(mean, axis));
  forEachCell(X, (row, col, cell) => (values[row] += cell * axis[col]));
  return values;
}

function weightedSum(X: Matrix, weights: Float64Array): Float64Array {
  const total = new Float64Array(X.cols);
  forEachCell(X, (row, col, cell) => (total[col] += cell * weights[row]));
  return total;
}

function forEachCell(X: Matrix, visit: (row: number, col: number, cell: number) => void): void {
  for (let row = 0; row < X.rows; row++) {
    const [start, end] = [rowStart(X, row), rowStart(X, row + 1)];
    for (let entry = start; entry < end; entry++)
      visit(row, X.kind === "dense" ? entry - start : X.indices[entry], X.data[entry]);
  }
}

const dot = (a: Float64Array, b: Float64Array) => a.reduce((total, value, place) => total + value * b[place], 0);
