import { argMax } from "../data/arrays.ts";
import { type Dense, zeros } from "../data/matrix.ts";
import { portableMath } from "../wasm/math.ts";

/** One row per input row, one column per class in sorted order. Each row sums to 1. */
export type Scores = Dense<Float64Array>;

/** Straight lines between points, and level beyond the first and the last. `from` ascends. */
export interface Curve {
  readonly from: readonly number[];
  readonly to: readonly number[];
}

/** How `predictProba` is made from `predictScores`. */
export interface Calibration {
  /** "none": they are the same. Otherwise, probabilities are softmax(slope * log(scores + floor) + offsets). */
  readonly method: "none" | "class-shares" | "out-of-fold" | "held-out";
  readonly slope?: number;
  readonly offsets?: readonly number[];
  /** Scores far below this count alike, so that a forest's 0 is no proof. */
  readonly floor?: number;
  /** If isotonic: each class's probability then goes through its curve, and rows are scaled to sum to 1 again. */
  readonly curves?: readonly Curve[];
}

/** Keeps the logarithm of a score of 0 finite. */
export const LEAST_FLOOR = 1e-30;
/** This much of a probability bypasses its curve, so that a flat stretch still ranks rows, and rules no class out. */
const BYPASS = 0.01;

export function applyCalibration(
  scores: Scores,
  { slope, offsets, floor, curves }: Omit<Calibration, "method">,
): Scores {
  if (slope === undefined || offsets === undefined) return capped(scores);
  const probabilities = zeros(scores.rows, scores.cols);
  softmaxRows(probabilities.data, logScores(scores, floor), slope, offsets);
  if (curves) bendRows(probabilities, curves);
  return probabilities;
}

function logScores({ data }: Scores, floor = LEAST_FLOOR): Float64Array {
  const { log } = portableMath();
  const logs = new Float64Array(data.length);
  for (let cell = 0; cell < logs.length; cell++) logs[cell] = log(Math.max(data[cell], 0) + floor);
  return logs;
}

/** A sum of votes can pass 1 by rounding, which no probability may. */
function capped(scores: Scores): Scores {
  const { data } = scores;
  return data.length > 0 && data[argMax(data)] > 1
    ? { ...scores, data: data.map((score) => Math.min(score, 1)) }
    : scores;
}

function bendRows({ cols, data }: Scores, curves: readonly Curve[]): void {
  for (let start = 0; start < data.length; start += cols) {
    let total = 0;
    for (let col = 0, cell = start; col < cols; col++, cell++)
      total += data[cell] = BYPASS * data[cell] + (1 - BYPASS) * follow(curves[col], data[cell]);
    for (let col = 0; col < cols; col++) data[start + col] /= total;
  }
}

function follow({ from, to }: Curve, value: number): number {
  let [low, high] = [0, from.length - 1];
  if (value <= from[low]) return to[low];
  if (value >= from[high]) return to[high];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (from[middle] <= value) low = middle;
    else high = middle;
  }
  return to[low] + ((to[high] - to[low]) * (value - from[low])) / (from[high] - from[low]);
}

/** Writes softmax(slope * logs + offsets) of each row. */
export function softmaxRows(output: Float64Array, logs: Float64Array, slope: number, offsets: ArrayLike<number>): void {
  const { exp } = portableMath();
  const cols = offsets.length;
  for (let start = 0; start < logs.length; start += cols) {
    let largest = -Infinity;
    let total = 0;
    for (let col = 0; col < cols; col++)
      largest = Math.max(largest, (output[start + col] = slope * logs[start + col] + offsets[col]));
    for (let cell = start; cell < start + cols; cell++)
      total += output[cell] = output[cell] === largest ? 1 : exp(output[cell] - largest);
    for (let col = 0; col < cols; col++) output[start + col] /= total;
  }
}
