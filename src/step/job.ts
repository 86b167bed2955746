import type { Input } from "../data/input.ts";
import type { Labels } from "../data/labels.ts";
import { BaseJob } from "./base-job.ts";
import * as option from "./option.ts";
import { readOptions, type Schema } from "./read-options.ts";

/** Something that a step adapted to the data, or that you should know about its result. */
export interface Note {
  readonly code: string;
  readonly message: string;
}

export interface Progress {
  /** What is being done. Each stage counts from 0 to its own total. */
  readonly stage: string;
  readonly done: number;
  readonly total: number;
  /** While a network trains: the mean loss of the last batch. */
  readonly loss?: number;
  /** The loss of its held-out rows. It comes with the first batch after each epoch. */
  readonly heldOutLoss?: number;
}

/** What belongs to one call rather than to the step. */
export interface Run {
  /** Aborting rejects the call with `signal.reason`. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
  /** The most threads that the call may use. Default: one for each core. Results never depend on it. */
  readonly threads?: number;
  /** A row of weight 0 is absent. For fitting, positive weights with a mean below 1 are scaled to a mean of 1. */
  readonly sampleWeight?: ArrayLike<number>;
  /** Set by an enclosing fit, so that the weights of its folds, samples and members are not scaled again. */
  readonly weightsAreScaled?: boolean;
  /** Rows of one group are never split between training and testing. */
  readonly groups?: Labels;
  /** Set by cross-validation, so that each fold draws its own random numbers. */
  readonly fold?: string;
  /** Set by a pipeline, which sees to probabilities itself: the classifier need not correct them for its weights. */
  readonly scoresOnly?: boolean;
  /** Set by a pipeline for a classifier that declares `holdsOut`: rows that no sampler has seen. */
  readonly heldOut?: { readonly X: Input; readonly y: Labels; readonly sampleWeight?: ArrayLike<number> };
}

const RUN: Schema<Run> = {
  signal: option.custom(
    undefined,
    "an AbortSignal",
    (value) => typeof (value as AbortSignal | null)?.throwIfAborted === "function",
  ),
  onProgress: option.callback(),
  threads: option.integer(undefined),
  sampleWeight: option.list(),
  weightsAreScaled: option.flag(false),
  groups: option.list(),
  fold: option.custom(undefined, "a string", (value) => typeof value === "string"),
  scoresOnly: option.flag(false),
  heldOut: option.custom(undefined, "an object with X and y", (value) => value instanceof Object),
};

/** A call in progress, with its `run` validated. */
export class Job extends BaseJob {
  constructor(run: Run | undefined, notes?: Note[]) {
    super(readOptions<Run>("run", RUN, run), notes);
  }
}
