import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as rarefit from "../../src/index.ts";
import sets from "../fixtures/scores.json";
import { labels, times, uniform } from "../support/data.ts";
import { expectClose, expectError } from "../support/expect.ts";
import { slowAveragePrecision, slowRocAuc } from "../twins/ranking.ts";

const {
  averagePrecision,
  brierScore,
  classificationReport,
  confusionMatrix,
  f1,
  precision,
  precisionRecallCurve,
  rocAuc,
  rocCurve,
  specificity,
} = rarefit;
const metrics = new Map(Object.entries(rarefit));

describe.each(sets)(
  "with $confusion.length classes",
  ({ truth, guess, probabilities, weights, cases, confusion, roc, precisionRecall }) => {
    test.each(cases)(
      "$metric($options), weighted $weighted, is the peers'",
      ({ metric, options, weighted, scored, value }) => {
        expectClose(
          [
            metrics.get(metric)(truth, scored ? probabilities : guess, {
              ...options,
              sampleWeight: weighted ? weights : undefined,
            }),
          ],
          [value],
        );
      },
    );

    test.each(cases.filter(({ weighted }) => !weighted))(
      "$metric($options) counts a weight as that many rows, whatever the labels' type",
      ({ metric, options, scored }) => {
        const said = scored ? probabilities : guess.map((label) => "abcd"[label]);
        const sampleWeight = truth.map((_, row) => row % 3);
        const repeated = (list) => list.flatMap((item, row) => times(row % 3, () => item)).toReversed();
        const named = options.average === "binary" ? { ...options, positive: "b" } : options;
        const weighted = metrics.get(metric)(
          truth.map((label) => "abcd"[label]),
          said,
          { ...named, sampleWeight },
        );
        expectClose(
          [weighted],
          [metrics.get(metric)(Int32Array.from(repeated(truth)), repeated(scored ? probabilities : guess), options)],
        );
      },
    );

    test("the confusion matrix and curves are scikit-learn's", () => {
      const options = { positive: 1, sampleWeight: weights };
      const [rates, found] = [
        rocCurve(truth, probabilities, options),
        precisionRecallCurve(truth, probabilities, options),
      ];
      expect(confusionMatrix(truth, guess).counts).toEqual(confusion);
      expectClose([...rates.falsePositiveRate, ...rates.truePositiveRate], roc.flat());
      expectClose([...found.precision.toReversed(), ...found.recall.toReversed()], precisionRecall.flat());
    });
  },
);

test("ranking metrics equal their definitions, on scores of any sign, size and number of ties", async () => {
  const shapes = fc.constantFrom(
    (u) => u,
    (u) => Math.floor(u * 7) - 3,
    (u) => (u - 0.5) ** 31,
    (u) => 1 + u * 1e-13,
    (u) => (u < 0.5 ? 0 : -0),
  );
  await fc.assert(
    fc.property(fc.constantFrom(2, 30, 700, 4500), shapes, fc.nat(), (rows, shape, seed) => {
      const next = uniform(seed);
      const y = times(rows, (row) => (row < 2 ? row : Number(next() < 0.05)));
      const scores = y.map(() => shape(next()));
      expectClose(
        [rocAuc(y, scores), averagePrecision(y, scores)],
        [slowRocAuc(y, scores), slowAveragePrecision(y, scores)],
      );
    }),
  );
});

test("specificity respects weights", () => {
  expect(specificity([0, 0, 1, 1], [0, 1, 1, 1], { sampleWeight: [3, 1, 1, 1] })).toBe(0.75);
});

test("a constant score has the rare class's share as its average precision", () => {
  expect(
    averagePrecision(
      labels(99, 1),
      times(100, () => 0.3),
    ),
  ).toBe(0.01);
});

test("a class that is never predicted has precision 0", () => {
  expect([precision([0, 1], [0, 0]), f1([false, false], [false, false])]).toEqual([0, 0]);
});

test.each([rocAuc, averagePrecision, rocCurve, precisionRecallCurve])(
  "ranking with one class present is an error (%#)",
  async (metric) => {
    for (const y of [
      [0, 0],
      [1, 1],
      ["a", "a"],
    ])
      await expectError(() => metric(y, [0.2, 0.7]), "UNDEFINED_METRIC", /only one class/);
  },
);

test("the report reads as a table, and clones as data", () => {
  const report = classificationReport(["ham", "ham", "ham", "__proto__"], ["ham", "ham", "__proto__", "__proto__"]);
  expect(String(report).split("\n").slice(0, 3)).toEqual([
    "                   precision  recall  specificity     f1  support",
    "__proto__              0.500   1.000        0.667  0.667        1",
    "ham                    1.000   0.667        1.000  0.800        3",
  ]);
  expect(structuredClone(report).macro.recall).toBeCloseTo(5 / 6, 12);
});

test("mistakes are named, not scored", async () => {
  await expectError(() => f1([0, 1], ["0", "1"]), "INVALID_LABELS", /like 1, but yPred like "1"/);
  await expectError(() => f1([0, 1], [0.2, 0.9]), "INVALID_LABELS", /the score 0.9|the score 0.2/);
  await expectError(() => f1([0, 1], Promise.resolve([])), "INVALID_INPUT", /await/);
  await expectError(() => f1([0, 1], [0]), "SHAPE_MISMATCH", /1 value for 2 rows/);
  await expectError(() => f1([], []), "UNDEFINED_METRIC", /empty/);
  await expectError(() => f1(["a", "b"], ["a", "b"]), "INVALID_OPTION", /which of "a", "b" is positive/);
  await expectError(() => f1(["a", "b"], ["a", "b"], { positive: "B" }), "INVALID_OPTION", /positive is "B"/);
  await expectError(() => f1([0, 1, 2], [0, 1, 2]), "INVALID_OPTION", /3 classes.*macro/);
  await expectError(() => rocAuc([0, 1], [0.1, NaN]), "NOT_FINITE", /NaN at row 1/);
  await expectError(
    () =>
      rocAuc(
        [0, 1],
        [
          [1, 0, 0],
          [0, 1, 0],
        ],
      ),
    "SHAPE_MISMATCH",
    /model\.classes/,
  );
  await expectError(() => brierScore([0, 1], [0.1, 1.2]), "INVALID_INPUT", /row 1 has 1.2/);
});
