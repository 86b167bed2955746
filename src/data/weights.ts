import { sum } from "./arrays.ts";
import { RarefitError, show } from "./errors.ts";
import { checkLength } from "./labels.ts";
import { isUsable } from "./matrix.ts";

/** Checks sample weights and copies them. Undefined, meaning all ones, stays undefined. */
export function readWeights(sampleWeight: ArrayLike<number> | undefined, rows: number): Float64Array | undefined {
  if (sampleWeight === undefined) return undefined;
  checkLength(sampleWeight, "sampleWeight", rows);
  const weights = new Float64Array(rows);
  let total = 0;
  for (let row = 0; row < rows; row++) {
    const weight = sampleWeight[row];
    if (typeof weight !== "number" || weight < 0 || !isUsable(weight)) {
      throw new RarefitError(
        "INVALID_INPUT",
        `sampleWeight has ${show(weight)} at row ${row}, but weights must be finite numbers from 0.`,
      );
    }
    total += weights[row] = weight;
  }
  if (total === 0 && rows > 0)
    throw new RarefitError("INVALID_INPUT", "sampleWeight is 0 for every row. Some row needs a weight above 0.");
  return weights;
}

/** Scales the positive weights to a mean of 1 if their mean is lower. Otherwise returns `weights` itself. */
export function scaleSmallWeights(weights: Float64Array): Float64Array {
  let [positiveCount, maxWeight] = [0, 0];
  for (const weight of weights) {
    if (weight > 0) positiveCount++;
    maxWeight = Math.max(maxWeight, weight);
  }
  if (sum(weights) >= positiveCount) return weights;
  // Dividing by the maximum first makes equal weights exactly 1.
  const relativeWeights = weights.map((weight) => weight / maxWeight);
  const factor = positiveCount / sum(relativeWeights);
  return relativeWeights.map((weight) => weight * factor);
}

/** The summed weight of each code. */
export function weightByCode(codes: Int32Array, size: number, weights: ArrayLike<number> | undefined): Float64Array {
  const totals = new Float64Array(size);
  for (let row = 0; row < codes.length; row++) totals[codes[row]] += weights ? weights[row] : 1;
  return totals;
}
