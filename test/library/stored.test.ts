// These fixtures stand for what users have stored, and are never made again.
import { expect, test } from "vitest";
import { activeLearner, estimateShares } from "../../src/index.ts";
import { loadModel } from "../../src/workflow/index.ts";
import SESSION from "../fixtures/labelling-1.json";
import RATED from "../fixtures/rates-1.json";
import { expectClose } from "../support/expect.ts";

test("a labelling session of format 1 opens whole", async () => {
  const { texts, state, ...stored } = SESSION;
  const learner = await activeLearner(texts, { state });
  const { answers, counts } = learner;
  expect(JSON.stringify({ answers, counts, waiting: await learner.query(2) })).toBe(JSON.stringify(stored));
});

test.each(["acc", "pacc", "em"].map((method, place) => [method, RATED.shares[place]]))(
  "the error rates in a model file of format 1 still give the same estimate by %s",
  async (method, stored) => {
    const model = await loadModel(Uint8Array.fromBase64(RATED.bytes));
    const { share, low, high } = (await estimateShares(model, RATED.rows, { method })).shares[1];
    expectClose([share, low, high], [stored.share, stored.low, stored.high], 1e-6);
  },
);
