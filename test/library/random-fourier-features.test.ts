import { expect, test } from "vitest";
import { randomFourierFeatures, toRows, toSparse } from "../../src/index.ts";
import { blobs, mean, times } from "../support/data.ts";

const { rows } = blobs([12, 0], 3);
const sum = (values) => values.reduce((total, value) => total + value, 0);

test("dot products of the features approximate the Gaussian kernel, at any scale and offset", async () => {
  const columns = times(3, (col) => rows.map((row) => row[col]));
  const totalVariance = sum(columns.map((values) => mean(values.map((value) => (value - mean(values)) ** 2))));
  const scaledRows = rows.map((row) => row.map((value) => 1000 * value + 1e9));
  const { X } = await randomFourierFeatures({ gamma: 0.7, frequencyCount: 10_000 }).fitTransform(scaledRows);
  const features = toRows(X);
  for (const [index, row] of rows.entries()) {
    const squaredDistance = sum(row.map((value, col) => (value - rows[0][col]) ** 2));
    const dotProduct = sum(features[index].map((value, col) => value * features[0][col]));
    expect(Math.abs(dotProduct - Math.exp((-0.7 * squaredDistance) / totalVariance))).toBeLessThan(0.03);
  }
});

test("a row has the same features when it is sparse, and when it is alone", async () => {
  const rowsWithZeros = rows.map((row) => row.map((value) => Math.max(0, value)));
  const { fitted, X } = await randomFourierFeatures().fitTransform(rowsWithZeros);
  expect(await fitted.transform(toSparse(rowsWithZeros))).toEqual(X);
  expect(toRows(await fitted.transform([rowsWithZeros[5]]))).toEqual([toRows(X)[5]]);
});

test("the frequencies depend on the seed, and not on the training rows", async () => {
  const getFrequencies = async (X, seed) => (await randomFourierFeatures({ seed }).fit(X)).state.frequencies;
  expect(await getFrequencies([[1, 2, 3]], 0)).toEqual(await getFrequencies(rows, 0));
  expect(await getFrequencies(rows, 1)).not.toEqual(await getFrequencies(rows, 0));
});
