// The edits of Wei and Zou's "EDA" (2019) that need no thesaurus, and Karimi, Rossi and Prati's "AEDA" (2021).
import type { Label } from "../data/labels.ts";
import { randomBelow } from "../data/random.ts";
import * as option from "../step/option.ts";
import { chooseOne, deleteWords, type EditOptions, insertWords, RATE_OPTIONS, swapWords } from "./edits.ts";
import { defineRule, type RuleCall } from "./rule.ts";

/**
 * Swaps pairs of words. Only a model that reads word order can tell the variants from copies.
 *
 * @example await randomSwap().vary(["my card is lost"]); // such as "my lost is card"
 */
export const randomSwap = defineRule<EditOptions>({ name: "randomSwap", options: RATE_OPTIONS, edit: () => swapWords });

/**
 * Deletes words, but never all of them.
 *
 * @example await randomDeletion().vary(["my card is lost"]); // such as "my card lost"
 */
export const randomDeletion = defineRule<EditOptions>({
  name: "randomDeletion",
  options: RATE_OPTIONS,
  edit: () => deleteWords,
});

/**
 * Inserts words from the training texts of the same class, or from the text itself where there are no labels.
 *
 * @example await augment(randomInsertion({ rate: 0.2 })).resample(texts, labels);
 */
export const randomInsertion = defineRule<EditOptions>({
  name: "randomInsertion",
  options: RATE_OPTIONS,
  async edit(call) {
    const wordsOfClass = await wordsByClass(call);
    return (text, words, count, random, label) => {
      const pool = wordsOfClass.get(label);
      if (!pool?.length && words.length === 0) return text;
      return insertWords(text, words, count, random, (own) =>
        pool?.length ? chooseOne(pool, own) : chooseOne(words, own).text,
      );
    };
  },
});

/** Each class's unprotected words, as often as they occur. */
async function wordsByClass({
  corpus,
  job,
  wordsOf,
}: RuleCall<EditOptions>): Promise<Map<Label | undefined, string[]>> {
  const { texts, labels } = corpus;
  const pools = new Map<Label | undefined, string[]>();
  if (!labels) return pools;
  await job.inRanges("collecting words", texts.length, (start, end) => {
    for (let row = start; row < end; row++) {
      const pool = pools.get(labels[row]) ?? [];
      pools.set(labels[row], pool);
      for (const word of wordsOf(texts[row])) pool.push(word.text);
    }
  });
  return pools;
}

const MARKS = ".;?:!,";

/**
 * Inserts punctuation marks between words, from one up to a third as many as words. Only a model that reads punctuation can tell the variants from copies.
 *
 * @example await aeda().vary(["my card is lost"]); // such as "my card ; is lost"
 */
export const aeda = defineRule<EditOptions>({
  name: "aeda",
  options: { ...RATE_OPTIONS, rate: option.share(1 / 3) },
  edit: () => (text, words, most, random) =>
    insertWords(text, words, 1 + randomBelow(random, words.length + 1, most), random, (own) => chooseOne(MARKS, own)),
});
