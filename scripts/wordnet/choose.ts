// Decides which of WordNet's synonyms can stand in for a word whose meaning in the text is unknown.
import { sum } from "../../src/data/arrays.ts";
import { ENGLISH_FUNCTION_WORDS, ENGLISH_NUMBER_WORDS } from "../../src/text/english-words.ts";
import type { Part, Sense, WordNet } from "./read.ts";

export interface Entry {
  readonly lemma: string;
  readonly part: Part;
  /** How common the lemma is in this part of speech. */
  readonly weight: number;
  readonly synonyms: readonly string[];
}

/** The share of a word's uses that a meaning must have for the word to be read in it. */
const LEAST_SHARE = 0.33;
/** A synonym that was tagged this often in a meaning is established in it. */
const ESTABLISHED = 3;
/** The least chance that both words are read in the same meaning, for established synonyms and for others. */
const LEAST_AGREEMENT = { established: 0.11, other: 0.4 };
/** Another synonym is obscure if the glosses use it less often than this, or so many times less than the original. */
const [LEAST_USES, MOST_TIMES_RARER] = [4, 12];
export const FUNCTION_WORDS: ReadonlySet<string> = new Set([...ENGLISH_FUNCTION_WORDS, ...ENGLISH_NUMBER_WORDS]);
/** Words whose commonest meaning in WordNet's tagged corpus misleads today: there, to withdraw is to retreat. */
const MISLEADING = new Set(
  "account clip deposit essay expire hose minor mortal move necessitate soul transfer withdraw".split(" "),
);

export function chooseSynonyms({ senses, uses }: WordNet): Entry[] {
  const groups = new Map<string, Sense[]>();
  const keyOf = ({ lemma, part }: Sense) => `${lemma}/${part}`;
  for (const sense of senses) {
    const key = keyOf(sense);
    groups.set(key, [...(groups.get(key) ?? []), sense]);
  }
  const offensive = new Set(senses.filter((sense) => sense.isOffensive).map((sense) => sense.lemma));

  // A few tags prove little, so each meaning starts with some weight, and an earlier one with more.
  const weightOf = ({ count, rank }: Sense) => count + 0.5 + 0.5 / rank;
  const totalOf = (group: Sense[]) => sum(group.map(weightOf));
  const shareOf = (sense: Sense) => weightOf(sense) / totalOf(groups.get(keyOf(sense))!);
  const usesOf = ({ lemma }: Sense) => uses.get(lemma) ?? 0;
  const isPlain = ({ lemma, isMarked, isOffensive }: Sense) =>
    /^[a-z][a-z-]{2,}$/.test(lemma) &&
    !isMarked &&
    !isOffensive &&
    !FUNCTION_WORDS.has(lemma) &&
    !MISLEADING.has(lemma);

  const isFamiliar = (synonym: Sense, original: Sense) => {
    const agreement = shareOf(original) * shareOf(synonym);
    if (synonym.count >= ESTABLISHED) return agreement >= LEAST_AGREEMENT.established && usesOf(synonym) >= LEAST_USES;
    return (
      agreement >= LEAST_AGREEMENT.other && usesOf(synonym) >= Math.max(LEAST_USES, usesOf(original) / MOST_TIMES_RARER)
    );
  };
  const fits = (synonym: Sense, original: Sense) =>
    stemOf(synonym) !== stemOf(original) &&
    isPlain(synonym) &&
    !offensive.has(synonym.lemma) &&
    isFamiliar(synonym, original) &&
    (synonym.part !== "verb" || synonym.frames.some((frame) => original.frames.includes(frame)));

  return Array.from(groups.values(), (group) => {
    const common = group.filter((sense) => isPlain(sense) && shareOf(sense) >= LEAST_SHARE);
    const synonyms = common.flatMap((sense) => sense.synset.filter((other) => fits(other, sense)));
    const [{ lemma, part }] = group;
    return { lemma, part, weight: totalOf(group), synonyms: [...new Set(synonyms.map((sense) => sense.lemma))] };
  });
}

/** Equal for mere variants, which seldom fit each other's place: "load" and "loading", "quick" and "quickly". */
function stemOf({ lemma }: Sense): string {
  return lemma.replace(/-|(e|ing|e?ly)$/g, "");
}
