// Scores the evidence that a row lies on the segment between two of its neighbours, as the rows of SMOTE do.
import { pick } from "../data/arrays.ts";
import type { Matrix } from "../data/matrix.ts";
import { onlyRows } from "../data/take.ts";
import { neighborsOfRows } from "../neighbors/of-rows.ts";
import type { Job } from "../step/job.ts";
import { type Coordinates, MAX_AXIS_COUNT } from "./segment-coordinates.ts";

export interface SegmentSearch {
  /** The ascending rows that may be endpoints. */
  readonly rows: Int32Array;
  /** Ascending indices into `rows` of the rows to score. */
  readonly queries: Int32Array;
}

/** For each query, its best pair of neighbours. */
export interface Segments {
  /** The odds against the three rows being collinear by chance. 0 if no pair is collinear with the query. */
  readonly odds: Float64Array;
  /** The same without the evidence of other rows on the segment, which linearly dependent columns also produce. */
  readonly pairOdds: Float64Array;
  /** Two rows for each query. */
  readonly endpoints: Int32Array;
}

/** Both endpoints are among the first count of nearest neighbours, and one of them among the second. */
const [NEIGHBOR_COUNT, NEAR_NEIGHBOR_COUNT] = [64, 24];
/** In rounding steps. Random rounding moves a value by less than one, and the fitted position adds a little. */
const TOLERANCE = 1.2;
/** In rounding steps. A smaller offset is floating-point error. */
const MIN_OFFSET = 0.75;
/** The likelihood ratio for a cell that was copied, as placeholders and category codes are, and not interpolated. */
const COPIED_CELL_RATIO = 0.02;
const [MIN_LIKELIHOOD_FOR_SIBLINGS, CONCLUSIVE_RATIO] = [2, 1e6];
/** The prior probability that a neighbour within the range of two endpoints was made on their segment too. */
const SIBLING_PRIOR = 0.4;

/** Scratch buffer for the offsets of two endpoints from a sibling. */
const shifted = new Float64Array(2 * MAX_AXIS_COUNT);

/** Finds the best segment of each query under any metric. */
export async function findSegments(coordinates: Coordinates, search: SegmentSearch, job: Job): Promise<Segments> {
  const { length } = search.queries;
  const segments = {
    odds: new Float64Array(length),
    pairOdds: new Float64Array(length),
    endpoints: new Int32Array(2 * length),
  };
  if (search.rows.length > 2)
    for (const space of coordinates.spaces) await updateSegments(segments, coordinates, search, space, job);
  return segments;
}

async function updateSegments(
  { odds, pairOdds, endpoints }: Segments,
  coordinates: Coordinates,
  { rows, queries }: SegmentSearch,
  space: Matrix,
  job: Job,
): Promise<void> {
  const { values, axisCount, strictAxes, combinations } = coordinates;
  const k = Math.min(NEIGHBOR_COUNT, rows.length - 1);
  const found = await neighborsOfRows(onlyRows(space, rows), queries, { k, metric: "euclidean" }, job);
  const neighbors = pick(rows, found.indices);
  const offsets = new Float64Array(k * axisCount);
  const [above, below, isMatch] = [new Int32Array(k), new Int32Array(k), new Uint8Array(k)];

  const scoreQuery = (query: number): void => {
    const row = rows[queries[query]];
    let matchCount = 0;
    for (let rank = 0; rank < k; rank++) {
      const neighbor = neighbors[query * k + rank];
      matchCount += isMatch[rank] = Number(combinations[neighbor] === combinations[row]);
      above[rank] = below[rank] = 0;
      for (let axis = 0; axis < axisCount; axis++) {
        const offset = values[neighbor * axisCount + axis] - values[row * axisCount + axis];
        offsets[rank * axisCount + axis] = offset;
        if (offset > MIN_OFFSET) above[rank] |= 1 << axis;
        else if (offset < -MIN_OFFSET) below[rank] |= 1 << axis;
      }
    }
    let [bestRatio, bestFirst, bestSecond, bestPairRatio, totalPrior, maxLikelihood] = [0, 0, 0, 0, 0, 0];
    for (let first = 0; first < Math.min(k, NEAR_NEIGHBOR_COUNT); first++) {
      for (let second = first + 1; second < k; second++) {
        // No axis of an interpolated row lies outside the range of its endpoints.
        if (((above[first] & above[second]) | (below[first] & below[second])) & strictAxes) continue;
        const interiorAxes = (above[first] & below[second]) | (below[first] & above[second]);
        if (interiorAxes === 0) continue;
        // Endpoints are near, and a synthetic row has the categories of one of them.
        const prior = 1 / ((first + 1) * (second + 1));
        const categoryRatio = isMatch[first] | isMatch[second] ? k / matchCount : 1;
        totalPrior += prior;
        const likelihood =
          categoryRatio *
          computeLikelihoodRatio(coordinates, offsets, first * axisCount, second * axisCount, interiorAxes);
        let ratio = prior * likelihood;
        bestPairRatio = Math.max(bestPairRatio, ratio);
        // A segment that is longer than most so far may hold siblings, each of which is further evidence.
        if (likelihood > MIN_LIKELIHOOD_FOR_SIBLINGS && 2 * likelihood > maxLikelihood && bestRatio < CONCLUSIVE_RATIO)
          ratio *= computeSiblingRatio(coordinates, offsets, k, first, second);
        maxLikelihood = Math.max(maxLikelihood, likelihood);
        if (ratio > bestRatio) [bestRatio, bestFirst, bestSecond] = [ratio, first, second];
      }
    }
    pairOdds[query] = Math.max(pairOdds[query], bestPairRatio / Math.max(1, totalPrior));
    const bestOdds = bestRatio / Math.max(1, totalPrior);
    if (bestOdds <= odds[query]) return;
    odds[query] = bestOdds;
    endpoints[2 * query] = neighbors[query * k + bestFirst];
    endpoints[2 * query + 1] = neighbors[query * k + bestSecond];
  };
  await job.inRanges(undefined, queries.length, (start, end) => {
    for (let query = start; query < end; query++) scoreQuery(query);
  });
}

/**
 * Compares interpolation with chance for two endpoints, whose offsets from the row begin at `first` and `second`. On
 * `interiorAxes`, the row is strictly between them, and an axis that agrees counts `minFactor` plus the distance to the nearer.
 */
function computeLikelihoodRatio(
  { axisCount, strictAxes }: Coordinates,
  offsets: Float64Array,
  first: number,
  second: number,
  interiorAxes: number,
  minFactor = 1,
): number {
  let [product, squaredLength] = [0, 0];
  for (let axis = 0; axis < axisCount; axis++) {
    if ((interiorAxes & (1 << axis)) === 0) continue;
    const length = offsets[first + axis] - offsets[second + axis];
    product += offsets[first + axis] * length;
    squaredLength += length * length;
  }
  const fraction = product / squaredLength;
  let [ratio, maxFactor] = [1, 1];
  for (let axis = 0; axis < axisCount; axis++) {
    const start = offsets[first + axis];
    const end = offsets[second + axis];
    const distance = Math.min(Math.abs(start), Math.abs(end));
    if (Math.abs(start + fraction * (end - start)) > TOLERANCE) {
      if (distance > 0 && strictAxes & (1 << axis)) return 0;
      ratio *= COPIED_CELL_RATIO;
    } else if (interiorAxes & (1 << axis)) {
      ratio *= minFactor + distance;
      maxFactor = Math.max(maxFactor, minFactor + distance);
    }
  }
  // One axis determines `fraction`, so its agreement is no evidence.
  return ratio / maxFactor;
}

/** The joint likelihood ratio of the other neighbours within the range of the endpoints, which have the ranks `first` and `second`. */
function computeSiblingRatio(
  coordinates: Coordinates,
  offsets: Float64Array,
  neighborCount: number,
  first: number,
  second: number,
): number {
  const { axisCount, strictAxes } = coordinates;
  let ratio = 1;
  for (let rank = 0; rank < neighborCount; rank++) {
    let interiorAxes = 0;
    let axis = 0;
    for (; axis < axisCount; axis++) {
      const start = (shifted[axis] = offsets[first * axisCount + axis] - offsets[rank * axisCount + axis]);
      const end = (shifted[axisCount + axis] = offsets[second * axisCount + axis] - offsets[rank * axisCount + axis]);
      if (!(Math.abs(start) > MIN_OFFSET && Math.abs(end) > MIN_OFFSET)) continue;
      if (start * end < 0) interiorAxes |= 1 << axis;
      else if (strictAxes & (1 << axis)) break;
    }
    if (axis < axisCount || interiorAxes === 0) continue;
    ratio *=
      1 - SIBLING_PRIOR + SIBLING_PRIOR * computeLikelihoodRatio(coordinates, shifted, 0, axisCount, interiorAxes, 0);
  }
  return ratio;
}
