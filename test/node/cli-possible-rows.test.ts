import { expect, test } from "vitest";
import { workplace } from "../support/command.ts";
import { times, uniform } from "../support/data.ts";

test.each(["smote", "svm-smote", "smoothed-bootstrap"])("%s keeps one-hot columns in an all-numeric file", (method) => {
  const next = uniform(0);
  const lines = times(150, (row) => {
    const plan = Math.floor(4 * next());
    return [...times(4, (index) => Number(index === plan)), next().toFixed(3), Number(row % 10 === 0)].join();
  });
  const input = ["free,basic,plus,team,usage,label", ...lines].join("\n");
  const { stdout } = workplace().rarefit(`resample - --label label --method ${method} --threads 1 -o -`, input);
  const newLines = stdout.trim().split("\n").slice(151);
  expect(newLines).toHaveLength(120);
  expect(new Set(newLines.map((line) => line.split(",", 4).toSorted().join()))).toEqual(new Set(["0,0,0,1"]));
});
