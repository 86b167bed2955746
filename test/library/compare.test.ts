import { describe, expect, test } from "vitest";
import { studentQuantile } from "../../src/data/student.ts";
import { crossValidate, defineSampler, logisticRegression, pipeline, smote, standardize } from "../../src/index.ts";
import { compare, MODEL_NAMES } from "../../src/workflow/index.ts";
import { foldInterval } from "../../src/workflow/interval.ts";
import { WRAPPER_NAMES } from "../../src/workflow/names.ts";
import { blobs, customers, tickets, times } from "../support/data.ts";
import { expectClose, expectError } from "../support/expect.ts";

const LINEAR = { models: ["logistic-regression"] };
const namesOf = (results) => results.map(({ model, remedy }) => `${model} ${remedy}`);

test("on texts with a rare class, a remedy is found to help", async () => {
  const { X, y } = tickets([3000, 120]);
  const { results, verdict, winner } = await compare(X, y, { ...LINEAR, remedies: ["smote", "class-weight"] });
  expect(namesOf(results).slice(2)).toEqual(["logistic-regression none", "majority none"]);
  expect(results.at(-1).metrics).toMatchObject({ balancedAccuracy: 0.5, recall: 0, rocAuc: 0.5 });
  expect(results.at(-1).metrics.brierScore).toBeCloseTo((3000 * 120) / 3120 ** 2, 3);
  expect(verdict).toMatch(new RegExp(`^${winner.remedy} helps`));
});

test("its scores are crossValidate's, and a remedy's Brier score is that of honest probabilities", async () => {
  const { X, y } = blobs([900, 60]);
  const { results } = await compare(X, y, { ...LINEAR, remedies: ["smote"], repeats: 1 });
  const { metrics } = await crossValidate(pipeline(standardize(), smote(), logisticRegression()), X, y);
  const found = results.find(({ remedy }) => remedy === "smote").metrics;
  expect([found.macroF1, found.averagePrecision]).toEqual([metrics.macroF1, metrics.averagePrecision]);
  expect(found.brierScore).toBeCloseTo(metrics.brierScore, 2);
});

test("where classes are far apart, nothing beats leaving the data alone", async () => {
  const { X, y } = blobs([400, 60], 3, { gap: 5 });
  expect(await compare(X, y, { repeats: 1 })).toMatchObject({
    verdict: expect.stringMatching(/^Nothing beats leaving the data alone/),
    winner: { remedy: "none" },
  });
});

describe("over many data sets", () => {
  const winnersOn = async (count, data, options) => {
    const winners = [];
    for (let seed = 0; seed < count; seed++) winners.push((await compare(data(seed).X, data(seed).y, options)).winner);
    return winners;
  };

  test("on noise, a winner is named in at most one run of ten", async () => {
    const options = { models: ["logistic-regression", "naive-bayes"], remedies: ["class-weight", "smote"] };
    const winners = await winnersOn(30, (seed) => blobs([270, 30], 6, { gap: 0, seed }), options);
    expect(winners.filter(Boolean).length).toBeLessThanOrEqual(3);
  });

  test("a planted gain is found in at least eight runs of ten", async () => {
    const options = { ...LINEAR, metric: "balancedAccuracy" };
    const winners = await winnersOn(10, (seed) => blobs([950, 50], 4, { gap: 1.3, seed }), options);
    expect(winners.filter((winner) => winner && winner.remedy !== "none").length).toBeGreaterThanOrEqual(8);
  });
});

test("every model and wrapper runs by name, on a table with texts and without", async () => {
  const table = customers([90, 30]);
  const { X: texts } = tickets([120, 0]);
  const quick = { folds: 2, repeats: 1 };
  const models = MODEL_NAMES.filter((name) => !/lstm|complement/.test(name));
  for (const X of [table.X, table.X.map((record, row) => ({ ...record, remark: texts[row] }))]) {
    const { results } = await compare(X, table.y, { ...quick, models, remedies: ["class-weight"] });
    expect(results.filter(({ metrics }) => metrics.rocAuc > 0)).toHaveLength(2 * models.length + 1);
  }
  const words = tickets([200, 60]);
  expect(
    (await compare(words.X, words.y, { ...quick, models: ["complement-naive-bayes"] })).results[0].metrics.rocAuc,
  ).toBeGreaterThan(0.8);
  const { results } = await compare(table.X, table.y, { ...quick, ...LINEAR, remedies: WRAPPER_NAMES });
  expect(results.filter(({ metrics }) => metrics.rocAuc > 0.7)).toHaveLength(WRAPPER_NAMES.length + 1);
});

test("a loss ranks the lowest first", async () => {
  const { X, y } = blobs([300, 60]);
  const { results } = await compare(X, y, { ...LINEAR, metric: "brierScore", remedies: ["near-miss"] });
  expect(namesOf(results)[0]).toBe("logistic-regression none");
  expect(results.find(({ remedy }) => remedy === "near-miss").gain.mean).toBeLessThan(0);
});

describe("groups and times", () => {
  const { rows, y } = blobs([240, 60], 1);
  const X = rows.map(([size], row) => ({ size, customer: row % 50, day: new Date(864e5 * (1000 - row)) }));

  test("a customer's label cannot be looked up in training", async () => {
    const labels = X.map(({ customer }) => customer % 7 === 0);
    const twins = X.map(({ customer }, row) => ({ customer, size: ((customer * 37) % 50) + row / 1e4 }));
    const options = { models: ["decision-tree"], remedies: ["none"] };
    expect((await compare(twins, labels, options)).results[0].metrics.macroF1).toBeGreaterThan(0.9);
    const grouped = await compare(twins, labels, { ...options, group: "customer" });
    expect([grouped.split, grouped.leftOut, grouped.winner]).toEqual(["group", ["customer"], undefined]);
  });

  test("each fold trains on all earlier rows, and the first period is never tested", async () => {
    const sizes = [];
    const spy = defineSampler({ name: "spy", options: {}, plan: ({ X: seen }) => (sizes.push(seen.rows), {}) });
    const { split, details } = await compare(X, y, { ...LINEAR, remedies: [spy()], time: "day", details: true });
    expect([split, sizes, [...details.truth]]).toEqual(["time", [50, 100, 150, 200, 250], y.slice(0, 250)]);
    await expectError(
      () => compare(X.with(3, { ...X[3], day: null }), y, { time: "day" }),
      "INVALID_INPUT",
      /row 4 has none/,
    );
    await expectError(() => compare(X, y, { time: times(300, () => 1) }), "TOO_FEW_ROWS", /three periods/);
    await expectError(() => compare(X, y, { group: "custmer" }), "UNKNOWN_COLUMN", /Did you mean "customer"/);
  });
});

test("details name the telling words, and hold the winner's code", async () => {
  const { X, y } = tickets([600, 60]);
  const { details } = await compare(X, y, { ...LINEAR, remedies: [smote({ k: 3 })], details: true });
  expect(details.telling[0]).toMatchObject({ feature: expect.stringMatching(/^topic1/), label: 1 });
  expect(details.code).toContain("const classifier = pipeline(encodeTable(), smote({ k: 3 }), logisticRegression());");
});

test("t quantiles match the tables, and fold intervals are widened for overlap", () => {
  expectClose(
    [studentQuantile(1, 0.95), studentQuantile(4, 0.95), studentQuantile(9, 0.99), studentQuantile(1000, 0.95)],
    [12.706, 2.776, 3.25, 1.962],
    3e-4,
  );
  expectClose([foldInterval([1, 2, 3, 4, 5], 0.95).high], [3 + 2.7764 * Math.sqrt(2.5 * (1 / 5 + 1 / 4))], 1e-4);
});

test("an unknown remedy gets a suggestion", async () => {
  await expectError(() => compare([[1]], [1], { remedies: ["smoat"] }), "INVALID_OPTION", /Did you mean "smote"/);
});
