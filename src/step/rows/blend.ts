import { type Dense, type Matrix, normalize, rowStart, type Sparse } from "../../data/matrix.ts";
import { appendRows, copyRows, countEntries } from "../../data/take.ts";
import { type Exports, kernel } from "../../wasm/generated/blend.ts";
import type { Instance } from "../../wasm/kernel.ts";
import type { Job } from "../job.ts";
import type { Blends } from "./plan.ts";

/** New rows leave the kernel in batches of about this many values, which stay in the cache. */
const BATCH_VALUES = 16_384;

/** Pointers to a batch's sources, partners and fractions. */
type Batch = [number, number, number];
type WriteBatch = (first: number, start: number, end: number, batch: Batch) => void;

/** Writes blends of rows of `X` to `output`, from row `first` on. Only their parents go into the kernel's memory. */
export function writeBlends(output: Matrix, first: number, X: Matrix, blends: Blends, job: Job): Promise<void> {
  const count = blends.source.length;
  return kernel.borrow(async (instance) => {
    const { heap } = instance;
    const [sources, partners] = [heap.copy(Int32Array, blends.source), heap.copy(Int32Array, blends.partner)];
    const fractions = heap.copy(Float64Array, blends.fraction);
    const parents = renumber([sources.view(), partners.view()], X.rows);
    const write =
      X.kind === "dense"
        ? denseWriter(instance, output as Dense, X, parents)
        : sparseWriter(instance, output as Sparse, X, parents, blends);
    const batchRows = Math.ceil((BATCH_VALUES * X.rows) / Math.max(X.rows, X.data.length));

    for (let start = 0; start < count; start += batchRows) {
      const end = Math.min(count, start + batchRows);
      heap.temporarily(() =>
        write(first, start, end, [
          sources.pointer + 4 * start,
          partners.pointer + 4 * start,
          fractions.pointer + 8 * start,
        ]),
      );
      for (let row = first + start; blends.unitLength && row < first + end; row++)
        normalize(output.data, rowStart(output, row), rowStart(output, row + 1));
      await job.checkpoint("writing rows", first + end, output.rows);
    }
  });
}

/** Returns the distinct rows in `lists`, and changes the lists to places among those. */
function renumber(lists: readonly Int32Array[], rows: number): Int32Array {
  const places = new Int32Array(rows);
  const distinct: number[] = [];
  for (const list of lists) {
    for (let index = 0; index < list.length; index++)
      list[index] = (places[list[index]] ||= distinct.push(list[index])) - 1;
  }
  return new Int32Array(distinct);
}

function denseWriter({ wasm, heap }: Instance<Exports>, output: Dense, X: Dense, parents: Int32Array): WriteBatch {
  const { cols } = X;
  const values = heap.reserve(Float64Array, parents.length * cols);
  copyRows({ ...X, data: values.view() }, 0, X, parents);
  return (first, start, end, batch) => {
    const made = heap.reserve(Float64Array, (end - start) * cols);
    wasm.blendDense(made.pointer, values.pointer, ...batch, cols, end - start);
    output.data.set(made.view(), (first + start) * cols);
  };
}

function sparseWriter(
  { wasm, heap }: Instance<Exports>,
  output: Sparse,
  X: Sparse,
  parents: Int32Array,
  { source, partner }: Blends,
): WriteBatch {
  const reserveRows = (entries: number, rows: number) =>
    [heap.reserve(Float64Array, entries), heap.reserve(Int32Array, entries), heap.zeros(Int32Array, rows)] as const;
  const [data, indices, indptr] = reserveRows(countEntries(X, parents), parents.length + 1);
  copyRows({ ...X, data: data.view(), indices: indices.view(), indptr: indptr.view() }, 0, X, parents);
  return (first, start, end, batch) => {
    const [madeData, madeIndices, ends] = reserveRows(
      countEntries(X, source.subarray(start, end)) + countEntries(X, partner.subarray(start, end)),
      end - start,
    );
    wasm.blendSparse(
      madeData.pointer,
      madeIndices.pointer,
      ends.pointer,
      data.pointer,
      indices.pointer,
      indptr.pointer,
      ...batch,
      end - start,
    );
    appendRows(output, first + start, madeData.view(), madeIndices.view(), ends.view());
  };
}
