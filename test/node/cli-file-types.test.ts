import { appendFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { tableFromArrays, tableFromIPC, tableToIPC } from "@uwdata/flechette";
import { parquetReadObjects } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { parquetWriteBuffer } from "hyparquet-writer";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { logisticRegression, pipeline, tfidf } from "../../src/index.ts";
import { saveModel } from "../../src/workflow/index.ts";
import { workplace } from "../support/command.ts";
import { times } from "../support/data.ts";

const ONE_MODEL = "--model logistic-regression --remedy none --folds 2 --threads 1";

const parseCsv = (text, delimiter = ",") =>
  Papa.parse(text, { header: true, skipEmptyLines: true, dynamicTyping: true, delimiter }).data;
const toColumns = (records) =>
  Object.fromEntries(Object.keys(records[0]).map((name) => [name, records.map((record) => record[name])]));

/** Encodes `records` with a third-party library, so that a test does not depend on rarefit's own writers. */
function encodeRecords(records, format) {
  if (format === "jsonl") return records.map((record) => `${JSON.stringify(record)}\n`).join("");
  if (format === "arrow") return tableToIPC(tableFromArrays(toColumns(records)), { format: "file" })!;
  if (format === "parquet") {
    const columnData = Object.entries(toColumns(records)).map(([name, data]) => ({ name, data }));
    return new Uint8Array(parquetWriteBuffer({ columnData }));
  }
  return `${Papa.unparse(records, { delimiter: format === "tsv" ? "\t" : ",", newline: "\n" })}\n`;
}

/** Decodes the file at `path` by its extension, with a third-party library. */
async function readRecords(path) {
  const bytes = new Uint8Array(readFileSync(path));
  if (path.endsWith(".parquet")) return parquetReadObjects({ file: bytes.buffer, compressors });
  if (path.endsWith(".arrow")) return tableFromIPC(bytes).toArray();
  const text = new TextDecoder().decode(bytes);
  if (path.endsWith(".json")) return JSON.parse(text);
  if (path.endsWith(".jsonl")) return JSON.parse(`[${text.trim().replaceAll("\n", ",")}]`);
  return parseCsv(text, path.endsWith(".tsv") ? "\t" : ",");
}

/** A temporary directory, and a function that runs a command in it and asserts that the exit code is 0. */
function createWorkspace() {
  const workspace = workplace();
  function runCommand(command, input?) {
    const result = workspace.rarefit(command, input);
    expect(result.status === 0 ? "" : `Exit code ${result.status}: ${result.stderr}`).toBe("");
    return result;
  }
  return { ...workspace, runCommand };
}

/** Trains `model` on `csv`, whose classes are in the column "label". */
function createWorkspaceWithModel(csv) {
  const workspace = createWorkspace();
  workspace.runCommand(`train - --label label ${ONE_MODEL} -o model`, csv);
  return workspace;
}

/** 40 rows: `x` is above 100 in `rareClass`, and below 10 in `commonClass`. */
function createSeparableCsv(rareClass = "rare", commonClass = "common") {
  const formatRow = (row) =>
    row % 4 === 0 ? `${100.5 + (row % 7)},${rareClass}` : `${0.5 + (row % 7)},${commonClass}`;
  return `x,label\n${times(40, formatRow).join("\n")}\n`;
}

describe("encodings", () => {
  const COPY_ROWS = "resample in.csv --label label --method random-over-sampler --threads 1 -o out.jsonl";

  // The byte 0xE9 is "é" in Windows-1252 and "й" in Windows-1251. "é" in UTF-8 is 0xC3 0xA9.
  test.each([
    ["latin1", " --encoding windows-1251", "cafй", "windows-1251"],
    ["utf8", " --encoding windows-1252", "cafÃ©", "windows-1252"],
    ["utf8", "", "café", undefined],
  ])("a %s file with the flags %j has the cell %s", async (fileEncoding, flags, expectedCell, expectedEncoding) => {
    const { runCommand, path } = createWorkspace();
    writeFileSync(path("in.csv"), "x,drink,label\n1.5,café,a\n2.5,tea,a\n3.5,tea,b\n", fileEncoding);
    const { stdout } = runCommand(COPY_ROWS + flags);
    expect((await readRecords(path("out.jsonl")))[0].drink).toBe(expectedCell);
    expect(stdout.match(/windows-\d+|utf-8/i)?.[0]).toBe(expectedEncoding);
  });

  test("the summary names a detected encoding other than UTF-8", async () => {
    const { runCommand, path } = createWorkspace();
    writeFileSync(path("in.csv"), "\uFEFFx,drink,label\n1.5,café,a\n2.5,tea,a\n3.5,tea,b\n", "utf16le");
    expect(runCommand(COPY_ROWS).stdout).toContain("Read the text as utf-16le.");
    expect((await readRecords(path("out.jsonl")))[0].drink).toBe("café");
  });

  test("an unknown --encoding is a usage error that names the value, and writes nothing", () => {
    const { rarefit, path, folder } = createWorkspace();
    writeFileSync(path("in.csv"), createSeparableCsv());
    expect(rarefit(`${COPY_ROWS} --encoding utf-9`)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/^error: --encoding must name .*"utf-9"/),
    });
    expect(readdirSync(folder)).toEqual(["in.csv"]);
  });

  test("a UTF-8 file of 3 MB whose only non-ASCII character is in the last row is read as UTF-8", async () => {
    const { runCommand, path } = createWorkspace();
    const asciiRows = `1.5,${"black tea ".repeat(10)}to go,a\n2.5,milk,b\n`.repeat(25_000);
    writeFileSync(path("in.csv"), `x,drink,label\n${asciiRows}3.5,café,a\n`);
    const { stdout, stderr } = runCommand(COPY_ROWS);
    expect((await readRecords(path("out.jsonl")))[50_000]).toEqual({ x: 3.5, drink: "café", label: "a" });
    expect(stdout + stderr).not.toContain("Read the text as");
  });
});

describe("a column that only numbers the rows", () => {
  // The rare class has the positions 10, 20, 30 and 40. As the first column, the reader itself would make it an id.
  const formatRow = (row) => `${(row % 7) + 0.5},${row + 1},${row % 10 === 9 ? "rare" : "common"}`;
  const CSV = `x,position,label\n${times(40, formatRow).join("\n")}\n`;
  const RESAMPLE = "resample - --label label --k 3 --threads 1 -o -";
  const listSyntheticPositions = (stdout) => toColumns(parseCsv(stdout).slice(40)).position;

  test("is copied by resample, not interpolated", () => {
    const { stdout, stderr } = createWorkspace().runCommand(RESAMPLE, CSV);
    expect(stderr).toContain('Treated "position" as an id');
    expect(new Set(listSyntheticPositions(stdout))).toEqual(new Set([10, 20, 30, 40]));
  });

  test("is interpolated if --keep names it, also as the first column", () => {
    const csv = `position,x,label\n${times(40, (row) => `${row + 1},${row % 7}.5,${row % 10 === 9 ? "rare" : "common"}\n`).join("")}`;
    const { stdout } = createWorkspace().runCommand("resample - --label label -o - --keep position", csv);
    expect(
      stdout
        .trim()
        .split("\n")
        .slice(41)
        .some((line) => Number.parseInt(line) % 10 !== 0),
    ).toBe(true);
  });

  test("is interpolated if --keep names it", () => {
    const { stdout, stderr } = createWorkspace().runCommand(`${RESAMPLE} --keep position`, CSV);
    const positions = listSyntheticPositions(stdout);
    expect(stderr).not.toContain("as an id");
    expect(positions.filter((position) => position >= 10 && position <= 40)).toHaveLength(32);
    expect(positions.some((position) => position % 10 !== 0)).toBe(true);
  });
});

describe("predict", () => {
  test("writes the same rows and reports the same error on one thread and on two", async () => {
    const { rarefit, runCommand, path } = createWorkspace();
    const words = ["card", "lost", "refund", "thanks", "payment", "stolen", "please"];
    const texts = times(60_000, (row) => times(12, (index) => words[((row % 97) * index + row) % 7]).join(" "));
    const X = texts.slice(0, 200);
    const model = await pipeline(tfidf({ analyzer: "char", ngramRange: [1, 5] }), logisticRegression()).fit(
      X,
      X.map((text) => (text.startsWith("lost") ? "rare" : "common")),
    );
    writeFileSync(path("model"), await saveModel(model));
    writeFileSync(path("in.csv"), `text,x\n${texts.join(",1\n")},1\n`);
    const [single, parallel] = [1, 2].map(
      (count) => runCommand(`predict model in.csv --text text -o - --threads ${count}`).stdout,
    );
    expect(parallel === single).toBe(true);
    expect(single.trim().split("\n")).toHaveLength(60_001);
    appendFileSync(path("in.csv"), "a,b,c\n");
    expect(rarefit("predict model in.csv --text text -o out.csv --threads 2").stderr).toMatch(
      /^error: Line 60002 has 3 cells/,
    );
  });

  test('writes the classes "+" and "none" unchanged to CSV, JSON and Parquet', async () => {
    const { runCommand, path } = createWorkspaceWithModel(createSeparableCsv("+", "none"));
    for (const output of ["out.csv", "out.json", "out.parquet"]) {
      runCommand(`predict model - -o ${output}`, "x\n103.5\n2.5\n");
      const columns = toColumns(await readRecords(path(output)));
      expect(Object.keys(columns)).toEqual(["x", "prediction", "p_+", "p_none"]);
      expect(columns.prediction).toEqual(["+", "none"]);
    }
  });

  test("predicts the rows of JSON Lines and Parquet whose cells are all null", async () => {
    const { runCommand, path } = createWorkspaceWithModel(createSeparableCsv());
    const values = [null, 103.5, null, 2.5, null];
    const records = values.map((x) => ({ x, weight: x }));
    for (const format of ["jsonl", "parquet"]) {
      writeFileSync(path(`in.${format}`), encodeRecords(records, format));
      runCommand(`predict model in.${format} -o out.${format}`);
      expect(toColumns(await readRecords(path(`out.${format}`)))).toMatchObject({
        x: values,
        prediction: ["common", "rare", "common", "common", "common"],
      });
    }
  });

  test("reads a two-digit year in a one-row file in the century that training chose", () => {
    // The years 40 to 59 are consecutive only as 1940 to 1959. By default, 42 is 2042.
    const formatRow = (row) => `15/06/${40 + (row % 20)},${row % 20 < 6 ? "early" : "late"}`;
    const { runCommand } = createWorkspaceWithModel(`born,label\n${times(60, formatRow).join("\n")}\n`);
    const [twoDigitRow, fourDigitRow] = ["15/06/42", "15/06/1942"].map(
      (date) => parseCsv(runCommand("predict model - -o -", `born\n${date}\n`).stdout)[0],
    );
    expect(twoDigitRow).toEqual({ ...fourDigitRow, born: "15/06/42", prediction: "early" });
  });

  test.each([";", ","])(
    "reads 1,250 in a one-row file as 1.25 after training on decimal commas delimited by %j",
    (delimiter) => {
      const rows = times(40, (row) => (row % 4 === 0 ? [`${100 + (row % 7)},5`, "high"] : [`${row % 7},25`, "low"]));
      const { runCommand } = createWorkspaceWithModel(Papa.unparse([["x", "label"], ...rows], { delimiter }));
      const { stdout } = runCommand(
        "predict model - -o -",
        Papa.unparse([{ x: "1,250", city: "Bonn" }], { delimiter }),
      );
      expect(parseCsv(stdout, delimiter)).toMatchObject([{ x: "1,250", prediction: "low" }]);
    },
  );

  test("keeps the existing output and leaves no temporary file if a cell at the end of a large input is invalid", () => {
    const { rarefit, path, folder } = createWorkspaceWithModel(createSeparableCsv());
    writeFileSync(path("in.csv"), `x,comment\n${`2.5,${"a".repeat(55)}\n`.repeat(150_000)}oops,a\n`);
    const outputs = ["out.csv", "out.parquet"];
    for (const output of outputs) {
      writeFileSync(path(output), "previous content");
      expect(rarefit(`predict model in.csv -o ${output}`)).toMatchObject({
        status: 1,
        stderr: expect.stringMatching(/^error: Line 150002 has "oops"/),
      });
      expect(readFileSync(path(output), "utf8")).toBe("previous content");
    }
    expect(readdirSync(folder).toSorted()).toEqual(["in.csv", "model", ...outputs]);
  });
});

// Each format is the input once and the output once.
describe.each([
  ["csv", "parquet", "file"],
  ["tsv", "arrow", "pipe"],
  ["jsonl", "csv", "pipe"],
  ["parquet", "tsv", "pipe"],
  ["arrow", "jsonl", "file"],
])("%s to %s, from a %s", (inputFormat, outputFormat, source) => {
  const RECORDS = times(12, (row) => ({
    x: row < 8 ? row + 0.5 : row + 92.5,
    body: `the café, "${row}", serves tea until late`,
    label: row < 8 ? "common" : "rare",
  }));

  async function convertRecords({ runCommand, path }, command) {
    const [input, output] = [`in.${inputFormat}`, `out.${outputFormat}`];
    const content = encodeRecords(RECORDS, inputFormat);
    if (source === "file") writeFileSync(path(input), content);
    runCommand(
      `${command} ${source === "file" ? input : "-"} --threads 1 -o ${output}`,
      source === "file" ? "" : content,
    );
    return readRecords(path(output));
  }

  test("resample keeps the 12 original rows, and interpolates 4", async () => {
    const records = await convertRecords(createWorkspace(), "resample --label label --k 3");
    expect(records.slice(0, 12)).toEqual(RECORDS);
    expect(records.slice(12).map(({ x, label }) => [x >= 100.5 && x <= 103.5, label])).toEqual(
      times(4, () => [true, "rare"]),
    );
  });

  test("augment keeps the 12 original rows, and adds 4 with swapped words", async () => {
    const records = await convertRecords(createWorkspace(), "augment --label label --text body --method random-swap");
    const sortWords = (text) => text.match(/[\p{L}\d]+/gu).toSorted();
    expect(records.slice(0, 12)).toEqual(RECORDS);
    expect(records).toHaveLength(16);
    for (const { x, body, label } of records.slice(12)) {
      const original = RECORDS.find((record) => record.x === x);
      expect([label, sortWords(body)]).toEqual(["rare", sortWords(original.body)]);
      expect(body).not.toBe(original.body);
    }
  });

  test("predict keeps the 12 rows, and adds their classes", async () => {
    const records = await convertRecords(createWorkspaceWithModel(createSeparableCsv()), "predict model");
    expect(records).toMatchObject(RECORDS.map((record) => ({ ...record, prediction: record.label })));
  });
});
