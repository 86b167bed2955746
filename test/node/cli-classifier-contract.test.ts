// The part of the classifier contract that needs the command: `rarefit predict` agrees with the library.
import { writeFileSync } from "node:fs";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { saveModel } from "../../src/workflow/index.ts";
import { CLASSIFIERS, FORMS } from "../support/classifiers.ts";
import { workplace } from "../support/command.ts";
import { expectClose } from "../support/expect.ts";

/** Each classifier gets one of its forms, in rotation, since every case starts a process. */
const CASES = CLASSIFIERS.map((entry, index) => ({ ...entry, form: entry.forms[index % entry.forms.length] }));

function toRecord(row) {
  if (typeof row === "string") return { text: row };
  return Array.isArray(row) ? Object.fromEntries(row.map((value, col) => [`x${col}`, value])) : row;
}

test.each(CASES)("predict agrees with the library for $title on $form", async ({ classifier, form, toTargets }) => {
  const { createRows, toInput, outlier, irregularRows = [] } = FORMS[form];
  const { rows, y } = createRows(0);
  const testRows = [...createRows(1).rows, outlier, ...irregularRows];
  const model = await classifier.fit(toInput(rows), toTargets(y));
  const { path, rarefit } = workplace();
  writeFileSync(path("model.rarefit"), await saveModel(model));
  writeFileSync(path("new.csv"), Papa.unparse(testRows.map(toRecord)));

  const { status, stdout, stderr } = rarefit("predict model.rarefit new.csv -o - --threads 1");
  expect({ status, stderr }).toMatchObject({ status: 0 });
  const { data: outputRows, meta } = Papa.parse(stdout, { header: true, skipEmptyLines: true });
  const probabilityColumns = meta.fields.filter((name) => name.startsWith("p_"));
  expectClose(
    outputRows.flatMap((row) => probabilityColumns.map((name) => Number(row[name]))),
    (await model.predictProba(toInput(testRows))).data,
    1e-9,
  );
  const formatPrediction = (prediction) =>
    Array.isArray(prediction)
      ? model.state.names.filter((_, label) => prediction[label]).join("|")
      : String(prediction);
  expect(outputRows.map((row) => row.prediction)).toEqual(
    (await model.predict(toInput(testRows))).map(formatPrediction),
  );
});
