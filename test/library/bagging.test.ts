import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  averagePrecision,
  bagging,
  balancedBagging,
  decisionTree,
  defineClassifier,
  easyEnsemble,
  gradientBoosting,
  logisticRegression,
  pipeline,
  randomOverSampler,
  recall,
  smote,
  tfidf,
  toDense,
  toRows,
  toSparse,
  tunedThreshold,
} from "../../src/index.ts";
import { blobs, column, countsOf, customers, labels, mean, tickets, times } from "../support/data.ts";
import { expectClose, expectError } from "../support/expect.ts";

/** A classifier that always gives the same scores, and logs what it is given. */
const spy = (log, { traits = {}, decision } = {}) =>
  defineClassifier({
    name: "spy",
    options: {},
    traits: () => traits,
    fit: ({ X, y, weights, job }) => ({ state: log.push({ X, y, weights, ...job.run }), decision }),
    scores: ({ X }) => toDense(times(X.rows ?? X.length, () => [0.7, 0.3])),
  })();

/** Rows that hold their own index. */
const numbered = (...counts) => {
  const y = labels(...counts);
  return { X: column([...y.keys()]), y };
};
const total = (values) => values.reduce((sum, value) => sum + value, 0);
const plain = { calibrate: false };
const [train, fresh] = [0, 1].map((seed) => blobs([900, 60], 4, { seed }));

test("bagged trees rank new rows better than one tree", async () => {
  const [one, many] = await Promise.all(
    [decisionTree(), bagging({ nEstimators: 30 })].map(async (classifier) =>
      averagePrecision(fresh.y, await (await classifier.fit(train.X, train.y)).predictScores(fresh.X), {
        classes: [0, 1],
      }),
    ),
  );
  expect(many).toBeGreaterThan(one + 0.05);
});

test.each([
  ["balancedBagging", balancedBagging()],
  ["balancedBagging with SMOTE", balancedBagging(logisticRegression(), { sampler: smote() })],
  ["easyEnsemble", easyEnsemble({ nEstimators: 4 })],
  [
    "bagging of tuned members",
    bagging(tunedThreshold(logisticRegression(), { metric: "balancedAccuracy" }), { nEstimators: 5 }),
  ],
  ["weighted bagging", bagging(logisticRegression(), { classWeight: "balanced" })],
])("%s finds the rare rows, with honest probabilities", async (_, ensemble) => {
  const model = await ensemble.fit(train.X, train.y);
  expect(recall(fresh.y, await model.predict(fresh.X))).toBeGreaterThan(0.55);
  expect(mean(toRows(await model.predictProba(fresh.X)).map((row) => row[1])) / mean(fresh.y)).toBeCloseTo(1, 0.3);
});

test.each([
  ["trees on a matrix", decisionTree(), blobs([200, 40, 20])],
  ["trees on a sparse matrix", decisionTree(), { X: toSparse(train.X), y: train.y }],
  ["trees on records", decisionTree(), customers([150, 30])],
  ["pipelines on texts", pipeline(tfidf(), smote(), logisticRegression()), tickets([150, 30])],
])("the scores of %s are the mean of the members'", async (_, classifier, { X, y }) => {
  const model = await bagging(classifier, { nEstimators: 4, ...plain }).fit(X, y);
  const each = await Promise.all(model.state.members.map((member) => member.predictScores(X)));
  expectClose(
    (await model.predictScores(X)).data,
    each[0].data.map((__, cell) => mean(each.map(({ data }) => data[cell]))),
  );
  expect(await model.predict([])).toEqual([]);
});

describe("a member's draw", () => {
  test("has every class in its share, no row twice, and each row's own weight and group", async () => {
    const draws = [fc.integer({ min: 1, max: 3 }), fc.constantFrom(0.01, 0.5, 1), fc.boolean(), fc.nat()];
    const property = fc.property(...draws, async (rare, maxSamples, bootstrap, seed) => {
      const [log, { X, y }] = [[], numbered(40, rare)];
      const run = { sampleWeight: y.map((_, row) => row + 1), groups: y.map((_, row) => `g${row}`) };
      await bagging(spy(log), { maxSamples, bootstrap, seed }).fit(X, y, run);
      for (const member of log) {
        const rows = member.X.flat();
        const drawn = rows.flatMap((row, place) => times(member.weights[place] / (row + 1), () => y[row]));
        expect(Object.values(countsOf(drawn))).toEqual(
          [40, rare].map((count) => Math.max(1, Math.round(maxSamples * count))),
        );
        expect(new Set(rows).size).toBe(rows.length);
        expect(member.groups).toEqual(rows.map((row) => `g${row}`));
        expect(member.scoresOnly).toBe(true);
      }
    });
    await fc.assert(property, { numRuns: 20 });
  });

  test("is balanced anew for each member and seed", async () => {
    const [log, { X, y }] = [[], numbered(200, 10)];
    for (const seed of [0, 1]) await easyEnsemble({ classifier: spy(log), seed, ...plain }).fit(X, y);
    expect(new Set(log.map((member) => String(member.X))).size).toBe(20);
    for (const member of log) expect(countsOf(member.y)).toEqual({ 0: 10, 1: 10 });
  });

  test("gives the classes about equal weight after a bootstrap", async () => {
    const [log, { X, y }] = [[], numbered(2000, 200)];
    await balancedBagging(spy(log), plain).fit(X, y);
    const shares = log.map(
      ({ y: drawn, weights }) => total(weights.filter((_, row) => drawn[row] === 1)) / total(weights),
    );
    expect(mean(shares)).toBeCloseTo(0.5, 1);
  });

  test("leaves out rows without weight, as if they were absent", async () => {
    const sampleWeight = [...times(50, () => 0), ...train.y.map(() => 1)];
    const ensemble = balancedBagging(plain);
    const padded = await ensemble.fit([...fresh.rows.slice(0, 50), ...train.rows], [...labels(25, 25), ...train.y], {
      sampleWeight,
    });
    expect(await padded.predictScores(fresh.X)).toEqual(
      await (await ensemble.fit(train.X, train.y)).predictScores(fresh.X),
    );
  });

  test("reads records with the column kinds of all rows", async () => {
    const [log, { X, y }] = [[], customers([100, 20])];
    const records = X.map((record, row) => ({ ...record, size: row === 7 ? 0.5 : row % 9 }));
    await bagging(spy(log), { maxSamples: 0.1 }).fit(records, y);
    expect(log.map((member) => member.X.columns.at(-1).kind)).toEqual(times(10, () => "number"));
  });
});

describe("no member tests on relatives of its training rows", () => {
  const { X, y } = numbered(100, 20);

  test("rows are held out before the sampler", async () => {
    const log = [];
    await balancedBagging(spy(log, { traits: { holdsOut: 0.2 } }), { sampler: randomOverSampler(), ...plain }).fit(
      X,
      y,
    );
    for (const { X: trained, heldOut } of log) {
      expect(heldOut.X.length).toBeGreaterThan(5);
      expect(heldOut.X.flat().filter((row) => trained.flat().includes(row))).toEqual([]);
    }
  });

  test("a member that cross-validates may follow a sampler that removes rows, but none that adds them", async () => {
    const splitting = spy([], { traits: { crossValidates: true } });
    expect((await balancedBagging(splitting, plain).fit(X, y)).state.members).toHaveLength(10);
    await expectError(() => balancedBagging(splitting, { sampler: smote() }).fit(X, y), "LEAK", /after smote/);
  });

  test("a sampler may not go before members that stop early", async () => {
    await expectError(() => pipeline(smote(), bagging(gradientBoosting({ earlyStopping: true }))), "LEAK", /inside/);
  });
});

test("members with a tuned decision vote by it", async () => {
  const { X, y } = numbered(20, 5);
  const model = await bagging(spy([], { decision: { rule: "threshold", positive: 1, threshold: 0.2 } })).fit(X, y);
  expect(await model.predict([[0]])).toEqual([1]);
});

test("the classifier may come first or among the options, and the spec holds its spec", () => {
  const classifier = logisticRegression();
  expect(bagging({ classifier, seed: 2 }).spec).toEqual(bagging(classifier, { seed: 2 }).spec);
  expect(easyEnsemble({ classifier }).spec.options.classifier).toEqual(classifier.spec);
});

test.each([
  [() => bagging(decisionTree), /classifier must be a classifier/],
  [() => balancedBagging(smote()), /classifier must be a classifier/],
  [() => balancedBagging(decisionTree(), smote()), /object of options, but got a sampler/],
  [() => bagging({ sampler: smote() }), /no option "sampler"/],
  [() => easyEnsemble({ maxSamples: 2 }), /maxSamples must be/],
])("bad arguments are refused: %#", (make, message) => expectError(make, "INVALID_OPTION", message));

test("an abort stops between members", async () => {
  const [log, control] = [[], new AbortController()];
  const run = { signal: control.signal, onProgress: () => control.abort("enough") };
  await expect(bagging(spy(log)).fit(train.X, train.y, run)).rejects.toBe("enough");
  expect(log).toHaveLength(1);
});
