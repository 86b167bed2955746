import { afterEach, expect, test, vi } from "vitest";
import * as rarefit from "../../src/index.ts";
import { compare, train } from "../../src/workflow/index.ts";
import { blobs, tickets, times, uniform } from "../support/data.ts";
import { expectError } from "../support/expect.ts";

const { balancedRandomForest, nearestNeighbors, randomForest, smote, tfidf } = rarefit;
const Thread = globalThis.Worker ?? process.getBuiltinModule("node:worker_threads").Worker;
afterEach(() => vi.restoreAllMocks());

/** Calls `onPortion` with each thread that is handed work. */
function watchThreads(onPortion) {
  const post = Object.getOwnPropertyDescriptor(Thread.prototype, "postMessage").value;
  vi.spyOn(Thread.prototype, "postMessage").mockImplementation(function (message, transfer) {
    post.call(this, message, transfer);
    if (message.portion) onPortion(this);
  });
}

const plain = (value) =>
  JSON.stringify(value, (key, item) => (key === "seconds" ? 0 : ArrayBuffer.isView(item) ? item.join() : item));

/** The calling thread never waits for a helper to start, so this repeats until helpers have had their part. */
async function expectSameOnThreads(work) {
  let portions = 0;
  watchThreads(() => portions++);
  const alone = plain(await work({ threads: 1 }));
  expect(portions).toBe(0);
  for (let attempt = 0; attempt < 50 && portions < 3; attempt++)
    expect(plain(await work({ threads: 3 })) === alone).toBe(true);
  expect(portions).toBeGreaterThanOrEqual(3);
}

const random = uniform(1);
const word = () => `w${Math.floor(random() * random() * 30_000).toString(36)}`;
const texts = times(20_000, (row) => (row % 97 === 0 ? "" : `${times(20, word).join(" ")} é${row % 7}ü`));
/** Few distinct values, so that many distances tie. */
const grid = (rows, cols) => times(rows, () => times(cols, () => Math.floor(4 * random())));

test.each([
  ["every pair is screened", () => grid(9000, 24), 5],
  ["a tree is searched", () => blobs([30_000], 6).X, 3],
  ["rows are sparse", async () => (await tfidf().fitTransform(texts.slice(0, 4000))).X, 20],
])("neighbours are the same on any number of threads when %s", async (_, make, k) => {
  const X = await make();
  await expectSameOnThreads((run) => nearestNeighbors(X, { k }, run));
  vi.restoreAllMocks();
  await expectSameOnThreads((run) => nearestNeighbors(X, { k, queries: X }, run));
});

test.each([{}, { ngramRange: [1, 2], minDf: 3, maxDf: 0.1, maxFeatures: 5000, stopWords: ["w1"] }])(
  "texts are vectorised alike on any number of threads with %j",
  async (options) => {
    await expectSameOnThreads(async (run) => {
      const { fitted, X } = await tfidf(options).fitTransform(texts, undefined, run);
      return [fitted.state, X];
    });
    vi.restoreAllMocks();
    const fitted = await tfidf(options).fit(texts.slice(0, 500));
    await expectSameOnThreads((run) => fitted.transform(texts, run));
  },
);

test("forests grow and vote alike on any number of threads", async () => {
  const { X, y } = blobs([4000, 1000, 500], 6);
  for (const forest of [randomForest(), balancedRandomForest({ calibrate: false })]) {
    await expectSameOnThreads(async (run) => (await forest.fit(X, y, { ...run, fold: "f1" })).state);
    vi.restoreAllMocks();
  }
  const model = await randomForest({ maxDepth: 4 }).fit(X, y);
  const many = blobs([30_000], 6).X;
  await expectSameOnThreads((run) => model.predictScores(many, run));
});

test("a sparse matrix whose entries all go to one thread stays as it was", async () => {
  const { X, y } = blobs([400, 100], 3);
  const model = await randomForest().fit(X, y);
  const rows = 60_000;
  for (const row of [0.2, 0.3, 0.4].map((share) => share * rows)) {
    const indptr = new Int32Array(rows + 1).fill(1, row + 1);
    const sparse = { kind: "sparse", rows, cols: 3, data: Float64Array.of(2), indices: Int32Array.of(0), indptr };
    await expectSameOnThreads((run) => model.predictScores(sparse, run));
    vi.restoreAllMocks();
    expect([...sparse.data, ...sparse.indices]).toEqual([2, 0]);
  }
});

test("compare and train give the same on any number of threads, also with a user's own sampler", async () => {
  const { X, y } = tickets([300, 40, 4]);
  const impostor = rarefit.defineSampler({
    name: "tomekLinks",
    options: {},
    plan: (call) => ({ keep: Int32Array.from(times(call.X.rows >> 1, (row) => 2 * row)) }),
  });
  const typos = rarefit.oneOf(rarefit.keyboardSlips(), rarefit.sometimes(rarefit.randomSwap()));
  const remedies = ["tuned-threshold", "smote-tomek", smote({ k: 2 }), typos, impostor()];
  await expectSameOnThreads((run) => compare(X, y, { remedies, details: true, repeats: 2 }, run));
  vi.restoreAllMocks();
  await expectSameOnThreads((run) => train(X, y, { models: ["logistic-regression", "naive-bayes"] }, run));
});

test("a large output whose memory a helper made ready is the same", async () => {
  const X = { kind: "dense", rows: 20_000, cols: 256, data: new Float32Array(20_000 * 256).map(random) };
  const y = times(X.rows, (row) => Number(row % 20 === 0));
  const alone = (await smote().resample(X, y, { threads: 1 })).X.data;
  for (let attempt = 0; attempt < 12; attempt++) {
    const { data } = (await smote().resample(X, y)).X;
    expect([data.constructor, data.length]).toEqual([Float32Array, alone.length]);
    expect(data.findIndex((value, cell) => cell % 61 === 0 && value !== alone[cell])).toBe(-1);
  }
});

test("a small call starts no thread", async () => {
  const post = vi.spyOn(Thread.prototype, "postMessage");
  const { X, y } = blobs([300, 30]);
  for (let call = 0; call < 20; call++) await smote().resample(X, y, { threads: 4 });
  expect(post).not.toHaveBeenCalled();
});

test("an error on any thread names the right row", async () => {
  const flawed = texts.with(12_345, "a".repeat(10_000_001));
  for (let attempt = 0; attempt < 5; attempt++)
    await expectError(() => tfidf().fit(flawed, undefined, { threads: 3 }), "INVALID_INPUT", "row 12345");
});

test("an abort stops all threads, and the next call works", async () => {
  const { X, y } = blobs([20_000, 2000], 6);
  const stop = new AbortController();
  watchThreads(() => stop.abort(new Error("Enough.")));
  await expect(randomForest({ nEstimators: 5000 }).fit(X, y, { threads: 2, signal: stop.signal })).rejects.toThrow(
    "Enough.",
  );
  expect((await randomForest().fit(X, y, { threads: 2 })).state.forest.roots).toHaveLength(100);
});

test("a thread that dies gives an error", async () => {
  const { X, y } = blobs([20_000, 2000], 6);
  // An order for a task that it lacks makes a thread throw outside any task.
  watchThreads((thread) => thread.postMessage({ kind: "begin", task: "unknown" }, []));
  const fit = () => randomForest({ nEstimators: 5000 }).fit(X, y, { threads: 2 });
  await expectError(fit, "WORKER_FAILED", "A worker thread died");
});

test("compare reports after each fold, and its last report is the result", async () => {
  const { X, y } = blobs([200, 30]);
  const reports = [];
  const options = { models: ["logistic-regression"], repeats: 2, onInterim: (interim) => reports.push(interim) };
  const { results } = await compare(X, y, options);
  expect(reports.map(({ done, total }) => [done, total])).toEqual(times(10, (fold) => [fold + 1, 10]));
  for (const { model, remedy, metrics } of reports.at(-1).results)
    expect(metrics.macroF1).toBe(
      results.find((each) => each.model === model && each.remedy === remedy).metrics.macroF1,
    );
});
