import { describe, expect, test } from "vitest";
import { pick, range } from "../../src/data/arrays.ts";
import { readInput } from "../../src/data/input.ts";
import { shuffled, randomStream } from "../../src/data/random.ts";
import { takeRows } from "../../src/data/take.ts";
import {
  adasyn,
  augment,
  borderlineSmote,
  randomDeletion,
  randomOverSampler,
  smote,
  tfidf,
  toRows,
  wordShuffle,
} from "../../src/index.ts";
import { Job } from "../../src/step/job.ts";
import { readOptions } from "../../src/step/read-options.ts";
import { ARENA_OPTIONS, openArena } from "../../src/workflow/arena.ts";
import { compare, inspect, train } from "../../src/workflow/index.ts";
import { fitOnce, retest } from "../../src/workflow/tested.ts";
import { bell, blobs, codesOf, countsOf, customers, labels, letterTickets, times, uniform } from "../support/data.ts";

/** A copy, as from a file, so that it carries no sampler's mark. `order` has each row's index before shuffling. */
function copyRows({ X, y }, isShuffled = true) {
  const order = isShuffled ? shuffled(range(y.length), randomStream("test")) : range(y.length);
  return { X: takeRows(readInput(X), order), y: Array.from(pick(y, order)), order };
}

async function createArena({ X, y }, options = {}, run = {}) {
  const job = new Job(run);
  return { ...(await openArena("test", X, y, readOptions("test", ARENA_OPTIONS, options), job)), notes: job.notes };
}

/** The fractions of the added rows and of the real rows that remain. */
async function measureExclusion(resampled, realCount, isShuffled) {
  const data = copyRows(resampled, isShuffled);
  const arena = await createArena(data);
  expect(codesOf(arena)).toContain("LOOKS_RESAMPLED");
  const addedCount = pick(data.order, arena.inputRows).filter((row) => row >= realCount).length;
  return { added: addedCount / (data.y.length - realCount), real: (arena.inputRows.length - addedCount) / realCount };
}

const roundRows = ({ X, y }, round) => ({ X: toRows(X).map((row) => Array.from(row, round)), y });

describe("interpolated rows are excluded", () => {
  test.each([
    ["smote", smote(), blobs([400, 40], 5)],
    ["smote to unequal counts", smote({ strategy: 0.2 }), blobs([400, 40], 5)],
    ["two columns", smote(), blobs([400, 40], 2)],
    ["100 columns", smote(), blobs([200, 40], 100)],
    ["four classes", smote(), blobs([300, 280, 60, 15], 4)],
    ["adasyn", adasyn(), blobs([400, 40], 5)],
    ["borderlineSmote", borderlineSmote(), blobs([400, 40], 5)],
  ])("at full precision and in any order: %s", async (_, sampler, { X, y }) => {
    const resampled = await sampler.resample(X, y);
    for (const isShuffled of [false, true]) {
      const { added, real } = await measureExclusion(resampled, y.length, isShuffled);
      expect(added).toBeLessThan(0.02);
      expect(real).toBeGreaterThan(0.99);
    }
  });

  test.each([
    ["2 decimals", (value) => Number(value.toFixed(2))],
    ["4 significant digits", (value) => Number(value.toPrecision(4))],
    ["32-bit floats", Math.fround],
    ["truncated integers", (value) => Math.floor(50 * value)],
  ])("after rounding to %s", async (_, round) => {
    const { X, y } = blobs([400, 60], 6);
    const { added, real } = await measureExclusion(roundRows(await smote().resample(X, y), round), y.length);
    expect(added).toBeLessThan(0.05);
    expect(real).toBeGreaterThan(0.95);
  });

  test("in a table with categories, dates and missing cells", async () => {
    const { X, y } = customers([400, 60]);
    const resampled = await smote().resample(X, y);
    expect(await measureExclusion(resampled, y.length, false)).toEqual({ added: 0, real: 1 });
    expect((await measureExclusion(resampled, y.length, true)).added).toBeLessThan(0.25);
  });

  test("in a sparse matrix", async () => {
    const { X, y } = letterTickets([300, 40]);
    const resampled = await smote().resample((await tfidf().fitTransform(X)).X, y);
    expect((await measureExclusion(resampled, y.length)).added).toBeLessThan(0.02);
  });
});

test.each([
  ["copies", randomOverSampler({ strategy: 0.4 })],
  ["word shuffles", augment(wordShuffle(), { strategy: 0.4 })],
  ["deletions", augment(randomDeletion())],
])("%s of texts are excluded in any order", async (_, sampler) => {
  const { X, y } = letterTickets([300, 40]);
  const resampled = await sampler.resample(X, y);
  expect(await measureExclusion(resampled, y.length, false)).toEqual({ added: 0, real: 1 });
  const counts = countsOf((await createArena(copyRows(resampled))).data.y);
  expect(counts[0]).toBe(300);
  expect(Math.abs(counts[1] - 40)).toBeLessThanOrEqual(4);
});

describe("on shuffled SMOTE output of noise", () => {
  const noise = blobs([160, 30], 6, { gap: 0 });
  const createInput = async () => copyRows(await smote().resample(noise.X, noise.y));
  const options = { models: ["random-forest"], remedies: ["none"] };

  test("compare scores at chance, unless allowResampled is set", async () => {
    const { X, y } = await createInput();
    const getScore = async (allowResampled) =>
      (await compare(X, y, { ...options, repeats: 1, allowResampled })).results.find(
        ({ model }) => model === "random-forest",
      ).metrics.macroF1;
    expect(await getScore(false)).toBeLessThan(0.6);
    expect(await getScore(true)).toBeGreaterThan(0.75);
  });

  test("train, retest and fitOnce use the real rows only", async () => {
    const { X, y, order } = await createInput();
    const linear = { ...options, models: ["logistic-regression"] };
    const training = await train(X, y, linear);
    expect(training.classes.map(({ rows }) => rows)).toEqual([160, 30]);
    expect(countsOf((await retest(training, X, y, linear)).truth)).toEqual({ 0: 160, 1: 30 });
    const { trainingRows } = await fitOnce({ model: "logistic-regression" }, X, y);
    expect(Math.max(...pick(order, trainingRows))).toBeLessThan(190);
  });

  test("weights, groups and times follow their rows", async () => {
    const data = await createInput();
    const values = Array.from(data.order, (row) => row + 1);
    const arena = await createArena(data, { time: values }, { sampleWeight: values, groups: values });
    const expected = pick(values, arena.inputRows);
    expect([[...arena.sampleWeight], arena.data.groups]).toEqual([expected, expected]);
    for (const fold of arena.repeats[0])
      expect(Math.max(...pick(expected, fold.train))).toBeLessThan(Math.min(...pick(expected, fold.test)));
  });
});

test.each([
  ["equal counts in blocks", (next) => times(3, next), labels(60, 70).concat(labels(40, 30))],
  ["one class on a line", (next, label, x = next()) => (label ? [x, 2 * x, 1 - x] : times(3, next))],
  ["both classes on a curve", (next, _, x = next()) => [x, x * x, x * x * x]],
  ["a total beside its parts", (next, _, a = next(), b = next()) => [a, b, a + b]],
  ["one class in few combinations", (next, label) => times(3, () => Math.round(next() * (label ? 1 : 20)))],
  ["two coarse columns", (next, label) => times(2, () => Math.round(next() * (label ? 30 : 5)))],
])("%s is no sign of resampling", async (_, createRow, y = labels(200, 200)) => {
  const next = bell(4);
  const X = y.map((label) => createRow(next, label));
  expect((await inspect(X, y)).resamplingSigns).toEqual([]);
});

test("a few often repeated texts in one class are no sign of resampling", async () => {
  const [{ X, y }, next] = [letterTickets([400, 100]), uniform(1)];
  const texts = X.map((text, row) => (y[row] === 1 && next() < 0.4 ? X[400 + (row % 3)] : text));
  expect((await inspect(texts, y)).resamplingSigns).toEqual([]);
});
