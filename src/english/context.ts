// What the words beside an English word say about it.
import type { Replacement } from "../augment/synonyms/replace.ts";

const isLetter = (code: number) => ((code | 32) >= 97 && (code | 32) <= 122) || code === 39 || code === 0x2019;

/** The word that a single space parts from a position, or "". */
export function wordBefore(text: string, start: number): string {
  if (text[start - 1] !== " ") return "";
  let first = start - 1;
  while (isLetter(text.charCodeAt(first - 1))) first--;
  return text.slice(first, start - 1);
}

export function wordAfter(text: string, end: number): string {
  if (text[end] !== " ") return "";
  let last = end + 1;
  while (isLetter(text.charCodeAt(last))) last++;
  return text.slice(end + 1, last);
}

export const isCapitalized = (word: string): boolean => /^[A-Z][a-z]/.test(word);

/** Words, and the factor by which each makes the next word's tags likelier. */
const CUES: readonly (readonly [string, Readonly<Record<string, number>>])[] = [
  [
    "a an the my your his its our their another any no every each",
    { VB: 0.001, VBZ: 0.001, VBD: 0.001, VBG: 0.1, RB: 0.1 },
  ],
  ["of in on at for with from by about into", { VB: 0.001, VBZ: 0.001, VBD: 0.001 }],
  ["to", { VB: 10, VBZ: 0.001, VBD: 0.001 }],
  ["i you we they he she who", { VB: 100, VBZ: 100, VBD: 100 }],
  ["can could will would shall should may might must please do does did", { VB: 100 }],
  ["has have had having i've we've you've they've", { VBN: 100, VB: 0.001, VBD: 0.001 }],
  ["am is are was were be been being get gets got i'm it's", { VBN: 10, VBG: 10, JJ: 10, VB: 0.001, VBD: 0.001 }],
];
const FACTORS = /* @__PURE__ */ factorsByWord();

function factorsByWord(): Map<string, Readonly<Record<string, number>>> {
  return new Map(CUES.flatMap(([words, factors]) => words.split(" ").map((word) => [word, factors] as const)));
}

/** How much likelier a word in lower case makes it that the next one has a tag. */
export function fitAfter(word: string, tag: string): number {
  return FACTORS.get(word.replace("’", "'"))?.[tag] ?? 1;
}

const VOWEL_SOUND =
  /^(?!eu|ewe|one\b|one-|once|u[bfklrstv][aeiou]|uni(?![mnd])|unanim|unidir)([aeiou]|hour|heir|hono|honest)/i;

/** "a" or "an", whichever goes before a word, in the case of the article that stood there. */
function articleFor(word: string, article: string): string {
  if (!VOWEL_SOUND.test(word)) return article[0];
  return article[0] + (article[1] ?? (article === "A" && word === word.toUpperCase() ? "N" : "n"));
}

/** The indefinite article before a position, or "". Within a sentence, a lone capital is a name: "vitamin A". */
function articleBefore(text: string, start: number): string {
  const word = wordBefore(text, start);
  const first = start - word.length - 1;
  if (!/^an?$/i.test(word) || /[^\s"“(]/.test(text.charAt(first - 1))) return "";
  return word === "A" && /[a-z]/.test(wordBefore(text, first)) ? "" : word;
}

/** The replacement, reaching back over an article before it so that the two agree. */
export function withArticle(text: string, replacement: Replacement): Replacement {
  const { start, end, synonym } = replacement;
  const article = articleBefore(text, start);
  if (article === "") return replacement;
  const first = start - article.length - 1;
  return { text: text.slice(first, end), start: first, end, synonym: `${articleFor(synonym, article)} ${synonym}` };
}
