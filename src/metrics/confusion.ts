import { listOf, sum } from "../data/arrays.ts";
import { RarefitError, show } from "../data/errors.ts";
import {
  checkLength,
  type Classes,
  compareLabels,
  encodeLabels,
  type Label,
  type Labels,
  positionsIn,
} from "../data/labels.ts";
import { readWeights } from "../data/weights.ts";
import * as option from "../step/option.ts";
import { readOptions, type Schema } from "../step/read-options.ts";

export interface WeightOptions {
  readonly sampleWeight?: ArrayLike<number>;
}

export const WEIGHT_OPTIONS: Schema<WeightOptions> = { sampleWeight: option.list() };

/** By class, the weight of the rows that are of it, that were predicted as it, and both. */
export interface Tally<L extends Label = Label> {
  readonly classes: readonly L[];
  readonly support: Float64Array;
  readonly predicted: Float64Array;
  readonly correct: Float64Array;
  readonly total: number;
}

export interface ConfusionMatrix<L extends Label = Label> {
  readonly classes: readonly L[];
  /** `counts[i][j]` rows of class i were predicted as class j. */
  readonly counts: number[][];
}

interface Truth<L extends Label = Label> extends Classes<L> {
  readonly weights: Float64Array | undefined;
}

/** A square of more classes than this would take gigabytes, and usually means that scores were passed as labels. */
const MAX_MATRIX_CLASSES = 5000;

export function readTruth<L extends Label>(
  metric: string,
  yTrue: Labels<L>,
  sampleWeight: WeightOptions["sampleWeight"],
): Truth<L> {
  checkLength(yTrue, "yTrue");
  if (yTrue.length === 0)
    throw new RarefitError("UNDEFINED_METRIC", `${metric} is undefined without rows, and yTrue is empty.`);
  return { ...encodeLabels(yTrue, "yTrue"), weights: readWeights(sampleWeight, yTrue.length) };
}

/** Encodes both sides, and maps each side's codes to places in their joint classes. */
function align<L extends Label>(
  metric: string,
  yTrue: Labels<L>,
  yPred: Labels<L>,
  sampleWeight: WeightOptions["sampleWeight"],
) {
  const truth = readTruth(metric, yTrue, sampleWeight);
  const guess = encodeLabels(yPred, "yPred", yTrue.length);
  if (typeof truth.classes[0] !== typeof guess.classes[0]) {
    const twin = guess.classes.find((label) => String(label) === String(truth.classes.at(-1))) ?? guess.classes.at(-1);
    throw new RarefitError(
      "INVALID_LABELS",
      `${metric}: yTrue has labels like ${show(truth.classes.at(-1))}, but yPred like ${show(twin)}. Convert them to one type.`,
    );
  }
  const score = guess.classes.find((label) => typeof label === "number" && !Number.isInteger(label));
  if (score !== undefined && truth.classes.every(Number.isInteger)) {
    throw new RarefitError(
      "INVALID_LABELS",
      `${metric} needs predicted labels, but yPred has the score ${score}. Pass what predict() returns.`,
    );
  }
  const classes = [...new Set([...truth.classes, ...guess.classes])].toSorted(compareLabels);
  return {
    classes,
    truth,
    guess,
    truePlaces: positionsIn(classes, truth.classes),
    guessedPlaces: positionsIn(classes, guess.classes),
  };
}

/** Visits all the weight by true and predicted code. Where there are fewer such pairs than rows, it is summed first. */
function forEachPair(
  { classes, codes, weights }: Truth,
  guess: Classes,
  visit: (trueCode: number, guessedCode: number, weight: number) => void,
): void {
  const [guessed, width] = [guess.codes, guess.classes.length];
  if (classes.length * width > codes.length) {
    for (let row = 0; row < codes.length; row++) visit(codes[row], guessed[row], weights ? weights[row] : 1);
    return;
  }
  const cells = new Float64Array(classes.length * width);
  if (weights) for (let row = 0; row < codes.length; row++) cells[codes[row] * width + guessed[row]] += weights[row];
  else for (let row = 0; row < codes.length; row++) cells[codes[row] * width + guessed[row]]++;
  for (const [cell, weight] of cells.entries()) visit(Math.floor(cell / width), cell % width, weight);
}

export function tally<L extends Label>(
  metric: string,
  yTrue: Labels<L>,
  yPred: Labels<L>,
  sampleWeight: WeightOptions["sampleWeight"],
): Tally<L> {
  const { classes, truth, guess, truePlaces, guessedPlaces } = align(metric, yTrue, yPred, sampleWeight);
  const [support, predicted, correct] = [0, 0, 0].map(() => new Float64Array(classes.length));
  forEachPair(truth, guess, (trueCode, guessedCode, weight) => {
    const [actual, guessed] = [truePlaces[trueCode], guessedPlaces[guessedCode]];
    support[actual] += weight;
    predicted[guessed] += weight;
    if (actual === guessed) correct[actual] += weight;
  });
  return { classes, support, predicted, correct, total: sum(support) };
}

/**
 * Counts the rows for each pair of true and predicted class.
 *
 * @example confusionMatrix([0, 0, 1], [0, 1, 1]); // { classes: [0, 1], counts: [[1, 1], [0, 1]] }
 */
export function confusionMatrix<L extends Label>(
  yTrue: Labels<L>,
  yPred: Labels<L>,
  options?: WeightOptions,
): ConfusionMatrix<L> {
  const { sampleWeight } = readOptions("confusionMatrix", WEIGHT_OPTIONS, options);
  const { classes, truth, guess, truePlaces, guessedPlaces } = align("confusionMatrix", yTrue, yPred, sampleWeight);
  if (classes.length > MAX_MATRIX_CLASSES) {
    throw new RarefitError(
      "INVALID_LABELS",
      `confusionMatrix takes up to ${MAX_MATRIX_CLASSES} classes, but there are ${classes.length}.`,
    );
  }
  const counts = classes.map(() => listOf(classes.length, () => 0));
  forEachPair(
    truth,
    guess,
    (trueCode, guessedCode, weight) => (counts[truePlaces[trueCode]][guessedPlaces[guessedCode]] += weight),
  );
  return { classes, counts };
}
