import { expect, test } from "vitest";
import { compare, inspect, train } from "../../src/workflow/index.ts";
import { bell, labels, times, uniform } from "../support/data.ts";

const y = labels(300, 100);
/** True for 98 of the 100 rows of class 1, and for 3 of the other 300. */
const isMarked = (row) => (y[row] === 1 ? row % 50 !== 7 : row % 100 === 7);

async function inspectColumn(createCell) {
  const [next, noise] = [uniform(1), bell(2)];
  const records = y.map((label, row) => ({ noise: noise(), suspect: createCell(row, next(), label + noise() / 5) }));
  return (await inspect(records, y)).columns[1];
}

test.each([
  ["a date", (row, u) => (isMarked(row) ? new Date(1e12 + Math.floor(1e10 * u)) : null)],
  ["a text", (row, u) => (isMarked(row) ? `closed after call ${u}` : null)],
  ["an empty cell", (row, u) => (isMarked(row) ? null : u)],
  ["an amount that is otherwise 0", (row, u) => (isMarked(row) ? 1 + u : 0)],
  ["a flag", isMarked],
  ["a category", (row, u) => `${isMarked(row) ? "closed" : "open"}-${Math.floor(3 * u)}`],
  ["a number filled for most of the class", (row, u) => ((y[row] === 1 ? u < 0.7 : row < 2) ? u : null)],
])("%s that matches the label but for a few rows is excluded", async (_, createCell) => {
  expect(await inspectColumn(createCell)).toMatchObject({ leftOut: "gives-label-away", why: expect.any(String) });
});

test.each([
  ["fractions", (score) => score],
  ["integers", (score) => Math.round(10 * score)],
])("a strong predictor in %s whose classes overlap gets no warning", async (_, convert) => {
  const column = await inspectColumn((row, __, score) => convert(row === 0 ? 0.9 : score));
  expect([column.leftOut, column.why]).toEqual([undefined, undefined]);
});

test("a chance-level score after an exclusion names the column and keep", async () => {
  const noise = bell(3);
  const records = times(400, (row) => ({ size: noise(), species: `s${y[row]}${row % 4}` }));
  const options = { models: ["logistic-regression"], remedies: ["none"] };
  const { notes } = await train(records, y, options);
  const { verdict } = await compare(records, y, options);
  for (const message of [verdict, notes.find(({ code }) => code === "NO_BETTER_THAN_GUESSING").message]) {
    expect(message).toMatch(/"species".*--keep/);
    expect(message).not.toContain("say little");
  }
});
