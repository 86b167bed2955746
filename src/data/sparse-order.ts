import { kernel } from "../wasm/generated/indices.ts";

/** Few enough to stay in the first cache. */
const BATCH = 4096;

/** Whether `indptr` never falls, and each row's indices ascend from 0 to below `cols`: they fall only where a row starts. */
export function isInOrder(indices: Int32Array, indptr: Int32Array, cols: number): boolean {
  let unexplained = 0;
  for (let row = 1; row < indptr.length; row++) {
    const start = indptr[row];
    if (start < indptr[row - 1]) return false;
    if (start > indptr[row - 1] && start < indices.length && indices[start] <= indices[start - 1]) unexplained--;
  }
  return kernel.borrowSync(({ wasm, heap }) => {
    const block = heap.reserve(Int32Array, BATCH + 1);
    const view = block.view();
    for (let first = 0; first < indices.length; first += BATCH) {
      const batch = indices.subarray(first, first + BATCH + 1);
      view.set(batch);
      const descents = wasm.countDescents(block.pointer, batch.length, cols);
      if (descents < 0) return false;
      unexplained += descents;
    }
    return unexplained === 0;
  });
}
