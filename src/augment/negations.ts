import { foldWord } from "../preprocess/characters.ts";
import { Trait, traitsAt } from "./traits.ts";
import type { FoundWord } from "./words.ts";

const OUTLINES = 1 << 15;
const APOSTROPHE = 0x27;

/** A word's length and its first and last letter, in any case. */
function outlineOf(text: string, start: number, end: number): number {
  return (((end - start) & 31) << 10) | ((text.charCodeAt(start) & 31) << 5) | (text.charCodeAt(end - 1) & 31);
}

/** A function that tells whether a word of a text is one of the negations, or ends in "n't". */
export function negationTest(negations: readonly string[]): (word: FoundWord, text: string) => boolean {
  const negating = new Set(negations.map(foldWord));
  const unspaced = [...negating].filter((word) => word && traitsAt(word, 0) & Trait.unspaced);
  // Folding a word and looking it up takes longer than finding it, and its outline rules out nearly every one.
  const outlines = new Int32Array(OUTLINES / 32);
  for (const word of negating) {
    const outline = outlineOf(word, 0, word.length);
    outlines[outline >> 5] |= 1 << outline;
  }
  return ({ text: word, start, end, traits }, text) => {
    if (traits & Trait.unspaced) {
      // Such scripts are cut anywhere, so a negation may start within a word and end in the next.
      for (let at = start; at < end; at++) if (unspaced.some((negation) => text.startsWith(negation, at))) return true;
      return false;
    }
    if (!(traits & Trait.beyondAscii)) {
      const outline = outlineOf(text, start, end);
      const mayBeContracted = traits & Trait.punctuation && text.charCodeAt(end - 2) === APOSTROPHE;
      if (!(outlines[outline >> 5] & (1 << outline)) && !mayBeContracted) return false;
    }
    const folded = foldWord(word);
    return negating.has(folded) || folded.endsWith("n't");
  };
}
