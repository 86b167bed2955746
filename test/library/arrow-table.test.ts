import * as flechette from "@uwdata/flechette";
import * as apacheArrow from "apache-arrow";
import { describe, expect, test } from "vitest";
import { listOf } from "../../src/data/arrays.ts";
import { smote, toRecords, toTable } from "../../src/index.ts";
import fixtures from "../fixtures/arrow.json" with { type: "json" };
import { expectError } from "../support/expect.ts";

const getKinds = ({ columns }) => Object.fromEntries(columns.map(({ name, kind }) => [name, kind]));
const getFixture = (name) => Uint8Array.fromBase64(fixtures[name]);

describe.each([
  ["apache-arrow", apacheArrow.tableFromIPC],
  ["flechette", flechette.tableFromIPC],
])("toTable of a table of %s", (_, tableFromIPC) => {
  const createTable = (columns, options = {}) =>
    tableFromIPC(flechette.tableToIPC(flechette.tableFromArrays(columns, options), {}));

  test("shares the buffer of a Float64 column of one chunk without nulls", () => {
    const table = createTable({ x: Float64Array.of(1.5, 2, 3), y: [1.5, null, 3] });
    const [x, y] = toTable(table).columns;
    expect(x.values.buffer).toBe(table.getChildAt(0).data[0].values.buffer);
    expect([x.values, y.values]).toEqual([Float64Array.of(1.5, 2, 3), Float64Array.of(1.5, NaN, 3)]);
    expect(table.getChildAt(1).data[0].values[1]).toBe(0);
  });

  test("takes kinds from the declared types", () => {
    const columns = {
      whole: [[1, null], flechette.float64(), "number", 1],
      half: [[1.5, null], flechette.float16(), "number", 1.5],
      price: [[-1999n, null], flechette.decimal(9, 2), "number", -19.99],
      count: [[-3, null], flechette.int64(), "integer", -3],
      small: [[200, null], flechette.uint8(), "integer", 200],
      user_id: [[7, null], flechette.int32(), "id", "7"],
      hash: [[2n ** 53n + 1n, null], flechette.int64(), "id", "9007199254740993"],
      day: [[-864e5, null], flechette.dateDay(), "date", new Date(-864e5)],
      at: [[1709285400123000000n, null], flechette.timestamp(3, "UTC"), "date", new Date(1709285400123)],
      elapsed: [[43_200, null], flechette.duration(0), "number", 0.5],
      level: [["three short words", null], flechette.dictionary(flechette.utf8()), "category", "three short words"],
      code: [[10, null], flechette.dictionary(flechette.int64()), "category", 10],
      flag: [[true, null], flechette.bool(), "category", true],
      list: [[[1n, 2n ** 53n + 1n], null], flechette.list(flechette.int64()), "id", '[1,"9007199254740993"]'],
      point: [[{ x: 1 }, null], flechette.struct({ x: flechette.int8() }), "id", '{"x":1}'],
      digest: [[Uint8Array.of(255, 0), null], flechette.binary(), "id", "/wA="],
    };
    const getPart = (index) => Object.fromEntries(Object.entries(columns).map(([name, parts]) => [name, parts[index]]));
    const bytes = flechette.tableToIPC(flechette.tableFromArrays(getPart(0), { types: getPart(1) }), {});
    const table = toTable(tableFromIPC(bytes, { useBigInt: true }));
    expect(getKinds(table)).toEqual(getPart(2));
    expect(toRecords(table)[0]).toEqual(getPart(3));
    expect(new Set(Object.values(toRecords(table)[1]))).toEqual(new Set([null]));
  });

  test("equals the table of the same records, over several chunks", async () => {
    const columns = {
      row: listOf(30, (row) => row),
      x: listOf(30, (row) => (row === 9 ? null : row / 7)),
      city: listOf(30, (row) => ["Oslo", "Rome", null][row % 3]),
      note: listOf(30, (row) => `this is note ${row}`),
      key: listOf(30, (row) => `k${row}`),
    };
    const records = listOf(30, (row) =>
      Object.fromEntries(Object.entries(columns).map(([name, cells]) => [name, cells[row]])),
    );
    const types = { note: flechette.utf8(), key: flechette.largeUtf8() };
    const table = toTable(createTable(columns, { types, maxBatchRows: 7 }));
    expect(table).toEqual(toTable(records));
    expect(
      (
        await smote().resample(
          table,
          listOf(30, (row) => row < 10),
        )
      ).X.rows,
    ).toBe(40);
  });

  test("reads the output of Polars and DuckDB", () => {
    const polars = toTable(tableFromIPC(getFixture("polars-stream")));
    expect(toRecords(polars)[2]).toEqual({
      text: "longer than twelve bytes é",
      city: "Rome",
      size: "small",
      tags: "[]",
      at: new Date("1960-01-01"),
    });
    const duckdb = toTable(tableFromIPC(getFixture("duckdb")));
    expect(toRecords(duckdb)[0]).toMatchObject({ total: "9007199254740993", price: 19.99, level: "b" });
  });

  test("applies kinds, and rounds a long integer only as a number", async () => {
    const table = createTable({ postcode: [10, 20], hash: [1n, 2n ** 53n + 1n] });
    const { columns } = toTable(table, { kinds: { postcode: "category", hash: "number" } });
    expect([columns[0].levels, columns[1].values]).toEqual([[10, 20], Float64Array.of(1, 2 ** 53)]);
    await expectError(() => toTable(table, { kinds: { hash: "integer" } }), "INVALID_INPUT", /"hash".*2\^53 at row 1/);
    await expectError(() => toTable(table, { kinds: { postcod: "id" } }), "UNKNOWN_COLUMN", /"postcode"/);
  });

  test("reads a table without rows", () => {
    const table = createTable({ x: [], word: [] }, { types: { x: flechette.float64(), word: flechette.utf8() } });
    expect(toTable(table)).toMatchObject({ rows: 0, columns: [{ kind: "number" }, { values: { length: 0 } }] });
  });
});

test("toTable reads a slice of an apache-arrow table", () => {
  const table = apacheArrow.tableFromArrays({
    x: [1.5, null, 2.5, null],
    n: [1n, 2n, null, 4n],
    word: ["a", "b", null, "c"],
  });
  expect(toRecords(toTable(table.slice(1, 3)))).toEqual([
    { x: null, n: 2, word: "b" },
    { x: 2.5, n: null, word: null },
  ]);
});

test("toTable rejects repeated column names", async () => {
  const table = flechette.tableFromArrays({ a: [1], b: [2] }).selectAt([0, 0]);
  await expectError(() => toTable(table), "INVALID_INPUT", /more than one column "a"/);
});
