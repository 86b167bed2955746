import { allocate } from "../data/arrays.ts";
import type { Matrix } from "../data/matrix.ts";
import type { Job } from "../step/job.ts";
import { shareWork } from "../threads/share-work.ts";
import type { Task } from "../threads/task.ts";
import type { Block, Heap } from "../wasm/heap.ts";

/** `k` entries for each query, nearest first. */
export interface Neighbors {
  readonly indices: Int32Array;
  readonly distances: Float64Array;
}

export interface Search<X extends Matrix> {
  readonly points: X;
  /** Without them, the points are the queries. */
  readonly queries: X | undefined;
  readonly k: number;
}

export const STAGE = "finding neighbours";

const NO_ROW = 0x7fff_ffff;

/** The heaps in which a kernel keeps each query's nearest rows so far (assembly/shared/nearest.ts). */
export class NearestSoFar {
  readonly distances: Block<Float64Array>;
  readonly rows: Block<Int32Array>;
  readonly #k: number;

  constructor(heap: Heap, queries: number, k: number) {
    this.distances = heap.reserve(Float64Array, queries * k);
    this.rows = heap.reserve(Int32Array, queries * k);
    this.#k = k;
    this.forget(0, queries);
  }

  forget(start: number, end: number): void {
    this.distances.view().fill(Infinity, start * this.#k, end * this.#k);
    this.rows.view().fill(NO_ROW, start * this.#k, end * this.#k);
  }

  view(): Neighbors {
    return { indices: this.rows.view(), distances: this.distances.view() };
  }
}

/** Copies the lists of `queries` out, in that order. */
export function pickLists({ indices, distances }: Neighbors, queries: Int32Array, k: number): Neighbors {
  const picked = {
    indices: allocate(Int32Array, queries.length * k),
    distances: allocate(Float64Array, queries.length * k),
  };
  for (let place = 0, to = 0; place < queries.length; place++) {
    for (let from = queries[place] * k, end = from + k; from < end; from++, to++) {
      picked.indices[to] = indices[from];
      picked.distances[to] = distances[from];
    }
  }
  return picked;
}

/** Each thread finds the nearest among the pairs that it looks at, and the nearest of those are the answer. */
export async function shareSearch<Setting extends Search<Matrix>>(
  task: Task<Setting, undefined, Neighbors>,
  setting: Setting,
  milliseconds: number,
  job: Job,
): Promise<Neighbors> {
  let nearest: Neighbors | undefined;
  const receive = (found: Neighbors) => {
    if (nearest) mergeLists(nearest, found, setting.k);
    else nearest = found;
  };
  const total = (setting.queries ?? setting.points).rows;
  await shareWork(task, { setting, total, milliseconds, stage: STAGE, receive }, job);
  return nearest!;
}

/** A row may be in both lists. */
function mergeLists({ indices, distances }: Neighbors, other: Neighbors, k: number): void {
  const [ownRows, ownDistances] = [new Int32Array(k), new Float64Array(k)];
  for (let first = 0; first < indices.length; first += k) {
    if (other.indices[first] === NO_ROW) continue;
    for (let rank = 0; rank < k; rank++) {
      ownRows[rank] = indices[first + rank];
      ownDistances[rank] = distances[first + rank];
    }
    for (let to = first, own = 0, theirs = first; to < first + k; to++) {
      const [row, distance] = [other.indices[theirs], other.distances[theirs]];
      const keepsOwn = ownDistances[own] < distance || (ownDistances[own] === distance && ownRows[own] <= row);
      if (!keepsOwn || ownRows[own] === row) theirs++;
      indices[to] = keepsOwn ? ownRows[own] : row;
      distances[to] = keepsOwn ? ownDistances[own++] : distance;
    }
  }
}
