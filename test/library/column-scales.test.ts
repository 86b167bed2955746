// Columns with a large offset, a large scale or an outlier, on more rows and columns than the classifier contract has.
import { describe, expect, test } from "vitest";
import { linearSvm, logisticRegression, naiveBayes, standardize, toDense, toRows, toSparse } from "../../src/index.ts";
import { blobs, mean, times } from "../support/data.ts";
import { expectClose } from "../support/expect.ts";

const computeScores = async (classifier, X, y) => (await (await classifier.fit(X, y)).predictScores(X)).data;

test.each([1e8, 1.7e9, 1.7e12])(
  "an offset of %d leaves the coefficient of logisticRegression at 4.40",
  async (offset) => {
    const X = times(200, (row) => [row / 100 - 1 + 0.3 * Math.sin(7 * row) + offset]);
    const model = await logisticRegression().fit(
      X,
      times(200, (row) => Number(row >= 150)),
    );
    expect(model.state.coefficients.data[0]).toBeCloseTo(4.4, 1);
  },
);

describe.each([
  ["dense", toDense],
  ["sparse", toSparse],
])("on a %s matrix", (_, toMatrix) => {
  const large = blobs([20_000, 5000], 2);
  const shiftedRows = large.rows.map(([first]) => [first + 1.7e12, 1.7e12 + 0.1]);

  test("standardize scales a column with an offset, and not a constant one", async () => {
    const { scales } = (await standardize().fit(toMatrix(shiftedRows))).state;
    expectClose(scales, [(await standardize().fit(large.X)).state.scales[0], 1], 1e-5);
  });

  test("naiveBayes uses a column with an offset, and ignores a constant one", async () => {
    const classifier = naiveBayes({ calibrate: false });
    const expected = await computeScores(
      classifier,
      large.rows.map(([first]) => [first]),
      large.y,
    );
    expectClose(await computeScores(classifier, toMatrix(shiftedRows), large.y), expected, 1e-3);
  });

  describe.each([
    ["logisticRegression", logisticRegression()],
    ["linearSvm", linearSvm({ calibrate: false })],
  ])("%s", (__, classifier) => {
    const { rows, y } = blobs([600, 200, 100], 4);
    const computeMeanError = async (changeRow) => {
      const expected = await computeScores(classifier, rows, y);
      const actual = await computeScores(classifier, toMatrix(rows.map(changeRow)), y);
      return mean(actual.map((score, cell) => Math.abs(score - expected[cell])));
    };

    test.each([
      ["an offset of 50", ([a, ...rest]) => [a + 50, ...rest]],
      ["Unix times over a year", ([a, ...rest]) => [1.7e12 + a * 1e10, ...rest]],
      ["scales from 1e-12 to 1e15", ([a, b, c, d]) => [a, b * 1e15, c * 1e-12, d * 1e9]],
      ["a start and an end time", ([a, b, ...rest]) => [1.7e12 + b * 1e10 + a * 1e5, 1.7e12 + b * 1e10, ...rest]],
      ["one outlier", ([a, b, ...rest], row) => [a, row === 7 ? 1e12 : b, ...rest]],
      ["an offset that one row lacks", ([a, b, ...rest], row) => [a, row === 7 ? 0 : b + 1.7e12, ...rest]],
    ])("finds the signal despite %s", async (___, changeRow) => {
      expect(await computeMeanError(changeRow)).toBeLessThan(0.02);
    });
  });
});

test("a sparse column with an offset is centred in a row that does not store it", async () => {
  const { rows, y } = blobs([600, 200], 3);
  const changed = rows.map(([a, b, c], row) => [Math.max(0, b), row === 7 ? 0 : a + 20, Math.max(0, c)]);
  const classifier = linearSvm({ calibrate: false, tol: 1e-12 });
  const [sparse, dense] = await Array.fromAsync([toSparse(changed), changed], (X) => classifier.fit(X, y));
  expectClose(toRows(sparse.state.coefficients)[0], toRows(dense.state.coefficients)[0], 1e-4);
});
