import { isRecord, RarefitError, show } from "../../data/errors.ts";
import * as option from "../../step/option.ts";
import { defineAugmenter } from "../augmenter.ts";
import { editCount, type EditOptions, RATE_OPTIONS } from "../edits.ts";
import { editableWords } from "../protect.ts";
import { applyReplacements, drawSynonyms, oncePerAugmenter } from "./replace.ts";
import { keyOfTerm, termFinder } from "./terms.ts";

type Terms = readonly string[];

/** Each term with the terms that may replace it, or lists of terms that may all replace one another. */
export type Synonyms = Readonly<Record<string, Terms>> | ReadonlyMap<string, Terms> | readonly Terms[];

export interface DictionarySynonymsOptions extends EditOptions {
  /** Required. */
  readonly synonyms?: Synonyms;
}

const EXPECTED = `an object such as { card: ["bank card"] }, or lists of equivalents such as [["fee", "charge"]]`;

/**
 * Replaces words and phrases with synonyms from your own dictionary, in any language. Terms match in any case, and the
 * replacement takes the original's. Inflected forms need entries of their own.
 *
 * @example dictionarySynonyms({ synonyms: [["fee", "charge"], ["top up", "reload"], ["喜欢", "喜爱"]] });
 */
export const dictionarySynonyms = defineAugmenter<DictionarySynonymsOptions, ReturnType<typeof index>>({
  name: "dictionarySynonyms",
  options: {
    synonyms: option.custom(undefined, EXPECTED, (value) => Array.isArray(value) || isRecord(value)),
    ...RATE_OPTIONS,
  },
  check({ synonyms }) {
    const refuse = (problem: string) => new RarefitError("INVALID_OPTION", `dictionarySynonyms: ${problem}.`);
    const entries: [string, unknown][] = Object.entries(synonyms ?? {});
    if (entries.length === 0) throw refuse(`synonyms is missing or empty. Give ${EXPECTED}`);
    for (const [name, list] of entries) {
      if (!Array.isArray(list) || !list.every((term) => typeof term === "string" && term.trim() !== ""))
        throw refuse(`entry ${show(name)} of synonyms must be an array of words or phrases, but is ${show(list)}`);
      const wordless = (Array.isArray(synonyms) ? list : [name]).find((term) => keyOfTerm(term) === "");
      if (wordless !== undefined)
        throw refuse(`${show(wordless)} in synonyms holds no word, so it would never be found. Remove it`);
    }
  },
  prepare: oncePerAugmenter(index),
  vary: ({ texts, random, options, prepared: { wordsOf, findTerms, synonymsOf } }) =>
    texts.map((text, place) => {
      const words = wordsOf(text);
      const count = editCount(options.rate, words.length);
      return applyReplacements(
        text,
        drawSynonyms(findTerms(text, words), count, random(place), ({ key }) => synonymsOf(key)),
      );
    }),
});

function index(options: DictionarySynonymsOptions) {
  // Equivalents share their list until one is asked for, so that a long list costs no more than its length.
  const listsOf = new Map<string, Terms[]>();
  const sources: string[] = [];
  const areEquivalents = Array.isArray(options.synonyms);
  for (const [name, list] of Object.entries(options.synonyms as Record<string, Terms>)) {
    for (const term of areEquivalents ? list : [name]) {
      const key = keyOfTerm(term);
      if (!listsOf.has(key)) listsOf.set(key, []);
      listsOf.get(key)!.push(list);
      sources.push(term);
    }
  }
  const known = new Map<string, Terms>();
  const synonymsOf = (key: string): Terms => {
    if (!known.has(key))
      known.set(
        key,
        [...new Set(listsOf.get(key)!.flat())].filter((term) => keyOfTerm(term) !== key),
      );
    return known.get(key)!;
  };
  return { wordsOf: editableWords(options), findTerms: termFinder(sources), synonymsOf };
}
