// What every classifier guarantees, in every input form that it takes.
import { beforeAll, describe, expect, test } from "vitest";
import * as rarefit from "../../src/index.ts";
import * as neural from "../../src/neural/index.ts";
import { loadModel, saveModel } from "../../src/workflow/index.ts";
import { CLASSIFIERS, FORMS } from "../support/classifiers.ts";
import { times } from "../support/data.ts";
import { expectClose } from "../support/expect.ts";
import { answersOf, STEPS } from "../support/saved-models.ts";
import { getStepNames } from "../support/steps.ts";

test("the suite has every exported classifier", async () => {
  const exports = { ...rarefit, ...neural };
  const names = [
    ...(await getStepNames(exports, "classifier")),
    ...(await getStepNames(exports, "multi-label classifier")),
  ];
  expect(new Set(CLASSIFIERS.map(({ classifier }) => classifier.spec.name))).toEqual(new Set(names));
});

describe.each(CLASSIFIERS)("$title", ({ classifier, forms, toTargets, equalsCopies, offsetTolerance }) => {
  describe.each(forms)("on %s", (form) => {
    const { createRows, toInput, outlier, addOffset } = FORMS[form];
    const { rows, y } = createRows(0);
    const testRows = createRows(1).rows.filter((_, row) => row % 3 === 0);
    const fitRows = (trainingRows, labels, run?) => classifier.fit(toInput(trainingRows), toTargets(labels), run);
    const predictTestRows = (fitted) => answersOf(fitted, toInput(testRows));

    let [model, expected] = [];
    beforeAll(async () => {
      model = await fitRows(rows, y);
      expected = await predictTestRows(model);
    });

    test("a row of weight 0 is an absent row", async () => {
      const insert = (items, added) => [added[0], ...items.slice(0, 40), added[1], added[2], ...items.slice(40)];
      const weighted = await fitRows(insert(rows, [outlier, rows[50], testRows[0]]), insert(y, [2, 1, 3]), {
        sampleWeight: insert(
          times(y.length, () => 1),
          [0, 0, 0],
        ),
      });
      expect(weighted.classes).toEqual(model.classes);
      expect(await predictTestRows(weighted)).toEqual(expected);
    });

    test("weights that sum to 1 act as unit weights", async () => {
      const weighted = await fitRows(rows, y, { sampleWeight: y.map(() => 1 / y.length) });
      expect(await predictTestRows(weighted)).toEqual(expected);
    });

    test.each(equalsCopies.includes(form) ? [3] : [])(
      "a weight of up to %d equals as many copies",
      async (maxWeight) => {
        const sampleWeight = y.map((_, row) => 1 + (row % maxWeight));
        const repeat = (items) => items.flatMap((item, row) => times(sampleWeight[row], () => item));
        const weighted = await predictTestRows(await fitRows(rows, y, { sampleWeight }));
        expectClose(weighted.scores, (await predictTestRows(await fitRows(repeat(rows), repeat(y)))).scores, 1e-5);
      },
    );

    test.each(addOffset ? [1e8, 1.7e9, 1.7e12] : [])(
      "an offset of %d in a column changes no probability",
      async (offset) => {
        const shift = (plainRows) => plainRows.map((row) => addOffset(row, offset));
        const shifted = await fitRows(shift(rows), y);
        const { data } = await shifted.predictProba(toInput(shift(testRows)));
        expectClose(data, expected.probabilities, offsetTolerance);
      },
    );

    test("a row's result does not depend on its batch", async () => {
      const batches = [...testRows.slice(0, 8).map((row) => [row]), testRows.slice(8)];
      const results = await Array.fromAsync(batches, (batch) => answersOf(model, toInput(batch)));
      for (const key of Object.keys(expected)) expect(results.flatMap((result) => result[key])).toEqual(expected[key]);
      const { data } = await model.predictProba(toInput([...testRows, outlier]));
      expect([...data.subarray(0, expected.probabilities.length)]).toEqual(expected.probabilities);
    });

    test.each(form === "records" ? ["income", "region"] : [])(
      "a lone record without %s has a missing cell",
      async (field) => {
        const { [field]: _, ...record } = testRows[0];
        const { data } = await model.predictProba([{ ...record, [field]: null }, ...testRows]);
        const actual = await model.predictProba([record]);
        expect(actual.data).toEqual(data.subarray(0, actual.cols));
      },
    );

    test("a saved and loaded model agrees", async () => {
      expect(await predictTestRows(await loadModel(await saveModel(model), { steps: STEPS }))).toEqual(expected);
    });
  });
});
