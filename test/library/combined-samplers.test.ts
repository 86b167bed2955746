import { describe, expect, test } from "vitest";
import * as rarefit from "../../src/index.ts";
import { blobs, codesOf, column, countsOf, customers, labels, tickets, times } from "../support/data.ts";
import { expectClose, expectError } from "../support/expect.ts";
import { slowBlend } from "../twins/blend.ts";

const { balancedBatches, chain, equalize, OriginKind, randomOverSampler, randomUnderSampler, smote, smoteEnn } =
  rarefit;

async function take(batches, count = Infinity) {
  const taken = [];
  for await (const batch of batches) if (taken.push(batch) === count) break;
  return taken;
}

describe("chain", () => {
  const { rows, y } = blobs([200, 20]);

  test("gives the rows of its steps in turn, traced back to the first input", async () => {
    const steps = [
      randomUnderSampler({ strategy: 0.2 }),
      randomOverSampler({ strategy: 0.3 }),
      smote({ strategy: 0.6 }),
      smote({ seed: 1 }),
    ];
    let byHand = { X: rows, y };
    for (const step of steps) byHand = await step.resample(byHand.X, byHand.y);
    const { X, origin, sampleWeight, ...result } = await chain(...steps).resample(rows, y, {
      sampleWeight: y.map((_, row) => row + 1),
    });

    expect([X, result.y]).toEqual([byHand.X, byHand.y]);
    expect(countsOf(origin.kind)).toEqual({
      [OriginKind.original]: 120,
      [OriginKind.copy]: 10,
      [OriginKind.synthetic]: 70,
    });
    expect([...sampleWeight]).toEqual(Array.from(origin.source, (row) => row + 1));
    const between = [...X.keys()].filter((row) => origin.partner[row] >= 0);
    expect(between.length > 30 && between.length < 70).toBe(true);
    expectClose(
      between.flatMap((row) => X[row]),
      between.flatMap((row) => slowBlend(rows[origin.source[row]], rows[origin.partner[row]], origin.fraction[row])),
    );
  });

  test("keeps a centroid without a source", async () => {
    const { origin, ...result } = await chain(
      rarefit.clusterCentroids(),
      randomOverSampler({ strategy: { counts: { 0: 30 } } }),
    ).resample(rows, y);
    const common = [...result.y.keys()].filter((row) => result.y[row] === 0);
    expect(common.map((row) => [origin.kind[row], origin.source[row], origin.partner[row]])).toEqual(
      times(30, () => [OriginKind.synthetic, -1, -1]),
    );
  });

  test("still knows an id after rows were repeated", async () => {
    const people = customers([60, 12]);
    const records = people.X.map(({ id, ...rest }) => ({ ticket: id, ...rest }));
    const { X, origin } = await chain(randomOverSampler({ strategy: 0.5 }), smote()).resample(records, people.y);
    expect(X.map(({ ticket }) => ticket)).toEqual(Array.from(origin.source, (row) => `c${row}`));
  });

  test("takes texts, and names an argument that is no sampler", async () => {
    const result = await chain(randomUnderSampler({ strategy: 0.5 }), randomOverSampler()).resample(
      ["a", "a", "a", "a", "b"],
      labels(4, 1),
    );
    expect(result.X).toEqual(["a", "a", "b", "b"]);
    await expectError(() => chain(smote(), smote), "INVALID_PIPELINE", /argument 2 must be a sampler/);
  });
});

test("SMOTE-ENN never empties a class of interleaved rows", async () => {
  const X = column([...times(24, (row) => 2 * row), ...times(10, (row) => 2 * row + 1)]);
  const result = await smoteEnn({ strategy: 0.42 }).resample(X, labels(24, 10));
  expect([countsOf(result.y)[1], codesOf(result).at(-1)]).toEqual([10, "CLASS_SPARED"]);
  expect(new Set((await smoteEnn().resample(X, labels(24, 10))).y).size).toBe(2);
});

test("SMOTE-ENN on many rows reports progress while it cleans, and can be cancelled", async () => {
  const { X, y } = blobs([30_000, 300], 50);
  const controller = new AbortController();
  const stages = [];
  const onProgress = ({ stage, done, total }) => {
    if (stage !== stages.at(-1)) stages.push(stage);
    if (stages.length === 3 && done > 0 && done < total) setTimeout(() => controller.abort("enough"));
  };
  await expect(smoteEnn().resample(X, y, { signal: controller.signal, onProgress })).rejects.toBe("enough");
  expect(stages).toEqual(["finding neighbours", "writing rows", "finding neighbours"]);
});

test("one call brings every class to one size", async () => {
  const { rows, y } = blobs([200, 25, 25]);
  const counts = async (options, X = rows) => Object.values(countsOf((await equalize(options).resample(X, y)).y));
  expect(await counts({ size: 100 })).toEqual([100, 100, 100]);
  expect(await counts({ size: "median" })).toEqual([25, 25, 25]);
  expect(await counts({ growth: "copies" }, y.map(String))).toEqual([83, 83, 83]);
});

test("Chawla's percentages both go by the rare class's first size", async () => {
  const { rows, y } = blobs([900, 50]);
  const result = await rarefit.smoteUnderSampler({ overPercent: 200, underPercent: 25 }).resample(rows, y);
  expect(countsOf(result.y)).toEqual({ 0: 200, 1: 150 });
});

describe("balancedBatches", () => {
  const { X, y } = blobs([1500, 90, 30]);

  test("every batch is balanced, and each epoch has new rows", async () => {
    const batches = await take(balancedBatches(X, y, { sampler: smote(), batchSize: 30, epochs: 2 }));
    expect(countsOf(batches.map(({ epoch }) => epoch))).toEqual({ 0: 150, 1: 150 });
    expect(
      batches.flatMap((batch) => Object.values(countsOf(batch.y))).filter((count) => Math.abs(count - 10) > 1),
    ).toEqual([]);
    expect(new Set(batches.flatMap((batch) => rarefit.toRows(batch.X).map(String))).size).toBe(
      y.length + 2 * (4500 - y.length),
    );
  });

  test("it can go on for ever, and the batch size does not change the rows", async () => {
    const rowsOf = async (batchSize, count) =>
      (await take(balancedBatches(X, y, { batchSize, epochs: Infinity }), count)).flatMap((batch) =>
        rarefit.toRows(batch.X),
      );
    expect(await rowsOf(10, 90)).toEqual(await rowsOf(45, 20));
  });

  test("it feeds from an output too large to hold", async () => {
    const wide = blobs([20, 10], 4000);
    const sampler = smote({ strategy: { counts: { 0: 300_000, 1: 300_000 } } });
    await expectError(() => sampler.resample(wide.X, wide.y), "OUT_OF_MEMORY", /balancedBatches/);
    const [batch] = await take(balancedBatches(wide.X, wide.y, { sampler }), 1);
    expect([batch.X.rows, batch.X.cols, countsOf(batch.y)]).toEqual([32, 4000, { 0: 16, 1: 16 }]);
  });

  test("texts and records keep their form, with weights and origin alongside", async () => {
    for (const [data, sampler] of [
      [tickets([50, 10]), randomOverSampler()],
      [customers([50, 10]), smoteEnn()],
    ]) {
      const [batch] = await take(balancedBatches(data.X, data.y, { sampler }, { sampleWeight: [...data.y.keys()] }), 1);
      const name = (row) => row.id ?? row;
      expect(batch.X.map(name)).toEqual(Array.from(batch.origin.source, (row) => name(data.X[row])));
      expect([...batch.sampleWeight]).toEqual([...batch.origin.source]);
    }
  });

  test("a bad option fails at the call, and an abort ends the stream", async () => {
    await expectError(() => balancedBatches(X, y, { sampler: smote }), "INVALID_OPTION", /sampler must be a sampler/);
    const controller = new AbortController();
    const batches = balancedBatches(X, y, { epochs: Infinity }, { signal: controller.signal });
    await batches.next();
    controller.abort("enough");
    await expect(batches.next()).rejects.toBe("enough");
  });
});
