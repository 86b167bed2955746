import { defineAugmenter } from "./augmenter.ts";
import { editCount, type EditOptions, RATE_OPTIONS, swapWords, upperCase } from "./edits.ts";
import { editableWords } from "./protect.ts";
import { hasTraitAt, Trait } from "./traits.ts";
import { BRACKETED, type Word } from "./words.ts";

/** Stops that need a space after them; stops that do not; line breaks, and the spaces that end Thai sentences. */
const ENDING = `([.!?…।؟]+["'”’»)]*)|([。！？]+[」』”）]*)|(\\n|[ก-๛] (?=[ก-๛]))`;
/** Most short texts have no ending before their last character, which is quicker to see than their sentences. */
const EARLY_ENDING = /[.!?…।؟。！？\nก-๛]./s;
const ENDINGS = new RegExp(ENDING, "g");
const ENDINGS_AND_PLACEHOLDERS = new RegExp(`${ENDING}|${BRACKETED.source}`, "g");
/** What a full stop may follow within a sentence: titles and the like, initials, and the number of an item. */
const ABBREVIATION = /(?:^|[\s.(])(?:Mrs?|Ms|Dr|Prof|St|Jr|Sr|vs|approx|[a-z])$|^\d+$/i;
const LONGEST_ABBREVIATION = 6;
/** How far back a sentence's end is searched for a negation that reaches it. */
const TAIL = 60;

/**
 * Swaps pairs of whole sentences, by the share `rate` of them. A text of one sentence stays as it is. Only a model that
 * reads across sentences can tell the variants from copies.
 *
 * @example await sentenceShuffle().vary(["It broke. Can you help?"]); // "Can you help? It broke."
 */
export const sentenceShuffle = defineAugmenter<EditOptions, (text: string) => Word[]>({
  name: "sentenceShuffle",
  options: RATE_OPTIONS,
  prepare: ({ options }) => sentenceFinder(options),
  vary: ({ texts, random, options, prepared: sentencesOf }) =>
    texts.map((text, place) => {
      if (!EARLY_ENDING.test(text)) return text;
      const sentences = sentencesOf(text);
      return swapWords(text, sentences, editCount(options.rate, sentences.length), random(place));
    }),
});

function sentenceFinder(options: EditOptions): (text: string) => Word[] {
  const endings = options.protect ? ENDINGS_AND_PLACEHOLDERS : ENDINGS;
  const wordsOf = editableWords(options);
  // Without a stop, "why not" would negate whatever came to follow it.
  const mayEnd = (sentence: string) => {
    const tail = `${sentence.trimEnd().slice(-TAIL)} next`;
    return wordsOf(tail).at(-1)?.end === tail.length;
  };

  return (text) => {
    const sentences: Word[] = [];
    let start = afterSpaces(text, 0);
    const add = (sentence: string) => sentences.push({ text: sentence, start, end: start + sentence.length });
    endings.lastIndex = start;
    for (let match = endings.exec(text); match; match = endings.exec(text)) {
      const end = endings.lastIndex;
      const next = afterSpaces(text, end);
      const isEnd = match[1]
        ? next === text.length || (next > end && !isAbbreviation(text, start, match))
        : match[2] || (match[3] && startsAfresh(text, end, next) && mayEnd(text.slice(start, end)));
      endings.lastIndex = next;
      if (!isEnd) continue;
      add(text.slice(start, end).trimEnd());
      start = next;
    }
    if (sentences.length > 0 && start < text.length && mayEnd(text.slice(start))) add(text.slice(start).trimEnd());
    return sentences;
  };
}

function afterSpaces(text: string, start: number): number {
  let at = start;
  while (hasTraitAt(text, at, Trait.space)) at++;
  return at;
}

function isAbbreviation(text: string, start: number, { 1: stop, index }: RegExpExecArray): boolean {
  return stop === "." && ABBREVIATION.test(text.slice(Math.max(start, index - LONGEST_ABBREVIATION - 1), index));
}

/** A single line break before a small letter only wraps the line. */
function startsAfresh(text: string, end: number, next: number): boolean {
  const first = text.charAt(next);
  return upperCase(first) === first || text.slice(end, next).includes("\n");
}
