// Carries numbers, addresses and placeholders through a translation, which would reformat or translate them.
import { editableWords } from "../augment/protect.ts";
import { findWords, replaceWords, type Word } from "../augment/words.ts";
import { foldWord } from "../preprocess/characters.ts";

export interface Masked {
  /** With X1, X2 and so on, which translators copy as they would a name. */
  readonly text: string;
  /** Puts the originals back. Undefined if a stand-in was lost, repeated or made up. */
  readonly restore: (translated: string) => string | undefined;
}

const STAND_IN = /X(\d+)/gi;
/** Many models have no tokens for emoji. */
const EMOJI = /(?<!\S)[\u2600-\u27bf\u{1f000}-\u{1faff}](?:[\u2600-\u27bf\u{1f000}-\u{1faff}]|\ufe0f|\u200d)*(?!\S)/gu;

const editable = editableWords({ protect: true, negations: [] });

/** On its own, a word is protected only as a number, an address or a placeholder, or for ending in "n't". */
function isLiteral({ text }: Word): boolean {
  return editable(text).length === 0 && !foldWord(text).endsWith("n't");
}

export function maskLiterals(sentence: string): Masked {
  const words = findWords(sentence).filter(isLiteral);
  const emoji = Array.from(sentence.matchAll(EMOJI), ({ 0: text, index }) => ({
    text,
    start: index,
    end: index + text.length,
  })).filter(({ start }) => !words.some((word) => word.start <= start && start < word.end));
  const literals = [...words, ...emoji].toSorted((a, b) => a.start - b.start);
  return {
    text: replaceWords(sentence, literals, (place) => `X${place + 1}`),
    restore(translated) {
      const found = Array.from(translated.matchAll(STAND_IN), (match) => Number(match[1])).toSorted((a, b) => a - b);
      if (found.length !== literals.length || found.some((number, place) => number !== place + 1)) return undefined;
      return translated.replace(STAND_IN, (_, number: string) => literals[Number(number) - 1].text);
    },
  };
}
