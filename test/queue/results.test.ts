import { readFileSync, writeFileSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { cleanEnglish, eda } from "../../dist/english/index.js";
import * as rarefit from "../../dist/index.js";
import { backTranslation, libreTranslate, maskedInsertion } from "../../dist/pretrained/index.js";
import { connectQueue, startWorker } from "../../dist/queue/index.js";
import { compare, METHOD_NAMES, MODEL_NAMES, saveModel, train } from "../../dist/workflow/index.js";
import { cutUp } from "../../dist/workflow/queue-folds.js";
import { blobs, customers, letterTickets, times } from "../support/data.ts";
import { cluster, COMPARE, csvOf, withoutSeconds } from "./cluster.ts";

const { augment, defineSampler, logisticRegression, pipeline, standardize, tfidf } = rarefit;

/** With a worker in this process. */
async function staffed(context) {
  const place = await cluster(context);
  const events = [];
  const worker = await startWorker(place.url, { threads: 2, onEvent: (event) => events.push(event) });
  context.onTestFinished(() => worker.close());
  return { ...place, events, queue: await connectQueue(place.url) };
}

test("compare and train give the local result, and leave nothing on the server", async (context) => {
  const { queue, leftovers, events } = await staffed(context);
  const [table, texts] = [customers([120, 25, 15]), letterTickets([60, 20])];
  const filter = pipeline(cleanEnglish(), tfidf(), logisticRegression());
  const few = { repeats: 1, folds: 2 };
  for (const [{ X, y }, options, run] of [
    [table, { repeats: 2, seed: 3, details: true }, { sampleWeight: table.y.map((label) => 1 + label) }],
    [
      blobs([90, 30]),
      { ...few, models: MODEL_NAMES.filter((name) => !/lstm|complement/.test(name)), remedies: ["bagging"] },
    ],
    [blobs([90, 30]), { ...few, models: ["logistic-regression"], remedies: [...METHOD_NAMES, "calibrated"] }],
    [texts, { ...few, remedies: ["wordnet-synonyms", augment(eda(), { filter })] }],
    [texts, { ...few, models: ["bi-lstm"], remedies: ["none"] }],
  ]) {
    const remote = await compare(X, y, { ...options, queue }, run);
    expect(withoutSeconds(remote)).toBe(withoutSeconds(await compare(X, y, options, run)));
  }
  const [remote, local] = [await train(table.X, table.y, { queue }), await train(table.X, table.y)];
  expect(await saveModel(remote.model)).toEqual(await saveModel(local.model));
  expect(events.filter(({ kind }) => kind === "done").length).toBeGreaterThan(20);
  await expect.poll(leftovers).toEqual([]);
});

test("jobs cover each fit once, in order, and are enough for all threads", async () => {
  const size = fc.integer({ min: 1, max: 40 });
  await fc.assert(
    fc.property(size, size, size, (candidates, folds, threads) => {
      const jobs = cutUp(times(candidates, Number), times(folds, Number), threads);
      const units = jobs.flatMap((job) => job.candidates.map((each) => job.place * candidates + each));
      expect(units).toEqual(times(candidates * folds, Number));
      expect(jobs.length).toBeGreaterThanOrEqual(Math.min(threads, units.length));
    }),
  );
});

test("a step that holds code or a key is refused before anything is sent", async (context) => {
  const { queue, redis } = await staffed(context);
  const { X, y } = letterTickets([30, 10]);
  const own = (name) => defineSampler({ name, options: {}, plan: () => ({}) })();
  const filter = pipeline(tfidf({ tokenizer: (text) => [text] }), logisticRegression());
  const translator = libreTranslate({ url: "http://127.0.0.1:1", apiKey: "key" });
  for (const [remedy, message] of [
    [own("mine"), "The step mine is not one that workers have"],
    [augment(eda(), { filter }), "The option tokenizer of tfidf holds a function"],
    [own("smote"), "The step smote is your own"],
    [backTranslation({ from: "en", via: "de", translator }), "The step libreTranslate"],
  ])
    await expect(compare(X, y, { remedies: [remedy], queue })).rejects.toThrow(message);
  expect(await redis.keys("rarefit:run:*")).toEqual([]);
});

test("a fit that fails on a worker fails as it does here, and leaves nothing", async (context) => {
  const { queue, leftovers } = await staffed(context);
  const { X, y } = letterTickets([30, 10]);
  const options = { remedies: [maskedInsertion({ model: "./no-such-folder" })] };
  const { code, message } = await compare(X, y, options).catch((error) => error);
  expect(code).toBe("MISSING_MODEL");
  await expect(compare(X, y, { ...options, queue })).rejects.toMatchObject({ name: "RarefitError", code, message });
  await expect.poll(leftovers).toEqual([]);
});

test("an abort rejects with its reason, and leaves nothing", async (context) => {
  const { queue, leftovers } = await staffed(context);
  const { X, y } = blobs([300, 40]);
  const halt = new AbortController();
  const run = { signal: halt.signal, onProgress: ({ stage }) => stage === "comparing" && halt.abort("enough") };
  await expect(compare(X, y, { queue }, run)).rejects.toBe("enough");
  await expect.poll(leftovers).toEqual([]);
});

test("two commands at once each get their own result", async (context) => {
  const { rarefit: local, queued, worker, path, leftovers } = await cluster(context);
  const workers = await Promise.all([worker(), worker()]);
  writeFileSync(path("other.csv"), csvOf([40_000, 900], 1));
  const commands = [COMPARE, COMPARE.replace("in.csv", "other.csv")];
  const results = async (start) =>
    Promise.all(commands.map(async (words) => withoutSeconds((await start(words).ended).stdout)));
  expect(await results(queued)).toEqual(await results(local));
  for (const { said } of workers) expect(said.stdout).toMatch(/Job \d+ of run \w+ took/);
  await expect.poll(leftovers).toEqual([]);
});

test("train and predict write the same bytes, from CSV and from Parquet", async (context) => {
  const { rarefit: local, queued, path, leftovers, events } = await staffed(context);
  writeFileSync(path("new.csv"), csvOf([120_000, 900], 2));
  const same = async (words, name) => {
    const ends = await Promise.all([local(`${words} -o 1${name}`).ended, queued(`${words} -o 2${name}`).ended]);
    expect(ends[1]).toEqual({ ...ends[0], stdout: ends[0].stdout.replace(`1${name}`, `2${name}`), status: 0 });
    expect(readFileSync(path(`2${name}`)).equals(readFileSync(path(`1${name}`)))).toBe(true);
    return events.splice(0).filter(({ kind }) => kind === "done").length;
  };
  await same("train in.csv --label kind --model logistic-regression", "model");
  expect(await same("predict 1model new.csv", ".csv")).toBeGreaterThan(5);
  await local("predict 1model new.csv -o new.parquet").ended;
  expect(await same("predict 1model new.parquet", ".csv")).toBe(4);
  await expect.poll(leftovers).toEqual([]);
});

test("predict reports the first bad row as a local run does, though it has read further", async (context) => {
  const { rarefit: local, queued, path, leftovers } = await staffed(context);
  const { X, y } = blobs([50, 20]);
  writeFileSync(path("model"), await saveModel(await pipeline(standardize(), logisticRegression()).fit(X, y)));
  const lines = csvOf([70_000, 10]).split("\n");
  for (const [first, second, message] of [
    ["1,,3,k0", "1,x,3,k0", /Line 20001 has no number in column "b"/],
    ["1,x,3,k0", "1,,3,k0", /Line 20001 has "x"/],
  ]) {
    writeFileSync(path("bad.csv"), lines.with(20_000, first).with(40_000, second).join("\n"));
    const [here, there] = await Promise.all(
      [local, queued].map((start) => start("predict model bad.csv --drop kind -o -").ended),
    );
    expect([there.status, there.stderr]).toEqual([1, here.stderr]);
    expect(there.stderr).toMatch(message);
    expect(there.stdout === here.stdout).toBe(true);
  }
  await expect.poll(leftovers).toEqual([]);
});

test("predict gives the same bytes for models of several labels and of large steps", async (context) => {
  const { rarefit: local, queued, path } = await staffed(context);
  const { X, y } = letterTickets([30, 10]);
  const tags = y.map((label, row) => [label, row % 2]);
  const model = await rarefit.perLabel(pipeline(cleanEnglish(), tfidf(), logisticRegression())).fit(X, tags);
  writeFileSync(path("model"), await saveModel(model));
  writeFileSync(path("texts.csv"), ["text", ...X].join("\n"));
  const [here, there] = await Promise.all([local, queued].map((start) => start("predict model texts.csv -o -").ended));
  expect(there).toEqual({ ...here, status: 0 });
});

test("predict streams, with only a few batches on the server", async (context) => {
  const { rarefit: local, queued, worker, redis } = await cluster(context);
  await local("train in.csv --label kind --model logistic-regression -o model").ended;
  await worker({ fault: 2 });
  const client = queued("predict model - -o -");
  client.child.stdin.write(csvOf([150_000, 10]));
  let most = 0;
  while (client.said.stdout.length < 4e6 && client.child.exitCode === null) {
    const [key] = await redis.keys("rarefit:run:*");
    if (key) most = Math.max(most, (await redis.hkeys(key)).filter((field) => field.startsWith("request")).length);
  }
  expect(most).toBe(2);
  client.child.stdin.end();
  expect((await client.ended).stderr).toContain("Wrote 150,010 rows");
});
