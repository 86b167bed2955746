import { describe, expect, test } from "vitest";
import { randomOverSampler, smote, tfidf, toDense, toRows, toTable } from "../../src/index.ts";
import fixture from "../fixtures/neighbors.json";
import { blobs, codesOf, column, countsOf, customers, labels, mean, times, uniform } from "../support/data.ts";
import { expectClose, expectError } from "../support/expect.ts";
import { slowNeighbors } from "../twins/neighbors.ts";

const grownTo = (count, options = {}) => smote({ strategy: { counts: { 1: count } }, ...options });

test("new rows are spread as imbalanced-learn's are", async () => {
  const made = toRows((await grownTo(100_040).resample(toDense(fixture.X), fixture.y)).X).slice(fixture.y.length);
  const means = times(7, (col) => mean(made.map((row) => row[col])));
  expectClose(means, fixture.smote.means, 0.015);
  expectClose(
    times(7, (col) => Math.sqrt(mean(made.map((row) => (row[col] - means[col]) ** 2)))),
    fixture.smote.deviations,
    0.015,
  );
});

test("every rare row seeds equally often, towards each of its k neighbours and no other row", async () => {
  const { rows, y } = blobs([30, 12]);
  const rare = [...y.keys()].filter((row) => y[row] === 1);
  const { origin } = await grownTo(12 + 1200, { k: 3 }).resample(rows, y);
  const pairs = new Set(times(1200, (place) => `${origin.source[42 + place]}-${origin.partner[42 + place]}`));
  expect(pairs).toEqual(
    new Set(
      slowNeighbors(
        rare.map((row) => rows[row]),
        { k: 3 },
      ).indices.map((place, entry) => `${rare[Math.floor(entry / 3)]}-${rare[place]}`),
    ),
  );
  expect(new Set(Object.values(countsOf(origin.source.subarray(42))))).toEqual(new Set([100]));
});

test("k drops for a small class, and a class of one row is copied, each with a note", async () => {
  const { y, notes, X } = await smote().resample(column(times(14, Number)), labels(10, 3, 1));
  expect(countsOf(y)).toEqual({ 0: 10, 1: 10, 2: 10 });
  expect(notes.map(({ message }) => message)).toEqual([
    expect.stringMatching(/from 5 to 2 for class 1/),
    expect.stringMatching(/class 2 were copied/),
  ]);
  expect(X.slice(-9)).toEqual(times(9, () => [13]));
});

test("identical rare rows give exact copies", async () => {
  const { X } = await smote().resample(column([...times(20, Number), ...times(8, () => 0.1)]), labels(20, 8));
  expect(X.slice(20)).toEqual(times(20, () => [0.1]));
});

test("raw texts get an error that points to tfidf and augment, and can be repeated instead", async () => {
  const texts = ["a b", "c d", "e f", "g h"];
  await expectError(() => smote().resample(texts, labels(3, 1)), "UNSUPPORTED_INPUT", /tfidf.*augment/);
  expect((await randomOverSampler().resample(texts, labels(3, 1))).X).toEqual([...texts, "g h", "g h"]);
});

test.each(["euclidean", "cosine"])("under %s, an empty TF-IDF row is nobody's neighbour", async (metric) => {
  const { X } = await tfidf().fitTransform(["blue sky", "red apple pie", "red brick wall", "!!!"]);
  const { origin } = await grownTo(30, { k: 1, metric }).resample(X, labels(1, 3));
  expect(new Set([...origin.source.subarray(4), ...origin.partner.subarray(4)])).toEqual(new Set([1, 2]));
});

test("cosine gives new rows unit length", async () => {
  const { X, y } = blobs([20, 8]);
  expectClose(
    toRows((await smote({ metric: "cosine" }).resample(X, y)).X)
      .slice(28)
      .map((row) => Math.hypot(...row)),
    times(12, () => 1),
  );
});

describe("on tables", () => {
  test("whole numbers stay whole, within their parents' range, and unbiased", async () => {
    const X = [{ flag: 0 }, { flag: 0 }, { flag: 1 }];
    const made = (await grownTo(4002).resample(X, [0, 1, 1])).X.slice(3).map(({ flag }) => flag);
    expect(new Set(made)).toEqual(new Set([0, 1]));
    expect(mean(made)).toBeCloseTo(0.5, 1);
  });

  test("ids are their source's, dates whole days, and missing cells stay about as common", async () => {
    const { X, y } = customers([50, 110]);
    const { X: output, origin, notes } = await grownTo(3110).resample(X, y);
    const made = output.slice(160);
    const missing = (rows) => mean(rows.map(({ income }) => Number(income === null)));
    expect(made.map(({ id }) => id)).toEqual(times(3000, (place) => `c${origin.source[160 + place]}`));
    expect(made.filter(({ joined }) => joined.getTime() % 86_400_000 !== 0)).toEqual([]);
    expect(missing(made)).toBeCloseTo(missing(X.filter((_, row) => y[row] === 1)), 1);
    expect(notes[0].message).toContain('"id"');
  });

  test("a category is the source's", async () => {
    const X = times(7, (row) => ({ size: row + 0.5, colour: row === 3 ? "odd" : "usual" }));
    const { X: output, origin } = await grownTo(100).resample(X, labels(1, 6));
    expect(output.map(({ colour }) => colour)).toEqual(Array.from(origin.source, (row) => X[row].colour));
  });

  test("a table of categories alone works", async () => {
    const X = times(30, (row) => ({ shape: ["round", "flat"][row % 2], ripe: row >= 20 }));
    const { X: output } = await smote().resample(X, labels(20, 10));
    expect(output.slice(30).map(({ ripe }) => ripe)).toEqual(times(10, () => true));
  });

  test("a column's unit does not change who is paired, and the output keeps it", async () => {
    const { rows, y } = blobs([40, 15], 2);
    const [plain, scaled] = await Promise.all(
      [1, 1e6].map((unit) =>
        smote().resample(
          rows.map(([a, b]) => ({ a, b: b * unit })),
          y,
        ),
      ),
    );
    expect(scaled.origin).toEqual(plain.origin);
    expectClose(
      scaled.X.map(({ b }) => b / 1e6),
      plain.X.map(({ b }) => b),
    );
  });

  test("50,000 distinct categories need no matrix that wide", async () => {
    const next = uniform(0);
    const X = toTable(
      times(60_000, (row) => ({ amount: next(), shop: `s${row % 50_000}` })),
      { kinds: { shop: "category" } },
    );
    expect((await smote().resample(X, labels(50_000, 10_000))).X.rows).toBe(100_000);
  });

  test("a stray word among numbers, or an infinity, is named", async () => {
    const X = times(10, (row) => ({ amount: row + 0.5 }));
    await expectError(
      () => smote().resample(X.with(4, { amount: "n/a" }), labels(7, 3)),
      "INVALID_INPUT",
      /"amount".*"n\/a" at row 4/,
    );
    await expectError(
      () => smote().resample(X.with(4, { amount: Infinity }), labels(7, 3)),
      "NOT_FINITE",
      /"amount" has Infinity at row 4/,
    );
  });

  test("numbers that were left as strings get a note", async () => {
    expect(
      codesOf(
        await smote().resample(
          times(16, (row) => ({ amount: `${row}.5` })),
          labels(9, 7),
        ),
      ),
    ).toEqual(["NUMBERS_AS_CATEGORIES"]);
  });
});
