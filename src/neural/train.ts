import { pick, range, sum } from "../data/arrays.ts";
import { RarefitError } from "../data/errors.ts";
import { type Random, shuffled } from "../data/random.ts";
import type { Job } from "../step/job.ts";
import { kernel } from "../wasm/generated/lstm.ts";
import { Adam } from "./adam.ts";
import { batchOf } from "./batch.ts";
import type { LabelledExamples } from "./examples.ts";
import { FusedLstm } from "./fused-lstm.ts";
import { focalLoss, softmax } from "./loss.ts";
import { buildNetwork, type Network } from "./network.ts";
import type { BiLstmOptions } from "./options.ts";
import { scoreSequences } from "./predict.ts";
import { startTfjs, type Tfjs } from "./tfjs.ts";
import type { NetworkWeights } from "./weights.ts";

/** Weighted means. Those of training rows are taken along the way, with dropout on. */
export interface EpochRecord {
  /** From 1. */
  readonly epoch: number;
  readonly loss: number;
  readonly accuracy: number;
  readonly heldOutLoss?: number;
  readonly heldOutAccuracy?: number;
}

export interface Training {
  readonly weights: NetworkWeights;
  readonly history: readonly EpochRecord[];
  /** The epoch that the weights are from. */
  readonly bestEpoch: number;
}

interface Trainer {
  readonly tfjs: Tfjs;
  readonly lstm: FusedLstm;
  readonly network: Network;
  readonly adam: Adam;
  readonly classes: number;
  readonly options: BiLstmOptions;
  readonly job: Job;
}

export async function train(
  initial: NetworkWeights,
  classes: number,
  examples: LabelledExamples,
  heldOut: LabelledExamples | undefined,
  options: BiLstmOptions,
  job: Job,
): Promise<Training> {
  const tfjs = await startTfjs();
  return kernel.borrow(async (instance) => {
    const lstm = new FusedLstm(instance, initial);
    const adam = new Adam(lstm, options.trainVectors);
    const network = tfjs.onWasm(() => buildNetwork(tfjs.tf, lstm, classes, adam.gradient, options.trainVectors));
    try {
      return await runEpochs({ tfjs, lstm, network, adam, classes, options, job }, examples, heldOut);
    } finally {
      tfjs.onWasm(network.dispose);
    }
  });
}

async function runEpochs(
  trainer: Trainer,
  examples: LabelledExamples,
  heldOut: LabelledExamples | undefined,
): Promise<Training> {
  const { tfjs, lstm, classes, options, job } = trainer;
  const history: EpochRecord[] = [];
  let best: { weights: NetworkWeights; epoch: number; loss: number } | undefined;
  for (let epoch = 1; epoch <= options.epochs && (!best || epoch - best.epoch <= options.patience); epoch++) {
    const record = await runEpoch(trainer, examples, epoch, history.at(-1)?.heldOutLoss);
    if (!heldOut) {
      history.push(record);
      continue;
    }
    const scores = await scoreSequences(tfjs, lstm, classes, heldOut.sequences, options.maxLength, job.quiet());
    const { loss, correct } = focalLoss(scores.data, heldOut.codes, heldOut.weights, options.focalGamma);
    const total = sum(heldOut.weights);
    history.push({ ...record, heldOutLoss: loss / total, heldOutAccuracy: correct / total });
    if (!best || loss < best.loss) best = { weights: lstm.weights(), epoch, loss };
  }
  return { weights: best?.weights ?? lstm.weights(), history, bestEpoch: best?.epoch ?? history.length };
}

async function runEpoch(
  trainer: Trainer,
  examples: LabelledExamples,
  epoch: number,
  heldOutLoss: number | undefined,
): Promise<EpochRecord> {
  const { tfjs, lstm, network, adam, classes, options, job } = trainer;
  const { batchSize, maxLength, dropout, focalGamma, learningRate, seed } = options;
  const order = shuffled(range(examples.codes.length), job.random(seed, "order", epoch));
  const batches = Math.ceil(order.length / batchSize);
  let [loss, correct] = [0, 0];

  for (let place = 0; place < batches; place++) {
    const picks = order.subarray(place * batchSize, (place + 1) * batchSize);
    const batch = batchOf(examples.sequences, examples, picks, maxLength);
    const mask =
      dropout > 0
        ? maskOf(picks.length * 2 * lstm.units, dropout, job.random(seed, "dropout", epoch, place))
        : undefined;
    const before = loss;
    const slopesOf = (logits: Float32Array) => {
      const found = focalLoss(
        softmax(logits, classes),
        pick(examples.codes, picks),
        pick(examples.weights, picks),
        focalGamma,
      );
      loss += found.loss;
      correct += found.correct;
      return found.slopes;
    };
    lstm.instance.heap.temporarily(() =>
      adam.step(
        learningRate,
        tfjs.onWasm(() => network.differentiate(batch, mask, slopesOf)),
      ),
    );
    if (!Number.isFinite(loss))
      throw new RarefitError("NOT_FINITE", `biLstm's loss became ${loss} in epoch ${epoch}. Lower learningRate.`);
    await job.checkpoint("training", (epoch - 1) * batches + place + 1, options.epochs * batches, {
      loss: (loss - before) / picks.length,
      ...(place === 0 && heldOutLoss !== undefined && { heldOutLoss }),
    });
  }
  return { epoch, loss: loss / order.length, accuracy: correct / order.length };
}

function maskOf(length: number, dropout: number, random: Random): Float32Array {
  const mask = new Float32Array(length);
  const boost = 1 / (1 - dropout);
  for (let place = 0; place < length; place++) mask[place] = boost * Number(random(place) >= dropout);
  return mask;
}
