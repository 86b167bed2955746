import { describe, expect, test } from "vitest";
import { hashName, nameMatcher } from "../../src/data/match-names.ts";
import {
  bagging,
  encodeTable,
  gradientBoosting,
  joinTexts,
  kNeighborsClassifier,
  logisticRegression,
  naiveBayes,
  pipeline,
  randomForest,
  tfidf,
  toRows,
  toTable,
} from "../../src/index.ts";
import { evaluate, loadModel, saveModel } from "../../src/workflow/index.ts";
import { times } from "../support/data.ts";
import { expectError } from "../support/expect.ts";

const RECORDS = times(120, (row) => ({
  count: row % 11,
  group: ["g1", "G2", "g2", "7", "three word name"][row % 5],
  x: (row % 7) + 0.5,
  flag: row % 2,
  overdue: row % 3 === 0 ? "True" : "False",
  remark: `remark number ${row} ${row % 5 === 0 ? "refund" : "thanks"}`,
}));
const LABELS = RECORDS.map(({ group, flag, overdue }) =>
  group === "g1" || group === "G2" || (flag === 1 && overdue === "True") ? "yes" : "no",
);
const RECORD = { count: 3, group: "g1", x: 1.5, flag: 1, overdue: "True", remark: "refund" };

describe.each([
  ["encodeTable", pipeline(encodeTable(), logisticRegression())],
  ["gradientBoosting", gradientBoosting({ nEstimators: 10, calibrate: false })],
  ["randomForest", randomForest({ nEstimators: 10 })],
  ["bagging", bagging(naiveBayes(), { nEstimators: 3 })],
  ["naiveBayes", naiveBayes({ calibrate: false })],
  ["kNeighborsClassifier", kNeighborsClassifier({ weights: "distance", calibrate: false })],
])("%s", (_name, classifier) => {
  const fitting = classifier.fit(RECORDS, LABELS);
  const predictRows = async (X) => toRows(await (await fitting).predictProba(X));
  const predictWith = async (fields) => (await predictRows([{ ...RECORD, ...fields }]))[0];

  test("matches a category in another spelling, and prefers an exact match", async () => {
    expect(await predictWith({ group: " G1" })).toEqual(await predictWith({ group: "g1" }));
    expect(await predictWith({ group: "7.0" })).toEqual(await predictWith({ group: 7 }));
    expect(await predictWith({ group: "G2" })).not.toEqual(await predictWith({ group: "g2" }));
  });

  test.each(["flag", "overdue"])("reads each spelling of a boolean in the column %s", async (name) => {
    for (const spellings of [
      [1, true, "true", "TRUE", "1"],
      [0, false, "false", "False", "0"],
    ]) {
      const rows = await predictRows(spellings.map((value) => ({ ...RECORD, [name]: value })));
      expect(rows).toEqual(spellings.map(() => rows[0]));
    }
  });

  test("rejects a boolean in a column of other integers", async () => {
    await expectError(() => predictWith({ count: true }), "INVALID_INPUT", 'Column "count" holds integers');
  });

  test("gives a record the same result alone and in a batch", async () => {
    const records = [
      { group: "g1" },
      {},
      { ...RECORD, x: null, remark: null, group: null },
      { ...RECORD, group: 7, remark: 12 },
      { ...RECORD, group: "three word name" },
      // In one batch, `unused` would be a column of numbers with an invalid cell.
      { ...RECORD, unused: "word" },
      ...times(3, (unused) => ({ ...RECORD, unused })),
    ];
    const expected = await predictRows(records);
    expect(await Promise.all(records.map(async (record) => (await predictRows([record]))[0]))).toEqual(expected);
    expect(await predictRows([{ group: "g1", x: null }])).toEqual([expected[0]]);
  });

  test("ignores the column kinds that a table inferred from its batch", async () => {
    const records = times(25, (count) => ({ ...RECORD, count, group: 7, x: null }));
    expect(toTable(records).columns.map(({ kind }) => kind)).toEqual([
      "id",
      "integer",
      "category",
      "integer",
      "category",
      "category",
    ]);
    expect(await predictRows(toTable(records))).toEqual(await predictRows(records));
  });

  test("rejects a table that lacks a column, and a record that misspells a field", async () => {
    await expectError(() => predictRows(toTable([{ group: "g1" }])), "UNKNOWN_COLUMN", 'no column "count"');
    await expectError(
      () => predictRows([RECORD, { Group: "g1" }]),
      "UNKNOWN_COLUMN",
      'Row 1 of X has no field "group"',
    );
  });
});

test("joinTexts reads an absent field as an empty text", async () => {
  const model = await pipeline(joinTexts(), tfidf(), logisticRegression()).fit(RECORDS, LABELS);
  expect(await model.predictProba([{ x: 1 }])).toEqual(await model.predictProba([{ remark: "" }]));
});

test("evaluate recognises a training row in another spelling", async () => {
  const fitted = await naiveBayes({ calibrate: false }).fit(RECORDS, LABELS);
  const model = await loadModel(await saveModel(fitted, { trainedOn: RECORDS }));
  const records = [{ ...RECORDS[0], group: "G1", flag: false, overdue: 1 }, { group: "g2" }];
  expect((await evaluate(model, records, ["yes", "no"])).trainedRows).toBe(1);
});

test.each([
  [
    ["a", "", null],
    [null, "", "NA"],
    [2, 1, -1],
  ],
  [
    ["a", ""],
    [null, "NA"],
    [1, 1],
  ],
  [
    ["False", "True", null],
    [1, "0.0", "n/a", 2],
    [1, 0, 2, -1],
  ],
  [
    ["true", "false", "maybe"],
    [1, "TRUE"],
    [-1, 0],
  ],
  [["0", "1", "2"], [true], [-1]],
])("among %j, the names %j have the indices %j", (known, names, expected) => {
  expect(names.map(nameMatcher(known))).toEqual(expected);
});

test("the hash of a category, which model files store, is fixed and equal for all spellings", () => {
  expect(["shop 12", " Shop  12"].map(hashName)).toEqual([1057085399, 1057085399]);
});
