import * as tf from "@tensorflow/tfjs";
import { expect, test } from "vitest";
import * as rarefit from "../../src/index.ts";
import { biLstm, toLayersModel, toTokenIds } from "../../src/neural/index.ts";
import { compare } from "../../src/workflow/index.ts";
import { codesOf, mean, tickets, times, uniform } from "../support/data.ts";
import { expectClose, expectError } from "../support/expect.ts";

const { accuracy, pipeline, recall, smote } = rarefit;
const SMALL = { units: 8, vectorSize: 12, vectors: "random", epochs: 3 };
const { X, y } = tickets([300, 30]);
const fresh = tickets([300, 100], 1);

/** The same words in both classes: only their order tells them apart. */
function ordered(count, seed) {
  const next = uniform(seed);
  const filler = () => times(Math.floor(next() * 4), () => `w${Math.floor(next() * 9)}`).join(" ");
  const labels = times(count, (row) => row % 2);
  return {
    X: labels.map((label) => [filler(), label ? "dog" : "man", "bites", filler(), label ? "man" : "dog"].join(" ")),
    y: labels,
  };
}

test("it learns word order, and records each epoch", async () => {
  const [train, other] = [ordered(300, 0), ordered(100, 1)];
  const { predict, state } = await biLstm({ ...SMALL, units: 11, epochs: 8, learningRate: 0.01 }).fit(train.X, train.y);
  expect(accuracy(other.y, await predict(other.X))).toBe(1);
  expect(state.history.map(({ epoch }) => epoch)).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
  expect(state.history[7].loss).toBeLessThan(state.history[0].loss / 10);
});

test("by default it starts from word2vec", async () => {
  const model = await biLstm({ units: 8, classWeight: "balanced" }).fit(X, y);
  expect(rarefit.balancedAccuracy(fresh.y, await model.predict(fresh.X))).toBeGreaterThan(0.75);
});

test("the seed alone decides the weights, also in concurrent fits", async () => {
  const [first, again, other] = await Promise.all([0, 0, 1].map((seed) => biLstm({ ...SMALL, seed }).fit(X, y)));
  expect(again.state).toEqual(first.state);
  expect(other.state.weights.output).not.toEqual(first.state.weights.output);
});

test("empty, unknown and over-long texts work, and a text's score does not depend on its company", async () => {
  const odd = ["", "!!!", "zzz qqq", "猫", "word1 ".repeat(5000)];
  const model = await biLstm({ ...SMALL, maxLength: 20 }).fit([...X, ...odd], [...y, 0, 1, 0, 1, 0]);
  const together = rarefit.toRows(await model.predictScores([...odd, ...X]));
  expect(codesOf(model)).toEqual(["TEXTS_CUT"]);
  expectClose(
    together.map(([a, b]) => a + b),
    times(together.length, () => 1),
  );
  for (const [place, text] of [...odd.slice(0, 4), "word1 ".repeat(20)].entries())
    expectClose((await model.predictScores([text])).data, together[place], 1e-6);
  expect(await model.predict([])).toEqual([]);
});

test("unknown words speak for no class", async () => {
  const model = await pipeline(rarefit.randomOverSampler(), biLstm(SMALL), { calibrate: false }).fit(X, y);
  const [plain, padded] = rarefit.toRows(
    await model.predictScores(["topic1x1 word2", "new topic1x1 unseen word2 words"]),
  );
  expect(padded).toEqual(plain);
});

test("frozen vectors stay as they are, and words that only they know count", async () => {
  const vectors = {
    words: ["Good", "fine", "bad", "awful"],
    vectors: { kind: "dense", rows: 4, cols: 2, data: Float32Array.of(1, 0, 0.9, 0.1, 0, 1, 0.1, 0.9) },
  };
  const fit = (trainVectors) =>
    biLstm({ units: 4, vectors, trainVectors, learningRate: 0.05 }).fit(["good", "bad"], [true, false]);
  const [frozen, trained] = [await fit(false), await fit(true)];
  expect([...frozen.state.weights.embeddings.data.subarray(2, 6)]).toEqual([1, 0, 0, 1]);
  expect([...trained.state.weights.embeddings.data.subarray(2, 6)]).not.toEqual([1, 0, 0, 1]);
  expect(await frozen.predict(["fine", "Awful"])).toEqual([true, false]);
});

test("each remedy raises the rare class's recall, while its probabilities stay near its share", async () => {
  const recallOf = async (model) => recall(fresh.y, await model.predict(fresh.X));
  const plain = await recallOf(await biLstm(SMALL).fit(X, y));
  const models = [
    await biLstm({ ...SMALL, classWeight: "balanced" }).fit(X, y),
    await biLstm({ ...SMALL, sampler: smote() }).fit(X, y),
    await pipeline(rarefit.randomOverSampler(), biLstm(SMALL)).fit(X, y),
    await pipeline(rarefit.augment(rarefit.wordShuffle()), biLstm(SMALL)).fit(X, y),
  ];
  const natural = tickets([1000, 100], 2);
  for (const model of models) {
    expect(await recallOf(model)).toBeGreaterThan(plain + 0.1);
    expectClose([mean(rarefit.toRows(await model.predictProba(natural.X)).map((row) => row[1]))], [1 / 11], 0.04);
  }
  expect(await recallOf(await biLstm(SMALL).fit(X, y, { sampleWeight: y.map((label) => 1 + 9 * label) }))).toBe(
    await recallOf(models[0]),
  );
});

test("early stopping keeps the best epoch", async () => {
  const noise = y.map((_, row) => row % 2);
  const fit = (epochs) => biLstm({ ...SMALL, epochs, learningRate: 0.02, earlyStopping: true }).fit(X, noise);
  const { history, bestEpoch, weights } = (await fit(50)).state;
  expect(history).toHaveLength(bestEpoch + 2);
  expect(history[bestEpoch - 1].heldOutLoss).toBe(Math.min(...history.map(({ heldOutLoss }) => heldOutLoss)));
  expect((await fit(bestEpoch)).state.weights).toEqual(weights);
});

test("rows are held out before any sampler sees them", async () => {
  const seen = [];
  const spy = rarefit.defineSampler({ name: "spy", options: {}, plan: ({ X: rows }) => (seen.push(rows.rows), {}) });
  const stopping = { ...SMALL, earlyStopping: true, validationFraction: 0.2 };
  const model = await pipeline(spy(), biLstm(stopping)).fit(X, y);
  await biLstm({ ...stopping, sampler: spy() }).fit(X, y);
  expect([seen, model.calibration.method]).toEqual([[264, 264], "held-out"]);

  const grown = await rarefit.randomOverSampler().resample(X, y);
  await expectError(() => biLstm(stopping).fit(grown.X, grown.y), "LEAK", /sampler added rows/);
});

test("it reports each batch, and an abort stops it", async () => {
  const done = [];
  const controller = new AbortController();
  const onProgress = (progress) => {
    if (progress.stage === "training" && done.push(progress.done) === 3) setTimeout(() => controller.abort("enough"));
  };
  await expect(biLstm({ ...SMALL, epochs: 1e5 }).fit(X, y, { signal: controller.signal, onProgress })).rejects.toBe(
    "enough",
  );
  expect(done).toEqual(times(done.length, (batch) => batch + 1));
});

test("100 fits and an aborted one leave no tensor, and the program's backend as it was", async () => {
  await tf.setBackend("cpu");
  const own = tf.tensor([1, 2]);
  const count = () => [
    tf.engine().state.numTensors,
    tf.findBackend("wasm").numDataIds(),
    Object.keys(tf.engine().registeredVariables).length,
  ];
  const fit = (run) => biLstm({ ...SMALL, epochs: 1 }).fit(X.slice(-40), y.slice(-40), run);
  await fit();
  const before = count();
  for (let round = 0; round < 100; round++) await (await fit()).predict(["word1"]);
  const controller = new AbortController();
  const backends = new Set();
  const onProgress = ({ stage }) => stage === "training" && backends.add(tf.getBackend()) && controller.abort("enough");
  await expect(fit({ signal: controller.signal, onProgress })).rejects.toBe("enough");
  expect([count(), [...backends], own.add(own).arraySync()]).toEqual([before, ["cpu"], [2, 4]]);
});

test("as stock tfjs layers it gives the same scores", async () => {
  await tf.setBackend("cpu");
  const model = await biLstm(SMALL).fit(X, y);
  const { ids, shape } = await toTokenIds(model, fresh.X.slice(0, 9));
  expectClose(
    toLayersModel(tf, model)
      .predict(tf.tensor2d(ids, shape, "int32"))
      .dataSync(),
    (await model.predictScores(fresh.X.slice(0, 9))).data,
    1e-5,
  );
});

test("bad input is named", async () => {
  const vectors = { words: ["word1"], vectors: { kind: "dense", rows: 1, cols: 1, data: Float32Array.of(NaN) } };
  await expectError(() => biLstm({ dropout: 1 }), "INVALID_OPTION", /dropout must be a number from 0 and below 1/);
  await expectError(() => biLstm({ vectors: "glove.txt" }), "INVALID_OPTION", /readWordVectors/);
  await expectError(
    () => biLstm(SMALL).fit([[1], [2]], [0, 1]),
    "INVALID_INPUT",
    /Row 0 of X is \[1\], but must be a string/,
  );
  await expectError(() => biLstm(SMALL).fit(["", "?"], [0, 1]), "EMPTY_VOCABULARY", /no word/);
  await expectError(() => biLstm({ ...SMALL, vectors }).fit(X, y), "NOT_FINITE", /"word1"/);
  await expectError(() => biLstm({ ...SMALL, units: 1e6 }).fit(X, y), "INVALID_OPTION", /units must be/);
  await expectError(
    () => biLstm({ ...SMALL, sampler: rarefit.clusterCentroids() }).fit(X, y),
    "INVALID_OPTION",
    /no sequence/,
  );
});

test("compare runs it beside logistic regression, on texts only", async () => {
  const few = tickets([60, 20]);
  const { results } = await compare(few.X, few.y, {
    models: ["bi-lstm", "logistic-regression"],
    remedies: ["smote"],
    folds: 2,
  });
  expect(
    results
      .filter(({ model }) => model === "bi-lstm")
      .map(({ remedy }) => remedy)
      .toSorted(),
  ).toEqual(["none", "smote"]);
  await expectError(
    () => compare([[1], [2], [3], [4]], [0, 0, 1, 1], { models: ["bi-lstm"], folds: 2 }),
    "UNSUPPORTED_INPUT",
    /reads texts/,
  );
});
