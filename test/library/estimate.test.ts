import * as fc from "fast-check";
import { expect, test } from "vitest";
import { chiSquaredTail } from "../../src/estimate/least-squares.ts";
import * as rarefit from "../../src/index.ts";
import { estimate, loadModel, saveModel, train } from "../../src/workflow/index.ts";
import OLD_FILES from "../fixtures/models-1.json";
import { bell, blobs, codesOf, column, labels, times, uniform } from "../support/data.ts";
import { expectClose, expectError } from "../support/expect.ts";

const { correctedRegression, estimateShares, logisticRegression, lureScores, lureWeights } = rarefit;
const METHODS = ["acc", "pacc", "em"];

/** Its one column is the probability of class 1. */
const echo = await rarefit
  .defineClassifier({
    name: "echo",
    options: {},
    fit: () => ({ state: {} }),
    scores: ({ X }) => rarefit.toDense(X.map(([chance]) => [1 - chance, chance])),
  })()
  .fit([[0], [1]], [0, 1]);
const said = (...counts) => column(labels(...counts));
const holds = ({ low, high }, truth) => low <= truth && truth <= high;

test("the adjusted count is (count - fpr) / (tpr - fpr), and fewer held-out rows widen it", async () => {
  const of = async (scale) => {
    const heldOut = {
      X: [...said(9 * scale, scale), ...said(2 * scale, 8 * scale)],
      y: labels(10 * scale, 10 * scale),
    };
    return (await estimateShares(echo, said(7600, 2400), { method: "acc", heldOut })).shares[1];
  };
  const [few, many] = [await of(5), await of(500)];
  expectClose([few.share, many.share, few.naive], [0.2, 0.2, 0.24]);
  expect(few.high - few.low).toBeGreaterThan(5 * (many.high - many.low));
});

test("each method finds shifted shares of three classes, overall and by group, where the count does not", async () => {
  const [known, heldOut] = [1, 2].map((seed) => blobs([900, 300, 100], 2, { gap: 2, seed }));
  const model = await rarefit.pipeline(rarefit.smote(), logisticRegression()).fit(known.X, known.y);
  const [north, south] = [
    blobs([1900, 50, 50], 2, { gap: 2, seed: 3 }),
    blobs([500, 500, 1000], 2, { gap: 2, seed: 4 }),
  ];
  const by = [...north.y.map(() => "north"), ...south.y.map(() => "south")];
  for (const method of METHODS) {
    const { shares, groups } = await estimateShares(model, [...north.rows, ...south.rows], { method, heldOut, by });
    const found = [shares, ...groups.map((group) => group.shares)].flat();
    const truth = [0.6, 0.1375, 0.2625, 0.95, 0.025, 0.025, 0.25, 0.25, 0.5];
    for (const [place, { share, low, high }] of found.entries())
      expect(Math.abs(share - truth[place])).toBeLessThan(Math.min(0.1, high - low));
    expect(groups[0].shares[1].naive).toBeGreaterThan(0.1);
  }
});

test("shares sum to 1 and lie within their intervals, within 0 to 1, whatever the model says", async () => {
  const chances = (minLength) =>
    fc.array(
      fc.integer({ min: 0, max: 10 }).map((tenths) => [tenths / 10]),
      { minLength },
    );
  const property = fc.property(
    chances(1),
    chances(2),
    fc.constantFrom(...METHODS, "ppi", "sample"),
    async (X, known, method) => {
      const sample = { X: known, y: known.map((_, row) => Number(row % 3 === 1)) };
      const result = await estimateShares(echo, X, { method, sample }).catch((error) => error);
      if (result instanceof Error) return result.code === "UNDEFINED_METRIC";
      expectClose([result.shares[0].share + result.shares[1].share], [1]);
      return result.shares.every((each) => each.low >= 0 && holds(each, each.share) && each.high <= 1);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a sample with no rare row gives Wilson's interval, and one with a few that were all found stays wide", async () => {
  const pool = said(9900, 100);
  const of = async (rare) =>
    (await estimateShares(echo, pool, { sample: { X: said(100 - rare, rare), y: labels(100 - rare, rare) } }))
      .shares[1];
  expect(await of(0)).toMatchObject({ share: 0, low: 0, high: expect.closeTo(0.037, 3) });
  for (const rare of [1, 2, 5]) expect((await of(rare)).high).toBeGreaterThan(0.02);
  // Two or more of 100 rows are rare once in 20 times at a share of 0.36%.
  const two = await estimateShares(echo, pool, { method: "sample", sample: { X: said(100), y: labels(98, 2) } });
  expect(two.shares[1].low).toBeCloseTo(0.0036, 3);
  await expectError(
    () => estimateShares(echo, pool, { heldOut: { X: said(9), y: labels(9) } }),
    "TOO_FEW_ROWS",
    /No held-out row has the class 1/,
  );
});

test("a model that guesses gives 0 to 1, and rows unlike any class get a note", async () => {
  const next = uniform(1);
  const guesses = (rows) => times(rows, () => [next()]);
  const blind = await estimateShares(echo, guesses(5000), { heldOut: { X: guesses(500), y: labels(450, 50) } });
  expect([blind.shares[1].low, blind.shares[1].high, codesOf(blind)]).toEqual([0, 1, ["UNINFORMATIVE"]]);
  const heldOut = { X: [...said(700, 300), ...said(0, 1000)], y: labels(1000, 1000) };
  expect(codesOf(await estimateShares(echo, said(5000), { heldOut }))).toEqual(["UNLIKE_LABELLED_ROWS"]);
});

test("a model from train needs nothing else, also from its file, where training rows are found out", async () => {
  const [known, pool] = [blobs([500, 50], 2, { gap: 2.5 }), blobs([1500, 500], 2, { gap: 2.5, seed: 1 })];
  const { model } = await train(known.X, known.y, { models: ["logistic-regression"] });
  const loaded = await loadModel(await saveModel(model, { trainedOn: known.X }));
  for (const method of METHODS) {
    const result = await estimateShares(model, pool.X, { method });
    expect(holds(result.shares[1], 0.25)).toBe(true);
    expect(await estimate(loaded, pool.X, { method })).toEqual(result);
  }
  expect(await estimate(loaded, pool.X, { sample: { X: known.X, y: known.y } })).toMatchObject({ method: "sample" });
  expect(codesOf(await estimate(loaded, known.X))).toEqual(["TRAINING_ROWS"]);
  await expectError(() => estimate(loaded, pool.X, { heldOut: known }), "LEAK", /trained on all of the 550/);
  const broken = await saveModel({ ...model, rates: { ...model.rates, counts: [1] } });
  await expectError(() => loadModel(broken), "INVALID_FILE", /rates/);
});

test("a model file from before rates were recorded says what to do", async () => {
  const { bytes, rows } = Object.values(OLD_FILES)[0];
  const model = await loadModel(Uint8Array.fromBase64(bytes));
  await expectError(() => estimate(model, rows), "INVALID_INPUT", /anew with train.*--labels/);
});

test("chosen and resampled rows are refused, and an audit sample stands alone, above what was found", async () => {
  const pool = blobs([980, 20], 2, { gap: 3 });
  const learner = await rarefit.activeLearner(pool.X, { positive: 1 });
  for (const [row, label] of pool.y.entries()) if (label === 1) learner.teach(row, 1);
  for (const { row } of await learner.query(100)) learner.teach(row, pool.y[row]);
  const chosen = learner.labelled();
  const { model } = await train(chosen.X, chosen.y, { models: ["logistic-regression"] });
  for (const options of [{}, { sample: chosen }, { heldOut: { X: chosen.X, y: chosen.y } }])
    await expectError(() => estimateShares(model, pool.X, options), "LEAK", /active learner chose.*auditSample/);
  const sample = await rarefit.smote().resample(pool.X, pool.y);
  await expectError(() => estimateShares(model, pool.X, { sample }), "LEAK", /sampler added rows/);
  const { method, shares } = await estimateShares(model, pool.X, {
    sample: learner.auditSample(),
    answers: learner.answers,
  });
  expect([method, shares[1].low >= 0.02, shares[1].high > 0.1]).toEqual(["sample", true, true]);
});

test("LURE's weights follow its formula, and are unbiased over every order of draws, also after a given row", async () => {
  const chances = [0.1, 0.5, 0.02];
  expectClose(
    lureWeights(
      chances.map((probability) => ({ probability })),
      { poolSize: 20 },
    ),
    chances.map((chance, place) => 1 + (17 / (19 - place)) * (1 / ((20 - place) * chance) - 1)),
  );
  const values = [5, 1, 2, 3, 10];
  let expected = 0;
  for (const first of values.slice(1)) {
    for (const second of values.slice(1).filter((value) => value !== first)) {
      const draws = [NaN, first / 16, second / (16 - first)];
      const weights = lureWeights(
        draws.map((probability) => ({ probability })),
        { poolSize: 5 },
      );
      expected += (draws[1] * draws[2] * (5 * weights[0] + first * weights[1] + second * weights[2])) / 3;
    }
  }
  expectClose([expected], [21 / 5]);
  await expectError(() => lureWeights([{ probability: 1 }], { poolSize: 9 }), "INVALID_INPUT", /no chance/);
  await expectError(() => lureWeights([{ probability: NaN }], { poolSize: 9 }), "TOO_FEW_ROWS", /at random/);
  await expectError(() => lureWeights([{ probability: 0.1 }], {}), "INVALID_OPTION", /poolSize/);
});

test("on uniform draws from a large pool, LURE's intervals are Wilson's", () => {
  const answers = labels(97, 3).map((label, place) => ({ label, probability: 1 / (1e9 - place) }));
  const { value, low, high } = lureScores(answers, labels(97, 3), { poolSize: 1e9 }).perClass[1].recall;
  expectClose([value, low, high], [1, 0.4385, 1], 1e-4);
});

function study(checked, leak = 0) {
  const [next, noise] = [uniform(1), bell(2)];
  const flags = times(4000, () => next() < 0.3);
  const guesses = flags.map((flag) => (next() < 0.15 ? !flag : flag));
  const year = flags.map(() => 2000 + Math.floor(20 * next()));
  return {
    outcome: flags.map((flag, row) => 2 * flag + 0.1 * year[row] + leak * guesses[row] + noise()),
    predicted: { flag: guesses },
    labelled: { flag: flags.map((flag, row) => (row < checked ? flag : null)) },
    controls: { year },
    trainedRows: [],
  };
}

test("the corrected regression recovers what the naive one shrinks, more precisely than the labels alone", () => {
  const { method, coefficients, naive, labelledOnly } = correctedRegression(study(400));
  expect([method, coefficients.map(({ name }) => name)]).toEqual(["fong-tyler", ["flag", "year", "(intercept)"]]);
  for (const [place, truth] of [2, 0.1, 0].entries())
    expect(Math.abs(coefficients[place].value - truth)).toBeLessThan(3 * coefficients[place].standardError);
  expect(naive[0].high).toBeLessThan(1.5);
  expect(coefficients[0].standardError).toBeLessThan(labelledOnly[0].standardError);
});

test("Sargan's test shows errors that bear on the outcome, and few rare labels are not corrected by", async () => {
  expect(codesOf(correctedRegression(study(400, 1)))).toEqual(["ERRORS_BEAR_ON_OUTCOME"]);
  expectClose(
    [chiSquaredTail(3.841459, 1), chiSquaredTail(5.991465, 2), chiSquaredTail(15.086272, 5), chiSquaredTail(5000, 1)],
    [0.05, 0.05, 0.01, 0],
    1e-6,
  );
  const few = correctedRegression(study(15));
  expect([few.method, few.coefficients]).toEqual(["labelled-only", few.labelledOnly]);
  await expectError(() => correctedRegression(study(0)), "TOO_FEW_ROWS", /0 labelled rows/);
  await expectError(
    () => correctedRegression({ ...study(99), trainedRows: undefined }),
    "INVALID_OPTION",
    /trainedRows/,
  );
});
