import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { loadLabelled } from "../../src/cli/input.ts";
import { readModelFile, writeModelFile } from "../../src/cli/model-file.ts";
import { openNewRows } from "../../src/commands/new-rows.ts";
import { encodeTable, logisticRegression, pipeline, randomForest } from "../../src/index.ts";
import { restorerOf } from "../../src/step/restore.ts";
import { saveModel } from "../../src/workflow/index.ts";
import { BUILT_IN, ENTRY_POINTS } from "../../src/workflow/model-file/built-in.ts";
import { expectedRows } from "../../src/workflow/model-file/expected.ts";
import { workplace } from "../support/command.ts";
import { times } from "../support/data.ts";
import { expectClose, expectError } from "../support/expect.ts";
import { createSource } from "../support/files.ts";
import { fitCase } from "../support/saved-models.ts";

const HEADER = "id,Monthly Income,team,code,joined";
const ROWS = times(60, (row) => {
  const isRare = row % 5 === 0;
  const code = isRare && row % 2 ? "007" : ["1", "2", "7"][row % 3];
  return `c${row},${row + 50 * isRare}.5,${isRare ? "=rare" : "common"},${code},0${1 + (row % 9)}/${1 + (row % 28)}/2024`;
});
const CSV = `${[HEADER, ...ROWS].join("\n")}\n`;
const recordsOf = (text) => Papa.parse(text, { header: true, skipEmptyLines: true }).data;

async function trained(text = CSV, flags = { label: "team" }, name = "train.csv", classifier) {
  const place = workplace();
  writeFileSync(place.path(name), text);
  const loaded = await loadLabelled(place.path(name), flags);
  const model = await (classifier ?? pipeline(encodeTable(), logisticRegression())).fit(loaded.X, loaded.y);
  await writeModelFile(place.path("m"), model, loaded, {});
  const expected = expectedRows(await readModelFile(place.path("m")));
  /** The probability of the first class in each row of a text. */
  async function chances(parts, chunkSize) {
    const rows = await openNewRows(createSource([parts].flat().join(""), chunkSize), expected, {});
    const found = [];
    for await (const { X } of rows.batches) found.push(...firstColumn(await model.predictProba(X)));
    return found;
  }
  return { ...place, chances, right: firstColumn(await model.predictProba(loaded.X)) };
}

const firstColumn = ({ data, cols }) => [...data].filter((_, cell) => cell % cols === 0);

async function fromLibrary(name) {
  const [place, fitted] = [workplace(), await fitCase(name)];
  writeFileSync(place.path("m"), await saveModel(fitted.model));
  return { ...place, ...fitted };
}

test("every step that is defined can be named by a model file", async () => {
  const sources = readdirSync("src", { recursive: true, encoding: "utf8" }).filter(
    (file) => file.endsWith(".ts") && !file.startsWith("cli"),
  );
  const defining = sources.filter((file) => /= define(?!Kernel)/.test(readFileSync(`src/${file}`, "utf8")));
  const modules = await Promise.all(defining.map((file) => import(/* @vite-ignore */ `../../src/${file}`)));
  const defined = modules.flatMap(Object.values).flatMap((value) => restorerOf(value)?.name ?? []);
  // The majority is only the baseline of compare, which returns no model.
  const named = [...BUILT_IN.map(({ name }) => name), ...ENTRY_POINTS.keys(), "majority"];
  expect(new Set(named)).toEqual(new Set([...defined, "pipeline", "perLabel"]));
}, 60_000);

test("predict keeps the rows as they came, and adds the library's answers under free names", async () => {
  const { rarefit, right } = await trained();
  const { stdout, stderr } = rarefit("predict m train.csv -o -");
  const lines = stdout.trimEnd().split("\n");
  expect(lines[0]).toBe(`${HEADER},prediction,p_=rare,p_common`);
  expect(lines.slice(1).map((line) => line.split(",", 5).join())).toEqual(ROWS);
  expectClose(
    recordsOf(stdout).map((row) => Number(row["p_=rare"])),
    right,
    1e-8,
  );
  expect(new Set(recordsOf(stdout).map((row) => row.prediction))).toEqual(new Set(["common", "'=rare"]));
  expect(stderr).toContain("Wrote 60 rows");
  expect(rarefit("predict m - -o -", stdout).stdout).toContain(",prediction_2,p_=rare_2,p_common_2\n");
});

test("columns are found by name or position, and read as in training", async () => {
  const { chances, right } = await trained();
  for (const [row, text] of [
    [5, "JOINED,extra,code,monthly  income\n06/6/2024,x,007,55.5\n"],
    [3, "code,joined,Monthly Income\n1.0,04/4/2024,3.5"],
    [1, "Export\n\ncode;joined;Monthly Income\r\n2;02/2/2024;1,5\r\n"],
    [9, "code,joined,Monthly Income\n1,01/10/2024,9.5\n"],
    [2, `${ROWS[2]}\n`],
    [2, "c2,2.5,7,03/3/2024\n"],
  ])
    expect(await chances(text)).toEqual([right[row]]);
  expect(await chances("code,joined,Monthly Income\nnew,,\n,,NA\n")).toEqual(times(2, () => expect.any(Number)));
});

test("where a text is cut into pieces makes no difference", async () => {
  const { chances, right } = await trained();
  const text = CSV.replaceAll(/^c(\d+)/gm, '"c\r\n""$1"').replaceAll("2024\n", "2024\r\n\r\n");
  for (const size of [1, 7, 100]) expect(await chances(text, size)).toEqual(right);
});

test("what cannot be read is named", async () => {
  const { chances } = await trained();
  const refused = (pieces, message) => expectError(() => chances(pieces), "INVALID_FILE", message);
  await refused(
    "code,joined,Monthly Incme\n1,,2\n",
    'lacks the column "Monthly Income". Did you mean "Monthly Incme"?',
  );
  await refused([CSV, `${ROWS[0]}\nc,lots,,1,\n`], 'Line 63 has "lots" in column "Monthly Income"');
  await refused([CSV, "c,1,,1,31/01/2024\n"], 'Line 62 has "31/01/2024" in column "joined"');
  await refused([CSV, 'c,1,"open,1,\n'], "Line 62 has a quoted cell");
  await refused([CSV, "c,1\n"], "Line 62 has 2 cells");
  await refused("code,code,joined,Monthly Income\n1,2,,2\n", "columns 1 and 2 share that name");
});

test("a long file streams through gzip, and a late fault leaves no output", async () => {
  const { rarefit, path, right } = await trained();
  const long = `${HEADER}\n${`${ROWS.join("\n").replaceAll(/^c/gm, "€".repeat(200))}\n`.repeat(60)}`;
  expect(rarefit("predict m - -o out.csv.gz", gzipSync(long)).status).toBe(0);
  const rows = recordsOf(gunzipSync(readFileSync(path("out.csv.gz"))).toString());
  expect(rows.every(({ id }) => /^€{200}\d+$/.test(id))).toBe(true);
  expectClose(
    rows.map((row) => Number(row["p_=rare"])),
    times(60, () => right).flat(),
    1e-8,
  );
  const { status, stderr } = rarefit("predict m - -o bad.csv.gz", `${long}c,x,,,\n`);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^error: Line 3602 has "x"/)]);
  expect(existsSync(path("bad.csv.gz"))).toBe(false);
});

test("the output has the input's delimiter, decimal mark and line ends, or the format of its name", async () => {
  const { rarefit, path } = await trained();
  const text = "\uFEFFcode;joined;Monthly Income\r\nGrün;;1,5\r\n";
  const { stdout, stderr } = rarefit("predict m - -o -", Buffer.from(text, "utf16le"));
  expect(stdout).toMatch(/^\uFEFFcode;.*\r\nGrün;;1,5;common;0,\d{9};0,\d{9}\r\n$/);
  expect(stderr).toContain('does not know in 1 row, such as "Grün"');
  rarefit("predict m - -o out.json", '[{"code":"007","joined":null,"Monthly Income":150}]');
  expect(JSON.parse(readFileSync(path("out.json"), "utf8"))).toMatchObject([
    { code: "007", joined: null, prediction: "=rare", p_common: expect.any(Number) },
  ]);
});

test("files without a header go by position, and LIBSVM by index", async () => {
  const bare = await trained(times(40, (row) => `${row % 7}.5,${row % 7 > 4 ? "b" : "a"},${row % 3}`).join("\n"), {
    label: "2",
  });
  expect(await bare.chances("5.5,2\n")).toEqual([bare.right[5]]);
  const pairs = times(40, (row) => `${row % 4 ? -1 : 1} ${1 + (row % 4)}:1 6:${row}`).join("\n");
  const sparse = await trained(pairs, {}, "train.libsvm", randomForest({ nEstimators: 5 }));
  expect(sparse.rarefit("predict m - -o -", "0 1:1 6:4 99:1\n").stdout).toContain("0,1:1 6:4 99:1,1,");
  expect(JSON.parse(sparse.rarefit("evaluate m train.libsvm --json").stdout).trainedRows).toBe(40);
});

test("a library model of texts takes one column, or the one named", async () => {
  const { rarefit, model, fresh } = await fromLibrary("characters");
  const texts = fresh.map((text) => text.replace(" ", ", "));
  const expected = await model.predict(texts);
  const alone = recordsOf(rarefit("predict m - -o -", `Text\n${texts.join("\n")}`).stdout);
  expect(alone.map(({ Text, prediction }) => [Text, prediction])).toEqual(
    texts.map((text, row) => [text, expected[row]]),
  );
  const table = Papa.unparse(texts.map((body, id) => ({ id, body })));
  expect(recordsOf(rarefit("predict m - --text body -o -", table).stdout).map((row) => row.prediction)).toEqual(
    expected,
  );
  expect(rarefit("predict m - -o -", table).stderr).toContain("--text");
  expect(rarefit("predict m - --no-header -o -", texts[0]).stdout).toContain(`"${texts[0]}",${expected[0]},0.`);
  const renamed = rarefit("predict m - -o -", "message\nhello\n");
  expect(renamed.stderr).toContain('lacks the column "text". It has "message"');
});

test.each([
  ["balancedBagging", (rows) => Papa.unparse(rows)],
  [
    "threshold",
    ({ data }) => `a,b,c\n${times(data.length / 3, (row) => data.subarray(3 * row, 3 * row + 3).join()).join("\n")}`,
  ],
  ["perLabel", (texts) => `text\n${texts.join("\n")}`],
])("the library model %s predicts a file as it does rows", async (name, write) => {
  const { rarefit, model, fresh } = await fromLibrary(name);
  const spell = (answer) =>
    Array.isArray(answer) ? [0, 1].filter((label) => answer[label]).join("|") : String(answer);
  const found = recordsOf(rarefit("predict m - -o -", write(fresh)).stdout).map((row) => row.prediction);
  expect(found).toEqual((await model.predict(fresh)).map(spell));
});

test("evaluate finds the label, and tells training rows from new ones", async () => {
  const { rarefit } = await trained();
  const text = `${[HEADER, ...ROWS.slice(0, 10), "x,1,COMMON,1,", "x,2,other,1,", "x,3,,1,"].join("\n")}\n`;
  const result = JSON.parse(rarefit("evaluate m - --json", text).stdout);
  expect(result).toMatchObject({ rows: 12, trainedRows: 10, unseenClasses: ["other"] });
  expect(result.onNewRows).toMatchObject({ rows: 2, metrics: { accuracy: { value: 0.5 } } });
  const { stdout, stderr } = rarefit("evaluate m - --label truth", text.replace("team", "truth"));
  expect(stdout).toMatch(/^12 rows\. The model was trained on 10 of them[^]*On the 2 rows that it was not trained on/);
  expect(stderr).toContain("Set aside 1 row with no label");
});

test("swapped arguments, and an output that is the model, are refused", async () => {
  const { rarefit } = await trained();
  expect(rarefit("predict train.csv m -o out.csv")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("not a rarefit model"),
  });
  expect(rarefit("predict m train.csv -o m")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("never replaced"),
  });
});
