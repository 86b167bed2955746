// The probabilities of classifiers whose scores are none: fitted on a sampler's output, or able to memorise their rows.
import { describe, expect, test } from "vitest";
import * as rarefit from "../../src/index.ts";
import { biLstm } from "../../src/neural/index.ts";
import { loadModel, saveModel } from "../../src/workflow/index.ts";
import { blobs, codesOf, mean, tickets } from "../support/data.ts";

const { logisticRegression, logLoss, randomOverSampler, randomUnderSampler, smote, toRows } = rarefit;
const training = blobs([540, 60]);
const unseen = blobs([1800, 200], 3, { seed: 1 });
const PREVALENCE = 0.1;

const resample = (sampler, { X, y }, run?) => sampler.resample(X, y, run);

/** The relative error of the mean probability of class 1. */
async function computePriorError(model, X = unseen.X) {
  return Math.abs(mean(toRows(await model.predictProba(X)).map((row) => row[1])) / PREVALENCE - 1);
}

describe.each([smote(), randomOverSampler(), randomUnderSampler()])("on the output of $spec.name", (sampler) => {
  test.each([
    logisticRegression(),
    rarefit.naiveBayes(),
    rarefit.randomForest({ nEstimators: 10 }),
    rarefit.pipeline(rarefit.standardize(), rarefit.linearSvm()),
  ])("$spec.name has the real prevalence, and its own decisions", async (classifier) => {
    const { X, y } = await resample(sampler, training);
    const model = await classifier.fit(X, y);
    expect(await computePriorError(model)).toBeLessThan(0.25);
    expect(codesOf(model)).not.toContain("PROBABILITIES_BIASED");
    const uncorrected = await classifier.fit(X, y, { scoresOnly: true });
    expect(await model.predict(unseen.X)).toEqual(await uncorrected.predict(unseen.X));
  });
});

test("the correction holds through two samplers, a transformer, weights of 0 and a model file", async () => {
  const sampleWeight = training.y.map((_, row) => Number(row > 0) / 600);
  const first = await resample(smote({ strategy: 0.5 }), training, { sampleWeight });
  const second = await resample(randomUnderSampler(), first, { sampleWeight: first.sampleWeight });
  const { fitted, X } = await rarefit.standardize().fitTransform(second.X);
  const model = await logisticRegression().fit(X, second.y, { sampleWeight: second.sampleWeight });
  const loaded = await loadModel(await saveModel(model));
  expect(await computePriorError(loaded, await fitted.transform(unseen.X))).toBeLessThan(0.25);
});

test("a note says where the correction is impossible", async () => {
  const [grown, selected] = [await resample(smote(), training), await resample(rarefit.nearMiss(), training)];
  for (const [X, y] of [
    [grown.X, [...grown.y]],
    [grown.X, Object.assign(grown.y, grown.y.toReversed())],
    [selected.X, selected.y],
  ])
    expect(codesOf(await rarefit.naiveBayes().fit(X, y))).toContain("PROBABILITIES_BIASED");
});

test("the output of makeImbalance keeps its new prevalence", async () => {
  const { X, y } = blobs([540, 540]);
  const output = await rarefit.makeImbalance(X, y, { strategy: { counts: { 1: 60 } } });
  expect(await computePriorError(await logisticRegression().fit(output.X, output.y))).toBeLessThan(0.25);
});

test("a deep decisionTree is calibrated, and a shallow one gives the class fractions of its leaves", async () => {
  const deep = await rarefit.decisionTree().fit(training.X, training.y);
  expect(logLoss(unseen.y, await deep.predictProba(unseen.X))).toBeLessThan(0.35);
  const shallow = await rarefit.decisionTree({ maxDepth: 3 }).fit(training.X, training.y);
  expect(shallow.calibration.method).toBe("none");
});

test("a weighted biLstm that has memorised random labels is not confident about new texts", async () => {
  const [texts, newTexts] = [tickets([150]).X, tickets([300], 1).X];
  const createLabels = (rows) => rows.map((_, row) => Number(row % 10 === 0));
  const classifier = biLstm({
    units: 8,
    vectorSize: 16,
    vectors: "random",
    learningRate: 0.03,
    classWeight: "balanced",
  });
  const model = await classifier.fit(texts, createLabels(texts));
  expect(logLoss(createLabels(newTexts), await model.predictProba(newTexts))).toBeLessThan(0.4);
});
