import { allocate, placesOf, range } from "../data/arrays.ts";
import type { Sparse } from "../data/matrix.ts";
import { weightByCode } from "../data/weights.ts";
import type { Scores } from "../step/calibration.ts";
import type { Job } from "../step/job.ts";
import { kernel } from "../wasm/generated/pool.ts";

/** A sparse matrix in the form of assembly/pool. Values keep 11 bits or more, which is plenty for ranking rows. */
export interface PackedPool {
  /** Each column's number in `entries`. The commonest come first, so that their coefficients share cache lines. */
  readonly places: Int32Array;
  readonly columnBits: number;
  readonly entries: Int32Array;
  readonly ends: Int32Array;
  readonly scales: Float32Array;
}

export const MOST_PACKED_COLUMNS = 1 << 20;
const LANES = 4;

export function packPool({ rows, cols, data, indices, indptr }: Sparse): PackedPool {
  const columnBits = 32 - Math.clz32(cols - 1) || 1;
  const levels = (1 << (31 - columnBits)) - 1;
  const uses = weightByCode(indices, cols, undefined);
  const places = placesOf(
    range(cols).toSorted((a, b) => uses[b] - uses[a]),
    cols,
  );
  const [ends, scales] = [new Int32Array(rows), new Float32Array(rows)];
  for (let row = 0, end = 0; row < rows; row++)
    ends[row] = end += LANES * Math.ceil((indptr[row + 1] - indptr[row]) / LANES);
  const entries = allocate(Int32Array, ends[rows - 1]);
  for (let row = 0; row < rows; row++) {
    let largest = Number.MIN_VALUE;
    for (let entry = indptr[row]; entry < indptr[row + 1]; entry++) largest = Math.max(largest, Math.abs(data[entry]));
    scales[row] = largest / levels / (1 << columnBits);
    for (let entry = indptr[row], to = row > 0 ? ends[row - 1] : 0; entry < indptr[row + 1]; entry++)
      entries[to++] = (Math.floor((data[entry] / largest) * levels + 0.5) << columnBits) | places[indices[entry]];
  }
  return { places, columnBits, entries, ends, scales };
}

/** The probabilities of two classes, from the coefficients of `columns`. The pool stays in the kernel between calls. */
export function packedScores(
  pool: PackedPool,
  columns: Int32Array,
  coefficients: Float64Array,
  intercept: number,
  job: Job,
): Promise<Scores> {
  const rows = pool.ends.length;
  return kernel.borrow(async ({ wasm, heap }) => {
    heap.keep(pool, () => {
      const [entries, ends] = [pool.entries, pool.ends].map((values) => heap.copy(Int32Array, values).pointer);
      wasm.usePool(entries, ends, heap.copy(Float32Array, pool.scales).pointer, pool.columnBits);
    });
    const [model, scores] = [heap.zeros(Float32Array, pool.places.length), heap.reserve(Float64Array, 2 * rows)];
    const weights = model.view();
    for (let place = 0; place < columns.length; place++) weights[pool.places[columns[place]]] = coefficients[place];
    await job.inRanges(undefined, rows, (start, end) =>
      wasm.scoreRows(scores.pointer, model.pointer, intercept, start, end),
    );
    return { kind: "dense", rows, cols: 2, data: scores.view().slice() };
  }, pool);
}
