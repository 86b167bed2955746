import * as fc from "fast-check";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { concatenate } from "../../../src/data/arrays.ts";
import { RarefitError } from "../../../src/data/errors.ts";
import { createBatch, listColumns } from "../../../src/io/batch/batch.ts";
import { nameFields } from "../../../src/io/batch/schema.ts";
import { listCells, NumberVector, toVector } from "../../../src/io/batch/vector.ts";
import { fromBytes } from "../../../src/io/bytes/source.ts";
import { xlsxFormat } from "../../../src/io/formats/xlsx/index.ts";
import FILES from "../../fixtures/xlsx.json" with { type: "json" };
import { expectError } from "../../support/expect.ts";

const loadFixture = (name) => Uint8Array.fromBase64(FILES[name]);
const toDate = (text) => ({ kind: "date", text });
const toDuration = (text) => ({ kind: "duration", text });

async function readTable(bytes, options = {}) {
  const reader = await xlsxFormat.open(fromBytes(bytes), { header: true, allowsOneColumn: true, ...options });
  const rows = [];
  for await (const batch of reader.readBatches()) {
    const columns = listColumns(batch).map(listCells);
    for (let row = 0; row < batch.rowCount; row++) rows.push(columns.map((cells) => cells[row]));
  }
  const notes = reader.getNotes();
  return {
    header: reader.schema.fields.map(({ header }) => header),
    rows,
    notes,
    codes: notes.map(({ code }) => code),
  };
}

const formatRelationships = (targets) =>
  `<Relationships>${targets.map(([type, target], index) => `<Relationship Id="r${index}" Type="http://purl.oclc.org/ooxml/officeDocument/relationships/${type}" Target="${target}"/>`).join("")}</Relationships>`;
const formatCell = (value) =>
  value === null
    ? "<c/>"
    : typeof value === "number"
      ? `<c><v>${value}</v></c>`
      : value.startsWith("<")
        ? value
        : `<c t="inlineStr"><is><t>${value}</t></is></c>`;
/** No row or cell has an `r` attribute. A string that starts with "<" is a cell's XML. */
const formatRows = (rows) => rows.map((cells) => `<row>${cells.map(formatCell).join("")}</row>`).join("");

function createParts(sheets, { properties = "", strings = "", styles = "" } = {}) {
  const sheetElements = sheets.map(
    ({ name = "data", state = "visible" }, index) => `<sheet name="${name}" state="${state}" r:id="r${index + 2}"/>`,
  );
  return {
    "_rels/.rels": formatRelationships([["officeDocument", "xl/workbook.xml"]]),
    "xl/workbook.xml": `<workbook>${properties}<sheets>${sheetElements.join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": formatRelationships([
      ["sharedStrings", "strings.xml"],
      ["styles", "styles.xml"],
      ...sheets.map(({ type = "worksheet" }, index) => [type, `sheet${index}.xml`]),
    ]),
    "xl/strings.xml": `<sst>${strings}</sst>`,
    "xl/styles.xml": `<styleSheet>${styles}</styleSheet>`,
    ...Object.fromEntries(
      sheets.map(({ rows = [], xml = "", after = "" }, index) => [
        `xl/sheet${index}.xml`,
        `<worksheet><sheetData>${formatRows(rows)}${xml}</sheetData>${after}</worksheet>`,
      ]),
    ),
  };
}

const zipParts = (parts, encode = strToU8) =>
  zipSync(Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, encode(xml)])));
const createWorkbook = (sheets, options) => zipParts(createParts(sheets, options));

async function readCell(xml, options) {
  const rows = [
    ["x", "y"],
    [xml, 1],
  ];
  return (await readTable(createWorkbook([{ rows }], options))).rows[0][0];
}

test("a cell beyond the length limit is an error that names it", () =>
  expectError(() => readCell("x".repeat(10_000_001)), "INVALID_FILE", /"data" has a cell longer .* in A2/));

/** `format` is a built-in id or a format code. */
function readFormatted(value, format, properties) {
  const custom = `<numFmts><numFmt numFmtId="164" formatCode="${String(format).replaceAll('"', "&quot;")}"/></numFmts>`;
  const styles = `${custom}<cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs><xf/><xf numFmtId="${typeof format === "number" ? format : 164}"/></cellXfs><dxfs><dxf><numFmt numFmtId="164" formatCode="yy"/></dxf></dxfs>`;
  return readCell(`<c s="1"><v>${value}</v></c>`, { styles, properties });
}

const TABLE = [
  ["x", "label"],
  [1, "a"],
  [2, "b"],
];

describe("files from other programs", () => {
  const expectedRows = [
    [
      1.5,
      "a & <b>\n😀",
      true,
      toDate("2024-03-01"),
      toDate("2024-03-01T09:30:00"),
      toDuration("09:30:00"),
      toDuration("26:30:00"),
      "00501",
    ],
    [
      -2,
      "007",
      false,
      toDate("1999-12-31"),
      toDate("2024-03-02T23:59:59"),
      toDuration("00:00:01"),
      toDuration("00:00:00"),
      "90210",
    ],
  ];

  test.each(Object.keys(FILES).filter((name) => name.startsWith("table")))("%s keeps every type", async (name) => {
    const { rows, notes } = await readTable(loadFixture(name));
    expect([rows, notes]).toEqual([expectedRows, []]);
  });

  test("pandas' file keeps every type", async () => {
    expect((await readTable(loadFixture("pandas"))).rows).toEqual(expectedRows.map((cells) => cells.slice(0, 5)));
  });

  test("a chart sheet is skipped, and XlsxWriter's placeholder results are empty", async () => {
    const { rows, notes } = await readTable(loadFixture("formulas"));
    expect(rows).toEqual([
      [0, null],
      [2, null],
    ]);
    expect(notes).toEqual([{ code: "UNCOMPUTED_FORMULAS", message: expect.stringContaining("that in B2") }]);
    await expectError(() => readTable(loadFixture("formulas"), { sheet: "1" }), "INVALID_OPTION", /"chart" is a chart/);
  });
});

describe("cells", () => {
  test.each([
    ['<c t="inlineStr"><is><r><rPr><b/></rPr><t>a </t></r>\n<r><t>b</t></r></is></c>', "a b"],
    ['<c t="inlineStr"><is><t>東京</t><rPh sb="0" eb="2"><t>トウキョウ</t></rPh></is></c>', "東京"],
    ['<c t="inlineStr"><is><t>a_x000D_\r\n_x005F_x0041_ _x41_</t></is></c>', "a\r\n_x0041_ _x41_"],
    ['<c t="inlineStr"><is><t>&#128512;&#x1F600;&amp;lt;<![CDATA[&lt;]]><!-- c -->!</t></is></c>', "😀😀&lt;&lt;!"],
    ['<c t="inlineStr"><is><t>=1+1</t></is></c>', "=1+1"],
    ['<c t="s"><v>1</v></c>', "東京 b"],
    ['<c t="s"><v>0</v></c>', null],
    ['<c t="str"><f>A1</f><v>12</v></c>', "12"],
    ["<c t='b'><v>true</v></c>", true],
    ['<c t="b"><v>0</v></c>', false],
    ['<c t="e"><f>1/0</f><v>#DIV/0!</v></c>', null],
    ["<c><f>1+1</f><v> 2E0 </v></c>", 2],
    ['<c s="99"><v>3</v></c>', 3],
    ['<c t="d"><v>2024-03-01T09:30:00</v></c>', toDate("2024-03-01T09:30:00")],
    ['<c t="d"><v>2024-03-01T09:29:59.99999979045242400</v></c>', toDate("2024-03-01T09:30:00")],
    ['<c t="d"><v>2024-03-01T09:30:00.25Z</v></c>', toDate("2024-03-01T09:30:00.250")],
    ['<c t="d"><v>2024-03-01</v></c>', toDate("2024-03-01")],
    ['<c t="d"><v>09:30:00.00000000000159875</v></c>', toDuration("09:30:00")],
    ['<c t="d"><v>P1DT2H30M</v></c>', toDuration("26:30:00")],
  ])("%s", async (xml, expected) => {
    const strings = "<si><t/></si><si><r><t>東京</t></r><r><t> b</t></r><rPh><t>ト</t></rPh></si>";
    expect(await readCell(xml, { strings })).toEqual(expected);
  });

  test.each([
    [45_352, 14, toDate("2024-03-01")],
    [45_352, 31, toDate("2024-03-01")],
    [45_352, 55, toDate("2024-03-01")],
    [0.5, 55, toDuration("12:00:00")],
    [45_352.395_833_333_33, 22, toDate("2024-03-01T09:30:00")],
    [45_352, '[$-411]ggge"年"m"月"d"日";@', toDate("2024-03-01")],
    [45_352, "[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy", toDate("2024-03-01")],
    [45_352, "MMMM", toDate("2024-03-01")],
    [45_352.5, "h:mm", toDate("2024-03-01T12:00:00")],
    [0.75, "[$-409]h:mm\\ AM/PM;@", toDuration("18:00:00")],
    [1.5 / 86_400, "mm:ss.0", toDuration("00:00:01.500")],
    [1000, 46, toDuration("24000:00:00")],
    [-0.5, "[mm]:ss", toDuration("-12:00:00")],
    [1, 14, toDate("1900-01-01")],
    [59, 14, toDate("1900-02-28")],
    [60, 14, "1900-02-29"],
    [61, 14, toDate("1900-03-01")],
    [0, 14, null],
    [-1, 14, toDate("1899-12-29")],
    [1e300, 14, 1e300],
    [5, '0" days"', 5],
    [5, 'General" days"', 5],
    [5, "0.0\\ \\m", 5],
    [5, "0.00 USD", 5],
    [5, "[Red]General", 5],
    [5, "[$SEK-41D] #,##0_);[Red](#,##0)", 5],
    [5, "0.00E+00", 5],
    [0.12, 9, 0.12],
    [501, "00000", "00501"],
    [1_234_567, "00000", "1234567"],
    [5_011_234, "00000\\-0000", "00501-1234"],
    [7, '[Blue]"ID-"000', "ID-007"],
    [1.5, "00000", 1.5],
    [5, "00.00", 5],
  ])("%d with the format %s", async (value, format, expected) => {
    expect(await readFormatted(value, format)).toEqual(expected);
  });

  test.each([
    ["true", 43_890, "2024-03-01"],
    ["1", 0, "1904-01-01"],
    ["1", 60, "1904-03-01"],
    ["false", 45_352, "2024-03-01"],
  ])('with date1904="%s", %d is %s', async (flag, value, expected) => {
    expect(await readFormatted(value, 14, `<workbookPr date1904="${flag}"/>`)).toEqual(toDate(expected));
  });

  test.each([
    ["<c><f>1+1</f></c>", null, ["UNCOMPUTED_FORMULAS"]],
    ['<c><f t="shared" si="0"/><v/></c>', null, ["UNCOMPUTED_FORMULAS"]],
    ['<c t="str"><f>""</f><v></v></c>', null, []],
    ["<c><f>1-1</f><v>0</v></c>", 0, []],
  ])("the formula %s", async (xml, expected, expectedCodes) => {
    const { rows, codes } = await readTable(createWorkbook([{ rows: [...TABLE, [xml, "c"]] }]));
    expect([rows[2][0], codes]).toEqual([expected, expectedCodes]);
  });

  test.each([
    ["adjacent", ""],
    ["separated by whitespace", "\n  "],
    ["separated by comments", '<!--<c r="D2"><v>9</v></c>-->'],
  ])("cells may be %s", async (_, separator) => {
    const cells = ['<c r="A2"><v>1</v></c>', '<c r="B2"><v>2</v></c>', "<c><v>3</v></c>"];
    const xml = `<row>${cells.join(separator)}</row>`;
    expect((await readTable(createWorkbook([{ rows: [["a", "b", "c"]], xml }]))).rows).toEqual([[1, 2, 3]]);
  });

  test("a cell without a reference follows the previous one", async () => {
    const xml = '<row r="4"><c r="B4"><v>1</v></c><c><v>2</v></c></row><row><c><v>3</v></c></row>';
    expect((await readTable(createWorkbook([{ rows: [["a", "b", "c"]], xml }]))).rows).toEqual([
      [null, 1, 2],
      [3, null, null],
    ]);
  });
});

describe("sheets", () => {
  const sheets = [
    { name: "hidden", state: "veryHidden", rows: [...TABLE, [3, "c"], [4, "d"], [5, "e"]] },
    { name: "long", rows: [["p", "q"], ...TABLE.slice(1), [3, "c"]] },
    { name: "R&amp;D", rows: TABLE },
  ];

  test.each([
    [{}, 3],
    [{ expected: ["Label"] }, 2],
    [{ sheet: "r&d" }, 2],
    [{ sheet: "1" }, 5],
  ])("%o chooses the sheet of %d rows", async (options, rowCount) => {
    expect((await readTable(createWorkbook(sheets), options)).rows).toHaveLength(rowCount);
  });

  test("a note names the chosen sheet, and an error the nearest name", async () => {
    const message = 'Read sheet "long" of "hidden", "long", "R&D". Choose another with --sheet.';
    expect((await readTable(createWorkbook(sheets))).notes).toEqual([{ code: "SHEET_CHOSEN", message }]);
    await expectError(() => readTable(createWorkbook(sheets), { sheet: "lon" }), "INVALID_OPTION", /mean "long"/);
  });

  test("titles and empty columns are skipped, and merged cells are filled", async () => {
    const rows = [["Cases"], [], [null, "label", "x", "y", " "], [null, "a", 1, 2], [null, null, 3], [null, "b", 5, 6]];
    const after = '<mergeCells><mergeCell ref="A1:D2"/><mergeCell ref="B4:B5"/><mergeCell ref="B6:B99"/></mergeCells>';
    expect(await readTable(createWorkbook([{ rows, after }]), { header: undefined })).toMatchObject({
      header: ["label", "x", "y"],
      rows: [
        ["a", 1, 2],
        ["a", 3, null],
        ["b", 5, 6],
      ],
      codes: ["MERGED_CELLS", "TITLE_SKIPPED"],
    });
  });

  test("empty styled cells do not extend the table", async () => {
    const xml = '<row r="1048576"><c r="A1048576" s="1"></c><c r="XFD1048576" s="1"/></row>';
    expect((await readTable(createWorkbook([{ rows: TABLE, xml }]))).rows).toEqual(TABLE.slice(1));
  });
});

describe("packages", () => {
  const parts = createParts([{ rows: TABLE }]);

  test("elements may have any prefix, and parts may be UTF-16", async () => {
    const encode = (xml) => {
      const prefixed = `\ufeff${xml.replace(/<\/?/g, "$&x:").replace("r:id", "rel:id")}`;
      return new Uint8Array(Uint16Array.from(prefixed, (character) => character.charCodeAt(0)).buffer);
    };
    expect((await readTable(zipParts(parts, encode))).rows).toEqual(TABLE.slice(1));
  });

  test.each(["../Data/my%20sheet.xml", "/data/my sheet.xml", "..\\data\\my sheet.xml"])(
    "%s is resolved",
    async (target) => {
      const bytes = zipParts({
        "_rels/.rels": formatRelationships([["officeDocument", "/book/main.xml"]]),
        "book/main.xml": '<workbook><sheets><sheet name="a" r:id="r0"/></sheets></workbook>',
        "book/_rels/main.xml.rels": formatRelationships([["worksheet", target]]),
        "data\\My Sheet.xml": parts["xl/sheet0.xml"],
      });
      expect((await readTable(bytes)).rows).toEqual(TABLE.slice(1));
    },
  );

  /** Overwrites the unpacked size in the central directory's last entry. */
  function declareSize(bytes, size) {
    const offset = strFromU8(bytes, true).lastIndexOf("PK\u0001\u0002");
    new DataView(bytes.buffer).setUint32(offset + 24, size, true);
    return bytes;
  }
  const storedParts = zipSync(unzipSync(zipParts(parts)), { level: 0 });
  const createSheet = (xml, options) => createWorkbook([{ rows: TABLE, xml }], options);
  const longString = { strings: `<si><t>${"x".repeat(1e6)}</t></si>` };

  test.each([
    ["a zip", zipParts({ "a.csv": "x" }), /zip archive that holds "a.csv"/],
    ["an empty zip", zipParts({}), /holds nothing/],
    ["an .ods", zipParts({ "content.xml": "<a/>" }), /OpenDocument/],
    ["an .xlsb", zipParts({ "xl/workbook.bin": "x" }), /\.xlsb/],
    ["a truncated file", zipParts(parts).slice(0, -20), /cut short/],
    ["a truncated part", zipParts({ ...parts, "xl/sheet0.xml": parts["xl/sheet0.xml"].slice(0, -24) }), /cut short/],
    ["a missing part", zipParts({ ...parts, "xl/_rels/workbook.xml.rels": "<a/>" }), /damaged/],
    ["an empty sheet", createWorkbook([{}]), /Sheet "data" is empty/],
    ["only hidden sheets", createWorkbook([{ state: "hidden", rows: TABLE }]), /no visible sheet/],
    ["a missing string", createSheet('<row><c t="s"><v>7</v></c></row>'), /row 4, column 1 .* shared string "7"/],
    ["an invalid reference", createSheet('<row><c r="A9999999"><v>1</v></c></row>'), /outside Excel's limits/],
    ["a distant cell", createSheet('<row><c r="XFD99999"><v>1</v></c></row>'), /99,999 rows of 16,384 columns/],
    ["a large part", declareSize(storedParts, 6e8), /Unpacked, the workbook is larger/],
    ["a repeated long string", createSheet('<row><c t="s"><v>0</v></c></row>'.repeat(501), longString), /As text/],
    ["overlapping ranges", createWorkbook([{ rows: TABLE, after: '<mergeCell ref="A2:A3"/>'.repeat(7) }]), /overlap/],
  ])("%s is an error", (_, bytes, message) => expectError(() => readTable(bytes), "INVALID_FILE", message));

  const mutations = fc.array(fc.tuple(fc.nat(), fc.nat(3), fc.nat(255)), { minLength: 1, maxLength: 4 });
  async function expectTableOrError(bytes) {
    const result = await readTable(bytes).catch((error) => error);
    expect(result).toBeInstanceOf(result instanceof Error ? RarefitError : Object);
  }

  test("a mutated zip gives a table or a RarefitError", async () => {
    const property = fc.asyncProperty(fc.constantFrom(...Object.keys(FILES)), mutations, (name, edits) => {
      let bytes = loadFixture(name);
      for (const [offset, kind, value] of edits) {
        if (kind === 0) bytes = bytes.subarray(0, bytes.length - value);
        else bytes[bytes.length - 1 - (offset % (kind === 1 ? bytes.length : 700))] = value;
      }
      return expectTableOrError(bytes);
    });
    await fc.assert(property, { numRuns: 300 });
  });

  test("mutated values in the XML give a table or a RarefitError", async () => {
    const values = [
      "",
      "-1",
      "0.5",
      "1e999",
      "1e15",
      "NaN",
      "s",
      "d",
      "b",
      "P",
      "A0",
      "A1:A1e9",
      "length",
      "//[",
      "&#9999999;",
      "<",
      "%",
    ];
    const property = fc.asyncProperty(fc.constantFrom(...Object.keys(FILES)), mutations, (name, edits) => {
      const mutated = unzipSync(loadFixture(name));
      for (const [offset, kind, value] of edits) {
        const path = ["xl/worksheets/sheet1.xml", "xl/styles.xml", "xl/workbook.xml", "xl/_rels/workbook.xml.rels"][
          kind
        ];
        const tokens = strFromU8(mutated[path]).split(/((?<==")[^"]*|(?<=<v>)[^<]*)/);
        tokens[(offset % (tokens.length - 1)) | 1] = values[value % values.length];
        mutated[path] = strToU8(tokens.join(""));
      }
      return expectTableOrError(zipSync(mutated, { level: 0 }));
    });
    await fc.assert(property, { numRuns: 500 });
  });
});

describe("writing", () => {
  const createSchema = (headers, hasHeader = true) => ({
    format: "jsonl",
    hasHeader,
    fields: nameFields(headers.map((header) => ({ header, type: "any" }))),
  });
  const toBatch = (rows) =>
    createBatch(
      rows[0].map((_, column) => toVector(rows.map((cells) => cells[column]))),
      rows.length,
    );

  async function writeTable(schema, batches) {
    const writer = xlsxFormat.createWriter(schema);
    return concatenate([...batches.flatMap((batch) => [...writer.write(batch)]), ...(await writer.finish())]);
  }
  const writeCell = (cell) => writeTable(createSchema(["x", "y"]), [toBatch([[cell, 1]])]);
  const getSheetXml = (bytes) => strFromU8(unzipSync(bytes)["xl/worksheets/sheet1.xml"]);

  test("any cells survive a round trip, in several batches", async () => {
    const dates = fc.date({ min: new Date("1900-03-01"), max: new Date("9999-12-31"), noInvalidDate: true });
    const cell = fc.oneof(
      fc.constantFrom(
        null,
        true,
        false,
        "=1+1",
        "007",
        " a\r\nb ",
        "_x0041_",
        "_x0041\u0001",
        "\ud800\uffff",
        "]]>&amp;",
      ),
      fc.string({ unit: "binary", minLength: 1 }),
      fc.double({ min: -1e14, max: 1e14, noNaN: true }).map((value) => value + 0),
      dates.map((date) => toDate(date.toISOString().replace(/(?:(?:T00:00:00)?\.000)?Z$/, ""))),
      dates.map((date) => toDuration(`1${date.toISOString().slice(11, 19)}`)),
    );
    const rowLists = fc.array(fc.array(fc.tuple(fc.nat(), cell, cell), { minLength: 1 }), {
      minLength: 1,
      maxLength: 3,
    });
    const property = fc.asyncProperty(rowLists, async (batches) => {
      const { header, rows } = await readTable(await writeTable(createSchema(["n", "<x>", "n"]), batches.map(toBatch)));
      expect([header, rows]).toEqual([["n", "<x>", "n"], batches.flat()]);
    });
    await fc.assert(property);
  });

  test.each([
    [{ kind: "number", text: "1234567890123456" }, "1234567890123456"],
    [{ kind: "number", text: "2.50" }, 2.5],
    [1e300, 1e300],
    [Infinity, "Infinity"],
    [toDate("1900-02-28"), "1900-02-28"],
    [toDate("2024-01-16T10:13:20.123Z"), toDate("2024-01-16T10:13:20.123")],
    [{ kind: "json", text: "[1]" }, "[1]"],
    ["", null],
  ])("%o is read back as %o", async (cell, expected) => {
    expect((await readTable(await writeCell(cell))).rows).toEqual([[expected, 1]]);
  });

  test("a duration is a number of days, and a string is never a formula", async () => {
    expect(getSheetXml(await writeCell(toDuration("36:00:00")))).toMatch(/<c r="A2" s="\d"><v>1.5<\/v>/);
    expect(getSheetXml(await writeCell("=1+1"))).toContain("<t>=1+1</t>");
  });

  test("typed vectors keep their types, and a table without a header gets none", async () => {
    const columns = [
      new NumberVector({ type: "float32" }, Float64Array.of(Math.fround(0.1), 2)),
      new NumberVector({ type: "date" }, Float64Array.of(0, NaN)),
    ];
    const bytes = await writeTable(createSchema(["", ""], false), [createBatch(columns, 2)]);
    expect((await readTable(bytes, { header: false })).rows).toEqual([
      [0.1, toDate("1970-01-01")],
      [2, null],
    ]);
  });

  test("without batches, the sheet has only the header", async () => {
    expect(getSheetXml(await writeTable(createSchema(["x"]), []))).toMatch(/<t>x<\/t><\/is><\/c><\/row><\/sheetData>/);
  });

  test("checkBatch enforces Excel's limits", async () => {
    const [schema, batch] = [createSchema(["x"]), toBatch([["a"], ["x".repeat(32_767)]])];
    xlsxFormat.checkBatch(schema, batch, 1_048_573);
    await expectError(() => xlsxFormat.checkBatch(schema, batch, 1_048_574), "INVALID_OPTION", /1,048,576 rows/);
    const wideSchema = createSchema(Array.from({ length: 16_385 }, () => ""));
    await expectError(() => xlsxFormat.checkBatch(wideSchema, batch, 0), "INVALID_OPTION", /16,384 columns/);
    const checkLongCell = () => xlsxFormat.checkBatch(schema, toBatch([["a"], ["a"], ["x".repeat(32_768)]]), 10);
    await expectError(
      checkLongCell,
      "INVALID_OPTION",
      /32,767 characters, but column "x" has 32,768 characters in row 13/,
    );
  });
});
