// Ordinary least squares, and the test that predictions add nothing to the true covariates.
import { listOf } from "../data/arrays.ts";
import { studentQuantile } from "../data/student.ts";
import { portableMath } from "../wasm/math.ts";
import { applied, dot, inverted, meanProduct, product, type Rows, transposed } from "./algebra.ts";

export interface Fit {
  readonly slopes: readonly number[];
  readonly covariance: Rows;
  /** How many standard errors a 95% interval reaches. */
  readonly reach: number;
}

export interface SarganTest {
  readonly statistic: number;
  readonly degrees: number;
  /** Below 0.05, the classifier's errors seem to bear on the outcome. */
  readonly pValue: number;
}

/** A residual or a leverage's complement below this is rounding. */
const ROUNDING = 1e-8;

export const scaled = (row: readonly number[], factor: number): number[] => row.map((cell) => cell * factor);

/** The slopes of each column of `Y`, a row for each. Undefined if the columns of `X` depend on one another. */
export function slopesOf(X: Rows, Y: Rows): number[][] | undefined {
  const inverse = X.length > X[0]?.length ? inverted(meanProduct(X, X)) : undefined;
  return inverse && product(meanProduct(Y, X), inverse);
}

/**
 * The variances are those that allow for unequal noise (HC3), but never below the classical ones: one or two rare rows
 * are fitted so closely that their residuals show nothing.
 */
export function leastSquares(X: Rows, y: readonly number[]): Fit | undefined {
  const slopes = slopesOf(X, transposed([y]))?.[0];
  if (!slopes) return undefined;
  const [rows, degrees] = [X.length, X.length - slopes.length];
  const inverse = inverted(meanProduct(X, X))!.map((row) => scaled(row, 1 / rows));
  const residuals = X.map((row, place) => y[place] - dot(row, slopes));
  const pulls = X.map((row, place) => {
    const pull = applied(inverse, row);
    const free = 1 - dot(pull, row);
    return scaled(pull, free > ROUNDING ? residuals[place] / free : 0);
  });
  const noise = dot(residuals, residuals) / degrees;
  const robust = meanProduct(pulls, pulls).map((row) => scaled(row, rows));
  const covariance = robust.map((row, a) =>
    row.map((cell, b) => (a === b ? Math.max(cell, noise * inverse[a][a]) : cell)),
  );
  return { slopes, covariance, reach: studentQuantile(degrees, 0.95) };
}

/** Whether `guesses` explain any of `y` beyond `X`, in the form that allows for unequal noise. */
export function sarganTest(X: Rows, guesses: Rows, y: readonly number[]): SarganTest {
  const both = guesses.map((row, place) => [y[place], ...row]);
  const slopes = slopesOf(X, both)!;
  const residuals = both.map((row, place) => row.map((cell, col) => cell - dot(slopes[col], X[place])));
  // A column that was never predicted wrongly has nothing to test.
  const tested = listOf(guesses[0].length, (col) => col + 1).filter((col) =>
    residuals.some((row) => Math.abs(row[col]) > ROUNDING),
  );
  const moments = residuals.map((row) => tested.map((col) => row[col] * row[0]));
  const inverse = tested.length > 0 ? inverted(meanProduct(moments, moments)) : undefined;
  if (!inverse) return { statistic: 0, degrees: 0, pValue: 1 };
  const [mean] = meanProduct(
    moments.map(() => [1]),
    moments,
  );
  const statistic = X.length * dot(mean, applied(inverse, mean));
  return { statistic, degrees: tested.length, pValue: chiSquaredTail(statistic, tested.length) };
}

/** One less the series of the lower incomplete gamma function. */
export function chiSquaredTail(statistic: number, degrees: number): number {
  const { exp, log } = portableMath();
  const half = statistic / 2;
  if (half <= 0) return 1;
  let logTerm = (degrees / 2) * log(half) - half - ((degrees % 2) * log(Math.PI)) / 2;
  for (let factor = degrees / 2; factor > 0; factor--) logTerm -= log(factor);
  let below = 0;
  for (let factor = degrees / 2 + 1; factor < half || logTerm > -40; factor++) {
    below += exp(logTerm);
    logTerm += log(half / factor);
  }
  return Math.max(0, 1 - below);
}
