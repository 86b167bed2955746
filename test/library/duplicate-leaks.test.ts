import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  crossValidate,
  decisionTree,
  groupKFold,
  multiLabelKFold,
  multiLabelTrainTestSplit,
  randomForest,
  stratifiedKFold,
  toDense,
  toSparse,
  trainTestSplit,
} from "../../src/index.ts";
import { holdOut } from "../../src/split/subset.ts";
import { timeFolds } from "../../src/split/time-folds.ts";
import { codesOf, times, uniform } from "../support/data.ts";

/** The number of test rows whose key also occurs in a training row. */
function countLeakedRows(folds, getKey) {
  return folds.flatMap(({ train, test: testRows }) => {
    const trainingKeys = new Set(Array.from(train, getKey));
    return Array.from(testRows).filter((row) => trainingKeys.has(getKey(row)));
  }).length;
}

/** Row i is a copy of row i % `distinctCount`, and the labels are noise. */
function createCopies(createRow, distinctCount, copyCount) {
  const next = uniform(distinctCount);
  const distinct = times(distinctCount, () => createRow(next));
  const getKey = (row) => row % distinctCount;
  const X = times(distinctCount * copyCount, (row) => distinct[getKey(row)]);
  return { X, y: X.map((_, row) => Number(getKey(row) % 3 === 0)), getKey };
}

const createSentence = (next) => times(6, () => `w${Math.floor(50 * next())}`).join(" ");
const createWordCounts = (next) => times(80, () => Number(next() < 0.08));

describe("copies stay on one side", () => {
  test.each([
    ["four measurements", (next) => times(4, next), toDense],
    ["wide integers", (next) => times(3, () => Math.floor(500 * next())), toDense],
    ["ten discrete columns", (next) => times(10, () => Math.floor(5 * next())), toDense],
    ["sparse word counts", createWordCounts, toSparse],
    ["texts", createSentence, (X) => X],
    ["sentences read as a category", (next) => ({ body: createSentence(next) }), (X) => X],
    [
      "records with ids and row numbers",
      (next) => ({ x: next(), z: next() }),
      (X) => X.map((record, row) => ({ ...record, id: `r${row}`, line: row + 7 })),
    ],
  ])("in every splitter, for %s", (_, createRow, convert) => {
    for (const copyCount of [2, 15, 60]) {
      const { X: rows, y, getKey } = createCopies(createRow, 20, copyCount);
      const [X, Y] = [convert(rows), y.map((label) => [label, 1 - label])];
      const folds = [
        trainTestSplit(X, y).indices,
        ...stratifiedKFold(X, y).indices,
        ...groupKFold(X, y, { groups: y.map((__, row) => row) }).indices,
        multiLabelTrainTestSplit(X, Y).indices,
        ...multiLabelKFold(X, Y).indices,
      ];
      expect(countLeakedRows(folds, getKey)).toBe(0);
    }
  });

  test("so a forest scores no better than chance on repeated noise", async () => {
    const { X, y } = createCopies((next) => times(4, next), 20, 15);
    expect((await crossValidate(randomForest({ nEstimators: 20 }), X, y)).metrics.macroF1).toBeLessThan(0.75);
  });

  test("in the split for early stopping, and in time folds with groups", () => {
    const { X, y } = createCopies((next) => times(4, next), 40, 15);
    const [training, heldOut] = holdOut({ X, y }, 0.1, 0).map((part) => new Set(part.X.map(String)));
    expect(training.intersection(heldOut).size).toBe(0);

    const getKey = (row) => (row % 2 === 0 ? row % 40 : row);
    const [rows, order] = [times(600, (row) => [Math.sin(1 + getKey(row))]), times(600, (row) => row)];
    const { indices } = timeFolds("test", rows, y, order, { folds: 3, duplicates: "auto", groups: order });
    expect(indices).toHaveLength(3);
    expect(countLeakedRows(indices, getKey)).toBe(0);
  });

  test("across groups, which stay whole, while every row is tested once", async () => {
    await fc.assert(
      fc.property(fc.integer({ min: 10, max: 200 }), fc.nat(100), (groupCount, seed) => {
        const next = uniform(seed);
        const { X, y, getKey } = createCopies((random) => times(2, random), 150, 2);
        const groups = y.map(() => Math.floor(groupCount * next()));
        const { indices } = groupKFold(X, y, { groups, seed });
        expect([countLeakedRows(indices, getKey), countLeakedRows(indices, (row) => groups[row])]).toEqual([0, 0]);
        expect(indices.flatMap((fold) => [...fold.test])).toHaveLength(300);
      }),
      { numRuns: 20 },
    );
  });

  test("and large duplicate groups are trained on, so the test side keeps its size", () => {
    const X = times(1000, (row) => `text ${row < 600 ? row % 2 : row}`);
    const y = X.map((_, row) => Number(row >= 900));
    expect(trainTestSplit(X, y, { testSize: 0.1 }).test.y).toHaveLength(100);
  });
});

describe("rows that are equal by chance are split as independent rows", () => {
  const draw = (next, levelCount) => Math.floor(levelCount * next());
  const encodeOneHot = (level, levelCount) => times(levelCount, (col) => Number(col === level));

  test.each([
    ["125 combinations", (next) => times(3, () => draw(next, 5))],
    ["standardised levels", (next) => times(2, () => (draw(next, 4) - 1.5) / 1.118)],
    ["doses", (next) => [[0.1, 0.25, 1.5, 10][draw(next, 4)], draw(next, 3)]],
    ["two one-hot variables", (next) => [...encodeOneHot(draw(next, 12), 12), ...encodeOneHot(draw(next, 8), 8)]],
    [
      "a city with its country",
      (next, city = draw(next, 40)) => ({ city: `c${city}`, plan: `p${draw(next, 3)}`, country: `k${city % 8}` }),
    ],
    ["correlated ratings", (next, base = draw(next, 4)) => [base + draw(next, 2), base + draw(next, 2)]],
  ])("for %s", (_, createRow) => {
    const next = uniform(1);
    const X = times(2000, () => createRow(next));
    const y = X.map((__, row) => row % 2);
    const { indices } = stratifiedKFold(X, y);
    expect(countLeakedRows(indices, (row) => JSON.stringify(X[row]))).toBeGreaterThan(1950);
  });

  test("for 27 combinations in 100 rows", () => {
    const next = uniform(1);
    const X = times(100, () => times(3, () => draw(next, 3)));
    const { indices } = stratifiedKFold(
      X,
      times(100, (row) => row % 2),
    );
    expect(countLeakedRows(indices, (row) => String(X[row]))).toBeGreaterThan(75);
  });

  test("for a wide sparse one-hot variable", () => {
    const X = toSparse(times(1000, (row) => encodeOneHot(row % 50, 50)));
    const y = times(1000, (row) => Number(row % 50 < 10));
    expect(countLeakedRows(stratifiedKFold(X, y).indices, (row) => row % 50)).toBe(1000);
  });

  test.each([
    ["an empty text", () => "", createSentence],
    ["a row of zeros", () => [0, 0, 0], (next) => times(3, () => next() - 0.5)],
    ["a standardised row of zeros", () => [-0.7, -0.4], (next) => times(2, next)],
  ])("for %s in 40% of the rows, so that folds stay even", (_, createBlank, createRow) => {
    const next = uniform(2);
    const X = times(1000, (row) => (row < 400 ? createBlank() : createRow(next)));
    const folds = stratifiedKFold(
      X,
      times(1000, (row) => Number(row % 10 === 0)),
    );
    expect(folds.indices.map((fold) => fold.test.length)).toEqual([200, 200, 200, 200, 200]);
    expect(codesOf(folds)).toEqual(["DUPLICATES_SPREAD"]);
  });
});

test.each([
  ["have some rows of their own", 20],
  ["share all their rows", 0],
])("calibration does not trust memorised rows where groups %s", async (_, ownRowCount) => {
  const next = uniform(7);
  const createRow = () => ({ cells: times(6, next), label: Number(next() < 0.3) });
  const sharedRows = times(60, createRow);
  const rowsByGroup = times(6, () => [...sharedRows, ...times(ownRowCount, createRow)]);
  const rows = rowsByGroup.flat();
  const groups = rowsByGroup.flatMap((own, group) => own.map(() => group));
  const [X, y] = [rows.map(({ cells }) => cells), rows.map(({ label }) => label)];
  const model = await decisionTree().fit(X, y, { groups });
  const { data } = await model.predictProba(times(100, () => times(6, next)));
  expect(Math.max(...data)).toBeLessThan(0.9);
});
