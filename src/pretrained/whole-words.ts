// Picks, from all that a masked language model proposes, a word that may stand in a text.
import { editableWords } from "../augment/protect.ts";
import { Trait, traitsAt } from "../augment/traits.ts";
import { hasCharacter } from "../augment/words.ts";
import { drawByWeight, type Random } from "../data/random.ts";
import { foldWord, Kind } from "../preprocess/characters.ts";
import { portableMath } from "../wasm/math.ts";
import type { Loaded } from "./load.ts";
import { tokensOf } from "./tokens.ts";

/** Tokenizers cut "we'll" and "didn't" at the apostrophe, and so take their parts for words. */
const CONTRACTION_PART = /^(?:ll|ve|re|don|ain|(?:is|are|was|were|has|have|had|do|does|did|could|should|would)n)$/i;
/** Tokens for each letter, from which a word is as good as spelled out. */
const SPELLED = 0.75;
const LETTERS: readonly number[] = [Kind.letter, Kind.mark, Kind.unspaced];

/** A token's word, or "" if it is a piece of one, a lone letter, punctuation, a number or a negation. */
export type WordOfToken = (id: number) => string;

export function isUnspaced(word: string): boolean {
  return (traitsAt(word, 0) & Trait.unspaced) !== 0;
}

export function wholeWords(loaded: Loaded, negations: readonly string[]): WordOfToken {
  const unprotected = editableWords({ protect: true, negations });
  const known = new Map<number, string>();
  function isWhole(word: string, id: number): boolean {
    if (word === "" || hasCharacter(word, (kind) => !LETTERS.includes(kind))) return false;
    if (CONTRACTION_PART.test(word) || unprotected(word).length === 0) return false;
    // However a vocabulary marks its pieces, a whole word is what the word becomes after a space.
    return isUnspaced(word) || (word.length > 1 && tokensOf(loaded, `a ${word}`).at(-1) === id);
  }
  return (id) => {
    if (!known.has(id)) {
      const word = loaded.tokenizer.decode([id]).trim();
      known.set(id, isWhole(word, id) ? word : "");
    }
    return known.get(id)!;
  };
}

/** One of the `topK` likeliest tokens that are allowed, drawn by its probability. */
export function drawToken(
  logits: Float32Array,
  topK: number,
  isAllowed: (id: number) => boolean,
  random: Random,
): number | undefined {
  const best: number[] = [];
  for (let id = 0, least = -Infinity; id < logits.length; id++) {
    if (!(logits[id] > least && isAllowed(id))) continue;
    best.splice(best.findLastIndex((other) => logits[other] >= logits[id]) + 1, 0, id);
    if (best.length > topK) best.pop();
    if (best.length === topK) least = logits[best[topK - 1]];
  }
  if (best.length === 0) return undefined;
  const { exp } = portableMath();
  const weights = best.map((id) => exp(logits[id] - logits[best[0]]));
  return best[drawByWeight(weights, 1, random)[0]];
}

/** Without case and accents, which uncased models drop: "cafe" is no variant of "Café". */
export function plainWord(word: string): string {
  return foldWord(word)
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "");
}

/** Whether the model knows a word's script. If not, the word is an unknown token or is spelled letter by letter. */
export function isReadable(loaded: Loaded, word: string): boolean {
  if (!/[^\0-\x7f]/.test(word)) return true;
  const ids = tokensOf(loaded, word);
  // Unspaced scripts take a token for each character anyway, and perhaps one for the word's start.
  const isSpelled = isUnspaced(word) ? ids.length > word.length + 1 : ids.length >= SPELLED * Math.max(2, word.length);
  return !isSpelled && !ids.includes(loaded.tokenizer.unk_token_id);
}
