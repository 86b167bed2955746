import { expect, test } from "vitest";
import { biLstm } from "../../src/neural/index.ts";
import { loadModel, MODEL_NAMES, saveModel, train } from "../../src/workflow/index.ts";
import { customers, tickets } from "../support/data.ts";

const { X: signedRecords, y } = customers([20, 10]);
// Complement naive Bayes rejects negative values.
const table = signedRecords.map((record) => ({ ...record, income: record.income && record.income + 5000 }));
const { X: texts } = tickets([20, 10]);
const INPUTS = { table, texts, both: table.map((record, row) => ({ ...record, body: texts[row] })) };

const CASES = MODEL_NAMES.flatMap((name) => Object.keys(INPUTS).map((input) => [name, input])).filter(
  ([name, input]) => name !== "bi-lstm" || input !== "table",
);

test.each(CASES)("train fits only %s on the input %s, and the model can be saved", async (name, input) => {
  const X = INPUTS[input];
  const { model, members } = await train(X, y, { models: [name], remedies: ["none"], folds: 2 }, { threads: 1 });
  const loaded = await loadModel(await saveModel(model), { steps: [biLstm] });
  expect(new Set(members.map((member) => member.model))).toEqual(new Set([name]));
  expect(await loaded.predictProba(X)).toEqual(await model.predictProba(X));
});

test("train rejects bi-lstm for a table without texts", async () => {
  await expect(train(table, y, { models: ["bi-lstm"] })).rejects.toMatchObject({ code: "UNSUPPORTED_INPUT" });
});
