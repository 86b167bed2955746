// Rahimi and Recht (2007), "Random features for large-scale kernel machines".
import { allocate, sum } from "../data/arrays.ts";
import { RarefitError } from "../data/errors.ts";
import { checkColumns, type MatrixInput, readMatrix } from "../data/input.ts";
import { type Dense, rowStart, zeros } from "../data/matrix.ts";
import { NORMAL_LEVELS, normalLevels } from "../data/normal.ts";
import { randomBelow, randomStream } from "../data/random.ts";
import * as option from "../step/option.ts";
import { defineTransformer } from "../step/transformer.ts";
import { portableMath } from "../wasm/math.ts";
import { columnMoments } from "./moments.ts";

export interface RandomFourierFeaturesOptions {
  /** The kernel is exp(-gamma * squared distance / the sum of the columns' variances). Default 1. */
  readonly gamma: number;
  /** Each frequency gives two output columns, a cosine and a sine. Default 128. */
  readonly frequencyCount: number;
  /** Default 0. */
  readonly seed: number;
}

export interface FourierBasis {
  /** Standard normal values: a row for each input column, and a column for each frequency. */
  readonly frequencies: Dense<Float32Array>;
  /** The factor of `frequencies`, and the only value that depends on the training rows. */
  readonly scale: number;
}

const NAME = "randomFourierFeatures";

/**
 * Maps rows to features whose dot products approximate a Gaussian kernel, so that a linear classifier learns a smooth
 * nonlinear boundary. Unlike nearest neighbours and support vectors, it stores no training row.
 *
 * @example
 * const model = await pipeline(standardize(), randomFourierFeatures(), logisticRegression({ C: 10 })).fit(X, y);
 */
export const randomFourierFeatures = defineTransformer<RandomFourierFeaturesOptions, MatrixInput, Dense, FourierBasis>({
  name: NAME,
  options: { gamma: option.positive(1), frequencyCount: option.integer(128), seed: option.seed() },

  fit({ X, options: { gamma, frequencyCount, seed } }) {
    const matrix = readMatrix(X, NAME);
    if (matrix.rows === 0)
      throw new RarefitError("TOO_FEW_ROWS", `${NAME} needs at least one row to learn from, but X has none.`);
    // The stream is the same in every fold, so that cross-validation scores the basis of the final model.
    const [random, normalValues] = [randomStream(seed, NAME), normalLevels()];
    const data = allocate(Float32Array, matrix.cols * frequencyCount);
    for (let index = 0; index < data.length; index++)
      data[index] = normalValues[randomBelow(random, index, NORMAL_LEVELS)];
    const scale = Math.sqrt(2 * gamma) / (Math.sqrt(sum(columnMoments(matrix).variances)) || 1);
    return { state: { frequencies: { kind: "dense", rows: matrix.cols, cols: frequencyCount, data }, scale } };
  },

  async transform({ X, state: { frequencies, scale }, job }) {
    const matrix = checkColumns(readMatrix(X, NAME), frequencies.rows);
    const { cols: frequencyCount, data: weights } = frequencies;
    const { cos } = portableMath();
    const amplitude = 1 / Math.sqrt(frequencyCount);
    const phases = new Float64Array(frequencyCount);
    const output = zeros(matrix.rows, 2 * frequencyCount);
    await job.inRanges(undefined, matrix.rows, (startRow, endRow) => {
      for (let row = startRow; row < endRow; row++) {
        phases.fill(0);
        for (let start = rowStart(matrix, row), end = rowStart(matrix, row + 1), entry = start; entry < end; entry++) {
          const value = scale * matrix.data[entry];
          if (value === 0) continue;
          const offset = frequencyCount * (matrix.kind === "sparse" ? matrix.indices[entry] : entry - start);
          for (let index = 0; index < frequencyCount; index++) phases[index] += value * weights[offset + index];
        }
        for (let index = 0, cell = row * output.cols; index < frequencyCount; index++) {
          output.data[cell++] = amplitude * cos(phases[index]);
          output.data[cell++] = amplitude * cos(phases[index] - Math.PI / 2);
        }
      }
    });
    return output;
  },
});
