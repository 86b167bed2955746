import { type Sparse, tfidf } from "rarefit";
import { sum } from "../../src/data/arrays.ts";
import { TEXTS, withData } from "../data.ts";
import { assertClose, contest, type Group, type Job } from "../job.ts";

const rowSums = ({ rows, data, indptr }: Sparse) =>
  Array.from({ length: rows }, (_, row) => sum(data.subarray(indptr[row], indptr[row + 1])));

function job(set: string, name: string, analyzer: "word" | "char", ngramRange: [number, number]): Job {
  return {
    name: `${set}, ${name}`,
    prepare() {
      const texts = TEXTS[set]().X;
      return contest({
        peer: "tfidf",
        inputs: { texts, analyzer, ngramRange },
        run: () => tfidf({ analyzer, ngramRange }).fitTransform(texts),
        // The few texts with marks or unspaced scripts are cut differently on purpose, which nudges some weights.
        check: ({ X }, theirs) => assertClose(rowSums(X), theirs, 1e-3, 0.99),
      });
    },
  };
}

export const tfidfGroup: Group = {
  name: "tfidf",
  eachGoal: 6,
  jobs: withData(
    Object.keys(TEXTS).flatMap((set) => [
      job(set, "words", "word", [1, 1]),
      job(set, "word 1-2-grams", "word", [1, 2]),
      job(set, "character 2-5-grams", "char", [2, 5]),
    ]),
  ),
};
