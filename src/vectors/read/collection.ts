/// <reference lib="es2024.arraybuffer" />
import { allocate } from "../../data/arrays.ts";
import type { Dense } from "../../data/matrix.ts";
import { takeRows } from "../../data/take.ts";
import { normalizeWord } from "../../text/count.ts";
import { rowsOfWords, type WordVectors } from "../word-vectors.ts";

const BLOCK_VALUES = 1_000_000;
/** A header may be wrong, so no more than this is set aside on its word. Untouched, it takes up no memory. */
const MOST_ANNOUNCED_VALUES = 1 << 28;

/** Gathers the vectors of a file, whose number is not certain until its end. */
export class Collection {
  /** The entries of the file so far, kept or not. */
  entries = 0;
  readonly #limit: number;
  readonly #wanted: readonly string[] | undefined;
  /** The wanted words in lower case, each up to its first space. */
  readonly #wantedStarts: ReadonlySet<string> | undefined;
  readonly #rows = new Map<string, number>();
  readonly #blocks: Float32Array<ArrayBuffer>[] = [];
  #cols = 0;
  /** The values that are left in the last block. */
  #room = 0;

  constructor(wanted: readonly string[] | undefined, limit = Infinity) {
    this.#limit = limit;
    this.#wanted = wanted;
    this.#wantedStarts = wanted && new Set(wanted.map(startOf));
  }

  get isFull(): boolean {
    return this.entries >= this.#limit;
  }

  /** False if no word that starts like this is wanted, so that its numbers need not be read. */
  mayWant(word: string): boolean {
    return this.#wantedStarts?.has(startOf(word)) ?? true;
  }

  /** Makes room for all of a file's vectors at once, which spares copying them at the end. */
  expect({ rows, cols }: { readonly rows: number; readonly cols: number }): void {
    const values = Math.min(rows, this.#limit) * cols;
    if (this.#wanted || values > MOST_ANNOUNCED_VALUES) return;
    this.#blocks.push(allocate(Float32Array, values));
    this.#room = values;
  }

  skip(): void {
    this.entries++;
  }

  /** Copies `vector`. A repeated word keeps its first one. */
  add(word: string, vector: Float32Array): void {
    this.entries++;
    this.#cols = vector.length;
    if (this.#rows.has(word) || !this.mayWant(word)) return;
    if (this.#room === 0) {
      this.#room = Math.ceil(BLOCK_VALUES / vector.length) * vector.length;
      const bytes = this.#room * Float32Array.BYTES_PER_ELEMENT;
      this.#blocks.push(new Float32Array(new ArrayBuffer(bytes, { maxByteLength: bytes })));
    }
    const block = this.#blocks[this.#blocks.length - 1];
    block.set(vector, block.length - this.#room);
    this.#room -= vector.length;
    this.#rows.set(word, this.#rows.size);
  }

  finish(): WordVectors {
    const all = { words: Object.freeze([...this.#rows.keys()]), vectors: this.#joinBlocks() };
    if (!this.#wanted) return all;
    const folded = this.#wanted.map((word) => normalizeWord(word, true));
    const matches = rowsOfWords(all, folded).map((row, place) => this.#rows.get(this.#wanted![place]) ?? row);
    const rows = Int32Array.from(new Set(matches.filter((row) => row >= 0))).toSorted();
    return { words: Object.freeze(Array.from(rows, (row) => all.words[row])), vectors: takeRows(all.vectors, rows) };
  }

  #joinBlocks(): Dense<Float32Array> {
    const [rows, cols] = [this.#rows.size, this.#cols];
    const [first] = this.#blocks;
    if (first?.length >= rows * cols && !first.buffer.resizable)
      return { kind: "dense", rows, cols, data: first.subarray(0, rows * cols) };
    const data = allocate(Float32Array, rows * cols);
    let start = 0;
    for (const block of this.#blocks) {
      data.set(block.subarray(0, data.length - start), start);
      start += block.length;
      // This frees the block now. Left to the garbage collector, the vectors would be in memory twice.
      if (block.buffer.resizable) block.buffer.resize(0);
    }
    return { kind: "dense", rows, cols, data };
  }
}

function startOf(word: string): string {
  return normalizeWord(word, true).split(" ", 1)[0];
}
