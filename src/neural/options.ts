import { type ClassWeight, classWeightOption } from "../classify/class-weight.ts";
import { LEANING_OPTIONS, type LeaningOptions } from "../classify/leaning.ts";
import type { Dense } from "../data/matrix.ts";
import * as option from "../step/option.ts";
import type { Schema } from "../step/read-options.ts";
import type { Sampler } from "../step/sampler.ts";
import { type WordVectors, wordVectorsOption } from "../vectors/word-vectors.ts";

export interface BiLstmOptions extends LeaningOptions {
  /** Of each direction. Default 64. */
  readonly units: number;
  /** Only so many of a text's first words are read. Default 200. */
  readonly maxLength: number;
  /** What the embedding starts from: your vectors, "word2vec" (the default) of the training texts, or "random". */
  readonly vectors: WordVectors | "word2vec" | "random";
  /** For vectors that are made here. Default 100. */
  readonly vectorSize: number;
  /** Whether training changes the vectors. Default true. */
  readonly trainVectors: boolean;
  /** The most words that the model knows: the commonest in training, then others of your vectors. Default 50,000. */
  readonly maxWords: number;
  /** Default 10. */
  readonly epochs: number;
  /** Default 32. */
  readonly batchSize: number;
  /** Adam's. Default 0.002. */
  readonly learningRate: number;
  /** The share of the LSTM's outputs that each step ignores. Default 0.3. */
  readonly dropout: number;
  /** "balanced", or weights by label. Default null: none. */
  readonly classWeight: ClassWeight;
  /** Focal loss discounts easy rows by this power; 2 is usual. Default 0: plain cross-entropy. */
  readonly focalGamma: number;
  /** Resamples the texts by their mean vectors. A row between two texts is trained on as a blend of their sequences. */
  readonly sampler?: Sampler<Dense>;
  /** Hold rows out, stop when their loss no longer falls, and keep the best epoch. Default false. */
  readonly earlyStopping: boolean;
  /** The share of rows to hold out. Default 0.1. */
  readonly validationFraction: number;
  /** How many epochs without a lower loss end the training. Default 2. */
  readonly patience: number;
}

/** A network with this many units takes 3 GB to train, of the 4 GiB that WebAssembly has. */
const MAX_SIZE = 4096;

export const BI_LSTM_OPTIONS: Schema<BiLstmOptions> = {
  units: option.integerUpTo(64, MAX_SIZE),
  maxLength: option.integer(200),
  vectors: {
    fallback: "word2vec",
    expected: `"word2vec", "random", or ${wordVectorsOption.expected}`,
    accepts: (value) => value === "word2vec" || value === "random" || wordVectorsOption.accepts(value),
    choices: ["word2vec", "random"],
  },
  vectorSize: option.integerUpTo(100, MAX_SIZE),
  trainVectors: option.flag(true),
  maxWords: option.integer(50_000),
  epochs: option.integer(10),
  batchSize: option.integer(32),
  learningRate: option.positive(0.002),
  dropout: option.custom(0.3, "a number from 0 and below 1", (value) => option.share(0).accepts(value) && value !== 1),
  classWeight: classWeightOption,
  focalGamma: option.nonNegative(0),
  sampler: option.step("sampler", undefined),
  earlyStopping: option.flag(false),
  validationFraction: option.properShare(0.1),
  patience: option.integer(2),
  ...LEANING_OPTIONS,
};
