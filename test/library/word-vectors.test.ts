import { describe, expect, test, vi } from "vitest";
import {
  accuracy,
  logisticRegression,
  nearestWords,
  pipeline,
  pooledVectors,
  smote,
  toRows,
  word2vec,
} from "../../src/index.ts";
import { Job } from "../../src/step/job.ts";
import { readOptions } from "../../src/step/read-options.ts";
import { learnWords } from "../../src/text/sequences.ts";
import { corpusOf, noiseTable, survivalChances } from "../../src/vectors/corpus.ts";
import { trainWord2vec, WORD2VEC_OPTIONS } from "../../src/vectors/word2vec.ts";
import { bell, labels, times, uniform } from "../support/data.ts";
import { expectClose, expectError } from "../support/expect.ts";
import { slowWord2vec } from "../twins/word2vec.ts";

const next = uniform(1);
const y = labels(300, 300, 60);
/** Each class has twelve words of its own. */
const texts = y.map((label) => times(8, () => `${"abc"[label]}${Math.floor(12 * next())}`).join(" "));
const small = { vectorSize: 16, sample: 0 };

const vectorsOf = (words, rows) => ({
  words,
  vectors: { kind: "dense", rows: rows.length, cols: rows[0].length, data: Float32Array.from(rows.flat()) },
});

describe.each(["cbow", "skip-gram"])("word2vec, %s", (architecture) => {
  test.each([
    { vectorSize: 8, sample: 0 },
    { vectorSize: 7, negative: 2, window: 2, sample: 0.01, seed: 3 },
    { vectorSize: 1, negative: 13, minCount: 8, sample: 0 },
  ])("matches its twin with %o", async (given) => {
    const options = readOptions("test", WORD2VEC_OPTIONS, { architecture, epochs: 2, ...given });
    const few = ["", "a1", ...texts.filter((_, row) => row % 12 === 0)];
    const corpus = corpusOf(await learnWords(few, new Job({})), options.minCount);
    expectClose((await word2vec(few, options)).vectors.data, slowWord2vec(corpus, options), 1e-4);
  });

  test("puts words that share texts near each other", async () => {
    const vectors = await word2vec(texts, { architecture, ...small });
    const lists = await nearestWords(vectors, vectors.words, { k: 5 });
    expect(lists.map((list) => list.map(({ word }) => word[0]).join(""))).toEqual(
      vectors.words.map((word) => word[0].repeat(5)),
    );
  });

  test("depends on the seed, and not on where ranges end", async () => {
    const options = readOptions("test", WORD2VEC_OPTIONS, { architecture, vectorSize: 6 });
    const job = new Job({});
    const learned = await learnWords(texts, job);
    vi.spyOn(job, "inRanges").mockImplementation(async (_, total, work) => {
      for (let start = 0; start < total; start += 3) work(start, Math.min(total, start + 3));
    });
    const inThrees = await trainWord2vec(learned, options, job);
    expect(await word2vec(texts, options)).toEqual(inThrees);
    expect(await word2vec(texts, { ...options, seed: 1 })).not.toEqual(inThrees);
  });
});

describe("word2vec", () => {
  test("keeps the words that reach minCount, the commonest first", async () => {
    const { words, vectors } = await word2vec(["b c A a", "rare c b a"], { minCount: 2, vectorSize: 3 });
    expect([words, vectors.rows, vectors.cols]).toEqual([["a", "b", "c"], 3, 3]);
  });

  test("draws noise by counts to the power of 3/4, and thins out only common words", () => {
    const table = noiseTable(Int32Array.of(256, 81, 16, 1));
    const shares = [0, 0, 0, 0];
    for (let slot = 0; slot < 4; slot++) {
      shares[slot] += table[2 * slot] / 2 ** 34;
      shares[table[2 * slot + 1]] += 0.25 - table[2 * slot] / 2 ** 34;
    }
    expectClose(shares, [0.64, 0.27, 0.08, 0.01], 1e-9);
    const chances = Array.from(survivalChances(Int32Array.of(900, 90, 10), 0.1), (chance) => chance / 2 ** 32);
    expectClose(chances, [1 / 3 + 1 / 9, 1, 1], 1e-9);
  });

  test("reports progress to the end, and stops when aborted", async () => {
    const shares = [];
    const onProgress = ({ stage, done, total }) => stage === "training word vectors" && shares.push(done / total);
    await word2vec(texts, small, { onProgress });
    expect(shares).toEqual(shares.toSorted((a, b) => a - b));
    expect(shares.at(-1)).toBe(1);
    const controller = new AbortController();
    const abort = ({ stage }) => stage === "training word vectors" && controller.abort("enough");
    await expect(word2vec(texts, { epochs: 1e9 }, { signal: controller.signal, onProgress: abort })).rejects.toBe(
      "enough",
    );
  });

  test("stays finite at the highest learning rate", async () => {
    const { vectors } = await word2vec(texts, { ...small, alpha: 1, window: 50, negative: 40 });
    expect(vectors.data.every(Number.isFinite)).toBe(true);
  });

  test("says why it cannot train", async () => {
    await expectError(
      () => word2vec(["one two"]),
      "EMPTY_VOCABULARY",
      /none of 2 words occurs 5 times. Lower minCount/,
    );
    await expectError(() => word2vec(["", "?!"]), "EMPTY_VOCABULARY", /2 texts yielded none/);
    await expectError(() => word2vec("one text"), "INVALID_INPUT", /Wrap a single text/);
    await expectError(() => word2vec(texts, { window: 2 ** 32 }), "INVALID_OPTION", /from 1 to 10000/);
  });
});

const compass = vectorsOf(
  ["east", "North", "northeast", "west"],
  [
    [2, 0],
    [0, 1],
    [3, 4],
    [-1, 0],
  ],
);

describe("nearestWords", () => {
  test("ranks the other words by cosine", async () => {
    const found = await nearestWords(compass, "East");
    expect(found.map(({ word }) => word)).toEqual(["northeast", "North", "west"]);
    expectClose(
      found.map(({ similarity }) => similarity),
      [0.6, 0, -1],
    );
    expect(await nearestWords(compass, ["north", "west"], { k: 1 })).toMatchObject([
      [{ word: "northeast" }],
      [{ word: "North" }],
    ]);
    expect(await nearestWords(compass, [])).toEqual([]);
  });

  test("merges the slabs of a large vocabulary, with ties to the earlier word", async () => {
    const data = Float32Array.from({ length: 2100 * 1000 }, bell(0));
    for (const row of [2050, 1500, 3]) data.copyWithin(1000 * row, 1000 * 700, 1000 * 701);
    const large = { words: times(2100, String), vectors: { kind: "dense", rows: 2100, cols: 1000, data } };
    expect((await nearestWords(large, "1500", { k: 3 })).map(({ word }) => word)).toEqual(["3", "700", "2050"]);
  });

  test("names an unknown word, and refuses what are not vectors", async () => {
    await expectError(() => nearestWords(compass, "south"), "INVALID_INPUT", /"south" is not among the 4 words/);
    await expectError(() => nearestWords(Promise.resolve(compass), "east"), "INVALID_INPUT", /instance of Promise/);
  });
});

describe("pooledVectors", () => {
  test("averages known words, also those that fitting never saw, and gives zeros without any", async () => {
    const fitted = await pooledVectors({ vectors: compass }).fit(["east"]);
    expect(toRows(await fitted.transform(["East by north", "west west east", "", "south"]))).toEqual([
      [1, 0.5],
      [0, 0],
      [0, 0],
      [0, 0],
    ]);
  });

  test("learns word2vec's vectors where none are given", async () => {
    const { fitted, X } = await pooledVectors(small).fitTransform(texts);
    expect(fitted.state).toEqual({ ...(await word2vec(texts, small)), tokenizerVersion: 2 });
    expect(await fitted.transform(texts)).toEqual(X);
  });

  test("leads a pipeline", async () => {
    const model = await pipeline(pooledVectors(small), smote(), logisticRegression()).fit(texts, y);
    expect(accuracy(y, await model.predict(texts))).toBe(1);
  });

  test("refuses vectors that are not finite", () =>
    expectError(() => pooledVectors({ vectors: vectorsOf(["a"], [[NaN]]) }), "NOT_FINITE", /vectors has NaN at row 0/));
});
