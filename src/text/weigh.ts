// Turns counted terms into the rows of a sparse matrix.
import type { Sparse } from "../data/matrix.ts";
import { emptySparse, trimmed } from "../data/take.ts";
import type { Job } from "../step/job.ts";
import { shareWork } from "../threads/share-work.ts";
import type { Share, Task } from "../threads/task.ts";
import { script } from "../wasm/generated/text-thread.ts";
import { type Exports, kernel } from "../wasm/generated/text.ts";
import type { Instance } from "../wasm/kernel.ts";
import type { Counts } from "./count.ts";
import type { TfidfOptions } from "./options.ts";

/** Consecutive rows, whose entries end at `ends`. */
export interface Weighed {
  readonly data: Float64Array;
  readonly indices: Int32Array;
  readonly ends: Int32Array;
}

export interface Scales {
  /** For each way in which terms were numbered, every term's column, or -1. */
  readonly columnOf: readonly Int32Array[];
  readonly idf: Float64Array | undefined;
  readonly options: Pick<TfidfOptions, "binary" | "sublinearTf" | "norm">;
}

export interface NumberedCounts extends Counts {
  /** A place in `columnOf`. */
  readonly numbering: number;
}

/** Hands a batch's rows to `use`, as views of the kernel's memory. */
export type Weigher = (batch: Counts, numbering: number, use: (rows: Weighed) => void) => void;

const ENTRIES_PER_MILLISECOND = 40_000;

export const weighing: Task<Scales, readonly NumberedCounts[], Weighed & { place: number }> = {
  name: "weigh",
  script,
  work: weighShare,
};

export function loadScales({ wasm, heap }: Instance<Exports>, { columnOf, idf, options }: Scales): Weigher {
  const { binary, sublinearTf, norm } = options;
  const columns = columnOf.map((list) => heap.copy(Int32Array, list).pointer);
  const weights = idf ? heap.copy(Float64Array, idf).pointer : 0;
  return (batch, numbering, use) =>
    heap.temporarily(() => {
      const size = batch.entries.length / 2;
      const data = heap.reserve(Float64Array, size);
      const [indices, scratch] = [heap.reserve(Int32Array, size), heap.reserve(Int32Array, 3 * size)];
      const [ends, entries] = [heap.copy(Int32Array, batch.ends), heap.copy(Int32Array, batch.entries)];
      wasm.useWeights(
        columns[numbering],
        weights,
        Number(binary),
        Number(sublinearTf),
        [null, "l1", "l2"].indexOf(norm),
      );
      wasm.weighRows(data.pointer, indices.pointer, ends.pointer, entries.pointer, scratch.pointer, ends.length);
      const kept = ends.view().at(-1);
      use({ data: data.view().subarray(0, kept), indices: indices.view().subarray(0, kept), ends: ends.view() });
    });
}

function weighShare(
  scales: Scales,
  share: Share<readonly NumberedCounts[], Weighed & { place: number }>,
  job: Job,
): Promise<void> {
  return kernel.borrow(async (instance) => {
    const weigh = loadScales(instance, scales);
    for await (const { start, piece } of share.portions) {
      for (const [place, batch] of piece.entries()) {
        weigh(batch, batch.numbering, (rows) => share.give({ ...rows, place: start + place }));
        await job.pause();
      }
    }
  });
}

/** Uses `batches` up. */
export async function weighAll(
  batches: readonly NumberedCounts[],
  scales: Scales,
  cols: number,
  job: Job,
): Promise<Sparse<Float64Array>> {
  let [rows, room] = [0, 0];
  const slots = batches.map(({ entries, ends }) => ({
    firstRow: (rows += ends.length) - ends.length,
    rows: ends.length,
    start: (room += entries.length / 2) - entries.length / 2,
    end: -1,
  }));
  const output = emptySparse({ cols, data: new Float64Array(0) }, rows, room);
  const { data, indices, indptr } = output;

  // Rows that come early go where they would be if no term were left out. Any gaps are closed afterwards.
  function receive({ place, ...weighed }: Weighed & { place: number }): void {
    const slot = slots[place];
    if (place > 0 && slots[place - 1].end >= 0) slot.start = slots[place - 1].end;
    slot.end = slot.start + weighed.data.length;
    data.set(weighed.data, slot.start);
    indices.set(weighed.indices, slot.start);
    indptr.set(weighed.ends, slot.firstRow + 1);
  }
  const pieceOf = (start: number, end: number) => batches.slice(start, end);
  const milliseconds = room / ENTRIES_PER_MILLISECOND;
  await shareWork(
    weighing,
    { setting: scales, total: batches.length, milliseconds, pieceOf, usesPiecesUp: true, receive },
    job,
  );

  for (const { firstRow, rows: count, start, end } of slots) {
    const offset = indptr[firstRow];
    if (offset < start) for (const list of [data, indices]) list.copyWithin(offset, start, end);
    for (let row = firstRow + 1; row <= firstRow + count; row++) indptr[row] += offset;
  }
  return trimmed(output);
}
