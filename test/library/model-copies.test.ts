import { expect, test } from "vitest";
import { logisticRegression, tunedThreshold } from "../../src/index.ts";
import { loadModel, saveModel } from "../../src/workflow/index.ts";
import { times } from "../support/data.ts";
import { expectError } from "../support/expect.ts";

const X = times(200, (row) => [row / 100 - 1 + 0.3 * Math.sin(7 * row)]);
const y = times(200, (row) => Number(row >= 150));
const fitted = await tunedThreshold(logisticRegression()).fit(X, y);
const MODELS = { fitted, loaded: await loadModel(await saveModel(fitted)) };

test.each(["fitted", "loaded"])("a copy of a %s model predicts by its own fields, also once saved", async (name) => {
  const model = MODELS[name];
  const copy = { ...model, decision: { ...model.decision, threshold: 0.05 }, calibration: { method: "none" } };
  const scores = await model.predictScores(X);
  const expected = times(200, (row) => Number(scores.data[2 * row + 1] >= 0.05));
  const { predict } = model;
  expect(await predict(X)).not.toEqual(expected);
  for (const each of [copy, await loadModel(await saveModel(copy))]) {
    expect(await each.predict(X)).toEqual(expected);
    expect(await each.predictProba(X)).toEqual(scores);
  }
});

test.each(["state", "predict", "predictScores"])("saveModel rejects a copy with another %s", async (field) => {
  const other = await tunedThreshold(logisticRegression()).fit(X, y.toReversed());
  for (const model of Object.values(MODELS))
    await expectError(() => saveModel({ ...model, [field]: other[field] }), "INVALID_INPUT", "threshold: 0.2");
});
