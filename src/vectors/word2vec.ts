import { allocate } from "../data/arrays.ts";
import { readTexts, type Texts } from "../data/input.ts";
import { randomBelow } from "../data/random.ts";
import { Job, type Run } from "../step/job.ts";
import * as option from "../step/option.ts";
import { readOptions, type Schema } from "../step/read-options.ts";
import { type LearnedWords, learnWords } from "../text/sequences.ts";
import { type Exports, kernel } from "../wasm/generated/word2vec.ts";
import type { Instance } from "../wasm/kernel.ts";
import { type Corpus, corpusOf, noiseTable, survivalChances } from "./corpus.ts";
import { MAX_VECTOR_SIZE, type WordVectors } from "./word-vectors.ts";

export interface Word2vecOptions {
  /** "cbow" (the default) is quicker; "skip-gram" learns more from few texts. */
  readonly architecture: "cbow" | "skip-gram";
  /** Numbers per word. Default 100. */
  readonly vectorSize: number;
  /** The most words on each side that count as context. Default 5. */
  readonly window: number;
  /** Leave out words that occur fewer times. Default 5. */
  readonly minCount: number;
  /** Noise words per prediction. Default 5. */
  readonly negative: number;
  /** Default 5. */
  readonly epochs: number;
  /** Words with more than about this share of the corpus are thinned out; 0 keeps all. Default 0.001. */
  readonly sample: number;
  /** The first learning rate, which falls evenly to 0.0001. Default 0.025. */
  readonly alpha: number;
  readonly seed: number;
}

const MAX_WORDS_PER_STEP = 10_000;
const LAST_ALPHA = 0.0001;
const LANES = 4;
const KEYS = 0x1_0000_0000;

export const WORD2VEC_OPTIONS: Schema<Word2vecOptions> = {
  architecture: option.oneOf("cbow", ["cbow", "skip-gram"]),
  vectorSize: option.integerUpTo(100, MAX_VECTOR_SIZE),
  window: option.integerUpTo(5, MAX_WORDS_PER_STEP),
  minCount: option.integer(5),
  negative: option.integerUpTo(5, MAX_WORDS_PER_STEP),
  epochs: option.integer(5),
  sample: option.share(0.001),
  alpha: option.custom(
    0.025,
    "a number above 0, up to 1",
    (value) => typeof value === "number" && value > 0 && value <= 1,
  ),
  seed: option.seed(),
};

/**
 * Learns a vector for each word from the words around it (Mikolov et al. 2013). The commonest word comes first.
 *
 * @example
 * const vectors = await word2vec(texts, { architecture: "skip-gram", epochs: 20 });
 * await nearestWords(vectors, "refund");
 */
export async function word2vec(texts: Texts, options?: Partial<Word2vecOptions>, run?: Run): Promise<WordVectors> {
  const chosen = readOptions("word2vec", WORD2VEC_OPTIONS, options);
  const job = new Job(run);
  return trainWord2vec(await learnWords(readTexts(texts, "texts"), job), chosen, job);
}

/** `word2vec` for a step that has read its texts already. */
export async function trainWord2vec(learned: LearnedWords, options: Word2vecOptions, job: Job): Promise<WordVectors> {
  const corpus = corpusOf(learned, options.minCount);
  const [rows, cols] = [corpus.words.length, options.vectorSize];
  const width = Math.ceil(cols / LANES) * LANES;
  return kernel.borrow(async (instance) => {
    const { wasm, heap } = instance;
    const [inputs, outputs] = [heap.zeros(Float32Array, rows * width), heap.zeros(Float32Array, rows * width)];
    const noise = heap.copy(Uint32Array, noiseTable(corpus.counts));
    wasm.useOutputs(outputs.pointer, noise.pointer, rows, width, options.negative);
    wasm.useInputs(inputs.pointer, heap.reserve(Float32Array, 2 * width).pointer, options.window);

    const random = job.random(options.seed, "word2vec", "start");
    await job.inRanges(undefined, rows, (start, end) => {
      const values = inputs.view();
      for (let row = start; row < end; row++)
        for (let col = 0; col < cols; col++) values[row * width + col] = (2 * random(row * cols + col) - 1) / cols;
    });
    await runEpochs(instance, corpus, options, job);

    const [data, trained] = [allocate(Float32Array, rows * cols), inputs.view()];
    for (let row = 0; row < rows; row++) data.set(trained.subarray(row * width, row * width + cols), row * cols);
    return { words: corpus.words, vectors: { kind: "dense", rows, cols, data } };
  });
}

async function runEpochs(
  { wasm, heap }: Instance<Exports>,
  { tokens, counts }: Corpus,
  { architecture, epochs, sample, alpha, seed }: Word2vecOptions,
  job: Job,
): Promise<void> {
  const [all, kept] = [heap.copy(Int32Array, tokens), heap.reserve(Int32Array, tokens.length)];
  const chances = heap.copy(Uint32Array, survivalChances(counts, sample));
  const train = architecture === "cbow" ? wasm.trainCbow : wasm.trainSkipGram;
  const fallPerEpoch = Math.max(0, alpha - LAST_ALPHA) / epochs;

  for (let epoch = 0; epoch < epochs; epoch++) {
    const random = job.random(seed, "word2vec", epoch);
    const [samplingKey, trainingKey] = [randomBelow(random, 0, KEYS), randomBelow(random, 1, KEYS)];
    let size = 0;
    await job.inRanges(undefined, tokens.length, (start, end) => {
      size = wasm.subsample(kept.pointer, size, all.pointer, chances.pointer, samplingKey, start, end);
    });
    wasm.useEpoch(kept.pointer, trainingKey, alpha - epoch * fallPerEpoch, -fallPerEpoch / size);
    // Epochs differ in size, so progress counts words as they were before sub-sampling.
    await job.inRanges(undefined, size, (start, end) => {
      train(start, end);
      const done = Math.floor((epoch + end / size) * tokens.length);
      job.run.onProgress?.({ stage: "training word vectors", done, total: epochs * tokens.length });
    });
  }
}
