import { expect, test } from "vitest";
import { encodeTable, standardize, toRecords, toRows, toSparse, toTable } from "../../src/index.ts";
import fixture from "../fixtures/neighbors.json";
import { codesOf, customers, times } from "../support/data.ts";
import { expectClose, expectError } from "../support/expect.ts";

test("standardize gives scikit-learn's numbers, in the form that went in", async () => {
  expectClose((await standardize().fitTransform(fixture.X)).X.slice(0, 5).flat(), fixture.standardized.flat());
});

test("standardize copes with constant columns and large offsets", async () => {
  expectClose(
    (await standardize().fitTransform(times(6, (row) => [0.1, 1e12 + (row % 2)]))).X.slice(0, 2).flat(),
    [0, -1, 0, 1],
  );
});

test("standardize scales a sparse matrix without filling it", async () => {
  const { fitted, X } = await standardize().fitTransform(toSparse([[0], [4]]));
  expect([X.kind, toRows(X), codesOf(fitted)]).toEqual(["sparse", [[0], [2]], ["SPARSE_NOT_CENTRED"]]);
});

test("columns get the kind that they look like", () => {
  const records = times(30, (row) => ({
    n: row,
    price: row / 4,
    age: row % 5,
    userId: row % 9,
    paid: row % 2 === 0,
    day: new Date(row),
    code: `x${row}`,
    body: `call number ${row}`,
  }));
  expect(toTable(records).columns.map(({ kind }) => kind)).toEqual([
    "id",
    "number",
    "integer",
    "id",
    "category",
    "date",
    "id",
    "text",
  ]);
  expect(toTable(records, { kinds: { age: "category" } }).columns[2].levels).toEqual([0, 1, 2, 3, 4]);
});

test("records come back from a table as they went in", () => {
  const { X } = customers([30]);
  expect(toRecords(toTable(X))).toEqual(X);
});

const TRAINING = [
  { id: 1, size: 1, colour: "red", remark: "very nice indeed" },
  { id: 2, size: 3, colour: null, remark: "not nice at all" },
  { id: 3, size: null, colour: "blue", remark: null },
];

test.each(["dense", "sparse"])("encodeTable makes a %s matrix, matching columns by name", async (output) => {
  const { fitted, X } = await encodeTable({ output, text: { minDf: 2 } }).fitTransform(TRAINING);
  expect(fitted.featureNames()).toEqual([
    "size",
    "size is missing",
    "colour=blue",
    "colour=red",
    "colour is missing",
    "remark:nice",
  ]);
  expect([X.kind, toRows(X)]).toEqual([
    output,
    [
      [-1, 0, 0, 1, 0, 1],
      [1, 0, 0, 0, 1, 1],
      [0, 1, 1, 0, 0, 0],
    ],
  ]);
  expect(codesOf(fitted)).toEqual(["IDS_LEFT_OUT"]);

  const unseen = [{ remark: "nice", extra: 1, colour: "green", size: 4 }];
  for (const rows of [unseen, toTable(unseen)])
    expect(toRows(await fitted.transform(rows))).toEqual([[2, 0, 0, 0, 0, 1]]);
});

test("a text column with no word in it adds nothing, and stops nothing", async () => {
  const fitted = await encodeTable().fit(
    toTable(
      [
        { size: 1, remark: "!" },
        { size: 2, remark: null },
      ],
      { kinds: { remark: "text" } },
    ),
  );
  expect([fitted.featureNames(), codesOf(fitted)]).toEqual([["size"], ["TEXT_LEFT_OUT"]]);
});

test("bad input is named", async () => {
  const fitted = await encodeTable().fit(TRAINING);
  await expectError(
    () => fitted.transform([{ size: 1, color: "red", remark: "" }]),
    "UNKNOWN_COLUMN",
    /"colour"\. Did you mean "color"/,
  );
  await expectError(
    () => fitted.transform([{ ...TRAINING[0], size: "big" }]),
    "INVALID_INPUT",
    /"size".*"big" at row 0/,
  );
  await expectError(() => encodeTable().fit([[1]]), "UNSUPPORTED_INPUT", /standardize/);
  await expectError(() => encodeTable().fit([{ id: 1 }]), "INVALID_INPUT", /only identify rows/);
  await expectError(() => standardize().fit(TRAINING), "UNSUPPORTED_INPUT", /encodeTable/);
  await expectError(() => toTable(TRAINING, { kinds: { sise: "category" } }), "UNKNOWN_COLUMN", /Did you mean "size"/);
});

test("encodeTable counts a text in each of several ways, side by side", async () => {
  const text = [{ useIdf: false }, { analyzer: "char", useIdf: false }];
  const fitted = await encodeTable({ text }).fit(["ab ab", "cd"]);
  expect(fitted.featureNames()).toEqual(["ab", "cd", " ", "a", "b", "c", "d"].map((term) => `text:${term}`));
  expectClose(toRows(await fitted.transform(["ab"]))[0], [1, 0, 0, Math.SQRT1_2, Math.SQRT1_2, 0, 0]);
});
