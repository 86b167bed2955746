import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { readLabelledCsv } from "../../src/io/index.ts";
import { inspect } from "../../src/workflow/index.ts";
import { workplace } from "../support/command.ts";
import { blobs, letterTickets } from "../support/data.ts";

const { rows, y } = blobs([150, 20]);
const TABLE = ["a,b,c,refund,fraud", ...rows.map((row, at) => [...row, y[at] ? at : "", y[at] ? "yes" : "no"])].join(
  "\n",
);
const texts = letterTickets([150, 30]);
const TEXTS = ["text,fraud", ...texts.X.map((text, row) => `${text},${texts.y[row]}`)].join("\n");

describe("rarefit inspect", () => {
  test("it reports what is left out, and what to run next", () => {
    const { stdout, status } = workplace().rarefit("inspect - --label fraud --drop c", TABLE);
    expect(status).toBe(0);
    expect(stdout).toContain("170 rows, 2 classes. Largest to smallest class: 7.5 to 1.");
    expect(stdout).toContain('"refund": it is filled only for the class "yes".');
    expect(stdout).toContain("rarefit compare - --label fraud --drop c");
  });

  test("without a label, it reads a cell that holds a line break", () => {
    const { stdout } = workplace().rarefit(
      "inspect - --json",
      `${TEXTS}\n${"some more words,0\n".repeat(3000)}"\nlate words",1`,
    );
    expect(JSON.parse(stdout).rows).toBe(3181);
  });

  test("--keep takes a position", () => {
    const { columns } = JSON.parse(workplace().rarefit("inspect - --label fraud --keep 4 --json", TABLE).stdout);
    expect(columns[3]).toEqual({ name: "refund", kind: "integer", missing: 150, distinct: 20 });
  });

  test("conflicts count rows from 1, with those that have no label", () => {
    const { stdout } = workplace().rarefit("inspect - --label y --json", "x,y\n5,\n7,a\n8,a\n7,b\n");
    expect(JSON.parse(stdout).conflicts.examples).toEqual([{ rows: [2, 4], labels: ["a", "b"] }]);
  });

  test("without --label it lists the columns and suggests one", () => {
    const { columns, likelyLabels } = JSON.parse(workplace().rarefit("inspect - --json", TABLE).stdout);
    expect(columns.map(({ name }) => name)).toEqual(["a", "b", "c", "refund", "fraud"]);
    expect(likelyLabels).toEqual(["fraud"]);
  });

  test.each([
    ["resample --method smote", "segments", TABLE],
    ["resample --method random-over-sampler", "copies", TABLE],
    ["resample --origin", "origin-columns", TABLE],
    ["augment --method word-shuffle", "shuffled-texts", TEXTS],
    ["augment --method eda", "-texts", TEXTS],
  ])("the output of %s shows %s", (command, sign, text) => {
    const { rarefit, path } = workplace();
    writeFileSync(path("in.csv"), text);
    rarefit(`${command} in.csv --label fraud -o out.csv`);
    const { resamplingSigns, next } = JSON.parse(rarefit("inspect out.csv --label fraud --json").stdout);
    expect(resamplingSigns[0].kind).toMatch(sign);
    expect(next).toEqual([{ advice: expect.stringContaining("Go back") }]);
  });
});

const FOLDER = resolve(process.env.RAREFIT_DATA ?? "../shared/data");

describe.skipIf(!existsSync(FOLDER))("inspecting real data", () => {
  test.each([
    ["mammography.csv", "7", []],
    ["pima.csv", "9", []],
    ["phoneme.csv", "6", []],
    ["satimage.trn", "37", []],
    ["adult.csv", "15", []],
    ["bank-additional.csv", "y", []],
    ["banking77-train.csv", "category", []],
    ["banking77-test.csv", "category", []],
    ["sms-spam.csv", "v1", []],
    ["creditcard-sample.csv", "Class", ["column 1"]],
    ["industrial-safety.csv", "Accident Level", ["column 1"]],
    ["oil-spill.csv", "50", ["column 1", "column 23"]],
    ["germeval.tsv", "3", ["column 2"]],
    ["jigsaw.csv", "bad", ["id", "toxic", "severe_toxic", "obscene", "threat", "insult", "identity_hate"]],
  ])("%s with the label %s loses %j, and shows no sign of resampling", async (file, label, leftOut) => {
    const data = readLabelledCsv(readFileSync(`${FOLDER}/${file}`, "utf8"), { label });
    const { columns, resamplingSigns } = await inspect(data.X, data.y);
    expect(columns.filter((column) => column.leftOut).map(({ name }) => name)).toEqual(leftOut);
    expect(resamplingSigns).toEqual([]);
  });
});
