// Brings rows into the form of assembly/svm/similarity.ts.
import { indicesWhere, placesOf, range, sum } from "../data/arrays.ts";
import { type Matrix, rowStart } from "../data/matrix.ts";
import { weightByCode } from "../data/weights.ts";
import { columnMoments } from "../preprocess/moments.ts";
import type { Exports } from "../wasm/generated/svm.ts";
import type { Instance } from "../wasm/kernel.ts";

/** A column that one row in this many uses is held densely. */
const COMMON_COLUMN_RATIO = 8;

export interface Scaling {
  readonly scale: number;
  /** Common columns are centred, since 32 bits could not hold small differences between large values. */
  readonly means: Float64Array;
  readonly common: Int32Array;
  /** Each column's place among the common ones, or -1. */
  readonly placeOf: Int32Array;
}

export interface LoadedRows {
  /** Their number, with padding. */
  readonly padded: number;
  /** Points the kernel at them. */
  readonly use: () => void;
}

/** Scales the columns' variances to a sum of 1. */
export function scalingOf(X: Matrix): Scaling {
  const { means, variances } = columnMoments(X);
  const users = usersOf(X);
  const common = users ? indicesWhere(X.cols, (col) => users[col] * COMMON_COLUMN_RATIO > X.rows) : range(X.cols);
  return { scale: 1 / (Math.sqrt(sum(variances)) || 1), means, common, placeOf: placesOf(common, X.cols) };
}

function usersOf(X: Matrix): Float64Array | undefined {
  return X.kind === "sparse" ? weightByCode(X.indices, X.cols, undefined) : undefined;
}

export function loadScaled({ wasm, heap }: Instance<Exports>, X: Matrix, scaling: Scaling): LoadedRows {
  const { scale, means, common, placeOf } = scaling;
  const { data } = X;
  const group = wasm.GROUP.value;
  const padded = Math.ceil(X.rows / group) * group;
  const indices = X.kind === "sparse" ? X.indices : undefined;
  const users = usersOf(X);
  const columnStarts = new Int32Array(X.cols + 1);
  for (let col = 0; col < X.cols; col++)
    columnStarts[col + 1] = columnStarts[col] + (placeOf[col] < 0 ? users![col] : 0);
  const rare = columnStarts[X.cols];
  const floats = [padded * common.length, padded, rare, rare].map((length) => heap.zeros(Float32Array, length));
  const integers = [rare, rare, padded + 1].map((length) => heap.zeros(Int32Array, length));
  const [panels, norms, values, postings] = floats.map((block) => block.view());
  const [columns, posted, rowStarts] = integers.map((block) => block.view());

  const cursors = columnStarts.slice();
  const cells = new Float64Array(common.length);
  for (let row = 0, written = 0; row < X.rows; row++) {
    let squares = 0;
    const [start, end] = [rowStart(X, row), rowStart(X, row + 1)];
    if (indices) cells.fill(0);
    else cells.set(data.subarray(start, end));
    for (let entry = start; indices && entry < end; entry++) {
      const col = indices[entry];
      if (placeOf[col] >= 0) {
        cells[placeOf[col]] = data[entry];
        continue;
      }
      const value = data[entry] * scale;
      squares += value * value;
      values[written] = postings[cursors[col]] = value;
      columns[written++] = col;
      posted[cursors[col]++] = row;
    }
    const first = (row - (row % group)) * common.length + (row % group);
    for (let place = 0; place < common.length; place++) {
      const value = (cells[place] - means[common[place]]) * scale;
      squares += value * value;
      panels[first + place * group] = value;
    }
    norms[row] = squares;
    rowStarts[row + 1] = written;
  }

  const [byPanel, byNorm, byRow, byColumn] = floats.map((block) => block.pointer);
  const [entryColumns, entryRows, startsOfRows] = integers.map((block) => block.pointer);
  const startsOfColumns = heap.copy(Int32Array, columnStarts).pointer;
  const scratch = heap.reserve(Float32Array, wasm.BATCH.value * common.length).pointer;
  return {
    padded,
    use() {
      wasm.useRows(byPanel, byNorm, scratch, padded, common.length);
      wasm.useRareColumns(byRow, entryColumns, startsOfRows, byColumn, entryRows, startsOfColumns);
    },
  };
}
