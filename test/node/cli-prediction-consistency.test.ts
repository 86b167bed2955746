import { writeFileSync } from "node:fs";
import Papa from "papaparse";
import { expect, test } from "vitest";
import {
  encodeTable,
  gradientBoosting,
  joinTexts,
  logisticRegression,
  pipeline,
  tfidf,
  toRows,
} from "../../src/index.ts";
import { saveModel, train } from "../../src/workflow/index.ts";
import { workplace } from "../support/command.ts";
import { times } from "../support/data.ts";
import { expectClose } from "../support/expect.ts";

/** Saves `model`, and returns a function that runs `rarefit predict` on CSV text. */
async function createPredictor(model, options?) {
  const { rarefit, path } = workplace();
  writeFileSync(path("m"), await saveModel(model, options));
  return (csv) => {
    const { stdout, stderr, status } = rarefit("predict m - -o - --threads 1", csv);
    const { data } = Papa.parse<{ p_yes: string }>(stdout, { header: true, skipEmptyLines: true });
    return { stderr, status, probabilities: data.map((row) => Number(row.p_yes)) };
  };
}

const predictInLibrary = async (model, X) => toRows(await model.predictProba(X)).map((row) => row[1]);

/** Removes `isBinary` from a model's features, as in a file that release 0.3.0 wrote. */
function removeBinaryFlags(model) {
  const { features } = model.state.encoding?.table ?? model.state.transformers[0].state;
  for (const feature of features) delete feature.isBinary;
  return model;
}

const LINEAR = pipeline(encodeTable(), logisticRegression());
const SHOPS = times(600, (row) => ({ shop: `shop-${row % 300}`, x: (row % 7) + 0.5 }));
const SHOP_LABELS = SHOPS.map(({ x }) => (x > 5 ? "yes" : "no"));

test("only a category that training lacked is reported as unseen", async () => {
  const trees = await gradientBoosting({ nEstimators: 2, calibrate: false }).fit(SHOPS, SHOP_LABELS);
  const csv = Papa.unparse([...SHOPS, { shop: "SHOP-99", x: 1 }, { shop: "shop-300", x: 1 }]);
  const pooled = SHOPS.map((record, row) => ({ ...record, shop: row % 300 < 50 ? record.shop : null }));
  const pooledModel = await LINEAR.fit(pooled, SHOP_LABELS);
  for (const predict of [await createPredictor(trees), await createPredictor(pooledModel, { trainedOn: SHOPS })])
    expect(predict(csv).stderr).toContain('does not know in 1 row, such as "shop-300"');
});

test("a category that train pooled is not reported as unseen, also without a training record", async () => {
  const records = SHOPS.slice(0, 70).map(({ x }, row) => ({ x, shop: `shop-${row < 60 ? row % 3 : row}` }));
  const options = { models: ["logistic-regression"], remedies: ["none"], folds: 2, keep: ["x"] };
  const { model } = await train(records, SHOP_LABELS.slice(0, 70), options, { threads: 1 });
  const { stderr } = (await createPredictor(model))(Papa.unparse([...records, { x: 1, shop: "shop-300" }]));
  expect(stderr).toContain('does not know in 1 row, such as "shop-300"');
});

test.each([
  ["words", ["False", "True"], LINEAR, (model) => model],
  ["digits", [0, 1], LINEAR, (model) => model],
  ["digits, without isBinary", [0, 1], LINEAR, removeBinaryFlags],
  ["digits, in trees without isBinary", [0, 1], gradientBoosting({ nEstimators: 5 }), removeBinaryFlags],
])("a model of booleans as %s reads all their spellings", async (_name, values, classifier, prepareModel) => {
  const records = times(90, (row) => ({ amount: (row % 7) + 0.5, overdue: values[Number(row % 3 === 0)] }));
  const labels = times(90, (row) => (row % 3 === 0 ? "yes" : "no"));
  const model = prepareModel(await classifier.fit(records, labels));
  const [whenTrue, whenFalse] = await predictInLibrary(model, [records[0], { amount: 0.5, overdue: values[0] }]);
  const cells = ["True", "False", "1", "0", "TRUE", "false"];
  const { stderr, probabilities } = (await createPredictor(model))(
    `amount,overdue\n${cells.map((cell) => `0.5,${cell}\n`).join("")}`,
  );
  expect(whenTrue).toBeGreaterThan(whenFalse + 0.1);
  expectClose(probabilities, times(3, () => [whenTrue, whenFalse]).flat(), 1e-9);
  expect(stderr).not.toContain("note");
});

test.each([(model) => model, removeBinaryFlags])("a boolean among other integers is an error", async (prepareModel) => {
  const records = times(60, (row) => ({ children: row % 10 === 0 ? 2 : row % 2 }));
  const model = await LINEAR.fit(records, SHOP_LABELS.slice(0, 60));
  const { status, stderr } = (await createPredictor(prepareModel(model)))("children\nTrue\n");
  expect([status, stderr]).toEqual([1, expect.stringContaining('Line 2 has "True" in column "children"')]);
});

test("a joinTexts model without a training record reads its columns by name", async () => {
  const labels = times(60, (row) => (row % 3 === 0 ? "yes" : "no"));
  const records = labels.map((label, row) => ({ subject: `${label} thanks number ${row}`, body: `more words ${row}` }));
  const model = await pipeline(joinTexts(), tfidf(), logisticRegression()).fit(records, labels);
  const { probabilities } = (await createPredictor(model))(Papa.unparse(records, { columns: ["body", "subject"] }));
  expectClose(probabilities, await predictInLibrary(model, records), 1e-9);
});

test("predict accepts the numbers that training accepts, and names the limit for larger ones", async () => {
  const records = times(60, (row) => ({ id: row, x: (row % 7) * 1.5e148 }));
  const model = await LINEAR.fit(records, SHOP_LABELS.slice(0, 60));
  const predict = await createPredictor(model);
  expectClose(predict(Papa.unparse(records)).probabilities, await predictInLibrary(model, records), 1e-9);
  for (const cell of ["1.1e150", "1e999", "9".repeat(200)])
    expect(predict(`id,x\n1,${cell}\n`).stderr).toContain("numbers must be within ±1e+150");
});

test.each([
  ["train data.csv --label a --label b -o m", "--label"],
  ["resample data.csv --label a --label b -o out.csv", "--label"],
  ["evaluate m data.csv --label a --label b", "--label"],
  ["compare data.csv --label a --group b --group c", "--group"],
  ["predict m data.csv -o a.csv -o b.csv", "--output"],
])("%s is a usage error that names %s", (command, flag) => {
  const { status, stderr } = workplace().rarefit(command);
  expect([status, stderr]).toEqual([2, expect.stringContaining(`${flag} takes one value`)]);
});

test("a multi-label method uses every repeated --label", () => {
  const csv = `x,a,b\n${times(30, (row) => `${row}.5,${row % 2},${Number(row % 10 === 0)}\n`).join("")}`;
  const command = "resample - --label a --label b --method multi-label-over-sampler -o out.csv --json";
  expect(JSON.parse(workplace().rarefit(command, csv).stdout).labels).toMatchObject([{ label: "a" }, { label: "b" }]);
});
