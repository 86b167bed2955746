import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { logisticRegression, toDense, toRows, toSparse } from "../../src/index.ts";
import sets from "../fixtures/logistic.json";
import { blobs, codesOf, column, labels, mean, times } from "../support/data.ts";
import { expectClose, expectError } from "../support/expect.ts";
import { slowLogistic } from "../twins/logistic.ts";

describe.each([
  ["dense", toDense],
  ["sparse", toSparse],
])("on %s rows", (_, convert) => {
  const cases = sets.flatMap(({ cases: each, ...data }) => each.map((one) => Object.assign(one, data)));

  test.each(cases)(
    "unscaled columns with $options give scikit-learn's model (%#)",
    async ({ X, y, weights, options, weighted, coefficients, scores }) => {
      const fit = (more) =>
        logisticRegression({ ...options, ...more }).fit(convert(X), y, {
          sampleWeight: weighted ? weights : undefined,
        });
      expectClose((await (await fit({})).predictScores(X.slice(0, 10))).data, scores, 3e-3);
      expectClose((await fit({ tol: 1e-15 })).state.coefficients.data, coefficients, 1e-4);
    },
  );

  test("the plainly written gradient is zero at the fitted model, whose loss and scores match too", async () => {
    await fc.assert(
      fc.property(
        fc.array(fc.integer({ min: 1, max: 25 }), { minLength: 2, maxLength: 11 }),
        fc.integer({ min: 1, max: 45 }),
        fc.nat(),
        async (counts, cols, seed) => {
          const { rows: full, y } = blobs(counts, cols, { seed, gap: 0.5 });
          const rows = full.map((row) => row.map((value) => Math.max(0, value)));
          const model = await logisticRegression({ C: 2, tol: 1e-14 }).fit(convert(rows), y);
          const { probabilities, loss, gradient } = slowLogistic(model.state, rows, y, 2);
          expectClose(
            gradient,
            gradient.map(() => 0),
            1e-4,
          );
          expectClose(
            [model.state.loss, ...(await model.predictScores(convert(rows))).data],
            [loss, ...probabilities],
            1e-10,
          );
        },
      ),
    );
  });
});

test("a warm start on many rows ends at the same minimum", async () => {
  const { rows, y } = blobs([9000, 2000], 2);
  const { state } = await logisticRegression({ tol: 1e-13 }).fit(rows, y);
  expectClose(slowLogistic(state, rows, y, 1).gradient, [0, 0], 1e-3);
});

test("class weights lean the decisions, but not the probabilities", async () => {
  const { X, y } = blobs([1960, 40]);
  const [plain, weighted] = [
    await logisticRegression().fit(X, y),
    await logisticRegression({ classWeight: "balanced" }).fit(X, y),
  ];
  const meanOf = (scores) => mean(toRows(scores).map(([, rare]) => rare));
  expect(mean(await weighted.predict(X))).toBeGreaterThan(5 * mean(await plain.predict(X)));
  expect(meanOf(await weighted.predictScores(X))).toBeGreaterThan(0.2);
  expect(meanOf(await weighted.predictProba(X))).toBeCloseTo(0.02, 2);
  expect([plain.calibration.method, weighted.calibration.method]).toEqual(["none", "class-shares"]);
});

test("separable classes, huge values and constant columns give finite, right answers", async () => {
  const X = [-2e12, -1e12, 1e12, 2e12].map((value) => [value, 7, 0]);
  const model = await logisticRegression({ C: 1e9 }).fit(X, ["no", "no", "yes", "yes"]);
  expect(await model.predict(X)).toEqual(["no", "no", "yes", "yes"]);
  expect((await model.predictProba(X)).data.every(Number.isFinite)).toBe(true);
  expect(await model.predict([])).toEqual([]);
});

test("running out of steps is noted", async () => {
  const { X, y } = blobs([50, 20]);
  expect(codesOf(await logisticRegression({ maxIter: 1 }).fit(X, y))).toEqual(["NOT_CONVERGED"]);
});

test("bad input is named", async () => {
  const [X, y] = [column([1, 2, 3]), labels(2, 1)];
  await expectError(
    async () => (await logisticRegression().fit(X, y)).predict([[1, 2]]),
    "SHAPE_MISMATCH",
    /2 columns, but must have 1/,
  );
  await expectError(() => logisticRegression().fit(["a", "b", "c"], y), "UNSUPPORTED_INPUT", /tfidf/);
  await expectError(() => logisticRegression({ classWeight: { 2: 5 } }).fit(X, y), "INVALID_OPTION", /class "2"/);
  await expectError(
    () => logisticRegression().fit(X, y, { sampleWeight: [1, 1, 0] }),
    "INVALID_INPUT",
    /only one class/,
  );
  await expectError(() => logisticRegression({ c: 1 }), "INVALID_OPTION", /Did you mean "C"/);
});

test("skewed, collinear numbers among one-hot columns converge as they do in dense rows", async () => {
  const { rows, y } = blobs([900, 500, 400, 200], 2);
  const X = rows.map(([a, b], row) => {
    const [repair, other] = [Math.exp(2 * a) / 1000, Math.exp(3 * b) / 1000];
    return [repair, other, repair + other].concat(times(30, (col) => Number(row % 30 === col)));
  });
  const [dense, sparse] = await Promise.all(
    [toDense, toSparse].map((convert) => logisticRegression({ C: 10, maxIter: 150 }).fit(convert(X), y)),
  );
  expect(codesOf(sparse)).toEqual([]);
  expectClose([sparse.state.loss], [dense.state.loss], 1e-4);
});

test("columns that are multiples of one another, fitted as one, still give the minimum for all of them", async () => {
  const cell = fc.constantFrom(0, 0, 0, 1, -2, 0.3);
  const multiple = fc.tuple(fc.nat(5), fc.constantFrom(1, -1, 0.5, 3, 0, 1e-200));
  const y = [0, 1, 2, 0, 1, 2, 3, 0];
  await fc.assert(
    fc.property(
      fc.array(fc.array(cell, { minLength: 6, maxLength: 6 }), { minLength: y.length, maxLength: y.length }),
      fc.array(multiple, { minLength: 9, maxLength: 30 }),
      async (base, columns) => {
        const rows = base.map((row) => columns.map(([col, factor]) => row[col] * factor));
        const { state } = await logisticRegression({ tol: 1e-14 }).fit(toSparse(rows), y);
        const { loss, gradient } = slowLogistic(state, rows, y, 1);
        expectClose([state.loss, ...gradient], [loss, ...gradient.map(() => 0)], 1e-4);
      },
    ),
  );
});
