import { describe, expect, test } from "vitest";
import { randomStream, shuffled } from "../../src/data/random.ts";
import * as rarefit from "../../src/index.ts";
import sets from "../fixtures/samplers.json";
import { blobs, codesOf, column, countsOf, labels, mean, times } from "../support/data.ts";
import { expectClose, expectError } from "../support/expect.ts";
import { inertia, slowCondense } from "../twins/samplers.ts";

const { clusterCentroids, editedNearestNeighbors, instanceHardnessThreshold, nearMiss, tomekLinks, toSparse } = rarefit;
const kept = async (sampler, X, y) => [...(await sampler.resample(X, y)).origin.source];

describe.each(sets.map((set, index) => [index, set]))("on set %i", (_, { X, y, cases }) => {
  test.each(cases)(
    "$name($options) removes the rows that imbalanced-learn removes",
    async ({ name, options, removed }) => {
      const expected = [...y.keys()].filter((row) => !removed.includes(row));
      expect(await kept(rarefit[name](options), X, y)).toEqual(expected);
      expect(await kept(rarefit[name](options), { ...toSparse(X), cols: 500 }, y)).toEqual(expected);
    },
  );
});

test("two identical rows of different classes are a Tomek link", async () => {
  expect(await kept(tomekLinks({ strategy: "all" }), column([0, 0, 5, 6, 7, 20]), [0, 1, 0, 0, 0, 1])).toEqual([
    2, 3, 4, 5,
  ]);
  expect(await kept(tomekLinks(), column([0, 0, 5, 6, 7]), [0, 1, 0, 0, 0])).toEqual([1, 2, 3, 4]);
});

test("where classes are level, the default cleans them all", async () => {
  expect(await kept(tomekLinks(), column([0, 4, 4.5, 9]), [0, 0, 1, 1])).toEqual([0, 3]);
});

test("a cleaning sampler explains that it has no ratio, and names an unknown class", async () => {
  await expectError(() => tomekLinks({ strategy: 0.5 }), "INVALID_OPTION", /has no target counts/);
  await expectError(
    () => tomekLinks({ strategy: ["spm"] }).resample([[1], [2]], ["ham", "spam"]),
    "INVALID_OPTION",
    /Did you mean "spam"/,
  );
});

test("an empty sparse row is nobody's neighbour, and is not judged", async () => {
  const texts = ["red apple pie", "red apple tart", "green apple", "!!!", "brick wall", "stone wall"];
  const { X } = await rarefit.tfidf().fitTransform(texts);
  const result = await editedNearestNeighbors({ k: 1, strategy: "all" }).resample(X, [0, 0, 0, 1, 1, 1]);
  expect([result.y.length, codesOf(result)]).toEqual([6, ["EMPTY_ROWS_SKIPPED"]]);
});

test("nearMiss 2 keeps its digits far from the origin", async () => {
  const { rows, y } = blobs([200, 30]);
  const far = rows.map((row) => row.map((value) => value + 1e8));
  expect(await kept(nearMiss({ version: 2 }), far, y)).toEqual(await kept(nearMiss({ version: 2 }), rows, y));
});

test("nearMiss 3 tops a short list up with the next nearest rows", async () => {
  const result = await nearMiss({ version: 3, nNeighborsVer3: 1 }).resample(
    column([1, 2, 3, 4, 5, 10, 11, 12]),
    labels(5, 3),
  );
  expect([result.X.flat(), codesOf(result)]).toEqual([[3, 4, 5, 10, 11, 12], ["SHORTLIST_TOPPED_UP"]]);
});

describe.each([1, 2, 3, 4])("with %i voters", (k) => {
  const { rows, y } = blobs([220, 40], 2);
  const common = Int32Array.from([...y.keys()].filter((row) => y[row] === 0));
  const seeds = [...shuffled(common, randomStream(0, "", "store", 0), 2)];

  test("condensing gives the result of going row by row", async () => {
    expect(await kept(rarefit.condensedNearestNeighbor({ k, nSeedsS: 2 }), rows, y)).toEqual(
      slowCondense(rows, y, seeds, k),
    );
  });

  test("one-sided selection is one such pass, then Tomek links", async () => {
    const store = slowCondense(rows, y, seeds, k, true);
    const left = await kept(
      tomekLinks({ strategy: [0] }),
      store.map((row) => rows[row]),
      store.map((row) => y[row]),
    );
    expect(await kept(rarefit.oneSidedSelection({ k, nSeedsS: 2 }), rows, y)).toEqual(
      left.map((place) => store[place]),
    );
  });
});

describe("clusterCentroids", () => {
  const lumps = [0, 1, 2, 100, 101, 105, 200, 203, 203];

  test("finds the means of clear lumps, or their central rows", async () => {
    const [X, y] = [column([...lumps, 50, 51, 52]), labels(9, 3)];
    const soft = await clusterCentroids().resample(X, y);
    expect(soft.X.flat().toSorted((a, b) => a - b)).toEqual([1, 50, 51, 52, 102, 202]);
    expect([...soft.origin.source]).toEqual([9, 10, 11, -1, -1, -1]);
    expect((await clusterCentroids({ voting: "hard" }).resample(X, y)).X.flat()).toEqual([1, 101, 203, 50, 51, 52]);
  });

  test("in a table, averages the numbers that are there and keeps categories whole", async () => {
    const records = [...lumps, 50, 51, 52].map((size, row) => ({
      size: size + 0.5,
      town: "abcd"[Math.floor(row / 3)],
    }));
    const { X } = await clusterCentroids().resample(records, labels(9, 3));
    expect(X.slice(3).toSorted((a, b) => a.size - b.size)).toEqual([
      { size: 1.5, town: "a" },
      { size: 102.5, town: "b" },
      { size: 202.5, town: "c" },
    ]);
  });

  test("covers a class much better than random rows do", async () => {
    const { rows, y } = blobs([1500, 60], 3);
    const spread = async (sampler) => {
      const result = await sampler.resample(rows, y);
      return inertia(
        rows.filter((_, row) => y[row] === 0),
        result.X.filter((_, row) => result.y[row] === 0),
      );
    };
    expect(await spread(clusterCentroids())).toBeLessThan(0.65 * (await spread(rarefit.randomUnderSampler())));
  });

  test("meets its count when there are fewer distinct rows", async () => {
    const result = await clusterCentroids().resample(column([1, 1, 1, 1, 2, 2, 7, 8, 9]), labels(6, 3));
    expect([countsOf(result.y), codesOf(result)]).toEqual([{ 0: 3, 1: 3 }, ["CLUSTERS_TOPPED_UP"]]);
  });
});

test("instance hardness keeps the rows farthest from the rare class, by any classifier", async () => {
  const { rows, y } = blobs([300, 40], 1);
  const result = await instanceHardnessThreshold().resample(rows, y);
  const lowest = rows
    .filter((_, row) => y[row] === 0)
    .flat()
    .toSorted((a, b) => a - b)
    .slice(0, 40);
  expectClose([mean(result.X.filter((_, row) => result.y[row] === 0).flat())], [mean(lowest)], 0.1);

  const texts = [...times(8, () => "parcel late"), ...times(4, () => "card stolen"), ...times(5, () => "card stolen")];
  const estimator = rarefit.pipeline(rarefit.encodeTable(), rarefit.logisticRegression());
  const { X } = await instanceHardnessThreshold({ estimator }).resample(texts, labels(12, 5));
  expect(countsOf(X)).toEqual({ "parcel late": 5, "card stolen": 5 });
});

test("makeImbalance drops rows down to a ratio or to counts", async () => {
  const { rows, y } = blobs([100, 100, 80]);
  const counts = async (options) => countsOf((await rarefit.makeImbalance(rows, y, options)).y);
  expect(await counts()).toEqual({ 0: 100, 1: 100, 2: 10 });
  expect(await counts({ strategy: 0.29, positive: 0 })).toEqual({ 0: 29, 1: 100, 2: 80 });
  expect(await counts({ strategy: { counts: { 1: 7 } } })).toEqual({ 0: 100, 1: 7, 2: 80 });
  await expectError(() => counts({ strategy: 0.9 }), "TOO_FEW_ROWS", /needs 90 rows of class 2, which has 80/);
});
