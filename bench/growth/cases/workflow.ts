// From inspecting to estimating.
import * as rarefit from "rarefit";
import { compare, evaluate, inspect, loadModel, saveModel, train } from "rarefit/workflow";
import { ONE, prepared, timed } from "../case.ts";
import { type Maker, many, numbers, table, texts } from "../inputs.ts";
import { MATRICES } from "./rows.ts";

const RAW: Record<string, Maker<rarefit.Input>> = { table, texts };
const POOLS: typeof RAW = { texts, numbers };

const withModel = (name: string, call: (model: rarefit.Model<rarefit.Texts>, X: string[], y: string[]) => unknown) =>
  prepared(name, "n log n", { texts, "41 classes": many(texts) }, async (X, y) =>
    call.bind(null, await rarefit.pipeline(rarefit.tfidf(), rarefit.naiveBayes()).fit(X, y, ONE), X, y),
  );

export const WORKFLOW_CASES = [
  timed("inspect", "n log n", { ...RAW, ...MATRICES }, (X, y) => inspect(X, y, {}, ONE)),
  timed("compare", "n log n", RAW, (X, y) => compare(X, y, { repeats: 1 }, ONE)),
  timed("train", "n log n", RAW, (X, y) => train(X, y, {}, ONE)),
  withModel("evaluate", (model, X, y) => evaluate(model, X, y, ONE)),
  withModel("saveModel, loadModel", async (model, X) => loadModel(await saveModel(model, { trainedOn: X }))),
  withModel("estimateShares", (model, X, y) => rarefit.estimateShares(model, X, { heldOut: { X, y } }, ONE)),

  timed("activeLearner", "n log n", POOLS, async (X, y) => {
    const learner = await rarefit.activeLearner(X, { classes: y.slice(0, 2) }, ONE);
    for (let round = 0; round < 9; round++) for (const { row } of await learner.query(7)) learner.teach(row, y[row]);
  }),
  timed("simulate", "n log n", { texts }, (X, y) => rarefit.simulate(X, y, { answers: 53, repeats: 1 }, ONE)),
  timed("lureScores", "linear", { "41 classes": many(numbers) }, (_, y) => {
    const answers = y.map((label) => ({ label, probability: 0.5 / y.length }));
    return rarefit.lureScores(answers, y.toReversed(), { poolSize: 3 * y.length });
  }),
  timed("correctedRegression", "linear", { numbers }, (_, y) => {
    const flags = y.map((label) => label === "class 1");
    return rarefit.correctedRegression({
      outcome: flags.map((flag, row) => Number(flag) + Math.sin(row)),
      predicted: { flag: flags.map((flag, row) => flag !== (row % 11 === 0)) },
      labelled: { flag: flags.map((flag, row) => (row % 3 === 0 ? flag : null)) },
      trainedRows: [],
    });
  }),
];
