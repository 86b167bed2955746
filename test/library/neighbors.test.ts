import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { nearestNeighbors, toDense, toSparse } from "../../src/index.ts";
import fixture from "../fixtures/neighbors.json";
import { bell, blobs, times, uniform } from "../support/data.ts";
import { expectClose, expectError } from "../support/expect.ts";
import { DISTANCES, slowNeighbors } from "../twins/neighbors.ts";

describe.each([
  ["dense", toDense],
  ["sparse", toSparse],
])("on %s rows", (_, convert) => {
  test.each(fixture.cases)(
    "$metric neighbours are scikit-learn's (%#)",
    async ({ metric, queries, indices, distances }) => {
      const found = await nearestNeighbors(convert(fixture.X), { k: 4, metric, queries: queries ?? undefined });
      expect([...found.indices]).toEqual(indices);
      expectClose(found.distances, distances, 1e-10);
    },
  );

  test("on whole numbers, where most distances tie, the lower row wins", async () => {
    const shapes = fc.record({
      rows: fc.integer({ min: 2, max: 400 }),
      cols: fc.integer({ min: 1, max: 24 }),
      levels: fc.integer({ min: 1, max: 5 }),
      k: fc.integer({ min: 1, max: 40 }),
      queries: fc.option(fc.nat(140)),
      seed: fc.nat(),
    });
    await fc.assert(
      fc.property(shapes, async ({ rows, cols, levels, k, queries, seed }) => {
        const next = uniform(seed);
        const make = (count) => times(count, () => times(cols, () => Math.floor(next() * next() * levels)));
        const [X, options] = [
          make(rows),
          { k: Math.min(k, rows - 1), queries: queries === null ? undefined : make(queries) },
        ];
        const found = await nearestNeighbors(convert(X), options);
        expect({ indices: [...found.indices], distances: [...found.distances] }).toEqual(slowNeighbors(X, options));
      }),
    );
  });

  const spoilers = {
    "nothing special": (value) => value,
    outliers: (value, row) => (row % 50 === 3 ? value * 1e12 : value),
    "one huge column": (value, _row, col) => (col === 1 ? value * 1e7 : value),
    "a huge offset": (value) => value + 1e9,
    "far clusters": (value, row, col) => (col === 0 ? value + 1e6 * (row % 3) : value),
    "clusters of all sizes": (value, row) => value * 10 ** -(row % 7) + (row % 7),
    "tiny values": (value) => value * 1e-120,
    "heavy tails": (value) => value ** 7,
  };
  test.each(
    Object.keys(spoilers).flatMap((name) => [
      [name, 1500, 2],
      [name, 500, 40],
    ]),
  )("no neighbour is missed with %s, at %i x %i", async (name, rows, cols) => {
    const next = bell(1);
    const X = times(rows, (row) => times(cols, (col) => spoilers[name](next(), row, col)));
    expect([...(await nearestNeighbors(convert(X))).indices]).toEqual(slowNeighbors(X, { k: 5 }).indices);
  });

  test("under cosine, a row of zeros is at 1 from every row", async () => {
    await fc.assert(
      fc.property(
        fc.array(fc.array(fc.constantFrom(0, 0, 0, 1, -2), { minLength: 3, maxLength: 3 }), { minLength: 4 }),
        async (X) => {
          const { indices, distances } = await nearestNeighbors(convert(X), { k: 3, metric: "cosine" });
          expectClose(distances, slowNeighbors(X, { k: 3, metric: "cosine" }).distances);
          expectClose(
            distances,
            Array.from(indices, (row, place) => DISTANCES.cosine(X[Math.floor(place / 3)], X[row])),
          );
          expect(times(X.length, (row) => new Set([row, ...indices.subarray(3 * row, 3 * row + 3)]).size)).toEqual(
            X.map(() => 4),
          );
        },
      ),
    );
  });
});

test("32-bit rows have the neighbours of the same values in 64 bits", async () => {
  const { X } = blobs([300], 17);
  const data = new Float32Array(X.data);
  expect(await nearestNeighbors({ ...X, data })).toEqual(
    await nearestNeighbors({ ...X, data: new Float64Array(data) }),
  );
});

test("a sparse matrix may have two billion columns", async () => {
  const X = {
    kind: "sparse",
    rows: 3,
    cols: 2e9,
    data: Float64Array.of(1, 5, 2),
    indices: Int32Array.of(1_999_999_999, 7, 1_999_999_999),
    indptr: Int32Array.of(0, 1, 2, 3),
  };
  expect([...(await nearestNeighbors(X, { k: 1 })).indices]).toEqual([2, 0, 0]);
});

test("bad input is named, and the next call works", async () => {
  const sparse = toSparse([
    [1, 2],
    [3, 4],
  ]);
  await expectError(() => nearestNeighbors([[1], [2]], { k: 2 }), "TOO_FEW_ROWS", /k is 2.* 1 row/);
  await expectError(() => nearestNeighbors([[1], [1e200]], { k: 1 }), "NOT_FINITE", /row 1, column 0/);
  await expectError(() => nearestNeighbors([[1], [2, 3]]), "SHAPE_MISMATCH", /Row 1 of X has 2 values/);
  await expectError(() => nearestNeighbors([[1], ["2"]]), "INVALID_INPUT", /"2" at row 1, column 0/);
  await expectError(() => nearestNeighbors([1, 2, 3]), "INVALID_INPUT", /wrap each value/);
  await expectError(
    () => nearestNeighbors([[1]], { k: 1, queries: [[1, 2]] }),
    "SHAPE_MISMATCH",
    /queries has 2 columns/,
  );
  await expectError(() => nearestNeighbors({ ...toDense([[1]]), rows: 9 }), "INVALID_INPUT", /needs 9 values/);
  await expectError(
    () => nearestNeighbors({ ...sparse, indices: Int32Array.of(0, 1, 0, 99) }),
    "INVALID_INPUT",
    /indices of row 1/,
  );
  await expectError(() => nearestNeighbors({ ...sparse, indptr: Int32Array.of(0, 9, 4) }), "INVALID_INPUT", /indptr/);
  expect([...(await nearestNeighbors([[0], [1], [5]], { k: 1 })).distances]).toEqual([1, 1, 4]);
});
