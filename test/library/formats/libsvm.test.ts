import * as fc from "fast-check";
import { expect, test } from "vitest";
import { toRows } from "../../../src/index.ts";
import { appendColumns } from "../../../src/io/batch/batch.ts";
import { getNames } from "../../../src/io/batch/schema.ts";
import { toVector } from "../../../src/io/batch/vector.ts";
import { jsonLinesFormat } from "../../../src/io/formats/json/index.ts";
import { expandFeatures, formatSparseRows, libsvmFormat, readSparse } from "../../../src/io/formats/libsvm.ts";
import { expectError } from "../../support/expect.ts";
import { createTable, readMutations, readTable, writeTable } from "../../support/text-formats.ts";

const readLibsvm = (text) => readTable(libsvmFormat, text);

test("a row is its label and its pairs as written", async () => {
  const { schema, rows, batches } = await readLibsvm("# a comment\r\n+1 1:.5\t3:-2e1 # why\r\n-1\r2:0 3:1.\n");
  expect([getNames(schema), schema.label]).toEqual([["label", "features"], "label"]);
  expect(rows).toEqual([
    [{ kind: "number", text: "+1" }, "1:.5\t3:-2e1"],
    [-1, ""],
    [null, "2:0 3:1."],
  ]);
  const X = readSparse(schema, batches);
  expect([X.cols, formatSparseRows(X, 0, 3)]).toEqual([4, ["1:0.5 3:-20", "", "3:1"]]);
  expect(toRows(readSparse(schema, batches, 2))).toEqual([
    [0, 0.5],
    [0, 0],
    [0, 0],
  ]);
});

test("qid is an id column, and is written back", async () => {
  const text = "+1 qid:7 1:1.50\n0 2:1\n0 qid:8\n";
  const table = await readLibsvm(text);
  expect(table.schema.fields[1]).toMatchObject({ name: "qid", kind: "id" });
  expect(table.rows.map((cells) => cells[1])).toEqual([7, null, 8]);
  expect(await writeTable(libsvmFormat, table)).toBe(text);
});

test("in another format each index is a column, and other columns stay", async () => {
  const { schema, batches } = await readLibsvm("+1 qid:7 0:.5 2:2\n-1 qid:7 1:1\n");
  const expansion = expandFeatures(
    {
      ...schema,
      fields: [...schema.fields, { name: "p", header: "p", type: "string" }],
    },
    "any",
  );
  const batch = expansion.expandBatch(appendColumns(batches[0], [toVector(["+a", "b"])]));
  expect(await writeTable(jsonLinesFormat, { schema: expansion.schema, batches: [batch] })).toBe(
    '{"label":1,"qid":7,"f0":0.5,"f1":0,"f2":2,"p":"+a"}\n{"label":-1,"qid":7,"f0":0,"f1":1,"f2":0,"p":"b"}\n',
  );
});

test("expansion has a limit on columns, and on the cells of all batches", async () => {
  await expectError(
    async () => expandFeatures((await readLibsvm("1 100001:1")).schema),
    "INVALID_FILE",
    /100,001 columns/,
  );
  const { schema, batches } = await readLibsvm("1 10000:1\n".repeat(10_001));
  const expansion = expandFeatures(schema);
  await expectError(
    () => batches.forEach((batch) => expansion.expandBatch(batch)),
    "INVALID_FILE",
    /100,000,000 cells/,
  );
});

test("a table is written with its label first, and without zeros", async () => {
  const table = createTable({ a: "any", b: "boolean", c: "string" }, [
    [0, true, "+1"],
    ["2.50", false, "0"],
  ]);
  expect(await writeTable(libsvmFormat, table)).toBe("1 2:1\n0 1:2.50\n");
});

test.each([
  ["word", /only numbers, but column "x" has "word" in row 2/],
  [null, /"x" has an empty cell in row 2/],
])("the cell %j cannot be written", (cell, message) => {
  const table = createTable({ x: "any", c: "any" }, [
    [1, 1],
    [cell, 0],
  ]);
  return expectError(() => writeTable(libsvmFormat, table), "INVALID_OPTION", message);
});

test.each([
  ["1 1:1\n0 3:1 2:1", /^Line 2 has index 2 after 3/],
  ["1,2 1:1", /starts with "1,2"/],
  ["1 50000001:1", /limit is 50,000,000 columns/],
  ...["1:", ":1", "1", "1:-", "1:.", "1:1.2.3", "1:0x10", "1:nan", "qid:a"].map((pair) => [
    `1 ${pair}`,
    `has "${pair}" where`,
  ]),
])("%j is an error", (text, message) => expectError(() => readLibsvm(text), "INVALID_FILE", message));

test("too many lines are an error before any line is parsed", () =>
  expectError(() => readLibsvm(`word\n${"1\n".repeat(33_333_333)}`), "INVALID_FILE", /100,000,000 cells/));

test("any numbers survive writing and reading", async () => {
  const number = fc.oneof(
    fc.double({ noNaN: true, noDefaultInfinity: true }),
    fc.integer().map((value) => value / 1000),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(number, number, fc.integer()), { minLength: 1 }), async (rows) => {
      const text = await writeTable(libsvmFormat, createTable({ a: "float64", b: "float64", c: "integer" }, rows));
      const { schema, batches } = await readLibsvm(text);
      expect(toRows(readSparse(schema, batches, 3))).toEqual(rows.map(([a, b]) => [0, a + 0, b + 0]));
    }),
  );
});

test("a mutated file gives an error, or a matrix without NaN", async () => {
  const valid = "+1 qid:3 1:-.5 12:1e-3 # c\n0 2:0.12345678901234567\r\n";
  for (const [, { schema, batches }] of await readMutations(libsvmFormat, valid))
    expect(readSparse(schema, batches).data.some(Number.isNaN)).toBe(false);
});
