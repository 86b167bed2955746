import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  balancedAccuracy,
  brierScore,
  calibrated,
  crossValidate,
  decide,
  decisionTree,
  defineClassifier,
  f1,
  logisticRegression,
  pipeline,
  precision,
  precisionRecallCurve,
  randomForest,
  recall,
  smote,
  standardize,
  toDense,
  toRows,
  tuneDecision,
  tunedThreshold,
} from "../../src/index.ts";
import { bell, blobs, codesOf, column, customers, labels, mean, times } from "../support/data.ts";
import { expectClose, expectError } from "../support/expect.ts";

const training = blobs([1900, 100]);
const fresh = blobs([9500, 500], 3, { seed: 1 });
const paired = (scores) => toDense(scores.map((score) => [1 - score, score]));
const lastColumn = (scores) => toRows(scores).map((row) => row.at(-1));

/** Its score is a function of the first column, whatever it is fitted to. */
const fixed = (score, onFit = () => ({})) =>
  defineClassifier({
    name: "fixed",
    options: {},
    fit: (call) => ({ state: null, ...onFit(call) }),
    scores: ({ X }) => paired(toRows(X).map(([value]) => score(value))),
  })();

/** The order of the classes is right, but the shape is no sigmoid's. */
const crooked = (value) => 0.5 + Math.max(-0.49, Math.min(0.49, value < 1.5 ? value / 1000 : value / 10));

describe("a model's decision", () => {
  const scores = toDense([
    [0.5, 0.3, 0.2],
    [0.1, 0.8, 0.1],
    [0.7, 0.25, 0.05],
  ]);

  test.each([
    [{ rule: "highest-score" }, "aba"],
    [{ rule: "threshold", positive: "c", threshold: 0.2 }, "cba"],
    [{ rule: "threshold", positive: "a", threshold: 0.8 }, "bbb"],
    [{ rule: "class-factors", factors: [1, 2, 1] }, "bba"],
    [
      {
        rule: "lowest-cost",
        costs: [
          [0, 1, 1],
          [1, 0, 1],
          [10, 10, 0],
        ],
      },
      "cca",
    ],
  ])("%j gives %s", (decision, expected) => {
    const decider = { classes: ["a", "b", "c"], decision, calibration: { method: "none" } };
    expect(decide(scores, decider).join("")).toBe(expected);
  });

  test("is followed by predict, pipelines and cross-validation", async () => {
    const decision = { rule: "threshold", positive: 1, threshold: 0.2 };
    const classifier = fixed(
      (value) => value,
      () => ({ decision }),
    );
    const [X, y] = [column(times(20, (row) => row / 40)), labels(8, 12)];
    expect(await (await classifier.fit(X, y)).predict(X)).toEqual(y);
    expect((await crossValidate(pipeline(smote(), classifier), X, y)).predictions).toEqual(y);
  });
});

describe("tunedThreshold", () => {
  test("finds the rare class, and keeps its decision and probabilities inside a pipeline", async () => {
    const plain = await logisticRegression().fit(training.X, training.y);
    const tuned = tunedThreshold(pipeline(smote(), logisticRegression()), { metric: "f1" });
    const model = await pipeline(standardize(), pipeline(tuned)).fit(training.X, training.y);
    expect(model.decision).toMatchObject({ rule: "threshold", positive: 1 });
    expect(f1(fresh.y, await model.predict(fresh.X))).toBeGreaterThan(f1(fresh.y, await plain.predict(fresh.X)) + 0.1);
    expect(mean(lastColumn(await model.predictProba(fresh.X)))).toBeCloseTo(0.05, 2);
  });

  test("fits folds + 1 times for scores only, with weights, and keeps groups whole", async () => {
    const fits = [];
    const log = ({ job, weights }) => void fits.push({ ...job.run, weights });
    const groups = training.y.map((_, row) => row % 40);
    const sampleWeight = groups.map((group) => group + 1);
    await tunedThreshold(fixed(crooked, log), { folds: 4 }).fit(training.X, training.y, { groups, sampleWeight });
    expect(fits.map(({ scoresOnly }) => scoresOnly)).toEqual(times(5, () => true));
    for (const fit of fits) {
      expect(fit.groups.length).toBe(50 * new Set(fit.groups).size);
      expect([...fit.weights]).toEqual(fit.groups.map((group) => group + 1));
    }
  });

  test("costs decide by probabilities, whatever the scores' lean", async () => {
    const classifier = logisticRegression({ classWeight: "balanced" });
    const model = await tunedThreshold(classifier, { costs: { 1: { 0: 4 } } }).fit(training.X, training.y);
    const probabilities = lastColumn(await model.predictProba(fresh.X));
    expect(await model.predict(fresh.X)).toEqual(probabilities.map((each) => Number(each > 0.2)));
  });

  test.each([
    "macroF1",
    "f1",
    "balancedAccuracy",
    "geometricMean",
    "matthewsCorrelation",
    "accuracy",
    { fBeta: 2 },
    { minPrecision: 1 },
    { minRecall: 1 },
  ])("%j separates what can be separated", async (metric) => {
    const { X, y } = blobs([60, 6], 3, { gap: 12 });
    for (const classifier of [logisticRegression(), decisionTree()])
      expect(await (await tunedThreshold(classifier, { metric }).fit(X, y)).predict(X)).toEqual(y);
  });

  test("takes records, a class of one row, and a class without weight", async () => {
    const { X, y } = customers([60, 1]);
    const tuned = tunedThreshold(randomForest({ nEstimators: 5 }));
    expect(codesOf(await tuned.fit(X, y))).toContain("CALIBRATION_ROUGH");
    const run = { sampleWeight: training.y.map((label) => 1 - label) };
    await expectError(
      () => tunedThreshold(fixed(crooked)).fit(training.X, training.y, run),
      "INVALID_INPUT",
      /only one class/,
    );
    const weightless = await tuneDecision(
      training.y,
      training.y.map(() => [0.5, 0.5]),
      run,
    );
    expect([weightless.decision.rule, codesOf(weightless)]).toEqual(["highest-score", ["NOTHING_TO_TUNE"]]);
  });

  test("can be cancelled", async () => {
    const controller = new AbortController();
    const run = { signal: controller.signal, onProgress: ({ stage }) => stage === "folds" && controller.abort("stop") };
    await expect(tunedThreshold(fixed(crooked)).fit(training.X, training.y, run)).rejects.toBe("stop");
  });

  test("refuses a sampler before it, and goals that make no sense", async () => {
    const { X, y } = blobs([40, 10, 10]);
    const fit = (options) => () => tunedThreshold(logisticRegression(), options).fit(X, y);
    await expectError(() => pipeline(smote(), tunedThreshold(logisticRegression())), "LEAK", /Put the sampler inside/);
    await expectError(() => tunedThreshold(smote()), "INVALID_OPTION", /needs a classifier first/);
    await expectError(fit("f1"), "INVALID_OPTION", /takes an object of options/);
    await expectError(fit({ metric: "macrof1" }), "INVALID_OPTION", /Did you mean "macroF1"/);
    await expectError(fit({ metric: { minPrecision: 90 } }), "INVALID_OPTION", /from 0 to 1/);
    await expectError(fit({ metric: { minRecall: 0.9 } }), "INVALID_OPTION", /as \{ positive \}/);
    await expectError(fit({ metric: "f1", costs: {} }), "INVALID_OPTION", /two goals/);
    await expectError(fit({ costs: { 1: { 7: 2 } } }), "INVALID_OPTION", /names the class "7"/);
    await expectError(fit({ positive: 7 }), "INVALID_OPTION", /positive is 7/);
  });
});

describe("tuneDecision", () => {
  test("a bound gives the best of all cuts that meet it, or a note", async () => {
    const rows = fc.array(fc.tuple(fc.integer({ min: 0, max: 10 }), fc.nat(1), fc.integer({ min: 1, max: 3 })));
    const property = fc.property(rows, fc.constantFrom(0.3, 0.6, 1), async (drawn, least) => {
      const all = [[3, 0, 1], [6, 1, 1], ...drawn];
      const [values, y, sampleWeight] = [0, 1, 2].map((col) => all.map((row) => row[col]));
      const scores = paired(values.map((value) => value / 10));
      const options = { positive: 1, sampleWeight };
      const curve = precisionRecallCurve(y, scores, options);
      const bestOf = (gains, bounded) => Math.max(...gains.filter((_, cut) => cut > 0 && bounded[cut] >= least));

      const precise = await tuneDecision(y, scores, { ...options, metric: { minPrecision: least } });
      const best = bestOf(curve.recall, curve.precision);
      const isMet = !codesOf(precise).includes("GOAL_NOT_MET");
      expect(isMet ? recall(y, decide(scores, precise), options) : -Infinity).toBeCloseTo(best, 12);
      const thorough = await tuneDecision(y, scores, { ...options, metric: { minRecall: least } });
      expect(precision(y, decide(scores, thorough), options)).toBeCloseTo(bestOf(curve.precision, curve.recall), 12);
    });
    await fc.assert(property, { numRuns: 40 });
  });

  test("with few rare rows it does better on new rows than the curve's highest point", async () => {
    const draw = (counts, seed) => {
      const [y, next] = [labels(...counts), bell(seed)];
      return { y, scores: paired(y.map((label) => 1 / (1 + Math.exp(4 - 1.5 * (next() + 2 * label))))) };
    };
    const tested = draw([5700, 300], -1);
    const gains = [];
    for (let seed = 0; seed < 60; seed++) {
      const { y, scores } = draw([285, 15], seed);
      const curve = precisionRecallCurve(y, scores);
      const heights = curve.recall.map((found, cut) => 2 / (1 / found + 1 / curve.precision[cut]));
      const peak = {
        rule: "threshold",
        positive: 1,
        threshold: curve.thresholds[heights.indexOf(Math.max(...heights))],
      };
      const tuned = await tuneDecision(y, scores, { metric: "f1" });
      const [ours, theirs] = [tuned, { ...tuned, decision: peak }].map((each) =>
        f1(tested.y, decide(tested.scores, each)),
      );
      gains.push(ours - theirs);
    }
    expect(mean(gains)).toBeGreaterThan(0.01);
  });

  /** Probabilities of classes that each show as a bump in their own column, times `leans`. */
  function drawClasses(counts, seed, leans = []) {
    const [y, next] = [labels(...counts), bell(seed)];
    const rows = y.map((label) => {
      const odds = counts.map(
        (count, code) => count * (leans[code] ?? 1) * Math.exp(2 * (next() + 2 * (code === label))),
      );
      const total = mean(odds) * odds.length;
      return odds.map((each) => each / total);
    });
    return { y, scores: toDense(rows) };
  }

  test("many small classes share one exponent, and gain by it on new rows", async () => {
    const counts = [600, ...times(30, () => 6)];
    const [{ y, scores }, tested] = [
      drawClasses(counts, 0),
      drawClasses(
        counts.map((count) => 5 * count),
        1,
      ),
    ];
    const tuned = await tuneDecision(y, scores, { metric: "balancedAccuracy" });
    const scoreOf = (decision) => balancedAccuracy(tested.y, decide(tested.scores, { ...tuned, decision }));
    expect(new Set(tuned.decision.factors).size).toBe(2);
    expect(scoreOf(tuned.decision)).toBeGreaterThan(scoreOf({ rule: "highest-score" }) + 0.1);
  });

  test("a class whose scores are clearly too low gets its own factor", async () => {
    const { y, scores } = drawClasses([800, 800, 800], 0, [1, 1, 0.05]);
    const { factors } = (await tuneDecision(y, scores)).decision;
    expect(factors[2] / Math.max(factors[0], factors[1])).toBeGreaterThan(4);
  });

  test("refuses what are no scores of each class", async () => {
    await expectError(() => tuneDecision([0, 1], [0.2, 0.9]), "INVALID_INPUT", /a column of scores/);
    await expectError(() => tuneDecision([0, 1], paired([-2, 3])), "INVALID_INPUT", /from 0 to 1/);
  });
});

describe("calibrated", () => {
  test("changes probabilities but not decisions, and isotonic follows what a sigmoid cannot", async () => {
    const plain = await fixed(crooked).fit(training.X, training.y);
    const briers = [];
    for (const method of ["sigmoid", "isotonic"]) {
      const model = await pipeline(calibrated(fixed(crooked), { method })).fit(training.X, training.y);
      const probabilities = await model.predictProba(fresh.X);
      expect(mean(lastColumn(probabilities))).toBeCloseTo(0.05, 2);
      expect(await model.predict(fresh.X)).toEqual(await plain.predict(fresh.X));
      expect(JSON.parse(JSON.stringify(model.calibration))).toEqual(model.calibration);
      briers.push(brierScore(fresh.y, probabilities));
    }
    expect(briers[1]).toBeLessThan(briers[0]);
    expect(briers[0]).toBeLessThan(0.05 * 0.95);
  });

  test.each(["sigmoid", "isotonic"])("%s gives each of three classes its share", async (method) => {
    const { X, y } = blobs([800, 150, 50]);
    const model = await calibrated(decisionTree({ classWeight: "balanced" }), { method }).fit(X, y);
    const rows = toRows(await model.predictProba(blobs([4000, 750, 250], 3, { seed: 2 }).X));
    expectClose(
      [0, 1, 2].map((col) => mean(rows.map((row) => row[col]))),
      [0.8, 0.15, 0.05],
      0.015,
    );
    expectClose(
      rows.map(mean),
      rows.map(() => 1 / 3),
    );
  });

  test("its method survives tuning, and a tuned decision survives it", async () => {
    const fit = (classifier) => classifier.fit(training.X, training.y);
    const tuned = tunedThreshold(fixed(crooked));
    expect((await fit(calibrated(tuned))).decision).toEqual((await fit(tuned)).decision);
    expect(
      (await fit(tunedThreshold(calibrated(fixed(crooked), { method: "isotonic" })))).calibration.curves,
    ).toHaveLength(2);
  });

  test("scores that point the wrong way are turned round, with a note", async () => {
    const model = await calibrated(fixed((value) => 1 / (1 + Math.exp(value)))).fit(training.X, training.y);
    expect(codesOf(model)).toEqual(["SCORES_REVERSED"]);
    expect(brierScore(fresh.y, await model.predictProba(fresh.X))).toBeLessThan(0.9 * 0.05 * 0.95);
  });

  test("a final model that scores higher than its folds' models still gives the true share", async () => {
    const swelling = defineClassifier({
      name: "swelling",
      options: {},
      fit: ({ y }) => ({ state: y.length / 200 }),
      scores: ({ X, state }) => paired(toRows(X).map(([value]) => 1 / (1 + Math.exp(10 - state - value)))),
    })();
    const model = await calibrated(swelling).fit(training.X, training.y);
    expect(mean(lastColumn(await model.predictProba(fresh.X)))).toBeCloseTo(0.05, 2);
  });
});

test("a forest's probabilities never pass 1 by rounding", async () => {
  const { X, y } = blobs([60, 20], 3, { gap: 5 });
  expect(Math.max(...(await (await randomForest().fit(X, y)).predictProba(X)).data)).toBe(1);
});
