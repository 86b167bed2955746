import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as rarefit from "../../src/index.ts";
import sets from "../fixtures/classifiers.json";
import { blobs, codesOf, column, customers, labels, mean, tickets, times } from "../support/data.ts";
import { expectClose, expectError } from "../support/expect.ts";

const { kNeighborsClassifier, linearSvm, naiveBayes, pipeline, smote, tfidf, toDense, toRows, toSparse } = rarefit;
const FORMS = [
  ["dense", toDense],
  ["sparse", toSparse],
];
const scoresOf = async (classifier, X, y, queries = X, run = {}) =>
  (await (await classifier.fit(X, y, { ...run, scoresOnly: true })).predictScores(queries)).data;

describe.each(FORMS)("on %s rows", (_, convert) => {
  const cases = sets.flatMap(({ cases: each, ...data }) => each.map((one) => Object.assign(one, data)));

  test.each(cases)("$name with $options on $form is scikit-learn's (%#)", async (given) => {
    const { name, options, data, form, y, weights, weighted, expected } = given;
    const classifier = rarefit[name](name === "linearSvm" ? { ...options, tol: 1e-14 } : options);
    const model = await classifier.fit(convert(data[form]), y, { sampleWeight: weighted ? weights : undefined });
    if (name === "linearSvm") {
      expectClose([...model.state.coefficients.data, ...model.state.intercepts], expected, 1e-4);
      return;
    }
    const queries = convert(data[form].slice(0, 8).map((row) => row.map((value) => 1.25 * value)));
    const doubt = name === "naiveBayes" ? 0 : 0.02;
    const smoothed = expected.map((score) => (1 - doubt) * score + doubt / model.classes.length);
    expectClose((await model.predictScores(queries)).data, smoothed, options.kind ? 1e-9 : 1e-7);
  });

  test("the plainly written gradient of the SVM's objective is zero at the fitted model", async () => {
    const size = fc.integer({ min: 1, max: 30 });
    await fc.assert(
      fc.property(size, size, size, fc.constantFrom(0.1, 1, 50), fc.nat(), async (a, b, cols, C, seed) => {
        const { rows: full, y } = blobs([a, b], cols, { seed });
        const rows = full.map((row) => row.map((value) => Math.max(0, value / 3)));
        const { state } = await linearSvm({ C, tol: 1e-14, calibrate: false }).fit(convert(rows), y);
        const model = [...state.coefficients.data, ...state.intercepts];
        const gradient = [...model];
        for (const [row, cells] of rows.map((each) => each.concat(1)).entries()) {
          const sign = 2 * y[row] - 1;
          const shortfall = 1 - sign * cells.reduce((total, cell, col) => total + cell * model[col], 0);
          for (const [col, cell] of cells.entries()) gradient[col] -= 2 * C * sign * cell * Math.max(0, shortfall);
        }
        expectClose(gradient, Array(cols + 1).fill(0), 1e-3);
      }),
    );
  });

  test("naive Bayes reads signed and large columns among counts as measurements", async () => {
    const { rows, y } = blobs([60, 30], 2);
    const X = rows.map(([a, b], row) => [a, 500 + b].concat(times(6, (col) => Number(row % 6 === col))));
    const model = await naiveBayes().fit(convert(X), y);
    expect([...model.state.bells.columns]).toEqual([0, 1]);
    expect(rarefit.accuracy(y, await model.predict(convert(X)))).toBeGreaterThan(0.75);
  });
});

describe.each(["naiveBayes", "linearSvm", "kNeighborsClassifier"])("%s", (name) => {
  const make = rarefit[name];

  test("learns from records and from texts", async () => {
    for (const generate of [customers, tickets]) {
      const [train, fresh] = [generate([200, 100, 60]), generate([100, 50, 30], 1)];
      const model = await make().fit(train.X, train.y);
      expect(rarefit.rocAuc(fresh.y, await model.predictProba(fresh.X), { average: "macro" })).toBeGreaterThan(0.7);
      expect(await model.predict([])).toEqual([]);
    }
  });

  test("a weight of 0 is as if the row were absent, even for a whole class", async () => {
    const { X, y } = customers([60, 30]);
    const kept = (_, row) => row % 3 > 0;
    const sampleWeight = y.map((label, row) => Number(kept(label, row)));
    const [weighted, without] = [
      await scoresOf(make(), X, y, X, { sampleWeight }),
      await scoresOf(make(), X.filter(kept), y.filter(kept), X),
    ];
    expectClose(weighted, without);
    const three = blobs([30, 20, 10]);
    const model = await make().fit(three.X, three.y, { sampleWeight: three.y.map((label) => Number(label !== 1)) });
    expect(new Set(await model.predict(three.X))).toEqual(new Set([0, 2]));
  });

  test("weights and samplers lean the decisions, but not the probabilities", async () => {
    const [train, fresh] = [blobs([1900, 100]), blobs([1900, 100], 3, { seed: 1 })];
    const found = [];
    for (const classifier of [make(), make({ classWeight: "balanced" }), pipeline(smote(), make())]) {
      const model = await classifier.fit(train.X, train.y);
      const share = mean(toRows(await model.predictProba(fresh.X)).map(([, rare]) => rare));
      expect(Math.abs(share / 0.05 - 1)).toBeLessThan(0.25);
      found.push(mean(await model.predict(fresh.X)));
    }
    expect(Math.min(found[1], found[2])).toBeGreaterThan(3 * found[0]);
  });

  test("its state is plain data that shares nothing with the input", async () => {
    const { X, y } = blobs([30, 10]);
    const codes = Int32Array.from(y);
    const { state } = await make().fit(X, codes);
    const copy = structuredClone(state);
    X.data.fill(0);
    codes.fill(0);
    expect(state).toEqual(copy);
  });

  test.each(FORMS)("bad %s input is named, and an abort rejects", async (_, convert) => {
    const X = times(4, (row) => times(4, (col) => Number(row === col)));
    const spoiled = convert(X);
    spoiled.data[spoiled.data.length - 1] = NaN;
    const y = labels(2, 2);
    const model = await make().fit(convert(X), y);
    await expectError(() => make().fit(spoiled, y), "NOT_FINITE", /row 3, column 3/);
    await expectError(() => model.predict(spoiled), "NOT_FINITE", /row 3, column 3/);
    await expectError(() => model.predict([[1]]), "SHAPE_MISMATCH", /must have 4/);
    await expectError(() => model.predict(["text"]), "UNSUPPORTED_INPUT", /trained on a matrix/);
    const controller = new AbortController();
    const run = { signal: controller.signal, onProgress: () => controller.abort("stop") };
    await expect(make().fit(convert(X), y, run)).rejects.toBe("stop");
  });
});

describe("naiveBayes", () => {
  test.each(sets)("on a table joins GaussianNB and CategoricalNB (%#)", async ({ table, y }) => {
    const X = table.numbers.map(([a, b], row) => ({
      a,
      b,
      c: `c${table.levels[row][0]}`,
      d: `d${table.levels[row][1]}`,
    }));
    expectClose(await scoresOf(naiveBayes(), X, y, X.slice(0, 8)), table.expected, 1e-7);
  });

  test.each([3, 40])("ignores missing cells and unseen categories, with %i levels", async (levels) => {
    const { rows, y } = blobs([90, 30]);
    const X = rows.map(([a, b], row) => ({ a, b: row % 4 ? b : null, c: row % 7 ? `c${row % levels}` : null }));
    const onlyA = rows.map(([a]) => [a]);
    const queries = [null, "new"].map((c) => ({ a: 0.7, b: null, c }));
    expectClose(
      await scoresOf(naiveBayes(), X, y, queries),
      await scoresOf(naiveBayes(), onlyA, y, column([0.7, 0.7])),
    );
  });

  test("is not swayed by units, constant columns or timestamps", async () => {
    const { rows, y } = blobs([90, 30], 2);
    const raw = rows.map(([a, b]) => [a / 1000, 1.7e12 + 1e5 * b, 0.1]);
    expectClose(await scoresOf(naiveBayes(), raw, y), await scoresOf(naiveBayes(), rows, y), 1e-6);
  });

  test("names negative counts and incomplete priors", async () => {
    const [X, y] = [column([1, 2, -3]), labels(2, 1)];
    await expectError(() => naiveBayes({ kind: "multinomial" }).fit(X, y), "INVALID_INPUT", /-3 at row 2.*"gaussian"/);
    const model = await naiveBayes({ kind: "complement" }).fit(column([1, 2, 3]), y);
    await expectError(() => model.predict(X), "INVALID_INPUT", /needs counts/);
    await expectError(() => naiveBayes({ priors: { 0: 0.5 } }).fit(X, y), "INVALID_OPTION", /Add 1/);
    await expectError(() => naiveBayes({ priors: "unifrom" }), "INVALID_OPTION", /Did you mean "uniform"/);
  });
});

test("the SVM notes running out of steps", async () => {
  const { X, y } = tickets([50, 20]);
  expect(codesOf(await pipeline(tfidf(), linearSvm({ maxIter: 1 })).fit(X, y))).toContain("NOT_CONVERGED");
});

test("k is lowered with a note, and by distance an exact match decides", async () => {
  const model = await kNeighborsClassifier({ weights: "distance" }).fit(column([0, 0.1, 0.2]), ["a", "b", "a"]);
  expect(codesOf(model)).toContain("K_LOWERED");
  expectClose((await model.predictScores([[0.1]])).data, [0.01, 0.99]);
});
