import * as fc from "fast-check";
import { expect, test } from "vitest";
import { sum } from "../../../src/data/arrays.ts";
import { toJson, toText } from "../../../src/io/batch/cell.ts";
import { getNames } from "../../../src/io/batch/schema.ts";
import { NumberVector } from "../../../src/io/batch/vector.ts";
import { CHUNK_BYTES, fromBytes } from "../../../src/io/bytes/source.ts";
import { jsonFormat, jsonLinesFormat } from "../../../src/io/formats/json/index.ts";
import { expectError } from "../../support/expect.ts";
import { readMutations, readTable, writeTable } from "../../support/text-formats.ts";

const readJson = (text) => readTable(jsonFormat, text);
const convertToLines = async (text) => writeTable(jsonLinesFormat, await readJson(text));
const toRecords = ({ schema, rows }) =>
  rows.map((cells) =>
    Object.fromEntries(schema.fields.map(({ header }, column) => [header, JSON.parse(toJson(cells[column]))])),
  );

test.each([
  ["an array", "json", '[{"x":1,"y":"a"},{"y":"b"}]'],
  ["data", "json", '{"tags":[{"z":1}],"data":[{"x":1,"y":"a"},{"y":"b"}],"count":2}'],
  ["the only list of records", "json", '{"ids":[1],"rows":[\n{"x":1,"y":"a"},{"y":"b"}]}'],
  ["orient=split", "json", '{"data":[[1,"a","surplus"],[null,"b"]],"index":[0,1],"columns":["x","y"]}'],
  ["a fenced array", "json", '```json\n[\n  // first\n{"x":1,"y":"a"},{"x":NaN,"y":"b"}]\n```'],
  ["lines", "jsonl", '{"x":1,"y":"a"}\r\n\r\n{"y":"b"}\r\n'],
  ["lines that end in CR", "jsonl", '// prices\r{"x":1,"y":"a"}\r{"y":"b","x":null}'],
  ["indented records, as jq prints", "jsonl", '{\n "x": 1,\n "y": "a"\n}\n{\n "\\u0079": "b"\n}'],
])("records are found in %s", async (_, format, text) => {
  const table = await readJson(text);
  expect(table.schema.format).toBe(format);
  expect(await writeTable(jsonFormat, table)).toBe('[\n{"x":1,"y":"a"},\n{"x":null,"y":"b"}\n]\n');
});

test("a single record is a row, and a table without rows is an empty array", async () => {
  const { schema, rows } = await readJson('{"x":1,"tags":[1]}');
  expect([schema.format, rows]).toEqual(["jsonl", [[1, { kind: "json", text: "[1]" }]]]);
  expect(JSON.parse(await writeTable(jsonFormat, { schema, batches: [] }))).toEqual([]);
});

test("spellings, long numbers, nested values, mixed columns and the order of keys are kept", async () => {
  const lines = [
    '{"kind":"a","2024":1.0,"id":12345678901234567890,"more":{"b":[1e400],"7":"x \\"y\\""},"mixed":"12","__proto__":""}',
    '{"kind":"b","2024":2.50,"id":1,"more":"plain","mixed":12,"__proto__":null}',
    '{"kind":"NA","2024":-0,"id":1e-05,"more":null,"mixed":true,"__proto__":0.10000000000000001}\n',
  ].join("\n");
  const table = await readJson(lines);
  expect(table.schema.fields.map(({ type, kind }) => kind ?? type).join()).toBe("any,any,any,id,any,any");
  expect(table.schema.fields[3].type).toBe("json");
  expect(await convertToLines(await writeTable(jsonFormat, table))).toBe(lines);
});

test("a column of numbers may hold nulls and other cells", async () => {
  const lines = ["1.5", "null", "2.50", "-3", '"4"', "5", "6"].map((text) => `{"x":${text}}\n`).join("");
  expect(await convertToLines(lines)).toBe(lines);
});

test("NaN is null and Infinity a string, also in a nested value", async () => {
  expect(await convertToLines('{"a":-Infinity,"b":NaN,"c":[ NaN,\n// c\n-Infinity, Infinity, "NaN" ]}')).toBe(
    '{"a":"-Infinity","b":null,"c":[null,"-Infinity","Infinity","NaN"]}\n',
  );
});

test("null records and empty records are rows, and a repeated key has its last value", async () => {
  expect((await readJson('{"x":"a","x":1}\n{"x":null}\n{}\n')).rows).toEqual([[1], [null], [null]]);
});

test("numbers stored as text get a decimal mark", async () => {
  expect((await readJson('[{"x":"1,5"},{"x":"22,25"}]')).schema.fields[0].decimal.mark).toBe(",");
});

test("every number keeps its spelling, and the shortest spelling of a float is read as that float", async () => {
  const floats = await fc
    .sample(fc.noBias(fc.bigInt(10n ** 16n, 10n ** 17n)), 5000)
    .then((all) => all.map((digits, index) => Number(`${index % 2 ? "-" : ""}${digits}e-${10 + (index % 12)}`)));
  const { batches } = await readJson(JSON.stringify(floats.map((x) => ({ x }))));
  expect(batches[0].getColumn(0)).toBeInstanceOf(NumberVector);
  expect([...batches[0].getColumn(0).readNumbers().values]).toEqual(floats);

  const neighbours = floats.flatMap((x) => [x.toPrecision(16), x.toPrecision(17), `${String(x).slice(0, -1)}3`]);
  const texts = [...neighbours, "0.0000001", "0.000001", "-0.0", "9007199254740993", "0.49999999999999999"];
  const { rows } = await readJson(texts.map((text) => `{"x":${text}}\n`).join(""));
  expect(rows.map(([cell]) => toText(cell))).toEqual(texts);
});

test.each([jsonFormat, jsonLinesFormat])("any records survive reading and writing (%#)", async (format) => {
  const text = fc.string({ unit: "binary" });
  const record = fc.record({ a: text, b: fc.jsonValue(), c: fc.double({ noNaN: true, noDefaultInfinity: true }) });
  await fc.assert(
    fc.asyncProperty(fc.array(record, { minLength: 2 }), fc.nat(2), async (records, indent) => {
      const input = JSON.stringify(records, null, indent);
      expect(toRecords(await readJson(await writeTable(format, await readJson(input))))).toEqual(JSON.parse(input));
    }),
  );
});

test("records may cross chunks at any byte, and a key may first appear late", async () => {
  const tail = '"}\r\n// c\r\n{"a":"é\\u00e9","n":-1.5e3,"t":true}\r\n{"late":[null]}\r\n';
  for (let offset = 0; offset < tail.length; offset++) {
    const { schema, rows } = await readJson(`{"a":""}\n{"a":"${"x".repeat(CHUNK_BYTES - 15 - offset)}${tail}`);
    expect(getNames(schema)).toEqual(["a", "n", "t", "late"]);
    expect(rows.slice(2).map((cells) => cells.map(toText).join())).toEqual(["éé,-1.5e3,true,", ",,,[null]"]);
  }
});

test("a long array inside an object is read in batches", async () => {
  const records = Array.from({ length: 70_000 }, (_, row) => ({ row, text: `text ${row % 50_000}` }));
  const table = await readJson(JSON.stringify({ title: "x".repeat(3e6), data: records, next: null }));
  expect(JSON.stringify(toRecords(table))).toBe(JSON.stringify(records));
  const last = table.batches.at(-1);
  expect(last.getRowNumber(last.rowCount - 1)).toBe(70_000);
});

test("long arrays around the records do not shift offsets or line numbers", async () => {
  const list = `[${"1,\n".repeat(CHUNK_BYTES)}1]`;
  const text = `{"before":${list},"data":[${"[7],".repeat(CHUNK_BYTES / 2)}[8]],"after":${list},"columns":["x"]}`;
  const { schema, rows } = await readJson(text);
  expect([getNames(schema), rows.length, rows.at(-1)]).toEqual([["x"], CHUNK_BYTES / 2 + 1, [8]]);
  await expectError(
    () => readJson(`${text.slice(0, -1)}]`),
    "INVALID_FILE",
    new RegExp(`^Line ${2 * CHUNK_BYTES + 1} `),
  );
});

test("a document of empty records exceeds the cell limit", async () => {
  const [head, body, tail] = ['{"data":[{}', ",{}".repeat(1e5), "]}"].map((text) => new TextEncoder().encode(text));
  async function* read() {
    yield* [head, ...Array(1000).fill(body), tail];
  }
  await expectError(() => jsonFormat.open({ read }, {}), "INVALID_FILE", /100,000,000 cells/);
});

test("a file too large for the cache is scanned again, with the keys of its last record", async () => {
  const line = `${createWideRecord(10).replace('"9":0', '"9":7')}\n`;
  const bytes = new TextEncoder().encode(`${line.repeat(900_000)}{"9":8,"late":[1]}`);
  const reader = await jsonLinesFormat.open(fromBytes(bytes), {});
  let total = 0;
  for await (const batch of reader.readBatches()) total += sum(batch.getColumn(9).readNumbers().values);
  expect([total, reader.schema.fields[10].type]).toEqual([6_300_008, "json"]);
});

const createWideRecord = (count) =>
  JSON.stringify(Object.fromEntries(Array.from({ length: count }, (_, key) => [key, 0])));

test.each([
  ["a broken line", '{"a":1}\r\n\r\n{"a":}\n', /^Line 3 is not valid JSON: it has an unexpected "}"/],
  ["a broken first line", '{"a":01}\n{"a":1}\n', /^Line 1 is not valid JSON/],
  ["a late broken line", `${'{"a":[\n1]}\n'.repeat(200_000)}{"a":'b'}`, /^Line 400001 is not valid JSON/],
  ["a truncated line", '{"a":1}\n{"a":"b\n{"a":1}', /^Line 2 is not valid JSON: it is cut short/],
  ["a truncated array", '[{"a":1},{"a":2}', /^The file is not valid JSON: it is cut short/],
  ["a trailing comma", '[{"a":1},\n]', /^Line 2 is not valid JSON/],
  ["text after an array", '[{"a":1}] x', /unexpected "x"/],
  ["an empty array", "[]", /no records/],
  ["only a comment", "// a", /no records/],
  ["arrays as records", '[{"a":1},[],[]]', /^Record 2 is not an object/],
  ["a number", "5", /^Record 1 is not an object/],
  ["JSON by columns", '{"a":{"0":1},"kind":{"0":"x"}}', /orient="records"/],
  ["two lists", '{"train":[{"a":1}],"test":[{"a":1}]}', /2 lists of records, such as "train" and "test"/],
  ["deep nesting", `[{"a":${"[".repeat(1e6)}`, /nested deeper than the limit/],
  ["a wide record", `[${createWideRecord(100_001)}]`, /100,000 columns/],
  [
    "too many distinct keys",
    Array.from({ length: 100_001 }, (_, key) => `{"${key}":1}\n`).join(""),
    /limit is 100,000 columns/,
  ],
  ["too many cells", `[${createWideRecord(1000)}${",{}".repeat(100_000)}]`, /100,000,000 cells/],
  ["a long cell", `{"a":1}\n{"a":"${"x".repeat(10_000_001)}"}`, /^Row 2 has a cell longer/],
])("%s is an error", (_, text, message) => expectError(() => readJson(text), "INVALID_FILE", message));

test("a mutated array is read only if JSON.parse reads it, and to the same values", async () => {
  const valid = '[{"a":-10.5e+3,"b":"x\\u00e9\\n","c":[true,{"d":null}]}, {"a":0.25,"b":false,"c":{}}]';
  const results = await readMutations(jsonFormat, valid);
  for (const [text, table] of results.filter(([mutated]) => mutated.startsWith("[")))
    expect(toRecords(table)).toMatchObject(JSON.parse(text));
});

test.each(['{"columns":["a",1],"data":[[1,NaN],["b",[2]]]}', '// c\r{"a":-Infinity}\n```\n{"a":1,"b":{"c":"\\\\"}}\n'])(
  "a mutation of %j gives an error, or a table that is written as standard JSON",
  async (valid) => {
    for (const [, table] of await readMutations(jsonFormat, valid))
      expect(JSON.parse(await writeTable(jsonFormat, table))).toHaveLength(table.rows.length);
  },
);
