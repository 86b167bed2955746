// The fused layer against tfjs's stock layers, and against finite differences.
import * as tf from "@tensorflow/tfjs";
import { beforeAll, describe, expect, test } from "vitest";
import { randomStream } from "../../src/data/random.ts";
import { Adam } from "../../src/neural/adam.ts";
import { batchOf } from "../../src/neural/batch.ts";
import { FusedLstm } from "../../src/neural/fused-lstm.ts";
import { focalLoss, softmax } from "../../src/neural/loss.ts";
import { buildNetwork, logitsOf } from "../../src/neural/network.ts";
import { createStockModel } from "../../src/neural/stock-layers.ts";
import { startTfjs } from "../../src/neural/tfjs.ts";
import { initialWeights, uniformNoise } from "../../src/neural/weights.ts";
import { kernel } from "../../src/wasm/generated/lstm.ts";
import { times, uniform } from "../support/data.ts";
import { expectClose } from "../support/expect.ts";

const [WORDS, CLASSES] = [23, 3];

// Stock layers can train an embedding on this backend only.
beforeAll(async () => {
  tf.enableProdMode();
  await tf.setBackend("cpu");
});

function problem(lengths, cols, units) {
  const next = uniform(units);
  const embeddings = { kind: "dense", rows: WORDS, cols, data: uniformNoise(WORDS * cols, 1, randomStream("words")) };
  const weights = initialWeights(embeddings, units, CLASSES, randomStream);
  for (const { bias } of weights.directions)
    bias.set(uniformNoise(bias.length, 1, randomStream("bias", bias[0], next())));
  // The stock layers cannot differentiate a single step.
  const steps = Math.max(2, ...lengths);
  const spell = () =>
    Int32Array.from(
      lengths.flatMap((length) => times(steps, (step) => (step < length ? 1 + Math.floor(next() * (WORDS - 1)) : 0))),
    );
  const batch = { rows: lengths.length, steps, ids: spell() };
  const mixture = { ids: spell(), shares: Float32Array.from(lengths, (_, row) => (row % 3) * 0.4) };
  return { weights, batch, mixture, codes: Int32Array.from(lengths, (_, row) => row % CLASSES) };
}

const flat = ({ embeddings, directions, output }) => [
  embeddings.data,
  ...directions.flatMap((each) => [each.kernel, each.recurrent, each.bias]),
  output.subarray(0, -CLASSES),
  output.subarray(-CLASSES),
];

/** The probabilities, the mean loss, and its gradient in the form of the weights. */
async function fused(
  weights,
  batch,
  codes,
  { gamma = 0, mask, rowWeights = new Float64Array(codes.length).fill(1) } = {},
) {
  const { tf: library, onWasm } = await startTfjs();
  return kernel.borrowSync((instance) =>
    onWasm(() => {
      const lstm = new FusedLstm(instance, weights);
      const { gradient } = new Adam(lstm, true);
      const network = buildNetwork(library, lstm, CLASSES, gradient, true);
      let found;
      const { words, slopes } = network.differentiate(
        batch,
        mask,
        (logits) => (found = focalLoss(softmax(logits, CLASSES), codes, rowWeights, gamma)).slopes,
      );
      network.dispose();
      const { inputs } = lstm.layout;
      const byTable = new Float32Array(lstm.table.length);
      for (const [place, word] of words.view().entries())
        byTable.set(slopes.view().subarray(place * inputs, (place + 1) * inputs), word * inputs);
      const slopesOfAll = flat(lstm.weights(gradient.view(), byTable));
      return {
        loss: found.loss / codes.length,
        gradient: slopesOfAll,
        probabilities: softmax(logitsOf(library, lstm, CLASSES, batch), CLASSES),
      };
    }),
  );
}

describe.each([
  [[5, 1, 9, 0, 9, 3, 2], 6, 5],
  [[1], 1, 1],
  [[0, 0], 3, 8],
  [times(37, (row) => 1 + ((row * 7) % 13)), 16, 43],
  [[150, 4], 7, 12],
])("with lengths %j, %i inputs and %i units", (lengths, cols, units) => {
  const { weights, batch, mixture, codes } = problem(lengths, cols, units);

  test("outputs and all gradients are the stock masked layers'", async () => {
    const ours = await fused(weights, batch, codes);
    const model = createStockModel(tf, weights);
    tf.tidy(() => {
      const ids = tf.tensor(batch.ids, [batch.rows, batch.steps], "int32");
      expectClose(ours.probabilities, model.apply(ids).dataSync(), 1e-5);
      const variables = model.trainableWeights.map((weight) => weight.read());
      const { grads } = tf.variableGrads(
        () => model.apply(ids).log().mul(tf.oneHot(codes, CLASSES)).sum().div(-batch.rows),
        variables,
      );
      for (const [place, { name, size }] of variables.entries())
        expectClose(ours.gradient[place], grads[name]?.dataSync() ?? new Float32Array(size), 1e-5);
    });
    model.dispose();
  });

  test("with blends, dropout, weights and focal loss, gradients are finite differences", async () => {
    const settings = {
      gamma: 2,
      mask: Float32Array.from(times(batch.rows * 2 * units, (place) => (place % 4 === 3 ? 0 : 1.5))),
      rowWeights: Float64Array.from(codes, (code) => 1 + code),
    };
    const run = (each) => fused(each, { ...batch, mixture }, codes, settings);
    const { gradient } = await run(weights);
    for (const [place, slopes] of gradient.entries()) {
      // Along the gradient itself, the slope is its length.
      const length = Math.hypot(...slopes);
      const lossAt = async (step) => {
        const moved = structuredClone(weights);
        for (const [index, slope] of slopes.entries()) flat(moved)[place][index] += (step * slope) / (length || 1);
        return (await run(moved)).loss;
      };
      expectClose([((await lossAt(0.01)) - (await lossAt(-0.01))) / 0.02], [length], 1e-3);
    }
  });
});

test("a blend is the stock layers on the mixed vectors", async () => {
  const { weights, batch, mixture, codes } = problem([4, 6, 2], 5, 7);
  const model = createStockModel(tf, weights);
  const expected = tf.tidy(() => {
    const [first, second] = [batch.ids, mixture.ids].map((ids) => tf.tensor(ids, [3, 6], "int32"));
    const [from, towards] = [first, second].map((ids) => model.layers[0].apply(ids));
    const mixed = from.add(towards.sub(from).mul(tf.tensor(mixture.shares, [3, 1, 1])));
    return model.layers[2].apply(model.layers[1].apply(mixed, { mask: first.notEqual(0) })).dataSync();
  });
  model.dispose();
  expectClose((await fused(weights, { ...batch, mixture }, codes)).probabilities, expected, 1e-5);
});

test("blended texts are stretched to a length between theirs, and their ids stay whole", () => {
  const sequences = { ids: Int32Array.of(2, 3, 4, 5, 6, 7, 8, 9), starts: Int32Array.of(0, 2, 8, 8) };
  const examples = {
    source: Int32Array.of(0, 0, 0),
    partner: Int32Array.of(1, -1, 2),
    fraction: Float64Array.of(0.5, NaN, 0.9),
  };
  const { ids, mixture } = batchOf(sequences, examples, Int32Array.of(0, 1, 2), 100);
  expect([...ids]).toEqual([2, 2, 3, 3, 2, 3, 0, 0, 2, 3, 0, 0]);
  expect([[...mixture.ids.subarray(0, 4)], [...mixture.shares]]).toEqual([
    [4, 6, 7, 9],
    [0.5, 0, 0],
  ]);
});

test("Adam takes tfjs's steps", async () => {
  const { weights } = problem([1], 2, 8);
  const gradients = times(3, (step) => uniformNoise(16 * CLASSES + CLASSES, 1, randomStream("slopes", step)));
  const ours = kernel.borrowSync((instance) => {
    const lstm = new FusedLstm(instance, weights);
    const adam = new Adam(lstm, false);
    for (const gradient of gradients) {
      adam.gradient.view().set(gradient, lstm.layout.output);
      adam.step(0.1, undefined);
    }
    return lstm.weights();
  });
  const [variable, optimizer] = [tf.variable(tf.tensor(weights.output)), tf.train.adam(0.1)];
  for (const gradient of gradients) optimizer.applyGradients({ [variable.name]: tf.tensor(gradient) });
  expectClose(ours.output, variable.dataSync(), 1e-4);
  expect(ours.directions).toEqual(weights.directions);
});
