import { describe, expect, test } from "vitest";
import {
  crossValidate,
  decisionTree,
  defineClassifier,
  defineTransformer,
  featureImportances,
  gradientBoosting,
  gridSearch,
  logisticRegression,
  option,
  pipeline,
  randomOverSampler,
  randomUnderSampler,
  smote,
  standardize,
  tfidf,
  toDense,
} from "../../src/index.ts";
import { blobs, codesOf, customers, tickets, times } from "../support/data.ts";
import { expectError } from "../support/expect.ts";

const texts = tickets([150, 25]);
const { X, rows, y } = blobs([150, 30, 20]);
const linear = ({ C }) => logisticRegression({ C });
const ofTexts = ({ C, k }) => pipeline(tfidf(), smote({ k }), logisticRegression({ C }));

describe("each score is what crossValidate gives the candidate alone", () => {
  const stopping = ({ maxDepth }) =>
    pipeline(standardize(), randomOverSampler(), gradientBoosting({ maxDepth, earlyStopping: true, nEstimators: 10 }));
  const scaling = ({ C }) => pipeline(randomUnderSampler(), standardize(), logisticRegression({ C }), { seed: 4 });
  const run = { sampleWeight: y.map((_, row) => 1 + (row % 3)), groups: y.map((_, row) => row % 17) };

  test.each([
    ["on texts", "macroF1", ofTexts, { C: [1, 10], k: [1, 5] }, texts],
    ["with calibration", "logLoss", ofTexts, { C: [1, 10], k: [1, 5] }, texts],
    ["with held-out rows", "averagePrecision", stopping, { maxDepth: [1, 3] }, { X, y }],
    ["with weights and groups", "recall", scaling, { C: [0.01, 1] }, { X, y, run }],
    ["with a transformer after the sampler", "brierScore", scaling, { C: [0.01, 1] }, { X, y, run }],
    ["without a pipeline", "rocAuc", decisionTree, { maxDepth: [1, 4] }, customers([100, 20])],
  ])("%s, by %s", async (_, metric, make, grid, data) => {
    const { state } = await gridSearch(make, grid, { metric, folds: 3, seed: 2 }).fit(data.X, data.y, data.run);
    for (const { parameters, score } of state.candidates)
      expect(score).toBe(
        (await crossValidate(make(parameters), data.X, data.y, { folds: 3, seed: 2 }, data.run)).metrics[metric],
      );
    const pickBest = metric === "logLoss" || metric === "brierScore" ? Math.min : Math.max;
    expect(state.best.score).toBe(pickBest(...state.candidates.map(({ score }) => score)));
  });

  test("also where a fold has one class to train on", async () => {
    const few = blobs([30, 1]);
    const make = ({ C }) => pipeline(randomOverSampler(), logisticRegression({ C }), { calibrate: false });
    const model = await gridSearch(make, { C: [1] }).fit(few.X, few.y);
    expect(codesOf(model)).toContain("FOLD_WITH_ONE_CLASS");
    expect(model.state.best.score).toBe((await crossValidate(make({ C: 1 }), few.X, few.y)).metrics.macroF1);
  });
});

describe("a stage is fitted once in a fold", () => {
  const logging = (log) =>
    defineTransformer({
      name: "logging",
      options: { tag: option.custom(undefined, "anything", () => true) },
      fit: ({ options }) => ({ state: log.push(options.tag) }),
      transform: (call) => call.X,
    });

  test("for all candidates that reach it by equal stages, depth first", async () => {
    const log = [];
    const stage = logging(log);
    const make = ({ C, a, b }) => pipeline(stage({ tag: a }), stage({ tag: b }), logisticRegression({ C }));
    await gridSearch(make, { C: [1, 10], b: ["x", "y"], a: ["A", "B"] }, { folds: 2 }).fit(X, y);
    expect(log.slice(0, -2).join("")).toBe("AxyBxy".repeat(2));
  });

  test("for each function among its options, even of the same text", async () => {
    const log = [];
    const [stage, functions] = [logging(log), times(2, (index) => () => index)];
    const make = ({ C, tag }) => pipeline(stage({ tag }), logisticRegression({ C }));
    await gridSearch(make, { C: [1, 10], tag: functions }, { folds: 2 }).fit(X, y);
    expect(log.slice(0, -1)).toEqual([...functions, ...functions]);
  });

  test("for each value of a parameter that only its closure knows", async () => {
    const keeping = (col) =>
      defineTransformer({
        name: "keeping",
        options: {},
        fit: () => ({ state: null }),
        transform: (call) => call.X.map((row) => [row[col]]),
      })();
    const search = gridSearch(({ col }) => pipeline(keeping(col), logisticRegression()), { col: [1, 0, 2] });
    expect((await search.fit(rows, y)).state.best.parameters).toEqual({ col: 0 });
  });
});

test("the model is the winner fitted on all rows, with its calibration", async () => {
  const model = await gridSearch(ofTexts, { C: [0.01, 10], k: [3] }, { folds: 3 }).fit(texts.X, texts.y);
  const alone = await ofTexts(model.state.best.parameters).fit(texts.X, texts.y);
  expect(model.calibration.method).toBe("out-of-fold");
  expect(await model.predictProba(texts.X)).toEqual(await alone.predictProba(texts.X));
});

test("a candidate's own decision counts in the search, and stays in the model", async () => {
  const cutting = ({ threshold }) =>
    defineClassifier({
      name: "cutting",
      options: {},
      fit: () => ({ state: null, decision: { rule: "threshold", positive: 1, threshold } }),
      scores: (call) => toDense(call.X.map(() => [0.7, 0.3])),
    })();
  const model = await gridSearch(cutting, { threshold: [0.5, 0.2] }, { metric: "recall" }).fit(texts.X, texts.y);
  expect(await model.predict(["anything"])).toEqual([1]);
});

test("featureImportances finds the winner", async () => {
  const model = await gridSearch(decisionTree, { maxDepth: [1, 2] }).fit(X, y);
  expect(featureImportances(model)[0].feature).toBe(0);
});

test("the spec is plain data, also where steps are parameters", () => {
  const make = ({ sampler }) => pipeline(sampler, logisticRegression());
  const sampler = [smote(), randomUnderSampler()];
  const { options } = structuredClone(gridSearch(make, { sampler }).spec);
  expect(options.candidates).toEqual(sampler.map((step) => make({ sampler: step }).spec));
  expect(options.parameters).toEqual(sampler.map(({ spec }) => ({ sampler: spec })));
});

test("a search can itself be cross-validated", async () => {
  const { metrics } = await crossValidate(gridSearch(linear, { C: [1e-6, 1] }, { folds: 3 }), X, y, { folds: 3 });
  expect(metrics.macroF1).toBeGreaterThan(0.45);
});

test.each([
  [() => gridSearch(logisticRegression(), { C: [1] }), "INVALID_INPUT", /needs a function/],
  [() => gridSearch(() => smote(), { C: [1] }), "INVALID_INPUT", /it returned/],
  [() => gridSearch(linear, {}), "INVALID_OPTION", /must list values/],
  [() => gridSearch(linear, { C: 1 }), "INVALID_OPTION", /"C" in the grid must be an array/],
  [() => gridSearch(linear, { C: [1] }, { metric: "macrof1" }), "INVALID_OPTION", /Did you mean "macroF1"/],
  [
    () => gridSearch(linear, Object.fromEntries(times(30, (name) => [name, [1, 2]]))),
    "INVALID_OPTION",
    /limit is 10000/,
  ],
  [() => pipeline(smote(), gridSearch(linear, { C: [1] })), "LEAK", /gridSearch splits its rows/],
])("bad searches are refused before any fit: %#", (make, code, message) => expectError(make, code, message));

test("progress counts fits, and an abort stops the search", async () => {
  const [seen, control] = [[], new AbortController()];
  const onProgress = (progress) => seen.push(progress) === 3 && control.abort("enough");
  await expect(gridSearch(linear, { C: [1, 2] }).fit(X, y, { signal: control.signal, onProgress })).rejects.toBe(
    "enough",
  );
  expect(seen.at(-1)).toEqual({ stage: "searching", done: 3, total: 10 });
});
