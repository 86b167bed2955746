import { kMeansOfSample } from "../../cluster/k-means.ts";
import { itemsWhere, listOf, pick, sum } from "../../data/arrays.ts";
import type { MatrixInput, TableInput } from "../../data/input.ts";
import { rowsByCode } from "../../data/labels.ts";
import { drawByWeight } from "../../data/random.ts";
import { onlyRows, takeRows } from "../../data/take.ts";
import { weightByCode } from "../../data/weights.ts";
import { columnMoments } from "../../preprocess/moments.ts";
import * as option from "../../step/option.ts";
import type { Addition } from "../../step/rows/plan.ts";
import { defineSampler, type SamplerCall } from "../../step/sampler.ts";
import { portableMath } from "../../wasm/math.ts";
import { type ClassChange, growClasses } from "../by-class.ts";
import { Space } from "../space.ts";
import { betweenRows, fallBackOnSmote, interpolateEvenly, SMOTE_OPTIONS, type SmoteOptions } from "./interpolate.ts";

export interface KMeansSmoteOptions extends SmoteOptions {
  /** Default 8. */
  readonly nClusters: number;
  /** The share of a cluster that a class must have to grow there. Default 0.5. */
  readonly clusterBalanceThreshold: number;
  /** How strongly a cluster's width draws new rows to it. By default it rises slowly with the clusters' size. */
  readonly densityExponent?: number;
}

type Call = SamplerCall<KMeansSmoteOptions>;

/**
 * Clusters all rows, and runs SMOTE within the clusters that a class dominates, most where its rows lie thinnest (Douzas,
 * Bação and Last 2018). `k` is 2 by default.
 *
 * @example await kMeansSmote({ nClusters: 20 }).resample(X, y);
 */
export const kMeansSmote = defineSampler<KMeansSmoteOptions, MatrixInput | TableInput>({
  name: "kMeansSmote",
  options: {
    ...SMOTE_OPTIONS,
    k: option.integer(2),
    nClusters: option.integer(8),
    clusterBalanceThreshold: option.share(0.5),
    densityExponent: option.positive(undefined),
  },
  plan(call) {
    const space = new Space(call);
    let clusters: Int32Array[] | undefined;
    const grow = async (change: ClassChange) => {
      const homes = homesOf(call, change, (clusters ??= await clusterRows(call, space)));
      if (homes.length === 0) return fallBackOnSmote(call, change, "no cluster has enough of its rows");
      const drawn = drawByWeight(sparsities(call, space, homes), change.count, change.random("clusters"));
      const additions: Addition[] = [];
      for (const [home, count] of weightByCode(drawn, homes.length, undefined).entries()) {
        const random = (purpose: string) => change.random(`${purpose} ${home}`);
        if (count > 0) additions.push(await interpolateEvenly(call, { ...change, rows: homes[home], count, random }));
      }
      return additions;
    };
    return growClasses(call, betweenRows(call, grow));
  },
});

async function clusterRows({ options, job }: Call, { points, rows }: Space): Promise<Int32Array[]> {
  const random = job.random(options.seed, "centres");
  const clusters = await kMeansOfSample(onlyRows(points, rows), options.nClusters, random, job);
  return rowsByCode(clusters).map((places) => pick(rows, places));
}

/** A class's rows in each cluster where it may grow. */
function homesOf({ X, labels, options, job }: Call, change: ClassChange, clusters: Int32Array[]): Int32Array[] {
  const members = clusters.map((rows) => itemsWhere(rows, (row) => labels.codes[row] === change.code));
  const withShare = (share: number) =>
    members.filter((rows, cluster) => rows.length > options.k && rows.length >= share * clusters[cluster].length);
  const dominated = withShare(options.clusterBalanceThreshold);
  if (dominated.length > 0) return dominated;

  const richer = withShare(change.rows.length / X.rows);
  if (richer.length > 0) {
    job.note(
      "THRESHOLD_LOWERED",
      `No cluster has a share of ${options.clusterBalanceThreshold} of ${change.title}, so it grew where it is commoner than overall.`,
    );
  }
  return richer;
}

/** The typical distance between a cluster's rows, to the power of the exponent, over their number. The largest is 1. */
function sparsities({ options }: Call, { points }: Space, homes: readonly Int32Array[]): number[] {
  const { exp, log } = portableMath();
  const meanSize = sum(homes.map((rows) => rows.length)) / homes.length;
  const exponent = options.densityExponent ?? 0.16 * exp(1.8 * log(log(meanSize) / log(1.6)));
  const logs = homes.map((rows) => {
    const meanSquare = (sum(columnMoments(takeRows(points, rows)).variances) * rows.length) / (rows.length - 1);
    return (exponent / 2) * log(Math.max(Number.MIN_VALUE, meanSquare)) - log(rows.length);
  });
  const largest = logs.reduce((a, b) => Math.max(a, b));
  return listOf(logs.length, (home) => exp(logs[home] - largest));
}
