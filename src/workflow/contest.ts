// What `compare` and `train` share: their options, and how they read them.
import { RarefitError } from "../data/errors.ts";
import * as option from "../step/option.ts";
import type { Schema } from "../step/read-options.ts";
import { metricOption } from "../validate/evaluate.ts";
import { wordVectorsOption } from "../vectors/word-vectors.ts";
import { ARENA_OPTIONS, type ArenaOptions } from "./arena.ts";
import { MODEL_NAMES, type ModelName } from "./names.ts";
import { type Queue, queueOption } from "./queue.ts";
import { type GivenRemedy, isRemedy, type Settings } from "./remedies.ts";
import { checkName } from "./steps.ts";

export interface ContestOptions extends ArenaOptions, Settings {
  /** By default, those that suit the data. */
  readonly models?: readonly string[];
  /** Names, samplers or augmenters. */
  readonly remedies?: readonly GivenRemedy[];
  /** Hands the folds to workers on other machines, with the same result. From `connectQueue` of "rarefit/queue". */
  readonly queue?: Queue;
}

const several = <T>(what: string, accepts: (item: unknown) => boolean) =>
  option.custom<readonly T[] | undefined>(
    undefined,
    `an array of at least one ${what}`,
    (value) => Array.isArray(value) && value.length > 0 && value.every(accepts),
  );

export const CONTEST_OPTIONS: Schema<ContestOptions> = {
  ...ARENA_OPTIONS,
  models: several("name", (item) => typeof item === "string"),
  remedies: several("name, sampler or augmenter", isRemedy),
  metric: metricOption,
  vectors: wordVectorsOption,
  queue: queueOption,
};

export function namedModels({ models, vectors }: ContestOptions): ModelName[] | undefined {
  const named = models && [...new Set(models.map((name) => checkName(name, MODEL_NAMES, "model")))];
  if (!vectors || named?.includes("bi-lstm")) return named;
  throw new RarefitError("INVALID_OPTION", 'Only the model "bi-lstm" uses word vectors. Add it, or leave them out.');
}
