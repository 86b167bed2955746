// Finds listed terms in texts. A term may span several words, and in scripts without spaces it may start at any character.
import { foldWord } from "../../preprocess/characters.ts";
import { clusterEnd } from "../clusters.ts";
import { Trait, traitsAt } from "../traits.ts";
import { findWords, type Word } from "../words.ts";

export interface Term extends Word {
  /** Equal for terms that differ only in case, composition and spacing. */
  readonly key: string;
}

const ONE_PLAIN_WORD = /^[a-z]+$/;

export function keyOfTerm(term: string): string {
  return prefixesOf(term).at(-1) ?? "";
}

/** A function that finds the terms among a text's given words: from the left, the longest first, without overlap. */
export function termFinder(terms: Iterable<string>): (text: string, words: readonly Word[]) => Term[] {
  const keys = new Set<string>();
  const beginnings = new Set<string>();
  for (const term of terms) {
    const prefixes = prefixesOf(term);
    keys.add(prefixes.pop() ?? "");
    for (const prefix of prefixes) beginnings.add(prefix);
  }
  return (text, words) => {
    const units = unitsOf(text, words);
    const found: Term[] = [];
    for (let first = 0; first < units.length; first++) {
      const { start } = units[first];
      let longest: Term | undefined;
      for (let last = first, key = foldWord(units[first].text); ; last++) {
        const { end } = units[last];
        if (keys.has(key)) [longest, first] = [{ text: text.slice(start, end), start, end, key }, last];
        if (last + 1 === units.length || !beginnings.has(key)) break;
        const gap = text.slice(end, units[last + 1].start);
        // Words that were not given are protected.
        if (gap !== " " && findWords(gap).length > 0) break;
        key = extend(key, gap, units[last + 1]);
      }
      if (longest) found.push(longest);
    }
    return found;
  };
}

function prefixesOf(term: string): string[] {
  if (ONE_PLAIN_WORD.test(term)) return [term];
  let key = "";
  return unitsOf(term, findWords(term)).map(
    (unit, place, units) => (key = extend(key, place === 0 ? "" : term.slice(units[place - 1].end, unit.start), unit)),
  );
}

function extend(key: string, gap: string, unit: Word): string {
  return key + gap.replace(/\s+/g, " ") + foldWord(unit.text);
}

/** The words, with those of unspaced scripts cut into characters. */
function unitsOf(text: string, words: readonly Word[]): Word[] {
  const units: Word[] = [];
  for (const word of words) {
    if (!(traitsAt(text, word.start) & Trait.unspaced)) units.push(word);
    else {
      for (let start = word.start, end = start; start < word.end; start = end) {
        end = clusterEnd(text, start, word.end);
        units.push({ text: text.slice(start, end), start, end });
      }
    }
  }
  return units;
}
