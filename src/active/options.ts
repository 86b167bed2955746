import { isList } from "../data/arrays.ts";
import { isRecord } from "../data/errors.ts";
import type { MatrixInput, Texts } from "../data/input.ts";
import { isLabel, type Label } from "../data/labels.ts";
import type { Dense } from "../data/matrix.ts";
import type { Classifier } from "../step/classifier.ts";
import * as option from "../step/option.ts";
import type { Schema } from "../step/read-options.ts";
import type { Transformer } from "../step/transformer.ts";
import { type QueryStrategy, QUERY_STRATEGIES } from "./names.ts";
import type { LearnerState } from "./state.ts";

/** The options that are plain data. A saved state remembers them. */
export interface Settings<L extends Label = Label> {
  /** How rows are chosen once two classes have been seen. Default "auto". */
  readonly strategy: QueryStrategy;
  /** Words or phrases to start from, or a dictionary with a list for each topic. `relig*` matches any ending. */
  readonly keywords?: readonly string[] | Readonly<Record<string, readonly string[]>>;
  /** Texts like those that are sought, or numbers of rows of the pool. Their nearest rows are asked first. */
  readonly examples?: readonly (string | number)[];
  /** What is sought, in a sentence. It acts as one more example. */
  readonly description?: string;
  /** The labels that an answer may have. By default, any. */
  readonly classes?: readonly L[];
  /** The class that is sought. By default the one that is rarest in the audit sample. */
  readonly positive?: L;
  /** The share of draws that go to the random audit sample. Default 0.1. */
  readonly auditShare: number;
  /** Default 0. */
  readonly seed: number;
}

export interface ActiveLearnerOptions<L extends Label = Label> extends Settings<L> {
  /** By default a logistic regression with balanced classes. A pipeline's leading transformers see the pool once, without labels. */
  readonly classifier?: Classifier<never>;
  /** How `examples` and `description` are compared with the pool, such as `sentenceEmbeddings()`. By default by TF-IDF. */
  readonly embeddings?: Transformer<Texts, MatrixInput>;
  /** A score for each row, or a column of them for each class, such as a zero-shot model's. The highest are asked first. */
  readonly priorScores?: ArrayLike<number> | Dense;
  /** Labels that are known already: one for each row, null where there is none. */
  readonly labels?: ArrayLike<L | null | undefined>;
  /** What `save()` returned, to go on from there. */
  readonly state?: LearnerState;
}

const isWords = (value: unknown) => Array.isArray(value) && value.every((word) => typeof word === "string");

export const SETTINGS: Schema<Settings> = {
  strategy: option.oneOf("auto", QUERY_STRATEGIES),
  keywords: option.custom(
    undefined,
    "an array of words, or an object of such arrays",
    (value) => isWords(value) || (isRecord(value) && Object.values(value).every(isWords)),
  ),
  examples: option.custom(
    undefined,
    "an array of texts or of row numbers",
    (value) => Array.isArray(value) && value.every((item) => typeof item === "string" || Number.isInteger(item)),
  ),
  description: option.custom(undefined, "a string", (value) => typeof value === "string"),
  classes: option.custom(
    undefined,
    "an array of two or more different labels of one type",
    (value) =>
      Array.isArray(value) &&
      value.length >= 2 &&
      new Set(value).size === value.length &&
      value.every((label) => isLabel(label) && typeof label === typeof value[0]),
  ),
  positive: option.label(),
  auditShare: option.share(0.1),
  seed: option.seed(),
};

/** What `simulate` shares with `activeLearner`. */
export const LEARNING: Schema<Omit<ActiveLearnerOptions, "labels" | "state">> = {
  ...SETTINGS,
  classifier: option.step("classifier", undefined),
  embeddings: option.step("transformer", undefined),
  priorScores: option.custom(
    undefined,
    "an array of numbers, or a dense matrix",
    (value) => isList(value) || (isRecord(value) && value.kind === "dense"),
  ),
};

export const LEARNER: Schema<ActiveLearnerOptions> = {
  ...LEARNING,
  labels: option.list(),
  state: option.custom(undefined, "the object that save() returned", isRecord),
};
