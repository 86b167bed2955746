import assert from "node:assert/strict";
import * as rarefit from "rarefit";
import { sum } from "../../src/data/arrays.ts";
import { RULES } from "../../test/support/rules.ts";
import { TEXTS, withData } from "../data.ts";
import { contest, type Group, type Job } from "../job.ts";

const RATE = 0.1;
/** TfIdfAug goes through its whole vocabulary for each word that it replaces, so it gets fewer texts. */
const SIZES: Record<string, { most: number; tfidf: number }> = {
  banking77: { most: 5000, tfidf: 1000 },
  Jigsaw: { most: 2000, tfidf: 50 },
};

const withoutSpaces = (texts: readonly string[]) => texts.map((text) => text.replaceAll(/\s/g, ""));
const lengthOf = (texts: readonly string[]) => sum(texts.map((text) => text.length));

function job(set: string, name: (typeof RULES)[number]): Job {
  const { most, tfidf } = SIZES[set];
  const size = name === "tfidfReplacement" ? tfidf : most;
  return {
    name: `${name}, ${size.toLocaleString("en")} texts of ${set}`,
    prepare() {
      const { X, y } = TEXTS[set]();
      const corpus = { texts: X.slice(0, most), labels: y.slice(0, most) };
      const [texts, labels] = [X.slice(0, size), y.slice(0, size)];
      // Neither side is timed while it learns from the corpus: the augmenter keeps that from its first call.
      const augmenter = rarefit[name]({ rate: RATE });
      return contest({
        peer: "rule_augmenter",
        inputs: { name, texts, corpus: corpus.texts, rate: RATE },
        run: () => augmenter.vary(texts, { labels, corpus }),
        check(result, [theirChanged, theirLength]) {
          const [before, after] = [withoutSpaces(texts), withoutSpaces(result.texts)];
          const changed = after.filter((text, row) => text !== before[row]).length / size;
          const length = lengthOf(after) / lengthOf(before);
          assert.ok(
            changed >= 0.95 * theirChanged,
            `${changed} of the texts changed, and ${theirChanged} of the peer's`,
          );
          assert.ok(
            Math.abs(length - theirLength) < 0.2,
            `lengths grew by ${length}, and the peer's by ${theirLength}`,
          );
        },
      });
    },
  };
}

export const augmenters: Group = {
  name: "rule-based augmenters",
  eachGoal: 10,
  jobs: withData(RULES.flatMap((name) => Object.keys(SIZES).map((set) => job(set, name)))),
};
