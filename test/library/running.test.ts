import { expect, test } from "vitest";
import { crossValidate, logisticRegression, nearestNeighbors, pipeline, smote, tfidf } from "../../src/index.ts";
import { kernel } from "../../src/wasm/generated/blend.ts";
import { blobs, tickets, times, uniform } from "../support/data.ts";
import { expectError } from "../support/expect.ts";

function noise(rows, cols) {
  return { kind: "dense", rows, cols, data: new Float64Array(rows * cols).map(uniform(0)) };
}

test("more calls at once than there are instances give the results of one call at a time", async () => {
  const calls = times(150, (seed) => {
    const [{ X, y }, texts] = [blobs([200 + seed, 100], 20, { seed }), tickets([30 + seed, 9], seed)];
    const jobs = [
      () => smote({ seed }).resample(X, y),
      async () => (await pipeline(tfidf(), smote(), logisticRegression()).fit(texts.X, texts.y)).predictProba(texts.X),
    ];
    return async () => JSON.stringify(await jobs[seed % 2]());
  });
  const alone = [];
  for (const call of calls) alone.push(await call());
  expect(await Promise.all(calls.map((call) => call()))).toEqual(alone);
});

const LONG_CALLS = {
  smote: (run) =>
    smote().resample(
      noise(300_000, 24),
      times(300_000, (row) => Number(row % 3 === 0)),
      run,
    ),
  tfidf: (run) =>
    tfidf({ analyzer: "char", ngramRange: [1, 8] }).fit(times(40, () => tickets([2000]).X).flat(), undefined, run),
  logisticRegression: (run) =>
    logisticRegression().fit(
      noise(30_000, 100),
      times(30_000, (row) => row % 200),
      run,
    ),
  crossValidate: (run) =>
    crossValidate(
      logisticRegression(),
      noise(2000, 10),
      times(2000, (row) => row % 2),
      { folds: 1000 },
      run,
    ),
};

test.each(Object.keys(LONG_CALLS))("an abort from a timer stops %s, and the next call works", async (name) => {
  const controller = new AbortController();
  const reason = new Error("enough");
  const onProgress = () => setTimeout(() => controller.abort(reason), 0);
  await expect(LONG_CALLS[name]({ signal: controller.signal, onProgress })).rejects.toBe(reason);
  expect([...(await nearestNeighbors([[0], [1], [5]], { k: 1 })).indices]).toEqual([1, 0, 1]);
});

test("each stage's progress rises to its total", async () => {
  const seen = [];
  await smote().resample(
    noise(6000, 30),
    times(6000, (row) => Number(row % 3 === 0)),
    { onProgress: (progress) => seen.push(progress) },
  );
  expect([...new Set(seen.map(({ stage }) => stage))]).toEqual(["finding neighbours", "writing rows"]);
  for (const [place, { stage, done, total }] of seen.entries()) {
    expect(seen[place + 1]?.stage === stage ? seen[place + 1].done > done : done === total).toBe(true);
  }
});

test("asking a kernel for more memory than WebAssembly has is a RarefitError", async () => {
  await expectError(() => kernel.borrowSync(({ heap }) => heap.reserve(Float64Array, 6e8)), "OUT_OF_MEMORY", /4\.8 GB/);
});

test("a mistyped run option is named", async () => {
  await expectError(
    () => nearestNeighbors([[0], [1]], { k: 1 }, { sample_weight: [] }),
    "INVALID_OPTION",
    /"sampleWeight"/,
  );
});
