import { cpSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { workplace } from "../support/command.ts";
import { expectClose } from "../support/expect.ts";

function copyStoredFiles() {
  const { folder, path, rarefit } = workplace();
  cpSync("test/fixtures/stored/0.3.0", folder, { recursive: true });
  return { rarefit, readText: (name) => readFileSync(path(name), "utf8") };
}

const flattenShares = (shares) => shares.flatMap(({ share, low, high }) => [share, low, high]);

test.each(["table", "trees", "neighbors", "text", "bi-lstm", "both"])(
  "the %s model that 0.3.0 trained predicts, estimates and evaluates as it did",
  (name) => {
    const { rarefit, readText } = copyStoredFiles();
    expect(rarefit(`predict ${name}.rarefit new.csv -o -`).stdout).toBe(readText(`${name}.predicted.csv`));
    const { shares } = JSON.parse(rarefit(`estimate ${name}.rarefit new.csv --json`).stdout);
    expectClose(flattenShares(shares), flattenShares(JSON.parse(readText(`${name}.shares.json`))), 1e-9);
    expect(JSON.parse(rarefit(`evaluate ${name}.rarefit train.csv --json`).stdout).trainedRows).toBe(90);
  },
);

test.each(["text", "bi-lstm"])("the %s model that 0.3.0 trained keeps its tokenisation", (name) => {
  const { rarefit, readText } = copyStoredFiles();
  expect(rarefit(`predict ${name}.rarefit unicode.csv -o -`).stdout).toBe(readText(`${name}.unicode.csv`));
});

test("a labelling session that 0.3.0 stored resumes with the same queries", () => {
  const { rarefit, readText } = copyStoredFiles();
  expect(rarefit("label train.csv --text body -o labels.csv", "123").status).toBe(0);
  expect(readText("labels.csv")).toBe(readText("labels.resumed.csv"));
});
