import { RarefitError } from "../../data/errors.ts";
import { checkFinite } from "../../data/matrix.ts";
import { foldWord, Kind } from "../../preprocess/characters.ts";
import type { Job } from "../../step/job.ts";
import * as option from "../../step/option.ts";
import { normalizeWord } from "../../text/count.ts";
import { ENGLISH_FUNCTION_WORDS, ENGLISH_NUMBER_WORDS } from "../../text/english-words.ts";
import { COUNT_OPTIONS } from "../../text/options.ts";
import { type NearWord, searchInSlabs } from "../../vectors/nearest-words.ts";
import { rowsOfWords, type WordVectors, wordVectorsOption } from "../../vectors/word-vectors.ts";
import { defineAugmenter } from "../augmenter.ts";
import { editCount, type EditOptions, RATE_OPTIONS } from "../edits.ts";
import { editableWords } from "../protect.ts";
import { hasCharacter } from "../words.ts";
import { applyReplacements, drawSynonyms, oncePerAugmenter } from "./replace.ts";
import { type Term, termFinder } from "./terms.ts";

export interface VectorSynonymsOptions extends EditOptions {
  /** Required. From `readWordVectors` or `word2vec`. */
  readonly vectors?: WordVectors;
  /** The replacement is one of this many nearest words. Default 3. */
  readonly k: number;
  /** The least cosine between a word and its replacement. Default 0.65. */
  readonly minSimilarity: number;
  /** Words that are neither replaced nor put in. Default: English ones. */
  readonly stopWords: readonly string[];
}

/** The search finds this many more than `k`, since some will be unfit. */
const SPARE_NEIGHBORS = 10;
/** For this many rounds a new word is expected to have synonyms. Then all that may be needed are searched at once. */
const HOPEFUL_ROUNDS = 2;

/**
 * Replaces words with words whose vectors lie near. These are related rather than equal in meaning: "lost" may become
 * "won". Stop words, negations, numbers and punctuation are never put in.
 *
 * @example vectorSynonyms({ vectors: await readWordVectors(createReadStream("glove.6B.100d.txt")), k: 3 });
 */
export const vectorSynonyms = defineAugmenter<VectorSynonymsOptions, ReturnType<typeof thesaurus>>({
  name: "vectorSynonyms",
  options: {
    vectors: wordVectorsOption,
    k: option.integerUpTo(3, 1000),
    minSimilarity: option.share(0.65),
    stopWords: { ...COUNT_OPTIONS.stopWords, fallback: ENGLISH_FUNCTION_WORDS },
    ...RATE_OPTIONS,
  },
  check({ vectors }) {
    if (!vectors)
      throw new RarefitError("INVALID_OPTION", `vectorSynonyms needs vectors: ${wordVectorsOption.expected}.`);
    checkFinite(vectors.vectors, "vectors");
  },
  // Each search passes over all vectors, however few words it is for.
  batchSize: 4096,
  prepare: oncePerAugmenter(thesaurus),
  async vary({ texts, random, options, job, prepared: { wordsOf, findTerms, known, lookUp } }) {
    const variants = [...texts];
    const found: { terms: Term[]; count: number }[] = [];
    // Only words that are drawn are searched. A text that drew new ones is drawn again once they are known.
    for (let round = 0, pending = [...texts.keys()]; pending.length > 0; round++) {
      const [places, missing] = [pending, new Set<string>()];
      pending = [];
      await job.inRanges(undefined, places.length, (start, end) => {
        for (const place of places.slice(start, end)) {
          if (round === 0) {
            const words = wordsOf(texts[place]);
            found[place] = { terms: findTerms(texts[place], words), count: editCount(options.rate, words.length) };
          }
          const drawn = drawSynonyms(found[place].terms, found[place].count, random(place), ({ key }) => {
            const synonyms = known.get(key);
            if (synonyms) return synonyms;
            missing.add(key);
            if (pending.at(-1) !== place) pending.push(place);
            return round < HOPEFUL_ROUNDS ? [key] : [];
          });
          variants[place] = applyReplacements(texts[place], drawn);
        }
      });
      await lookUp([...missing], job.quiet());
    }
    return variants;
  },
});

function thesaurus(options: VectorSynonymsOptions) {
  const { k, minSimilarity, stopWords, negations } = options;
  const vectors = options.vectors!;
  const excluded = new Set([...stopWords, ...ENGLISH_NUMBER_WORDS].map(foldWord));
  const unprotected = editableWords({ protect: true, negations });
  const isFit = (word: string) =>
    !excluded.has(foldWord(word)) &&
    !hasCharacter(word.replace(/(?<=.)-(?=.)/g, ""), (kind) => kind === Kind.special || kind === Kind.space) &&
    unprotected(word)
      .map(({ text }) => text)
      .join("") === word;

  function fitNeighbors(key: string, near: readonly NearWord[]): string[] {
    const seen = new Set([key]);
    const isNew = (word: string) => !seen.has(foldWord(word)) && seen.add(foldWord(word));
    const fit: string[] = [];
    for (const { word, similarity } of near)
      if (fit.length < k && similarity >= minSimilarity && isFit(word) && isNew(word)) fit.push(word);
    return fit;
  }

  const known = new Map<string, readonly string[]>(Array.from(excluded, (word) => [word, []]));
  async function lookUp(keys: readonly string[], job: Job): Promise<void> {
    const rows = rowsOfWords(
      vectors,
      keys.map((key) => normalizeWord(key, true)),
    );
    const asked = [...keys.keys()].filter((place) => rows[place] >= 0);
    const queries = Int32Array.from(asked, (place) => rows[place]);
    const lists = asked.length > 0 ? await searchInSlabs(vectors, queries, k + SPARE_NEIGHBORS, job) : [];
    for (const key of keys) known.set(key, []);
    for (const [query, place] of asked.entries()) known.set(keys[place], fitNeighbors(keys[place], lists[query]));
  }
  return { wordsOf: editableWords(options), findTerms: termFinder(vectors.words), known, lookUp };
}
