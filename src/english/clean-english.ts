import { showAll } from "../data/errors.ts";
import { defineCleaner } from "../preprocess/clean/clean-text.ts";
import { CHARACTER_OPTIONS, type CharacterOptions, CLEAN_TEXT_OPTIONS } from "../preprocess/clean/options.ts";
import * as option from "../step/option.ts";
import { ENGLISH_STOP_WORDS } from "../text/english-words.ts";
import { lemmatize, type PartOfSpeech, PARTS_OF_SPEECH } from "./lemmatize.ts";

export interface CleanEnglishOptions extends CharacterOptions {
  /** True for NLTK's list, which holds "not" and "no", or your own words. Default false. */
  readonly stopWords: boolean | readonly string[];
  /** True for nouns, as in NLTK, or parts of speech to try until one changes the word. Default false. */
  readonly lemmas: boolean | readonly PartOfSpeech[];
}

/**
 * `cleanText` with NLTK's stop list and WordNet's lemmas behind switches, so that its spec is plain data.
 *
 * @example
 * const { X } = await cleanEnglish({ stopWords: true, lemmas: true }).fitTransform(["The valves leak"]); // ["valve leak"]
 */
export const cleanEnglish = defineCleaner<CleanEnglishOptions>(
  {
    name: "cleanEnglish",
    options: {
      ...CHARACTER_OPTIONS,
      stopWords: option.custom(
        false,
        "true, false or an array of words",
        (value) => typeof value === "boolean" || CLEAN_TEXT_OPTIONS.stopWords.accepts(value),
      ),
      lemmas: option.custom(
        false,
        `true, false or an array of ${showAll(PARTS_OF_SPEECH)}`,
        (value) =>
          typeof value === "boolean" || (Array.isArray(value) && value.every((part) => PARTS_OF_SPEECH.includes(part))),
      ),
    },
  },
  ({ stopWords, lemmas, ...characters }) => ({
    ...characters,
    stopWords: stopWords === true ? ENGLISH_STOP_WORDS : stopWords || [],
    lemmatizer: (word) => firstLemma(word, lemmas === true ? ["noun"] : lemmas || []),
  }),
);

function firstLemma(word: string, parts: readonly PartOfSpeech[]): string {
  return parts.map((part) => lemmatize(word, part)).find((lemma) => lemma !== word) ?? word;
}
