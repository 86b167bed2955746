import { expect, test } from "vitest";
import { randomOverSampler, randomUnderSampler, smote } from "../../src/index.ts";
import { codesOf, column, countsOf, labels } from "../support/data.ts";
import { expectError } from "../support/expect.ts";

const resample = (sampler, ...counts) => sampler.resample(column([...labels(...counts).keys()]), labels(...counts));

test.each([
  ["auto", [200, 200, 200]],
  ["not majority", [200, 200, 200]],
  ["all", [200, 200, 200]],
  ["minority", [200, 50, 200]],
  ["not minority", [200, 200, 20]],
  [0.2, [200, 50, 40]],
  [{ counts: { 1: 100, 2: 300 } }, [200, 100, 300]],
  [{ counts: new Map([[2, 21]]) }, [200, 50, 21]],
  [{ percent: 200 }, [200, 150, 60]],
])("over-sampling 200, 50 and 20 rows with %j gives %j", async (strategy, expected) => {
  expect(Object.values(countsOf((await resample(smote({ strategy }), 200, 50, 20)).y))).toEqual(expected);
});

test.each([
  ["auto", [20, 20, 20]],
  ["not minority", [20, 20, 20]],
  ["all", [20, 20, 20]],
  ["majority", [20, 50, 20]],
  ["not majority", [200, 20, 20]],
  [0.25, [80, 50, 20]],
  [{ counts: { 0: 7 } }, [7, 50, 20]],
  [{ percent: 200 }, [10, 10, 20]],
  [{ percent: 1e6 }, [1, 1, 20]],
])("under-sampling 200, 50 and 20 rows with %j gives %j", async (strategy, expected) => {
  expect(Object.values(countsOf((await resample(randomUnderSampler({ strategy }), 200, 50, 20)).y))).toEqual(expected);
});

test("a ratio of 0.29 to 100 rows is 29 rows, and one that is met changes nothing", async () => {
  expect(countsOf((await resample(smote({ strategy: 0.29 }), 100, 28)).y)).toEqual({ 0: 100, 1: 29 });
  const met = await resample(smote({ strategy: 0.2 }), 100, 28);
  expect([met.y.length, ...codesOf(met)]).toEqual([128, "STRATEGY_ALREADY_MET"]);
});

test("a strategy that cannot be met says why", async () => {
  await expectError(() => smote({ strategy: 1.5 }), "INVALID_OPTION", /ratio above 0 and up to 1.*1\.5/);
  await expectError(() => smote({ strategy: "minorty" }), "INVALID_OPTION", /Did you mean "minority"/);
  await expectError(() => smote({ strategy: "majority" }), "INVALID_OPTION", /but is "majority"/);
  await expectError(() => smote({ sampling_strategy: 1 }), "INVALID_OPTION", /Did you mean "strategy"/);
  await expectError(
    () => resample(smote({ strategy: { counts: { 0: 5 } } }), 9, 3),
    "INVALID_OPTION",
    /5 rows of class 0, which has 9/,
  );
  await expectError(
    () => resample(smote({ strategy: { counts: { spam: 5 } } }), 9, 3),
    "INVALID_OPTION",
    /"spam", which no row has/,
  );
});

test("an output that cannot fit is refused with its size", async () => {
  await expectError(
    () => resample(randomOverSampler({ strategy: { counts: { 1: 1e12 } } }), 9, 3),
    "OUT_OF_MEMORY",
    /1,000,000,000,0\d\d rows.* GB.*batches/i,
  );
});

test("changing the options afterwards does not change the sampler", async () => {
  const counts = { 1: 5 };
  const sampler = randomOverSampler({ strategy: { counts } });
  counts[1] = 8;
  expect((await resample(sampler, 9, 3)).y).toHaveLength(14);
});
