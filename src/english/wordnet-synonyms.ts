import { defineAugmenter } from "../augment/augmenter.ts";
import { editCount, type EditOptions, RATE_OPTIONS } from "../augment/edits.ts";
import { editableWords } from "../augment/protect.ts";
import { applyReplacements, drawSynonyms } from "../augment/synonyms/replace.ts";
import type { Word } from "../augment/words.ts";
import type { Random } from "../data/random.ts";
import { withArticle } from "./context.ts";
import { synonymsInText } from "./thesaurus.ts";

/**
 * Replaces English words with WordNet's synonyms for their common meanings, in the same case and inflection.
 *
 * @example
 * const { texts } = await wordnetSynonyms().vary(["She bought it"]); // ["She purchased it"]
 */
export const wordnetSynonyms = defineAugmenter<EditOptions, (text: string) => Word[]>({
  name: "wordnetSynonyms",
  options: RATE_OPTIONS,
  prepare: ({ options }) => editableWords(options),
  vary: ({ texts, random, options, prepared: wordsOf }) =>
    texts.map((text, place) => {
      const words = wordsOf(text);
      return replaceSynonyms(text, words, editCount(options.rate, words.length), random(place));
    }),
});

/** The text with synonyms in place of up to `count` of its words. */
export function replaceSynonyms(text: string, words: readonly Word[], count: number, random: Random): string {
  const drawn = drawSynonyms(words, count, random, (word) => synonymsInText(text, word));
  return applyReplacements(
    text,
    drawn.map((replacement) => withArticle(text, replacement)),
  );
}
