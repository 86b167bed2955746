import { RarefitError } from "../data/errors.ts";
import { Heap } from "./heap.ts";

/** Chromium runs out of address space at about 125 instances, so calls beyond this many wait their turn. */
const MAX_BORROWED = 4;
/** WebAssembly memory never shrinks: an instance that grew beyond this is dropped after use. */
const MAX_IDLE_BYTES = 96 * 1024 * 1024;

export interface Instance<Exports> {
  readonly wasm: Exports;
  readonly heap: Heap;
}

export interface Kernel<Exports> {
  /** Lends an instance for the whole of `work`, preferring one that still holds `key` (see `Heap.keep`). */
  borrow<T>(work: (instance: Instance<Exports>) => Promise<T>, key?: object): Promise<T>;
  borrowSync<T>(work: (instance: Instance<Exports>) => T): T;
}

/** Wraps an embedded module, which is compiled on first use. */
export function defineKernel<Exports>(base64: string): Kernel<Exports> {
  let module: WebAssembly.Module | undefined;
  let borrowed = 0;
  const idle: Instance<Exports>[] = [];
  const waiting: (() => void)[] = [];

  function take(key?: object): Instance<Exports> {
    const reused = idle.splice(key ? idle.findIndex(({ heap }) => heap.holds(key)) : -1, 1).at(0);
    if (reused) return reused;
    const { exports } = new WebAssembly.Instance((module ??= compile(base64)));
    return { wasm: exports as Exports, heap: new Heap(exports.memory as WebAssembly.Memory) };
  }

  // Only called after success: an instance that failed part-way may be in any state.
  function giveBack(instance: Instance<Exports>): void {
    instance.heap.free();
    if (instance.heap.bytes <= MAX_IDLE_BYTES) idle.push(instance);
  }

  return {
    async borrow(work, key) {
      if (borrowed === MAX_BORROWED) await new Promise<void>((resolve) => waiting.push(resolve));
      else borrowed++;
      try {
        const instance = take(key);
        const result = await work(instance);
        giveBack(instance);
        return result;
      } finally {
        const next = waiting.shift();
        if (next) next();
        else borrowed--;
      }
    },
    borrowSync(work) {
      const instance = take();
      const result = work(instance);
      giveBack(instance);
      return result;
    },
  };
}

function compile(base64: string): WebAssembly.Module {
  try {
    return new WebAssembly.Module(Uint8Array.fromBase64(base64));
  } catch (cause) {
    const message =
      "rarefit needs WebAssembly with SIMD. On a page with a content security policy, allow 'wasm-unsafe-eval'.";
    throw new RarefitError("NO_WEBASSEMBLY", message, { cause });
  }
}
