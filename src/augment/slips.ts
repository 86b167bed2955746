// Slips of one character in a word, which keyboards and OCR share.
import { type Random, randomBelow, substream } from "../data/random.ts";
import { foldWord } from "../preprocess/characters.ts";
import { clusterEnd } from "./clusters.ts";
import { chooseInOrder, chooseOne } from "./edits.ts";
import type { ProtectOptions } from "./protect.ts";
import type { Edit } from "./rule.ts";
import { traitsAt, WRITTEN } from "./traits.ts";
import { replaceWords } from "./words.ts";

/** For a character's code, what it may be mistaken for. */
export type Confusions = ReadonlyMap<number, readonly string[]>;

/** What comes of a character and the next, if there is one, in a word that has no known confusion. */
export type Fallback = (character: string, next: string) => string;

/** Makes one slip in each of `count` words. */
export function slipEdit(confusions: Confusions, fallback: Fallback, { protect, negations }: ProtectOptions): Edit {
  const negating = new Set(protect ? negations.map(foldWord) : []);
  return (text, words, count, random) => {
    const chosen = chooseInOrder(words, count, random);
    return replaceWords(text, chosen, (place) => {
      const word = chosen[place].text;
      const own = substream(random, ~place);
      const slipped = confuse(word, confusions, own) ?? garble(word, fallback, own);
      // "now" must not become "not".
      return negating.has(foldWord(slipped)) ? garble(word, (one, next) => one + one + next, own) : slipped;
    });
  };
}

function confuse(word: string, confusions: Confusions, random: Random): string | undefined {
  const first = randomBelow(random, 0, word.length);
  for (let step = 0; step < word.length; step++) {
    const at = (first + step) % word.length;
    const others = confusions.get(word.charCodeAt(at));
    if (others && clusterEnd(word, at, word.length) === at + 1)
      return word.slice(0, at) + chooseOne(others, random, 1) + word.slice(at + 1);
  }
  return undefined;
}

function garble(word: string, fallback: Fallback, random: Random): string {
  const starts: number[] = [];
  for (let at = 0; at < word.length; at = clusterEnd(word, at, word.length))
    if (traitsAt(word, at) & WRITTEN) starts.push(at);
  const start = chooseOne(starts, random) ?? 0;
  const middle = clusterEnd(word, start, word.length);
  const end = starts.includes(middle) ? clusterEnd(word, middle, word.length) : middle;
  return word.slice(0, start) + fallback(word.slice(start, middle), word.slice(middle, end)) + word.slice(end);
}
