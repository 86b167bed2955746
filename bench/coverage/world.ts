// Made-up data whose truth is known, and the shape of a simulation.
import * as rarefit from "rarefit";
import { listOf } from "../../src/data/arrays.ts";
import { normalQuantile } from "../../src/data/normal.ts";
import { randomStream } from "../../src/data/random.ts";

export interface Trial {
  readonly truth: number;
  readonly naive: number;
  readonly value: number;
  readonly low: number;
  readonly high: number;
}

export interface Scenario {
  readonly name: string;
  /** Where there are hardly any rare rows, an interval may cover more than asked, but not less. */
  readonly isSparse?: boolean;
  /** A trial for each estimator. Undefined where it refused. */
  readonly run: (dice: Dice) => Promise<Record<string, Trial | undefined>>;
}

export interface Dice {
  readonly uniform: () => number;
  readonly normal: () => number;
}

export function diceFor(scenario: string, trial: number): Dice {
  const random = randomStream(scenario, trial);
  let position = 0;
  return { uniform: () => random(position++), normal: () => normalQuantile(random(position++) || 0.5) };
}

export interface Rows {
  readonly X: rarefit.Dense;
  readonly y: number[];
}

export const COLS = 3;

/** Class 0 is centred on the origin, and class c lies `gap` deviations along column c - 1. */
export function rowsOf(y: number[], gap: number, { normal }: Dice): Rows {
  const data = new Float64Array(y.length * COLS).map(
    (_, cell) => normal() + (y[Math.floor(cell / COLS)] === (cell % COLS) + 1 ? gap : 0),
  );
  return { X: { kind: "dense", rows: y.length, cols: COLS, data }, y };
}

/** Labels drawn at random. `shares` are those of the classes from 1; class 0 has the rest. */
export function drawLabels(rows: number, shares: readonly number[], { uniform }: Dice): number[] {
  return listOf(rows, () => {
    let left = uniform();
    return 1 + shares.findIndex((share) => (left -= share) < 0);
  });
}

export const exactLabels = (...counts: number[]): number[] =>
  counts.flatMap((count, label) => listOf(count, () => label));

export const shareOfOnes = (y: readonly number[]): number => y.filter((label) => label === 1).length / y.length;

/** Undefined if the estimator refuses. */
export async function unlessRefused<T>(estimate: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await estimate();
  } catch (error) {
    if (error instanceof rarefit.RarefitError && ["TOO_FEW_ROWS", "UNDEFINED_METRIC"].includes(error.code))
      return undefined;
    throw error;
  }
}
