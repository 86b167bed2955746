import { concatenate, flagsAt, indicesWhere, itemsWhere, listOf, pick } from "../data/arrays.ts";
import { counted, RarefitError, showAll } from "../data/errors.ts";
import type { Input } from "../data/input.ts";
import type { Classes, Labels } from "../data/labels.ts";
import { randomStream } from "../data/random.ts";
import { takeInput } from "../data/take.ts";
import type { Note } from "../step/job.ts";
import * as option from "../step/option.ts";
import { readOptions, type Schema } from "../step/read-options.ts";
import { assignParts } from "./assign.ts";
import { findUnits, readSplitInput, SPLIT_OPTIONS, type SplitOptions } from "./units.ts";

/** Ascending input rows. */
export interface Fold {
  readonly train: Int32Array;
  readonly test: Int32Array;
}

export interface Folds {
  readonly indices: readonly Fold[];
  readonly notes: readonly Note[];
}

export interface Split<X, Y> {
  readonly train: { readonly X: X; readonly y: Y };
  readonly test: { readonly X: X; readonly y: Y };
  readonly indices: Fold;
  readonly notes: readonly Note[];
}

export interface TrainTestSplitOptions extends SplitOptions {
  /** The share of rows to test on, or from 1 up their number. Default 0.25. */
  readonly testSize: number;
  /** Give both sides the same class shares. Default true. */
  readonly stratify: boolean;
}

export interface KFoldOptions extends SplitOptions {
  /** Default 5. */
  readonly folds: number;
}

const TRAIN_TEST_OPTIONS: Schema<TrainTestSplitOptions> = {
  ...SPLIT_OPTIONS,
  testSize: option.positive(0.25),
  stratify: option.flag(true),
};
export const K_FOLD_OPTIONS: Schema<KFoldOptions> = { ...SPLIT_OPTIONS, folds: option.integer(5, 2) };

/**
 * Sets rows aside for testing. Class shares are kept, identical rows stay together, and resampled data is refused.
 *
 * @example const { train, test } = trainTestSplit(texts, labels, { testSize: 0.25 });
 */
export function trainTestSplit<X extends Input, Y extends Labels>(
  X: X,
  y: Y,
  given?: Partial<TrainTestSplitOptions>,
): Split<X, Y> {
  const name = "trainTestSplit";
  const options = readOptions(name, TRAIN_TEST_OPTIONS, given);
  const { data, labels } = readSplitInput(name, X, y, options);
  const share = testShare(name, options.testSize, data.rows);
  const fractions = [1 - share, share];
  const { unitOf, crossUnitSources, notes } = findUnits(data, options, fractions);
  const strata = options.stratify ? labels : { codes: new Int32Array(data.rows), counts: Int32Array.of(data.rows) };
  const indices = foldOf(
    name,
    assignParts(strata, unitOf, fractions, randomStream(options.seed, name)),
    1,
    crossUnitSources,
  );
  for (const side of ["train", "test"] as const) {
    const absent = classesAbsentFrom([indices[side]], labels);
    if (absent.length > 0)
      notes.push({ code: "CLASS_NOT_ON_BOTH_SIDES", message: `The ${side} side has no row of ${showAll(absent)}.` });
  }
  const [train, test] = [indices.train, indices.test].map((rows) => ({
    X: takeInput(X, data, rows),
    y: pick(y, rows),
  }));
  return { train, test, indices, notes };
}

/**
 * Divides rows into folds with the same class shares. Identical rows stay together, and resampled data is refused.
 *
 * @example for (const { train, test } of stratifiedKFold(X, y, { folds: 5 }).indices) { ... }
 */
export function stratifiedKFold(X: Input, y: Labels, options?: Partial<KFoldOptions>): Folds {
  return makeFolds("stratifiedKFold", X, y, readOptions("stratifiedKFold", K_FOLD_OPTIONS, options));
}

/**
 * Divides rows into folds that share no group, with class shares as even as the groups allow.
 *
 * @example const { indices } = groupKFold(X, y, { groups: customerIds });
 */
export function groupKFold(X: Input, y: Labels, given: Partial<KFoldOptions> & { readonly groups: Labels }): Folds {
  const options = readOptions("groupKFold", K_FOLD_OPTIONS, given);
  if (!options.groups) throw new RarefitError("INVALID_OPTION", "groupKFold needs { groups }, one for each row.");
  return makeFolds("groupKFold", X, y, options);
}

export function makeFolds(name: string, X: Input, y: Labels, options: KFoldOptions): Folds {
  const { folds, seed } = options;
  const { data, labels } = readSplitInput(name, X, y, options);
  checkFoldCount(name, folds, data.rows);
  const fractions = listOf(folds, () => 1 / folds);
  const { unitOf, crossUnitSources, notes } = findUnits(data, options, fractions);
  const parts = assignParts(labels, unitOf, fractions, randomStream(seed, "folds"));
  const indices = listOf(folds, (fold) => foldOf(name, parts, fold, crossUnitSources));
  const absent = classesAbsentFrom(
    indices.map(({ test }) => test),
    labels,
  );
  if (absent.length > 0) {
    notes.push({
      code: "CLASS_NOT_IN_EVERY_FOLD",
      message: `Too few rows or groups of ${showAll(absent)} to be in all ${folds} folds: scores for them will be rough.`,
    });
  }
  return { indices, notes };
}

export function testedIn(folds: readonly Fold[]): Int32Array {
  return concatenate(folds.map(({ test }) => test)).toSorted();
}

export function testShare(name: string, testSize: number, rows: number): number {
  const share = testSize < 1 ? testSize : testSize / rows;
  if (!(share < 1))
    throw new RarefitError(
      "TOO_FEW_ROWS",
      `${name}: testSize is ${testSize}, which leaves none of ${counted(rows, "row")} to train on.`,
    );
  return share;
}

export function checkFoldCount(name: string, folds: number, rows: number): void {
  if (folds > rows)
    throw new RarefitError(
      "TOO_FEW_ROWS",
      `${name}: folds is ${folds}, but there are only ${counted(rows, "row")}. Lower folds.`,
    );
}

/** With `crossUnitSources`, copies of test rows are removed from the training rows. */
export function foldOf(name: string, parts: Int32Array, tested: number, crossUnitSources?: Int32Array): Fold {
  const train = indicesWhere(parts.length, (row) => parts[row] !== tested);
  const test = indicesWhere(parts.length, (row) => parts[row] === tested);
  if (train.length === 0 || test.length === 0) {
    throw new RarefitError(
      "TOO_FEW_ROWS",
      `${name} would leave a side empty: there are too few rows, or too few groups that must stay together. Use more data or fewer folds.`,
    );
  }
  if (!crossUnitSources) return { train, test };
  const isTested = flagsAt(parts.length, pick(crossUnitSources, test));
  const unseen = itemsWhere(train, (row) => isTested[crossUnitSources[row]] === 0);
  if (unseen.length > 0) return { train: unseen, test };
  throw new RarefitError(
    "TOO_FEW_ROWS",
    `${name} has no row to train on: the groups share their rows, so each is a copy of a test row. Remove the duplicates, or split without groups.`,
  );
}

function classesAbsentFrom(sides: readonly Int32Array[], { classes, codes }: Classes): Classes["classes"] {
  const seen = sides.map((rows) => new Set(pick(codes, rows)));
  return classes.filter((_, code) => seen.some((present) => !present.has(code)));
}
