// How the kernel holds the weights. Sizes are padded with zeros, which stay zero, to whole pairs of vectors.
//
//   table      [words][inputs]: embeddings, each followed by a 1 that turns the next row of `input` into the bias
//   input      [inputs][2][4][units]
//   recurrent  [2][units][4][units]
//   output     as in NetworkWeights
import type { NetworkWeights } from "./weights.ts";

export interface Layout {
  readonly inputs: number;
  readonly units: number;
  /** Where the matrices start in the one array that holds all but the table. `input` starts at 0. */
  readonly recurrent: number;
  readonly output: number;
  readonly size: number;
}

export const roundUp = (count: number, step: number): number => Math.ceil(count / step) * step;

export function layoutOf(weights: NetworkWeights): Layout {
  const [inputs, units] = [roundUp(weights.embeddings.cols + 1, 8), roundUp(weights.units, 8)];
  const recurrent = inputs * 8 * units;
  const output = recurrent + units * 8 * units;
  return { inputs, units, recurrent, output, size: output + roundUp(weights.output.length, 4) };
}

export function loadWeights(values: Float32Array, table: Float32Array, weights: NetworkWeights): void {
  forEachRun(values, table, weights, (padded, plain) => padded.set(plain));
  const { inputs } = layoutOf(weights);
  for (let row = 0; row < weights.embeddings.rows; row++) table[row * inputs + weights.embeddings.cols] = 1;
}

/** Reads the kernel's arrays into new weights with the sizes of `like`. */
export function unloadWeights(values: Float32Array, table: Float32Array, like: NetworkWeights): NetworkWeights {
  const weights = structuredClone(like);
  forEachRun(values, table, weights, (padded, plain) => plain.set(padded));
  return weights;
}

function forEachRun(
  values: Float32Array,
  table: Float32Array,
  weights: NetworkWeights,
  visit: (padded: Float32Array, plain: Float32Array) => void,
): void {
  const { inputs, units, recurrent, output } = layoutOf(weights);
  const { rows, cols, data } = weights.embeddings;
  const pair = (padded: Float32Array, to: number, plain: Float32Array, from: number, count: number) =>
    visit(padded.subarray(to, to + count), plain.subarray(from, from + count));
  const pairGates = (first: number, stride: number, plain: Float32Array) => {
    for (let run = 0; run < plain.length / weights.units; run++)
      pair(values, first + (run >> 2) * stride + (run & 3) * units, plain, run * weights.units, weights.units);
  };

  for (let row = 0; row < rows; row++) pair(table, row * inputs, data, row * cols, cols);
  for (const [direction, own] of weights.directions.entries()) {
    pairGates(direction * 4 * units, 8 * units, own.kernel);
    pairGates((2 * cols + direction) * 4 * units, 0, own.bias);
    pairGates(recurrent + direction * 4 * units * units, 4 * units, own.recurrent);
  }
  pair(values, output, weights.output, 0, weights.output.length);
}
