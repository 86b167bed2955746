import { itemsWhere, pick, placesOf, range } from "../data/arrays.ts";
import { counted } from "../data/errors.ts";
import { denseOf, type Matrix, withUnitRows } from "../data/matrix.ts";
import { onlyRows } from "../data/take.ts";
import { findFarthest } from "../neighbors/farthest.ts";
import { neighborsOfRows } from "../neighbors/of-rows.ts";
import type { Neighbors } from "../neighbors/results.ts";
import { findNeighbors, type Metric } from "../neighbors/search.ts";
import type { Job } from "../step/job.ts";
import type { SamplerCall } from "../step/sampler.ts";
import { checkMeasurable, pointsOf, withoutEmptyRows } from "./points.ts";

export interface MetricOption {
  /** "euclidean" (the default) or "cosine". */
  readonly metric: Metric;
}

/** Some input rows, each with `k` other input rows, nearest first. */
export interface Neighborhoods {
  readonly rows: Int32Array;
  readonly k: number;
  readonly neighbors: Int32Array;
}

export interface Measured extends Neighborhoods {
  readonly distances: Float64Array;
}

/** A sparse matrix with more than this share of its cells filled is faster to search as a dense one. */
const DENSE_FROM = 0.25;

/** All of a sampler's input as points. Lists of rows ascend, and `k` is lowered where there are too few to choose from. */
export class Space {
  /** One for each input row, to be measured by Euclidean distance. */
  readonly points: Matrix;
  /** The rows that have neighbours, and are neighbours: all but the empty ones. */
  readonly rows: Int32Array;
  readonly #places: Int32Array;
  readonly #job: Job;

  constructor(call: SamplerCall<MetricOption>) {
    const { X, options, job } = call;
    checkMeasurable(call);
    const given = pointsOf(X);
    const points = given.data.length > DENSE_FROM * given.rows * given.cols ? denseOf(given) : given;
    this.points = options.metric === "cosine" ? withUnitRows(points) : points;
    this.rows = withoutEmptyRows(call, range(X.rows));
    this.#places = placesOf(this.rows, X.rows);
    this.#job = job;
    if (this.rows.length < X.rows) {
      job.note("EMPTY_ROWS_SKIPPED", `${counted(X.rows - this.rows.length, "empty row")} played no part in distances.`);
    }
  }

  /** Those of `rows` that are not empty. */
  measurable(rows: Int32Array): Int32Array {
    return this.rows.length === this.points.rows ? rows : itemsWhere(rows, (row) => this.#places[row] >= 0);
  }

  /** The nearest other rows of each of `rows`, which are part of `among`. */
  around(rows: Int32Array, wanted: number, among = this.rows): Promise<Measured> {
    const places = among === this.rows ? this.#places : placesOf(among, this.points.rows);
    return this.#search(rows, among, Math.min(wanted, among.length - 1), (points, k) =>
      neighborsOfRows(points, pick(places, rows), { k, metric: "euclidean" }, this.#job),
    );
  }

  /** The nearest of `among` to each of `rows`. A row that is in both finds itself. */
  nearest(rows: Int32Array, wanted: number, among: Int32Array): Promise<Measured> {
    return this.#search(rows, among, Math.min(wanted, among.length), (points, k) =>
      findNeighbors(points, { k, metric: "euclidean", queries: onlyRows(this.points, rows) }, this.#job),
    );
  }

  farthest(rows: Int32Array, wanted: number, among: Int32Array): Promise<Measured> {
    return this.#search(rows, among, Math.min(wanted, among.length), (points, k) =>
      findFarthest(points, onlyRows(this.points, rows), k, this.#job),
    );
  }

  async #search(
    rows: Int32Array,
    among: Int32Array,
    k: number,
    find: (points: Matrix, k: number) => Promise<Neighbors>,
  ): Promise<Measured> {
    if (k < 1 || rows.length === 0) return { rows, k: 0, neighbors: range(0), distances: new Float64Array(0) };
    const { indices, distances } = await find(onlyRows(this.points, among), k);
    return { rows, k, neighbors: pick(among, indices), distances };
  }
}

/** The first `k` neighbours of the rows at `places`. */
export function partOf(near: Neighborhoods, places: Int32Array, k = near.k): Neighborhoods {
  const neighbors = new Int32Array(places.length * k);
  for (let place = 0, to = 0; place < places.length; place++) {
    for (let rank = 0; rank < k; rank++) neighbors[to++] = near.neighbors[places[place] * near.k + rank];
  }
  return { rows: pick(near.rows, places), k, neighbors };
}
