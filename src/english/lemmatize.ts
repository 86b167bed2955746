// wink-lemmatizer (MIT) holds data derived from WordNet, © Princeton University, and carries the notices for it.
import lemmatizers from "wink-lemmatizer";
import { RarefitError, show, showAll } from "../data/errors.ts";
import { ENGLISH_STOP_WORDS } from "../text/english-words.ts";

export const PARTS_OF_SPEECH = ["noun", "verb", "adjective"] as const;

export type PartOfSpeech = (typeof PARTS_OF_SPEECH)[number];

const FUNCTION_WORDS = new Set([...ENGLISH_STOP_WORDS, "us"]);
/** Common plurals that wink-lemmatizer gets wrong: it gives "us", "masse" and "crosse". */
const CORRECTED = new Map(Object.entries({ uses: "use", masses: "mass", crosses: "cross" }));

/**
 * The dictionary form of a word in lower case, by WordNet's rules. A word that they do not cover comes back as it is.
 *
 * @example
 * lemmatize("injuries"); // "injury"
 * lemmatize("fell", "verb"); // "fall"
 */
export function lemmatize(word: string, partOfSpeech: PartOfSpeech = "noun"): string {
  if (typeof word !== "string")
    throw new RarefitError("INVALID_INPUT", `lemmatize takes one word as a string, but got ${show(word)}.`);
  if (!PARTS_OF_SPEECH.includes(partOfSpeech)) {
    throw new RarefitError(
      "INVALID_OPTION",
      `lemmatize: the part of speech must be one of ${showAll(PARTS_OF_SPEECH)}, but is ${show(partOfSpeech)}.`,
    );
  }
  if (partOfSpeech !== "noun") return lemmatizers[partOfSpeech](word);
  // WordNet has nouns such as "wa" and "bos", of which "was" and "boss" would pass for plurals.
  if (FUNCTION_WORDS.has(word) || word.endsWith("ss")) return word;
  return word.endsWith("'s") ? lemmatize(word.slice(0, -2)) : (CORRECTED.get(word) ?? lemmatizers.noun(word));
}
