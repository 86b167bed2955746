// Fits the members of a bagged ensemble, each on its own draw of rows.
import { rowWeights } from "../classify/class-weight.ts";
import { concatenate, indicesWhere, pick } from "../data/arrays.ts";
import { isRecord, RarefitError } from "../data/errors.ts";
import { type Input, type Records, tableOfRecords } from "../data/input.ts";
import { checkLength, type Label, type Labels, rowsByCode } from "../data/labels.ts";
import { type Random, randomBelow, shuffled } from "../data/random.ts";
import type { ColumnKind } from "../data/table.ts";
import { subsetsOf } from "../split/subset.ts";
import type { Classifier, FitCall, Model, Trained } from "../step/classifier.ts";
import type { Job, Run } from "../step/job.ts";
import { hasAddedRows, type Sampler } from "../step/sampler.ts";
import { fitStages } from "../validate/stages.ts";
import type { WeightedOptions } from "./tree-model.ts";

export interface BaggingOptions extends WeightedOptions {
  /** The number of members. Default 10. */
  readonly nEstimators: number;
  /** How many rows of each class a member draws, as a share of that class. Default 1. */
  readonly maxSamples: number;
  /** Whether a row can be drawn more than once. Default true, but false for `easyEnsemble`. */
  readonly bootstrap: boolean;
}

export interface MemberOptions extends BaggingOptions {
  readonly classifier: Classifier;
  readonly sampler?: Sampler;
}

export interface BaggedModel {
  readonly members: readonly Model[];
  readonly classes: readonly Label[];
  /** How the columns of records were read in training. */
  readonly kinds: readonly (readonly [string, ColumnKind])[];
}

/** A row that is drawn three times comes once, with three times the weight, so no member can test on a copy. */
export async function fitMembers(call: FitCall<MemberOptions, Input>): Promise<Trained<BaggedModel>> {
  const { X, y, labels, options, job } = call;
  const { classifier, sampler, nEstimators, seed } = options;
  const table = isRecords(X) ? tableOfRecords(X, "X") : undefined;
  const weights = rowWeights(options.classWeight, labels, call.weights);
  const pools = rowsByCode(labels);
  const drawn = new Float64Array(weights.length);
  const all = { X: table ?? X, y, sampleWeight: drawn, groups: job.run.groups };
  if (all.groups) checkLength(all.groups, "groups", y.length);
  const subset = subsetsOf(all);
  const thins = sampler?.spec.name === "randomUnderSampler";
  const stages = sampler && !thins ? [withoutLeaks(sampler, classifier)] : [];

  const members: Model[] = [];
  for (let member = 0; member < nEstimators; member++) {
    const run = { ...job.control, onProgress: undefined, fold: `${job.run.fold ?? ""}b${seed}m${member}` };
    const draws = concatenate(
      pools.map((pool, code) => drawClass(pool, options, job.random(seed, "bag", member, code))),
    );
    drawn.fill(0);
    for (const row of thins ? await thin(draws, y, sampler, run, job) : draws) drawn[row] += weights[row];
    const rows = indicesWhere(drawn.length, (row) => drawn[row] > 0);
    const data = rows.length < drawn.length ? subset(rows) : { ...all, sampleWeight: drawn.slice() };
    const { model, notes } = await fitStages(stages, classifier, data, { seed: seed + member, scoresOnly: true }, run);
    members.push(model);
    // Members' notes differ only in the counts of their draws.
    job.adopt(notes.filter(({ code }) => !job.notes.some((note) => note.code === code)));
    await job.checkpoint("fitting members", member + 1, nEstimators);
  }
  const kinds = table?.columns.map(({ name, kind }) => [name, kind] as const) ?? [];
  return { state: { members, classes: labels.classes, kinds } };
}

/** Classes are drawn apart, and at least one row of each, so that none can vanish. */
function drawClass(pool: Int32Array, { maxSamples, bootstrap }: BaggingOptions, random: Random): Int32Array {
  const count = Math.min(pool.length, Math.max(1, Math.round(maxSamples * pool.length)));
  if (!bootstrap) return count === pool.length ? pool : shuffled(pool, random, count);
  const rows = new Int32Array(count);
  for (let place = 0; place < count; place++) rows[place] = pool[randomBelow(random, place, pool.length)];
  return rows;
}

/** A sampler that reads only labels can choose among the draws themselves. It counts each, and no other row is copied. */
async function thin(draws: Int32Array, y: Labels, sampler: Sampler, run: Run, job: Job): Promise<Int32Array> {
  const { origin, notes } = await sampler.draft(
    { kind: "table", rows: draws.length, columns: [] },
    pick(y, draws),
    run,
  );
  job.adopt(notes);
  return pick(draws, origin.source);
}

/** Only a sampler's result shows whether it adds rows. One that just removes them may go before any classifier. */
function withoutLeaks(sampler: Sampler, { traits, spec }: Classifier): Sampler {
  if (!traits.crossValidates) return sampler;
  return {
    ...sampler,
    async resample(X, y, run) {
      const resampled = await sampler.resample(X, y, run);
      if (!hasAddedRows(resampled.origin)) return resampled;
      throw new RarefitError(
        "LEAK",
        `${spec.name} splits its rows, so as a member after ${sampler.spec.name} it would test on relatives of its training rows. Use bagging, with the sampler in a pipeline inside ${spec.name}.`,
      );
    },
  };
}

export function isRecords(X: Input): X is Records {
  return Array.isArray(X) && isRecord(X[0]);
}
