import assert from "node:assert/strict";
import { biLstm } from "rarefit/neural";
import { pick, range } from "../../src/data/arrays.ts";
import { randomStream, shuffled } from "../../src/data/random.ts";
import { batchOf } from "../../src/neural/batch.ts";
import { learnEmbedding } from "../../src/neural/embedding.ts";
import type { BiLstmOptions } from "../../src/neural/options.ts";
import { createStockModel } from "../../src/neural/stock-layers.ts";
import { startTfjs } from "../../src/neural/tfjs.ts";
import { initialWeights } from "../../src/neural/weights.ts";
import { Job as Work } from "../../src/step/job.ts";
import { glove, SAFETY, TEXTS, withData } from "../data.ts";
import { contest, type Group, type Job } from "../job.ts";

const SETS = { safety: SAFETY, banking77: TEXTS.banking77 };
type SetName = keyof typeof SETS;
const NAMES = Object.keys(SETS) as SetName[];

/** rarefit's time is a whole fit of one epoch from the texts, with its vocabulary and its set-up. */
async function setUp(set: SetName, trainable: boolean) {
  const { X, y } = SETS[set]();
  const classifier = biLstm({ vectors: await glove(), epochs: 1, trainVectors: trainable });
  const options = classifier.spec.options as unknown as BiLstmOptions;
  const { embeddings, sequences } = await learnEmbedding(X, options, new Work({}));
  return { X, y, classifier, options, embeddings, sequences };
}

const epochJob = (peer: string, set: SetName, trainable: boolean): Job => ({
  name: `${set}, ${trainable ? "trainable" : "frozen"} vectors`,
  async prepare() {
    const { X, y, classifier, embeddings, sequences } = await setUp(set, trainable);
    return contest({
      peer: peer === "stock" ? await stockEpoch(set) : peer,
      inputs: { ...sequences, y, embeddings, trainable },
      run: () => classifier.fit(X, y),
      check: ({ state: { history } }, [theirs]) =>
        assert.ok(
          history[0].loss < 1.1 * theirs,
          `the first epoch's loss is ${history[0].loss}, and the peer's ${theirs}`,
        ),
    });
  },
});

/** Stock layers on the same backend, which cannot train an embedding. */
async function stockEpoch(set: SetName) {
  const { y, options, embeddings, sequences } = await setUp(set, false);
  const { tf } = await startTfjs();
  await tf.setBackend("wasm");
  const classes = Math.max(...y) + 1;
  const model = createStockModel(tf, initialWeights(embeddings, options.units, classes, randomStream));
  model.layers[0].trainable = false;
  model.compile({ optimizer: tf.train.adam(options.learningRate), loss: "categoricalCrossentropy" });
  const source = range(y.length);
  const order = shuffled(source, randomStream("order"));

  return async () => {
    let loss = 0;
    for (let first = 0; first < y.length; first += options.batchSize) {
      const picks = order.subarray(first, first + options.batchSize);
      const { ids, rows, steps } = batchOf(sequences, { source }, picks, options.maxLength);
      const tensors = tf.tidy(() => [
        tf.tensor(ids, [rows, steps], "int32"),
        tf.cast(tf.oneHot(pick(y, picks), classes), "float32"),
      ]);
      loss += rows * ((await model.trainOnBatch(tensors[0], tensors[1])) as number);
      tf.dispose(tensors);
    }
    return { way: "stock tfjs layers", summary: [loss / y.length] };
  };
}

const predictJob = (set: SetName, rowsPerCall: number): Job => ({
  name: `${set}, ${rowsPerCall === 1 ? "200 texts one at a time" : "all texts"}`,
  async prepare() {
    const { X, y, classifier, embeddings, sequences } = await setUp(set, false);
    const model = await classifier.fit(X, y);
    const calls = rowsPerCall === 1 ? X.slice(0, 200).map((text) => [text]) : [X];
    return contest({
      peer: "torch_predict",
      inputs: {
        ...sequences,
        starts: sequences.starts.subarray(0, calls.flat().length + 1),
        y,
        embeddings,
        rowsPerCall,
      },
      async run() {
        let rows = 0;
        for (const texts of calls) rows += (await model.predictScores(texts)).rows;
        return [rows, model.classes.length];
      },
      check: (shape, theirs) => assert.deepEqual(shape, theirs),
    });
  },
});

const epochs = (peer: string, kinds = [false, true]) =>
  withData(NAMES.flatMap((set) => kinds.map((trainable) => epochJob(peer, set, trainable))));

export const lstmGroups: Group[] = [
  { name: "biLstm epoch, beside PyTorch", peers: "neural", eachGoal: 1.3, jobs: epochs("torch_epoch") },
  { name: "biLstm epoch, beside Keras", peers: "neural", eachGoal: 2, jobs: epochs("keras_epoch") },
  { name: "biLstm epoch, beside stock tfjs", peers: "neural", eachGoal: 25, jobs: epochs("stock", [false]) },
  {
    name: "biLstm prediction",
    peers: "neural",
    eachGoal: 1,
    jobs: withData(NAMES.flatMap((set) => [predictJob(set, Infinity), predictJob(set, 1)])),
  },
];
