import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { workplace } from "../support/command.ts";
import { blobs, tickets } from "../support/data.ts";

const { rows, y } = blobs([260, 40], 2, { gap: 2.5 });
const { X: texts } = tickets([300, 0]);
const FILE = [
  "row,Customer,Day,size,body,outcome,kind",
  ...rows.map(([size], row) =>
    [
      row + 1,
      `c${row % 60}`,
      new Date(864e5 * (19_000 + row)).toISOString().slice(0, 10),
      size.toFixed(3),
      texts[row],
      ["paid", "refused"][y[row]],
      ["ok", "fraud"][y[row]],
    ].join(),
  ),
].join("\n");

function withFile() {
  const place = workplace();
  writeFileSync(place.path("in.csv"), FILE);
  return place;
}

test("train, predict and evaluate work in turn, without the columns that were left out", () => {
  const { rarefit } = withFile();
  const trained = JSON.parse(
    rarefit("train in.csv --label kind --drop body,customer --folds 3 --json -o m.rarefit").stdout,
  );
  expect([trained.leftOut, trained.score.mean > 0.7]).toEqual([["row", "outcome"], true]);
  const { stdout } = rarefit("predict m.rarefit - -o -", "size,day\n6,2022-05-05\n-1,2022-05-05");
  expect(stdout).toMatch(/^size,day,prediction,p_fraud,p_ok\n6,2022-05-05,fraud,.*\n-1,2022-05-05,ok,/);
  expect(rarefit("evaluate m.rarefit in.csv").stdout).toMatch(/300/);
});

test.each([
  ["--group customer", "group"],
  ["--time 3 --text body --with size", "time"],
])("compare %s splits that way", (flags, split) => {
  const json = withFile().rarefit(
    `compare in.csv --label kind --model logistic-regression --metric rocAuc --json ${flags}`,
  );
  expect(JSON.parse(json.stdout)).toMatchObject({ split, metric: "rocAuc", winner: { model: "logistic-regression" } });
});

test("the report's code runs, and gives the winner's score", () => {
  const { rarefit, path, folder } = withFile();
  const { results, winner } = JSON.parse(
    rarefit("compare in.csv --label kind --repeats 1 --folds 3 --seed 4 --json --report r.html").stdout,
  );
  mkdirSync(path("node_modules"));
  symlinkSync(resolve("."), path("node_modules/rarefit"));
  writeFileSync(
    path("winner.mjs"),
    parseHTML(readFileSync(path("r.html"), "utf8")).document.querySelector("pre").textContent,
  );
  const { metrics } = results.find(({ model, remedy }) => model === winner.model && remedy === winner.remedy);
  const printed = execFileSync(process.execPath, ["winner.mjs"], { cwd: folder, encoding: "utf8" });
  expect(printed).toContain(`averagePrecision: ${metrics.averagePrecision},`);
  expect(printed).toContain(`macroF1: ${metrics.macroF1},`);
});

test.each([
  ["compare in.csv --label kind --metric macro-f2", /Did you mean "macro-f1"/],
  ["compare in.csv --label kind --group custmer", /Did you mean "Customer"/],
  ["compare in.csv --label kind --report in.csv", /never replaced/],
  ["train in.csv --label kind -o in.csv", /never replaced/],
  ["train in.csv --label kind --model xgboost -o m", /no model "xgboost"/],
])("%s is bad usage", (command, message) => {
  const { status, stderr } = withFile().rarefit(command);
  expect([stderr, status]).toEqual([expect.stringMatching(message), 2]);
});
