import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  mlSmote,
  multiLabelKFold,
  multiLabelOverSampler,
  multiLabelTrainTestSplit,
  multiLabelUnderSampler,
  OriginKind,
  toDense,
  toRows,
  toSparse,
} from "../../src/index.ts";
import { codesOf, column, customers, times } from "../support/data.ts";
import { expectClose, expectError } from "../support/expect.ts";
import { tagged, totalsOf, unlabelledIn } from "../support/tagged.ts";

const SAMPLERS = Object.entries({ multiLabelOverSampler, multiLabelUnderSampler, mlSmote });
const { X, Y } = tagged(300, [0.3, 0.15, 0.03]);
const at = (items, rows) => Array.from(rows, (row) => items[row]);

const anyData = fc
  .tuple(
    fc.integer({ min: 20, max: 150 }),
    fc.array(fc.constantFrom(0.01, 0.05, 0.2, 0.7), { minLength: 1, maxLength: 5 }),
    fc.nat(1000),
  )
  .map((sizes) => tagged(...sizes));
const forAnyData = (check) => fc.assert(fc.property(anyData, check), { seed: 1, numRuns: 60 });

function meanCount(labels) {
  const totals = totalsOf(labels);
  if (unlabelledIn(labels) > Math.max(...totals)) totals.push(unlabelledIn(labels));
  return Math.floor(totals.reduce((a, b) => a + b) / totals.length);
}

describe("targets", () => {
  // 60, 30 and 6 rows with one label each, and 204 with none. Without those, IRLbl is 1, 2 and 10, and MeanIR 13 / 3.
  const apart = [60, 30, 6, 204].flatMap((count, label) =>
    times(count, () => times(3, (col) => Number(col === label))),
  );
  const points = column(times(300, (row) => row));

  test.each([
    [multiLabelOverSampler, {}, [75, 75, 75, 204]],
    [multiLabelOverSampler, { unlabelled: "ignore" }, [60, 32, 32, 204]],
    [multiLabelOverSampler, { unlabelled: "ignore", strategy: "mean-ir" }, [60, 30, 13, 204]],
    [mlSmote, { strategy: 0.25 }, [60, 51, 51, 204]],
    [mlSmote, { strategy: { percent: 100 } }, [60, 30, 12, 204]],
    [mlSmote, { strategy: { counts: { 2: 40 } } }, [60, 30, 40, 204]],
    [multiLabelUnderSampler, {}, [60, 30, 6, 75]],
    [multiLabelUnderSampler, { unlabelled: "ignore", strategy: "mean-ir" }, [13, 13, 6, 204]],
    [multiLabelUnderSampler, { strategy: 0.5 }, [12, 12, 6, 12]],
    [multiLabelUnderSampler, { names: ["a", "b", "c"], strategy: { counts: { a: 9, none: 1 } } }, [9, 30, 6, 1]],
  ])("are met exactly where no labels share a row (%#)", async (make, options, counts) => {
    const { y } = await make(options).resample(points, apart);
    expect([...totalsOf(y), unlabelledIn(y)]).toEqual(counts);
  });

  test.each([multiLabelOverSampler, mlSmote])("over-sampling reaches them all, and adds no row in vain (%#)", (make) =>
    forAnyData(async (data) => {
      const { y } = await make().resample(data.X, data.Y);
      const target = meanCount(data.Y);
      expect(y.slice(0, data.Y.length)).toEqual(data.Y);
      expect(Math.min(...totalsOf(y))).toBeGreaterThanOrEqual(target);
      const running = totalsOf(data.Y);
      for (const labels of y.slice(data.Y.length)) {
        expect(labels.some((has, label) => has && running[label] < target)).toBe(true);
        for (const [label, has] of labels.entries()) running[label] += has;
      }
    }),
  );

  test("under-sampling takes no label below its target, and leaves no row that could go", () =>
    forAnyData(async (data) => {
      const { X: rows, y, origin } = await multiLabelUnderSampler().resample(data.X, data.Y);
      const [target, after] = [meanCount(data.Y), totalsOf(y)];
      expect([rows, y]).toEqual([at(data.X, origin.source), at(data.Y, origin.source)]);
      for (const [label, before] of totalsOf(data.Y).entries())
        expect(after[label]).toBeGreaterThanOrEqual(Math.min(before, target));
      expect(
        y.filter((labels) => labels.includes(1) && labels.every((has, label) => !has || after[label] > target)),
      ).toEqual([]);
    }));

  test("notes tell of labels that cannot shrink, that no row has, and that have one row", async () => {
    const nested = [
      [1, 1, 0],
      [1, 0, 0],
    ];
    const shrunk = await multiLabelUnderSampler({ strategy: { counts: { 0: 1 } } }).resample(column([1, 2, 3]), [
      nested[0],
      ...nested,
    ]);
    expect(codesOf(shrunk)).toEqual(["LABELS_UNUSED", "LABELS_ABOVE_TARGET"]);
    expect(codesOf(await mlSmote({ strategy: 1 }).resample(column([1, 2]), nested))).toEqual([
      "LABELS_UNUSED",
      "CLASS_COPIED",
    ]);
  });
});

test("mlSmote puts a row between two with the rare label, and gives it the labels of most of the neighbourhood", async () => {
  const rows = column([0, 1, 2, 100, 101, 102, 50]);
  const labels = [
    [1, 1],
    [1, 1],
    [1, 0],
    [1, 1],
    [1, 0],
    [1, 0],
    [0, 1],
  ];
  const { X: grown, y, origin } = await mlSmote({ k: 2, strategy: { counts: { 0: 18 } } }).resample(rows, labels);
  const { source, partner, fraction, kind } = origin;
  expect(y.slice(7)).toEqual(times(12, (place) => [1, Number(place < 6)]));
  for (let row = 7; row < 19; row++) {
    const [[from], [to]] = [rows[source[row]], rows[partner[row]]];
    expect([kind[row], Math.abs(to - from) <= 2]).toEqual([OriginKind.synthetic, true]);
    expectClose(grown[row], [from + fraction[row] * (to - from)]);
  }
});

describe.each(SAMPLERS)("%s", (name, make) => {
  test("returns X and Y in the forms that came", async () => {
    const expected = await make().resample(X, Y);
    const booleans = (rows) => rows.map((labels) => labels.map(Boolean));
    const bytes = (rows) => rows.map((labels) => Uint8Array.from(labels));
    for (const form of [booleans, bytes, toDense, toSparse])
      expect((await make().resample(X, form(Y))).y).toEqual(form(expected.y));
    for (const form of [toDense, toSparse])
      expectClose(toRows((await make().resample(form(X), Y)).X).flat(), expected.X.flat());
    const table = customers([200, 100]).X;
    const { X: records, origin } = await make().resample(table, Y);
    expect(records.map(({ id }) => id)).toEqual(at(table, origin.source).map(({ id }) => id));
  });

  test("is frozen and seeded, leaves its input alone, and passes weights and groups on", async () => {
    const frozen = [X, Y].map((rows) => Object.freeze(rows.map((row) => Object.freeze([...row]))));
    const perRow = times(300, (row) => row + 1);
    const result = await make().resample(...frozen, { sampleWeight: perRow, groups: perRow });
    expect([Object.isFrozen(make()), make().spec.name]).toEqual([true, name]);
    expect([[...result.sampleWeight], result.groups]).toEqual(times(2, () => at(perRow, result.origin.source)));
    expect((await make().resample(X, Y)).X).toEqual(result.X);
    expect((await make({ seed: 1 }).resample(X, Y)).X).not.toEqual(result.X);
  });

  test("can be aborted from its progress", async () => {
    const control = new AbortController();
    const run = { signal: control.signal, onProgress: () => control.abort("enough") };
    await expect(make().resample(X, Y, run)).rejects.toBe("enough");
  });
});

test.each([
  [{}, [0, 1], "INVALID_LABELS", /ordinary samplers/],
  [
    {},
    [
      [0, 1],
      [2, 0],
    ],
    "INVALID_LABELS",
    /2 at row 1, column 0/,
  ],
  [{}, [[0, 1], [1]], "SHAPE_MISMATCH", /Row 1 of Y has 1 value/],
  [{}, [[1]], "SHAPE_MISMATCH", /Y has 1 row, but X has 2/],
  [{}, [[0], [0]], "INVALID_LABELS", /no 1 or true/],
  [{ names: ["a", "b"] }, [[1], [0]], "INVALID_OPTION", /2 names/],
  [{ strategy: "minority" }, [[1], [0]], "INVALID_OPTION", /"mean-ir"/],
  [{ strategy: { counts: { 0: 1 } } }, [[1], [1]], "INVALID_OPTION", /only adds rows/],
  [{ strategy: { counts: { 0: 1e10 } } }, [[1], [0]], "OUT_OF_MEMORY", /Ask for fewer/],
])("bad labels and options are refused (%#)", (options, labels, code, message) =>
  expectError(() => multiLabelOverSampler(options).resample(["a", "b"], labels), code, message),
);

describe("iterative stratification", () => {
  test("tests every row once, and divides the rarest label to within one row", () =>
    forAnyData(async (data) => {
      const { indices } = multiLabelKFold(data.X, data.Y, { folds: 4 });
      expect(indices.flatMap((fold) => [...fold.test]).toSorted((a, b) => a - b)).toEqual([...data.Y.keys()]);
      const totals = totalsOf(data.Y);
      const rarest = totals.indexOf(Math.min(...totals));
      const counts = indices.map((fold) => totalsOf(at(data.Y, fold.test))[rarest]);
      expect(Math.max(...counts) - Math.min(...counts)).toBeLessThanOrEqual(1);
    }));

  test.each([0.1, 0.25, 0.8])("a test side of %d has that share of every label and of the rows", (testSize) => {
    const data = tagged(2000, [0.3, 0.2, 0.05, 0.01, 0.005]);
    const { train, test: tested, indices } = multiLabelTrainTestSplit(data.X, data.Y, { testSize });
    expect([train.X, tested.y]).toEqual([at(data.X, indices.train), at(data.Y, indices.test)]);
    for (const [label, total] of totalsOf(data.Y).entries())
      expect(Math.abs(totalsOf(tested.y)[label] - testSize * total)).toBeLessThanOrEqual(1);
    expect(tested.y).toHaveLength(2000 * testSize);
  });

  test("keeps groups and identical rows together", () => {
    const groups = times(300, (row) => row % 100);
    for (const { indices } of [multiLabelKFold(X, Y, { groups }), multiLabelKFold(column(groups), Y)]) {
      expect(indices.flatMap((fold) => [...new Set(at(groups, fold.test))])).toHaveLength(100);
    }
  });

  test("follows the seed, and names labels that are too rare", () => {
    expect(multiLabelKFold(X, Y, { seed: 1 }).indices).not.toEqual(multiLabelKFold(X, Y).indices);
    expect(multiLabelKFold(X, Y, { folds: 25, names: ["a", "b", "c"] }).notes[0].message).toMatch(/: "c"\.$/);
  });

  test.each([multiLabelKFold, multiLabelTrainTestSplit])("refuses over-sampled data (%#)", async (split) => {
    const grown = await mlSmote().resample(X, Y);
    const shrunk = await multiLabelUnderSampler().resample(grown.X, grown.y);
    await expectError(() => split(shrunk.X, shrunk.y), "LEAK", /Split first/);
    expect(split(grown.X, grown.y, { allowResampled: true }).notes).toEqual([]);
  });
});
