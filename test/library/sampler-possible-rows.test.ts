// Part of the sampler contract: in a table, a synthetic row is a possible row.
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as rarefit from "../../src/index.ts";
import { readLabelledCsv, writeResampledCsv } from "../../src/io/index.ts";
import { lotwise } from "../../src/resample/lots.ts";
import { METHOD_NAMES, samplerNamed } from "../../src/workflow/index.ts";
import { labels, mean, times, uniform } from "../support/data.ts";
import { resampleInPasses, toString } from "../support/files.ts";
import { createConstrainedRecords, findViolations, formatCsv } from "../support/possible-rows.ts";

const { balancedBatches, chain, mlSmote, OriginKind, smoothedBootstrap, smote, svmSmote, toRecords } = rarefit;

const SAMPLERS = {
  ...Object.fromEntries(METHOD_NAMES.map((name) => [name, samplerNamed(name)])),
  "borderline-2": rarefit.borderlineSmote({ kind: "borderline-2" }),
  "svm-smote with long outward steps": svmSmote({ outStep: 3, mNeighbors: 2 }),
  "chain of three": chain(rarefit.randomUnderSampler({ strategy: 0.3 }), smote({ strategy: 0.6 }), smoothedBootstrap()),
};
const COUNTS = [90, 35, 15];
const getSyntheticRows = ({ X, origin }) => X.filter((_, row) => origin.kind[row] === OriginKind.synthetic);

function readRecords(text) {
  const { X, y } = readLabelledCsv(text, { label: "label" });
  return { X: toRecords(X), y };
}

describe.each(Object.keys(SAMPLERS))("%s", (name) => {
  test("violates no constraint, as records or in a written file", async () => {
    const property = fc.property(fc.nat(), async (seed) => {
      const input = createConstrainedRecords(COUNTS, seed);
      expect(findViolations(input, await SAMPLERS[name].resample(input.X, input.y))).toEqual([]);

      const file = readLabelledCsv(formatCsv(input), { label: "label" });
      const text = [...writeResampledCsv(file, await SAMPLERS[name].resample(file.X, file.y))].join("");
      expect(findViolations(input, readRecords(text))).toEqual([]);
    });
    await fc.assert(property, { numRuns: 3 });
  });
});

test.each(["smote", "svm-smote", "smoothed-bootstrap", "polynom-fit-smote", "cluster-centroids"])(
  "%s still changes continuous and ordered columns",
  async (name) => {
    const { X, y } = createConstrainedRecords(COUNTS);
    const rows = getSyntheticRows(await SAMPLERS[name].resample(X, y));
    const getNewFraction = (column) => mean(rows.map((row) => Number(X.every((real) => real[column] !== row[column]))));
    expect(getNewFraction("amount")).toBeGreaterThan(0.7);
    expect(getNewFraction("tenure")).toBeGreaterThan(0.25);
  },
);

test("batches and mlSmote violate no constraint", async () => {
  const input = createConstrainedRecords(COUNTS);
  const batches = await Array.fromAsync(balancedBatches(input.X, input.y, { sampler: svmSmote(), epochs: 2 }));
  expect(batches.flatMap((batch) => findViolations(input, batch))).toEqual([]);

  const Y = input.X.map(({ payment }, row) => [Number(payment === "loan"), Number(input.y[row] === 2)]);
  const output = await mlSmote({ strategy: 1 }).resample(input.X, Y);
  expect(getSyntheticRows(output).length).toBeGreaterThan(40);
  expect(findViolations({ X: input.X, y: Y }, output)).toEqual([]);
});

test.each(["smote", "smoothed-bootstrap"])("%s writes the same possible rows in passes", async (name) => {
  // The classes that grow have more rows than the sample from which constraints are learned.
  const input = createConstrainedRecords([1600, 1300, 30]);
  const text = formatCsv(input);
  const file = readLabelledCsv(text, { label: "label" });
  const expected = [...writeResampledCsv(file, await SAMPLERS[name].resample(file.X, file.y))].join("");

  const actual = toString((await resampleInPasses(text, lotwise(SAMPLERS[name].spec), { label: "label" })).bytes);
  expect(actual === expected).toBe(true);
  expect(findViolations(input, readRecords(actual))).toEqual([]);
});

test.each(["smote", "smoothed-bootstrap"])("%s keeps the orders among many columns", async (name) => {
  const next = uniform(2);
  // Neighbouring columns differ by as little as their last decimal, which alternates between 0.1 and 0.01.
  const X = times(120, () => {
    const start = Math.floor(1000 * next());
    const cells = times(12, (column) => (10 * (start + column) + (column % 2) * Math.floor(10 * next())) / 100);
    return Object.fromEntries(cells.map((cell, column) => [`q${column}`, cell]));
  });
  const rows = getSyntheticRows(await SAMPLERS[name].resample(X, labels(100, 20)));
  const written = rows.map((row) => Object.values(row).map((cell, column) => Number(cell.toFixed(1 + (column % 2)))));
  expect(written).toHaveLength(80);
  expect(written.filter((cells) => cells.some((cell, column) => cell <= cells[column - 1]))).toEqual([]);
});

test("rounding is unbiased in ordered columns", async () => {
  const { X, y } = createConstrainedRecords([20, 40]);
  const { X: output, origin } = await smote({ strategy: { counts: { 1: 20_000 } } }).resample(X, y);
  for (const column of ["years", "tenure", "low", "high", "bid", "ask"]) {
    const errors = output.slice(X.length).map((record, index) => {
      const row = X.length + index;
      const [start, end] = [X[origin.source[row]][column], X[origin.partner[row]][column]];
      return record[column] - (start + origin.fraction[row] * (end - start));
    });
    expect(Math.abs(mean(errors))).toBeLessThan(0.01);
  }
});

describe("placeholders", () => {
  /** The values that `smote` adds to a column of 60 regular values, whose first cells are replaced with `extremes`. */
  async function getNewValues(extremes, drawRegular) {
    const next = uniform(1);
    const X = times(60, (row) => ({ value: extremes[row] ?? drawRegular(next()) }));
    const output = await smote({ k: 39, strategy: { counts: { 0: 600 } } }).resample(X, labels(40, 20));
    const regular = X.slice(extremes.length).map(({ value }) => value);
    const values = output.X.slice(60).map(({ value }) => value);
    return { values, isRegular: (value) => value >= Math.min(...regular) && value <= Math.max(...regular), regular };
  }

  test.each([
    ["a single -1", [-1], (draw) => 5 + Math.floor(90 * draw)],
    ["999 near the other values", [999], (draw) => Math.floor(700 * draw)],
    ["both ends", [-999, 9999, -999], (draw) => 20 * draw - 10],
    ["several codes", [997, 998, 999, -8, -9], (draw) => Math.floor(80 * draw)],
    ["a repeated 0", [0, 0, 0], (draw) => 60 + 100 * draw],
    ["a date", [new Date("9999-12-31")], (draw) => new Date(Date.UTC(2024, 0, 1 + Math.floor(300 * draw)))],
  ])("%s: copied, and never interpolated", async (_, extremes, drawRegular) => {
    const { values, isRegular, regular } = await getNewValues(extremes, drawRegular);
    expect(new Set(values.filter((value) => !isRegular(value)).map(Number))).toEqual(new Set(extremes.map(Number)));
    expect(new Set(values.map(Number)).size).toBeGreaterThan(new Set([...extremes, ...regular].map(Number)).size);
  });

  test("an ordinary outlier is interpolated", async () => {
    const { values } = await getNewValues([310.5], (draw) => 100 * draw);
    expect(values.filter((value) => value > 100 && value < 310).length).toBeGreaterThan(5);
  });

  test.each(["smoothed-bootstrap", "polynom-fit-smote"])("%s leaves them out of a class's moments", async (name) => {
    const X = times(300, (row) => ({ days: row % 3 === 0 ? 9999 : row % 50 }));
    const days = getSyntheticRows(await SAMPLERS[name].resample(X, labels(250, 50))).map((record) => record.days);
    expect(mean(days.map((value) => Number(value === 0 || value === 49)))).toBeLessThan(0.15);
  });
});
