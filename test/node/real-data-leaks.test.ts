import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { stratifiedKFold } from "../../src/index.ts";
import { readLabelledFile } from "../../src/io/index.ts";
import { inspect } from "../../src/workflow/index.ts";

const DATA_DIRECTORY = resolve(process.env.RAREFIT_DATA ?? "../shared/data");

const readDataset = (name, label) => readLabelledFile(readFileSync(`${DATA_DIRECTORY}/${name}`), { name, label });

describe.skipIf(!existsSync(DATA_DIRECTORY))("real data", () => {
  // cli-inspect.test.ts checks the other files.
  test.each([
    ["a1a.libsvm", undefined],
    ["abalone19.dat", undefined],
    ["yeast4.dat", undefined],
    ["credit-g.arff", undefined],
    ["satimage.tst", "37"],
  ])("%s has no sign of resampling and no leak", async (name, label) => {
    const { X, y } = await readDataset(name, label);
    const { columns, resamplingSigns } = await inspect(X, y);
    expect(resamplingSigns).toEqual([]);
    expect(columns.filter(({ why, distinct }) => why && distinct > 1)).toEqual([]);
  });

  test("the blank row that fills 30% of mammography.csv does not unbalance the folds", async () => {
    const { X, y } = await readDataset("mammography.csv", "7");
    for (const fold of stratifiedKFold(X, y).indices) expect(Math.abs(fold.test.length - y.length / 5)).toBeLessThan(2);
  });
});

test.each([
  ["birdstrikes.csv", "Effect Amount of damage", "a total that often equals its main part"],
  ["bird-migration.csv", "species", "smooth tracks"],
])("%s by %s, with %s, has no sign of resampling", async (name, label) => {
  const { X, y } = await readLabelledFile(readFileSync(`node_modules/vega-datasets/data/${name}`), { name, label });
  expect((await inspect(X, y)).resamplingSigns).toEqual([]);
});
