// Checks the columns of a regression, and puts them on one scale, so that years beside flags lose no digits.
import { isList, listOf, sum } from "../data/arrays.ts";
import { isRecord, RarefitError, show, showAll } from "../data/errors.ts";
import { checkLength } from "../data/labels.ts";
import * as option from "../step/option.ts";
import { readOptions, type Schema } from "../step/read-options.ts";
import { dot } from "./algebra.ts";
import type { Observation } from "./fong-tyler.ts";
import { refuseUnrepresentative } from "./known.ts";

type Columns<Cell = number | boolean> = Readonly<Record<string, ArrayLike<Cell>>>;

export interface RegressionData {
  readonly outcome: ArrayLike<number | boolean>;
  /** The covariates as a classifier predicts them, for every row: flags or probabilities. */
  readonly predicted: Columns;
  /** The same covariates as labelled, in a random sample of the rows. Elsewhere null or NaN. */
  readonly labelled: Columns<number | boolean | null | undefined>;
  /** Covariates that are known for every row. */
  readonly controls?: Columns;
  /** The places of the rows that the classifier was trained on, or `[]`. */
  readonly trainedRows: ArrayLike<number>;
}

export interface Design {
  /** Of the covariates, the predicted ones first. Each `x` and `z` has a 1 before them. */
  readonly names: readonly string[];
  readonly guessed: number;
  readonly observations: readonly Observation[];
  /** `z` of every row, trained on or not. */
  readonly guesses: readonly (readonly number[])[];
  /** What was subtracted from each covariate, and what it was then divided by. */
  readonly scales: readonly { readonly mean: number; readonly deviation: number }[];
}

const NAME = "correctedRegression";
const MOST_COVARIATES = 100;

const columns = option.custom(
  {},
  "an object with an array for each covariate",
  (value) => isRecord(value) && Object.values(value).every(isList),
);
const SCHEMA: Schema<Partial<RegressionData>> = {
  outcome: option.list(),
  predicted: columns,
  labelled: columns,
  controls: columns,
  trainedRows: option.list(),
};

const refuse = (problem: string) => new RarefitError("INVALID_OPTION", `${NAME}: ${problem}`);

export function readDesign(given: RegressionData): Design {
  const { outcome, trainedRows, predicted = {}, labelled = {}, controls = {} } = readOptions(NAME, SCHEMA, given);
  checkLength(outcome, "outcome");
  const guessed = Object.keys(predicted);
  const names = [...guessed, ...Object.keys(controls)];
  if (guessed.length === 0 || showAll(guessed.toSorted()) !== showAll(Object.keys(labelled).toSorted()))
    throw refuse(
      `predicted and labelled must name the same covariates, but have ${show(predicted)} and ${show(labelled)}.`,
    );
  if (names.length > MOST_COVARIATES)
    throw refuse(`there are ${names.length} covariates, but the limit is ${MOST_COVARIATES}.`);
  if (!trainedRows)
    throw refuse(
      "trainedRows must list the rows that the classifier was trained on, or be [] if it saw none of these. Its predictions for them are too good to show its errors.",
    );
  refuseUnrepresentative(NAME, outcome, trainedRows, ...Object.values(labelled));

  const rows = outcome.length;
  const isTrained = new Set(Array.from(trainedRows));
  const stray = [...isTrained].find((row) => !Number.isInteger(row) || row < 0 || row >= rows);
  if (stray !== undefined) throw refuse(`trainedRows has ${show(stray)}, but must hold places from 0 to ${rows - 1}.`);
  const y = numbersOf(outcome, "outcome", rows);
  const said = names.map((name, col) =>
    numbersOf((col < guessed.length ? predicted : controls)[name], show(name), rows),
  );
  const truth = [
    ...guessed.map((name) => numbersOf(labelled[name], `labelled ${show(name)}`, rows, true)),
    ...said.slice(guessed.length),
  ];
  const scales = truth.map(scaleOf);
  const rowOf = (from: readonly number[][], row: number) => [
    1,
    ...scales.map(({ mean, deviation }, col) => (from[col][row] - mean) / deviation),
  ];
  const guesses = listOf(rows, (row) => rowOf(said, row));
  const observations = listOf(rows, (row) => {
    const gaps = guessed.filter((_, col) => Number.isNaN(truth[col][row]));
    if (gaps.length > 0 && gaps.length < guessed.length)
      throw new RarefitError(
        "INVALID_LABELS",
        `${NAME}: row ${row} has labels, but none for ${showAll(gaps)}. Label all of them or none.`,
      );
    return {
      y: y[row],
      x: gaps.length === 0 ? rowOf(truth, row) : undefined,
      z: isTrained.has(row) ? undefined : guesses[row],
    };
  });
  return { names, guessed: guessed.length, observations, guesses, scales };
}

function numbersOf(cells: ArrayLike<unknown>, name: string, rows: number, mayLack = false): number[] {
  checkLength(cells, name, rows);
  return listOf(rows, (row) => {
    const cell = cells[row] ?? NaN;
    if (typeof cell === "boolean" || Number.isFinite(cell) || (mayLack && Number.isNaN(cell))) return Number(cell);
    throw new RarefitError(
      "NOT_FINITE",
      `${NAME}: ${name} has ${show(cells[row])} at row ${row}, but must hold numbers or booleans. Make a class a flag, and drop rows with gaps.`,
    );
  });
}

function scaleOf(cells: readonly number[]): Design["scales"][number] {
  const values = cells.filter((cell) => !Number.isNaN(cell));
  const mean = sum(values) / values.length;
  const offsets = values.map((value) => value - mean);
  return { mean, deviation: Math.sqrt(dot(offsets, offsets) / values.length) || 1 };
}
