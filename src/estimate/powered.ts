// Prediction-powered inference (Angelopoulos et al. 2023): a random sample's shares, moved by as much as the model's
// probabilities show that the sample is unlike all rows.
import { listOf, sum } from "../data/arrays.ts";
import { type Estimate, shareOf } from "../metrics/score-intervals.ts";
import { asShares } from "./adjust.ts";
import { dot } from "./algebra.ts";
import type { Known } from "./known.ts";

export interface SampledRow {
  readonly code: number;
  readonly probabilities: ArrayLike<number>;
}

/** A few rare rows may show no error by luck. So each sum of squares gets what this many plain errors would add. */
const UNSEEN_ERRORS = 1;
const ONE_SIDED_Z = 1.644854;

/** Wilson's intervals, from the labels alone. */
export function sampleShares(sample: readonly SampledRow[], classes: number): Estimate[] {
  const counts = listOf(classes, () => 0);
  for (const { code } of sample) counts[code]++;
  return counts.map((count) => intervalOf(count / sample.length, sample.length));
}

/**
 * The shares among `rows` rows with these `mean` probabilities. Each interval is Wilson's, for as many labels as the
 * sample is worth with the model's help. A useless model thus leaves the sample's own interval.
 */
export function poweredShares(sample: readonly SampledRow[], mean: readonly number[], rows: number): Estimate[] {
  const size = sample.length;
  if (size === 0) return sampleShares(sample, mean.length);
  const sums = mean.map((_, code) => {
    const [truth, share] = centred(sample.map((row) => Number(row.code === code)));
    const [said, saidShare] = centred(sample.map((row) => row.probabilities[code]));
    return {
      share,
      gap: mean[code] - saidShare,
      truth: dot(truth, truth),
      both: dot(truth, said),
      said: dot(said, said),
    };
  });
  // One trust for all classes keeps the sum of the shares at 1.
  const slope = sum(sums.map(({ both }) => both)) / (sum(sums.map(({ said }) => said)) + UNSEEN_ERRORS / 10);
  const trust = Math.min(1, Math.max(0, slope));
  return asShares(sums.map(({ share, gap }) => share + trust * gap)).map((value, code) => {
    const { truth, both, said } = sums[code];
    const errors = truth - 2 * trust * both + trust * trust * said;
    const gain = (truth + UNSEEN_ERRORS) / (errors + UNSEEN_ERRORS);
    return intervalOf(value, gain / (1 / size + 1 / rows));
  });
}

/**
 * After one to three rare rows, Wilson's lower bound is too high. So it gives way to Poisson's one-sided bound (Brown, Cai
 * and DasGupta 2001), in Wilson and Hilferty's form, which takes fractions of rows.
 */
function intervalOf(value: number, trials: number): Estimate {
  const wilson = shareOf(value, trials);
  if (trials === 0) return wilson;
  const poisson = (share: number) => {
    const root = Math.max(0, 1 - 1 / (9 * share * trials) - ONE_SIDED_Z / (3 * Math.sqrt(share * trials)));
    return share * root * root * root;
  };
  return {
    value,
    low: Math.min(wilson.low, value < 0.5 ? poisson(value) : 1),
    high: Math.max(wilson.high, value > 0.5 ? 1 - poisson(1 - value) : 0),
  };
}

function centred(values: readonly number[]): [number[], number] {
  const mean = sum(values) / values.length;
  return [values.map((value) => value - mean), mean];
}

export function sampledRows({ codes, probabilities: { cols, data } }: Known): SampledRow[] {
  return listOf(codes.length, (row) => ({
    code: codes[row],
    probabilities: data.subarray(row * cols, (row + 1) * cols),
  }));
}
