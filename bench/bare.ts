// The least that a job can cost, with no arithmetic at all.
import type { Matrix } from "rarefit";

const CACHED_BYTES = 1 << 18;
const kernelMemory = new Uint8Array(new WebAssembly.Memory({ initial: CACHED_BYTES >> 16 }).buffer);

const arraysOf = (X: Matrix) => (X.kind === "dense" ? [X.data] : [X.data, X.indices, X.indptr]);

/** Allocates a sampler's output and fills it once. */
export function writeAnew({ X }: { X: unknown }): unknown {
  return arraysOf(X as Matrix).map((array) => array.slice());
}

/** WebAssembly reads only its own memory, so a matrix must pass through it. */
export function passToKernel(X: Matrix): void {
  for (const { buffer, byteOffset, byteLength } of arraysOf(X)) {
    const bytes = new Uint8Array(buffer, byteOffset, byteLength);
    for (let start = 0; start < byteLength; start += CACHED_BYTES)
      kernelMemory.set(bytes.subarray(start, start + CACHED_BYTES));
  }
}
