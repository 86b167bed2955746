// The least stretches of text that an edit may not cut. Intl.Segmenter would differ between engines.
import { widthOf } from "../preprocess/characters.ts";
import { Trait, traitsAt } from "./traits.ts";

/** Joiners, the viramas that stack consonants, and the Thai and Lao vowels that are written before their consonant. */
const BINDS_NEXT = /\u200d|\u094d|\u09cd|\u0acd|\u0b4d|\u0c4d|\u0d4d|\u1039|\u17d2|[เ-ไເ-ໄ]/;
/** Joiners, the Thai and Lao vowels that follow their consonant, small kana, and signs of length and repetition. */
const BINDS_PREVIOUS = /\u200c|\u200d|[ะาำๅๆະາຳぁぃぅぇぉっゃゅょァィゥェォッャュョー々]/;

/** Where the character at `start` ends, with its marks and what else cannot stand without it. At most `limit`. */
export function clusterEnd(text: string, start: number, limit: number): number {
  for (let last = start; ;) {
    const next = last + widthOf(text.codePointAt(last)!);
    if (next >= limit) return limit;
    const traits = traitsAt(text, next);
    if (!(traits & Trait.beyondAscii)) return next;
    const isLetter = traits & (Trait.letter | Trait.unspaced);
    if (!(traits & Trait.mark || BINDS_PREVIOUS.test(text[next]) || (isLetter && BINDS_NEXT.test(text[last]))))
      return next;
    last = next;
  }
}
