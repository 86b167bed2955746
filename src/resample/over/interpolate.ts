// The one generator of rows between a seed and a neighbour, which SMOTE and its family steer.
import { allocate, pick, range } from "../../data/arrays.ts";
import { counted } from "../../data/errors.ts";
import { randomBelow } from "../../data/random.ts";
import { neighborsOfRows } from "../../neighbors/of-rows.ts";
import { type Metric, metricOption } from "../../neighbors/search.ts";
import * as option from "../../step/option.ts";
import type { Schema } from "../../step/read-options.ts";
import type { Blends } from "../../step/rows/plan.ts";
import type { SamplerCall } from "../../step/sampler.ts";
import { type ClassChange, drawEvenly, type Grow } from "../by-class.ts";
import { pointsOf, withoutEmptyRows } from "../points.ts";
import type { Neighborhoods } from "../space.ts";
import { type SamplingOptions, samplingOptions } from "../strategy.ts";

export interface SmoteOptions extends SamplingOptions {
  /** How many nearest rows of its class a row may be paired with. Default 5. */
  readonly k: number;
  /** "euclidean" (the default) or "cosine", which also gives the new rows of a matrix unit length. */
  readonly metric: Metric;
}

export const SMOTE_OPTIONS: Schema<SmoteOptions> = {
  ...samplingOptions("over"),
  k: option.integer(5),
  metric: metricOption,
};

export type SmoteCall = SamplerCall<SmoteOptions>;

/** Lets `grow` see only classes with at least two rows to interpolate between, and copies the others. */
export function betweenRows(call: SmoteCall, grow: Grow): Grow {
  return (change) => {
    const rows = withoutEmptyRows(call, change.rows);
    if (rows.length < change.rows.length) {
      const empty = counted(change.rows.length - rows.length, "empty row");
      call.job.note("EMPTY_ROWS_SKIPPED", `No new row comes from the ${empty} of ${change.title}.`);
    }
    if (rows.length >= 2) return grow({ ...change, rows });
    call.job.note("CLASS_COPIED", `The rows of ${change.title} were copied: there are no two to interpolate between.`);
    return { kind: "copies", source: drawEvenly(change.rows, change.count, change.random("seeds")) };
  };
}

/** The nearest among `rows` of those at `places`, or of all, with k lowered where there are too few. */
export async function neighborsWithin(
  { X, options, job }: SmoteCall,
  { rows, title }: Pick<ClassChange, "rows" | "title">,
  places = range(rows.length),
): Promise<Neighborhoods> {
  const k = Math.min(options.k, rows.length - 1);
  if (k < options.k)
    job.note(
      "K_LOWERED",
      `k was lowered from ${options.k} to ${k} for ${title}, which has ${counted(rows.length, "row")}.`,
    );
  const { indices } = await neighborsOfRows(pointsOf(X, rows), places, { k, metric: options.metric }, job);
  return { rows: pick(rows, places), k, neighbors: pick(rows, indices) };
}

/**
 * One new row for each seed, a place in `near.rows`: a random step towards a random one of its neighbours. Unless seeds
 * are given, all rows seed equally many.
 */
export function interpolate(
  call: SmoteCall,
  change: ClassChange,
  { rows, k, neighbors }: Neighborhoods,
  seeds = drawEvenly(range(rows.length), change.count, change.random("seeds")),
): Blends {
  const random = change.random("partners");
  const partner = allocate(Int32Array, seeds.length);
  for (let place = 0; place < seeds.length; place++)
    partner[place] = neighbors[seeds[place] * k + randomBelow(random, place, k)];
  const voters = (place: number) => neighbors.subarray(seeds[place] * k, (seeds[place] + 1) * k);
  return { ...stepBetween(call, change, pick(rows, seeds), partner), voters };
}

/** A row at a random point between each source and its partner. */
export function stepBetween(
  { options }: SmoteCall,
  change: ClassChange,
  source: Int32Array,
  partner: Int32Array,
): Blends {
  const random = change.random("steps");
  const fraction = allocate(Float64Array, source.length);
  for (let place = 0; place < source.length; place++) fraction[place] = random(place);
  return { kind: "blends", source, partner, fraction, unitLength: options.metric === "cosine" };
}

/** Plain SMOTE for one class. */
export async function interpolateEvenly(call: SmoteCall, change: ClassChange): Promise<Blends> {
  return interpolate(call, change, await neighborsWithin(call, change));
}

/** What a variant of SMOTE falls back on when it finds none of the seeds that it looks for. */
export function fallBackOnSmote(call: SmoteCall, change: ClassChange, reason: string): Promise<Blends> {
  call.job.note("SEEDS_DRAWN_EVENLY", `${call.name} drew seeds evenly from ${change.title}, as ${reason}.`);
  return interpolateEvenly(call, change);
}
