import assert from "node:assert/strict";
import { logisticRegression, type Matrix } from "rarefit";
import { gaussian, type Labelled, TABLES, TEXTS, tfidfOf, withData } from "../data.ts";
import { contest, type Group, type Job } from "../job.ts";

function job(name: string, make: () => Labelled<Matrix> | Promise<Labelled<Matrix>>): Job {
  return {
    name,
    async prepare() {
      const { X, y } = await make();
      return contest({
        peer: "logistic",
        inputs: { X, y },
        run: () => logisticRegression().fit(X, y),
        check: ({ state: { loss } }, [theirs]) =>
          assert.ok(loss <= theirs * (1 + 1e-6), `the loss is ${loss}, and the peer's ${theirs}`),
      });
    },
  };
}

export const logistic: Group = {
  name: "logisticRegression",
  eachGoal: 2,
  jobs: [
    ...withData(Object.keys(TEXTS).map((name) => job(`${name}'s TF-IDF`, () => tfidfOf(name)))),
    job("100,000 x 32", () => gaussian(100_000, 32)),
    ...withData(Object.entries(TABLES).map(([name, load]) => job(name, load))),
  ],
};
