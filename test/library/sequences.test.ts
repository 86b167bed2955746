import { expect, test } from "vitest";
import { Job } from "../../src/step/job.ts";
import { specify } from "../../src/step/spec.ts";
import { learnWords, sequencesOf } from "../../src/text/sequences.ts";
import { decodeTerms } from "../../src/text/terms.ts";
import { rowsOfWords, wordVectorsOption } from "../../src/vectors/word-vectors.ts";
import { times } from "../support/data.ts";
import { slowWords } from "../twins/sequences.ts";

const job = new Job({});

test("words are numbered as they first appear, and unknown ones are -1", async () => {
  const { words, counts, sequences } = await learnWords(["I saw a saw", "", "A cat!"], job);
  expect(decodeTerms(words)).toEqual(["i", "saw", "a", "cat"]);
  expect([...counts]).toEqual([1, 2, 2, 1]);
  expect(sequences).toEqual({ ids: Int32Array.of(0, 1, 2, 1, 2, 3), starts: Int32Array.of(0, 4, 4, 6) });
  expect([...(await sequencesOf(words, ["a dog saw"], job)).ids]).toEqual([2, -1, 1]);
});

test("sequences match the twin in any script, and when the table and the output must grow", async () => {
  const long = times(50_000, (word) => `w${word % 9000}`).join(" ");
  const texts = ["Σ ΟΔΟΣ É e\u0301 x", "我喜欢 a 书", "मुझे किताब", long, ...times(3000, (row) => `t ${row}`)];
  const { words, sequences } = await learnWords(texts, job);
  const { ids, starts } = sequences;
  const names = decodeTerms(words);
  const spelled = texts.map((_, text) => Array.from(ids.subarray(starts[text], starts[text + 1]), (id) => names[id]));
  expect(spelled).toEqual(texts.map(slowWords));
  expect(await sequencesOf(words, texts, job)).toEqual(sequences);
});

const cased = {
  words: Object.freeze(["Apple", "apple", "PARIS", "Paris", "apple"]),
  vectors: { kind: "dense", rows: 5, cols: 1, data: new Float32Array(5) },
};

test("an exact match wins, and else the first row that lower-cases to the word", () => {
  expect([...rowsOfWords(cased, ["apple", "paris", "rome"])]).toEqual([1, 2, -1]);
});

test("a step shares frozen words, and refuses vectors of the wrong shape", () => {
  const step = { name: "step", options: { vectors: wordVectorsOption } };
  expect(specify(step, { vectors: cased }).options.vectors.words).toBe(cased.words);
  expect(() => specify(step, { vectors: { ...cased, words: ["one"] } })).toThrow(/row for each word/);
});
