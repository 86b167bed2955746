import * as fc from "fast-check";
import { expect, test } from "vitest";
import { randomUnderSampler, smote, toDense, toRows, toSparse, toTable } from "../../src/index.ts";
import { principalPlane, project } from "../../src/preprocess/principal-plane.ts";
import { mapResampling } from "../../src/workflow/resampling-map.ts";
import { bell, blobs, customers, times } from "../support/data.ts";
import { expectClose } from "../support/expect.ts";

test("the plane is that of the two largest variances, for dense and sparse rows alike", () => {
  const rows = [-1, 1].flatMap((a) =>
    [-1, 1].flatMap((b) => [-1, 1].map((c) => [5 + c, 3 * a - 2 * b, 3 * a + 2 * b])),
  );
  for (const X of [toDense(rows), toSparse(rows)]) {
    const lengths = project(X, principalPlane(X)).data.map(Math.abs);
    expectClose(
      lengths,
      rows.flatMap(() => [3 * Math.SQRT2, 2 * Math.SQRT2]),
    );
  }
});

test("rows that lie in a plane, on a line or at one point keep their distances", async () => {
  await fc.assert(
    fc.property(fc.integer({ min: 0, max: 2 }), fc.nat(), (rank, seed) => {
      const next = bell(seed);
      const directions = times(rank, () => times(5, next));
      const rows = times(9, () => times(rank, next)).map((steps) =>
        times(5, (col) => steps.reduce((cell, step, axis) => cell + step * directions[axis][col], 2)),
      );
      const X = toDense(rows);
      const distances = (all) => all.map((row) => Math.hypot(...row.map((cell, col) => cell - all[0][col])));
      expectClose(distances(toRows(project(X, principalPlane(X)))), distances(rows), 1e-6);
    }),
  );
});

test("the map is a bounded sample in which each new point lies between its parents", async () => {
  const { X, y } = blobs([9000, 60], 6);
  const { given, added } = await mapResampling(X, y, await smote().resample(X, y));
  expect([given.length, given.filter(({ code }) => code === 1).length, added.length]).toEqual([1560, 60, 800]);
  const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
  const detours = added.map((point) => {
    const [first, second] = point.parents.map((parent) => given[parent]);
    return distance(first, point) + distance(point, second) - distance(first, second);
  });
  expect(Math.max(...detours)).toBeLessThan(1e-6);
});

test("the map of a table marks the rows that were dropped", async () => {
  const { X: records, y } = customers([120, 25]);
  const X = toTable(records);
  const resampled = await randomUnderSampler().resample(X, y);
  const { given, added } = await mapResampling(X, y, resampled);
  const kept = given.filter(({ isDropped }) => !isDropped).map(({ row }) => row);
  expect([kept, added]).toEqual([[...resampled.origin.source], []]);
});
