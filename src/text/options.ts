import * as option from "../step/option.ts";
import type { Schema } from "../step/read-options.ts";

export interface CountOptions {
  /** What n-grams are made of: "word" (the default), "char", or "charWb" for characters within words. */
  readonly analyzer: "word" | "char" | "charWb";
  /** The shortest and the longest n-gram. Default [1, 1]. */
  readonly ngramRange: readonly [number, number];
  /** Default true. */
  readonly lowercase: boolean;
  /** Words to drop before n-grams are formed. None by default: "not" may be the word that matters. */
  readonly stopWords: readonly string[];
  /** Cuts a text, already normalised and in lower case, into words. */
  readonly tokenizer?: (text: string) => readonly string[];
  /** Leave out terms in fewer texts than this: a count from 1, or a share below 1. Default 1. */
  readonly minDf: number;
  /** Leave out terms in more texts than this: a share up to 1, or a count above 1. Default 1, all texts. */
  readonly maxDf: number;
  /** Keep only this many terms, the most frequent. */
  readonly maxFeatures?: number;
  /** Count a term once per text. Default false. */
  readonly binary: boolean;
}

export interface Weighting {
  /** Use 1 + log(count). Default false. */
  readonly sublinearTf: boolean;
  /** Scale each row to unit length: "l2" (the default), "l1", or null for not at all. */
  readonly norm: "l1" | "l2" | null;
  /** Weigh terms by inverse document frequency. Default true. */
  readonly useIdf: boolean;
  /** Count one more text, which holds every term. Default true. */
  readonly smoothIdf: boolean;
}

export type TfidfOptions = CountOptions & Weighting;

const LONGEST_NGRAM = 32;

function isNgramRange(value: unknown): boolean {
  if (!Array.isArray(value) || value.length !== 2 || !value.every(Number.isInteger)) return false;
  return value[0] >= 1 && value[0] <= value[1] && value[1] <= LONGEST_NGRAM;
}

export function wordList<T extends readonly string[] | undefined>(fallback: T): option.Option<T | readonly string[]> {
  return option.custom(
    fallback,
    "an array of words",
    (value) => Array.isArray(value) && value.every((word) => typeof word === "string"),
  );
}

export const COUNT_OPTIONS: Schema<CountOptions> = {
  analyzer: option.oneOf("word", ["word", "char", "charWb"]),
  ngramRange: option.custom([1, 1], `[shortest, longest], whole numbers from 1 to ${LONGEST_NGRAM}`, isNgramRange),
  lowercase: option.flag(true),
  stopWords: wordList([]),
  tokenizer: option.callback(),
  minDf: option.nonNegative(1),
  maxDf: option.positive(1),
  maxFeatures: option.integer(undefined),
  binary: option.flag(false),
};

export const TFIDF_OPTIONS: Schema<TfidfOptions> = {
  ...COUNT_OPTIONS,
  sublinearTf: option.flag(false),
  norm: option.oneOf("l2", ["l1", "l2", null]),
  useIdf: option.flag(true),
  smoothIdf: option.flag(true),
};
