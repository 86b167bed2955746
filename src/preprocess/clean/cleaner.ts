import { RarefitError, show } from "../../data/errors.ts";
import { foldWord, Kind, kindOf, lowerCase, widthOf } from "../characters.ts";
import type { CleanTextOptions } from "./options.ts";

const APOSTROPHE = 0x27;
const CURLY_APOSTROPHE = 0x2019;
/** Bounds the memory that a stream of unique words can take. */
const MAX_REMEMBERED_WORDS = 500_000;

/** A function that cleans one text. It remembers words, so that each is lemmatised once. */
export function textCleaner(options: CleanTextOptions): (text: string) => string {
  const { removeSpecialCharacters, removeDigits } = options;
  const cleanWord = wordCleaner(options);
  const digitKind = removeDigits ? Kind.digit : Kind.letter;

  return (given) => {
    const text = given.normalize("NFC");
    const pieces: string[] = [];
    let [afterSpace, afterRemoval, afterWord] = [false, false, false];
    for (let start = 0, end = 0; start < text.length; start = end) {
      const code = text.codePointAt(start)!;
      const found = kindOf(code);
      if (found === Kind.space) {
        afterSpace = true;
        end = start + 1;
        continue;
      }
      const kind = found === Kind.digit ? digitKind : found;
      const isWord = kind === Kind.letter || kind === Kind.unspaced;
      end = kind === Kind.letter ? endOfWord(text, start, digitKind) : endOfMarks(text, start + widthOf(code));
      const isRemoved = !isWord && (kind === Kind.digit || removeSpecialCharacters);
      const piece = isRemoved ? "" : isWord ? cleanWord(text.slice(start, end)) : text.slice(start, end);
      if (piece === "") {
        afterRemoval = true;
        continue;
      }
      // Without a space in place of what went, "fire/smoke" would become one word.
      if (pieces.length > 0 && (afterSpace || (afterRemoval && afterWord && isWord))) pieces.push(" ");
      pieces.push(piece);
      afterSpace = afterRemoval = false;
      afterWord = isWord;
    }
    return pieces.join("");
  };
}

/** An apostrophe between letters is part of the word, or "isn't" would lose its "not". */
function endOfWord(text: string, start: number, digitKind: number): number {
  let end = start;
  while (end < text.length) {
    const code = text.codePointAt(end)!;
    const kind = kindOf(code);
    const belongs =
      kind === Kind.letter ||
      kind === Kind.mark ||
      (kind === Kind.digit && digitKind === Kind.letter) ||
      ((code === APOSTROPHE || code === CURLY_APOSTROPHE) && kindOf(text.codePointAt(end + 1) ?? 0) === Kind.letter);
    if (!belongs) break;
    end += widthOf(code);
  }
  return end;
}

function endOfMarks(text: string, start: number): number {
  let end = start;
  while (end < text.length && kindOf(text.codePointAt(end)!) === Kind.mark) end += widthOf(text.codePointAt(end)!);
  return end;
}

/** Gives "" for a word that is dropped. */
function wordCleaner({ lowercase, stopWords, lemmatizer }: CleanTextOptions): (word: string) => string {
  const dropped = new Set(stopWords.map(foldWord));
  const remembered = new Map<string, string>();

  function clean(given: string): string {
    if (dropped.has(foldWord(given))) return "";
    const word = (lowercase ? lowerCase(given) : given).replaceAll("’", "'");
    const lemma: unknown = lemmatizer ? lemmatizer(word) : word;
    if (typeof lemma === "string") return lemma;
    throw new RarefitError(
      "INVALID_OPTION",
      `cleanText: lemmatizer must return a string, but returned ${show(lemma)} for ${show(word)}. Return a word that has no lemma as it is.`,
    );
  }

  return (word) => {
    let cleaned = remembered.get(word);
    if (cleaned !== undefined) return cleaned;
    if (remembered.size === MAX_REMEMBERED_WORDS) remembered.clear();
    remembered.set(word, (cleaned = clean(word)));
    return cleaned;
  };
}
