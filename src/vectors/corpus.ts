// What word2vec's kernel needs to know about the texts.
import { allocate, indicesWhere, pick, placesOf, sum } from "../data/arrays.ts";
import { counted, RarefitError } from "../data/errors.ts";
import type { LearnedWords } from "../text/sequences.ts";
import { decodeTerms } from "../text/terms.ts";

export interface Corpus {
  /** The commonest first. */
  readonly words: readonly string[];
  readonly counts: Int32Array;
  /** Places in `words`, with -1 before and after each text. */
  readonly tokens: Int32Array;
}

const ALL_BITS = 0xffff_ffff;

/** Drops the words that occur fewer than `minCount` times. Their neighbours close up. */
export function corpusOf({ words, counts, sequences: { ids, starts } }: LearnedWords, minCount: number): Corpus {
  const kept = indicesWhere(counts.length, (id) => counts[id] >= minCount).toSorted(
    (first, second) => counts[second] - counts[first] || first - second,
  );
  if (kept.length === 0) {
    const cause =
      counts.length > 0
        ? `none of ${counted(counts.length, "word")} occurs ${minCount} times. Lower minCount`
        : `${counted(starts.length - 1, "text")} yielded none. A word needs a letter or a digit`;
    throw new RarefitError("EMPTY_VOCABULARY", `There are no words to learn vectors for: ${cause}.`);
  }
  const keptCounts = pick(counts, kept);
  const rowOf = placesOf(kept, counts.length);
  const tokens = allocate(Int32Array, sum(keptCounts) + starts.length).fill(-1);
  for (let text = 1, written = 1; text < starts.length; text++, written++) {
    for (let place = starts[text - 1]; place < starts[text]; place++)
      if (rowOf[ids[place]] >= 0) tokens[written++] = rowOf[ids[place]];
  }
  return { words: Object.freeze(pick(decodeTerms(words), kept)), counts: keptCounts, tokens };
}

/** Each word's chance, in 32 bits, to survive sub-sampling, by the formula of the original program. */
export function survivalChances(counts: Int32Array, sample: number): Uint32Array {
  const threshold = sample * sum(counts);
  return Uint32Array.from(counts, (count) =>
    sample === 0 ? ALL_BITS : ALL_BITS * Math.min(1, Math.sqrt(threshold / count) + threshold / count),
  );
}

/**
 * Walker's alias table for drawing words by their counts to the power of 3/4, with one look-up. Each word has a pair:
 * its chance, in 32 bits, to keep its own slot, and the word that gets the rest.
 */
export function noiseTable(counts: Int32Array): Uint32Array {
  const weights = Float64Array.from(counts, (count) => Math.sqrt(count * Math.sqrt(count)));
  const mean = sum(weights) / weights.length;
  const table = new Uint32Array(2 * counts.length);
  const [light, heavy]: number[][] = [[], []];
  const file = (word: number) => (weights[word] < mean ? light : heavy).push(word);
  for (let word = 0; word < counts.length; word++) {
    table[2 * word + 1] = word;
    file(word);
  }
  while (light.length > 0 && heavy.length > 0) {
    const [word, alias] = [light.pop()!, heavy.pop()!];
    table[2 * word] = (ALL_BITS * weights[word]) / mean;
    table[2 * word + 1] = alias;
    weights[alias] -= mean - weights[word];
    file(alias);
  }
  return table;
}
