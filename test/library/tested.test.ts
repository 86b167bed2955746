import { expect, test } from "vitest";
import { rocAuc, tuneDecision } from "../../src/index.ts";
import { train } from "../../src/workflow/index.ts";
import { fitOnce, retest } from "../../src/workflow/tested.ts";
import { blobs, mean, tickets } from "../support/data.ts";

test("retest gives the scores that train tuned its threshold on, and not those of training rows", async () => {
  const { X, y } = blobs([200, 40], 4, { gap: 1 });
  const options = { models: ["random-forest", "logistic-regression"], folds: 3 };
  const training = await train(X, y, options);
  const { truth, scores } = await retest(training, X, y, options);
  expect((await tuneDecision(truth, scores)).decision).toEqual(training.model.decision);
  expect(rocAuc(truth, scores)).toBeLessThan(rocAuc(y, await training.model.predictScores(X)));
});

test("fitOnce scores the rows that it left out, and passes on the Bi-LSTM's losses", async () => {
  const { X, y } = tickets([160, 40]);
  const reports = [];
  const variant = {
    model: "bi-lstm",
    options: { units: 8, vectorSize: 8, epochs: 3, earlyStopping: true, batchSize: 16 },
  };
  const onProgress = (progress) => progress.stage === "training" && reports.push(progress);
  const { model, tested, trainingRows } = await fitOnce(variant, X, y, {}, { onProgress });
  const unseen = X.filter((_, row) => !trainingRows.includes(row));
  expect([unseen.length, tested.scores]).toEqual([40, await model.predictScores(unseen)]);
  const { history } = model.state.model.state;
  expect(mean(reports.slice(0, reports.length / 3).map(({ loss }) => loss))).toBeCloseTo(history[0].loss, 9);
  expect(reports.flatMap(({ heldOutLoss }) => heldOutLoss ?? [])).toEqual(
    history.slice(0, 2).map(({ heldOutLoss }) => heldOutLoss),
  );
});
