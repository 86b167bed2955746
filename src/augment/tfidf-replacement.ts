// After Xie et al., "Unsupervised Data Augmentation for Consistency Training" (2020).
import { lowestScoring, range } from "../data/arrays.ts";
import { type Random, substream } from "../data/random.ts";
import { foldWord } from "../preprocess/characters.ts";
import { portableMath } from "../wasm/math.ts";
import { type EditOptions, matchCase, RATE_OPTIONS } from "./edits.ts";
import { defineRule, type RuleCall } from "./rule.ts";
import { replaceWords, type Word } from "./words.ts";

/** Keeps a chance for words that all weigh the same, as in a corpus of one text. */
const LEAST_WEIGHT = 1e-6;

interface Lexicon {
  readonly ids: ReadonlyMap<string, number>;
  readonly terms: readonly string[];
  /** One more than there are terms: the last is for words that the corpus lacks. */
  readonly idf: Float64Array;
  /** Running totals of the terms' chances to be a replacement, from 0. */
  readonly totals: Float64Array;
}

/**
 * Replaces the words that say least about a text, by TF-IDF, with other common words of the training texts.
 *
 * @example await augment(tfidfReplacement()).resample(texts, labels); // "my card is lost" may give "the card is lost"
 */
export const tfidfReplacement = defineRule<EditOptions>({
  name: "tfidfReplacement",
  options: RATE_OPTIONS,
  async edit(call) {
    const { ids, terms, idf, totals } = await learnLexicon(call);
    return (text, words, count, random) => {
      const termOf = words.map((word) => ids.get(foldWord(word.text)) ?? terms.length);
      const places = uninformativePlaces(termOf, idf, count, random);
      const chosen = Array.from(places, (place): Word => words[place]);
      return replaceWords(text, chosen, (edit) => {
        const other = drawOther(totals, termOf[places[edit]], substream(random, ~edit)(0));
        return other === undefined ? chosen[edit].text : matchCase(chosen[edit].text, terms[other]);
      });
    };
  },
});

/** Counts the words that edits see. The vectorizers' terms are others: they cut "isn't" and drop "a". */
async function learnLexicon({ corpus: { texts }, job, wordsOf }: RuleCall<EditOptions>): Promise<Lexicon> {
  const ids = new Map<string, number>();
  const textCounts: number[] = [];
  const lastRows: number[] = [];
  await job.inRanges("counting words", texts.length, (start, end) => {
    for (let row = start; row < end; row++) {
      for (const word of wordsOf(texts[row])) {
        const term = foldWord(word.text);
        const id = ids.get(term) ?? ids.size;
        if (id === ids.size) ids.set(term, id);
        if (lastRows[id] !== row) textCounts[id] = (textCounts[id] ?? 0) + 1;
        lastRows[id] = row;
      }
    }
  });

  const { log } = portableMath();
  const idf = Float64Array.from([...textCounts, 0], (count) => log((1 + texts.length) / (1 + count)));
  const totals = new Float64Array(idf.length);
  // The paper draws nearly evenly from all words, and so mostly rare ones, which may be another class's keywords.
  for (const [id, count] of textCounts.entries()) totals[id + 1] = totals[id] + count * (log(count) + LEAST_WEIGHT);
  return { ids, terms: [...ids.keys()], idf, totals };
}

/** `count` places, each the likelier the further its TF-IDF lies below the text's highest. */
function uninformativePlaces(termOf: readonly number[], idf: Float64Array, count: number, random: Random): Int32Array {
  const scores = new Map<number, number>();
  let highest = 0;
  for (const term of termOf) {
    const score = (term < idf.length - 1 ? (scores.get(term) ?? 0) : 0) + idf[term];
    scores.set(term, score);
    highest = Math.max(highest, score);
  }
  const turns = new Float64Array(termOf.length);
  for (let place = 0; place < turns.length; place++)
    turns[place] = random(place) / (highest - scores.get(termOf[place])! + LEAST_WEIGHT);
  return lowestScoring(range(turns.length), turns, count);
}

/** The term at `chance` of the way through the totals, with `term` left out. Undefined if there is no other. */
function drawOther(totals: Float64Array, term: number, chance: number): number | undefined {
  const count = totals.length - 1;
  const own = term < count ? totals[term + 1] - totals[term] : 0;
  if (count === (term < count ? 1 : 0)) return undefined;
  let target = chance * (totals[count] - own);
  if (target >= totals[term]) target += own;
  let [low, high] = [0, count - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (totals[middle + 1] > target) high = middle;
    else low = middle + 1;
  }
  return low;
}
