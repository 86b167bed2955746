import { describe, expect, test } from "vitest";
import {
  brierScore,
  classificationReport,
  crossValidate,
  defineClassifier,
  defineSampler,
  defineTransformer,
  encodeTable,
  logisticRegression,
  option,
  pipeline,
  randomOverSampler,
  randomUnderSampler,
  smote,
  standardize,
  tfidf,
  toDense,
  toRows,
  trainTestSplit,
} from "../../src/index.ts";
import { blobs, codesOf, column, customers, labels, mean, tickets } from "../support/data.ts";
import { expectClose, expectError } from "../support/expect.ts";

const rareShare = (scores) => mean(toRows(scores).map((row) => row.at(-1)));

/** A classifier that says nothing, and logs the rows that it is given. */
const spy = (log, traits = {}) =>
  defineClassifier({
    name: "spy",
    options: {},
    traits: () => traits,
    fit: ({ X, weights, job }) => ({
      state: log.push({
        trained: X.flat(),
        heldOut: job.run.heldOut?.X.flat(),
        weights,
        isInner: /c\d$/.test(job.run.fold),
      }),
    }),
    scores({ X, state }) {
      // Training rows are scored too, only to compare models: by an inner fold's afterwards, by the final one before.
      log[state - 1].scored = log[state - 1].isInner ? (log[state - 1].scored ?? X.flat()) : X.flat();
      return toDense(X.map(() => [0.5, 0.5]));
    },
  })();

test("texts go from a split to a report", async () => {
  const { X, y } = tickets([600, 60]);
  const { train, test: tested } = trainTestSplit(X, y);
  const model = await pipeline(tfidf(), smote(), logisticRegression()).fit(train.X, train.y);
  expect(classificationReport(tested.y, await model.predict(tested.X)).balancedAccuracy).toBeGreaterThan(0.75);
});

test("records can be resampled before they are encoded", async () => {
  const { X, y } = customers([300, 40]);
  expect(
    (await crossValidate(pipeline(smote(), encodeTable(), logisticRegression()), X, y)).metrics.rocAuc,
  ).toBeGreaterThan(0.75);
});

describe("probabilities", () => {
  const [training, fresh] = [blobs([2940, 60], 5), blobs([9800, 200], 5, { seed: 1 })];

  test.each([
    ["smote", [smote(), logisticRegression()]],
    ["under-sampling", [standardize(), randomUnderSampler(), logisticRegression()]],
    ["class weights", [logisticRegression({ classWeight: "balanced" })]],
    ["a nested pipeline", [standardize(), pipeline(randomOverSampler(), logisticRegression())]],
  ])("after %s they match the true share, while decisions keep their lean", async (_, steps) => {
    const [model, raw] = [
      await pipeline(...steps).fit(training.X, training.y),
      await pipeline(...steps, { calibrate: false }).fit(training.X, training.y),
    ];
    const probabilities = await model.predictProba(fresh.X);
    expect(rareShare(probabilities) / 0.02).toSatisfy((ratio) => ratio > 0.8 && ratio < 1.25);
    expect(brierScore(fresh.y, probabilities)).toBeLessThan(0.02 * 0.98);
    expect(rareShare(await raw.predictProba(fresh.X))).toBeGreaterThan(0.2);
    expect(await model.predict(fresh.X)).toEqual(await raw.predict(fresh.X));
    expect([model.calibration.method, raw.calibration.method]).toEqual(["out-of-fold", "none"]);
  });

  test("on noise they fall back to the class shares", async () => {
    const noise = blobs([380, 20], 30, { gap: 0 });
    const model = await pipeline(smote(), logisticRegression()).fit(noise.X, noise.y);
    expect(rareShare(await model.predictProba(blobs([2000], 30, { seed: 2 }).X))).toBeCloseTo(0.05, 1);
  });

  test("a class of one row does not spoil those of the others", async () => {
    const { X, y } = blobs([600, 60, 1]);
    const model = await pipeline(smote(), logisticRegression()).fit(X, y);
    const rows = toRows(await model.predictProba(blobs([3000, 300], 3, { seed: 4 }).X));
    expectClose(
      [0, 1, 2].map((col) => mean(rows.map((row) => row[col]))),
      [0.91, 0.09, 0],
      0.02,
    );
    expect(codesOf(model)).toContain("CALIBRATION_ROUGH");
  });
});

describe("no leaks", () => {
  const y = labels(60, 12);
  const X = column([...y.keys()]);

  test("no model is judged on a row that it trained on, in cross-validation or in calibration", async () => {
    const log = [];
    await crossValidate(pipeline(randomOverSampler(), spy(log)), X, y);
    expect(log).toHaveLength(5 * 4);
    for (const { trained, scored } of log) expect(scored.filter((row) => trained.includes(row))).toEqual([]);
  });

  test("rows that a classifier holds out are reserved before the sampler, and serve to calibrate", async () => {
    const log = [];
    const model = await pipeline(randomOverSampler(), spy(log, { holdsOut: 0.25 })).fit(X, y);
    const [{ trained, heldOut }] = log;
    expect([log.length, trained.length, heldOut.length, model.calibration.method]).toEqual([1, 90, 18, "held-out"]);
    expect(heldOut.filter((row) => trained.includes(row))).toEqual([]);
  });

  test("groups and weights reach every fold", async () => {
    const log = [];
    await crossValidate(
      pipeline(randomOverSampler(), spy(log)),
      X,
      y,
      {},
      { groups: y.map((_, row) => row % 18), sampleWeight: y.map((_, row) => row + 1) },
    );
    for (const { trained, scored, weights } of log) {
      expect(scored.filter((row) => trained.some((other) => other % 18 === row % 18))).toEqual([]);
      expect([...weights]).toEqual(trained.map((row) => row + 1));
    }
  });

  test("a cross-validating classifier after a sampler is refused", async () => {
    await expectError(() => pipeline(smote(), spy([], { crossValidates: true })), "LEAK", /spy\(pipeline\(smote\(\)/);
  });

  test("on noise, SMOTE inside the folds finds nothing, where SMOTE before them seems to", async () => {
    const noise = blobs([280, 20], 10, { gap: 0 });
    const grown = await smote().resample(noise.X, noise.y);
    await expectError(() => crossValidate(logisticRegression(), grown.X, grown.y), "LEAK", /inflate/);
    const honest = await crossValidate(pipeline(smote(), logisticRegression()), noise.X, noise.y);
    const leaky = await crossValidate(logisticRegression(), grown.X, grown.y, { allowResampled: true });
    expect(Math.abs(honest.metrics.rocAuc - 0.5)).toBeLessThan(0.15);
    expect(leaky.metrics.rocAuc).toBeGreaterThan(honest.metrics.rocAuc + 0.1);
  });
});

test.each([
  [6, []],
  [2, ["CLASS_NOT_IN_EVERY_FOLD"]],
  [1, ["CLASS_NOT_IN_EVERY_FOLD", "FOLD_WITH_ONE_CLASS"]],
])("%i rare rows in 5 folds work, with the notes %j", async (rare, notes) => {
  const { X, y } = blobs([50, rare]);
  const result = await crossValidate(pipeline(smote(), logisticRegression()), X, y);
  expect(Object.values(result.metrics).every(Number.isFinite)).toBe(true);
  expect(codesOf(result).filter((code) => code.includes("FOLD"))).toEqual(notes);
});

test("users' own steps work in a pipeline, whose leading transformers are fitted once", async () => {
  let fits = 0;
  const lengths = defineTransformer({
    name: "lengths",
    options: {},
    fit: () => ({ state: ++fits }),
    transform: ({ X }) => X.map((text) => [text.length]),
  });
  const everyNth = defineSampler({
    name: "everyNth",
    options: { n: option.integer(2) },
    plan: ({ labels: { codes }, options }) => ({
      keep: Int32Array.from(codes.keys()).filter((row) => codes[row] === 1 || row % options.n === 0),
    }),
  });
  const y = labels(30, 9);
  const classifier = pipeline(lengths(), everyNth({ n: 3 }), logisticRegression());
  const model = await classifier.fit(
    y.map((label, row) => "x".repeat(row + 30 * label)),
    y,
  );
  expect([await model.predict(["x", "x".repeat(70)]), fits]).toEqual([[0, 1], 1]);
  expect(classifier.spec.options.steps[1]).toEqual({ name: "everyNth", options: { n: 3 } });
});

test("steps that cannot form a pipeline are named", async () => {
  await expectError(() => pipeline(tfidf(), smote()), "INVALID_PIPELINE", /last step/);
  await expectError(() => pipeline(logisticRegression(), logisticRegression()), "INVALID_PIPELINE", /no other/);
  await expectError(() => pipeline(smote, logisticRegression()), "INVALID_PIPELINE", /argument 1.*Call the factory/);
  await expectError(() => pipeline(logisticRegression(), { calibrat: false }), "INVALID_OPTION", /"calibrate"/);
  await expectError(() => crossValidate([[1]], [1]), "INVALID_INPUT", /classifier first/);
});
