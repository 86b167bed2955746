import { indicesWhere, pick, range } from "../data/arrays.ts";
import { countRows, type Data, type Input } from "../data/input.ts";
import { encodeLabels, type Labels, rowsByCode } from "../data/labels.ts";
import { type Random, shuffled } from "../data/random.ts";
import { isResampled, markResampled } from "../data/resampled.ts";
import { takeInput } from "../data/take.ts";
import { readWeights } from "../data/weights.ts";
import { Job, type Run } from "../step/job.ts";
import * as option from "../step/option.ts";
import { readOptions, type Schema } from "../step/read-options.ts";
import { partOfOrigin } from "../step/rows/origin.ts";
import { type Draft, hasAddedRows, type Resampled, type Sampler } from "../step/sampler.ts";
import { randomUnderSampler } from "./under/random-under-sampler.ts";

export interface BatchOptions<In extends Input = Input> {
  /** Default `randomUnderSampler()`. */
  readonly sampler: Sampler<In>;
  /** Default 32. An epoch's last batch may be smaller. */
  readonly batchSize: number;
  /** Default 1. Infinity never ends. */
  readonly epochs: number;
  /** For the order of rows. Default 0. */
  readonly seed: number;
}

export interface Batch<X, Y> extends Resampled<X, Y> {
  /** From 0. */
  readonly epoch: number;
}

/** Rows are made this many at a time, or a sixteenth of the input if that is more: each lot has a cost per input row. */
const LOT_ROWS = 1024;
const LOTS_PER_INPUT = 16;

/**
 * A sampler's output in shuffled batches that each have its class shares. Rows are made as they are needed, so the whole
 * output is never in memory, and each epoch draws them anew. X must not change meanwhile.
 *
 * @example
 * for await (const batch of balancedBatches(X, y, { sampler: smote(), batchSize: 64, epochs: 10 })) train(batch.X, batch.y);
 */
export function balancedBatches<X extends Input, Y extends Labels>(
  X: X,
  y: Y,
  given?: Partial<BatchOptions<NoInfer<X>>>,
  run?: Run,
): AsyncGenerator<Batch<X, Y>, void> {
  const schema: Schema<BatchOptions<X>> = {
    sampler: option.step("sampler", randomUnderSampler()),
    batchSize: option.integer(32),
    epochs: option.custom(
      1,
      "a whole number from 1, or Infinity",
      (value) => value === Infinity || option.integer(1).accepts(value),
    ),
    seed: option.seed(),
  };
  return batches(X, y, readOptions("balancedBatches", schema, given), new Job(run));
}

async function* batches<X extends Input, Y extends Labels>(
  X: X,
  y: Y,
  { sampler, batchSize, epochs, seed }: BatchOptions<X>,
  job: Job,
): AsyncGenerator<Batch<X, Y>, void> {
  const inputCount = findWeightedRows(readWeights(job.run.sampleWeight, countRows(X)))?.length ?? countRows(X);
  const lotRows = batchSize * Math.ceil(Math.max(LOT_ROWS, inputCount / LOTS_PER_INPUT) / batchSize);
  for (let epoch = 0; epoch < epochs; epoch++) {
    const draft = await sampler.draft(X, y, { ...job.run, fold: `${job.run.fold ?? ""}e${epoch}` }, true);
    const isMarked = hasAddedRows(draft.origin) || isResampled(X, y);
    const random = (purpose: string) => job.random(seed, "batches", epoch, purpose);
    const weightedRows = findWeightedRows(draft.sampleWeight);
    const order = weightedRows
      ? pick(weightedRows, stratifiedOrder(pick(draft.y, weightedRows), random))
      : stratifiedOrder(draft.y, random);
    const places = new Int32Array(draft.y.length);

    for (let first = 0; first < order.length; first += lotRows) {
      const lot = order.subarray(first, first + lotRows);
      const ascending = lot.toSorted();
      for (let place = 0; place < lot.length; place++) places[ascending[place]] = place;
      const made = (await draft.write(ascending)) as X;
      for (let start = 0; start < lot.length; start += batchSize) {
        const rows = lot.subarray(start, start + batchSize);
        const batch = { X: takeInput(made, made as Data, pick(places, rows)), ...partOf(draft, rows), epoch };
        if (isMarked) markResampled(batch.X, batch.y);
        await job.pause();
        yield batch;
      }
    }
  }
}

/** Batches omit the rows of weight 0. */
function findWeightedRows(weights: Float64Array | undefined): Int32Array | undefined {
  return weights && indicesWhere(weights.length, (row) => weights[row] > 0);
}

function partOf<Y extends Labels>(draft: Draft<Y>, rows: Int32Array): Omit<Resampled<never, Y>, "X"> {
  const { y, sampleWeight, groups, origin, notes } = draft;
  return {
    y: pick(y, rows),
    ...(sampleWeight && { sampleWeight: pick(sampleWeight, rows) }),
    ...(groups && { groups: pick(groups, rows) }),
    origin: partOfOrigin(origin, rows),
    notes,
  };
}

/** All rows in a random order along which each class is spread evenly. */
function stratifiedOrder(y: Labels, random: (purpose: string) => Random): Int32Array {
  const classes = rowsByCode(encodeLabels(y)).map((rows, code) => shuffled(rows, random(`rows ${code}`)));
  const phases = random("phases");
  // Each row is due at its share of the way through its class. Rows are then sorted by that, by counting.
  const due = new Int32Array(y.length);
  const starts = new Int32Array(y.length + 1);
  for (const [code, rows] of classes.entries()) {
    for (let rank = 0; rank < rows.length; rank++)
      starts[(due[rows[rank]] = Math.floor(((rank + phases(code)) / rows.length) * y.length)) + 1]++;
  }
  for (let place = 0; place < y.length; place++) starts[place + 1] += starts[place];
  const order = range(y.length);
  for (let row = 0; row < y.length; row++) order[starts[due[row]]++] = row;
  return order;
}
