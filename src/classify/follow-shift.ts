// A model of all rows scores unlike the models of its folds, most of all after an under-sampler. Its scores for new rows
// are unknown, but the shift also shows on rows that the models were given, and is measured there.
import { sum } from "../data/arrays.ts";
import { applyCalibration, type Scores } from "../step/calibration.ts";
import type { Job } from "../step/job.ts";
import { portableMath } from "../wasm/math.ts";
import type { CalibrationMap } from "./fit-calibration.ts";

/** Two scorings of the same rows, each by models that were given them. */
export interface Shift {
  readonly ofFolds: Scores;
  readonly ofAll: Scores;
}

const MOST_ROUNDS = 30;
const CLOSE_ENOUGH = 1e-3;
/** Keeps the logarithm of a class that no row is likely to have finite. */
const LEAST_MEAN = 1e-12;

/** Moves the offsets until each class's mean probability is the same from the model of all rows as from the folds'. */
export async function followShift(
  map: CalibrationMap,
  { ofFolds, ofAll }: Shift,
  weights: Float64Array | undefined,
  job: Job,
): Promise<CalibrationMap> {
  const { exp, log } = portableMath();
  const logMeans = (probabilities: Scores, factors: Float64Array) =>
    meansOf(probabilities, factors, weights).map((mean) => log(mean + LEAST_MEAN));
  const moves = new Float64Array(ofAll.cols);
  const wanted = logMeans(
    applyCalibration(ofFolds, map),
    moves.map(() => 1),
  );
  const unmoved = applyCalibration(ofAll, map);
  // Each round goes only part of the way where probabilities are near 0 and 1, and so say little about the shift.
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const gaps = logMeans(
      unmoved,
      moves.map((move) => exp(move)),
    ).map((found, code) => wanted[code] - found);
    if (gaps.every((gap) => Math.abs(gap) < CLOSE_ENOUGH)) break;
    for (const [code, gap] of gaps.entries()) moves[code] += gap;
    await job.pause();
  }
  return { ...map, offsets: map.offsets.map((offset, code) => offset + moves[code]) };
}

/** The mean row, after each is multiplied by `factors` and scaled to sum to 1 again. */
function meansOf({ rows, cols, data }: Scores, factors: Float64Array, weights: Float64Array | undefined): Float64Array {
  const totals = new Float64Array(cols);
  for (let row = 0; row < rows; row++) {
    let size = 0;
    for (let col = 0; col < cols; col++) size += data[row * cols + col] * factors[col];
    const scale = (weights ? weights[row] : 1) / size;
    for (let col = 0; col < cols; col++) totals[col] += data[row * cols + col] * factors[col] * scale;
  }
  const whole = sum(totals);
  return totals.map((total) => total / whole);
}
