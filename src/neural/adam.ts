import type { Block } from "../wasm/heap.ts";
import type { FusedLstm, WordGradient } from "./fused-lstm.ts";

const [MEAN_DECAY, SQUARE_DECAY] = [0.9, 0.999];

/** Adam for all of a network's weights. Only the embeddings that a batch used move, so a large vocabulary costs no time. */
export class Adam {
  /** Laid out as the network's values. A step clears it. */
  readonly gradient: Block<Float32Array>;
  readonly #lstm: FusedLstm;
  readonly #moments: number;
  readonly #wordMoments: number;
  #meanBias = 1;
  #squareBias = 1;

  constructor(lstm: FusedLstm, trainsWords: boolean) {
    const { heap } = lstm.instance;
    this.#lstm = lstm;
    this.gradient = heap.zeros(Float32Array, lstm.values.length);
    this.#moments = heap.zeros(Float32Array, 2 * lstm.values.length).pointer;
    this.#wordMoments = heap.zeros(Float32Array, trainsWords ? 2 * lstm.table.length : 0).pointer;
  }

  step(learningRate: number, byWord: WordGradient | undefined): void {
    const { instance, layout, values, table, vectorSize } = this.#lstm;
    const rate =
      (learningRate * Math.sqrt(1 - (this.#squareBias *= SQUARE_DECAY))) / (1 - (this.#meanBias *= MEAN_DECAY));
    instance.wasm.adam(values.pointer, this.#moments, this.gradient.pointer, values.length, rate);
    this.#lstm.repack();
    if (!byWord) return;
    const { words, slopes } = byWord;
    instance.wasm.adamRows(
      table.pointer,
      this.#wordMoments,
      slopes.pointer,
      words.pointer,
      words.length,
      layout.inputs,
      vectorSize,
      rate,
    );
  }
}
