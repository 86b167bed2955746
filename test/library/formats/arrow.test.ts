import * as flechette from "@uwdata/flechette";
import * as apacheArrow from "apache-arrow";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { concatenate, listOf, range } from "../../../src/data/arrays.ts";
import { RarefitError } from "../../../src/data/errors.ts";
import { appendColumns, concatBatches, createBatch, listColumns, takeBatch } from "../../../src/io/batch/batch.ts";
import { toText } from "../../../src/io/batch/cell.ts";
import { nameFields } from "../../../src/io/batch/schema.ts";
import { listCells, NumberVector, toVector } from "../../../src/io/batch/vector.ts";
import { fromBytes } from "../../../src/io/bytes/source.ts";
import { arrowFormat } from "../../../src/io/formats/arrow/index.ts";
import { decompressLz4Frame } from "../../../src/io/formats/arrow/lz4.ts";
import { parquetFormat } from "../../../src/io/formats/parquet/index.ts";
import fixtures from "../../fixtures/arrow.json" with { type: "json" };
import { expectError } from "../../support/expect.ts";

const LONG_TEXT = "longer than twelve bytes é";
const getFixture = (name) => Uint8Array.fromBase64(fixtures[name]);
const listTexts = (vector) => listCells(vector).map((cell) => (cell === null ? null : toText(cell)));

async function readFile(bytes, source = fromBytes(bytes)) {
  const { schema, readBatches } = await arrowFormat.open(source, {});
  const batches = await Array.fromAsync(readBatches());
  const getTexts = (index) => batches.flatMap((batch) => listTexts(batch.getColumn(index)));
  const getColumns = () => Object.fromEntries(schema.fields.map(({ name }, index) => [name, getTexts(index)]));
  return { schema, batches, getColumns };
}

const readColumns = async (bytes) => (await readFile(bytes)).getColumns();

async function writeFile(schema, batches, format = arrowFormat) {
  const writer = format.createWriter(schema);
  return concatenate([...batches.flatMap((batch) => [...writer.write(batch)]), ...(await writer.finish())]);
}

function encodeColumns(columns, types, options = {}) {
  return flechette.tableToIPC(flechette.tableFromArrays(columns, { types, ...options }), { format: "file" });
}

describe("reading", () => {
  test.each([
    ["int8", { type: "integer" }, "-128", "127"],
    ["uint32", { type: "integer" }, "0", "4294967295"],
    ["int64", { type: "integer" }, "-9223372036854775808", "9007199254740993"],
    ["uint64", { type: "integer" }, "1", "18446744073709551615"],
    ["float16", { type: "float32" }, "1.5", "-0.25"],
    ["float32", { type: "float32" }, "0.1", "Infinity"],
    ["float64", { type: "float64" }, null, "0.1"],
    ["decimal32", { type: "decimal", precision: 9, scale: 2 }, "-19.99", "100.00"],
    ["decimal64", { type: "decimal" }, "-19.99", "1234567890123456.78"],
    ["decimal128", { type: "decimal" }, "-19.99", "100.00"],
    ["decimal256", { type: "decimal" }, "-0.01", `${"9".repeat(45)}.89`],
    ["hundreds", { type: "decimal", scale: -2 }, "-1200", "300"],
    ["date32", { type: "date" }, "1969-12-31", "2024-03-01"],
    ["date64", { type: "date" }, "1969-12-31", "2024-03-01"],
    ["seconds", { type: "timestamp", scale: 0, isUtc: false }, "1969-12-31T23:59:59", "2024-03-01T09:30:00"],
    ["nanoseconds", { scale: 9, isUtc: true }, "1969-12-31T23:59:59.999999999Z", "2024-03-01T09:30:00.123456789Z"],
    ["time32", { type: "duration", scale: 3 }, "00:00:00", "23:59:59.999"],
    ["time64", { type: "duration", scale: 9 }, "00:00:00.000000001", "09:30:00"],
    ["duration", { type: "duration", scale: 6 }, "-00:00:00.000001", "26:30:00"],
    ["boolean", { type: "boolean" }, "true", "false"],
    ["utf8", { type: "string" }, "", "NA"],
    ["large_utf8", { type: "string" }, "007", LONG_TEXT],
    ["utf8_view", { type: "string" }, "short", LONG_TEXT],
    ["binary", { type: "binary", kind: "id" }, "/wA=", ""],
    ["fixed_binary", { type: "binary", kind: "id" }, "YWI=", "//4="],
    ["nothing", { type: "string" }, null, null],
  ])("a column of %s has its declared type and exact values", async (name, field, first, last) => {
    const { schema, getColumns } = await readFile(getFixture("flat"));
    expect(schema.fields.find((each) => each.name === name)).toMatchObject(field);
    expect(getColumns()[name]).toEqual([first, null, last]);
  });

  test("nested values are JSON with exact leaves, and are ids", async () => {
    const { schema, getColumns } = await readFile(getFixture("nested"));
    expect(schema.fields[0]).toMatchObject({ type: "json", kind: "id" });
    expect(getColumns()).toEqual({
      list: ["[9007199254740993,null]", null, "[]"],
      fixed_list: ["[0.1,null]", null, "[null,2.0]"],
      views: ['["a"]', null, `["${LONG_TEXT}",null]`],
      struct: [
        '{"at":"1970-01-01T00:00:00.000000001","price":1.50}',
        null,
        '{"at":"1970-01-01T00:00:00","price":null}',
      ],
      map: ['{"1":true}', null, "{}"],
      tags: ['["b","a"]', null, '["b"]'],
      interval: ['{"months":1,"days":2,"nanoseconds":3}', null, '{"months":0,"days":0,"nanoseconds":-1}'],
      bins: ['{"left":5}', null, '{"left":0}'],
      codes: ["20", null, "20"],
    });
  });

  test("pandas' categoricals are categories, and its unnamed index is an id", async () => {
    const { schema, getColumns } = await readFile(getFixture("pandas"));
    expect(schema.fields.map(({ kind }) => kind)).toEqual([undefined, "category", undefined, "id"]);
    expect(getColumns()).toMatchObject({ price: ["1.5", null, "3.25"], size: ["large", null, "small"] });
  });

  test("an LZ4 block may refer to the previous block", async () => {
    expect((await readColumns(getFixture("pandas-blocks"))).cycle).toEqual(listOf(20_000, (row) => String(row % 7)));
  });

  test("an LZ4 frame may have a content size, checksums and uncompressed blocks", () => {
    const checksum = [0, 0, 0, 0];
    const header = [4, 34, 77, 24, 0x58, 0x40, 8, 0, 0, 0, 0, 0, 0, 0, 0];
    const blocks = [2, 0, 0, 0x80, 1, 2, ...checksum, 6, 0, 0, 0, 0x10, 3, 3, 0, 0x10, 9, ...checksum, 0, 0, 0, 0];
    expect([...decompressLz4Frame(Uint8Array.of(...header, ...blocks), 8)]).toEqual([1, 2, 3, 1, 2, 3, 1, 9]);
  });

  test.each(["uncompressed", "lz4", "zstd", "stream"])("Polars' %s output is read", async (variant) => {
    expect(await readColumns(getFixture(`polars-${variant}`))).toEqual({
      text: ["short", null, LONG_TEXT],
      city: ["Oslo", null, "Rome"],
      size: ["large", null, "small"],
      tags: [`["a","${LONG_TEXT}"]`, null, "[]"],
      at: ["2024-03-01T09:30:00", null, "1960-01-01T00:00:00"],
    });
  });

  test.each([
    [
      "duckdb",
      { total: ["9007199254740993"], price: ["19.99"], level: ["b"], due: ["infinity"], expiry: ["infinity"] },
    ],
    ["datasets", { text: ["hello", "win"], label: ["0", "1"] }],
    ["replaced", { level: ["a", "b", "c", "a"] }],
    ["delta", { level: ["a", "b", "c", "a"] }],
  ])("the fixture %s is read", async (name, expected) => {
    expect(await readColumns(getFixture(name))).toMatchObject(expected);
  });

  test("bytes at an odd offset are read, and are not changed", async () => {
    const bytes = concatenate([new Uint8Array(1), getFixture("flat")]).subarray(1);
    expect(await readColumns(bytes)).toEqual(await readColumns(getFixture("flat")));
    expect(bytes).toEqual(getFixture("flat"));
  });

  test("a large record batch is read in slices, and a repeated string is decoded once", async () => {
    const rowCount = 700_001;
    const columns = {
      x: Float64Array.from(range(rowCount)),
      flag: listOf(rowCount, (row) => (row % 5 === 0 ? null : row % 3 === 0)),
      word: listOf(rowCount, (row) => `word ${row % 3}`),
      list: listOf(rowCount, (row) => [row]),
    };
    const bytes = encodeColumns(columns, { word: flechette.utf8(), list: flechette.list(flechette.int32()) });
    let maxSliceLength = 0;
    const slice = (start, end) => {
      maxSliceLength = Math.max(maxSliceLength, end - start);
      return bytes.subarray(start, end);
    };
    const { batches } = await readFile(bytes, {
      ...fromBytes(bytes),
      open: async () => ({ size: bytes.length, slice }),
    });
    const batch = batches.at(-1);
    const firstRow = batch.getRowNumber(0) - 1;
    expect(listColumns(batch).map(listTexts)).toEqual([
      listOf(rowCount - firstRow, (row) => `${firstRow + row}.0`),
      columns.flag.slice(firstRow).map((flag) => (flag === null ? null : String(flag))),
      columns.word.slice(firstRow),
      columns.list.slice(firstRow).map((list) => JSON.stringify(list)),
    ]);
    expect(batch.getColumn(2).readCells().cells).toHaveLength(3);
    expect(maxSliceLength).toBeLessThan(200_000);
  });

  test("flechette's codec registry is left as it was", async () => {
    await readColumns(getFixture("pandas"));
    expect(flechette.getCompressionCodec(flechette.CompressionType.LZ4_FRAME)).toBeNull();
  });

  test.each(["Union", "RunEndEncoded", "ListView"])("the type %s is an error that names its column", (type) =>
    expectError(
      () => readFile(getFixture(`unsupported-${type}`)),
      "INVALID_FILE",
      new RegExp(`"x" .* type ${type}\\.`),
    ),
  );

  test.each(["delta", "replaced"])("the row count of %s is known before its rows are read", async (name) => {
    expect((await arrowFormat.open(fromBytes(getFixture(name)), {})).rowCount).toBe(4);
  });

  test("errors name the cause", async () => {
    await expectError(() => readColumns(getFixture("version-1")), "INVALID_FILE", /Feather version 1/);
    await expectError(() => readColumns(getFixture("pandas").slice(0, -20)), "INVALID_FILE", /truncated.*footer/);
    await expectError(() => readColumns(getFixture("datasets").slice(0, -20)), "INVALID_FILE", /past the end/);
    const bytes = encodeColumns({ word: ["ÿ"] }, { word: flechette.utf8() });
    bytes[bytes.findIndex((byte, index) => byte === 0xc3 && bytes[index + 1] === 0xbf)] = 0xff;
    await expectError(() => readColumns(bytes), "INVALID_FILE", /Column "word"/);
  });

  test("a mutated or truncated file gives a table or a RarefitError", async () => {
    const names = Object.keys(fixtures).filter((name) => name !== "pandas-blocks");
    const mutations = fc.array(fc.tuple(fc.noBias(fc.nat()), fc.oneof(fc.nat(255), fc.constantFrom(0, 1, 127, 255))), {
      maxLength: 6,
    });
    const property = fc.asyncProperty(
      fc.constantFrom(...names),
      mutations,
      fc.option(fc.nat(), { freq: 2 }),
      async (name, edits, length) => {
        const bytes = getFixture(name);
        for (const [position, byte] of edits) bytes[position % bytes.length] = byte;
        const input = length === null || edits.length > 1 ? bytes : bytes.subarray(0, length % bytes.length);
        const error = await readColumns(input).then(
          () => undefined,
          (thrown) => thrown,
        );
        expect(error instanceof RarefitError ? undefined : error).toBeUndefined();
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 1500 });
  });
});

describe("writing", () => {
  const names = Object.keys(fixtures).filter((name) => !/^(?:version-1|unsupported)/.test(name));
  const getTypes = ({ fields }) =>
    fields.map(({ native }) =>
      JSON.stringify(native, (key, value) => (key === "id" ? 0 : value instanceof Map ? [...value] : value)),
    );

  test.each(names)("%s keeps its types, metadata and values after takeBatch and concatBatches", async (name) => {
    const { schema, batches, getColumns } = await readFile(getFixture(name));
    const whole = concatBatches(batches);
    const copies = concatBatches([
      takeBatch(whole, Int32Array.of(whole.rowCount - 1)),
      takeBatch(whole, Int32Array.of(0)),
    ]);
    const output = await readFile(await writeFile(schema, [...batches, copies]));
    expect(getTypes(output.schema)).toEqual(getTypes(schema));
    expect(output.schema.native.schema.metadata).toEqual(schema.native.schema.metadata);
    const expected = Object.entries(getColumns()).map(([column, texts]) => [
      column,
      [...texts, texts.at(-1), texts[0]],
    ]);
    expect(output.getColumns()).toEqual(Object.fromEntries(expected));
    expect((await readFile(await writeFile(schema, []))).batches).toEqual([]);
  });

  test("NaN and null stay distinct, in lists too", async () => {
    const bytes = encodeColumns(
      { x: [NaN, null, -0], list: [[NaN], [null], null] },
      { x: flechette.float64(), list: flechette.list(flechette.float32()) },
    );
    const { schema, batches } = await readFile(bytes);
    const output = await writeFile(schema, [takeBatch(batches[0], Int32Array.of(2, 1, 0))]);
    expect(flechette.tableFromIPC(output).toColumns()).toEqual({ x: [-0, null, NaN], list: [null, [null], [NaN]] });
  });

  test("lists of numbers keep their values with and without nulls in one batch", async () => {
    const lists = [[1n, 2n ** 60n], [], [3n, null], null];
    const bytes = encodeColumns({ list: lists }, { list: flechette.list(flechette.int64()) }, { maxBatchRows: 2 });
    const { schema, batches } = await readFile(bytes);
    const output = await writeFile(schema, [batches[0], concatBatches(batches)]);
    const column = flechette.tableFromIPC(output, { useBigInt: true }).getChildAt(0);
    expect(Array.from(column, (list) => list && [...list])).toEqual([...lists.slice(0, 2), ...lists]);
  });

  test("a dictionary keeps its order and unused values, and may grow", async () => {
    const { schema, batches } = await readFile(getFixture("pandas"));
    const withNewLevel = createBatch(listColumns(batches[0]).with(1, toVector(["huge", "small", null])), 3);
    const column = apacheArrow.tableFromIPC(await writeFile(schema, [batches[0], withNewLevel])).getChild("size");
    expect([...column]).toEqual(["large", null, "small", "huge", "small", null]);
    expect([...column.data[0].dictionary]).toEqual(["small", "medium", "large", "huge"]);
  });

  test("a dictionary that outgrows its index type is an error", async () => {
    const { schema } = await readFile(getFixture("delta"));
    const batch = createBatch([toVector(listOf(200, String))], 200);
    await expectError(() => writeFile(schema, [batch]), "INVALID_OPTION", /"level".*128 distinct/);
  });

  test("computed values are rounded and clamped to the column's type, and appended columns get a type", async () => {
    const types = {
      count: flechette.uint8(),
      price: flechette.decimal(4, 2),
      time: flechette.timeSecond(),
      day: flechette.dateDay(),
    };
    const { schema } = await readFile(encodeColumns({ count: [1], price: [1], time: [1], day: [0] }, types));
    const values = [
      [-3, 2.6, 300],
      [0.29, -1.005001, 1e3],
      [-1, 0.5, 2],
      [-1, 86_400_001, NaN],
    ];
    const batch = createBatch(
      schema.fields.map((field, index) => new NumberVector(field, Float64Array.from(values[index]))),
      3,
    );
    const fields = [...schema.fields, { name: "origin", header: "origin", type: "string" }];
    expect(
      await readColumns(await writeFile({ ...schema, fields }, [appendColumns(batch, [toVector(["a", "b", null])])])),
    ).toEqual({
      count: ["0", "3", "255"],
      price: ["0.29", "-1.01", "99.99"],
      time: ["00:00:00", "12:00:00", "23:59:59"],
      day: ["1969-12-31", "1970-01-02", null],
      origin: ["a", "b", null],
    });
  });

  test("columns of another format keep their values, and an integer beyond int64 needs isUnsigned", async () => {
    const { schema, batches, getColumns } = await readFile(getFixture("flat"));
    const foreign = { ...schema, format: "parquet" };
    expect(await readColumns(await writeFile(foreign, batches))).toEqual(getColumns());
    const fields = schema.fields.with(3, { ...schema.fields[3], isUnsigned: false });
    await expectError(
      () => writeFile({ ...foreign, fields }, batches),
      "INVALID_OPTION",
      /"uint64".*18446744073709551615/,
    );
  });

  test("an unsigned integer above 2^63 passes to Parquet and back", async () => {
    const input = await readFile(encodeColumns({ hash: [2n ** 64n - 1n, null, 7n] }, { hash: flechette.uint64() }));
    const parquet = await parquetFormat.open(
      fromBytes(await writeFile(input.schema, input.batches, parquetFormat)),
      {},
    );
    const bytes = await writeFile(parquet.schema, await Array.fromAsync(parquet.readBatches()));
    expect([...apacheArrow.tableFromIPC(bytes).getChild("hash")]).toEqual([2n ** 64n - 1n, null, 7n]);
  });

  test.each([arrowFormat, parquetFormat])("infinite dates and timestamps stay infinite (%#)", async (format) => {
    const cells = ["infinity", "-infinity", null];
    const fields = nameFields([
      { header: "day", type: "date" },
      ...[3, 6].map((scale) => ({ header: "at", type: "timestamp", scale })),
    ]);
    const batch = createBatch(
      fields.map(() => toVector(cells)),
      cells.length,
    );
    const bytes = await writeFile({ format: "jsonl", fields, hasHeader: true }, [batch], format);
    const [output] = await Array.fromAsync((await format.open(fromBytes(bytes), {})).readBatches());
    expect(listColumns(output).map(listTexts)).toEqual([cells, cells, cells]);
  });

  test("any table is read back as it was written, and by apache-arrow", async () => {
    const row = fc.tuple(
      fc.option(fc.double({ noNaN: true })),
      fc.option(fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n })),
      fc.option(fc.string({ unit: "grapheme", maxLength: 80, size: "max" })),
      fc.option(fc.boolean()),
    );
    const fields = nameFields(["float64", "integer", "string", "boolean"].map((type) => ({ type, header: type })));
    const toCell = (value) => (typeof value === "bigint" ? { kind: "number", text: String(value) } : value);
    const property = fc.asyncProperty(
      fc.array(fc.array(row, { minLength: 1, maxLength: 20 }), { maxLength: 3 }),
      async (parts) => {
        const batches = parts.map((rows) =>
          createBatch(
            fields.map((field, index) =>
              index === 0
                ? new NumberVector(
                    field,
                    Float64Array.from(rows, ([x]) => x ?? NaN),
                  )
                : toVector(rows.map((cells) => toCell(cells[index]))),
            ),
            rows.length,
          ),
        );
        const bytes = await writeFile({ format: "jsonl", fields, hasHeader: true }, batches);
        expect(
          apacheArrow
            .tableFromIPC(bytes)
            .toArray()
            .map((each) => each.toArray()),
        ).toEqual(parts.flat());
        const expected = fields.map((_, index) => batches.flatMap((batch) => listTexts(batch.getColumn(index))));
        expect(Object.values(await readColumns(bytes))).toEqual(expected);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 100 });
  });
});
