import { defineAugmenter } from "../augment/augmenter.ts";
import { deleteWords, editCount, type EditOptions, insertWords, RATE_OPTIONS, swapWords } from "../augment/edits.ts";
import { editableWords } from "../augment/protect.ts";
import type { Word } from "../augment/words.ts";
import { range } from "../data/arrays.ts";
import { type Random, randomBelow, shuffled, substream } from "../data/random.ts";
import { synonymsInText } from "./thesaurus.ts";
import { replaceSynonyms } from "./wordnet-synonyms.ts";

type Edit = (text: string, words: readonly Word[], rate: number, random: Random) => string;

const EDITS: readonly Edit[] = [
  (text, words, rate, random) => replaceSynonyms(text, words, editCount(rate, words.length), random),
  (text, words, rate, random) => insertSynonyms(text, words, editCount(rate, words.length), random),
  (text, words, rate, random) => swapWords(text, words, editCount(rate, words.length), random),
  (text, words, rate, random) => {
    // Each word goes with probability `rate`.
    const count = words.filter((_, place) => random(place) < rate).length;
    return deleteWords(text, words, Math.max(1, count), substream(random, words.length));
  },
];

/**
 * Easy data augmentation (Wei and Zou 2019). Each variant comes from one of four edits: replacing words with WordNet's
 * synonyms, inserting such synonyms, swapping words, or deleting them. If that changes nothing, another is tried.
 *
 * @example await augment(eda({ rate: 0.1 })).resample(texts, labels);
 */
export const eda = defineAugmenter<EditOptions, (text: string) => Word[]>({
  name: "eda",
  options: RATE_OPTIONS,
  prepare: ({ options }) => editableWords(options),
  vary: ({ texts, random, options, prepared: wordsOf }) =>
    texts.map((text, place) => {
      const [words, stream] = [wordsOf(text), random(place)];
      for (const edit of shuffled(range(EDITS.length), stream)) {
        const variant = EDITS[edit](text, words, options.rate, substream(stream, EDITS.length + edit));
        if (variant !== text) return variant;
      }
      return text;
    }),
});

function insertSynonyms(text: string, words: readonly Word[], count: number, random: Random): string {
  const lists = words.map((word) => synonymsInText(text, word)).filter((list) => list.length > 0);
  if (lists.length === 0) return text;
  return insertWords(text, words, count, random, (stream) => {
    const synonyms = lists[randomBelow(stream, 0, lists.length)];
    return synonyms[randomBelow(stream, 1, synonyms.length)];
  });
}
