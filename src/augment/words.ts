// Finds the words that an augmenter may edit. What lies between them is never touched.
import { kindOf } from "../preprocess/characters.ts";
import { clusterEnd } from "./clusters.ts";
import { Trait, traitsAt, WRITTEN } from "./traits.ts";

export interface Word {
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

export interface FoundWord extends Word {
  /** The `Trait`s of its characters, and perhaps of the punctuation around it. */
  readonly traits: number;
}

/** A short stretch in brackets may hold spaces: [FIRST NAME]. */
export const BRACKETED = /\[[^[\]\n]{1,40}\]|\{[^{}\n]{1,40}\}|<[^\s<>][^<>\n]{0,39}>/y;
/** After this, unspaced letters are part of an address: "@张三", "example.org/中国". */
const ADDRESS_BEGUN = /@|\w\/|:\/\/|\\/;
const ENDS_WITH_REFERENCE_NAME = /&#?\w+$/;
const { gap, unspaced, bracket, punctuation, sign } = Trait;

/**
 * What stands between spaces, less the punctuation around it. Scripts without spaces are cut into pairs of characters,
 * the commonest length of a Chinese word.
 *
 * @example findWords("(v2.1) isn't 我喜欢").map(({ text }) => text); // ["v2.1", "isn't", "我喜", "欢"]
 */
export function findWords(text: string): FoundWord[] {
  const words: FoundWord[] = [];
  const { length } = text;
  for (let at = 0; at < length;) {
    let start = at;
    let traits = 0;
    let stops = gap | unspaced;
    let next = 0;
    for (let closed = 0; at < length; at++) {
      next = traitsAt(text, at);
      if (next & (stops | bracket) && at >= closed) {
        if (next & bracket) closed = bracketEnd(text, at);
        else if (next & unspaced && ADDRESS_BEGUN.test(text.slice(start, at))) stops = gap;
        else break;
      }
      traits |= next;
    }
    if (traits & WRITTEN) {
      let end = at;
      if (traits & punctuation) {
        while (traitsAt(text, start) & punctuation) start++;
        while (traitsAt(text, end - 1) & punctuation) end--;
        // The semicolon of an HTML character reference belongs to the word.
        if (traits & sign && text[end] === ";" && ENDS_WITH_REFERENCE_NAME.test(text.slice(start, end))) end++;
      }
      words.push({ text: text.slice(start, end), start, end, traits });
    }
    if (at < length && next & unspaced) {
      const end = pairEnd(text, at);
      words.push({ text: text.slice(at, end), start: at, end, traits: next });
      at = end;
    } else at++;
  }
  return words;
}

function bracketEnd(text: string, start: number): number {
  BRACKETED.lastIndex = start;
  return BRACKETED.test(text) ? BRACKETED.lastIndex : start;
}

function pairEnd(text: string, start: number): number {
  const middle = clusterEnd(text, start, text.length);
  return middle < text.length && traitsAt(text, middle) & unspaced ? clusterEnd(text, middle, text.length) : middle;
}

export function hasCharacter(word: string, isWanted: (kind: number) => boolean): boolean {
  for (const character of word) if (isWanted(kindOf(character.codePointAt(0)!))) return true;
  return false;
}

/** The text with other strings in place of some of its words, which must be in order. */
export function replaceWords(text: string, words: readonly Word[], replacement: (place: number) => string): string {
  let edited = "";
  let done = 0;
  for (let place = 0; place < words.length; place++) {
    edited += text.slice(done, words[place].start) + replacement(place);
    done = words[place].end;
  }
  return edited + text.slice(done);
}
