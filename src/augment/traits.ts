// What the word scanner needs to know of a character, as bits, so that those of a word are an `|` over its characters.
import { Kind, kindOf } from "../preprocess/characters.ts";

export const Trait = {
  letter: 1,
  digit: 2,
  mark: 4,
  /** A letter of a script that is written without spaces. */
  unspaced: 8,
  /** A space, or ideographic punctuation, which stands in for one. */
  gap: 16,
  /** Belongs to the sentence. Other signs belong to their word, as in "#fire", "C++" and "-5%". */
  punctuation: 32,
  /** May open a placeholder. */
  bracket: 64,
  /** May be part of an address, a placeholder or a character reference. */
  sign: 128,
  beyondAscii: 256,
  space: 512,
  known: 1024,
} as const;

/** A word has at least one such character. */
export const WRITTEN = Trait.letter | Trait.digit | Trait.unspaced;

const MEMBERS: readonly (readonly [number, RegExp])[] = [
  [Trait.gap, /[\s。，、！？；：]/],
  [Trait.space, /\s/],
  [Trait.punctuation, /[.,;:!?"'()…“”„‘’«»¿¡「」『』（）।؟،]/],
  [Trait.bracket, /[[{<]/],
  [Trait.sign, /[@/\\.[\]{}<>_%&]/],
  [Trait.beyondAscii, /[^\0-\x7f]/],
];
const TRAIT_OF_KIND: Readonly<Record<number, number>> = {
  [Kind.letter]: Trait.letter,
  [Kind.digit]: Trait.digit,
  [Kind.mark]: Trait.mark,
  [Kind.unspaced]: Trait.unspaced,
};
const [FIRST_SURROGATE, LAST_SURROGATE] = [0xd800, 0xdfff];
const knownTraits = new Uint16Array(0x1_0000);

/** The traits of the character that starts at a place within a text. The second half of a surrogate pair has none of note. */
export function traitsAt(text: string, at: number): number {
  return knownTraits[text.charCodeAt(at)] || findTraits(text.codePointAt(at)!);
}

/** False outside the text. */
export function hasTraitAt(text: string, at: number, traits: number): boolean {
  return at >= 0 && at < text.length && (traitsAt(text, at) & traits) !== 0;
}

function findTraits(code: number): number {
  let traits = Trait.known | (TRAIT_OF_KIND[kindOf(code)] ?? 0);
  if (code >= knownTraits.length || (code >= FIRST_SURROGATE && code <= LAST_SURROGATE))
    return traits | Trait.beyondAscii;
  for (const [trait, members] of MEMBERS) if (members.test(String.fromCharCode(code))) traits |= trait;
  return (knownTraits[code] = traits);
}
