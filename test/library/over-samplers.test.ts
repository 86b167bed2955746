import { describe, expect, test } from "vitest";
import { findSupportVectors } from "../../src/classify/support-vectors.ts";
import { normalQuantile } from "../../src/data/normal.ts";
import * as rarefit from "../../src/index.ts";
import { Job } from "../../src/step/job.ts";
import sets from "../fixtures/samplers.json";
import { blobs, codesOf, column, countsOf, labels, mean, times } from "../support/data.ts";
import { expectClose, expectError } from "../support/expect.ts";
import { nearestOf } from "../twins/samplers.ts";

const { adasyn, borderlineSmote, kMeansSmote, msmote, polynomFitSmote, proWSyn, smoothedBootstrap, svmSmote } = rarefit;

/** The new rows of class 1. */
async function added(sampler, X, y) {
  const { origin, notes, ...result } = await sampler.resample(X, y);
  const rows = [...result.y.keys()].filter((row) => row >= y.length && result.y[row] === 1);
  const made = rows.map((row) => ({
    cells: result.X[row],
    source: origin.source[row],
    partner: origin.partner[row],
    fraction: origin.fraction[row],
  }));
  return Object.assign(made, {
    notes,
    seeds: [...new Set(made.map(({ source }) => source))].toSorted((a, b) => a - b),
  });
}

const foreign = (X, y, row, k) => nearestOf(X, row, k).filter((other) => y[other] !== y[row]).length;

describe.each(sets.map((set, index) => [index, set]))("on set %i", (_, { X, y, inDanger, supportWeights }) => {
  const rare = [...y.keys()].filter((row) => y[row] === 1);

  test("borderline 1 seeds from imbalanced-learn's rows in danger, towards their own class", async () => {
    const made = await added(borderlineSmote(), X, y);
    expect(made.seeds).toEqual(inDanger);
    expect(made.filter(({ source, partner }) => !nearestOf(X, source, 5, rare).includes(partner))).toEqual([]);
  });

  test("borderline 2 goes less than halfway to rows of other classes", async () => {
    const made = await added(borderlineSmote({ kind: "borderline-2" }), X, y);
    const longest = (isOwn) =>
      Math.max(...made.filter(({ partner }) => (y[partner] === 1) === isOwn).map(({ fraction }) => fraction));
    expect([made.seeds, Math.ceil(2 * longest(false)), Math.ceil(2 * longest(true))]).toEqual([inDanger, 1, 2]);
  });

  test("ADASYN gives each row its share of seeds, to within one", async () => {
    const made = await added(adasyn(), X, y);
    const [counts, hardness] = [countsOf(made.map(({ source }) => source)), rare.map((row) => foreign(X, y, row, 5))];
    const perPoint = made.length / rare.length / mean(hardness);
    expect(rare.filter((row, place) => Math.abs((counts[row] ?? 0) - hardness[place] * perPoint) >= 1)).toEqual([]);
  });

  test("MSMOTE skips noise, pairs border rows with their nearest, and counts the three kinds", async () => {
    const made = await added(msmote(), X, y);
    const [safe, noise] = [0, 5].map((count) => rare.filter((row) => foreign(X, y, row, 5) === count));
    expect(made.seeds).toEqual(rare.filter((row) => !noise.includes(row)));
    const allowed = (row) => nearestOf(X, row, safe.includes(row) ? 5 : 1, rare);
    expect(made.filter(({ source, partner }) => !allowed(source).includes(partner))).toEqual([]);
    expect(made.notes[0].message).toContain(
      `class 1: ${safe.length} safe, ${rare.length - safe.length - noise.length} border, ${noise.length} noise`,
    );
  });

  test("the support vectors are libsvm's", async () => {
    const support = await findSupportVectors(
      rarefit.toDense(X),
      Uint8Array.from(y, (label) => label === 1),
      1,
      new Job({}),
    );
    expect(rare.filter((row) => supportWeights[row] > 0 !== (support[row] === 1))).toEqual([]);
    // Many common rows lie right on the margin, where the tolerance decides.
    expect(mean(supportWeights.map((weight, row) => Number(weight > 0 === (support[row] === 1))))).toBeGreaterThan(0.9);
  });

  test("SVM-SMOTE steps inwards from support vectors in danger, and outwards from safe ones", async () => {
    const made = await added(svmSmote(), X, y);
    expect(made.seeds.filter((row) => supportWeights[row] === 0 || foreign(X, y, row, 10) === 10)).toEqual([]);
    expect(
      made.filter(({ source, fraction }) => inDanger.includes(source) !== fraction >= 0 || fraction < -0.5),
    ).toEqual([]);
  });
});

test("repeating every row, with the bound shared out, leaves a machine of several working sets the same rows", async () => {
  const { X, y, supportWeights } = sets[2];
  const copies = 14;
  const repeat = (list) => times(copies, () => list).flat();
  const support = await findSupportVectors(
    rarefit.toDense(repeat(X)),
    Uint8Array.from(repeat(y)),
    1 / copies,
    new Job({}),
  );
  const isSupport = y.map((_, row) => times(copies, (copy) => support[copy * y.length + row]).includes(1));
  expect(supportWeights.filter((weight, row) => weight > 0 !== isSupport[row]).length).toBeLessThanOrEqual(2);
});

test("the machine finds the same support vectors among rarely used columns", async () => {
  const { X, y } = blobs([150, 50], 30);
  const thinned = { ...X, data: X.data.map((value, entry) => (entry % 30 === 0 || value > 1.5 ? value : 0)) };
  const find = (matrix) => findSupportVectors(matrix, Uint8Array.from(y), 1, new Job({}));
  const [fromDense, fromSparse] = [await find(thinned), await find(rarefit.toSparse(thinned))];
  expect(fromDense.filter((flag, row) => flag !== fromSparse[row]).length).toBeLessThanOrEqual(2);
  expect(new Set(fromSparse).size).toBe(2);
});

test.each([adasyn, borderlineSmote])(
  "with classes far apart, seeds are drawn evenly, with a note (%#)",
  async (factory) => {
    const made = await added(
      factory(),
      column([...times(20, (row) => row), ...times(7, (row) => 100 + row)]),
      labels(20, 7),
    );
    expect([made.length, made.seeds.length, codesOf(made)]).toEqual([13, 7, ["SEEDS_DRAWN_EVENLY"]]);
  },
);

test("ADASYN meets its count exactly on interleaved rows", async () => {
  const X = column([...times(24, (row) => 2 * row), ...times(10, (row) => 2 * row + 1)]);
  expect(countsOf((await adasyn().resample(X, labels(24, 10))).y)).toEqual({ 0: 24, 1: 24 });
});

test("k-means SMOTE grows only the clusters that a class dominates, the thinner one more", async () => {
  const rare = [50.5, ...times(10, (row) => 1000 + row), ...times(10, (row) => 2000 + 2 * row)];
  const made = await added(
    kMeansSmote({ nClusters: 3, densityExponent: 1 }),
    column([...times(111, (row) => row), ...rare]),
    labels(111, 21),
  );
  expect(countsOf(made.map(({ cells }) => Math.floor(cells[0] / 1000)))).toEqual({ 1: 30, 2: 60 });
});

test("k-means SMOTE lowers its threshold where no cluster reaches it", async () => {
  const { rows, y } = blobs([3000, 100], 2, { gap: 1 });
  const made = await added(kMeansSmote(), rows, y);
  expect([made.length, codesOf(made)]).toEqual([2900, ["THRESHOLD_LOWERED"]]);
});

test("ProWSyn pairs rows within levels, each weighted e times less than the one before", async () => {
  const X = column([...times(1006, (row) => -row), 1, 2, 3, 4, 5, 6]);
  const made = await added(proWSyn({ k: 2 }), X, labels(1006, 6));
  const level = (row) => Math.floor((row - 1006) / 2);
  expect(made.filter(({ source, partner }) => level(source) !== level(partner) || source === partner)).toEqual([]);
  expectClose(Object.values(countsOf(made.map(({ source }) => level(source)))), [665.2, 244.7, 90], 0.012);
});

test("polynomial fitting spaces rows evenly on the way to the mean", async () => {
  const made = await added(polynomFitSmote(), column([...times(8, (row) => 100 + row), 0, 8]), labels(8, 2));
  expect(made.map(({ cells }) => cells[0])).toEqual([1, 2, 3, 7, 6, 5]);
});

describe("the smoothed bootstrap", () => {
  test("adds normal noise of Silverman's width, as randomOverSampler does with shrinkage", async () => {
    const [X, y] = [[...times(20_004, () => [0, 0]), [-1, 5], [1, 5], [-1, 5], [1, 5]], labels(20_004, 4)];
    const made = await added(smoothedBootstrap({ shrinkage: 2 }), X, y);
    const noise = made.map(({ cells, source }) => (cells[0] - X[source][0]) / (2 * 0.25 ** (1 / 6)));
    expectClose(
      [1, 2, 4].map((power) => mean(noise.map((value) => value ** power))),
      [0, 1, 3],
      0.04,
    );
    expect(new Set(made.map(({ cells }) => cells[1]))).toEqual(new Set([5]));
    expect((await added(rarefit.randomOverSampler({ shrinkage: 2 }), X, y))[0]).toEqual(made[0]);
  });

  test("keeps a table's numbers whole and within range, and its flags as they are", async () => {
    const records = times(600, (row) => ({ age: row % 7, member: Number(row % 5 === 0) }));
    const made = await added(smoothedBootstrap({ shrinkage: 3 }), records, labels(560, 40));
    expect(new Set(made.map(({ cells }) => cells.age))).toEqual(new Set([0, 1, 2, 3, 4, 5, 6]));
    expect(made.filter(({ cells, source }) => cells.member !== records[source].member)).toEqual([]);
  });

  test("refuses to fill a wide sparse matrix", async () => {
    const places = Int32Array.from(times(60_001, (row) => row));
    const X = {
      kind: "sparse",
      rows: 60_000,
      cols: 60_000,
      data: new Float64Array(60_000).fill(1),
      indices: places.subarray(0, -1),
      indptr: places,
    };
    await expectError(
      () => smoothedBootstrap().resample(X, labels(55_000, 5000)),
      "UNSUPPORTED_INPUT",
      /5,000 entries.*smote/,
    );
  });

  test("has the normal distribution's quantiles", () => {
    expectClose(
      [1e-6, 0.01, 0.025, 0.3, 0.5, 0.999].map(normalQuantile),
      [-4.753_424_309, -2.326_347_874, -1.959_963_985, -0.524_400_513, 0, 3.090_232_306],
      1e-8,
    );
  });
});
