// The rules for sample weights beyond the classifier contract: transformers, cross-validation and nested fits.
import { describe, expect, test } from "vitest";
import * as rarefit from "../../src/index.ts";
import { FORMS } from "../support/classifiers.ts";
import { blobs, codesOf, countsOf, times } from "../support/data.ts";
import { expectClose, expectError } from "../support/expect.ts";

const { crossValidate, logisticRegression, pipeline, standardize, toRows } = rarefit;
const { rows, y } = blobs([60, 30]);

/** A classifier that appends the weights of each fit to `log`. */
const createWeightLogger = (log) =>
  rarefit.defineClassifier({
    name: "weightLogger",
    options: {},
    fit: ({ weights }) => ({ state: log.push([...weights]) }),
    scores: ({ X }) => rarefit.toDense(X.map(() => [0.5, 0.5])),
  })();

const rowCounter = rarefit.defineTransformer({
  name: "rowCounter",
  options: {},
  fit: ({ X, y: labels, job }) => ({ state: [X.length, labels.length, job.run.sampleWeight?.length ?? X.length] }),
  transform: ({ X, state }) => X.map(() => state),
});

describe("a row of weight 0", () => {
  test.each([
    ["standardize", "dense", standardize()],
    ["standardize", "sparse", standardize()],
    ["tfidf", "texts", rarefit.tfidf()],
    ["countVectorizer", "texts", rarefit.countVectorizer({ minDf: 2 })],
    ["pooledVectors", "texts", rarefit.pooledVectors({ vectorSize: 4 })],
    ["encodeTable", "records", rarefit.encodeTable()],
    ["encodeTable", "table", rarefit.encodeTable()],
    ["a user's transformer", "texts", rowCounter()],
  ])("is not learned by %s on %s, but is transformed", async (_, form, transformer) => {
    const { createRows, toInput, outlier } = FORMS[form];
    const data = createRows(0);
    const X = toInput([outlier, ...data.rows]);
    const sampleWeight = [0, ...data.y.map(() => 1)];
    const actual = await transformer.fitTransform(X, [0, ...data.y], { sampleWeight });
    const expected = await transformer.fit(toInput(data.rows), data.y);
    expect(actual.fitted.state).toEqual(expected.state);
    expect(actual.X).toEqual(await expected.transform(X));
  });

  test("may hold NaN, and errors give the input index of other rows", async () => {
    const sampleWeight = y.map((_, row) => Number(row >= 5));
    for (const classifier of [logisticRegression(), pipeline(standardize(), logisticRegression())]) {
      const X = rows.with(0, [NaN, 0, 0]);
      expect((await classifier.fit(X, y, { sampleWeight })).classes).toEqual([0, 1]);
      const fit = () => classifier.fit(X.with(20, [0, Infinity, 0]), y, { sampleWeight });
      await expectError(fit, "NOT_FINITE", /at row 20, column 1/);
    }
  });

  test("leaves its class out, with a note, if the class has no other row", async () => {
    const classifier = pipeline(rarefit.smote(), logisticRegression());
    const model = await classifier.fit([...rows, [9, 9, 9]], [...y, 2], { sampleWeight: [...y.map(() => 1), 0] });
    expect([model.classes, codesOf(model)]).toEqual([[0, 1], ["CLASS_WITHOUT_WEIGHT"]]);
  });

  test("does not hide that the other rows were resampled", async () => {
    const resampled = await rarefit.smote().resample(rows, y);
    const run = { sampleWeight: resampled.y.map((_, row) => Number(row > 0)) };
    await expectError(() => crossValidate(logisticRegression(), resampled.X, resampled.y, {}, run), "LEAK", /sampler/);
  });

  test.each([false, true])(
    "is predicted by crossValidate, but changes no fold or metric (groups: %s)",
    async (hasGroups) => {
      const classifier = pipeline(standardize(), logisticRegression());
      const groups = hasGroups ? y.map((_, row) => row % 15) : undefined;
      const expected = await crossValidate(classifier, rows, y, { groups });
      const actual = await crossValidate(
        classifier,
        [[1e4, 0, 0], rows[7], ...rows],
        [2, 1 - y[7], ...y],
        { groups: groups && [99, 7, ...groups] },
        { sampleWeight: [0, 0, ...y.map(() => 1 / 90)] },
      );
      expect([actual.classes, actual.metrics, actual.perFold]).toEqual([
        expected.classes,
        expected.metrics,
        expected.perFold,
      ]);
      const scores = toRows(actual.scores);
      expect(scores.slice(2)).toEqual(toRows(expected.scores));
      expectClose(scores[0], [0, 1]);
      expectClose(scores[1], scores[9], hasGroups ? 0 : 0.2);
      expect(Object.values(countsOf(actual.indices.flatMap(({ test: tested }) => [...tested])))).toEqual(
        times(92, () => 1),
      );
    },
  );
});

describe("small weights", () => {
  test.each([
    [
      [0.1, 0.3, 0, 0.2],
      [0.5, 1.5, 1],
    ],
    [
      [5e-324, 5e-324, 5e-324, 0],
      [1, 1, 1],
    ],
    [
      [0.5, 2, 0, 1],
      [0.5, 2, 1],
    ],
    [
      [3, 1, 0, 0],
      [3, 1],
    ],
  ])("%j reach a classifier as %j", async (sampleWeight, expected) => {
    const log = [];
    await createWeightLogger(log).fit([[0], [1], [2], [3]], [0, 1, 0, 1], { sampleWeight });
    expectClose(log[0], expected);
  });

  test("are scaled once, and not again in folds, samples or members", async () => {
    const log = [];
    const logger = createWeightLogger(log);
    // The mean is exactly 1, and many subsets have a lower one.
    const run = { sampleWeight: y.map((label) => (label === 0 ? 1.25 : 0.5)) };
    await crossValidate(pipeline(rarefit.randomOverSampler(), logger), rows, y, {}, run);
    await rarefit.tunedThreshold(pipeline(rarefit.randomUnderSampler(), logger)).fit(rows, y, run);
    await rarefit.gridSearch(() => pipeline(rarefit.smote(), logger), { unused: [1] }).fit(rows, y, run);
    await rarefit.bagging(logger, { bootstrap: false, classWeight: { 0: 0.5, 1: 0.5 } }).fit(rows, y);
    expect(new Set(log.flat())).toEqual(new Set([1.25, 0.5]));
  });
});
