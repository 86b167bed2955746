import { allocate, pick } from "../data/arrays.ts";
import { readTexts, type Texts } from "../data/input.ts";
import { checkFinite, type Dense } from "../data/matrix.ts";
import type { Job } from "../step/job.ts";
import { defineTransformer } from "../step/transformer.ts";
import { type LearnedWords, learnWords, type Sequences } from "../text/sequences.ts";
import { decodeTerms } from "../text/terms.ts";
import { getTokenizerVersion, type Tokenized, TOKENIZER_VERSION } from "../text/tokenizer-version.ts";
import { rowsOfWords, type WordVectors, wordVectorsOption } from "./word-vectors.ts";
import { trainWord2vec, WORD2VEC_OPTIONS, type Word2vecOptions } from "./word2vec.ts";

export interface PooledVectorsOptions extends Word2vecOptions {
  /** Without them, word2vec learns vectors from the fitted texts, by the other options. */
  readonly vectors?: WordVectors;
}

/**
 * Turns each text into the mean of its words' vectors. Unknown words are skipped, and a text without a known word is
 * a row of zeros.
 *
 * @example
 * const model = await pipeline(pooledVectors({ vectors }), smote(), logisticRegression()).fit(texts, labels);
 */
export const pooledVectors = defineTransformer<
  PooledVectorsOptions,
  Texts,
  Dense<Float32Array>,
  WordVectors & Tokenized
>({
  name: "pooledVectors",
  options: { vectors: wordVectorsOption, ...WORD2VEC_OPTIONS },
  check: ({ vectors }) => vectors && checkFinite(vectors.vectors, "vectors"),
  async fit({ X, options, job }) {
    const texts = readTexts(X);
    if (options.vectors) return { state: { ...options.vectors, tokenizerVersion: TOKENIZER_VERSION } };
    const learned = await learnWords(texts, job);
    const state = { ...(await trainWord2vec(learned, options, job)), tokenizerVersion: TOKENIZER_VERSION };
    return { state, output: () => meanVectors(learned, state, job) };
  },
  transform: async ({ X, state, job }) =>
    meanVectors(await learnWords(readTexts(X), job, getTokenizerVersion(state)), state, job),
});

function meanVectors({ words, sequences }: LearnedWords, vectors: WordVectors, job: Job): Promise<Dense<Float32Array>> {
  return meanRows(
    vectors.vectors,
    { ...sequences, ids: pick(rowsOfWords(vectors, decodeTerms(words)), sequences.ids) },
    job,
  );
}

/** For each sequence, the mean of the rows of `table` that it names. */
export async function meanRows(
  table: Dense<Float32Array>,
  { ids, starts }: Sequences,
  job: Job,
): Promise<Dense<Float32Array>> {
  const [rows, { cols }] = [starts.length - 1, table];
  const data = allocate(Float32Array, rows * cols);
  const totals = new Float64Array(cols);
  await job.inRanges("pooling word vectors", rows, (start, end) => {
    for (let text = start; text < end; text++) {
      const known = sumRows(totals, table, ids.subarray(starts[text], starts[text + 1]));
      if (known > 0) for (let col = 0; col < cols; col++) data[text * cols + col] = totals[col] / known;
    }
  });
  return { kind: "dense", rows, cols, data };
}

/** Returns how many of `rows` were not -1. */
function sumRows(totals: Float64Array, { cols, data }: Dense<Float32Array>, rows: Int32Array): number {
  totals.fill(0);
  let known = 0;
  for (const row of rows) {
    if (row < 0) continue;
    for (let col = 0, cell = row * cols; col < cols; col++) totals[col] += data[cell++];
    known++;
  }
  return known;
}
