import * as fc from "fast-check";
import { expect, test } from "vitest";
import { isInOrder } from "../../src/data/sparse-order.ts";
import { times } from "../support/data.ts";

const check = (rows, cols) => {
  let end = 0;
  return isInOrder(Int32Array.from(rows.flat()), Int32Array.from([0, ...rows.map((row) => (end += row.length))]), cols);
};

test("indices are in order exactly when each row's ascend within the columns", async () => {
  const row = fc.oneof(
    fc.subarray(times(9, (col) => col)),
    fc.subarray([0, 4, 8]),
    fc.array(fc.integer({ min: -1, max: 9 }), { maxLength: 3 }),
  );
  await fc.assert(
    fc.property(fc.array(row, { maxLength: 5 }), (rows) => {
      const ascends = (own) => own.every((col, place) => col > (own[place - 1] ?? -1) && col < 9);
      expect(check(rows, 9)).toBe(rows.every(ascends));
    }),
    { numRuns: 2000 },
  );
});

test.each([4095, 4096, 4097, 8192])("a repeat at entry %i of a long row is seen", (place) => {
  const row = times(8193, (col) => col);
  expect([check([row], 8193), check([row.with(place, place - 1)], 8193)]).toEqual([true, false]);
});
