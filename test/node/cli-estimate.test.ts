import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { workplace } from "../support/command.ts";
import { codesOf, tickets } from "../support/data.ts";

function rowsOf(counts, seed) {
  const { X, y } = tickets(counts, seed);
  return X.map((text, row) => ({ text: `@someone ${text}`, year: 2020 + (row % 2), label: ["no", "yes"][y[row]] }));
}
const csv = (rows, ...names) => [names, ...rows.map((row) => names.map((name) => row[name]))].map(String).join("\n");
const POOL = rowsOf([1600, 400], 1);
const TRAIN = "train known.csv --label label --text text --model naive-bayes --remedy none -o m.rarefit";

function trainedOn(known) {
  const { path, rarefit } = workplace();
  writeFileSync(path("pool.csv"), csv(POOL, "year", "text"));
  writeFileSync(path("known.csv"), known);
  expect(rarefit(TRAIN).status).toBe(0);
  const estimate = (rest, input) => rarefit(`estimate m.rarefit ${rest}`, input);
  return { estimate, json: (rest, input) => JSON.parse(estimate(`${rest} --json`, input).stdout) };
}

test("estimate needs only a model and a file, and takes groups and a labelled sample", () => {
  const { estimate, json } = trainedOn(csv(rowsOf([500, 60], 2), "text", "label"));
  const sample = csv(rowsOf([240, 60], 3), "label", "text", "year").replace(/2020$/m, "2020.0");
  const results = [json("pool.csv --by year"), json("pool.csv --by year --labels -", sample)];
  expect(results.map(({ method, groups }) => [method, groups.map(({ group }) => group)])).toEqual([
    ["pacc", ["2020", "2021"]],
    ["ppi", ["2020.0", "2021"]],
  ]);
  for (const { shares } of results.flatMap((result) => [result, ...result.groups]))
    expect(shares[1]).toMatchObject({ label: "yes", share: expect.closeTo(0.2, 1) });
  expect(estimate("pool.csv").stdout).toMatch(/^class +share +95% interval +naive count\nno .*Assumed: /s);
  expect(estimate("pool.csv --method ppi")).toMatchObject({ status: 2, stderr: expect.stringMatching(/--labels/) });
});

test("after a labelling, only the audit rows count, and only for the file that they came from", () => {
  const answers = POOL.flatMap((row, place) => {
    const pick = place % 50 === 0 ? "audit" : place % 2 === 1 && place > 1700 ? "strategy" : undefined;
    return pick ? { ...row, text: `'${row.text}`, labelling_pick: pick } : [];
  });
  const { estimate, json } = trainedOn(csv(answers, "text", "label", "labelling_pick"));
  expect(estimate("pool.csv")).toMatchObject({ status: 1, stderr: expect.stringMatching(/learner chose.*--labels/) });
  const result = json("pool.csv --labels known.csv");
  expect([result.method, result.labelledRows, codesOf(result)]).toEqual([
    "sample",
    40,
    ["CHOSEN_ROWS", "SAMPLE_WAS_TRAINED_ON"],
  ]);
  expect(result.shares[1]).toMatchObject({ share: expect.closeTo(0.2), high: expect.closeTo(0.348, 3) });
  expect(estimate("- --labels known.csv", csv(rowsOf([50, 5], 4), "text")).stderr).toMatch(/holds 0 of the 190/);
});
