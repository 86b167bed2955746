import { range } from "../../data/arrays.ts";
import { type Random, randomBelow, shuffled } from "../../data/random.ts";
import { matchCase } from "../edits.ts";
import { replaceWords, type Word } from "../words.ts";

/** A stretch of a text, and what takes its place. */
export interface Replacement extends Word {
  readonly synonym: string;
}

/** A synonym in the original's case for `count` of the words that have one, or for all if fewer do. In text order. */
export function drawSynonyms<Term extends Word>(
  words: readonly Term[],
  count: number,
  random: Random,
  synonymsOf: (word: Term) => readonly string[],
): Replacement[] {
  const order = shuffled(range(words.length), random);
  const drawn: Replacement[] = [];
  for (let place = 0; place < order.length && drawn.length < count; place++) {
    const word = words[order[place]];
    const synonyms = synonymsOf(word);
    if (synonyms.length === 0) continue;
    const synonym = synonyms[randomBelow(random, order.length + place, synonyms.length)];
    drawn.push({ text: word.text, start: word.start, end: word.end, synonym: matchCase(word.text, synonym) });
  }
  return drawn.length > 1 ? drawn.toSorted((one, other) => one.start - other.start) : drawn;
}

export function applyReplacements(text: string, replacements: readonly Replacement[]): string {
  return replaceWords(text, replacements, (place) => replacements[place].synonym);
}

/** A `prepare` hook for what depends on the options alone, and so serves every corpus. */
export function oncePerAugmenter<Options extends object, Prepared>(
  prepare: (options: Options) => Prepared,
): (call: { options: Options }) => Prepared {
  const known = new WeakMap<Options, Prepared>();
  return ({ options }) => {
    if (!known.has(options)) known.set(options, prepare(options));
    return known.get(options)!;
  };
}
