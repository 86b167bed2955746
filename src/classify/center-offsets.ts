// A column such as a Unix time, whose mean is far larger than its spread, is almost collinear with the intercept.
// Linear models are fitted with such columns centred, and the centres then move into the intercepts.
import { indicesWhere, itemsWhere, pick, range, sum } from "../data/arrays.ts";
import { type Dense, denseOf, type Matrix, type Sparse } from "../data/matrix.ts";
import { onlyColumns } from "../data/take-columns.ts";
import { emptySparse, spreadRows, takeRows, trimmed } from "../data/take.ts";
import { columnMoments } from "../preprocess/moments.ts";
import type { LinearModel } from "./linear.ts";

export interface CenteredColumns {
  readonly X: Matrix;
  /** The intercepts for the original columns of a model that was fitted to `X`. */
  readonly restoreIntercepts: (model: LinearModel) => Float64Array;
}

interface Offsets {
  /** Ascending. */
  readonly columns: Int32Array;
  readonly centers: Float64Array;
}

/** Up to this ratio of mean to standard deviation, the preconditioners cope, and a centred copy would only cost time. */
const MAX_OFFSET_RATIO = 1000;
const SAMPLE_ROW_COUNT = 64;
/** A sample's ratio may be this many times lower than that of all rows. */
const SAMPLE_MARGIN = 2;

/** Centres each column whose weighted mean exceeds `maxRatio` standard deviations. Without one, `X` is not copied. */
export function centerOffsets(X: Matrix, weights?: Float64Array, maxRatio = MAX_OFFSET_RATIO): CenteredColumns {
  const offsets = findOffsets(X, weights, maxRatio);
  const { columns, centers } = offsets;
  if (columns.length === 0) return { X, restoreIntercepts: ({ intercepts }) => intercepts };
  return {
    X: X.kind === "dense" ? centerDense(X, offsets) : centerSparse(X, offsets),
    restoreIntercepts: ({ coefficients: { data }, intercepts }) =>
      intercepts.map(
        (intercept, output) =>
          intercept - sum(centers.map((center, index) => center * data[output * X.cols + columns[index]])),
      ),
  };
}

function findOffsets(X: Matrix, weights: Float64Array | undefined, maxRatio: number): Offsets {
  // A constant column counts as having a standard deviation of 1.
  const exceedsRatio = (mean: number, variance: number, ratio: number) =>
    Math.abs(mean) > ratio * (Math.sqrt(variance) || 1);
  const sample = takeRows(X, spreadRows(X.rows, SAMPLE_ROW_COUNT));
  const filled = findFilledColumns(sample);
  const sampled = columnMoments(onlyColumns(sample, filled));
  const candidates = itemsWhere(filled, (_, index) =>
    exceedsRatio(sampled.means[index], sampled.variances[index], maxRatio / SAMPLE_MARGIN),
  );
  if (candidates.length === 0) return { columns: candidates, centers: new Float64Array(0) };

  const { means, variances } = computeWeightedMoments(denseOf(onlyColumns(X, candidates)), weights);
  const selected = indicesWhere(candidates.length, (index) => exceedsRatio(means[index], variances[index], maxRatio));
  return { columns: pick(candidates, selected), centers: pick(means, selected) };
}

/** The columns that most rows store. No other can have an offset, and a sparse matrix may have millions. */
function findFilledColumns(X: Matrix): Int32Array {
  if (X.kind === "dense") return range(X.cols);
  const sorted = X.indices.toSorted();
  const half = Math.floor(X.rows / 2);
  return itemsWhere(sorted, (col, index) => sorted[index - 1] !== col && sorted[index + half] === col);
}

/** Sums deviations from the first row, so that no digit is lost to the offset. */
function computeWeightedMoments({ rows, cols, data }: Dense, weights: Float64Array | undefined) {
  const [sums, squares] = [new Float64Array(cols), new Float64Array(cols)];
  const totalWeight = weights ? sum(weights) : rows;
  for (let row = 0; row < rows; row++) {
    const fraction = (weights ? weights[row] : 1) / totalWeight;
    for (let col = 0; col < cols; col++) {
      const deviation = data[row * cols + col] - data[col];
      sums[col] += fraction * deviation;
      squares[col] += fraction * deviation * deviation;
    }
  }
  return {
    means: sums.map((shift, col) => data[col] + shift),
    variances: squares.map((square, col) => Math.max(0, square - sums[col] * sums[col])),
  };
}

function centerDense(X: Dense, { columns, centers }: Offsets): Dense {
  const data = new Float64Array(X.data);
  for (let start = 0; start < data.length; start += X.cols)
    for (let index = 0; index < columns.length; index++) data[start + columns[index]] -= centers[index];
  return { ...X, data };
}

/** Every row gets an entry in each centred column. */
function centerSparse({ rows, cols, data, indices, indptr }: Sparse, { columns, centers }: Offsets): Sparse {
  const output = emptySparse({ cols, data: new Float64Array(0) }, rows, data.length + rows * columns.length);
  for (let row = 0, entry = 0, outputEntry = 0; row < rows; output.indptr[++row] = outputEntry) {
    for (let index = 0; entry < indptr[row + 1] || index < columns.length; outputEntry++) {
      const storedColumn = entry < indptr[row + 1] ? indices[entry] : cols;
      const centeredColumn = index < columns.length ? columns[index] : cols;
      const col = Math.min(storedColumn, centeredColumn);
      output.indices[outputEntry] = col;
      output.data[outputEntry] =
        (col === storedColumn ? data[entry++] : 0) - (col === centeredColumn ? centers[index++] : 0);
    }
  }
  return trimmed(output);
}
