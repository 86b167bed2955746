import { readTexts, type Texts } from "../data/input.ts";
import { type Dense, normalize } from "../data/matrix.ts";
import type { Job } from "../step/job.ts";
import * as option from "../step/option.ts";
import { defineTransformer } from "../step/transformer.ts";
import { runInBatches } from "./batches.ts";
import { loadModel } from "./load.ts";
import { type ModelOptions, modelOptions } from "./options.ts";
import { noteCutTexts, rowsOfTexts } from "./text-rows.ts";
import { firstTokens, frameOf } from "./tokens.ts";

export interface SentenceEmbeddingsOptions extends ModelOptions {
  /** The "mean" of the tokens' vectors (the default), or the "first" token's, as the model's card asks. */
  readonly pooling: "mean" | "first";
  /** Longer texts are cut. Default 256, or what the model can read if that is less. */
  readonly maxTokens: number;
}

const name = "sentenceEmbeddings";

/**
 * Turns each text into a vector of length 1, near those of texts that mean the same. The default model,
 * Xenova/all-MiniLM-L6-v2, reads English.
 *
 * @example
 * const model = await pipeline(sentenceEmbeddings(), smote(), logisticRegression()).fit(texts, labels);
 */
export const sentenceEmbeddings = defineTransformer<
  SentenceEmbeddingsOptions,
  Texts,
  Dense<Float32Array>,
  { readonly cols: number }
>({
  name,
  options: {
    ...modelOptions("Xenova/all-MiniLM-L6-v2"),
    pooling: option.oneOf("mean", ["mean", "first"]),
    maxTokens: option.integer(256),
  },
  async fit({ X, options, job }) {
    const texts = readTexts(X);
    const { loaded, frame, batching } = await start(options, job);
    await noteCutTexts(name, loaded, texts, frame.room, job);
    const state = { cols: 0 };
    await runInBatches(loaded, [frame.around([])], batching, job, (_input, _values, width) => (state.cols = width));
    return { state };
  },
  async transform({ X, state: { cols }, options, job }) {
    const texts = readTexts(X);
    const { loaded, frame, batching } = await start(options, job);
    const fill = (some: Texts, rows: readonly Float32Array[]) => {
      const inputs = some.map((text) => frame.around(firstTokens(loaded, text, frame.room).ids));
      return runInBatches(loaded, inputs, batching, job, (input, vectors) =>
        pool(rows[input], vectors, options.pooling === "mean" ? inputs[input].ids.length : 1),
      );
    };
    return rowsOfTexts(texts, { owner: options, stage: "embedding texts", cols, fill }, job);
  },
});

async function start(options: SentenceEmbeddingsOptions, job: Job) {
  const loaded = await loadModel(name, "AutoModel", options, job);
  const batching = { batchSize: options.batchSize, batchTokens: 1024, output: "last_hidden_state" } as const;
  return { loaded, frame: frameOf(loaded, options.maxTokens), batching };
}

function pool(row: Float32Array, vectors: Float32Array, tokens: number): void {
  for (let token = 0, cell = 0; token < tokens; token++)
    for (let col = 0; col < row.length; col++) row[col] += vectors[cell++];
  normalize(row, 0, row.length);
}
