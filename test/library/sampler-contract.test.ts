// What every sampler promises.
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { balancedBatches, OriginKind, toRecords, toRows, toSparse, toTable, trainTestSplit } from "../../src/index.ts";
import { METHOD_NAMES, samplerNamed } from "../../src/workflow/index.ts";
import { blobs, countsOf, customers, times } from "../support/data.ts";
import { expectClose, expectError } from "../support/expect.ts";
import { slowBlend } from "../twins/blend.ts";

const COUNTS = [90, 30, 14];
const { rows, X: dense, y } = blobs(COUNTS);
const people = customers(COUNTS);

const FORMS = {
  arrays: [rows, y],
  dense: [dense, Int32Array.from(y)],
  "32-bit dense": [{ ...dense, data: new Float32Array(dense.data) }, Uint8Array.from(y)],
  sparse: [toSparse(rows.map((row) => row.map((value, col) => (col > 0 && value < 0 ? 0 : value)))), y.map(String)],
  records: [people.X, people.y.map((label) => ["constructor", "__proto__", "z"][label])],
  table: [toTable(people.X), people.y],
};

/** The least and the most rows that each class may end with, by default. Only cleaning samplers have leeway. */
function boundsOf(name) {
  const exactly = (...counts) => [counts, counts];
  if (name === "equalize") return exactly(44, 44, 44);
  if (name === "smote-under-sampler") return exactly(28, 60, 28);
  if (/^smote-(enn|tomek)/.test(name))
    return [
      [1, 1, 1],
      [90, 90, 90],
    ];
  if (/tomek|edited|knn|cleaning|condensed|selection/.test(name)) return [[1, 1, 14], COUNTS];
  return /under|near-miss|centroids|hardness/.test(name) ? exactly(14, 14, 14) : exactly(90, 90, 90);
}

const plainRows = (X) => (Array.isArray(X) ? X : X.kind === "table" ? toRecords(X) : toRows(X));

const VARIANTS = [
  ...METHOD_NAMES.map((name) => [name, {}]),
  ["borderline-smote", { kind: "borderline-2" }],
  ["near-miss", { version: 2 }],
  ["near-miss", { version: 3 }],
  ["cluster-centroids", { voting: "hard" }],
  ["condensed-nearest-neighbor", { k: 3, metric: "cosine" }],
];

describe.each(VARIANTS)("%s %j", (name, options) => {
  const sampler = samplerNamed(name, options);

  test.each(Object.keys(FORMS))(
    "on %s, it keeps the form, leaves the input alone, and tells where rows came from",
    async (form) => {
      const [X, labels] = FORMS[form];
      const before = structuredClone([X, labels]);
      const { X: output, y: outputLabels, origin } = await sampler.resample(X, labels);

      expect([X, labels]).toEqual(before);
      expect([output.kind, output.data?.constructor, outputLabels.constructor]).toEqual([
        X.kind,
        X.data?.constructor,
        labels.constructor,
      ]);
      const [given, made] = [plainRows(X), plainRows(output)];
      expect([outputLabels, ...Object.values(origin)].map(({ length }) => length)).toEqual(times(5, () => made.length));

      const places = [...made.keys()];
      const originals = places.filter((row) => origin.kind[row] === OriginKind.original);
      expect(originals).toEqual([...originals.keys()]);
      expect(originals.filter((row) => origin.source[row] <= origin.source[row - 1])).toEqual([]);
      const verbatim = places.filter((row) => origin.kind[row] !== OriginKind.synthetic);
      expect(verbatim.map((row) => made[row])).toEqual(verbatim.map((row) => given[origin.source[row]]));
      expect(verbatim.filter((row) => given.includes(made[row]))).toEqual([]);
      expect(
        places.filter((row) => origin.source[row] >= 0 && outputLabels[row] !== labels[origin.source[row]]),
      ).toEqual([]);
      expect(places.filter((row) => origin.partner[row] < 0 !== Number.isNaN(origin.fraction[row]))).toEqual([]);

      const between = Array.isArray(given[0]) ? places.filter((row) => origin.partner[row] >= 0) : [];
      expectClose(
        between.flatMap((row) => made[row]),
        between.flatMap((row) =>
          slowBlend(given[origin.source[row]], given[origin.partner[row]], origin.fraction[row]),
        ),
        1e-6,
      );
    },
  );

  test("it meets its target counts", async () => {
    const counts = Object.values(countsOf((await sampler.resample(dense, y)).y));
    const [least, most] = boundsOf(name);
    expect(counts.map((count, code) => Math.max(least[code], Math.min(most[code], count)))).toEqual(counts);
    expect(counts).toHaveLength(3);
    expect(counts).not.toEqual(COUNTS);
  });

  test("dense and sparse rows give the same result", async () => {
    const alike = sampler.spec.options.voting === "auto" ? samplerNamed(name, { voting: "soft" }) : sampler;
    // With so many empty columns, the rows are searched as sparse ones.
    const wide = { ...toSparse(dense), cols: 50 };
    const [fromDense, fromSparse] = [await alike.resample(dense, y), await alike.resample(wide, y)];
    expect(fromSparse.origin.source).toEqual(fromDense.origin.source);
    expectClose(
      toRows(fromSparse.X).flatMap((row) => row.slice(0, 3)),
      toRows(fromDense.X).flat(),
      1e-9,
    );
  });

  test("billions of unused columns change nothing", async () => {
    const sources = async (cols) => (await sampler.resample({ ...toSparse(dense), cols }, y)).origin.source;
    expect(await sources(2e9)).toEqual(await sources(3));
  });

  test("the seed alone decides the result", async () => {
    const withSeed = (seed) => samplerNamed(name, { ...options, seed }).resample(dense, y);
    const [first, again, other] = [await withSeed(0), await sampler.resample(dense, y), await withSeed(1)];
    expect(again).toEqual(first);
    expect(JSON.stringify(other.X) !== JSON.stringify(first.X)).toBe("seed" in sampler.spec.options);
  });

  test("weights and groups follow their rows", async () => {
    const { sampleWeight, groups, origin } = await sampler.resample(dense, y, {
      sampleWeight: y.map((_, row) => row + 1),
      groups: y.map((_, row) => `g${row}`),
    });
    const traced = [...origin.source.keys()].filter((row) => origin.source[row] >= 0);
    expect(traced.map((row) => [sampleWeight[row], groups[row]])).toEqual(
      traced.map((row) => [origin.source[row] + 1, `g${origin.source[row]}`]),
    );
    expect(sampleWeight.every((weight) => weight >= 1)).toBe(true);
  });

  test("on tiny, tied or constant data it empties no class and makes no NaN", async () => {
    const cases = fc
      .array(fc.tuple(fc.nat(2), fc.nat(3), fc.nat(1)), { minLength: 2, maxLength: 30 })
      .filter((list) => list.some(([label]) => label !== list[0][0]));
    await fc.assert(
      fc.property(
        cases,
        fc.constantFrom(toRows, toSparse, (X) => X.map(([a, b]) => ({ a, b: "pq"[b] }))),
        async (list, convert) => {
          const labels = list.map(([label]) => label);
          const result = await sampler.resample(convert(list.map(([, ...cells]) => cells)), labels);
          expect(new Set(result.y)).toEqual(new Set(labels));
          expect(
            plainRows(result.X)
              .flatMap(Object.values)
              .filter((cell) => cell === null || Number.isNaN(cell)),
          ).toEqual([]);
        },
      ),
    );
  });

  test("a split refuses its output exactly when rows were added", async () => {
    const result = await sampler.resample(dense, y);
    const outcome = await (async () => trainTestSplit(result.X, result.y))().then(
      () => "split",
      ({ code }) => code,
    );
    expect(outcome).toBe(result.origin.kind.some((kind) => kind !== OriginKind.original) ? "LEAK" : "split");
  });

  test("it is frozen, and its spec is plain data that makes it again", () => {
    expect([sampler, sampler.spec, sampler.spec.options].every(Object.isFrozen)).toBe(true);
    expect(samplerNamed(name, JSON.parse(JSON.stringify(sampler.spec.options))).spec).toEqual(sampler.spec);
  });

  test("it names what is wrong with its input", async () => {
    await expectError(() => sampler.resample(dense, y.slice(1)), "SHAPE_MISMATCH", /133 values for 134 rows/);
    await expectError(
      () =>
        sampler.resample(
          dense,
          y.map(() => "a"),
        ),
      "INVALID_LABELS",
      /two classes.*"a"/,
    );
    await expectError(() => sampler.resample([], []), "INVALID_LABELS", /no rows/);
    await expectError(() => sampler.resample(dense, y.with(3, null)), "INVALID_LABELS", /null at row 3/);
    await expectError(() => sampler.resample(dense, y.with(3, "1")), "INVALID_LABELS", /mixes .* with "1" at row 3/);
    await expectError(() => sampler.resample(undefined, y), "INVALID_INPUT", /X must be/);
    await expectError(
      () => sampler.resample(dense, y, { sampleWeight: y.map(() => -1) }),
      "INVALID_INPUT",
      /-1 at row 0/,
    );
    await expectError(() => samplerNamed(name, { speed: 1 }), "INVALID_OPTION", /has no option "speed"/);
  });

  test("NaN is named by row and column, unless cells are never read", async () => {
    const outcome = await sampler.resample(rows.with(4, [0, NaN, 0]), y).then(
      () => "resampled",
      ({ message }) => message,
    );
    expect(outcome).toMatch(name.startsWith("random-") ? "resampled" : "NaN at row 4, column 1");
  });

  test("an epoch of its batches holds each of its rows once", async () => {
    const whole = await sampler.resample(dense, y, { fold: "e0" });
    const batches = [];
    for await (const batch of balancedBatches(dense, y, { sampler, batchSize: 25 })) batches.push(batch);
    const lines = (part) =>
      toRows(part.X).map((row, place) => `${part.y[place]} ${part.origin.source[place]} ${row.join()}`);
    expect(batches.flatMap(lines).toSorted()).toEqual(lines(whole).toSorted());
  });

  test("an abort rejects with its reason", async () => {
    await expect(sampler.resample(dense, y, { signal: AbortSignal.abort("enough") })).rejects.toBe("enough");
  });
});
