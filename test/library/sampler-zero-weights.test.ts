// Part of the sampler contract: a row of weight 0 passes through, and has no influence on the other rows.
import { describe, expect, test } from "vitest";
import * as rarefit from "../../src/index.ts";
import { METHOD_NAMES, samplerNamed } from "../../src/workflow/index.ts";
import { blobs, customers, letterTickets } from "../support/data.ts";
import { expectError } from "../support/expect.ts";
import { tagged } from "../support/tagged.ts";

const { balancedBatches, OriginKind, smote, toDense, toRecords, toRows, toSparse, toTable } = rarefit;
const COUNTS = [50, 20, 12];
const ZERO_ROWS = [0, 17, 18, 85];
const toList = (X) => (X.kind === undefined ? Array.from(X) : X.kind === "table" ? toRecords(X) : toRows(X));
const insertZeroRows = (list, value) => ZERO_ROWS.reduce((result, row) => result.toSpliced(row, 0, value), list);

/** Resamples `X` with and without rows of weight 0 that equal `zeroRow`, and compares the results. */
async function expectNoInfluence(
  sampler,
  { X, y },
  zeroRow,
  zeroLabel,
  convertX = (rows) => rows,
  convertY = (rows) => rows,
) {
  const run = { sampleWeight: y.map((_, row) => 1 + (row % 3)), groups: y.map((_, row) => row) };
  const expected = await sampler.resample(convertX(X), convertY(y), run);
  const inputX = convertX(insertZeroRows(X, zeroRow));
  const actual = await sampler.resample(inputX, convertY(insertZeroRows(y, zeroLabel)), {
    sampleWeight: insertZeroRows(run.sampleWeight, 0),
    groups: insertZeroRows(run.groups, -1),
  });

  const filterRows = (values, isZero) => toList(values).filter((_, row) => (actual.sampleWeight[row] === 0) === isZero);
  for (const field of ["X", "y", "sampleWeight", "groups"])
    expect(filterRows(actual[field], false)).toEqual(toList(expected[field]));
  const rowsWithoutZeros = insertZeroRows([...y.keys()], undefined);
  for (const field of ["source", "partner"]) {
    const rows = filterRows(actual.origin[field], false).map((row) => (row < 0 ? row : rowsWithoutZeros[row]));
    expect(rows).toEqual(toList(expected.origin[field]));
  }
  expect(actual.notes).toEqual(expected.notes);

  expect(filterRows(actual.origin.source, true)).toEqual(ZERO_ROWS);
  expect(filterRows(actual.X, true)).toEqual(ZERO_ROWS.map((row) => toList(inputX)[row]));
  const originals = toList(actual.origin.source).filter((_, row) => actual.origin.kind[row] === OriginKind.original);
  expect(toList(actual.origin.source).slice(0, originals.length)).toEqual(originals.toSorted((a, b) => a - b));
}

const { rows, y } = blobs(COUNTS);
const people = customers(COUNTS);

describe.each(METHOD_NAMES)("%s", (name) => {
  const sampler = samplerNamed(name);

  test("ignores rows of weight 0 in a matrix", async () => {
    for (const convert of [undefined, toDense, toSparse])
      await expectNoInfluence(sampler, { X: rows, y }, [1000, 0, 0], 2, convert);
  });

  test("ignores rows of weight 0 in a table, also for column kinds and classes", async () => {
    const zeroRow = { ...people.X[0], income: 1e6, region: "east" };
    await expectNoInfluence(sampler, people, { ...zeroRow, visits: 0.5 }, 7);
    await expectNoInfluence(sampler, people, zeroRow, 1, toTable);
  });
});

test.each(["multiLabelOverSampler", "multiLabelUnderSampler", "mlSmote"])(
  "%s ignores rows of weight 0",
  async (name) => {
    const { X, Y } = tagged(82, [0.5, 0.3, 0.1]);
    for (const convert of [undefined, toSparse])
      await expectNoInfluence(rarefit[name](), { X, y: Y }, [1000, 0, 0], [0, 0, 1], convert, convert);
  },
);

test("augment ignores rows of weight 0", async () => {
  await expectNoInfluence(rarefit.augment(rarefit.wordShuffle()), letterTickets([62, 20]), "never vary this text", 1);
});

test("batches omit rows of weight 0", async () => {
  const collectRows = async (X, labels, sampleWeight) =>
    (await Array.fromAsync(balancedBatches(X, labels, { sampler: smote() }, { sampleWeight }))).map((batch) => batch.X);
  const weights = y.map(() => 1);
  expect(
    await collectRows(insertZeroRows(people.X, people.X[0]), insertZeroRows(people.y, 2), insertZeroRows(weights, 0)),
  ).toEqual(await collectRows(people.X, people.y, weights));
});

test("a draft writes any part of its output", async () => {
  const draft = await smote().draft(rows, y, { sampleWeight: y.map((_, row) => row % 4) });
  const [part, whole] = [Int32Array.of(0, 1, 4, 5, 90), await draft.write()];
  expect(await draft.write(part)).toEqual(Array.from(part, (row) => whole[row]));
});

test("errors refer to the input", async () => {
  const sampleWeight = y.map((_, row) => Number(row > 0));
  await expectError(() => smote().resample(rows.with(4, [0, NaN, 0]), y, { sampleWeight }), "NOT_FINITE", /at row 4,/);
  await expectError(() => smote().resample(rows, y.slice(1), { sampleWeight }), "SHAPE_MISMATCH", /81 values for 82/);
});
