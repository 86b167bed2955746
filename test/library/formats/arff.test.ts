import * as fc from "fast-check";
import { expect, test } from "vitest";
import { toText } from "../../../src/io/batch/cell.ts";
import { arffFormat, keelFormat } from "../../../src/io/formats/arff/index.ts";
import { expectError } from "../../support/expect.ts";
import { createTable, readMutations, readTable, writeTable } from "../../support/text-formats.ts";

const createHeader = (...attributes) =>
  `@relation r\n${attributes.map((text) => `@attribute ${text}\n`).join("")}@data\n`;
const readArff = (text) => readTable(arffFormat, text);
const readLines = async (text) => (await readArff(text)).rows.map((cells) => cells.map(toText).join("|"));
const convert = async (text, format = arffFormat) => writeTable(format, await readArff(text));
const HEADER = createHeader("'the size' numeric", "grade {1, 2, 3}", "c {a, 'b c'}");

test("attributes have their declared types, and the last is the label", async () => {
  const header = createHeader("n REAL % m", "s string {0.5}", "d date yyyy-MM-dd", "t DATE", "c{1} {2}");
  const { schema, rows } = await readArff(`% a comment\r${header}-12345678901234567890,007,?,?,1\r\n.5,'',?,?,1`);
  expect(schema.fields.map(({ type, kind }) => kind ?? type)).toEqual([
    "any",
    "string",
    "date",
    "timestamp",
    "category",
  ]);
  expect([schema.format, schema.label]).toEqual(["arff", "c"]);
  expect(rows[0]).toEqual([{ kind: "number", text: "-12345678901234567890" }, "007", null, null, "1"]);
  expect(rows[1]).toEqual([0.5, "", null, null, "1"]);
  expect((await readArff(createHeader("class {a}", "x numeric"))).schema.label).toBe("class");
});

test("declared classes and a quoted question mark are values", async () => {
  const { rows } = await readArff(`${createHeader("c {hid,hId,NA,'?'}")}hid\nhId\nNA\n'?'\n?\n`);
  expect(rows.flat()).toEqual(["hid", "hId", "NA", "?", null]);
});

test.each([
  ["5 2 'b c'", "5|2|b c"],
  ['5\t2,,"b\\40c",', "5|2|b c"],
  ["5,2,a% why, it's so", "5|2|a"],
  ["5, 2, b c % why", "5|2|b c"],
  ["5,it's,50%", "5|it's|50%"],
  ["5,5%a,a", "5|5%a|a"],
  [",2,", "|2|"],
  ["<null>,?,'{1}'", "||{1}"],
  ["{}", "0|1|a"],
  ["{0 ?, 2 'b c'} % why", "|1|b c"],
  ["{0 5 1 3}", "5|3|a"],
])("the row %j is %s", async (line, expected) => {
  const { rows, notes } = await readArff(`${HEADER}${line}\n`);
  expect([rows[0].map(toText).join("|"), notes]).toEqual([expected, []]);
});

test.each(["5,1,a,{2}", "5 1 a { 0.5 } % why", "{0 5}, {1.0E-4}", "{0 5}{2}"])(
  "the weight in %j is ignored with a note",
  async (line) => {
    const { rows, notes } = await readArff(`${HEADER}${line}\n`);
    expect([rows, notes.map(({ code }) => code)]).toEqual([[[5, "1", "a"]], ["WEIGHTS_IGNORED"]]);
  },
);

test.each([
  ["{red green\tblue}", "{}", "{red, green, blue}"],
  ["{red green, blue}", "{}", "{red, green, blue}"],
  ["{'a b' 'c,d'} % {e}", "?", "{'a b', 'c,d'}"],
  ["{New York, Ulm}", "Ulm", "{'New York', Ulm}"],
  ["{5%, 10%}", "5%", "{'5%', '10%'}"],
])("the nominal list %s is split", async (list, line, expected) => {
  expect(await convert(`${createHeader(`c ${list}`)}${line}\n`)).toContain(`@attribute c ${expected}\n`);
});

test.each([
  ["", "2024-03-01T09:30:05", "2024-03-01T09:30:05"],
  ['"MM/dd/yyyy"', "03/01/2024", "2024-03-01"],
  ["dd/MM/yy", "03/01/69", "1969-01-03"],
  ["yyyyMMddHHmm", "202402290930", "202402290930"],
  ['"EEEE, d MMMM yyyy"', "'Friday, 15 March 2024'", "2024-03-15"],
  ['"dd-MMM-yyyy h:mm a"', "'01-Sep-2024 12:00 AM'", "2024-09-01T00:00:00"],
  ['"yyyy-MM-dd HH:mm:ss.SSS"', "'2024-03-01 00:00:00.005'", "2024-03-01T00:00:00.005"],
  ["yyyy.dd.MM", "2024.03.01", "2024.03.01"],
  ["\"yyyy-MM-dd'T'HH:mmXXX\"", "2024-03-01T09:30Z", "2024-03-01T09:30:00Z"],
  ["HH:mm", "09:30", "09:30"],
  ["yyyy-ww", "2024-09", "2024-09"],
])("the date pattern %j reads %s, and is written back", async (pattern, value, expected) => {
  const text = `${createHeader(`d date ${pattern}`.trim(), "c {a}")}${value},a\n?,a\n`;
  expect(await readLines(text)).toEqual([`${expected}|a`, "|a"]);
  expect(await convert(text)).toBe(text);
});

test.each([
  ["yyyy-MM-dd HH:mmZ", "2024-03-01 09:30-0130", "2024-03-01T11:00:00Z"],
  ["MM/dd/yyyy", "3/1/2024", "2024-03-01"],
  ["yyyy-MM-dd'T'HH:mm:ss", "2024-03-01", "2024-03-01T00:00:00"],
])("the date pattern %j also reads %s", async (pattern, value, expected) => {
  expect(await readLines(`${createHeader(`d date "${pattern}"`)}'${value}'\n`)).toEqual([expected]);
});

test("ARFF to ARFF keeps the declarations, their order and sparse rows", async () => {
  const header = createHeader("class {z, a}", "n integer", "r REAL", "s string");
  expect(await convert(`${header}{1 2,3 x}\n{0 a,2 1.5,3 x}\n`)).toBe(`${header}{0 z,1 2,3 x}\n{0 a,2 1.5,3 x}\n`);
});

test("KEEL has its label in @outputs, and attributes that @inputs omits are ids", async () => {
  const attributes = "@attribute c{p, n}\n@attribute k integer[0,9]\n@attribute x real [0, 1]\n";
  const text = `@relation r\n${attributes}@inputs x\n@outputs c\n@data\np, 3, .5\nn, 4, <null>\n`;
  const { schema } = await readArff(text);
  expect([schema.format, schema.label, schema.fields[1].kind]).toEqual(["keel", "c", "id"]);
  expect(await convert(text, keelFormat)).toBe(
    "@relation r\n@attribute k integer [3, 4]\n@attribute x real [0.5, 0.5]\n@attribute c {p, n}\n@inputs x\n@outputs c\n@data\n3, 0.5, p\n4, ?, n\n",
  );
  expect((await readArff(createHeader("x real[0, 1]"))).schema.format).toBe("keel");
});

test("columns of another format are declared by their types", async () => {
  const toDate = (text) => ({ kind: "date", text });
  const table = createTable({ day: "date", at: "timestamp", town: "string", note: "string", label: "integer" }, [
    [toDate("2024-03-01"), toDate("2024-03-01T09:30:00.250Z"), "Ulm", "a long note", 1],
    [null, null, "Ulm", "one more note", 0],
  ]);
  const text = await writeTable(arffFormat, table);
  expect(text).toContain(
    createHeader(
      'day date "yyyy-MM-dd"',
      "at date \"yyyy-MM-dd'T'HH:mm:ss.SSSX\"",
      "town {Ulm}",
      "note string",
      "label {1, 0}",
    ).slice(12),
  );
  expect((await readLines(text))[0]).toBe("2024-03-01|2024-03-01T09:30:00.250Z|Ulm|a long note|1");
});

test("KEEL cannot hold a comma", () => {
  const table = createTable({ x: "any", c: "string" }, [
    [1, "a"],
    ["b, c", "a"],
  ]);
  return expectError(() => writeTable(keelFormat, table), "INVALID_OPTION", /no commas.* "x" has "b, c" in row 2/);
});

test.each([
  ["a short row", `${HEADER}1,2\n`, /^Line 6 has 2 values, but there are 3 attributes/],
  ["a word among numbers", `${HEADER}x,2,a\n`, /"x" for "the size", which is declared as a number/],
  ["an open quote", `${HEADER}1,2,'a\n`, /quote that does not end/],
  ["a long cell", `${HEADER}1,2,'${"\\n".repeat(6e6)}'\n`, /^Line 6 has a cell longer/],
  ["an open sparse row", `${HEADER}{0 1\n`, /cut short/],
  ["a sparse index out of range", `${HEADER}{3 1}\n`, /"3 1", not an index below 3/],
  [
    "a day that does not exist",
    `${createHeader("d date MM/dd/yyyy")}02/30/2024\n`,
    /^Line 4 has "02\/30\/2024" for "d"/,
  ],
  ["a relational attribute", createHeader("bag relational"), /gives "bag" the type "relational"/],
  ["a header without @data", "@relation r\n@attribute x real\n", /no line @data/],
  ["too many cells", createHeader(...Array(10_000).fill("x real")) + "{}\n".repeat(10_001), /100,000,000 cells/],
])("%s is an error", (_, text, message) => expectError(() => readArff(text), "INVALID_FILE", message));

test.each([arffFormat, keelFormat])("any cells survive writing and reading (%#)", async (format) => {
  const texts = fc.oneof(fc.string({ unit: "binary" }), fc.stringMatching(/^[ ,'"%{}\\1a?\n]{0,6}$/));
  const text = texts.map((value) => (format === keelFormat ? value.replace(/[,\r\n]/g, "") : value));
  const number = fc.double({ noNaN: true }).map((value) => (Number.isSafeInteger(value) ? (value % 1e15) + 0 : value));
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(fc.option(number), fc.option(text), text), { minLength: 1 }), async (rows) => {
      const table = createTable({ x: "float64", "it's {a}": "string", c: "string" }, rows);
      expect((await readArff(await writeTable(format, table))).rows).toEqual(rows);
    }),
    { numRuns: 300 },
  );
});

test("a mutated file gives an error, or a table that can be written and read again", async () => {
  const header = createHeader("x real [0, 1]", "d date 'dd MMM yy h:mm a X'", "s string", "c {a,'b c'}");
  const valid = `${header}1.5,'01 Mar 24 9:30 PM Z',"\\t",a,{2}\n{0 ?,3 'b c'} % why\n`;
  for (const [, table] of await readMutations(arffFormat, valid))
    expect((await readArff(await writeTable(arffFormat, table))).rows).toHaveLength(table.rows.length);
});
