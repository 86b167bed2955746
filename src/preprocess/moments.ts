import { type FloatArray, indicesWhere } from "../data/arrays.ts";
import { type Dense, denseOf, type Matrix, type Sparse } from "../data/matrix.ts";
import { onlyColumns } from "../data/take-columns.ts";

export interface Moments {
  readonly means: Float64Array;
  readonly variances: Float64Array;
}

const BAND_VALUES = 2048;
const LEAST_BAND_ROWS = 8;
/** A standard deviation this many times the worst rounding error of its mean needs no correction. */
const ERROR_MARGIN = 1000;

/**
 * The mean and population variance of each column. NaN cells of a dense matrix do not count. It takes two passes, as a
 * sum of squares loses every digit on a column such as timestamps.
 */
export function columnMoments(X: Matrix): Moments {
  const moments = X.kind === "dense" ? denseMoments(X) : sparseMoments(X);
  correctRounding(moments, X);
  return moments;
}

/**
 * The rounding error of a mean grows with the row count, and adds its square to the variance. Where that may matter,
 * this measures the error in another pass and removes it (the corrected two-pass algorithm).
 */
function correctRounding({ means, variances }: Moments, X: Matrix): void {
  const maxRelativeError = ERROR_MARGIN * X.rows * Number.EPSILON;
  const columns = indicesWhere(
    X.cols,
    (col) => variances[col] > 0 && variances[col] < means[col] * maxRelativeError * means[col] * maxRelativeError,
  );
  if (columns.length === 0) return;
  const values = denseOf(onlyColumns(X, columns));
  const data = Float64Array.from(values.data, (value, cell) => value - means[columns[cell % columns.length]]);
  const residuals = denseMoments({ ...values, data });
  for (const [index, col] of columns.entries()) {
    means[col] += residuals.means[index];
    variances[col] = residuals.variances[index];
  }
}

/** Whether a standard deviation is no more than the rounding error of values around `mean`. */
export function isRoundingError(standardDeviation: number, mean: number): boolean {
  return !(standardDeviation > 4 * Number.EPSILON * Math.abs(mean));
}

function denseMoments({ rows, cols, data }: Dense): Moments {
  const [means, variances, counts] = [0, 0, 0].map(() => new Float64Array(cols));
  // A column's sums stay in registers, and a band of rows in the cache.
  const band = cols * Math.max(LEAST_BAND_ROWS, Math.floor(BAND_VALUES / cols));
  for (let start = 0; start < rows * cols; start += band)
    addBand(means, counts, data.subarray(start, start + band), cols);
  for (let col = 0; col < cols; col++) means[col] /= counts[col] ||= 1;
  for (let start = 0; start < rows * cols; start += band)
    addSquares(variances, means, data.subarray(start, start + band), cols);
  for (let col = 0; col < cols; col++) variances[col] /= counts[col];
  return { means, variances };
}

function addBand(sums: Float64Array, counts: Float64Array, band: FloatArray, cols: number): void {
  for (let col = 0; col < cols; col++) {
    let total = sums[col];
    let missing = 0;
    for (let entry = col; entry < band.length; entry += cols) {
      if (Number.isNaN(band[entry])) missing++;
      else total += band[entry];
    }
    sums[col] = total;
    counts[col] += band.length / cols - missing;
  }
}

function addSquares(squares: Float64Array, means: Float64Array, band: FloatArray, cols: number): void {
  for (let col = 0; col < cols; col++) {
    const mean = means[col];
    let total = squares[col];
    for (let entry = col; entry < band.length; entry += cols) {
      const deviation = band[entry] - mean;
      if (!Number.isNaN(deviation)) total += deviation * deviation;
    }
    squares[col] = total;
  }
}

function sparseMoments({ rows, cols, data, indices }: Sparse): Moments {
  const [means, variances, stored] = [0, 0, 0].map(() => new Float64Array(cols));
  for (let entry = 0; entry < data.length; entry++) means[indices[entry]] += data[entry];
  for (let col = 0; col < cols; col++) means[col] /= Math.max(1, rows);
  for (let entry = 0; entry < data.length; entry++) {
    const col = indices[entry];
    variances[col] += (data[entry] - means[col]) * (data[entry] - means[col]);
    stored[col]++;
  }
  for (let col = 0; col < cols; col++)
    variances[col] = (variances[col] + (rows - stored[col]) * means[col] * means[col]) / Math.max(1, rows);
  return { means, variances };
}

/** Standard deviations to divide by: 1 where a column is constant but for rounding, as it is in a single row. */
export function scalesOf({ means, variances }: Moments, rows: number): Float64Array {
  return variances.map((variance, col) =>
    rows < 2 || isRoundingError(Math.sqrt(variance), means[col]) ? 1 : Math.sqrt(variance),
  );
}
