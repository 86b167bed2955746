// Expectation maximisation of class shares (Saerens, Latinne and Decaestecker 2002).
import { listOf, sum } from "../data/arrays.ts";
import type { Job } from "../step/job.ts";
import { type Adjustment, adjustmentOf } from "./adjust.ts";
import { applied, transposed } from "./algebra.ts";
import { continued, type MeasuredRates } from "./rates.ts";

const [MOST_ROUNDS, SETTLED] = [50, 1e-4];
/** A class that EM drove to nothing would have no probabilities left to check. */
const LEAST_FACTOR = 0.1;

/**
 * Corrects the probabilities to the shares, and the shares to the mean probability, until both settle. That alone is
 * right only for a model that is perfectly calibrated. So the held-out rows are corrected alike, and the adjusted count
 * removes what bias they show. `probabilities` runs row after row.
 */
export async function maximizeExpectation(
  probabilities: readonly number[],
  { counts, examples, lesserExamples }: MeasuredRates,
  job: Job,
): Promise<{ mean: number[]; adjustment: Adjustment | undefined }> {
  const held = counts.map((count) => count / sum(counts));
  // A rebalanced model takes other shares for granted than those of its rows. These factors undo that.
  const neutral = await settle(
    held.map(() => 1),
    job,
    (factors) => {
      const means = applied(transposed(examples.map((rows) => meanCorrected(rows, factors))), held);
      return factors.map((factor, code) => (factor * held[code]) / Math.max(means[code], SETTLED));
    },
  );
  const factors = await settle(neutral, job, (before) =>
    meanCorrected(probabilities, before).map(
      (share, code) => neutral[code] * Math.max(LEAST_FACTOR, share / held[code]),
    ),
  );
  const cols = counts.length;
  const correct = (rows: Float32Array, row: number) =>
    meanCorrected(rows.subarray(row * cols, (row + 1) * cols), factors);
  const corrected = examples.map((rows, code) =>
    listOf(rows.length / cols, (row) =>
      continued(correct(rows, row), lesserExamples && correct(lesserExamples[code], row)),
    ),
  );
  return { mean: meanCorrected(probabilities, factors), adjustment: adjustmentOf(corrected) };
}

async function settle(start: number[], job: Job, step: (factors: number[]) => number[]): Promise<number[]> {
  let factors = start;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const before = factors;
    factors = step(before);
    if (factors.every((factor, code) => Math.abs(factor - before[code]) <= SETTLED * factor)) break;
    await job.pause();
  }
  return factors;
}

function meanCorrected(probabilities: ArrayLike<number>, factors: readonly number[]): number[] {
  const cols = factors.length;
  const sums = new Float64Array(cols);
  for (let start = 0; start < probabilities.length; start += cols) {
    let total = 0;
    for (let col = 0; col < cols; col++) total += probabilities[start + col] * factors[col];
    for (let col = 0; col < cols; col++) sums[col] += probabilities[start + col] / total;
  }
  return factors.map((factor, col) => (sums[col] * factor * cols) / probabilities.length);
}
