import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  accuracy,
  adaBoost,
  bagging,
  balancedRandomForest,
  decisionTree,
  featureImportances,
  gradientBoosting,
  pipeline,
  randomForest,
  recall,
  rusBoost,
  smote,
  smoteBoost,
  tfidf,
  toDense,
  toRows,
  toSparse,
} from "../../src/index.ts";
import { blobs, codesOf, column, customers, labels, mean, tickets, times, uniform } from "../support/data.ts";
import { expectClose, expectError } from "../support/expect.ts";
import { exactTree } from "../twins/tree.ts";

const total = (values) => values.reduce((all, value) => all + value, 0);
const scoresOf = async (classifier, X, y, run, asked = X) =>
  (await (await classifier.fit(X, y, run)).predictScores(asked)).data;
const second = (scores) => scores.filter((_, place) => place % 2 === 1);

/** Few distinct values, many zeros and some missing cells. Uneven weights leave no two splits equally good. */
function small(seed, classes, rows) {
  const next = uniform(seed);
  const cell = () => (next() < 0.1 ? NaN : next() < 0.4 ? 0 : Math.round(12 * next()) - 4);
  const X = times(rows, () => times(5, cell));
  const y = times(rows, (row) => (row < classes ? row : Math.floor(classes * next())));
  return { X, y, sampleWeight: times(rows, () => 1 + next()), all: times(rows, (row) => row) };
}
const forms = (X) => [X, toSparse(X)];

describe("against exhaustive search", () => {
  const cases = [fc.nat(), fc.constantFrom(12, 60, 400)];

  test("a tree of classes reaches the same leaves, dense and sparse", () =>
    fc.assert(
      fc.property(...cases, fc.constantFrom(2, 3), fc.constantFrom(1, 4), async (seed, rows, classes, leastRows) => {
        const { X, y, sampleWeight, all } = small(seed, classes, rows);
        const byClass = (part) =>
          times(classes, (code) => total(part.map((row) => sampleWeight[row] * (y[row] === code))));
        const leafOf = exactTree(X, all, (part) => [total(byClass(part)), ...byClass(part)], {
          maxDepth: 3,
          leastRows,
        });
        const expected = X.flatMap((cells) => byClass(leafOf(cells)).map((weight, _, own) => weight / total(own)));
        for (const form of forms(X))
          expectClose(
            await scoresOf(decisionTree({ maxDepth: 3, minSamplesLeaf: leastRows }), form, y, { sampleWeight }),
            expected,
          );
      }),
      { numRuns: 25 },
    ));

  test("boosting takes the same steps, by Newton's method and by Friedman's", () =>
    fc.assert(
      fc.property(...cases, fc.constantFrom("newton", "gradient"), async (seed, rows, method) => {
        const { X, y, sampleWeight, all } = small(seed, 2, rows);
        const weighted = (part, value) => total(part.map((row) => sampleWeight[row] * value(row)));
        let p = all.map(() => weighted(all, (row) => y[row]) / total(sampleWeight));
        for (let round = 0; round < 3; round++) {
          const now = p;
          const newton = (part) => [
            weighted(part, (row) => now[row] * (1 - now[row])),
            weighted(part, (row) => now[row] - y[row]),
          ];
          const sums = method === "newton" ? newton : (part) => [weighted(part, () => 1), newton(part)[1]];
          const leafOf = exactTree(X, all, sums, { maxDepth: 3, lambda: 2, leastWeight: 0.7 });
          p = X.map((cells, row) => {
            const [h, g] = newton(leafOf(cells));
            return 1 / (1 + ((1 - now[row]) / now[row]) * Math.exp((0.5 * g) / (h + 2)));
          });
        }
        const booster = gradientBoosting({
          nEstimators: 3,
          maxDepth: 3,
          learningRate: 0.5,
          lambda: 2,
          minChildWeight: 0.7,
          method,
        });
        for (const form of forms(X)) expectClose(second(await scoresOf(booster, form, y, { sampleWeight })), p, 1e-9);
      }),
      { numRuns: 15 },
    ));
});

const ALL = { decisionTree, randomForest, balancedRandomForest, adaBoost, rusBoost, smoteBoost, gradientBoosting };

describe.each(Object.entries(ALL))("%s", (name, factory) => {
  const make = (options) => factory({ ...(name !== "decisionTree" && { nEstimators: 15 }), ...options });

  test("learns three classes from numbers, records and texts", async () => {
    for (const data of [(seed) => blobs([200, 60, 40], 3, { gap: 4, seed }), (seed) => tickets([200, 80, 60], seed)]) {
      const [train, tested] = [data(1), data(2)];
      const model = await make({ maxDepth: 8 }).fit(train.X, train.y);
      expect(accuracy(tested.y, await model.predict(tested.X))).toBeGreaterThan(0.75);
      for (const row of toRows(await model.predictProba(tested.X))) expect(total(row)).toBeCloseTo(1, 10);
    }
    const { X, y } = customers([300, 100]);
    const model = await make({ maxDepth: 2 }).fit(X, y);
    expect(featureImportances(model)[0].feature).toBe("income");
    const strangers = [-2000, 4000].map((income) => ({ ...X[0], income, region: "atlantis", visits: null }));
    const [poor, rich] = second((await model.predictScores(strangers)).data);
    expect(rich).toBeGreaterThan(poor);
  });

  test("leans with class weights, and its probabilities stay true", async () => {
    const [train, tested] = [1, 2].map((seed) => blobs([1500, 100], 2, { seed }));
    const [plain, leaning] = await Promise.all(
      [null, { 1: 15 }].map((classWeight) => make({ maxDepth: 2, classWeight }).fit(train.X, train.y)),
    );
    expect(recall(tested.y, await leaning.predict(tested.X))).toBeGreaterThan(
      recall(tested.y, await plain.predict(tested.X)),
    );
    expect(Math.abs(mean(second((await leaning.predictProba(tested.X)).data)) * 16 - 1)).toBeLessThan(0.25);
  });

  test("is seeded, can be cancelled, and copes with rows that say nothing", async () => {
    const { X, y } = blobs([150, 30], 4);
    expect(await scoresOf(make(), X, y)).toEqual(await scoresOf(make(), X, y));
    const stop = new AbortController();
    const run = { signal: stop.signal, onProgress: () => stop.abort(new Error("enough")) };
    await expect(make().fit(X, y, run)).rejects.toThrow("enough");
    const blank = await make().fit(column(times(9, () => 7)), labels(8, 1));
    expect(total([...(await blank.predictProba([[7]])).data])).toBeCloseTo(1, 10);
    expect(await blank.predict([])).toEqual([]);
  });
});

test("a threshold lies midway, and a cell that training never missed follows the crowd", async () => {
  const model = await decisionTree().fit(column([1, 2, 10, 11, 12]), labels(2, 3));
  expect(await model.predict(column([5.9, 6, 6.1, NaN]))).toEqual([0, 0, 1, 1]);
});

test("one split takes any subset of categories, in any order of levels", async () => {
  const X = times(600, (row) => ({ shop: `s${row % 30}` }));
  const y = times(600, (row) => [1, 7, 12, 29].includes(row % 30));
  const model = await decisionTree({ maxDepth: 1 }).fit(X, y);
  expect(await model.predict(X.toReversed())).toEqual(y.toReversed());
  expect(await model.predict([{ shop: "new" }, { shop: null }, { shop: "s7" }])).toEqual([false, false, true]);
});

test("a few rare rows in the tail of many get bins of their own", async () => {
  const X = column(times(50_000, (row) => row + 1));
  const y = X.map(([value]) => value > 49_980 && value <= 49_990);
  expect(await (await decisionTree().fit(X, y)).predict(X)).toEqual(y);
});

test("a tree splits without gain to reach an exclusive or", async () => {
  const X = times(40, (row) => [row & 1, (row >> 1) & 1]);
  const y = X.map(([a, b]) => a ^ b);
  expect(await (await decisionTree().fit(X, y)).predict(X)).toEqual(y);
});

test("deep trees give sparse rows the scores of dense ones, in any batch", async () => {
  const next = uniform(5);
  const rows = times(1100, () => times(400, () => (next() < 0.01 ? (next() < 0.1 ? NaN : next() - 0.3) : 0)));
  const y = rows.map(() => Math.floor(3 * next()));
  const model = await randomForest({ nEstimators: 4 }).fit(toSparse(rows), y);
  const { data } = await model.predictScores(toSparse(rows));
  expect(data).toEqual((await model.predictScores(toDense(rows))).data);
  expect((await model.predictScores(toSparse([rows[1099]]))).data).toEqual(data.slice(-3));
  expect(accuracy(y, await model.predict(rows))).toBeGreaterThan(0.8);
});

test.each([randomForest, gradientBoosting, adaBoost])("rows without weight do not teach", async (make) => {
  const { rows, y } = blobs([200, 50], 2, { gap: 5 });
  const sampleWeight = [...y.map(() => 1), ...y.map(() => 0)];
  const model = await make().fit([...rows, ...rows], [...y, ...y.map((label) => 1 - label)], { sampleWeight });
  expect(accuracy(y, await model.predict(rows))).toBeGreaterThan(0.98);
});

describe("gradientBoosting", () => {
  const { X, y } = blobs([900, 100], 6);

  test("stops early at its best round, also after a sampler", async () => {
    const options = { nEstimators: 500, learningRate: 0.3, earlyStopping: true, patience: 5 };
    const { rounds, heldOutLosses, forest } = (await gradientBoosting(options).fit(X, y)).state;
    expect([heldOutLosses.length, forest.roots.length]).toEqual([rounds + 5, rounds]);
    expect(heldOutLosses[rounds - 1]).toBe(Math.min(...heldOutLosses));
    const resampled = await pipeline(smote(), gradientBoosting(options)).fit(X, y);
    expect([resampled.calibration.method, resampled.state.model.state.rounds < 50]).toEqual(["held-out", true]);
  });

  test("scalePosWeight weighs the rare class, whatever it is called", async () => {
    const named = y.map((label) => (label ? "fraud" : "ok"));
    const expected = await scoresOf(gradientBoosting({ classWeight: { fraud: 9 } }), X, named);
    expect(await scoresOf(gradientBoosting({ scalePosWeight: 9 }), X, named)).toEqual(expected);
    await expectError(
      () => gradientBoosting({ scalePosWeight: 2 }).fit(column([1, 2, 3]), [0, 1, 2]),
      "INVALID_OPTION",
      /classWeight/,
    );
  });

  test("gamma prunes, maxDeltaStep caps a step, and sampling follows the seed", async () => {
    expectClose(
      second(await scoresOf(gradientBoosting({ gamma: 1e6 }), X, y)),
      y.map(() => 0.1),
      1e-9,
    );
    const capped = await scoresOf(gradientBoosting({ nEstimators: 1, learningRate: 1, maxDeltaStep: 0.5 }), X, y);
    expect(Math.max(...second(capped))).toBeCloseTo(1 / (1 + 9 * Math.exp(-0.5)), 9);
    for (const sampling of [{ subsample: 0.5 }, { colsampleBytree: 0.5 }, { colsampleBynode: 0.5 }]) {
      const [one, other] = await Promise.all(
        [0, 1].map((seed) => scoresOf(gradientBoosting({ ...sampling, seed }), X, y)),
      );
      expect(one).not.toEqual(other);
      expect(mean(second(one))).toBeCloseTo(0.1, 1);
    }
  });
});

test("rusBoost and smoteBoost keep finding useful trees, and boosting says when there is none", async () => {
  const { X, y } = blobs([2000, 60], 5);
  for (const make of [rusBoost, smoteBoost])
    expect((await make({ calibrate: false }).fit(X, y)).state.forest.roots.length).toBeGreaterThan(25);
  expect(codesOf(await adaBoost({ calibrate: false }).fit(column([1, 1]), [0, 1]))).toEqual(["NOTHING_LEARNED"]);
});

test("importances name a pipeline's terms, and mistakes are named", async () => {
  const { X, y } = tickets([300, 80]);
  const found = featureImportances(await pipeline(tfidf(), randomForest()).fit(X, y));
  expect([found[0].feature.slice(0, 5), total(found.map(({ importance }) => importance))]).toEqual([
    "topic",
    expect.closeTo(1),
  ]);
  expect(featureImportances(await pipeline(tfidf(), bagging()).fit(X, y))[0].feature).toMatch(/^topic/);
  await expectError(() => featureImportances(randomForest()), "UNSUPPORTED_INPUT", /fitted model of trees/);
  await expectError(() => randomForest().fit([[1], [Infinity]], [0, 1]), "NOT_FINITE", /row 1, column 0/);
  await expectError(
    async () => (await randomForest().fit([[1], [2]], [0, 1])).predict([[1, 2]]),
    "SHAPE_MISMATCH",
    /2 columns/,
  );
  await expectError(() => randomForest({ maxFeatures: "sqr" }), "INVALID_OPTION", /Did you mean "sqrt"/);
});
