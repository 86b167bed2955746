import * as fc from "fast-check";
import { expect, test } from "vitest";
import {
  groupKFold,
  randomOverSampler,
  stratifiedKFold,
  tfidf,
  toDense,
  toSparse,
  trainTestSplit,
} from "../../src/index.ts";
import { codesOf, column, countsOf, labels, tickets, times, uniform } from "../support/data.ts";
import { expectError } from "../support/expect.ts";

const distinctRows = (y) => column([...y.keys()]);
const spread = (values) => Math.max(...values) - Math.min(...values);
const straddlers = ({ train, test: tested }, keyOf) => {
  const trained = new Set(Array.from(train, keyOf));
  return [...tested].filter((row) => trained.has(keyOf(row)));
};

test("folds test each row once, and divide every class and the whole evenly", async () => {
  await fc.assert(
    fc.property(
      fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 7, maxLength: 12 }),
      fc.integer({ min: 2, max: 7 }),
      fc.nat(),
      (counts, folds, seed) => {
        const y = labels(...counts);
        const { indices } = stratifiedKFold(distinctRows(y), y, { folds, seed });
        expect(indices.flatMap((fold) => Array.from(fold.test)).toSorted((a, b) => a - b)).toEqual([...y.keys()]);
        expect(indices.map((fold) => new Set([...fold.train, ...fold.test]).size)).toEqual(
          indices.map((fold) => fold.train.length + fold.test.length),
        );
        for (const label of counts.keys())
          expect(spread(indices.map((fold) => fold.test.filter((row) => y[row] === label).length))).toBeLessThanOrEqual(
            1,
          );
        expect(spread(indices.map((fold) => fold.test.length))).toBeLessThanOrEqual(1);
      },
    ),
  );
});

test("a train and test split keeps class shares, the input's form, and depends on the seed", () => {
  const y = labels(160, 32, 8);
  const texts = y.map((_, row) => `text ${row}`);
  const { train, test: tested, indices } = trainTestSplit(texts, y);
  expect([countsOf(train.y), countsOf(tested.y)]).toEqual([
    { 0: 120, 1: 24, 2: 6 },
    { 0: 40, 1: 8, 2: 2 },
  ]);
  expect(tested.X).toEqual(Array.from(indices.test, (row) => texts[row]));
  expect(trainTestSplit(texts, y, { seed: 1 }).indices).not.toEqual(indices);
  expect(trainTestSplit(texts, y, { testSize: 30, stratify: false }).test.y).toHaveLength(30);
});

test("a class of one row goes to training, with a note", () => {
  const y = labels(20, 1);
  const split = trainTestSplit(distinctRows(y), y, { testSize: 0.7 });
  expect([split.train.y.at(-1), ...codesOf(split)]).toEqual([1, "CLASS_NOT_ON_BOTH_SIDES"]);
});

test.each([
  ["texts", (value) => `text ${value}`, (rows) => rows],
  ["records with ids", (value, row) => ({ id: row, value, gap: null }), (rows) => rows],
  ["dense rows", (value) => [...times(12, () => NaN), value], toDense],
  ["sparse rows", (value) => [0, 1, value], toSparse],
])("identical %s stay on one side", (_, make, convert) => {
  const y = labels(360, 40);
  const X = convert(times(400, (row) => make(row >> 1, row)));
  const split = trainTestSplit(X, y);
  for (const fold of [split.indices, ...stratifiedKFold(X, y).indices])
    expect(straddlers(fold, (row) => row >> 1)).toEqual([]);
  expect(countsOf(split.test.y)).toEqual({ 0: 90, 1: 10 });
  expect(straddlers(trainTestSplit(X, y, { duplicates: "ignore" }).indices, (row) => row >> 1)).not.toEqual([]);
});

test("a huge heap of identical rows is spread", () => {
  const { indices, notes } = stratifiedKFold(column(times(1000, (row) => Math.max(300, row))), labels(900, 100));
  expect(indices.map((fold) => fold.test.length)).toEqual(times(5, () => 200));
  expect(notes[0].code).toBe("DUPLICATES_SPREAD");
});

test("groups never straddle, and rare rows are still shared out", () => {
  const next = uniform(3);
  const y = labels(540, 60);
  const groups = y.map(() => `g${Math.floor(next() * next() * 90)}`);
  const { indices } = groupKFold(distinctRows(y), y, { groups });
  for (const fold of indices) expect(straddlers(fold, (row) => groups[row])).toEqual([]);
  expect(spread(indices.map((fold) => fold.test.filter((row) => y[row] === 1).length))).toBeLessThanOrEqual(3);
  expect(spread(indices.map((fold) => fold.test.length))).toBeLessThanOrEqual(25);
});

test("as many groups as folds gives each fold one", () => {
  const groups = [0, 0, 0, 0, 1, 1, 2, 3, 3, 4];
  const y = [0, 0, 1, 0, 2, 2, 0, 1, 1, 0];
  expect(
    groupKFold(distinctRows(y), y, { groups }).indices.map(
      (fold) => new Set(Array.from(fold.test, (row) => groups[row])).size,
    ),
  ).toEqual([1, 1, 1, 1, 1]);
});

test("resampled data is refused, even after a transformer, unless that is allowed", async () => {
  const { X, y } = tickets([40, 8]);
  const grown = await randomOverSampler().resample(X, y);
  await expectError(() => trainTestSplit(grown.X, [...grown.y]), "LEAK", /pipeline/);
  await expectError(() => stratifiedKFold([...grown.X], grown.y), "LEAK", /allowResampled/);
  await expectError(
    async () => trainTestSplit((await tfidf().fitTransform(grown.X)).X, [...grown.y]),
    "LEAK",
    /Split first/,
  );
  expect(stratifiedKFold(grown.X, grown.y, { allowResampled: true }).indices).toHaveLength(5);
});

test("a split that cannot be made says why", async () => {
  const [X, y] = [column([1, 2, 3, 4]), labels(2, 2)];
  await expectError(() => stratifiedKFold(X, y), "TOO_FEW_ROWS", /folds is 5.*4 rows/);
  await expectError(() => groupKFold(X, y, { folds: 3, groups: y }), "TOO_FEW_ROWS", /too few groups/);
  await expectError(() => groupKFold(X, y, {}), "INVALID_OPTION", /groups/);
  await expectError(() => trainTestSplit(X, y, { testSize: 25 }), "TOO_FEW_ROWS", /testSize is 25/);
});
