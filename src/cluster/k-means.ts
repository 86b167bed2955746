import { indicesWhere, itemsWhere, pick, placesOf, range, sum } from "../data/arrays.ts";
import type { Matrix } from "../data/matrix.ts";
import { drawByWeight, type Random, shuffled } from "../data/random.ts";
import { takeRows } from "../data/take.ts";
import { findNeighbors } from "../neighbors/search.ts";
import type { Job } from "../step/job.ts";
import { centroidsOf, type Partition } from "./centroids.ts";

export interface Clusters extends Partition {
  /** Each row's squared distance from the centre that it joined. */
  readonly squares: Float64Array;
}

const STAGE = "clustering";
const MAX_ROUNDS = 100;
/** It ends when a round lowers the sum of squares by less than this share. */
const TOLERANCE = 1e-3;
/** Each round of seeding adds this share of the centres so far. */
const SEEDING_GROWTH = 0.4;
const SAMPLED_ROWS_PER_CLUSTER = 128;

/** Lloyd's algorithm. It returns fewer than `count` clusters if some end up empty, as when rows repeat. */
export async function kMeans(points: Matrix, count: number, random: Random, job: Job): Promise<Clusters> {
  const quiet = job.quiet();
  let clusters = await seedClusters(points, Math.min(count, points.rows), random, quiet);
  for (let round = 0; round < MAX_ROUNDS; round++) {
    await job.checkpoint(STAGE, round, MAX_ROUNDS);
    const before = sum(clusters.squares);
    clusters = await joinNearest(points, centroidsOf(points, clusters), quiet);
    if (sum(clusters.squares) >= (1 - TOLERANCE) * before) break;
  }
  await job.checkpoint(STAGE, MAX_ROUNDS, MAX_ROUNDS);
  return clusters;
}

/** For few clusters of many rows: finds the centres on a sample, then lets all rows join them. */
export async function kMeansOfSample(points: Matrix, count: number, random: Random, job: Job): Promise<Clusters> {
  const size = SAMPLED_ROWS_PER_CLUSTER * count;
  if (size >= points.rows) return kMeans(points, count, random, job);
  const sample = takeRows(
    points,
    shuffled(range(points.rows), (position) => random(-1 - position), size),
  );
  return joinNearest(points, centroidsOf(sample, await kMeans(sample, count, random, job)), job);
}

async function joinNearest(points: Matrix, centers: Matrix, job: Job): Promise<Clusters> {
  const { indices, distances } = await findNeighbors(centers, { k: 1, metric: "euclidean", queries: points }, job);
  for (let row = 0; row < distances.length; row++) distances[row] *= distances[row];
  return { ...withoutEmptyClusters(indices, centers.rows), squares: distances };
}

/** Renumbers `codes`, in place. */
function withoutEmptyClusters(codes: Int32Array, count: number): Partition {
  const sizes = new Int32Array(count);
  for (let row = 0; row < codes.length; row++) sizes[codes[row]]++;
  if (!sizes.includes(0)) return { codes, counts: sizes };
  const used = indicesWhere(count, (code) => sizes[code] > 0);
  codes.set(pick(placesOf(used, count), codes));
  return { codes, counts: pick(sizes, used) };
}

/**
 * As in k-means++, rows become centres in proportion to their squared distance from those so far. They are drawn in
 * growing batches, so that all of seeding costs little more than one search.
 */
async function seedClusters(points: Matrix, count: number, random: Random, job: Job): Promise<Clusters> {
  const nearest = new Int32Array(points.rows);
  const squares = new Float64Array(points.rows).fill(1);
  for (let seeded = 0; seeded < count && sum(squares) > 0;) {
    const wanted = Math.min(count - seeded, Math.max(1, Math.floor(SEEDING_GROWTH * seeded)));
    const drawn = drawByWeight(squares, wanted, () => random(seeded));
    const centers = itemsWhere(drawn, (row, place) => place === 0 || row !== drawn[place - 1]);
    const joined = await joinNearest(points, takeRows(points, centers), job);
    for (let row = 0; row < points.rows; row++) {
      if (seeded > 0 && joined.squares[row] >= squares[row]) continue;
      squares[row] = joined.squares[row];
      nearest[row] = seeded + joined.codes[row];
    }
    seeded += centers.length;
  }
  return { ...withoutEmptyClusters(nearest, count), squares };
}
