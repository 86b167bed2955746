// After an intended change of results, run `npx vitest run --project node golden --update`, and say why in the commit.
import { expect, test } from "vitest";
import * as english from "../../src/english/index.ts";
import * as rarefit from "../../src/index.ts";
import * as neural from "../../src/neural/index.ts";
import { computeHashes, GOLDEN_CASES } from "../support/golden.ts";
import { getStepNames } from "../support/steps.ts";

test.each(Object.keys(GOLDEN_CASES))("the seeded outputs of %s match their golden hashes", async (family) => {
  await expect(await computeHashes(family)).toMatchFileSnapshot(`../fixtures/golden/${family}.json`);
});

test.each([
  ["sampler", "samplers"],
  ["multi-label sampler", "samplers"],
  ["augmenter", "augmenters"],
  ["transformer", "transformers"],
  ["classifier", "classifiers"],
  ["multi-label classifier", "classifiers"],
])("every %s has a golden hash", async (kind, family) => {
  const stepNames = await getStepNames({ ...rarefit, ...english, ...neural }, kind);
  expect(stepNames).not.toEqual([]);
  expect(Object.keys(GOLDEN_CASES[family]).map((name) => name.split("/")[0])).toEqual(
    expect.arrayContaining(stepNames),
  );
});
