import { indicesWhere } from "../data/arrays.ts";
import { RarefitError, show } from "../data/errors.ts";
import { foldWord, Kind, kindOf } from "../preprocess/characters.ts";

/** The form in which texts and keywords are compared. */
export function foldText(text: string): string {
  return foldWord(text).replace(/\s{2,}|[^\S ]/g, " ");
}

interface Term {
  readonly text: string;
  readonly hasAnyEnding: boolean;
  lastRow: number;
}

/** For each of the folded texts, how many different keywords it holds as whole words. */
export function countHits(folded: readonly string[], keywords: readonly string[]): Int32Array {
  const terms = new Map<string, Term[]>();
  for (const keyword of new Set(keywords.map((word) => foldText(word).trim()))) {
    const text = keyword.replace(/\*$/, "");
    if (text === "")
      throw new RarefitError(
        "INVALID_OPTION",
        `A keyword must hold a word, but one is ${show(keyword)}. Leave it out.`,
      );
    if (!terms.has(text[0])) terms.set(text[0], []);
    terms.get(text[0])!.push({ text, hasAnyEnding: text !== keyword, lastRow: -1 });
  }
  const hits = new Int32Array(folded.length);
  if (terms.size === 0) return hits;

  // One pass finds where any term may start, however long the dictionary is.
  const escaped = [...terms.values()].flat().map(({ text }) => text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  const starts = new RegExp(escaped.join("|"), "g");
  for (const [row, text] of folded.entries()) {
    for (let match = starts.exec(text); match; match = starts.exec(text)) {
      const start = match.index;
      starts.lastIndex = start + 1;
      if (isInsideWord(text, start)) continue;
      for (const term of terms.get(text[start])!) {
        if (term.lastRow === row || !text.startsWith(term.text, start)) continue;
        if (!term.hasAnyEnding && isInsideWord(text, start + term.text.length)) continue;
        term.lastRow = row;
        hits[row]++;
      }
    }
  }
  return hits;
}

/** The rows that have a hit, those with most first. */
export function rowsByHits(hits: Int32Array): Int32Array {
  return indicesWhere(hits.length, (row) => hits[row] > 0).toSorted((a, b) => hits[b] - hits[a] || a - b);
}

/** Scripts that are written without spaces have a boundary after every character. */
function isInsideWord(text: string, place: number): boolean {
  return place > 0 && place < text.length && isWordUnit(text, place - 1) && isWordUnit(text, place);
}

function isWordUnit(text: string, place: number): boolean {
  const isSecondHalf = place > 0 && text.codePointAt(place - 1)! > 0xffff;
  const kind = kindOf(text.codePointAt(isSecondHalf ? place - 1 : place)!);
  return kind === Kind.letter || kind === Kind.digit || kind === Kind.mark;
}
