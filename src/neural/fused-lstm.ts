// The embedding and both directions as one operation, with its weights in the kernel's memory.
//
// The input of a gate is linear in a word's vector, so it is worked out once for each distinct word of a batch, and the
// gradient is summed by word before it goes back through the same matrix.
import type { Exports } from "../wasm/generated/lstm.ts";
import type { Block } from "../wasm/heap.ts";
import type { Instance } from "../wasm/kernel.ts";
import { type Batch, packBatch, type PackedBatch } from "./batch.ts";
import { type Layout, layoutOf, loadWeights, roundUp, unloadWeights } from "./layout.ts";
import type { NetworkWeights } from "./weights.ts";

/** Where nothing is remembered, so many rows run through all their steps before the next ones start. */
const ROWS_IN_CACHE = 16;

type Floats = Block<Float32Array>;

/** What a backward pass leaves for the optimiser, besides the gradient that it was given to add to. */
export interface WordGradient {
  readonly words: Block<Int32Array>;
  /** A row for each of `words`, laid out as the table's. */
  readonly slopes: Floats;
}

export interface Pass {
  /** [rows][2 * units]: each direction's last state, or zeros for an empty text. */
  readonly output: Float32Array;
  /** Adds to `gradient`, which is laid out as `values`. Only for a pass that remembers, and only once. */
  readonly backward: (byOutput: Float32Array, gradient: Floats, reachesWords: boolean) => WordGradient | undefined;
}

/** Passes allocate kernel memory, which their caller frees. */
export class FusedLstm {
  readonly instance: Instance<Exports>;
  readonly layout: Layout;
  readonly values: Floats;
  readonly table: Floats;
  readonly #like: NetworkWeights;
  /** `input` and `recurrent`, as panels. */
  readonly #panels: Floats;
  readonly #places: Int32Array;

  constructor(instance: Instance<Exports>, weights: NetworkWeights) {
    const { heap } = instance;
    this.instance = instance;
    this.layout = layoutOf(weights);
    this.values = heap.zeros(Float32Array, this.layout.size);
    this.table = heap.zeros(Float32Array, weights.embeddings.rows * this.layout.inputs);
    this.#like = weights;
    this.#panels = heap.reserve(Float32Array, this.layout.output);
    this.#places = new Int32Array(weights.embeddings.rows);
    loadWeights(this.values.view(), this.table.view(), weights);
    this.repack();
  }

  get units(): number {
    return this.#like.units;
  }

  get vectorSize(): number {
    return this.#like.embeddings.cols;
  }

  weights(values = this.values.view(), table = this.table.view()): NetworkWeights {
    return unloadWeights(values, table, this.#like);
  }

  /** Call it after changing `values`. */
  repack(): void {
    const { wasm } = this.instance;
    const { inputs, units } = this.layout;
    wasm.pack(this.#panels.pointer, this.values.pointer, 8 * units, inputs, 8 * units);
    for (const direction of [0, 1])
      wasm.pack(
        this.#recurrentIn(this.#panels, direction),
        this.#recurrentIn(this.values, direction),
        4 * units,
        units,
        4 * units,
      );
  }

  forward(batch: Batch, remembers: boolean): Pass {
    const { wasm, heap } = this.instance;
    const { inputs, units } = this.layout;
    const packed = packBatch(batch, this.#places);
    const { starts, tokens, shares, distinct } = packed;
    const floats = (length: number) => heap.reserve(Float32Array, length);
    const zeros = (length: number) => heap.zeros(Float32Array, length);

    const words = heap.copy(Int32Array, distinct);
    const vectors = zeros(roundUp(words.length, 4) * inputs);
    const projections = zeros(roundUp(words.length, 4) * 8 * units);
    wasm.gatherRows(vectors.pointer, this.table.pointer, words.pointer, words.length, inputs);
    wasm.multiply(projections.pointer, vectors.pointer, this.#panels.pointer, words.length, inputs, 8 * units);

    const together = remembers ? batch.rows : Math.min(batch.rows, ROWS_IN_CACHE);
    // Three more positions, as the gradient of the recurrent matrix sums over them in fours.
    const positions = remembers ? starts[batch.rows] + 3 : together;
    const states = [0, 1].map(() => [4, 1, 1, 1].map((size) => floats(positions * size * units)));
    const last = zeros(batch.rows * 2 * units);
    const [rowStarts, rowTokens] = [starts, tokens].map((list) => heap.copy(Int32Array, list).pointer);
    const rowShares = heap.copy(Float32Array, shares).pointer;
    for (const direction of [0, 1]) {
      this.#useDirection(direction, states[direction]);
      const recurrent = this.#recurrentIn(this.#panels, direction);
      for (let first = 0; first < batch.rows; first += together) {
        wasm.useBatch(
          rowStarts + 4 * first,
          rowTokens,
          rowShares + 4 * first,
          Math.min(together, batch.rows - first),
          units,
        );
        wasm.runForward(last.pointer + 8 * first * units, projections.pointer, recurrent, Number(remembers));
      }
    }

    const output = new Float32Array(batch.rows * 2 * this.units);
    const ranked = last.view();
    for (let run = 0; run < 2 * batch.rows; run++)
      output.set(
        ranked.subarray(run * units, run * units + this.units),
        (2 * packed.order[run >> 1] + (run & 1)) * this.units,
      );

    const backward: Pass["backward"] = (byOutput, gradient, reachesWords) => {
      projections.view().fill(0);
      const scratch = floats((Math.max(inputs, units) + 8 * units) * Math.max(wasm.SUMMED_ROWS.value, inputs, units));
      for (const direction of [0, 1]) {
        this.#backThrough(direction, states[direction], packed, byOutput, projections, scratch, gradient);
      }
      const summed = roundUp(words.length, 4);
      wasm.multiplyTransposed(
        gradient.pointer,
        vectors.pointer,
        projections.pointer,
        scratch.pointer,
        summed,
        inputs,
        8 * units,
      );
      if (!reachesWords) return undefined;
      vectors.view().fill(0);
      wasm.packTransposed(scratch.pointer, this.values.pointer, 8 * units, 8 * units, inputs);
      wasm.multiply(vectors.pointer, projections.pointer, scratch.pointer, words.length, 8 * units, inputs);
      return { words, slopes: vectors };
    };
    return { output, backward };
  }

  #backThrough(
    direction: number,
    state: readonly Floats[],
    { order, starts }: PackedBatch,
    byOutput: Float32Array,
    byProjection: Floats,
    scratch: Floats,
    gradient: Floats,
  ): void {
    const { wasm, heap } = this.instance;
    const { units } = this.layout;
    const [byHidden, byCell] = [0, 1].map(() => heap.zeros(Float32Array, order.length * units));
    const ranked = byHidden.view();
    for (const [rank, row] of order.entries()) {
      const first = (2 * row + direction) * this.units;
      ranked.set(byOutput.subarray(first, first + this.units), rank * units);
    }
    wasm.packTransposed(scratch.pointer, this.#recurrentIn(this.values, direction), 4 * units, 4 * units, units);
    this.#useDirection(direction, state);
    wasm.runBackward(byProjection.pointer, byHidden.pointer, byCell.pointer, scratch.pointer);

    // The first step starts from a state of zeros, and adds nothing.
    const [gates, hidden] = state;
    const [first, end] = [starts.indexOf(starts[order.length]), starts[order.length]];
    gates.view().fill(0, end * 4 * units);
    hidden.view().fill(0, end * units);
    wasm.multiplyTransposed(
      this.#recurrentIn(gradient, direction),
      hidden.pointer + 4 * first * units,
      gates.pointer + 16 * first * units,
      scratch.pointer,
      roundUp(end - first, 4),
      units,
      4 * units,
    );
  }

  #useDirection(direction: number, [gates, hidden, cells, squashed]: readonly Floats[]): void {
    this.instance.wasm.useDirection(direction, gates.pointer, hidden.pointer, cells.pointer, squashed.pointer);
  }

  #recurrentIn({ pointer }: Floats, direction: number): number {
    const { recurrent, units } = this.layout;
    return pointer + 4 * (recurrent + direction * 4 * units * units);
  }
}
