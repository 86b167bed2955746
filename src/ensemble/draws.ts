// Chooses the rows that one member of an ensemble trains on.
import { range } from "../data/arrays.ts";
import { type Classes, rowsByCode } from "../data/labels.ts";
import { type Random, randomBelow, shuffled } from "../data/random.ts";
import { samplingOptions, type Strategy, targetCounts } from "../resample/strategy.ts";
import type { Job } from "../step/job.ts";
import * as option from "../step/option.ts";
import type { Schema } from "../step/read-options.ts";

/** How many rows to draw from each pool. With no pools, every row is taken once. */
export interface Draw {
  readonly pools: readonly { readonly rows: Int32Array; readonly count: number }[];
  readonly replacement: boolean;
}

export interface BalancingOptions {
  /** How many rows of each class a tree gets, as for an under-sampler. Default "auto": all alike. */
  readonly strategy: Strategy;
  /** Whether a row can be drawn more than once. */
  readonly replacement: boolean;
}

export const BALANCING_OPTIONS: Schema<BalancingOptions> = {
  strategy: samplingOptions("under").strategy,
  replacement: option.flag(false),
};

export function fullDraw(): Draw {
  return { pools: [], replacement: false };
}

export function bootstrapDraw(rowCount: number, share: number): Draw {
  const rows = range(rowCount);
  return { pools: [{ rows, count: Math.max(1, Math.round(share * rows.length)) }], replacement: true };
}

export function balancedDraw(
  name: string,
  { labels, options, job }: { labels: Classes; options: BalancingOptions; job: Job },
): Draw {
  const targets = targetCounts({ name, labels, options, job }, "under");
  return {
    pools: rowsByCode(labels).map((rows, code) => ({ rows, count: targets[code] })),
    replacement: options.replacement,
  };
}

/** Sets `drawn` to each row's weight times the number of times that it is drawn. */
export function drawRows(
  drawn: Float64Array,
  { pools, replacement }: Draw,
  weights: Float64Array,
  random: Random,
): void {
  if (pools.length === 0) drawn.set(weights);
  else drawn.fill(0);
  let position = 0;
  for (const { rows, count } of pools) {
    const first = position;
    position += count;
    if (replacement) setDraws(drawn, weights, rows, count, random, first);
    else for (const row of shuffled(rows, (index) => random(first + index), count)) drawn[row] = weights[row];
  }
}

function setDraws(
  drawn: Float64Array,
  weights: Float64Array,
  rows: Int32Array,
  count: number,
  random: Random,
  first: number,
): void {
  // No more are drawn than there are rows, so none comes 256 times.
  const times = new Uint8Array(rows.length);
  for (let position = first; position < first + count; position++) times[randomBelow(random, position, rows.length)]++;
  for (let place = 0; place < rows.length; place++) drawn[rows[place]] = times[place] * weights[rows[place]];
}
