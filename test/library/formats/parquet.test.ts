import { tableFromIPC } from "@uwdata/flechette";
import * as fc from "fast-check";
import { parquetMetadata, parquetReadObjects, type SchemaElement } from "hyparquet";
import { parquetWriteBuffer } from "hyparquet-writer";
import { describe, expect, test } from "vitest";
import { concatenate, listOf, range } from "../../../src/data/arrays.ts";
import { RarefitError } from "../../../src/data/errors.ts";
import {
  appendColumns,
  concatBatches,
  createBatch,
  listColumns,
  type RowBatch,
  takeBatch,
} from "../../../src/io/batch/batch.ts";
import { type Cell, toText } from "../../../src/io/batch/cell.ts";
import { createNumberForm } from "../../../src/io/batch/number-form.ts";
import type { FieldType, Schema } from "../../../src/io/batch/schema.ts";
import { listCells, NumberVector, toVector } from "../../../src/io/batch/vector.ts";
import { fromBytes } from "../../../src/io/bytes/source.ts";
import type { OutputSchema } from "../../../src/io/formats/format.ts";
import { parquetFormat } from "../../../src/io/formats/parquet/index.ts";
import FILES from "../../fixtures/parquet.json" with { type: "json" };

type FixtureName = keyof typeof FILES;

const FIXTURE_NAMES = Object.keys(FILES) as FixtureName[];
const VALID_NAMES = FIXTURE_NAMES.filter((name) => !["invalid-utf8", "late-binary", "empty"].includes(name));
const loadFixture = (name: FixtureName) => Uint8Array.fromBase64(FILES[name]);

async function readFile(bytes: Uint8Array) {
  const { schema, readBatches } = await parquetFormat.open(fromBytes(bytes), {});
  const batches = await Array.fromAsync(readBatches());
  const listTexts = (index: number) =>
    batches.flatMap((batch) => listCells(batch.getColumn(index))).map((cell) => (cell === null ? null : toText(cell)));
  const texts = Object.fromEntries(schema.fields.map(({ name }, index) => [name, listTexts(index)]));
  return { schema, batches, texts };
}

async function writeFile(schema: OutputSchema, batches: readonly RowBatch[]): Promise<Uint8Array<ArrayBuffer>> {
  const writer = parquetFormat.createWriter(schema);
  const chunks = batches.flatMap((batch) => [...writer.write(batch)]);
  return concatenate([...chunks, ...(await writer.finish())]) as Uint8Array<ArrayBuffer>;
}

function createSchema(types: Record<string, FieldType>): Schema {
  const fields = Object.entries(types).map(([name, type]) => ({ ...type, name, header: name }));
  return { format: "jsonl", hasHeader: true, fields };
}

const reverseRows = (batch: RowBatch) => takeBatch(batch, range(batch.rowCount).toReversed());

describe("reading", () => {
  test.each([
    ["int8", "integer", "-128", "127"],
    ["uint32", "integer", "4294967295", "0"],
    ["int64", "integer", "-9223372036854775808", "9007199254740993"],
    ["uint64", "integer", "18446744073709551615", "7"],
    ["float16", "float32", "1.5", "-0.25"],
    ["float32", "float32", "0.1", "2.0"],
    ["boolean", "boolean", "true", "false"],
    ["string", "string", "\uFEFFKöln", ""],
    ["binary", "binary", "/wA=", "YWJj"],
    ["unannotated", "string", "abc", "Köln"],
    ["date", "date", "1969-12-31", "9999-12-31"],
    ["time", "duration", "00:00:00.001", "23:59:59.999"],
    ["micros", "timestamp", "1969-12-31T23:59:59.999999", "2024-01-16T10:13:20.123"],
    ["nanos", "timestamp", "2024-01-16T10:13:20.123456789Z", "1970-01-01T00:00:00Z"],
    ["uuid", "string", "00000000-0000-0000-0000-000000000005", "abababab-abab-abab-abab-abababababab"],
    ["json", "json", '{"a": 1e400}', '"x"'],
    ["null", "string", null, null],
    ["list", "json", "[[4611686018427387905,null],[],null]", "[]"],
    ["map", "json", '{"k":0.1,"j":null}', "{}"],
    ["struct", "json", '{"amount":1.50,"data":"/w=="}', '{"amount":null,"data":null}'],
  ])("the column %s has the type %s, and a row of nulls is a row", async (name, type, first, last) => {
    const { schema, texts } = await readFile(loadFixture("types"));
    const field = schema.fields.find((each) => each.name === name)!;
    expect([field.type, field.kind]).toEqual([type, type === "json" || type === "binary" ? "id" : undefined]);
    expect(texts[name]).toEqual([first, null, last]);
  });

  test.each(["decimal-bytes", "decimal-integers"] as const)("%s keeps every digit", async (name) => {
    const { texts, batches } = await readFile(loadFixture(name));
    expect(texts).toEqual({
      short: ["100.00", null, "-19.99"],
      medium: ["9999999999999999.99", null, "-0.05"],
      long: ["12345678901234567.89", null, "-0.10"],
    });
    expect([...batches[0].getColumn(0).readNumbers().values]).toEqual([100, NaN, -19.99]);
  });

  test.each<[string, Partial<SchemaElement>]>([
    ["converted", { converted_type: "DECIMAL", precision: 9, scale: 2 }],
    ["logical", { logical_type: { type: "DECIMAL", precision: 9, scale: 2 } }],
  ])("a BYTE_ARRAY decimal needs only the %s type", async (_, annotation) => {
    const element: SchemaElement = { name: "amount", type: "BYTE_ARRAY", repetition_type: "REQUIRED", ...annotation };
    const columnData = [
      {
        name: "amount",
        data: "converted_type" in annotation ? [1999n, -5n] : [Uint8Array.of(7, 207), Uint8Array.of(251)],
      },
    ];
    const input = await readFile(
      new Uint8Array(parquetWriteBuffer({ columnData, schema: [{ name: "root", num_children: 1 }, element] })),
    );
    const output = await readFile(await writeFile(input.schema, input.batches));
    expect([input.texts.amount, output.texts.amount]).toEqual([
      ["19.99", "-0.05"],
      ["19.99", "-0.05"],
    ]);
  });

  test.each(FIXTURE_NAMES.filter((name) => name.startsWith("rows-")))("%s has the expected rows", async (name) => {
    expect((await readFile(loadFixture(name))).texts).toEqual({
      id: listOf(40, (row) => (row % 7 === 3 ? null : String(row * row - 50))),
      ratio: listOf(40, (row) => (row % 5 === 1 ? null : String(row / 4 + 0.125))),
      name: listOf(40, (row) => (row % 6 === 2 ? null : `name-${row % 9}`)),
      flag: listOf(40, (row) => String(row % 3 === 0)),
      items: listOf(40, (row) => JSON.stringify([...range(row % 4)])),
    });
  });

  test("INT96 reaches beyond the range of 64-bit nanoseconds", async () => {
    const { texts } = await readFile(loadFixture("int96"));
    expect(texts.at).toEqual(["1969-12-31T23:59:59.999999", null, "9999-12-31T23:59:59.999999"]);
  });

  test("pandas' categories are strings, its timedelta is a duration, and its index is an id", async () => {
    const { schema, texts } = await readFile(loadFixture("pandas"));
    expect(schema.fields.map(({ type, kind }) => kind ?? type)).toEqual(["string", "duration", "id"]);
    expect(texts).toEqual({
      grade: ["high", "low"],
      elapsed: ["26:30:00", "-00:00:01"],
      __index_level_0__: ["5", "3"],
    });
  });

  test("DuckDB's interval, infinity, enum and variant are read", async () => {
    const { texts } = await readFile(loadFixture("duckdb"));
    expect(texts).toEqual({ span: ["P1M2DT3.5S"], until: ["infinity"], level: ["a"], payload: ['{"a":[1,2]}'] });
  });

  test("bytes that are not UTF-8 are base64 in an unannotated column, and an error in a STRING column", async () => {
    expect((await readFile(loadFixture("late-binary"))).texts.data).toEqual(["a", "/w=="]);
    await expect(readFile(loadFixture("invalid-utf8"))).rejects.toThrow(/Column "text" .* not valid UTF-8/);
  });

  test("a file without rows has fields and no batch, also after it is written", async () => {
    const { schema, batches } = await readFile(loadFixture("empty"));
    const output = await readFile(await writeFile(schema, batches));
    expect([batches, output.batches, output.texts]).toEqual([[], [], { short: [], medium: [], long: [] }]);
  });

  test("an Arrow schema with an invalid vector length is ignored", async () => {
    const { schema, batches, texts } = await readFile(loadFixture("rows-polars"));
    const [{ key, value }] = parquetMetadata(loadFixture("rows-polars")).key_value_metadata!;
    const message = Uint8Array.fromBase64(value!);
    const words = new Int32Array(message.buffer, 0, message.length >> 2);
    words[words.indexOf(schema.fields.length)] = 2 ** 30;
    const keyValues = [{ key, value: message.toBase64() }];
    const bytes = await writeFile({ ...schema, native: { ...(schema.native as object), keyValues } }, batches);
    expect((await readFile(bytes)).texts).toEqual(texts);
  });

  test("the row count is known before the rows are read", async () => {
    expect((await parquetFormat.open(fromBytes(loadFixture("rows-fallback")), {})).rowCount).toBe(40);
  });

  test("a truncated file is reported as such", async () => {
    await expect(readFile(loadFixture("types").slice(0, -20))).rejects.toThrow(/cut short/);
  });

  test("mutated files give a table or an INVALID_FILE error", async () => {
    const mutations = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 4 });
    const property = fc.asyncProperty(
      fc.constantFrom(...FIXTURE_NAMES),
      mutations,
      fc.option(fc.nat(), { freq: 2 }),
      async (name, changes, cutOffset) => {
        let bytes = loadFixture(name);
        for (const [offset, byte] of changes) bytes[offset % bytes.length] = byte;
        // Removing one byte keeps the footer's magic number, so the parser gets further than with a truncated file.
        if (cutOffset !== null) bytes = bytes.filter((_, offset) => offset !== cutOffset % bytes.length);
        const error: unknown = await readFile(bytes).then(
          () => undefined,
          (reason: unknown) => reason,
        );
        expect(error instanceof RarefitError ? error.code : error).toBeOneOf([undefined, "INVALID_FILE"]);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});

describe("Parquet to Parquet", () => {
  test.each(VALID_NAMES)("%s keeps its schema, metadata and rows when rows are selected", async (name) => {
    const input = await readFile(loadFixture(name));
    const bytes = await writeFile(input.schema, [
      reverseRows(concatBatches(input.batches.map(reverseRows).toReversed())),
    ]);
    const [expected, actual] = [parquetMetadata(loadFixture(name)), parquetMetadata(bytes)];
    expect(actual.schema.slice(1)).toEqual(expected.schema.slice(1));
    expect(actual.key_value_metadata).toEqual(expected.key_value_metadata);
    expect((await readFile(bytes)).texts).toEqual(input.texts);
  });

  test("NaN, null and -0 stay distinct, and JSON keeps its line breaks", async () => {
    const { schema, batches } = await readFile(loadFixture("types"));
    const { buffer: file } = await writeFile(schema, batches.map(reverseRows));
    const parsers = { jsonFromBytes: (bytes: Uint8Array) => new TextDecoder().decode(bytes) };
    expect(await parquetReadObjects({ file, columns: ["float64", "json"], parsers })).toEqual([
      { float64: -0, json: '"x"' },
      { float64: null, json: null },
      { float64: NaN, json: '{"a":\n1e400}' },
    ]);
  });

  test("nested cells from several batches, and a batch of nulls, are written", async () => {
    const { schema, batches } = await readFile(loadFixture("types"));
    const [first, nulls, last] = listOf(3, (row) => takeBatch(batches[0], Int32Array.of(row)));
    const { texts } = await readFile(await writeFile(schema, [nulls, concatBatches([nulls, last, first, nulls])]));
    expect(texts.map).toEqual([null, null, "{}", '{"k":0.1,"j":null}', null]);
  });

  test.each(["rows-polars", "rows-fallback", "rows-brotli"] as const)(
    "%s is copied without encoding if all rows are kept",
    async (name) => {
      const { schema, batches, texts } = await readFile(loadFixture(name));
      const fields = [...schema.fields, ...createSchema({ score: { type: "float64" } }).fields];
      const output = [...batches, takeBatch(batches[0], Int32Array.of(0))].map((batch) =>
        appendColumns(batch, [toVector(listOf(batch.rowCount, () => 0.5))]),
      );
      const bytes = await writeFile({ ...schema, fields, keepsAllRows: true }, output);
      const firstChunkEnd =
        4 + Number(parquetMetadata(bytes).row_groups[0].columns[0].meta_data!.total_compressed_size);
      expect(bytes.slice(0, firstChunkEnd)).toEqual(loadFixture(name).slice(0, firstChunkEnd));
      const expected = Object.entries(texts).map(([key, column]) => [key, [...column, column[0]]]);
      expect((await readFile(bytes)).texts).toEqual({
        ...Object.fromEntries(expected),
        score: listOf(41, () => "0.5"),
      });
    },
  );

  test.each([
    [true, { min_value: "name-0", max_value: "name-8" }],
    [false, undefined],
  ])("numbers have statistics, and strings if they are copied (keepsAllRows: %s)", async (keepsAllRows, expected) => {
    const { schema, batches } = await readFile(loadFixture("rows-duckdb"));
    const [{ columns }] = parquetMetadata(await writeFile({ ...schema, keepsAllRows }, batches)).row_groups;
    const [id, ratio, name] = columns.map((column) => column.meta_data!.statistics);
    expect(id).toMatchObject({ min_value: -50n, max_value: 1471n, null_count: 6n });
    expect(ratio).toMatchObject({ min_value: 0.125, max_value: 9.875 });
    expect(name && { min_value: name.min_value, max_value: name.max_value }).toEqual(expected);
  });

  test("appended columns are added to the Arrow schema, and pandas' metadata is kept", async () => {
    const { schema } = await readFile(loadFixture("pandas"));
    const fields = [...schema.fields, ...createSchema({ prediction: { type: "string" } }).fields];
    const [pandas, arrow] = parquetMetadata(await writeFile({ ...schema, fields }, [])).key_value_metadata!;
    const { names } = tableFromIPC(Uint8Array.fromBase64(arrow.value!));
    expect([pandas.key, names]).toEqual(["pandas", ["grade", "elapsed", "__index_level_0__", "prediction"]]);
  });

  test("a categorical column keeps the order of its levels, unused ones included", async () => {
    const { schema, batches } = await readFile(loadFixture("pandas"));
    const bytes = await writeFile(schema, [takeBatch(batches[0], Int32Array.of(0))]);
    expect(new TextDecoder().decode(bytes.subarray(0, 60))).toMatch(/low.*medium.*high/s);
  });

  test("computed values are rounded and clamped to the type, and a REQUIRED float column holds NaN", async () => {
    const { schema } = await readFile(loadFixture("required"));
    const [small, ratio] = schema.fields;
    const columns = [
      new NumberVector(small, Float64Array.of(-3, 6.6, 300)),
      new NumberVector(ratio, Float64Array.of(0.126, NaN, 1), { form: createNumberForm(".", 2) }),
    ];
    const { buffer: file } = await writeFile(schema, [createBatch(columns, 3)]);
    expect(await parquetReadObjects({ file })).toEqual([
      { small: 0, ratio: 0.13 },
      { small: 7, ratio: NaN },
      { small: 255, ratio: 1 },
    ]);
    await expect(writeFile(schema, [createBatch([toVector([null]), toVector([1])], 1)])).rejects.toThrow(
      /"small" .* REQUIRED/,
    );
  });
});

describe("other formats to Parquet", () => {
  const toLiteral =
    (kind: "number" | "date" | "duration" | "json" | "binary") =>
    (text: string): Cell => ({ kind, text });
  const isoTimes = fc
    .date({ min: new Date("1700-01-01"), max: new Date("2200-01-01"), noInvalidDate: true })
    .map((date) => date.toISOString());
  const createDecimals = (digitCount: number) =>
    fc
      .bigInt(1n - 10n ** BigInt(digitCount), 10n ** BigInt(digitCount) - 1n)
      .map((whole) => toLiteral("number")(`${whole}.05`));
  const COLUMNS: Record<string, [FieldType, fc.Arbitrary<Cell>]> = {
    integer: [
      { type: "integer" },
      fc
        .bigInt(-(2n ** 63n), 2n ** 63n - 1n)
        .map(String)
        .map(toLiteral("number")),
    ],
    count: [{ type: "integer" }, fc.integer({ min: -2, max: 2 })],
    float: [{ type: "float64" }, fc.double({ noNaN: true }).filter((value) => !Number.isInteger(value))],
    short: [{ type: "decimal", precision: 18, scale: 2 }, createDecimals(16)],
    long: [{ type: "decimal", precision: 38, scale: 2 }, createDecimals(36)],
    date: [{ type: "date" }, isoTimes.map((text) => toLiteral("date")(text.slice(0, 10)))],
    timestamp: [
      { type: "timestamp", scale: 9, isUtc: true },
      isoTimes.map((text) => toLiteral("date")(text.replace("Z", "000001Z"))),
    ],
    duration: [
      { type: "duration", scale: 3 },
      fc.integer({ min: 10, max: 99_999 }).map((hours) => toLiteral("duration")(`${hours}:30:00.250`)),
    ],
    boolean: [{ type: "boolean" }, fc.boolean()],
    string: [{ type: "string" }, fc.string({ unit: "binary" })],
    json: [{ type: "json" }, fc.json().map(toLiteral("json"))],
    binary: [
      { type: "binary" },
      fc.uint8Array().map((bytes) => toLiteral("binary")(Uint8Array.of(255, ...bytes).toBase64())),
    ],
  };
  const schema = createSchema(Object.fromEntries(Object.entries(COLUMNS).map(([name, [type]]) => [name, type])));

  test("each type has its documented storage", async () => {
    const elements = parquetMetadata(await writeFile(schema, [])).schema.slice(1);
    expect(
      elements.map(({ type, logical_type, converted_type }) => logical_type?.type ?? converted_type ?? type).join(" "),
    ).toBe("INT64 INT64 DOUBLE DECIMAL DECIMAL DATE TIMESTAMP INT64 BOOLEAN UTF8 JSON BYTE_ARRAY");
  });

  test("any cells are read back as they were written", async () => {
    const row = fc.tuple(...Object.values(COLUMNS).map(([, cell]) => fc.option(cell)));
    const property = fc.asyncProperty(
      fc.array(fc.array(row, { minLength: 1 }), { maxLength: 4 }),
      async (rowsByBatch) => {
        const batches = rowsByBatch.map((rows) =>
          createBatch(
            schema.fields.map((_, index) => toVector(rows.map((cells) => cells[index]))),
            rows.length,
          ),
        );
        const { texts } = await readFile(await writeFile(schema, batches));
        const expected = schema.fields.map((_, index) =>
          rowsByBatch.flat().map((cells) => (cells[index] === null ? null : toText(cells[index]))),
        );
        expect(Object.values(texts)).toEqual(expected);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 100 });
  });

  test("an integer beyond INT64 is an error that names its column", async () => {
    const batch = createBatch([toVector([toLiteral("number")("18446744073709551615")])], 1);
    await expect(writeFile(createSchema({ hash: { type: "integer" } }), [batch])).rejects.toThrow(/"hash" cannot hold/);
  });

  test("a long table has several row groups and batches, and only columns with duplicates have a dictionary", async () => {
    const [rowCount, type] = [300_000, { type: "float64" } as const];
    const arrays = [
      new Float64Array(rowCount).map((_, row) => Math.sin(row)),
      new Float64Array(rowCount).map((_, row) => (row % 9 === 0 ? NaN : row % 1000)),
    ];
    const batches = listOf(30, (index) =>
      createBatch(
        arrays.map((values) => new NumberVector(type, values.subarray(1e4 * index, 1e4 * index + 1e4))),
        1e4,
      ),
    );
    const bytes = await writeFile(createSchema({ distinct: type, repeated: type }), batches);
    const groups = parquetMetadata(bytes).row_groups;
    expect(
      groups.map(({ columns }) => columns.map((column) => column.meta_data!.encodings.includes("RLE_DICTIONARY"))),
    ).toEqual([
      [false, true],
      [false, true],
    ]);
    const output = await Array.fromAsync((await parquetFormat.open(fromBytes(bytes), {})).readBatches());
    const columns = listColumns(concatBatches(output)).map((vector) => vector.readNumbers().values);
    expect(output.length).toBeGreaterThan(groups.length);
    expect(columns.map((values, index) => values.every((value, row) => Object.is(value, arrays[index][row])))).toEqual([
      true,
      true,
    ]);
  });
});
