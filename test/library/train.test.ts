import { expect, test } from "vitest";
import { f1, smote } from "../../src/index.ts";
import { loadModel, saveModel, train } from "../../src/workflow/index.ts";
import { blobs, codesOf, customers, mean, tickets, times } from "../support/data.ts";

const macroF1 = async (model, { X, y }) => f1(y, await model.predict(X), { average: "macro" });

test("it finds a rule that no line can draw, and new rows score as it said", async () => {
  const [known, fresh] = [1, 2].map((seed) => {
    const { rows } = blobs([700, 0], 3, { seed });
    return { X: rows, y: rows.map(([a, b, c]) => a * b + 0.2 * c > 1) };
  });
  const { model, members, score } = await train(known.X, known.y, { folds: 3 });
  expect(members[0].model).not.toBe("logistic-regression");
  expect(await macroF1(model, fresh)).toBeGreaterThan(0.85);
  expect(await macroF1(model, fresh)).toBeCloseTo(score.mean, 1);
});

test("on noise, choosing among many does not inflate the score", async () => {
  const runs = [];
  for (const { X, y } of times(12, (seed) => blobs([160, 40], 5, { gap: 0, seed })))
    runs.push(await train(X, y, { models: ["logistic-regression", "k-neighbors-classifier"] }));
  expect(mean(runs.map(({ metrics }) => metrics.macroF1))).toBeLessThan(0.51);
  expect(runs.filter((run) => codesOf(run).includes("NO_BETTER_THAN_GUESSING")).length).toBeGreaterThanOrEqual(11);
});

test("on texts, the decision is tuned, probabilities are true, and the model survives a file", async () => {
  const [known, fresh] = [1, 2].map((seed) => tickets([500, 40], seed));
  const { model } = await train(known.X, known.y, { folds: 3 });
  const probabilities = await model.predictProba(fresh.X);
  expect(model.decision).toMatchObject({ rule: "threshold", positive: 1 });
  expect(mean(probabilities.data.filter((_, cell) => cell % 2 === 1)) / (40 / 540)).toBeCloseTo(1, 0);
  expect(await (await loadModel(await saveModel(model))).predictProba(fresh.X)).toEqual(probabilities);
});

test("it keeps to the model and remedy that were asked for, and leaves out a copy of the label", async () => {
  const { X, y } = customers([200, 50, 30]);
  const leaky = X.map((record, row) => ({ ...record, outcome: `kind ${y[row]}` }));
  const { model, members, leftOut } = await train(leaky, y, { models: ["naive-bayes"], remedies: [smote()] });
  expect([members, leftOut]).toEqual([[{ model: "naive-bayes", remedy: "smote", weight: 1 }], ["id", "outcome"]]);
  expect(await macroF1(model, { X, y })).toBeGreaterThan(0.5);
});

test("a class of one row, and a handful of rows, still give a model", async () => {
  const { X, y } = blobs([9, 4, 1], 2, { gap: 6 });
  expect((await train(X, y)).model.classes).toEqual([0, 1, 2]);
});
