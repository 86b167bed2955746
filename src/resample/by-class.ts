// Walks the classes that a strategy changes, so that a sampler only has to deal with one.
import { allocate, indicesWhere, range } from "../data/arrays.ts";
import { show } from "../data/errors.ts";
import { rowsByCode } from "../data/labels.ts";
import { type Random, shuffled } from "../data/random.ts";
import type { Addition, Plan } from "../step/rows/plan.ts";
import type { SamplerCall } from "../step/sampler.ts";
import { type SamplingOptions, targetCounts } from "./strategy.ts";

/** One class whose size must change. */
export interface ClassChange {
  readonly code: number;
  /** As notes name it: `class "spam"`. */
  readonly title: string;
  /** Its input rows, ascending. */
  readonly rows: Int32Array;
  /** How many rows to add, or to keep. */
  readonly count: number;
  readonly random: (purpose: string) => Random;
}

export type Grow = (change: ClassChange) => Addition | Addition[] | Promise<Addition | Addition[]>;

/** Samplers that draw no random numbers have no seed. */
export type Call = SamplerCall<Pick<SamplingOptions, "strategy"> & { readonly seed?: number }>;

export function classChange(
  { labels, options, job }: Call,
  code: number,
  rows: Int32Array,
  count: number,
): ClassChange {
  return {
    code,
    title: `class ${show(labels.classes[code])}`,
    rows,
    count,
    random: (purpose) => job.random(options.seed ?? 0, purpose, code),
  };
}

/** Asks `grow` for the new rows of each class that is below its target. */
export async function growClasses(call: Call, grow: Grow, targets = targetCounts(call, "over")): Promise<Plan> {
  const add: Addition[] = [];
  for (const [code, rows] of rowsByCode(call.labels).entries()) {
    if (targets[code] <= rows.length) continue;
    add.push(...[await grow(classChange(call, code, rows, targets[code] - rows.length))].flat());
  }
  return { add };
}

/** Asks `shrink` for the rows that stay, of each class that is above its target. */
export async function shrinkClasses(
  call: Call,
  shrink: (change: ClassChange) => Int32Array | Promise<Int32Array>,
  targets = targetCounts(call, "under"),
): Promise<Plan> {
  const stays = new Uint8Array(call.X.rows);
  for (const [code, rows] of rowsByCode(call.labels).entries()) {
    const kept = targets[code] < rows.length ? await shrink(classChange(call, code, rows, targets[code])) : rows;
    for (let place = 0; place < kept.length; place++) stays[kept[place]] = 1;
  }
  return { keep: indicesWhere(stays.length, (row) => stays[row] === 1) };
}

/** `count` picks in which every item comes equally often, give or take one. Picks of one item are adjacent. */
export function drawEvenly(items: Int32Array, count: number, random: Random): Int32Array {
  return evenDrawer(items, count, random)(count);
}

/** Returns a function that gives the next so many of `drawEvenly`'s picks. */
export function evenDrawer(items: Int32Array, count: number, random: Random): (wanted: number) => Int32Array {
  const hasExtra = new Uint8Array(items.length);
  for (const place of shuffled(range(items.length), random, count % items.length)) hasExtra[place] = 1;
  const each = Math.floor(count / items.length);
  return repeater(items, (place) => each + hasExtra[place]);
}

/** Returns a function that gives the next so many items of a list in which each comes `timesOf` its place. */
export function repeater(items: Int32Array, timesOf: (place: number) => number): (wanted: number) => Int32Array {
  let [place, left] = [-1, 0];
  return (wanted) => {
    const picks = allocate(Int32Array, wanted);
    for (let next = 0; next < wanted;) {
      if (left === 0) left = timesOf(++place);
      const end = Math.min(wanted, next + left);
      const item = items[place];
      for (left -= end - next; next < end; next++) picks[next] = item;
    }
    return picks;
  };
}
