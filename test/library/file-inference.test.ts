// How cells become classes and columns, for files that can be misread.
import { gzipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { randomOverSampler, smote } from "../../src/index.ts";
import { codesOf, times } from "../support/data.ts";
import { expectError } from "../support/expect.ts";
import { convertFile, getKinds, listRows, readFile, toBytes, toString } from "../support/files.ts";

/** One row for each cell, of which every third is rare. */
const toCsv = (cells, delimiter = ",") =>
  [
    ["value", "label"],
    ...cells.map((cell, row) => [cell.includes(delimiter) ? `"${cell}"` : cell, row % 3 === 2 ? "yes" : "no"]),
  ]
    .map((row) => `${row.join(delimiter)}\n`)
    .join("");
const toLabelCsv = (labels) => `x,label\n${labels.map((label, row) => `${row}.5,${label}\n`).join("")}`;
const readValues = async (content, options) => listRows(await readFile(content, options)).flat();
const toRecordList = async (content, options, sampler) =>
  JSON.parse(toString(await convertFile(content, "a.json", options, sampler)));
const listNewCells = async (cells) =>
  toString(await convertFile(toCsv(cells), "a.csv", {}, smote({ strategy: { counts: { yes: 60 } } })))
    .trim()
    .split("\n")
    .slice(cells.length + 1)
    .map((line) => line.replace(/,yes$/, "").replaceAll('"', ""));

describe("classes", () => {
  test.each(["a.csv", "a.jsonl", "a.parquet", "a.arrow", "a.arff", "a.xlsx"])(
    "keep their spelling in %s",
    async (name) => {
      for (const labels of [
        ["none", "1", "2"],
        ["250.1", "250.10", "401.9"],
        ["01", "1"],
        ["+", "-"],
        ["True", "False"],
        ["1", "2.5"],
        ["-1", "1"],
      ]) {
        const file = await readFile(await convertFile(toLabelCsv([...labels, ...labels]), name));
        expect([file.y, file.notes]).toEqual([[...labels, ...labels], []]);
      }
    },
  );

  test("that CSV merged, or that mean no label, stay so in a typed format", async () => {
    const records = await toRecordList(toLabelCsv(["yes", "yes", "Yes", "no", "N/A"]));
    expect(records.map(({ label }) => label)).toEqual(["yes", "yes", "yes", "no", null]);
    expect((await toRecordList(toLabelCsv(["1", "1", "1.0", "0", "?"]))).map(({ label }) => label)).toEqual([
      1,
      1,
      1,
      0,
      null,
    ]);
  });

  test("that are typed strings are never merged or missing", async () => {
    const labels = ["1", "1.0", "NA", "null", "hid", "hId", "a.", "a"];
    const file = await readFile(labels.map((label, x) => JSON.stringify({ x, label })).join("\n"));
    expect([file.y, file.notes]).toEqual([labels, []]);
  });

  test("that are JSON numbers merge by value, and null is no label", async () => {
    expect(
      (await readFile('{"x":1,"label":1}\n{"x":2,"label":1.0}\n{"x":3,"label":0}\n{"x":4,"label":null}')).y,
    ).toEqual(["1", "1", "0"]);
  });
});

describe("decimal marks", () => {
  test("each column's cells show its own", async () => {
    expect(listRows(await readFile("weight;rate;label\n1.200;1,5;a\n0.950;2,25;b\n"))).toEqual([
      [1.2, 1.5],
      [0.95, 2.25],
    ]);
  });

  test("another column, or the option, settles one that does not", async () => {
    const csv = toCsv(["1.200", "950", "2.400"], ";");
    await expectError(() => readFile(csv), "INVALID_FILE", /"1.200" in column "value".*--decimal/);
    expect(await readValues(csv, { decimal: "," })).toEqual([1200, 950, 2400]);
    expect(await readValues(csv, { decimal: "." })).toEqual([1.2, 950, 2.4]);
    expect(await readValues("amount;rate;label\n1.200;0,5;a\n950;2,25;b\n")).toEqual([1200, 0.5, 950, 2.25]);
    expect(await readValues(toCsv(["1.200", "950"], "\t"))).toEqual([1.2, 950]);
  });

  test.each([",", ";"])("lists of answers in a file with %j are ambiguous", async (delimiter) => {
    const csv = toCsv(["1,3", "2", "2,4", "4", "3,4", "1"], delimiter);
    await expectError(() => readFile(csv), "INVALID_FILE", /column "value".*--category.*--decimal/);
    expect((await toRecordList(csv, { category: ["value"] }))[0].value).toBe("1,3");
    expect((await toRecordList(csv, { decimal: "," }))[0].value).toBe(1.3);
    expect((await toRecordList(csv, { features: false }, randomOverSampler()))[0].value).toBe("1,3");
  });

  test("ratings in half steps are numbers", async () => {
    expect(await readValues(toCsv(["1,5", "2", "3,5", "5"], ";"))).toEqual([1.5, 2, 3.5, 5]);
  });
});

describe("dates", () => {
  test.each([
    ["12/Mar/24 9:05 AM", "2024-03-12T09:05Z"],
    ["Tue, 12 Mar 2024 09:05:00 +0000", "2024-03-12T09:05Z"],
    ["Tue, 12 Mar 2024 10:05:00 +0100 (CET)", "2024-03-12T09:05Z"],
    ["Tue, 12 Mar 2024 09:05:00 GMT", "2024-03-12T09:05Z"],
    ["12/Mar/2024:04:05:00 -0500", "2024-03-12T09:05Z"],
    ["Tuesday, March 12, 2024", "2024-03-12"],
    ["20240312", "2024-03-12"],
  ])("%s is read, and a new row between two of it has the same cell", async (cell, time) => {
    const cells = times(9, () => cell);
    expect(await readValues(toCsv(cells))).toEqual(times(9, () => new Date(time)));
    expect(new Set(await listNewCells(cells))).toEqual(new Set([cell]));
  });

  test("YYYYMMDD stays a valid day in new rows, and an integer in typed formats", async () => {
    const cells = [
      "20240105",
      "20240212",
      "20240131",
      "20240320",
      "20240418",
      "20240301",
      "20240522",
      "20240609",
      "20241002",
    ];
    for (const cell of await listNewCells(cells)) expect(Temporal.PlainDate.from(cell).year).toBe(2024);
    const typed = await convertFile(await convertFile(toCsv(cells), "a.parquet"), "a.parquet", {}, smote());
    for (const { value } of await toRecordList(typed))
      expect(Temporal.PlainDate.from(String(value + 0)).year).toBe(2024);
    expect(getKinds(await readFile(toCsv([...cells, "20240230"])))).toEqual({ value: "integer" });
  });

  test("two-digit years stay together across 1950", async () => {
    const cells = [44, 61, 47, 78, 85, 52, 90, 66, 49].map((year) => `1/16/${year}`);
    expect((await readFile(toCsv(cells))).notes).toEqual([
      { code: "SHORT_YEARS", message: expect.stringContaining("1944 to 1990") },
    ]);
    for (const cell of await listNewCells(cells)) expect(cell).toMatch(/\/(?:4[789]|5[012])$/);
    expect(await readValues(toCsv(["1/16/98", "1/16/05"]))).toEqual([new Date("1998-01-16"), new Date("2005-01-16")]);
  });

  test.each(["0000-00-00", "0000-00-00 00:00:00", "00.00.0000", "NaT"])("%s is missing", async (cell) => {
    expect(await readValues(toCsv([cell, "2024-03-10", cell]))).toEqual([null, new Date("2024-03-10"), null]);
  });

  test("9999-12-31 gets a note, and is never interpolated", async () => {
    const cells = times(9, (row) => (row === 5 ? "9999-12-31" : `2024-03-1${row}`));
    expect((await readFile(toCsv(cells))).notes[0].message).toMatch(/"value" has 9999-12-31/);
    for (const cell of await listNewCells(cells)) expect(cell).toMatch(/^(?:9999-12-31|2024-03-1\d)$/);
  });
});

describe("declared strings", () => {
  const readAsParquet = async (cells) =>
    readFile(
      await convertFile(cells.map((value, row) => JSON.stringify({ value, label: row % 2 })).join("\n"), "a.parquet", {
        drop: ["value"],
      }),
    );

  test.each([
    [["10115", "20095", "10115"]],
    [["250.1", "250.10", "401.9"]],
    [["1", "2", "3", "4", "unknown"]],
    [["20240105", "20240212", "20240131"]],
  ])("%j are a category", async (cells) => {
    expect(listRows(await readAsParquet(cells)).flat()).toEqual(cells);
  });

  test("many distinct fractions are measurements, with a note, and dates are dates", async () => {
    const file = await readAsParquet(times(30, (row) => `${row}.25`));
    expect([getKinds(file), codesOf(file)]).toEqual([{ value: "number" }, ["NUMBERS_AS_TEXT"]]);
    expect(getKinds(await readAsParquet(["2024-03-10", "2024-03-11"]))).toEqual({ value: "date" });
  });
});

describe("layout", () => {
  const BODY = "Alder,1.5,0\nBirch,2.25,0\nCedar,7.5,1\n";

  test.each([
    ["Total,11.25,1", 3],
    ["Total,11.3,", 3],
    ["Grand total,,", 3],
    ["Total,6.75,1", 4],
    ["Total,11.25,0", 4],
  ])("the last row %s leaves %d rows", async (lastRow, rowCount) => {
    const file = await readFile(`station,x,label\n${BODY}${lastRow}\n`);
    expect([file.y.length, codesOf(file)]).toEqual([rowCount, rowCount === 3 ? ["FOOTER_SKIPPED"] : []]);
  });

  test.each([
    "years,hours,",
    "How old?,How long?,Cancel?",
    'Age?,Hours?,Cancel?\n"{""id"":1}","{""id"":2}","{""id"":3}"',
  ])("%j below the header is skipped", async (subheader) => {
    const file = await readFile(`age,hours,label\n${subheader}\n20,1.5,no\n23,2.25,no\n26,7.5,yes\n`);
    expect([file.y, codesOf(file)]).toEqual([["no", "no", "yes"], ["SUBHEADER_SKIPPED"]]);
  });

  test("a typing error in the first row is still an error", () =>
    expectError(() => readFile(toCsv(["one", "2", "3", "4", "5", "6", "7"])), "INVALID_FILE", /Line 2 has "one"/));

  test.each(["\t", " ", ","])("R's row names are no feature, with %j between cells", async (delimiter) => {
    const rows = [
      ['"weight"', '"label"'],
      ['"Mazda RX4"', 1.5, '"no"'],
      ['"Datsun"', 2.5, '"no"'],
      ['"3"', 7.5, '"yes"'],
    ];
    const text = rows.map((cells) => `${cells.join(delimiter)}\n`).join("");
    const file = await readFile(text);
    expect([getKinds(file), file.y, codesOf(file)]).toEqual([
      { "column 1": "id", weight: "number" },
      ["no", "no", "yes"],
      ["ROW_NAMES"],
    ]);
    expect(toString(await convertFile(text, ""))).toBe(text);
    await expectError(() => readFile(text.replace(`"Datsun"${delimiter}`, "")), "INVALID_FILE", /cells|divides/);
  });
});

describe("bytes", () => {
  const encodeSingleBytes = (text, encoding) => {
    const alphabet = new TextDecoder(encoding).decode(Uint8Array.from({ length: 256 }, (_, byte) => byte));
    return Uint8Array.from(text, (character) => alphabet.indexOf(character));
  };

  test.each(["Köln", "naïve", "5 €", "“hi”", "20°C", "£ sign", "niño", "ÉTÉ"])(
    "a short Windows-1252 file with %s is read, and its encoding named",
    async (word) => {
      const cells = times(12, (row) => (row % 2 ? word : "Ulm"));
      const file = await readFile(encodeSingleBytes(toCsv(cells), "windows-1252"), { category: ["value"] });
      expect([listRows(file).flat(), file.notes]).toEqual([
        cells,
        [{ code: "ENCODING", message: expect.stringContaining("windows-1252") }],
      ]);
    },
  );

  test.each(["crème", "£5", "niño", "voilà", "Tromsø"])("%s among English words is Windows-1252", async (word) => {
    const file = await readFile(
      encodeSingleBytes(`x,drink,label\n1.5,${word},a\n2.5,tea,a\n3.5,tea,b\n`, "windows-1252"),
      { category: ["drink"] },
    );
    expect(listRows(file)[0]).toEqual([1.5, word]);
  });

  test("Windows-1251 is detected in sentences, and can be named for less", async () => {
    const cells = times(6, () => "Привет, как дела сегодня");
    expect(await readValues(encodeSingleBytes(toCsv(cells), "windows-1251"))).toEqual(cells);
    expect(await readValues(encodeSingleBytes(toCsv(["да"]), "windows-1251"), { encoding: "cp1251" })).toEqual(["да"]);
    await expectError(() => readFile(toCsv(["a"]), { encoding: "klingon" }), "INVALID_OPTION", /"klingon"/);
  });

  test.each([0, 1, 2, 3])("one accent at the end of a large English file is UTF-8 (offset %d)", async (offset) => {
    const head = toCsv(times(20_000, () => "this is the card that was sent to the house"));
    // The character starts in one chunk and ends in the next.
    const text = `${"x".repeat((1 << 20) - head.length - offset)}😀 and the rest of it`;
    const file = await readFile(`${head}${text},no\n`);
    expect([listRows(file).at(-1)[0] === text, file.notes]).toEqual([true, []]);
  });

  test("an invalid byte is named by its line", async () => {
    const bytes = toBytes(toCsv(times(150_000, (row) => `café ${row}`)));
    bytes[bytes.length - 8] = 0xff;
    await expectError(() => readFile(bytes), "INVALID_FILE", /^Line 150001 .*utf-8.*--encoding/);
  });

  test("gzip members may end anywhere, and be followed by zeros", async () => {
    const csv = toBytes(toCsv(times(6000, (row) => `${row}.5`)));
    const overhead = gzipSync(new Uint8Array(100), { level: 0 }).length - 100;
    for (const end of [10, 16_384 - overhead]) {
      const parts = [gzipSync(csv.subarray(0, end), { level: 0 }), gzipSync(csv.subarray(end)), new Uint8Array(40_000)];
      expect((await readFile(await new Blob(parts).bytes())).y).toHaveLength(6000);
    }
  });

  test("a Blob, a File and a ReadableStream are read as their bytes are", async () => {
    const csv = toCsv(["1.5", "2.5"]);
    for (const content of [new Blob([csv]), new File([csv], "a.csv"), new Blob([gzipSync(toBytes(csv))]).stream()])
      expect(await readValues(content)).toEqual([1.5, 2.5]);
    expect(codesOf(await readFile(new File([csv], "a.xlsx")))).toEqual(["MISNAMED_FILE"]);
  });
});

test("a typed string that a spreadsheet would evaluate is guarded in CSV alone", async () => {
  const cells = ['=HYPERLINK("a")', "+1 555 0100", "@home", "-", "-5", "++"];
  const json = cells.map((value, row) => `${JSON.stringify({ value, label: row % 2 })}\n`).join("");
  const options = { category: ["value"] };
  expect(await readValues(await convertFile(json, "a.csv", options), options)).toEqual(
    cells.map((cell, row) => (row < 3 ? `'${cell}` : cell)),
  );
  expect(toString(await convertFile(await convertFile(json, "a.xlsx", options), "a.jsonl", options))).toBe(json);
  expect(toString(await convertFile(toCsv(["=1+1", "b", "c"]), "a.tsv"))).toContain("\n=1+1\t");
});
