import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { describe, expect, test } from "vitest";
import {
  accuracy,
  logisticRegression,
  multiLabelKFold,
  multiLabelTrainTestSplit,
  mlSmote,
  pipeline,
  precision,
  readWordVectors,
  recall,
  smote,
  tfidf,
  toRows,
  trainTestSplit,
} from "../../src/index.ts";
import { readLabelledCsv, readMultiLabelCsv } from "../../src/io/index.ts";
import { biLstm } from "../../src/neural/index.ts";
import { METHOD_NAMES } from "../../src/workflow/names.ts";
import { workplace } from "../support/command.ts";
import { mean } from "../support/data.ts";
import { expectClose } from "../support/expect.ts";
import { totalsOf } from "../support/tagged.ts";

const FOLDER = resolve(process.env.RAREFIT_DATA ?? "../shared/data");
if (!existsSync(FOLDER)) console.warn("Tests on real data are skipped: set RAREFIT_DATA to the folder that holds it.");

const TOXIC = ["toxic", "severe_toxic", "obscene", "threat", "insult", "identity_hate"];

describe.skipIf(!existsSync(FOLDER))("real data", () => {
  test.each([
    ["mammography.csv", "7", "smote", [10_923, 260]],
    ["adult.csv", "15", "smote", [24_720, 7841]],
    ["bank-additional.csv", "y", "smote", [3668, 451]],
    ["creditcard-sample.csv", "Class", "smote", [1230, 492]],
    ["oil-spill.csv", "50", "smote", [896, 41]],
    ["satimage.tst", "37", "smote", [461, 224, 397, 211, 237, 470]],
    ["industrial-safety.csv", "Accident Level", "smote", [316, 40, 31, 30, 8]],
    ["sms-spam.csv", "v1", "random-over-sampler", [4825, 747]],
    ["germeval.tsv", "3", "random-over-sampler", [1022, 595, 3321, 71]],
  ])("%s is balanced, and the result reads back", (file, label, method, counts) => {
    const { rarefit } = workplace();
    const countsIn = (path, output) =>
      JSON.parse(
        rarefit(["resample", path, "--label", label, "--method", method, "-o", output, "--json"]).stdout,
      ).classes.map(({ before }) => before);
    expect(countsIn(`${FOLDER}/${file}`, "once")).toEqual(counts);
    expect(countsIn("once", "twice")).toEqual(counts.map(() => Math.max(...counts)));
  });

  test.each(METHOD_NAMES)("%s writes as many rows of a real table as it says, each with all its cells", (method) => {
    const { rarefit, path } = workplace();
    const words = [
      "resample",
      `${FOLDER}/bank-additional.csv`,
      "--label",
      "y",
      "--method",
      method,
      "-o",
      "out",
      "--json",
    ];
    const { rows } = JSON.parse(rarefit(words).stdout);
    const kindsOf = ({ X }) => X.columns.map(({ kind }) => kind);
    const [input, output] = [words[1], path("out")].map((file) =>
      readLabelledCsv(readFileSync(file, "utf8"), { label: "y" }),
    );
    expect([output.y.length, kindsOf(output)]).toEqual([rows, kindsOf(input)]);
  });

  test("on Jigsaw's six labels, under-sampling drops only rows with none", () => {
    const flags = `--label ${TOXIC.join()} --method multi-label-under-sampler -o out --json`.split(" ");
    const { labels, none } = JSON.parse(workplace().rarefit(["resample", `${FOLDER}/jigsaw.csv`, ...flags]).stdout);
    expect(labels.map(({ after }) => after)).toEqual([2272, 224, 1267, 64, 1169, 211]);
    expect(none).toEqual({ before: 21_506, after: 3816 });
  });

  test("on Jigsaw's six labels, folds are even and MLSMOTE finds more threats", async () => {
    const { X, y } = readMultiLabelCsv(readFileSync(`${FOLDER}/jigsaw.csv`, "utf8"), { labels: TOXIC });
    const texts = X.columns[1].values;
    for (const fold of multiLabelKFold(texts, y).indices) {
      const totals = totalsOf(Array.from(fold.test, (row) => y[row]));
      for (const [label, total] of totalsOf(y).entries()) expect(Math.abs(totals[label] - total / 5)).toBeLessThan(1);
    }
    const { train, test: tested } = multiLabelTrainTestSplit(texts, y, { testSize: 0.3 });
    const { fitted, X: vectors } = await tfidf({ minDf: 3 }).fitTransform(train.X);
    const threats = (Y) => Y.map((labels) => labels[3]);
    const recallAfter = async (data) => {
      const model = await logisticRegression().fit(data.X, threats(data.y));
      return recall(threats(tested.y), await model.predict(await fitted.transform(tested.X)));
    };
    const plain = await recallAfter({ X: vectors, y: train.y });
    expect(await recallAfter(await mlSmote().resample(vectors, train.y))).toBeGreaterThan(plain + 0.2);
  });

  test("on Jigsaw, SMOTE scores about as in scikit-learn, and probabilities keep the true share", async () => {
    const { X, y } = readLabelledCsv(readFileSync(`${FOLDER}/jigsaw.csv`, "utf8"), {
      label: "bad",
      text: "comment_text",
    });
    const { train, test: tested } = trainTestSplit(X.columns[1].values, y.map(Number), { testSize: 0.3 });
    const model = await pipeline(tfidf(), smote(), logisticRegression()).fit(train.X, train.y);
    const predicted = await model.predict(tested.X);
    expectClose([precision(tested.y, predicted), recall(tested.y, predicted)], [0.7, 0.751], 0.04);
    expectClose([mean(toRows(await model.predictProba(tested.X)).map(([, bad]) => bad))], [mean(tested.y)], 0.01);
  });

  test("with GloVe, the Bi-LSTM reaches 86% on banking77's test file", async () => {
    const [train, tested] = ["train", "test"].map((part) =>
      readLabelledCsv(readFileSync(`${FOLDER}/banking77-${part}.csv`, "utf8"), { label: "category", text: "text" }),
    );
    const vectors = await readWordVectors(readFileSync(`${FOLDER}/glove-100d.txt`));
    const model = await biLstm({ vectors }).fit(train.X.columns[0].values, train.y);
    expect(accuracy(tested.y, await model.predict(tested.X.columns[0].values))).toBeGreaterThan(0.86);
  });
});
