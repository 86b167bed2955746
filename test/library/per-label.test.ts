import { expect, test } from "vitest";
import {
  defineTransformer,
  logisticRegression,
  naiveBayes,
  perLabel,
  pipeline,
  smote,
  standardize,
  toRows,
  toSparse,
} from "../../src/index.ts";
import { assemblePerLabelModel } from "../../src/multilabel/per-label-model.ts";
import { expectError } from "../support/expect.ts";
import { tagged } from "../support/tagged.ts";

const { X, Y } = tagged(300, [0.4, 0.2, 0.06]);
const columnOf = (rows, col) => rows.map((row) => row[col]);
const rebalanced = pipeline(standardize(), smote(), logisticRegression(), { seed: 3 });

test("each column is what the classifier gives for that label alone", async () => {
  const run = { sampleWeight: X.map((_, row) => 1 + (row % 3)) };
  const model = await perLabel(rebalanced).fit(X, Y, run);
  for (const label of [0, 1, 2]) {
    const alone = await rebalanced.fit(X, columnOf(Y, label), run);
    expect(columnOf(await model.predict(X), label)).toEqual(await alone.predict(X));
    for (const method of ["predictScores", "predictProba"])
      expect(columnOf(toRows(await model[method](X)), label)).toEqual(columnOf(toRows(await alone[method](X)), 1));
  }
});

test("leading transformers are fitted once, up to one that may read the labels", async () => {
  const seen = [];
  const own = defineTransformer({
    name: "own",
    options: {},
    fit: ({ y }) => ({ state: seen.push([...y]) }),
    transform: ({ X: rows }) => rows,
  });
  const { state } = await perLabel(pipeline(standardize(), own(), logisticRegression())).fit(X, Y);
  expect(seen).toEqual([0, 1, 2].map((label) => columnOf(Y, label)));
  expect(state.transformers.map(({ spec }) => spec.name)).toEqual(["standardize"]);
});

test("decisions come in the form of Y, also from a model rebuilt of its parts", async () => {
  const decide = async (labels) => {
    const { spec, state, notes } = await perLabel(naiveBayes()).fit(X, labels);
    return assemblePerLabelModel({ spec, state, notes }).predict(X);
  };
  const plain = await decide(Y);
  expect(await decide(toSparse(Y))).toEqual(toSparse(plain));
  expect(await decide(Y.map((row) => row.map(Boolean)))).toEqual(plain.map((row) => row.map(Boolean)));
});

test("a label that is always or never present is predicted so, with a note", async () => {
  const labels = Y.map(([some]) => [1, some, 0]);
  const model = await perLabel(naiveBayes(), { names: ["all", "some", "nobody"] }).fit(X, labels);
  expect(model.notes.map(({ message }) => message).join()).toMatch(/"all", so it is always.*"nobody", so it is never/);
  expect(toRows(await model.predictProba([X[0]]))).toEqual([[1, expect.any(Number), 0]]);
  expect(await model.predict([X[0]])).toEqual([[1, expect.any(Number), 0]]);
  expect(await model.predict([])).toEqual([]);
});

test("bad input is named", async () => {
  await expectError(() => perLabel(naiveBayes), "INVALID_OPTION", /must be a classifier/);
  await expectError(() => perLabel(naiveBayes()).fit(X, columnOf(Y, 0)), "INVALID_LABELS", /rows of 0 and 1/);
  await expectError(() => perLabel(naiveBayes()).fit(X, Y.slice(1)), "SHAPE_MISMATCH", /299 rows/);
});
