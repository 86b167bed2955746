// What all classifiers made of trees share.
import { type ClassWeight, classWeightOption } from "../classify/class-weight.ts";
import { LEANING_OPTIONS, type LeaningOptions } from "../classify/leaning.ts";
import { sum } from "../data/arrays.ts";
import type { Input } from "../data/input.ts";
import type { Classes } from "../data/labels.ts";
import type { Scores } from "../step/calibration.ts";
import type { Job } from "../step/job.ts";
import * as option from "../step/option.ts";
import type { Schema } from "../step/read-options.ts";
import { type Encoding, featuresOf } from "../trees/features.ts";
import { type Forest, votesOf } from "../trees/forest.ts";

export interface WeightedOptions extends LeaningOptions {
  /** "balanced", or weights by label. Default null: none. */
  readonly classWeight: ClassWeight;
}

export const WEIGHTED_OPTIONS: Schema<WeightedOptions> = { classWeight: classWeightOption, ...LEANING_OPTIONS };

export interface TreeModel {
  readonly encoding: Encoding;
  readonly forest: Forest;
  /** Each column's share of the gain of all splits. */
  readonly importances: Float64Array;
}

export const estimatorsOption = (fallback: number): option.Option<number> => option.integerUpTo(fallback, 100_000);

/** Above 0 and up to 1. */
export const portionOption = (fallback: number): option.Option<number> =>
  option.custom(fallback, "a number above 0 and up to 1", (value) => option.share(0).accepts(value) && value !== 0);

/** With fewer rows than this in a class, a booster soon knows them by heart, and understates the class on new rows. */
const FEW_ROWS = 100;

export function hasSmallClass({ counts }: Classes): boolean {
  return counts.some((count) => count < FEW_ROWS);
}

export function sharesOf(gains: Float64Array): Float64Array {
  const total = sum(gains) || 1;
  return gains.map((gain) => gain / total);
}

export async function votesFor(X: Input, { encoding, forest }: TreeModel, job: Job): Promise<Scores> {
  return votesOf(forest, await featuresOf(X, encoding, job), job);
}
