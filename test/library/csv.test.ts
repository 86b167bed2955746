import { expect, test } from "vitest";
import { randomOverSampler, randomUnderSampler, smote, toRecords } from "../../src/index.ts";
import { readLabelledCsv, readMultiLabelCsv, writeResampledCsv } from "../../src/io/index.ts";
import { codesOf, times } from "../support/data.ts";
import { expectError } from "../support/expect.ts";

const CLEAN = "price,town,kind\n1200.5,Bonn,ok\n2.25,Köln,ok\n,Bonn,ok\n4,Ulm,ok\n5.5,Ulm,fraud\n6.75,Ulm,fraud\n";
const SEMICOLONS = CLEAN.replaceAll(",", ";").replaceAll(".", ",");

const fileOf = (cells) => `x,kind\n${cells.map((cell) => `"${cell}",a\n`).join("")}`;

function read(text, options = {}) {
  const { X, y } = readLabelledCsv(text, { label: "kind", ...options });
  return { rows: toRecords(X).map(Object.values), y };
}

async function resampled(text, sampler, options = {}, origin = false) {
  const file = readLabelledCsv(text, { label: "kind", ...options });
  return [...writeResampledCsv(file, await sampler.resample(file.X, file.y), { origin })].join("");
}

test("a clean file is read by column kind", () => {
  expect(read(CLEAN).rows.slice(1, 3)).toEqual([
    [2.25, "Köln"],
    [null, "Bonn"],
  ]);
});

test.each([
  ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
  ["CR", CLEAN.replaceAll("\n", "\r")],
  ["mixed line ends", CLEAN.replace("\n", "\r\n")],
  ["a byte-order mark and no last line end", `\uFEFF${CLEAN.trim()}`],
  ["tabs", CLEAN.replaceAll(",", "\t")],
  ["semicolons and decimal commas", SEMICOLONS],
  ["points between thousands", SEMICOLONS.replace("1200", "1.200")],
  ["currency and commas between thousands", CLEAN.replace("1200.5", '"$1,200.50"')],
  ["spaces after commas", CLEAN.replaceAll(",", ", ")],
  ["every cell quoted", CLEAN.replace(/[^,\n]+/g, '"$&"')],
  ["a title and empty rows", `Report of May,,\n\n${CLEAN.replace("\n4", "\n,,\n4")}\n\n`],
  ["Excel's sep line", `sep=;\n${SEMICOLONS}`],
  ["a repeated header", CLEAN.replace("\n4", "\nprice,town,kind\n4")],
  ["NA for a missing number", CLEAN.replace("\n,", "\nNA,")],
  ["a group row above the header", `Details,,Values\n${CLEAN}`],
  ["a row of totals", `${CLEAN}Total,,\n,,\n`],
  ["a Markdown fence", `\`\`\`csv\n${CLEAN}\`\`\`\n`],
  ["spaces before quoted cells", CLEAN.replace(/,(\w*[^,\n]*)/g, ', "$1"')],
  ["full-width digits and letters", CLEAN.replace("2.25", "２．２５").replace("ok", "ｏｋ")],
  ["a full stop after a label", CLEAN.replace("ok", "ok.")],
  ["labels in other case and spacing", CLEAN.replace("Ulm,ok", "Ulm, OK ").replace("kind", "Kind ")],
])("a file with %s gives the clean file's result", (_, text) => {
  expect(read(text)).toEqual(read(CLEAN));
});

test.each(["sep=,", "Report of May,"])("%s above two columns is not the header", (title) => {
  expect(read(`${title}\nbody,kind\nhi,a\nbye,b\n`)).toEqual({ rows: [["hi"], ["bye"]], y: ["a", "b"] });
});

test("a last row that starts with Total is data if others do too", () => {
  expect(read("group,kind\nTotal,0\nMen,1\nTotal,1\n").y).toEqual(["0", "1", "1"]);
});

test("brackets and a trailing minus make a number negative", () => {
  expect(read(fileOf(["(1.5)", "2.5-", "($1,200.50)", "3"])).rows.flat()).toEqual([-1.5, -2.5, -1200.5, 3]);
});

test("failed formulas among numbers are refused however many, and many words get a note", async () => {
  const numbers = times(30, String);
  await expectError(() => read(fileOf([...numbers, "#DIV/0!", "inf", "inf"])), "INVALID_FILE", /Line 32 has "#DIV/);
  const file = readLabelledCsv(fileOf([...numbers, "unknown", "unknown"]), { label: "kind" });
  expect(codesOf(file)).toEqual(["MIXED_COLUMN"]);
});

test.each([
  ["2024/01/16", "2024/02/03"],
  ["16/01/2024", "03/02/2024"],
  ["1/16/2024", "2/3/2024"],
  ["1/16/24", "2/3/24"],
  ["16.01.2024", "3.2.2024"],
  ["16 Jan 2024", "03-Feb-24"],
  ["January 16, 2024", "Feb 3, 2024"],
  ["1/16/2024 12:00 AM", "2024-02-03"],
  ["2024-01-16T05:30:00.000000+05:30", "2024-02-02 19:00:00-05"],
])("%s and %s are dates", (...cells) => {
  expect(read(fileOf(cells)).rows.flat()).toEqual([new Date("2024-01-16"), new Date("2024-02-03")]);
});

test.each(["16/01/2024", "01/16/2024 3:05 PM", "16 Jan 24", "May 16, 2024", "2024-01-16T01:02:03.450000+05:30"])(
  "a new row between two of %s has the same cell",
  async (date) => {
    const text = `x,day,kind\n${times(5, (row) => `${row},"${date}",${row < 3 ? "a" : "b"}\n`).join("")}`;
    expect((await resampled(text, smote())).slice(text.length).replaceAll('"', "")).toContain(`,${date},b\n`);
  },
);

test("dates that are ambiguous or do not exist are named by line, and a guessed century is noted", async () => {
  const ambiguous = fileOf(["01/01/2024", "01/02/2024"]);
  await expectError(() => read(ambiguous), "INVALID_FILE", /Line 3 has "01\/02\/2024".*day or the month/);
  expect(read(ambiguous, { category: ["x"] }).rows.flat()).toEqual(["01/01/2024", "01/02/2024"]);
  const impossible = fileOf(["2024-02-30", "2024-02-28", "2024-02-29"]);
  await expectError(() => read(impossible), "INVALID_FILE", /Line 2 has "2024-02-30".*holds dates/);
  const mixed = fileOf(["16/01/2024", "17/01/2024", "18/01/2024", "01/19/2024", "01/20/2024"]);
  await expectError(() => read(mixed), "INVALID_FILE", /Line 5 has "01\/19\/2024"/);
  expect(codesOf(readLabelledCsv(fileOf(["1/16/65"]), { label: "kind" }))).toEqual(["SHORT_YEARS"]);
});

test("cells that only resemble numbers, dates or missing values stay as typed", () => {
  const cells = ["1.2.10", "12-04-56", "None", "=1+1", "007", "a\0b"];
  expect(read(fileOf(cells)).rows.flat()).toEqual(cells);
});

test("a missing header is seen from numbers, or from a label that recurs", () => {
  expect(read(CLEAN.slice(CLEAN.indexOf("\n") + 1), { label: "3" })).toEqual(read(CLEAN));
  expect(read("hi there\tok\nso long\tbad\nbye now\tok", { label: "2" }).y).toEqual(["ok", "bad", "ok"]);
  expect(read("2019,2020,kind\n1,2,a\n3,4,b").y).toEqual(["a", "b"]);
});

test("in a tab-separated file, a quote that opens a cell does not swallow rows", () => {
  expect(read('body\tkind\n"so he said\ta\nand left"\tb\n').rows).toEqual([['"so he said'], ['and left"']]);
  expect(read('body\tkind\n"two\nlines"\ta\nfine\tb\n').rows).toEqual([["two\nlines"], ["fine"]]);
});

test("original rows are written as they came, and new cells in their column's form", async () => {
  const rows = times(
    9,
    (row) =>
      `00${row};${10n ** 19n + BigInt(row)};${row},50 €;${3 * row};2024-01-1${row};"a;b";${row < 6 ? "ok" : "bad"}\r\n`,
  );
  const text = `zip;ref id;price;count;day;tag;kind\r\n${rows.join("")}`;
  const output = await resampled(text, smote());
  expect(output.slice(0, text.length)).toBe(text);
  expect(output.slice(text.length)).toMatch(
    /^(00[678];1000000000000000000[678];[678],\d\d €;\d\d;2024-01-1[678];"a;b";bad\r\n){3}$/,
  );
});

test("rows with no label are counted, and stay in the output", async () => {
  const text = `${CLEAN}7,Ulm,\n`;
  expect(codesOf(readLabelledCsv(text, { label: "kind" }))).toEqual(["UNLABELLED_ROWS"]);
  expect((await resampled(text, randomUnderSampler())).split("\n").slice(3)).toEqual([
    "5.5,Ulm,fraud",
    "6.75,Ulm,fraud",
    "7,Ulm,",
    "",
  ]);
});

test.each([
  [CLEAN, "kind"],
  [CLEAN.slice(CLEAN.indexOf("\n") + 1), "3"],
])("origin columns name the source, and such a file is refused later (%#)", async (text, label) => {
  const output = await resampled(text, randomOverSampler(), { label }, true);
  expect(output).toMatch(/\n(5\.5,Ulm,fraud,copy,5|6\.75,Ulm,fraud,copy,6),,\n$/);
  await expectError(() => read(output, { label }), "LEAK", /origin columns/);
});

test("what cannot be read is named by line", async () => {
  await expectError(() => read(""), "INVALID_FILE", /empty/);
  await expectError(() => read("price,kind\n"), "INVALID_FILE", /no rows/);
  await expectError(() => read("price,kind\n1,\n2,\n"), "INVALID_LABELS", /"kind" has no label in any row/);
  await expectError(() => read("PK\u0003\u0004\0"), "INVALID_FILE", /not text/);
  await expectError(() => read(CLEAN.replace("4,Ulm", "4,Ulm,Donau")), "INVALID_FILE", /Line 5 has 4 cells/);
  await expectError(() => read(CLEAN.replace("4,Ulm", '4,"Ulm')), "INVALID_FILE", /Line 5 has a quoted cell/);
  await expectError(
    () => read(CLEAN.replace("\n4,", "\nfour,")),
    "INVALID_FILE",
    /Line 5 has "four" in column "price"/,
  );
  await expectError(() => read("price;kind\n1,234;a\n5;b\n"), "INVALID_FILE", /"1,234".*--decimal/);
  await expectError(() => read(CLEAN, { label: "knd" }), "UNKNOWN_COLUMN", /Did you mean "kind"/);
  await expectError(() => read("kind,kind\na,b\nc,d", { header: true }), "UNKNOWN_COLUMN", /Columns 1 and 2/);
  await expectError(
    () => read(`x,kind\n${times(50, (row) => `1,n${row}`).join("\n")}`),
    "INVALID_LABELS",
    /50 classes.*Is it the label/,
  );
});

test("several labels are read from ticks and words, and a row with a missing one is set aside", () => {
  const file = readMultiLabelCsv("n,a,b\n5,x,TRUE\n7,,false\n9,x,\n", { labels: ["b", "a"] });
  expect([file.y, toRecords(file.X), codesOf(file)]).toEqual([
    [
      [1, 1],
      [0, 0],
    ],
    [{ n: 5 }, { n: 7 }],
    ["UNLABELLED_ROWS"],
  ]);
});

test("dateOrder yields to a column that shows its own order", () => {
  const { rows } = read("a,b,kind\n01/02/2024,13/02/2024,x\n", { dateOrder: "month" });
  expect(rows).toEqual([[new Date("2024-01-02"), new Date("2024-02-13")]]);
});
