// Translation models are trained on single sentences, and drop some when they get several.
import { findWords, replaceWords, type Word } from "../augment/words.ts";
import type { Texts } from "../data/input.ts";
import { type Random, randomStream } from "../data/random.ts";

export interface Sentence {
  readonly text: string;
  readonly random?: Random;
}

/** Longer sentences are split, so that each piece fits a model's 512 tokens in any script. */
const LONGEST = 400;
/** A line break, or closing punctuation unless a small letter or a digit goes on, or it ends a title or an initial. */
const END =
  /\n|[。！？।]+["”」』）]*|(?:[!?؟]|(?<!\b(?:Mrs?|Ms|Dr|Prof|St|[A-Z]))\.)["'”’)]{0,3}(?=\s{1,9}[^\sa-z\d])/g;

/** The stretches of a text that hold words, without the space around them. */
export function findPieces(text: string): Word[] {
  const ends = [...Array.from(text.matchAll(END), (match) => match.index + match[0].length), text.length];
  const pieces: Word[] = [];
  let start = 0;
  for (const end of ends) {
    while (start < end) {
      const piece = end - start > LONGEST ? opening(text.slice(start, start + LONGEST)) : text.slice(start, end);
      const [trimmed, from] = [piece.trim(), start + piece.length - piece.trimStart().length];
      if (findWords(trimmed).length > 0) pieces.push({ text: trimmed, start: from, end: from + trimmed.length });
      start += piece.length;
    }
  }
  return pieces;
}

/** A stretch up to its last clause, else up to its last word, else up to its last whole character. */
function opening(stretch: string): string {
  const clause = /^.{100,}(?:[,;:]\s|[，、；])/s.exec(stretch)?.[0];
  return clause ?? stretch.slice(0, findWords(stretch).at(-1)?.start || undefined).replace(/[\ud800-\udbff]$/, "");
}

/** The texts with their sentences replaced, in one call for all of them. A text that lacks one is undefined. */
export async function bySentence(
  texts: Texts,
  random: ((place: number) => Random) | undefined,
  replace: (sentences: readonly Sentence[]) => Promise<readonly (string | undefined)[]>,
): Promise<(string | undefined)[]> {
  const pieces = texts.map(findPieces);
  const replaced = await replace(
    pieces.flatMap((own, place) =>
      own.map(({ text }, index) => ({ text, random: random && randomStream(random(place)(index)) })),
    ),
  );
  let done = 0;
  return texts.map((text, place) => {
    const own = replaced.slice(done, (done += pieces[place].length));
    if (own.includes(undefined)) return undefined;
    // Chinese and Japanese set no space between sentences, which other scripts need.
    const isGlued = (index: number) => pieces[place][index].end === pieces[place][index + 1]?.start;
    return replaceWords(text, pieces[place], (index) =>
      isGlued(index) && !/[。！？，、；」』）]$/.test(own[index]!) ? `${own[index]} ` : own[index]!,
    );
  });
}
