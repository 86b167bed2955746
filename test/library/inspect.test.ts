import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { encodeLabels } from "../../src/data/labels.ts";
import { augment, randomOverSampler, smote, toDense, toSparse, toTable, wordShuffle } from "../../src/index.ts";
import { formatInspection } from "../../src/report/inspection.ts";
import { Job } from "../../src/step/job.ts";
import { inspect } from "../../src/workflow/index.ts";
import { screenColumns } from "../../src/workflow/screen.ts";
import { bell, blobs, codesOf, customers, labels, letterTickets, times, uniform } from "../support/data.ts";
import { expectError } from "../support/expect.ts";

const MIXED = blobs([540, 60]).y;
const SORTED = labels(540, 60);

/** Screens columns that `makers` fill from a row's label, its number and a random number, beside one of noise. */
function screen(makers, { y = MIXED, keep = [], seed = 1, noise = true } = {}) {
  const [next, job] = [uniform(seed), new Job(undefined)];
  const records = y.map((label, row) => ({
    ...(noise && { noise: next() }),
    ...Object.fromEntries(Object.entries(makers).map(([name, make]) => [name, make(label, row, next())])),
  }));
  const { X, leftOut } = screenColumns(toTable(records), encodeLabels(y), { keep }, job);
  return { X, notes: job.notes, reasons: Object.fromEntries(leftOut.map(({ name, reason }) => [name, reason])) };
}

describe("screening columns", () => {
  test.each([
    ["from any start", (_, row) => 5000 + row],
    ["downwards", (_, row) => 600 - row],
    ["in tens", (_, row) => 10 * row],
    ["with gaps", (_, row, u) => 200 * row + Math.floor(200 * u)],
    ["that start again", (_, row) => row % 150],
    ["that were shuffled", (_, row) => (row * 277) % 601],
  ])("row numbers %s are left out, whether or not the file is sorted by class", (_, n) => {
    for (const y of [MIXED, SORTED]) expect(screen({ n }, { y }).reasons).toEqual({ n: "row-number" });
  });

  test("ids, constants and empty columns are left out, with a note each that says how to keep them", () => {
    const { reasons, notes, X } = screen({
      userId: (_, row) => row % 7,
      ticket: (_, row) => `T-${Math.max(row, 3)}`,
      one: () => 1.5,
      nothing: () => null,
    });
    expect(reasons).toEqual({ userId: "id", ticket: "id", one: "constant", nothing: "empty" });
    expect(X.columns.map(({ name }) => name)).toEqual(["noise"]);
    expect(notes.filter(({ message }) => message.endsWith("name it in keep."))).toHaveLength(4);
  });

  test.each([
    ["a copy", (label) => label],
    ["a boolean", (label) => label === 0],
    ["a fraction", (label) => label + 0.25],
    ["a date", (label) => new Date(1e12 + 1e9 * label)],
    ["a sentence", (label) => `This row is of class ${label}`],
    ["a copy with a slip", (label, row) => (row === 9 ? 1 - label : label)],
    ["a copy with holes", (label, _, u) => (u < 0.3 ? null : label)],
    ["a finer category", (label, _, u) => `${label}-${Math.floor(8 * u)}`],
    ["a finer code", (label, _, u) => 2 * Math.floor(8 * u) + label],
    ["a flag for half of a class", (label, _, u) => (u < 0.6 ? label : 0)],
    ["a number filled for part of one class", (label, _, u) => (label === 1 && u < 0.3 ? u : null)],
    ["a number missing for one class", (label, _, u) => (label === 1 ? null : u)],
  ])("%s gives the label away", (_, leak) => {
    expect(screen({ leak }).reasons).toEqual({ leak: "gives-label-away" });
  });

  test("a flag for few rows of a class goes only beside one for many", () => {
    const few = (label, _, u) => (u < 0.2 ? label : 0);
    expect(screen({ few }).reasons).toEqual({});
    expect(Object.keys(screen({ few, many: (label, _, u) => (u < 0.7 ? label : 0) }).reasons)).toEqual(["few", "many"]);
  });

  test.each([
    ["a measure that separates the classes", (label, _, u) => 5 * label + u],
    ["a whole measure that separates them", (label, _, u) => 60 * label + Math.floor(20 * u)],
    ["a flag that is usually right", (label, _, u) => (u < 0.03 ? 1 - label : label)],
    ["a flag that rules the rare class out", (label, _, u) => (u < 0.5 ? 1 : label)],
    ["a category of many values", (_, __, u) => `town ${Math.floor(400 * u)}`],
    ["the hour of the day", (_, row) => row % 24],
    ["a measure by which the file is sorted", (_, row) => Math.round(1e7 / (601 - row))],
  ])("%s stays", (_, honest) => {
    expect(screen({ honest }).reasons).toEqual({});
  });

  test("a flag that misses half of a very rare class and is sometimes wrong stays", () => {
    const alarm = (label, row) => (label === 1 ? row % 2 : Number(row < 2));
    expect(screen({ alarm }, { y: labels(20_000, 60) }).reasons).toEqual({});
  });

  test("columns that are unrelated to the label never give it away, even in small files", async () => {
    const makers = Object.fromEntries(
      [2, 3, 10, 50].flatMap((values) => [
        [`whole ${values}`, (_, __, u) => Math.floor(values * u)],
        [`named ${values}`, (_, __, u) => `v${Math.floor(values * u)}`],
        [`sparse ${values}`, (_, __, u) => (values * u < 1 ? u : null)],
      ]),
    );
    await fc.assert(
      fc.property(fc.integer({ min: 4, max: 80 }), fc.integer({ min: 1, max: 10 }), fc.nat(1000), (many, few, seed) => {
        const { reasons } = screen(makers, { y: labels(many, few), seed });
        expect(Object.values(reasons)).not.toContain("gives-label-away");
      }),
    );
  });

  test("the last usable column stays, with a warning", () => {
    const result = screen({ id: (_, row) => row, copy: (label) => label }, { noise: false });
    expect(result.reasons).toEqual({ id: "id" });
    expect(codesOf(result)).toContain("SUSPICIOUS_COLUMN");
  });

  test("keep overrules every rule, and makes an id usable", () => {
    const { X, notes } = screen({ shopId: (_, row) => row % 7, copy: (label) => label }, { keep: ["shopId", "copy"] });
    expect(X.columns.map(({ kind }) => kind)).toEqual(["number", "category", "integer"]);
    expect(notes).toEqual([]);
  });

  test("a mistyped name in keep, and a table with nothing to learn from, are refused", async () => {
    await expectError(() => screen({}, { keep: ["noice"] }), "UNKNOWN_COLUMN", /Did you mean "noise"/);
    await expectError(() => screen({ one: () => 1 }, { noise: false }), "INVALID_INPUT", /never vary: "one"/);
  });
});

describe("signs of resampling", () => {
  const signsIn = async ({ X, y }) => (await inspect(X, y)).resamplingSigns.map(({ kind }) => kind);

  test.each([
    ["segments", smote, blobs([400, 40], 5)],
    ["copies", randomOverSampler, blobs([400, 40])],
    ["shuffled-texts", (options) => augment(wordShuffle(), options), letterTickets([400, 40])],
  ])("%s show after resampling, to equal counts or not, and not before", async (kind, sampler, { X, y }) => {
    expect(await signsIn({ X, y })).toEqual([]);
    expect(await signsIn(await sampler({}).resample(X, y))).toContain(kind);
    expect(await signsIn(await sampler({ strategy: 0.5 }).resample(X, y))).toContain(kind);
  });

  test("SMOTE shows in a table with integers, dates and missing cells", async () => {
    const { X, y } = customers([400, 40]);
    expect(await signsIn({ X, y })).toEqual([]);
    expect(await signsIn(await smote().resample(X, y))).toEqual(["segments"]);
  });

  test("balanced data, few combinations, natural lines and templates are no signs", async () => {
    const [next, y] = [bell(3), labels(200, 200)];
    expect(await signsIn(blobs([200, 200]))).toEqual([]);
    expect(await signsIn({ X: y.map(() => [Math.round(next()), Math.round(next())]), y })).toEqual([]);
    expect(await signsIn({ X: times(400, next).map((x) => [x, 2 * x, 3 - x]), y })).toEqual([]);
    expect(
      await signsIn({ X: y.map((label, row) => `please look at order ${row} of kind ${label} today`), y }),
    ).toEqual([]);
  });
});

describe("inspect", () => {
  test("it counts classes, cells, duplicates and conflicts, as plain data", async () => {
    const X = [1, 1, 1, 2, 3, null].map((size, id) => ({ id, size }));
    const found = await inspect(X, ["a", "a", "b", "a", "a", "a"]);
    expect(found).toMatchObject({
      rows: 6,
      classes: [
        { label: "a", rows: 5, share: 5 / 6 },
        { label: "b", rows: 1, share: 1 / 6 },
      ],
      imbalanceRatio: 5,
      tooSmallClasses: ["b"],
      columns: [
        { name: "id", kind: "id", missing: 0, distinct: 6, leftOut: "id" },
        { name: "size", kind: "integer", missing: 1, distinct: 3 },
      ],
      duplicates: 2,
      conflicts: { sets: 1, rows: 3, examples: [{ rows: [0, 2], labels: ["a", "b"] }] },
    });
    expect(JSON.parse(JSON.stringify(found))).toStrictEqual(found);
  });

  test("row numbers do not hide duplicates", async () => {
    const found = await inspect(
      MIXED.map((_, row) => ({ x: (row % 300) / 7, n: row + 9 })),
      MIXED,
    );
    expect(found.duplicates).toBe(300);
  });

  test("every form of matrix gives the same result, and texts are one column", async () => {
    const { rows, y } = blobs([30, 10]);
    for (const X of [toDense(rows), toSparse(rows)]) expect(await inspect(X, y)).toEqual(await inspect(rows, y));
    expect((await inspect(["a b", "", "a b"], [0, 1, 0])).columns).toEqual([
      { name: "text", kind: "text", missing: 1, distinct: 1 },
    ]);
  });

  test("one class is reported, while no rows and an aborted run are refused", async () => {
    expect((await inspect([[1], [2]], [0, 0])).next).toEqual([{ advice: expect.stringContaining("second class") }]);
    await expectError(() => inspect([], []), "TOO_FEW_ROWS", /at least one row/);
    await expect(inspect([[1]], [0], {}, { signal: AbortSignal.abort("stop") })).rejects.toBe("stop");
  });

  test("the report on 77 classes and 1,000 columns is short, and free of escapes", async () => {
    const [next, y] = [uniform(2), times(154, (row) => `\u001b[2J\u009b\u202e${row % 77}`)];
    const X = y.map((label) => ({
      ...Object.fromEntries(times(999, (col) => [`x${col}`, next()])),
      "\u009b31m\nlast": label,
    }));
    const report = formatInspection(await inspect(X, y), (command) => command);
    expect(report.split("\n").length).toBeLessThan(60);
    expect(report).toMatch(/31m last +category .* left out/);
    expect(report).not.toMatch(/[^\n -~█▏…]/);
  });
});
