import { describe, expect, test } from "vitest";
import * as rarefit from "../../src/index.ts";
import { loadModel, saveModel } from "../../src/workflow/index.ts";
import { codesOf, mean } from "../support/data.ts";
import { tagged } from "../support/tagged.ts";

const { logisticRegression, multiLabelOverSampler, multiLabelUnderSampler, perLabel, standardize, toRows } = rarefit;

/** Labels shift their column by only one standard deviation, so that the prior matters. */
function createData(rowCount, seed) {
  const { X, Y } = tagged(rowCount, [0.4, 0.15, 0.06], seed);
  return { X: X.map((cells, row) => cells.map((cell, label) => cell - Y[row][label])), Y };
}
const { X, Y } = createData(700, 0);
const unseen = createData(1500, 1).X;
const computeColumnMeans = (rows) => rows[0].map((_, label) => mean(rows.map((row) => row[label])));

async function expectTruePrevalences(model, rows = unseen) {
  const means = computeColumnMeans(toRows(await model.predictProba(rows)));
  const errors = computeColumnMeans(Y).map((prevalence, label) => Math.abs(means[label] / prevalence - 1));
  expect(Math.max(...errors)).toBeLessThan(0.2);
  expect(codesOf(model)).not.toContain("PROBABILITIES_BIASED");
}

describe.each(["multiLabelOverSampler", "mlSmote", "multiLabelUnderSampler"])("after %s", (name) => {
  test.each([
    ["logistic regression", logisticRegression()],
    ["a forest", rarefit.randomForest({ nEstimators: 15 })],
    ["boosting", rarefit.gradientBoosting({ nEstimators: 15 })],
    ["a pipeline that resamples", rarefit.pipeline(standardize(), rarefit.smote(), logisticRegression())],
  ])("%s gives the real prevalences", async (_, classifier) => {
    const resampled = await rarefit[name]().resample(X, Y);
    await expectTruePrevalences(await perLabel(classifier).fit(resampled.X, resampled.y));
  });

  test("a transformer in between changes nothing", async () => {
    const resampled = await rarefit[name]().resample(X, Y);
    const { fitted, X: scaled } = await standardize().fitTransform(resampled.X);
    const model = await perLabel(logisticRegression()).fit(scaled, resampled.y);
    await expectTruePrevalences(model, await fitted.transform(unseen));
  });
});

test("two samplers in turn, with weights and groups, are corrected", async () => {
  const run = { sampleWeight: Y.map((_, row) => Number(row !== 5)), groups: Y.map((_, row) => row >> 1) };
  const first = await multiLabelUnderSampler().resample(X, Y, run);
  const { sampleWeight, groups } = first;
  const second = await multiLabelOverSampler().resample(first.X, first.y, { sampleWeight, groups });
  const perRow = { sampleWeight: second.sampleWeight, groups: second.groups };
  await expectTruePrevalences(await perLabel(logisticRegression()).fit(second.X, second.y, perRow));
});

test("decisions stay those of the resampled data, and a saved model keeps its probabilities", async () => {
  const resampled = await multiLabelOverSampler().resample(X, Y);
  const model = await perLabel(logisticRegression()).fit(resampled.X, resampled.y);
  const uncorrected = await perLabel(logisticRegression()).fit(...structuredClone([resampled.X, resampled.y]));
  expect(await model.predict(unseen)).toEqual(await uncorrected.predict(unseen));
  await expectTruePrevalences(await loadModel(await saveModel(model)));
});

test("a copy of Y is corrected, and a note names the labels of a changed Y", async () => {
  const resampled = await multiLabelOverSampler().resample(X, Y);
  await expectTruePrevalences(await perLabel(logisticRegression()).fit(resampled.X, rarefit.toSparse(resampled.y)));

  const lastColumn = resampled.y.map((row) => row.slice(2));
  const { notes } = await perLabel(logisticRegression(), { names: ["rare"] }).fit(resampled.X, lastColumn);
  expect(notes).toEqual([{ code: "PROBABILITIES_BIASED", message: expect.stringContaining('"rare"') }]);
});
