// Keeps augmenters off the words on which a label is likeliest to hang.
import { foldWord } from "../preprocess/characters.ts";
import * as option from "../step/option.ts";
import type { Schema } from "../step/read-options.ts";
import { COUNT_OPTIONS } from "../text/options.ts";
import { negationTest } from "./negations.ts";
import { hasTraitAt, Trait } from "./traits.ts";
import { findWords, type Word } from "./words.ts";

export interface ProtectOptions {
  /** Leave negations with what they negate, numbers, addresses and placeholders alone. Default true. */
  readonly protect: boolean;
  /** The words that negate what follows them, besides those that end in "n't". Default: the commonest of many languages. */
  readonly negations: readonly string[];
}

/** Those of other languages that are also English words, such as "sin" and "sans", are omitted. */
const NEGATIONS = Object.freeze(
  `not no never none nor neither nobody nothing nowhere without cannot hardly barely scarcely
  aint arent cant couldnt didnt doesnt dont hadnt hasnt havent isnt shouldnt wasnt werent wont wouldnt
  nicht nichts nie niemals niemand nirgends ohne weder kein keine keinem keinen keiner keines keins keinerlei
  niet niets nooit geen zonder ikke inte icke aldrig aldri ingen inget intet uden uten utan
  ne pas non jamais rien aucun aucune ni nunca jamás nada nadie ningún ninguna ninguno tampoco
  não nem sem nenhum nenhuma ninguém mai niente nessun nessuna nessuno senza nu niciodată fără
  nigdy bez není nikdy nije ei soha değil yok hiç tidak bukan belum jangan không chưa
  не нет ни لا لم لن ليس नहीं मत न 不 没 沒 无 無 未 ない なかっ ません ไม่`.split(/\s+/),
);
/** A negation reaches across these: in "not a very good idea" it is "good" that is negated. */
const FILLERS = new Set("a an the any at all to be been so too very really quite even yet longer".split(" "));
/** Mail addresses and mentions; links and paths; hosts and file names; [NAME], {name}, <name>, __NAME__, %s and &amp;. */
const ADDRESS_OR_PLACEHOLDER = /@|:\/\/|^~?\/|\\|\w\.[a-z]{2}|[[\]{}<>]|^__|^%[a-z]|&\w+;/i;

export const PROTECT_OPTIONS: Schema<ProtectOptions> = {
  protect: option.flag(true),
  negations: { ...COUNT_OPTIONS.stopWords, fallback: NEGATIONS },
};

/** A function that gives the words of a text that may be edited. */
export function editableWords({ protect, negations }: ProtectOptions): (text: string) => Word[] {
  if (!protect) return findWords;
  const negates = negationTest(negations);
  return (text) => {
    const editable: Word[] = [];
    let isNegationOpen = false;
    let numberEnd = -1;
    for (const word of findWords(text)) {
      const { traits, start, end } = word;
      const isNegation = negates(word, text);
      // What touches a number is its unit, and keeps it from the next one: 3月5日.
      const isLiteral =
        (traits & Trait.digit) !== 0 ||
        start === numberEnd ||
        ((traits & Trait.sign) !== 0 && ADDRESS_OR_PLACEHOLDER.test(word.text));
      if (traits & Trait.digit) numberEnd = end;
      if (!(isNegation || isNegationOpen || isLiteral)) editable.push(word);
      else isNegationOpen = (isNegation || (isNegationOpen && (isLiteral || isFiller(word)))) && runsOn(text, end);
    }
    return editable;
  };
}

function isFiller({ text }: Word): boolean {
  return FILLERS.has(foldWord(text));
}

/** Punctuation ends a negation's reach: "No, it works". */
function runsOn(text: string, end: number): boolean {
  return hasTraitAt(text, end, Trait.space) || !hasTraitAt(text, end, Trait.punctuation | Trait.gap);
}
