import { argMax } from "../data/arrays.ts";
import { softmaxRows } from "../step/calibration.ts";
import { portableMath } from "../wasm/math.ts";

/** Keeps logarithms finite. */
const SMALLEST = 1e-30;

export interface Loss {
  /** Each is a sum over rows, times their weights. */
  readonly loss: number;
  readonly correct: number;
  /** The gradient of the mean loss by the logits. */
  readonly slopes: Float32Array;
}

export function softmax(logits: Float32Array, classes: number): Float64Array {
  const probabilities = new Float64Array(logits);
  softmaxRows(probabilities, probabilities, 1, new Float64Array(classes));
  return probabilities;
}

/** -(1 - p)^gamma log p, for the true class's probability p (Lin, Goyal, Girshick, He and Dollár 2017). */
export function focalLoss(probabilities: Float64Array, codes: Int32Array, weights: Float64Array, gamma: number): Loss {
  const { exp, log } = portableMath();
  const classes = probabilities.length / codes.length;
  const slopes = new Float32Array(probabilities.length);
  let [loss, correct] = [0, 0];
  for (let row = 0, first = 0; row < codes.length; row++, first += classes) {
    const truth = Math.max(SMALLEST, probabilities[first + codes[row]]);
    const [surprise, doubt] = [-log(truth), Math.max(SMALLEST, 1 - truth)];
    const focus = gamma === 0 ? 1 : exp(gamma * log(doubt));
    const pull = (weights[row] * focus * (1 + (gamma * truth * surprise) / doubt)) / codes.length;
    for (let code = 0; code < classes; code++)
      slopes[first + code] = pull * (probabilities[first + code] - Number(code === codes[row]));
    loss += weights[row] * focus * surprise;
    if (argMax(probabilities, first, classes) === codes[row]) correct += weights[row];
  }
  return { loss, correct, slopes };
}
