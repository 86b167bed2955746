import { type NumberArray, showBytes } from "../data/arrays.ts";
import { RarefitError } from "../data/errors.ts";

const PAGE_BYTES = 0x1_0000;
const LIMIT_BYTES = 0xffff_0000;
const ALIGNMENT = 64;
/** Kernels may read a few whole vectors past the end of an array. */
const SLACK_BYTES = 64;

interface ArrayType<T> {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): T;
  readonly BYTES_PER_ELEMENT: number;
}

/** An array inside a kernel's memory. */
export interface Block<T extends NumberArray> {
  readonly pointer: number;
  readonly length: number;
  /** Valid until the next allocation, which may move the memory. Never hand it to a user. */
  view(): T;
}

/** Hands out a kernel's memory front to back. Everything is freed at once, when the kernel is returned. */
export class Heap {
  readonly #memory: WebAssembly.Memory;
  /** The kernel's own static data ends here. */
  readonly #base: number;
  #top: number;
  /** Beyond this, memory is as yet untouched, and so still zero. */
  #dirtyEnd: number;
  #kept: { key: object; value: unknown; end: number } | undefined;

  constructor(memory: WebAssembly.Memory) {
    this.#memory = memory;
    this.#base = this.#top = this.#dirtyEnd = memory.buffer.byteLength;
  }

  get bytes(): number {
    return this.#memory.buffer.byteLength;
  }

  /** An array of leftovers, for a caller that writes before it reads. */
  reserve<T extends NumberArray>(Type: ArrayType<T>, length: number): Block<T> {
    const pointer = this.#top;
    if (this.#kept && pointer < this.#kept.end) this.#kept = undefined;
    const end = pointer + Math.ceil((length * Type.BYTES_PER_ELEMENT) / ALIGNMENT) * ALIGNMENT + SLACK_BYTES;
    if (end > this.bytes) this.#grow(end);
    this.#top = end;
    this.#dirtyEnd = Math.max(this.#dirtyEnd, end);
    return { pointer, length, view: () => new Type(this.#memory.buffer, pointer, length) };
  }

  zeros<T extends NumberArray>(Type: ArrayType<T>, length: number): Block<T> {
    const dirtyEnd = this.#dirtyEnd;
    const block = this.reserve(Type, length);
    new Uint8Array(this.#memory.buffer, block.pointer, Math.min(dirtyEnd, this.#top) - block.pointer).fill(0);
    return block;
  }

  copy<T extends NumberArray>(Type: ArrayType<T>, values: ArrayLike<number>): Block<T> {
    const block = this.reserve(Type, values.length);
    block.view().set(values);
    return block;
  }

  /** A copy that zeros make up to `length`. */
  padded<T extends NumberArray>(Type: ArrayType<T>, values: ArrayLike<number>, length: number): Block<T> {
    const block = this.zeros(Type, length);
    block.view().set(values);
    return block;
  }

  /** Runs `work`, then frees what it allocated. */
  temporarily<T>(work: () => T): T {
    const top = this.#top;
    const result = work();
    this.#top = top;
    return result;
  }

  /** As `temporarily`, for work that pauses. */
  async meanwhile<T>(work: () => Promise<T>): Promise<T> {
    const top = this.#top;
    const result = await work();
    this.#top = top;
    return result;
  }

  /**
   * Runs `load`, unless the last borrower loaded the same `key`: a model then answers one row at a time without
   * copying its tables in again. It must be a borrower's first allocation.
   */
  keep<T>(key: object, load: () => T): T {
    if (this.#kept?.key !== key) {
      this.#kept = undefined;
      this.#kept = { key, value: load(), end: this.#top };
    }
    this.#top = this.#kept.end;
    return this.#kept.value as T;
  }

  holds(key: object): boolean {
    return this.#kept?.key === key;
  }

  free(): void {
    this.#top = this.#base;
  }

  #grow(needed: number): void {
    // Each growth costs a system call and may start a garbage collection, while untouched pages cost nothing.
    const wanted = Math.max(needed, Math.min(LIMIT_BYTES, 1.5 * this.bytes));
    try {
      this.#memory.grow(Math.ceil((wanted - this.bytes) / PAGE_BYTES));
    } catch (cause) {
      const message = `This call needs ${showBytes(needed)} of WebAssembly memory, which ends at 4 GiB or sooner. Use fewer rows or columns.`;
      throw new RarefitError("OUT_OF_MEMORY", message, { cause });
    }
  }
}
