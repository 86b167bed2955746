import * as fc from "fast-check";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { expect, test } from "vitest";
import { randomOverSampler, smote, toRecords, toRows } from "../../src/index.ts";
import { readLabelledFile, writeResampledFile } from "../../src/io/index.ts";
import FILES from "../fixtures/files.json" with { type: "json" };
import { codesOf, times } from "../support/data.ts";
import { expectError } from "../support/expect.ts";

const bytesOf = (content) => (typeof content === "string" ? new TextEncoder().encode(content) : content);
const textOf = (bytes) => new TextDecoder().decode(bytes);
const fixture = (name) => Uint8Array.fromBase64(FILES[name]);
const read = (content, options = {}) => readLabelledFile(bytesOf(content), { label: "kind", ...options });
const rowsOf = ({ X }) => toRecords(X).map(Object.values);
const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

/** Writes the file again in each named format in turn, with no row added. */
async function converted(content, names, options = {}) {
  let bytes = content;
  for (const name of names) {
    const file = await read(bytes, options);
    const same = await randomOverSampler({ strategy: { counts: {} } }).resample(file.X, file.y);
    bytes = await writeResampledFile(file, same, { name });
  }
  return bytes;
}

const CSV =
  'price,town,kind\n1200.5,"Bonn am Rhein",ok\n2.25,Köln,ok\n,Bonn,ok\n4,Ulm,ok\n5.5,Ulm,fraud\n6.75,Ulm,fraud\n';

test.each(["a.tsv", "a.xlsx", "a.json", "a.jsonl", "a.parquet", "a.arff", "a.dat", "a.csv.gz", "a.XLSX.gz"])(
  "a table written as %s reads the same, without its name",
  async (name) => {
    const [before, after] = [await read(CSV), await read(await converted(CSV, [name]))];
    expect([after.X, after.y, after.notes]).toEqual([before.X, before.y, []]);
  },
);

test.each(Object.keys(FILES).filter((name) => name.startsWith("pandas")))("%s keeps its cells' types", async (name) => {
  expect(JSON.parse(textOf(await converted(fixture(name), ["a.json"])))).toEqual([
    { price: 1.5, code: "007", kind: "ok" },
    { price: null, code: "12", kind: "ok" },
    { price: 3.25, code: null, kind: "fraud" },
  ]);
});

test("pyarrow's types keep every digit, also through Parquet again", async () => {
  const lines = [
    '{"big":9223372036854775807,"long":12345678901234567890,"money":-0.05,"single":0.1,"day":"2024-01-16","at":"2024-01-16T10:13:20.123456789Z","flag":true,"tags":["a","b"],"kind":"ok"}',
    '{"big":null,"long":-5,"money":12.30,"single":2.0,"day":null,"at":"1970-01-01T00:00:00Z","flag":null,"tags":[],"kind":"fraud"}\n',
  ];
  expect(textOf(await converted(fixture("types.parquet"), ["a.parquet", "a.jsonl"]))).toBe(lines.join("\n"));
});

test("JSON comes back as written: long numbers, nested values, mixed columns and the order of keys", async () => {
  const lines = [
    '{"kind":"a","2024":1.0,"id":12345678901234567890,"more":{"b":[1e400],"7":"x"},"mixed":"12","__proto__":""}',
    '{"kind":"b","2024":2.50,"id":1,"more":"plain","mixed":12,"__proto__":null}\n',
  ].join("\n");
  expect(textOf(await converted(lines, ["a.json", "a.jsonl"]))).toBe(lines);
  expect(codesOf(await read(lines))).toEqual(["NESTED_COLUMNS"]);
  expect(rowsOf(await read('{"data":[{"x":NaN,"kind":"a"},{"kind":"b"},{"x":1,"kind":"b"}]}'))).toEqual([
    [null],
    [null],
    [1],
  ]);
});

test.each(["a.xlsx", "a.parquet", "a.arff", "a.json"])("any text survives %s", async (name) => {
  const awkward = [
    "=1+1",
    "007",
    "12",
    "true",
    " a\r\nb ",
    "_x0041_",
    "_x0041\u0001_x005F_x0041_",
    "\u0001\uFFFD",
    "?",
    "it's, 5 % \\",
    "__proto__",
    "constructor",
    "{1}",
  ];
  const drawn = await fc.sample(fc.string({ unit: "binary", minLength: 1 }), { seed: 1, numRuns: 100 });
  const marks = await fc.sample(fc.stringMatching(/^[ ,'"%{}\\1a\n]{1,8}$/), { seed: 1, numRuns: 200 });
  const lines = jsonLines([...awkward, ...drawn, ...marks].map((text, row) => ({ text, kind: "ab"[row % 2] })));
  expect(textOf(await converted(lines, [name, "a.jsonl"]))).toBe(lines);
});

test("CSV's columns get the type that all their cells fit", async () => {
  const csv = "n;zip;day;fee;ok;kind\n1.200,5;007;2024-01-16;5 €;TRUE;a\nNA;12;;6 €;false;b\n";
  expect(JSON.parse(textOf(await converted(csv, ["a.xlsx", "a.json"])))).toEqual([
    { n: 1200.5, zip: "007", day: "2024-01-16", fee: "5 €", ok: true, kind: "a" },
    { n: null, zip: "12", day: null, fee: "6 €", ok: false, kind: "b" },
  ]);
});

test("synthetic cells have their column's type", async () => {
  const records = times(9, (row) => ({ x: row + 0.5, digits: String(10 + row), kind: row < 6 ? "1" : "2" }));
  const file = await read(jsonLines(records));
  const bytes = await writeResampledFile(file, await smote().resample(file.X, file.y), {
    name: "a.json",
    origin: true,
  });
  expect(JSON.parse(textOf(bytes)).at(-1)).toMatchObject({
    x: expect.any(Number),
    digits: expect.stringMatching(/^1[678]$/),
    kind: "2",
    origin_source: expect.any(Number),
  });
});

test("a workbook's table is found below its title, with merged cells filled and the sheet named", async () => {
  const file = await read(fixture("report.xlsx"));
  expect(file.y).toEqual(["ok", "ok", "fraud"]);
  expect(rowsOf(file)).toEqual([
    [new Date("2024-01-16T10:20Z"), 1.5],
    [new Date("2024-01-17"), 2],
    [new Date("2024-01-18T00:07Z"), null],
  ]);
  expect(codesOf(file)).toEqual(["SHEET_CHOSEN", "UNCOMPUTED_FORMULAS", "MERGED_CELLS", "TITLE_SKIPPED"]);
  await expectError(() => read(fixture("report.xlsx"), { sheet: "Cases & fes" }), "INVALID_OPTION", /Did you mean/);
});

function editedReport(from, to) {
  const parts = unzipSync(fixture("report.xlsx"));
  const path = "xl/worksheets/sheet2.xml";
  return zipSync({ ...parts, [path]: strToU8(strFromU8(parts[path]).replace(from, to)) });
}

test("a formula is read as its saved result", async () => {
  const file = await read(editedReport(/<\/f><v ?(?:\/>|><\/v>)/, "</f><v>3.5</v>"), { sheet: "2" });
  expect([rowsOf(file)[2][1], codesOf(file)]).toEqual([3.5, ["MERGED_CELLS", "TITLE_SKIPPED"]]);
});

test("numbers stored as text may have decimal commas, also beside real fractions", async () => {
  expect(rowsOf(await read('// prices\r{"x":"1,5","kind":"a"}\r{"x":"2","kind":"b"}'))).toEqual([[1.5], [2]]);
  expect(rowsOf(await read('[{"x":"1,5","y":0.5,"kind":"a"}]'))).toEqual([[1.5, 0.5]]);
});

test("added rows are still recognised when a file with no header gains one", async () => {
  const file = await read("1,a\n2,a\n3,b\n", { label: "2" });
  const resampled = await randomOverSampler().resample(file.X, file.y);
  const bytes = await writeResampledFile(file, resampled, { name: "a.parquet", origin: true });
  await expectError(() => read(bytes, { label: "2" }), "LEAK", /origin columns/);
});

const ARFF =
  "% a comment\n@RELATION r\n@attribute 'the size' numeric\n@attribute grade {1, 2, 3}\n@attribute c {a,'b c'}\n@data\n";

test("ARFF names its label, declares categories, and may be sparse", async () => {
  const dense = await readLabelledFile(bytesOf(`${ARFF}0,1,a\n?, 2, 'b c' % why\n`));
  const sparse = await readLabelledFile(bytesOf(`${ARFF}{}\n{0 ?, 1 2, 2 'b c'}\n`));
  expect([rowsOf(dense), dense.y]).toEqual([
    [
      [0, "1"],
      [null, "2"],
    ],
    ["a", "b c"],
  ]);
  expect([sparse.X, sparse.y]).toEqual([dense.X, dense.y]);
  expect(textOf(await converted(`${ARFF}{}\n{0 5,2 'b c'}\n`, ["a.arff"], { label: "c" }))).toMatch(
    /grade \{1, 2, 3\}[^]*@data\n\{1 1,2 a\}\n\{0 5,1 1,2 'b c'\}\n$/,
  );
});

test("KEEL's @outputs is the label", async () => {
  const keel =
    "@relation r\n@attribute c{p, n}\n@attribute x real[0, 1]\n@inputs x\n@outputs c\n@data\np, .5\nn, <null>\n";
  const file = await readLabelledFile(bytesOf(keel));
  expect([rowsOf(file), file.y]).toEqual([
    [[0.5], [null]],
    ["p", "n"],
  ]);
});

test("LIBSVM is read as a sparse matrix, and converts both ways", async () => {
  const { X, y } = await readLabelledFile(fixture("scikit-learn.libsvm"));
  expect([X.kind, toRows(X), y]).toEqual([
    "sparse",
    [
      [1.5, 0, 2],
      [0, 0, 0],
    ],
    ["1", "-1"],
  ]);
  const options = { label: "label" };
  expect(textOf(await converted("+1 1:.5 3:2\n-1 2:1\n", ["a.csv"], options))).toBe(
    "label,f1,f2,f3\n1,0.5,0,2\n-1,0,1,0\n",
  );
  expect(textOf(await converted("a,label,b\n0,1,2\n3,0,0\n", ["a.svm"], options))).toBe("1 2:2\n0 1:3\n");
});

test.each(["a.xlsx", "a.parquet", "a.json", "a.csv.gz"])("%s, cut short, says so", async (name) => {
  const bytes = await converted(CSV, [name]);
  await expectError(() => read(bytes.slice(0, -20)), "INVALID_FILE", /cut short/);
});

test.each([
  ["an .xls", Uint8Array.of(0xd0, 0xcf, 0x11, 0xe0, 0), /old Excel/],
  ["a PDF", "%PDF-1.7\n", /a PDF/],
  ["a zip", zipSync({ "a.csv": strToU8(CSV) }), /zip archive that holds "a.csv"/],
  ["a web page", "<!DOCTYPE html><p>a,b", /web page/],
  ["a broken JSON line", '{"a":1}\n{"a":}\n', /Line 2 is not valid JSON/],
  ["JSON by columns", '{"a":{"0":1},"kind":{"0":"x"}}', /orient="records"/],
  ["a short ARFF row", `${ARFF}1,2\n`, /Line 7 has 2 values/],
  ["falling LIBSVM indices", "1 1:1 2:1\n0 3:1 2:1\n", /Line 2 has index 2 after 3/],
  [
    "a stray cell far off",
    editedReport("</sheetData>", '<row r="99999"><c r="XFD99999"><v>1</v></c></row>$&'),
    /limit/,
  ],
  ["a huge cell", `a,kind\n1,x\n${"x".repeat(10_000_001)},y\n`, /Line 3 has a cell longer/],
])("%s is refused by name", (_, content, message) => expectError(() => read(content), "INVALID_FILE", message));

test.each([
  ["a.libsvm", "x,kind\nword,1\nword,0\n", /only numbers, but column "x" has "word" in row 1/],
  ["a.dat", 'x,kind\n"a, b",1\nc,0\n', /KEEL holds no commas/],
  ["a.xlsx", `x,kind\n${"x".repeat(32_768)},1\nc,0\n`, /32,767 characters/],
])("%s refuses what it cannot hold", (name, csv, message) =>
  expectError(() => converted(csv, [name], { header: true }), "INVALID_OPTION", message),
);
