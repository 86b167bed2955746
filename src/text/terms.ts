import { concatenate, listOf } from "../data/arrays.ts";
import { copyRun } from "../data/take.ts";
import type { Exports } from "../wasm/generated/text.ts";
import type { Block } from "../wasm/heap.ts";
import type { Instance } from "../wasm/kernel.ts";

/** Terms as UTF-8, end to end. Term i runs from `starts[i]` to `starts[i + 1]`. */
export interface Terms {
  readonly bytes: Uint8Array;
  readonly starts: Int32Array;
}

export function encodeTerms(words: readonly string[]): Terms {
  const encoder = new TextEncoder();
  const parts = words.map((word) => encoder.encode(word));
  let end = 0;
  return {
    bytes: concatenate([new Uint8Array(0), ...parts]),
    starts: Int32Array.from([0, ...parts.map((part) => (end += part.length))]),
  };
}

export function decodeTerms({ bytes, starts }: Terms): string[] {
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  return listOf(starts.length - 1, (term) => decoder.decode(bytes.subarray(starts[term], starts[term + 1])));
}

export function joinTerms(first: Terms, second: Terms): Terms {
  const starts = second.starts.subarray(1).map((start) => start + first.bytes.length);
  return { bytes: concatenate([first.bytes, second.bytes]), starts: concatenate([first.starts, starts]) };
}

export function pickTerms({ bytes, starts }: Terms, ids: Int32Array): Terms {
  const picked = { bytes: new Uint8Array(bytes.length), starts: new Int32Array(ids.length + 1) };
  for (let place = 0; place < ids.length; place++) {
    copyRun(picked.bytes, picked.starts[place], bytes, starts[ids[place]], starts[ids[place] + 1]);
    picked.starts[place + 1] = picked.starts[place] + starts[ids[place] + 1] - starts[ids[place]];
  }
  return { ...picked, bytes: picked.bytes.slice(0, picked.starts[ids.length]) };
}

const FIRST_CAPACITY = 2048;
const BYTES_PER_TERM = 16;
const SLOT_BYTES = 16;

/** Owns the memory of the kernel's hash table of terms (assembly/text/terms.ts). */
export class TermTable {
  readonly #instance: Instance<Exports>;
  #bytes!: Block<Uint8Array>;
  #starts!: Block<Int32Array>;

  constructor(instance: Instance<Exports>, terms: Terms) {
    this.#instance = instance;
    const capacity = 1 << (32 - Math.clz32(Math.max(FIRST_CAPACITY, terms.starts.length) - 1));
    this.#store(terms, capacity, terms.bytes.length);
    instance.wasm.indexTerms(this.#emptySlots(capacity), 2 * capacity);
  }

  get size(): number {
    return this.#instance.wasm.termCount();
  }

  grow(): void {
    const starts = this.#starts.view().slice(0, this.size + 1);
    const bytes = this.#bytes.view().slice(0, starts[this.size]);
    const isOutOfSlots = starts.length === this.#starts.length;
    const capacity = (isOutOfSlots ? 2 : 1) * (this.#starts.length - 1);
    this.#store({ bytes, starts }, capacity, 2 * this.#bytes.length);
    if (isOutOfSlots) this.#instance.wasm.moveSlots(this.#emptySlots(capacity), 2 * capacity);
  }

  /** The ids in the order of their terms. */
  sorted(ids: Int32Array): Int32Array {
    const { wasm, heap } = this.#instance;
    return heap.temporarily(() => {
      const sorted = heap.copy(Int32Array, ids);
      wasm.sortTerms(
        sorted.pointer,
        heap.reserve(Float64Array, ids.length).pointer,
        heap.reserve(Int32Array, 3 * ids.length).pointer,
        ids.length,
        0,
      );
      return sorted.view().slice();
    });
  }

  take(ids: Int32Array): Terms {
    const { wasm, heap } = this.#instance;
    return heap.temporarily(() => {
      const bytes = heap.reserve(Uint8Array, this.#starts.view()[this.size]);
      const starts = heap.reserve(Int32Array, ids.length + 1);
      wasm.gatherTerms(bytes.pointer, starts.pointer, heap.copy(Int32Array, ids).pointer, ids.length);
      return { bytes: bytes.view().slice(0, starts.view()[ids.length]), starts: starts.view().slice() };
    });
  }

  #store({ bytes, starts }: Terms, capacity: number, leastBytes: number): void {
    const { wasm, heap } = this.#instance;
    this.#bytes = heap.reserve(Uint8Array, Math.max(leastBytes, capacity * BYTES_PER_TERM));
    this.#starts = heap.reserve(Int32Array, capacity + 1);
    this.#bytes.view().set(bytes);
    this.#starts.view().set(starts);
    wasm.useTerms(this.#bytes.pointer, this.#bytes.length, this.#starts.pointer, starts.length - 1);
  }

  #emptySlots(capacity: number): number {
    return this.#instance.heap.zeros(Uint8Array, 2 * capacity * SLOT_BYTES).pointer;
  }
}
