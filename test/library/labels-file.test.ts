import { expect, test } from "vitest";
import { describeSheet } from "../../src/commands/inspect-file.ts";
import { readLabelledCsv, readSheet, writeLabelsCsv } from "../../src/io/index.ts";

const ROW_COUNT = 20;
const INPUT = `size,label\n${Array.from({ length: ROW_COUNT }, (_, row) => `${row / 8},${"ab"[row % 2]}\n`).join("")}`;

const toSheet = (csv) => readSheet(new TextEncoder().encode(csv));

async function labelAllRows(csv, classes) {
  const toAnswer = (_, row) => ({ row, label: classes[row % classes.length], pick: "search", probability: NaN });
  return writeLabelsCsv(await toSheet(csv), Array.from({ length: ROW_COUNT }, toAnswer));
}

function listFeatures(csv, label) {
  const { X, layout } = readLabelledCsv(csv, { label });
  return X.columns.map(({ name }) => name).filter((name) => !layout.unused.includes(name));
}

test("after two rounds of labelling, each round has a column of its own, and none is a feature for another", async () => {
  const csv = await labelAllRows(await labelAllRows(INPUT, ["x", "y", "z"]), ["yes", "no"]);
  expect(csv).toMatch(/^size,input_label,input_label_2,label,labelling_row,.*\n0,a,x,yes,1,/);
  for (const label of ["label", "input_label", "input_label_2"]) expect(listFeatures(csv, label)).toEqual(["size"]);
});

test("input_label is an ordinary feature in a file that labelling did not write", () => {
  expect(listFeatures("input_label,label\na,x\nb,y\na,y\n", "label")).toEqual(["input_label"]);
});

test.each([[["x", "y", "z"]], [["x"]]])("the answers %j are the suggested label", async (classes) => {
  const { columns, labels } = await describeSheet(await toSheet(await labelAllRows(INPUT, classes)), {});
  expect(labels.map((col) => columns[col].name)).toEqual(["label"]);
});
