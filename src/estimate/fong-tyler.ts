// The generalised method of moments of Fong and Tyler (2021), for y = x'b + e where z is x with predictions in it.
import { Z } from "../metrics/score-intervals.ts";
import { applied, dot, inverted, meanProduct, product, type Rows, transposed } from "./algebra.ts";
import { type Fit, scaled, slopesOf } from "./least-squares.ts";

export interface Observation {
  readonly y: number;
  /** Absent unless the row is labelled. */
  readonly x?: readonly number[];
  /** Absent if the classifier was trained on the row. */
  readonly z?: readonly number[];
}

const ROUNDS = 3;

/**
 * Joins two sets of moments: x(y - x'b) on labelled rows, and z(y - h'b) on predicted ones, where h = Gz is x as fitted
 * from z on the rows that have both. Undefined if the predictions do not determine the slopes.
 *
 * G's own error moves the second mean by -mean(zz') mean_both(zz')⁻¹ mean_both(z r'b), with r = x - h. So that term is
 * subtracted for each row with both. Were all rows such, z(y - h'b - r'b) = ze would be left, as it should.
 */
export function fongTyler(all: readonly Observation[], start: readonly number[]): Fit | undefined {
  const [labelled, predicted] = [all.filter(({ x }) => x), all.filter(({ z }) => z)];
  const both = predicted.filter(({ x }) => x);
  const [xs, zs] = [(rows: typeof all) => rows.map(({ x }) => x!), (rows: typeof all) => rows.map(({ z }) => z!)];
  const ys = (rows: typeof all) => rows.map(({ y }) => [y]);
  const G = slopesOf(zs(both), xs(both));
  if (!G) return undefined;
  const spread = meanProduct(zs(predicted), zs(predicted));
  const lever = product(spread, inverted(meanProduct(zs(both), zs(both)))!);
  const A = [...meanProduct(xs(labelled), xs(labelled)), ...product(spread, transposed(G))];
  const c = [...meanProduct(xs(labelled), ys(labelled)), ...meanProduct(zs(predicted), ys(predicted))].flat();
  const none = start.map(() => 0);

  let fit: Fit | undefined;
  for (let round = 0, slopes = start; round < ROUNDS; round++) {
    const [b, reduced] = [slopes, applied(transposed(G), slopes)];
    // Each row's part in the two means, times the number of all rows.
    const moments = all.map(({ x, z, y }) => {
      const first = x ? scaled(x, ((y - dot(x, b)) * all.length) / labelled.length) : none;
      if (!z) return [...first, ...none];
      const second = scaled(z, ((y - dot(z, reduced)) * all.length) / predicted.length);
      const ofG = x ? scaled(applied(lever, z), ((dot(x, b) - dot(z, reduced)) * all.length) / both.length) : none;
      return [...first, ...second.map((cell, col) => cell - ofG[col])];
    });
    const W = inverted(meanProduct(moments, moments));
    const weighted = W && product(transposed(A), W);
    const covariance: Rows | undefined = weighted && inverted(product(weighted, A));
    if (!covariance) return undefined;
    slopes = applied(covariance, applied(weighted!, c));
    fit = { slopes, covariance: covariance.map((row) => scaled(row, 1 / all.length)), reach: Z };
  }
  return fit;
}
