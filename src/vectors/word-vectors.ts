import { isRecord } from "../data/errors.ts";
import type { Dense } from "../data/matrix.ts";
import * as option from "../step/option.ts";
import { normalizeWord } from "../text/count.ts";

/** Row i of `vectors` belongs to `words[i]`. */
export interface WordVectors {
  readonly words: readonly string[];
  readonly vectors: Dense<Float32Array>;
}

/** Far beyond any published vectors. */
export const MAX_VECTOR_SIZE = 20_000;

export const wordVectorsOption: option.Option<WordVectors | undefined> = option.custom(
  undefined,
  "{ words, vectors } with a dense Float32Array row for each word, as readWordVectors and word2vec resolve to",
  isWordVectors,
);

function isWordVectors(value: unknown): boolean {
  if (!isRecord(value) || !Array.isArray(value.words) || !isRecord(value.vectors)) return false;
  const { kind, rows, cols, data } = value.vectors;
  return (
    kind === "dense" &&
    rows === value.words.length &&
    option.integer(undefined).accepts(cols) &&
    Object.prototype.toString.call(data) === "[object Float32Array]" &&
    (data as Float32Array).length === rows * (cols as number) &&
    value.words.every((word) => typeof word === "string")
  );
}

const indexes = new WeakMap<readonly string[], Map<string, number>>();

/** The row of each lower-case word, or -1. An exact match wins, and else the first row that lower-cases to the word. */
export function rowsOfWords(vectors: WordVectors, words: readonly string[]): Int32Array {
  const index = indexes.get(vectors.words) ?? indexWords(vectors.words);
  indexes.set(vectors.words, index);
  return new Int32Array(words.length).map((_, place) => index.get(words[place]) ?? -1);
}

function indexWords(words: readonly string[]): Map<string, number> {
  const index = new Map<string, number>();
  for (let row = 0; row < words.length; row++) {
    const folded = normalizeWord(words[row], true);
    const held = index.get(folded);
    if (held === undefined || (words[row] === folded && words[held] !== folded)) index.set(folded, row);
  }
  return index;
}
