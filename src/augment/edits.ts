// Edits of one text, at words that `editableWords` gave for it. Each leaves the rest of the text as it is.
import { type Random, randomBelow, substream } from "../data/random.ts";
import { lowerCase, widthOf } from "../preprocess/characters.ts";
import * as option from "../step/option.ts";
import type { Schema } from "../step/read-options.ts";
import { PROTECT_OPTIONS, type ProtectOptions } from "./protect.ts";
import { hasTraitAt, Trait } from "./traits.ts";
import { findWords, replaceWords, type Word } from "./words.ts";

export interface EditOptions extends ProtectOptions {
  /** The share of a text's unprotected words to edit, rounded down, but at least one. Default 0.1. */
  readonly rate: number;
}

export const RATE_OPTIONS: Schema<EditOptions> = { rate: option.share(0.1), ...PROTECT_OPTIONS };

/** 0.29 * 100 falls just short of 29. */
const ROUNDING = 1e-9;

/** The number of edits for a text of so many words. */
export function editCount(rate: number, words: number): number {
  return Math.max(1, Math.floor(rate * words + ROUNDING));
}

/** One of the items, by the stream's number at `position`. */
export function chooseOne<T>(items: ArrayLike<T>, random: Random, position = 0): T {
  return items[randomBelow(random, position, items.length)];
}

/** `count` of the items, or all if there are fewer, in their order. It uses the stream's first `items.length` positions. */
export function chooseInOrder<T>(items: readonly T[], count: number, random: Random): T[] {
  if (count === 1 && items.length > 0) return [chooseOne(items, random)];
  const chosen: T[] = [];
  for (let place = 0; place < items.length && chosen.length < count; place++)
    if (random(place) * (items.length - place) < count - chosen.length) chosen.push(items[place]);
  return chosen;
}

/** Swaps `count` pairs of words, or as many as there are. No word moves twice, so no swap undoes another. */
export function swapWords(text: string, words: readonly Word[], count: number, random: Random): string {
  const chosen = chooseInOrder(words, 2 * Math.min(count, words.length >> 1), random);
  const placed = chosen.map((word) => word.text);
  const waiting = chosen.map((_, place) => place);
  let isChanged = false;
  while (waiting.length > 0) {
    const one = waiting.pop()!;
    const slot = randomBelow(random, words.length + waiting.length, waiting.length);
    const other = waiting[slot];
    waiting[slot] = waiting.at(-1)!;
    waiting.pop();
    placed[one] = chosen[other].text;
    placed[other] = chosen[one].text;
    isChanged ||= placed[one] !== placed[other];
  }
  if (isChanged) return replaceWords(text, chosen, (place) => placed[place]);
  // Only equal words met, so one of them changes places with any that differs.
  const unlike = chooseInOrder(
    words.filter((word) => word.text !== placed[0]),
    1,
    substream(random, -1),
  );
  if (chosen.length === 0 || unlike.length === 0) return text;
  const pair = [chosen[0], unlike[0]].toSorted((one, other) => one.start - other.start);
  return replaceWords(text, pair, (place) => pair[1 - place].text);
}

/** Deletes `count` words, each with a space beside it, but never a text's last word. */
export function deleteWords(text: string, words: readonly Word[], count: number, random: Random): string {
  const chosen = chooseInOrder(words, count, random);
  let edited = "";
  let done = 0;
  for (let place = 0; place < chosen.length; place++) {
    let { start, end } = chosen[place];
    while (place + 1 < chosen.length && adjoins(text, end, chosen[place + 1].start)) end = chosen[++place].end;
    const isAfterWord = isSpacedLetter(text, start - 1);
    if (text[end] === " " && !isAfterWord) end++;
    else if (text[start - 1] === " " && start > done && !isSpacedLetter(text, end)) start--;
    // Without the 和 of "cat和dog", a space must keep the two apart.
    edited += text.slice(done, start) + (isAfterWord && isSpacedLetter(text, end) ? " " : "");
    done = end;
  }
  edited += text.slice(done);
  const isEmptied = chosen.length > 0 && chosen.length === words.length && findWords(edited).length === 0;
  return isEmptied ? deleteWords(text, words, words.length - 1, random) : edited;
}

function adjoins(text: string, end: number, start: number): boolean {
  return start === end || (start === end + 1 && text[end] === " ");
}

function isSpacedLetter(text: string, at: number): boolean {
  return hasTraitAt(text, at, Trait.letter | Trait.digit);
}

/**
 * Inserts `count` words, each before one of `words` or after the last, and so never within what is protected. Without
 * any such word, they go at the start. `newWord` gets a stream of its own each time, and may decline.
 */
export function insertWords(
  text: string,
  words: readonly Word[],
  count: number,
  random: Random,
  newWord: (random: Random) => string | undefined,
): string {
  if (words.length === 0 && text.trim() === "") return text;
  let edited = "";
  let done = 0;
  for (let edit = 0, slot = 0; edit < count && slot <= words.length; slot++) {
    if (count === 1) slot = randomBelow(random, 0, words.length + 1);
    else if (random(slot) * (words.length + 1 - slot) >= count - edit) continue;
    const word = newWord(substream(random, ~edit++));
    if (!word) continue;
    const isLast = slot > 0 && slot === words.length;
    const beside: Word | undefined = words[isLast ? slot - 1 : slot];
    const at = (isLast ? beside?.end : beside?.start) ?? 0;
    const isJoined = hasTraitAt(text, beside?.start ?? 0, Trait.unspaced) && !isSpacedLetter(word, 0);
    const before = (isLast && !isJoined) || isSpacedLetter(text, at - 1) ? " " : "";
    const after = (!isLast && !isJoined) || isSpacedLetter(text, at) ? " " : "";
    edited += text.slice(done, at) + before + word + after;
    done = at;
  }
  return edited + text.slice(done);
}

/**
 * The replacement in capitals, or with a capital first, if the original is so. Otherwise it keeps its own case.
 *
 * @example matchCase("Quick", "fast"); // "Fast"
 */
export function matchCase(original: string, replacement: string): string {
  const small = lowerCase(original);
  if (small === original || replacement === "") return replacement;
  const firstWidth = widthOf(original.codePointAt(0)!);
  if (original.length > firstWidth && upperCase(original) === original) return upperCase(replacement);
  if (small.startsWith(original.slice(0, firstWidth))) return replacement;
  const [first] = replacement;
  return upperCase(first) + replacement.slice(first.length);
}

/** Takes only the capitals that the library's own tables know, since engines differ in their version of Unicode. */
export function upperCase(word: string): string {
  let capitals = "";
  for (const character of word) {
    const capital = character.toUpperCase();
    capitals += character === "ς" || lowerCase(capital) === character ? capital : character;
  }
  return capitals;
}
