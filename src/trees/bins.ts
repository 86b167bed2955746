// Loads a matrix into the tree kernel as one byte a cell.
import { allocate, flagsAt, range } from "../data/arrays.ts";
import type { Dense, Matrix, Sparse } from "../data/matrix.ts";
import type { Job } from "../step/job.ts";
import type { Exports } from "../wasm/generated/grow-tree.ts";
import type { Block } from "../wasm/heap.ts";
import type { Instance } from "../wasm/kernel.ts";

export interface Binning {
  readonly categories: readonly number[];
  /** A column's bins hold equal shares of this. */
  readonly masses: Float64Array;
  /** A sparse column with fewer entries cannot split any node, and is left out. */
  readonly leastEntries: number;
}

export const MAX_BINS = 256;
/** Among so many columns, looking through bins costs more than filling them, and mostly empty ones get only a few. */
const MANY_COLUMNS = 1024;

/** Bins the `count` cells that stand in `values` and `rows`. */
type BinColumn = (col: number, count: number, codes: number, stride: number) => void;

interface Loader {
  readonly values: Block<Float64Array>;
  readonly rows: Block<Int32Array>;
  readonly firstBins: Block<Int32Array>;
  readonly bin: BinColumn;
}

/** Returns the number of bins in all. */
export async function loadBins(instance: Instance<Exports>, X: Matrix, binning: Binning, job: Job): Promise<number> {
  const { wasm, heap } = instance;
  const isCategory = flagsAt(X.cols, Int32Array.from(binning.categories));
  const firstBins = heap.zeros(Int32Array, X.cols + 1);
  const [kinds, zeroCodes] = [heap.reserve(Uint8Array, X.cols), heap.reserve(Int16Array, X.cols)];
  const cuts = heap.reserve(
    Float64Array,
    Math.min(MAX_BINS * X.cols, X.data.length + 2 * X.cols + MAX_BINS * binning.categories.length),
  );
  wasm.useColumns(firstBins.pointer, kinds.pointer, zeroCodes.pointer, cuts.pointer, X.rows, X.cols);

  const [values, rows] = [heap.reserve(Float64Array, X.rows), heap.copy(Int32Array, range(X.rows))];
  const [keys, cells, spare] = [2, 1, 3].map((words) => heap.reserve(Int32Array, words * (X.rows + 1)).pointer);
  wasm.useBinning(heap.copy(Float64Array, binning.masses).pointer, keys, cells, spare);
  const bin: BinColumn = (col, count, codes, stride) => {
    const isCrowded = X.cols > MANY_COLUMNS && count < X.rows / 2;
    const affordable = isCrowded ? 3 + Math.floor(Math.sqrt(count) / 2) : MAX_BINS;
    const bins = count < binning.leastEntries ? 0 : Math.min(MAX_BINS - 1, affordable);
    wasm.binColumn(codes, stride, values.pointer, rows.pointer, count, col, bins, isCategory[col] === 1);
  };
  const loader = { values, rows, firstBins, bin };
  await (X.kind === "dense" ? loadDense(instance, X, loader, job) : loadSparse(instance, X, loader, job));
  return firstBins.view()[X.cols];
}

async function loadDense({ wasm, heap }: Instance<Exports>, X: Dense, loader: Loader, job: Job): Promise<void> {
  const { rows, cols, data } = X;
  const codes = heap.reserve(Uint8Array, data.length).pointer;
  const values = loader.values.view();
  await job.inRanges("binning", cols, (start, end) => {
    for (let col = start; col < end; col++) {
      for (let row = 0; row < rows; row++) values[row] = data[row * cols + col];
      loader.bin(col, rows, codes + col, cols);
    }
  });
  wasm.useDense(codes);
}

async function loadSparse({ wasm, heap }: Instance<Exports>, X: Sparse, loader: Loader, job: Job): Promise<void> {
  const byColumn = transpose(X);
  const codes = heap.reserve(Uint8Array, X.data.length);
  const [values, rows] = [loader.values.view(), loader.rows.view()];
  await job.inRanges("binning", X.cols, (start, end) => {
    for (let col = start; col < end; col++) {
      const [first, count] = [byColumn.indptr[col], byColumn.indptr[col + 1] - byColumn.indptr[col]];
      for (let cell = 0; cell < count; cell++) {
        values[cell] = byColumn.data[first + cell];
        rows[cell] = byColumn.indices[first + cell];
      }
      loader.bin(col, count, codes.pointer + first, 1);
    }
  });

  const [columnStarts, entryRows] = [byColumn.indptr, byColumn.indices].map((list) => heap.copy(Int32Array, list));
  const byRow = [X.rows + 1, X.data.length, X.data.length].map((length) => heap.reserve(Int32Array, length));
  const views = byRow.map((block) => block.view());
  listByRow(views, X, codes.view(), byColumn.indptr, loader.firstBins.view());
  const [rowStarts, entryBins, entryFeatures] = byRow.map(({ pointer }) => pointer);
  wasm.useSparse(codes.pointer, columnStarts.pointer, entryRows.pointer, rowStarts, entryBins, entryFeatures);
}

/** Leaves out columns that cannot be split, and uses `columnStarts` up. */
function listByRow(
  [starts, bins, features]: readonly Int32Array[],
  { rows, indices, indptr }: Sparse,
  codes: Uint8Array,
  columnStarts: Int32Array,
  firstBins: Int32Array,
): void {
  starts[0] = 0;
  for (let row = 0, listed = 0; row < rows; row++) {
    for (let entry = indptr[row]; entry < indptr[row + 1]; entry++) {
      const col = indices[entry];
      if (firstBins[col + 1] - firstBins[col] < 2) continue;
      features[listed] = col;
      bins[listed++] = firstBins[col] + codes[columnStarts[col]++];
    }
    starts[row + 1] = listed;
  }
}

function transpose({ rows, cols, data, indices, indptr }: Sparse): Sparse {
  const starts = allocate(Int32Array, cols + 1);
  for (let entry = 0; entry < indices.length; entry++) starts[indices[entry] + 1]++;
  for (let col = 0; col < cols; col++) starts[col + 1] += starts[col];
  const [values, entryRows] = [allocate(Float64Array, data.length), allocate(Int32Array, data.length)];
  const cursors = starts.slice();
  for (let row = 0; row < rows; row++) {
    for (let entry = indptr[row]; entry < indptr[row + 1]; entry++) {
      const place = cursors[indices[entry]]++;
      values[place] = data[entry];
      entryRows[place] = row;
    }
  }
  return { kind: "sparse", rows: cols, cols: rows, data: values, indices: entryRows, indptr: starts };
}
