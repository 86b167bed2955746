import type { Dense } from "../data/matrix.ts";
import type { Random } from "../data/random.ts";

/** One direction, laid out as in Keras: the gates are input, forget, candidate and output, `units` columns each. */
export interface LstmWeights {
  /** [vector size][4 * units] */
  readonly kernel: Float32Array;
  /** [units][4 * units] */
  readonly recurrent: Float32Array;
  readonly bias: Float32Array;
}

export interface NetworkWeights {
  readonly units: number;
  /** Row `PADDING` is unused, and a row for each known word follows. */
  readonly embeddings: Dense<Float32Array>;
  /** Forward, then backward. */
  readonly directions: readonly LstmWeights[];
  /** [2 * units + 1][classes]: the dense layer, whose last row is its bias. */
  readonly output: Float32Array;
}

export const [PADDING, FIRST_WORD] = [0, 1];

export function uniformNoise(length: number, limit: number, random: Random): Float32Array {
  const values = new Float32Array(length);
  for (let place = 0; place < length; place++) values[place] = limit * (2 * random(place) - 1);
  return values;
}

/** Glorot's scale for inputs, and forget gates that start mostly open. */
export function initialWeights(
  embeddings: Dense<Float32Array>,
  units: number,
  classes: number,
  random: (purpose: string) => Random,
): NetworkWeights {
  const glorot = (inputs: number, outputs: number, purpose: string, rows = inputs) =>
    uniformNoise(rows * outputs, Math.sqrt(6 / (inputs + outputs)), random(purpose));
  const directions = ["forward", "backward"].map((direction) => ({
    kernel: glorot(embeddings.cols, 4 * units, `${direction} kernel`),
    recurrent: glorot(units, 4 * units, `${direction} recurrent`),
    bias: new Float32Array(4 * units).fill(1, units, 2 * units),
  }));
  const output = glorot(2 * units, classes, "output", 2 * units + 1).fill(0, 2 * units * classes);
  return { units, embeddings, directions, output };
}
