import { allocateLike, listOf } from "../data/arrays.ts";
import { RarefitError } from "../data/errors.ts";
import { checkColumns, type MatrixInput, readMatrix } from "../data/input.ts";
import { type Dense, denseOf, unpackRow } from "../data/matrix.ts";
import * as option from "../step/option.ts";
import { defineTransformer } from "../step/transformer.ts";
import { columnMoments, scalesOf } from "./moments.ts";

export interface StandardizeOptions {
  /** Subtract each column's mean. Default true, except that a sparse matrix is never centred. */
  readonly withMean: boolean;
  /** Divide by each column's standard deviation. Default true. */
  readonly withStd: boolean;
}

export interface Scaling {
  /** Present if columns are centred. */
  readonly means?: Float64Array;
  readonly scales: Float64Array;
}

/**
 * Gives each column mean 0 and variance 1, so that none dominates distances or escapes regularisation.
 *
 * @example
 * const model = await pipeline(standardize(), smote(), logisticRegression()).fit(X, y);
 */
export const standardize = defineTransformer<StandardizeOptions, MatrixInput, MatrixInput, Scaling>({
  name: "standardize",
  options: { withMean: option.flag(true), withStd: option.flag(true) },

  fit({ X, options: { withMean, withStd }, job }) {
    const matrix = readMatrix(X, "standardize");
    if (matrix.rows === 0)
      throw new RarefitError("TOO_FEW_ROWS", "standardize needs at least one row to learn from, but X has none.");
    const moments = columnMoments(matrix);
    if (withMean && matrix.kind === "sparse")
      job.note("SPARSE_NOT_CENTRED", "The sparse matrix is scaled but not centred, which would fill it.");
    const scales = withStd ? scalesOf(moments, matrix.rows) : new Float64Array(matrix.cols).fill(1);
    return { state: { ...(withMean && matrix.kind === "dense" && { means: moments.means }), scales } };
  },

  transform({ X, state: { means, scales } }) {
    const given = checkColumns(readMatrix(X, "standardize"), scales.length);
    const matrix = means ? denseOf(given) : given;
    const indices = matrix.kind === "sparse" ? matrix.indices : undefined;
    const data = allocateLike(matrix.data, matrix.data.length);
    for (let entry = 0, next = 0; entry < data.length; entry++, next = next + 1 === matrix.cols ? 0 : next + 1) {
      const col = indices ? indices[entry] : next;
      data[entry] = (matrix.data[entry] - (means ? means[col] : 0)) / scales[col];
    }
    const scaled =
      matrix.kind === "dense"
        ? { ...matrix, data }
        : { ...matrix, data, indices: matrix.indices.slice(), indptr: matrix.indptr.slice() };
    return Array.isArray(X) ? listOf(matrix.rows, (row) => unpackRow(scaled as Dense, row)) : scaled;
  },
});
