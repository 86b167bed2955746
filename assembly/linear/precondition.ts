// Two guesses at the inverse of the logistic Hessian. Vectors have the model's shape, f64[cols + 1][width].
import { add, at, get, set } from "../shared/memory";
import { classes, probabilities, weights } from "./logistic";
import { cols, valuesOf, width } from "./rows";
import { addScaled, dot } from "./vector";

/**
 * For many columns: acts as if they were centred, scaled and independent.
 *
 *   means, variances  f64[cols]
 *   curvatures        f64[width]
 */
export function solveDiagonal(
  output: usize,
  residual: usize,
  means: usize,
  variances: usize,
  curvatures: usize,
  penalty: f64,
  interceptPenalty: f64,
): void {
  const intercepts = at<f64>(output, cols * width);
  const interceptResiduals = at<f64>(residual, cols * width);
  for (let code = 0; code < width; code++) {
    const curvature = get<f64>(curvatures, code) + interceptPenalty;
    set<f64>(intercepts, code, curvature > 0 ? get<f64>(interceptResiduals, code) / curvature : 0);
  }
  if (width == 1) {
    let shift: f64 = 0;
    for (let col = 0; col < cols; col++) {
      const step =
        (get<f64>(residual, col) - get<f64>(means, col) * load<f64>(interceptResiduals)) /
        (penalty + load<f64>(curvatures) * get<f64>(variances, col));
      set<f64>(output, col, step);
      shift -= get<f64>(means, col) * step;
    }
    add<f64>(intercepts, 0, shift);
    return;
  }
  const stride = <usize>width * 8;
  for (let col = 0; col < cols; col++, output += stride, residual += stride) {
    const mean = v128.load64_splat(at<f64>(means, col));
    const variance = v128.load64_splat(at<f64>(variances, col));
    for (let offset: usize = 0; offset < stride; offset += 16) {
      const centred = f64x2.sub(v128.load(residual + offset), f64x2.mul(mean, v128.load(interceptResiduals + offset)));
      const step = f64x2.div(
        centred,
        f64x2.add(f64x2.splat(penalty), f64x2.mul(variance, v128.load(curvatures + offset))),
      );
      v128.store(output + offset, step);
      v128.store(intercepts + offset, f64x2.sub(v128.load(intercepts + offset), f64x2.mul(mean, step)));
    }
  }
}

/**
 * For few dense columns: the Cholesky factor of the Hessian, estimated from the rows that curve the loss most.
 * The Hessian is a sum, over rows and pairs of classes, of p q times the row's outer product. Walking that sum and
 * taking one term each time that it has grown by `step` samples terms by their weight.
 *
 *   factor  f64[size][size], where size is the model's; its lower triangle is written
 *   grams   f64[pairs of classes][cols + 1][cols + 1], scratch
 *   row     f64[cols + 1], scratch
 */
export function factorHessian(
  factor: usize,
  grams: usize,
  row: usize,
  step: f64,
  penalty: f64,
  interceptPenalty: f64,
  rows: i32,
): void {
  const side = cols + 1;
  const size = side * width;
  memory.fill(grams, 0, <usize>(((classes * (classes - 1)) / 2) * side * side) * 8);
  set<f64>(row, cols, 1);
  let carried = step / 2;
  for (let index = 0; index < rows; index++) {
    const shares = at<f64>(probabilities, index * width);
    for (let a = 1, gram = grams; a < classes; a++) {
      const share = get<f64>(weights, index) * (width == 1 ? 1 - load<f64>(shares) : get<f64>(shares, a));
      for (let b = 0; b < a; b++, gram = at<f64>(gram, side * side)) {
        const weight = share * get<f64>(shares, b);
        if (weight < step) {
          if ((carried += weight) < step) continue;
          carried -= step;
        }
        memory.copy(row, valuesOf(index), <usize>cols * 8);
        for (let col = 0; col < side; col++) {
          const sums = at<f64>(gram, col * side);
          inline.always(addScaled(sums, sums, row, max(weight, step) * get<f64>(row, col), col + 1));
        }
      }
    }
  }

  memory.fill(factor, 0, <usize>(size * size) * 8);
  for (let a = 1, gram = grams; a < classes; a++) {
    for (let b = 0; b < a; b++, gram = at<f64>(gram, side * side)) {
      for (let i = 0; i < side; i++) {
        for (let j = 0; j <= i; j++) {
          const value = get<f64>(gram, i * side + j);
          const corner = at<f64>(factor, (i * size + j) * width);
          add<f64>(corner, b * size + b, value);
          if (width == 1) continue;
          add<f64>(corner, a * size + a, value);
          add<f64>(corner, a * size + b, -value);
          add<f64>(corner, b * size + a, -value);
        }
      }
    }
  }
  // The intercepts may have no penalty, and their sum no effect at all, so they are held by a small share of a sample.
  cholesky(factor, size, cols * width, penalty, interceptPenalty + 1e-6 * step);
}

function cholesky(matrix: usize, size: i32, penalized: i32, penalty: f64, interceptPenalty: f64): void {
  for (let i = 0; i < size; i++) {
    const row = at<f64>(matrix, i * size);
    for (let j = 0; j < i; j++) {
      const above = at<f64>(matrix, j * size);
      set<f64>(row, j, (get<f64>(row, j) - inline.always(dot(row, above, j))) * get<f64>(above, j));
    }
    const diagonal = get<f64>(row, i) + (i < penalized ? penalty : interceptPenalty);
    // The diagonal is stored inverted. Rounding must not take it to zero.
    set<f64>(row, i, 1 / Math.sqrt(max(diagonal - dot(row, row, i), 1e-12 * diagonal)));
  }
}

/** Solves with the first `size` rows and columns of the factor. */
export function solveFactored(output: usize, residual: usize, factor: usize, size: i32): void {
  const stride = (cols + 1) * width;
  for (let i = 0; i < size; i++) {
    const row = at<f64>(factor, i * stride);
    set<f64>(output, i, (get<f64>(residual, i) - dot(row, output, i)) * get<f64>(row, i));
  }
  for (let i = size - 1; i >= 0; i--) {
    const row = at<f64>(factor, i * stride);
    set<f64>(output, i, get<f64>(output, i) * get<f64>(row, i));
    addScaled(output, output, row, -get<f64>(output, i), i);
  }
}
