// Keeps only the rows of a class that nearest neighbours need to tell it from the smallest class.
import { argMin, concatenate, itemsExcept, itemsWhere } from "../../data/arrays.ts";
import type { MatrixInput, TableInput } from "../../data/input.ts";
import { rowsByCode } from "../../data/labels.ts";
import { shuffled } from "../../data/random.ts";
import * as option from "../../step/option.ts";
import type { Schema } from "../../step/read-options.ts";
import { defineSampler, type SamplerCall } from "../../step/sampler.ts";
import { Space } from "../space.ts";
import { CLEANING_OPTIONS, cleanedClasses, type CleaningOptions, Survivors } from "./cleaning.ts";
import { linkedRows } from "./tomek-links.ts";

export interface CondensingOptions extends CleaningOptions {
  /** How many stored rows vote on a row. Default 1. */
  readonly k: number;
  /** How many random rows of a class the store starts with. Default 1. */
  readonly nSeedsS: number;
  /** Default 0. */
  readonly seed: number;
}

const OPTIONS: Schema<CondensingOptions> = {
  ...CLEANING_OPTIONS,
  k: option.integer(1),
  nSeedsS: option.integer(1),
  seed: option.seed(),
};

/** Tells the store of new rows, and returns those of `rows` that it still gets wrong. */
type StillWrong = (rows: Int32Array, stored: Int32Array) => Promise<Int32Array>;

/**
 * Starts a store with the smallest class and a random row, then goes through a class in order, and stores each row that the
 * store gets wrong (Hart 1968).
 *
 * @example await condensedNearestNeighbor({ seed: 1 }).resample(X, y);
 */
export const condensedNearestNeighbor = defineSampler<CondensingOptions, MatrixInput | TableInput>({
  name: "condensedNearestNeighbor",
  options: OPTIONS,
  async plan(call) {
    // Halving lets whole batches be searched at once, with the result of going row by row.
    async function store(wrong: Int32Array, stillWrong: StillWrong): Promise<Int32Array> {
      if (wrong.length <= 1) return wrong;
      await call.job.checkpoint("condensing", wrong[0], call.X.rows);
      const half = wrong.length >> 1;
      const stored = await store(wrong.subarray(0, half), stillWrong);
      return concatenate([stored, await store(await stillWrong(wrong.subarray(half), stored), stillWrong)]);
    }
    const quiet = new Space({ ...call, job: call.job.quiet() });
    return (await condense(call, quiet, store)).plan();
  },
});

/**
 * Keeps the rows that a store of the smallest class and a random row gets wrong, then removes Tomek links (Kubat and Matwin
 * 1997).
 *
 * @example await oneSidedSelection({ nSeedsS: 10 }).resample(X, y);
 */
export const oneSidedSelection = defineSampler<CondensingOptions, MatrixInput | TableInput>({
  name: "oneSidedSelection",
  options: OPTIONS,
  async plan(call) {
    const space = new Space(call);
    const survivors = await condense(call, space, (wrong) => wrong);
    const left = itemsWhere(space.rows, (row) => survivors.isLeft[row] === 1);
    return survivors.remove(await linkedRows(call, space, left)).plan();
  },
});

/** Each cleaned class keeps its seeds, and what `choose` picks of the rows that the seeds leave wrong. */
async function condense(
  call: SamplerCall<CondensingOptions>,
  space: Space,
  choose: (wrong: Int32Array, stillWrong: StillWrong) => Int32Array | Promise<Int32Array>,
): Promise<Survivors> {
  const { X, labels, options, job } = call;
  const members = rowsByCode(labels).map((rows) => space.measurable(rows));
  const smallest = argMin(labels.counts);
  const isCleaned = cleanedClasses(call);
  const survivors = new Survivors(call);
  // A row is classed rightly once enough stored rows of its class lie within reach: no farther than the rare row that
  // would outvote them. Storing more can never undo that.
  const reach = new Float64Array(X.rows).fill(Infinity);
  const votes = new Int32Array(X.rows);

  for (const [code, rows] of members.entries()) {
    if (code === smallest || !isCleaned[code]) continue;
    const needed = code < smallest ? Math.ceil(options.k / 2) : Math.floor(options.k / 2) + 1;
    const rivals = await space.nearest(rows, options.k - needed + 1, members[smallest]);
    for (let place = 0; rivals.k > options.k - needed && place < rows.length; place++)
      reach[rows[place]] = rivals.distances[(place + 1) * rivals.k - 1];

    const stillWrong: StillWrong = async (judged, stored) => {
      const { k, distances } = await space.nearest(judged, needed, stored);
      return itemsWhere(judged, (row, place) => {
        for (let rank = 0; rank < k; rank++) votes[row] += Number(distances[place * k + rank] <= reach[row]);
        return votes[row] < needed;
      });
    };
    const seeds = shuffled(
      rows,
      job.random(options.seed, "store", code),
      Math.min(options.nSeedsS, rows.length),
    ).toSorted();
    const wrong = await stillWrong(itemsExcept(rows, seeds, X.rows), seeds);
    survivors.remove(itemsExcept(rows, concatenate([seeds, await choose(wrong, stillWrong)]), X.rows));
  }
  return survivors;
}
