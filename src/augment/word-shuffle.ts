import { range } from "../data/arrays.ts";
import { shuffled } from "../data/random.ts";
import { defineAugmenter } from "./augmenter.ts";
import { editableWords, PROTECT_OPTIONS, type ProtectOptions } from "./protect.ts";
import { replaceWords } from "./words.ts";

/**
 * Puts a text's words in a random order. Spaces, punctuation and protected words stay where they are. Only a model
 * that reads word order can tell the variants from copies.
 *
 * @example await augment(wordShuffle()).resample(texts, labels);
 */
export const wordShuffle = defineAugmenter<ProtectOptions>({
  name: "wordShuffle",
  options: PROTECT_OPTIONS,
  vary({ texts, random, options }) {
    const wordsOf = editableWords(options);
    return texts.map((text, place) => {
      const words = wordsOf(text);
      const order = shuffled(range(words.length), random(place));
      return replaceWords(text, words, (slot) => words[order[slot]].text);
    });
  },
});
