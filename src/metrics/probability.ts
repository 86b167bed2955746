// Metrics of how truthful probabilities are. Lower is better.
import { sum } from "../data/arrays.ts";
import { RarefitError } from "../data/errors.ts";
import type { Labels } from "../data/labels.ts";
import { readOptions } from "../step/read-options.ts";
import { portableMath } from "../wasm/math.ts";
import { positiveAgainstRest, readScored, SCORE_OPTIONS, type ScoreInput, type ScoreOptions } from "./scored.ts";

export type ProbabilityMetric = (yTrue: Labels, probabilities: ScoreInput, options?: ScoreOptions) => number;

/** The loss of one row, whose probabilities are `count` values from `start` on, and whose true one is at `truth`. */
type RowLoss = (probabilities: ArrayLike<number>, start: number, count: number, truth: number) => number;

function defineProbabilityMetric(name: string, lossOf: RowLoss): ProbabilityMetric {
  return (yTrue, probabilities, given) => {
    const options = readOptions(name, SCORE_OPTIONS, given);
    const scored = readScored(name, yTrue, probabilities, options);
    const { codes, weights, scores } = scored;
    const outside = scores.data.findIndex((value) => value < 0 || value > 1);
    if (outside >= 0) {
      throw new RarefitError(
        "INVALID_INPUT",
        `${name} needs probabilities from 0 to 1, but row ${Math.floor(outside / scores.cols)} has ${scores.data[outside]}.`,
      );
    }

    const binary =
      scores.cols === 1 || options.positive !== undefined
        ? positiveAgainstRest(name, scored, options.positive)
        : undefined;
    const pair = new Float64Array(2);
    let total = 0;
    for (let row = 0; row < codes.length; row++) {
      if (binary) pair[0] = 1 - (pair[1] = binary.scores[row]);
      const loss = binary
        ? lossOf(pair, 0, 2, Number(codes[row] === binary.code))
        : lossOf(scores.data, row * scores.cols, scores.cols, codes[row]);
      total += weights ? weights[row] * loss : loss;
    }
    return total / (weights ? sum(weights) : codes.length);
  };
}

/**
 * The mean squared error of probabilities: from 0 to 1 for two classes, and to 2 for more, as in scikit-learn.
 *
 * @example brierScore([0, 1], [0.5, 0.5]); // 0.25
 */
export const brierScore = defineProbabilityMetric("brierScore", (probabilities, start, count, truth) => {
  let squares = 0;
  for (let code = 0; code < count; code++) {
    const error = probabilities[start + code] - Number(code === truth);
    squares += error * error;
  }
  return count === 2 ? squares / 2 : squares;
});

/**
 * The mean of -log(probability of the true class). A probability of 0 counts as `Number.EPSILON`.
 *
 * @example logLoss(test.y, await model.predictProba(test.X));
 */
export const logLoss = defineProbabilityMetric(
  "logLoss",
  (probabilities, start, _, truth) => -portableMath().log(Math.max(Number.EPSILON, probabilities[start + truth])),
);
