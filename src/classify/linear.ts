import { range } from "../data/arrays.ts";
import { checkFinite, type Dense, type Matrix, zeros } from "../data/matrix.ts";
import type { Job } from "../step/job.ts";
import { type Exports, kernel } from "../wasm/generated/linear.ts";
import type { Block } from "../wasm/heap.ts";
import type { Instance } from "../wasm/kernel.ts";

/** As in scikit-learn: one row of coefficients per class, or for two classes one row, which speaks for the second. */
export interface LinearModel {
  readonly coefficients: Dense<Float64Array>;
  readonly intercepts: Float64Array;
}

/** Rows go through the kernel in batches of about this many values, which stay in the cache. */
const BATCH_VALUES = 1 << 15;
/** A batch whose values add up to no more than this needs no closer check. */
const SAFE_TOTAL = 1e100;
/** The kernel reads indices four at a time. */
const INDEX_PADDING = 4;

/** The kernel keeps a feature's outputs together, in whole vectors. */
export function widthFor(outputs: number): number {
  return outputs === 1 ? 1 : outputs + (outputs % 2);
}

export interface LoadedRows {
  readonly data: Block<Float64Array>;
  /** Turns the kernel back to these rows, after others were loaded. */
  readonly use: () => void;
}

export function loadRows(
  { wasm, heap }: Instance<Exports>,
  X: Matrix,
  width: number,
  start = 0,
  end = X.rows,
): LoadedRows {
  const inUse = (data: Block<Float64Array>, indices: number, indptr: number) => {
    const use = () => wasm.useRows(data.pointer, indices, indptr, X.cols, width);
    use();
    return { data, use };
  };
  if (X.kind === "dense") {
    const data = heap.copy(Float64Array, X.data.subarray(start * X.cols, end * X.cols));
    return inUse(data, heap.copy(Int32Array, range(X.cols)).pointer, 0);
  }
  const [first, last] = [X.indptr[start], X.indptr[end]];
  const data = heap.copy(Float64Array, X.data.subarray(first, last));
  const indices = heap.reserve(Int32Array, last - first + INDEX_PADDING);
  const indptr = heap.copy(Int32Array, X.indptr.subarray(start, end + 1));
  indices.view().fill(0, -INDEX_PADDING).set(X.indices.subarray(first, last));
  const starts = indptr.view();
  for (let row = 0; row < starts.length; row++) starts[row] -= first;
  return inUse(data, indices.pointer, indptr.pointer);
}

interface Batching {
  readonly stage: string;
  readonly width?: number;
  readonly allowsMissing?: boolean;
}

/**
 * Loads each batch of rows for `work`. Values are checked on the way, which is much faster than a pass of their own.
 * Returns whether any may be negative.
 */
export async function inBatches(
  instance: Instance<Exports>,
  X: Matrix,
  { stage, width = 1, allowsMissing = false }: Batching,
  job: Job,
  work: (start: number, end: number) => void,
): Promise<boolean> {
  const batchRows = Math.ceil(BATCH_VALUES / (width + X.data.length / Math.max(1, X.rows)));
  let lowest = 0;
  for (let start = 0; start < X.rows; start += batchRows) {
    const end = Math.min(X.rows, start + batchRows);
    instance.heap.temporarily(() => {
      const { pointer, length } = loadRows(instance, X, width, start, end).data;
      const low = instance.wasm.lowest(pointer, length, SAFE_TOTAL);
      if (Number.isNaN(low) && !Number.isNaN(lowest)) checkFinite(X, "X", { allowsMissing });
      lowest = Math.min(lowest, low);
      work(start, end);
    });
    await job.checkpoint(stage, end, X.rows);
  }
  return lowest !== 0;
}

export function unpackModel(packed: Float64Array, cols: number, outputs: number): LinearModel {
  const width = widthFor(outputs);
  const coefficients = zeros(outputs, cols);
  for (let col = 0; col < cols; col++) {
    for (let output = 0; output < outputs; output++)
      coefficients.data[output * cols + col] = packed[col * width + output];
  }
  return { coefficients, intercepts: packed.slice(cols * width, cols * width + outputs) };
}

export function packModel(packed: Float64Array, { coefficients: { rows, cols, data }, intercepts }: LinearModel): void {
  const width = widthFor(rows);
  for (let col = 0; col < cols; col++) {
    for (let output = 0; output < rows; output++) packed[col * width + output] = data[output * cols + col];
  }
  packed.set(intercepts, cols * width);
}

/** A score for each row and class. Of two classes, the first scores 0. `onNegative` is called if X may hold such a value. */
export function linearScores(
  model: LinearModel,
  X: Matrix,
  job: Job,
  onNegative?: () => void,
): Promise<Dense<Float64Array>> {
  const outputs = model.coefficients.rows;
  const width = widthFor(outputs);
  const scores = zeros(X.rows, Math.max(2, outputs));

  return kernel.borrow(async (instance) => {
    const { wasm, heap } = instance;
    const packed = heap.keep(model, () => {
      const block = heap.zeros(Float64Array, (X.cols + 1) * width);
      packModel(block.view(), model);
      return block;
    });
    const mayBeNegative = await inBatches(instance, X, { stage: "predicting", width }, job, (start, end) => {
      const block = heap.reserve(Float64Array, (end - start) * width);
      wasm.scoreRows(block.pointer, packed.pointer, 0, end - start);
      const batch = block.view();
      for (let row = start; row < end; row++) {
        const from = (row - start) * width;
        const to = (row + 1) * scores.cols - outputs;
        for (let output = 0; output < outputs; output++) scores.data[to + output] = batch[from + output];
      }
    });
    if (mayBeNegative) onNegative?.();
    return scores;
  }, model);
}
