import { expect, test } from "vitest";
import {
  augment,
  balancedBatches,
  chain,
  defineAugmenter,
  logisticRegression,
  OriginKind,
  pipeline,
  randomOverSampler,
  tfidf,
  toRecords,
  toTable,
  trainTestSplit,
  wordShuffle,
} from "../../src/index.ts";
import { countsOf, times } from "../support/data.ts";
import { expectError } from "../support/expect.ts";

const y = times(40, (row) => (row < 30 ? "common" : row < 37 ? "rare" : "rarest"));
const texts = Object.freeze(times(40, (row) => `ticket ${row} says the ${y[row]} pump leaks oil`));
const bagOf = (text) => text.split(" ").toSorted().join(" ");
const custom = (vary, batchSize) => defineAugmenter({ name: "custom", options: {}, vary, batchSize })();
const variantsOf = async (text, options) => new Set((await wordShuffle(options).vary(times(300, () => text))).texts);

function expectShuffledSources({ X, y: labels, origin }) {
  expect(X.map(bagOf)).toEqual(Array.from(origin.source, (row) => bagOf(texts[row])));
  expect(labels).toEqual(Array.from(origin.source, (row) => y[row]));
}

test("classes grow to exact counts with distinct variants, from every text alike", async () => {
  const result = await augment(wordShuffle()).resample(texts, y);
  expect(countsOf(result.y)).toEqual({ common: 30, rare: 30, rarest: 30 });
  expect(result.X.slice(0, 40)).toEqual(texts);
  expect(new Set(result.X).size).toBe(90);
  expect(new Set(result.origin.kind.slice(40))).toEqual(new Set([OriginKind.synthetic]));
  expect(countsOf(result.origin.source.slice(-27))).toEqual({ 37: 9, 38: 9, 39: 9 });
  expect(result.notes).toEqual([]);
  expectShuffledSources(result);
  await expectError(() => trainTestSplit(result.X, result.y), "LEAK", /./);
});

test("perText varies every text, and the seed and fold decide how", async () => {
  const run = (seed, fold) => augment(wordShuffle(), { perText: 2, seed }).resample(texts, y, { fold });
  const result = await run(1);
  expect(Object.values(countsOf(result.origin.source))).toEqual(times(40, () => 3));
  expect(await run(1)).toEqual(result);
  expect((await run(2)).X).not.toEqual(result.X);
  expect((await run(1, "3")).X).not.toEqual(result.X);
});

test.each([
  ["v2.1 isn't at 10.0.0.7!", []],
  ["not a [NAME] fan", []],
  ["Red,  (green)!\n", ["green,  (Red)!\n"]],
  ["food NOT very good today", ["today NOT very good food"]],
  ["it doesn’t work now", ["now doesn’t work it"]],
  ["No, well-known fault", ["No, fault well-known"]],
  [
    "ask [FIRST NAME] {{ id }} a@b.org https://x.io/a $5 ४२ 😀 #soon",
    ["#soon [FIRST NAME] {{ id }} a@b.org https://x.io/a $5 ४२ 😀 ask"],
  ],
  ["किताब पसंद।", ["पसंद किताब।"]],
  ["喜欢，这本。", ["这本，喜欢。"]],
  ["我不喜欢朋友3月5日[名字]同学", ["我不喜欢同学3月5日[名字]朋友"]],
])("only unprotected words move: %s", async (text, others) => {
  expect(await variantsOf(text)).toEqual(new Set([text, ...others]));
});

test("without protection every order comes, and words stay whole", async () => {
  const variants = await variantsOf("v2.1 isn't at 10.0.0.7!", { protect: false });
  expect(variants.size).toBe(24);
  expect(new Set([...variants].map((text) => bagOf(text.slice(0, -1))))).toEqual(new Set(["10.0.0.7 at isn't v2.1"]));
});

test("negations can be those of another language", async () => {
  expect(await variantsOf("ist nicht gut", { negations: ["Nicht"] })).toEqual(new Set(["ist nicht gut"]));
});

test("what cannot be varied is copied, with a note", async () => {
  const short = ["", "ok", "123", "猫", "red wall"];
  const { X, origin, notes } = await augment(wordShuffle(), { perText: 2 }).resample(short, [0, 0, 0, 0, 1]);
  expect(X.slice(5)).toEqual(["", "", "ok", "ok", "123", "123", "猫", "猫", "wall red", "red wall"]);
  expect(countsOf(origin.kind.slice(5))).toEqual({ [OriginKind.copy]: 9, [OriginKind.synthetic]: 1 });
  expect(notes.map(({ code }) => code)).toEqual(["TEXTS_COPIED", "TEXTS_COPIED"]);
  expect(notes[1].message).toMatch(/1 of the 2 new rows of class 1.*"red wall"/);
});

test("a blank variant is drawn again, ten times at most", async () => {
  let calls = 0;
  const erase = custom(({ texts: batch }) => {
    calls++;
    return batch.map(() => " ");
  });
  expect((await augment(erase).resample(["a", "b", "c"], [0, 0, 1])).X).toEqual(["a", "b", "c", "c"]);
  expect(calls).toBe(10);
});

test("an augmenter gets batches and labels, and its result does not depend on their size", async () => {
  const sizes = new Set();
  const vary = async ({ texts: batch, labels, random, job }) => {
    sizes.add(batch.length);
    job.note("TAGGED", "Tagged.");
    return batch.map((_, place) => `${labels[place]} ${random(place)(0)}`);
  };
  const result = await augment(custom(vary, 10)).resample(texts, y);
  expect(sizes).toEqual(new Set([10, 3, 7]));
  expect(result.X.slice(40).map((text) => text.split(" ")[0])).toEqual(result.y.slice(40));
  expect(result.notes).toEqual([{ code: "TAGGED", message: "Tagged." }]);
  expect(await augment(custom(vary, 1)).resample(texts, y)).toEqual(result);
});

test("it works in chains and batches", async () => {
  const sampler = chain(randomOverSampler({ strategy: 0.5 }), augment(wordShuffle()));
  const result = await sampler.resample(texts, y);
  expect(countsOf(result.origin.kind)).toEqual({ 0: 40, 1: 20, 2: 30 });
  expectShuffledSources(result);

  const seen = [];
  for await (const batch of balancedBatches(texts, y, { sampler: augment(wordShuffle()), batchSize: 9 })) {
    expectShuffledSources(batch);
    seen.push(...batch.X);
  }
  expect(new Set(seen).size).toBe(90);
});

test("a column of records or a table is varied, and the other cells are copied", async () => {
  const records = ["a b", "a b", "a b", "red wall", null].map((note, id) => ({ id, note, cost: id / 2 }));
  const sampler = augment(wordShuffle(), { column: "note", strategy: { counts: { 1: 4 } } });
  const labels = [0, 0, 0, 1, 1];
  expect((await sampler.resample(records, labels)).X.slice(5)).toEqual([
    { id: 3, note: "wall red", cost: 1.5 },
    records[4],
  ]);
  const { X } = await sampler.resample(toTable(records, { kinds: { note: "text" } }), labels);
  expect(toRecords(X)[5]).toMatchObject({ note: "wall red", cost: 1.5 });
  await expectError(() => sampler.resample(toTable(records), labels), "UNSUPPORTED_INPUT", /"category".*kinds/);
  await expectError(() => augment(wordShuffle()).resample(records, labels), "UNSUPPORTED_INPUT", /Set column/);
});

test("a pipeline notes shuffling that its vectorizer cannot see", async () => {
  const codesOf = async (...steps) => (await pipeline(...steps).fit(texts, y)).notes.map(({ code }) => code);
  const shuffle = augment(wordShuffle());
  expect(await codesOf(shuffle, tfidf(), logisticRegression())).toEqual(["WORD_ORDER_IGNORED"]);
  expect(await codesOf(chain(shuffle), pipeline(tfidf(), logisticRegression()))).toEqual(["WORD_ORDER_IGNORED"]);
  expect(await codesOf(shuffle, tfidf({ ngramRange: [1, 2] }), logisticRegression())).toEqual([]);
});

test("steps are frozen, and their specs are plain data", () => {
  const sampler = augment(wordShuffle({ protect: false, negations: [] }));
  const augmenter = { name: "wordShuffle", options: { protect: false, negations: [] } };
  expect(sampler.spec).toStrictEqual({ name: "augment", options: { augmenter, strategy: "auto", seed: 0 } });
  expect([sampler, sampler.spec.options, wordShuffle()].every(Object.isFrozen)).toBe(true);
});

test("mistakes are named", async () => {
  await expectError(() => augment(wordShuffle), "INVALID_OPTION", /such as wordShuffle\(\), but is a function/);
  await expectError(() => augment(wordShuffle(), { perText: 1, strategy: 0.5 }), "INVALID_OPTION", /only one/);
  await expectError(() => augment(wordShuffle()).resample([[1], [2]], [0, 1]), "UNSUPPORTED_INPUT", /before tfidf/);
  await expectError(() => augment(wordShuffle(), { perText: 1e9 }).resample(texts, y), "OUT_OF_MEMORY", /augment/);
  await expectError(() => custom(() => []).vary(["a"]), "INVALID_INPUT", /a string for each/);
});
