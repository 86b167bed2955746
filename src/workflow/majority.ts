import { argMax } from "../data/arrays.ts";
import { countRows, type Input } from "../data/input.ts";
import { zeros } from "../data/matrix.ts";
import { defineClassifier } from "../step/classifier.ts";

/** Always guesses the largest class. */
export const majority = defineClassifier<object, Input, { largest: number; classes: number }>({
  name: "majority",
  options: {},
  // Calibration turns its certainty into the class shares.
  traits: () => ({ leans: true }),
  fit: ({ labels: { counts } }) => ({ state: { largest: argMax(counts), classes: counts.length } }),
  scores({ X, state: { largest, classes } }) {
    const scores = zeros(countRows(X), classes);
    for (let row = 0; row < scores.rows; row++) scores.data[row * classes + largest] = 1;
    return scores;
  },
});
