// Looks words up in the table that scripts/build-wordnet.ts compiles from WordNet.
import type { Word } from "../augment/words.ts";
import { fitAfter, isCapitalized, wordAfter, wordBefore } from "./context.ts";
import { COMPOUNDS, WORDS } from "./generated/wordnet.ts";

/** One way to read a word: "left" is an adjective, a past tense or a participle. */
interface Reading {
  /** A Penn Treebank tag. */
  readonly tag: string;
  /** How common the reading is. */
  readonly weight: number;
  /** In the same inflection. */
  readonly synonyms: readonly string[];
}

const NONE: readonly string[] = [];
/** A reading is ruled out if another is this many times as likely. */
const DECISIVE = 3;
/** Shorter words in capitals are taken for abbreviations: "PIN", "US". */
const SHORTEST_SHOUT = 4;
/** With one of these a verb means something else: "top up", "find out". */
const PARTICLES = new Set(["up", "out", "off", "down", "back", "away", "over", "through", "to"]);
const SENTENCE_END = /(^|[.!?:\n])[\s"'“‘(*-]*$/;
const LOOK_BACK = 8;

let entries: Map<string, string | readonly Reading[]> | undefined;
let compounds: Set<string> | undefined;

/** Entries are indexed at the first call, and each is parsed when it is first met. */
function readingsOf(word: string): readonly Reading[] | undefined {
  entries ??= new Map(WORDS.split(";").map((line) => [line.slice(0, line.indexOf(":")), line]));
  const entry = entries.get(word);
  if (typeof entry !== "string") return entry;
  const readings = entry
    .slice(word.length + 1)
    .split(",")
    .map((cell) => {
      const [tag, weight, ...synonyms] = cell.split(" ");
      return { tag, weight: Number(weight), synonyms };
    });
  entries.set(word, readings);
  return readings;
}

/** The synonyms, in lower case, that suit every likely reading of a word where it stands. */
export function synonymsInText(text: string, word: Word): readonly string[] {
  const small = word.text.toLowerCase();
  const readings = readingsOf(small);
  if (!readings || (small !== word.text && isName(text, word))) return NONE;
  const before = wordBefore(text, word.start).toLowerCase();
  const after = wordAfter(text, word.end).toLowerCase();
  if (isCompound(before, small) || isCompound(small, after)) return NONE;

  const scores = readings.map(({ tag, weight }) => weight * fitAfter(before, tag));
  const best = Math.max(...scores);
  const [first, ...others] = readings.filter((_, place) => scores[place] * DECISIVE > best);
  if (first.tag.startsWith("V") && PARTICLES.has(after)) return NONE;
  if (others.length === 0) return first.synonyms;
  return first.synonyms.filter((synonym) => others.every(({ synonyms }) => synonyms.includes(synonym)));
}

function isName(text: string, { text: word, start, end }: Word): boolean {
  if (word === word.toUpperCase()) return word.length < SHORTEST_SHOUT;
  const opensSentence = SENTENCE_END.test(
    start > LOOK_BACK ? `x${text.slice(start - LOOK_BACK, start)}` : text.slice(0, start),
  );
  return !opensSentence || !isCapitalized(word) || isCapitalized(wordAfter(text, end));
}

function isCompound(first: string, second: string): boolean {
  compounds ??= new Set(COMPOUNDS.split(";"));
  const pair = `${first} ${second}`;
  return compounds.has(pair) || (second.endsWith("s") && compounds.has(pair.slice(0, -1)));
}
