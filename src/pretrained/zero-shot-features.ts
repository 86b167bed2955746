import { allocate, listOf } from "../data/arrays.ts";
import { readMatrix, readTexts, type Texts } from "../data/input.ts";
import { type Dense, denseOf } from "../data/matrix.ts";
import * as option from "../step/option.ts";
import { defineTransformer, type Fitted, type Transformer } from "../step/transformer.ts";
import { checkEntailment, entailmentScores } from "./entailment.ts";
import { sentenceEmbeddings } from "./sentence-embeddings.ts";
import { checkDescriptions, ZERO_SHOT_OPTIONS, type ZeroShotOptions } from "./zero-shot-options.ts";

export interface ZeroShotFeaturesOptions extends ZeroShotOptions {
  /** Makes the columns after the scores. Default `sentenceEmbeddings()`. */
  readonly embeddings: Transformer<Texts, Dense>;
}

export interface ZeroShotFeaturesState {
  /** The keys of `descriptions`, in the order of their columns. */
  readonly names: readonly string[];
  readonly embeddings: Fitted<Texts, Dense>;
  readonly embeddingCols: number;
}

const name = "zeroShotFeatures";

/**
 * Turns each text into its `zeroShot` score for each description, followed by its embedding. A classifier then learns
 * from a few labels how far to trust each. The descriptions need not be those of its classes.
 *
 * @example
 * const model = await pipeline(zeroShotFeatures({ descriptions }), smote(), logisticRegression()).fit(texts, labels);
 */
export const zeroShotFeatures = defineTransformer<
  ZeroShotFeaturesOptions,
  Texts,
  Dense<Float32Array>,
  ZeroShotFeaturesState
>({
  name,
  options: { ...ZERO_SHOT_OPTIONS, embeddings: option.step("transformer", sentenceEmbeddings()) },
  check: (options) => checkDescriptions(name, options),
  async fit({ X, y, options, job }) {
    await checkEntailment(name, readTexts(X), options, job);
    const embeddings = await options.embeddings.fit(X, y, job.control);
    job.adopt(embeddings.notes);
    const { cols } = readMatrix(await embeddings.transform([""], job.quiet().control), name, "embeddings");
    return { state: { names: Object.keys(options.descriptions).toSorted(), embeddings, embeddingCols: cols } };
  },
  async transform({ X, state, options, job }) {
    const scores = await entailmentScores(name, readTexts(X), state.names, options, job);
    return sideBySide(scores, denseOf(await state.embeddings.transform(X, job.control)));
  },
  featureNames: ({ names, embeddings, embeddingCols }) => [
    ...names,
    ...(embeddings.featureNames() ?? listOf(embeddingCols, (col) => `embedding ${col}`)),
  ],
});

function sideBySide(left: Dense, right: Dense): Dense<Float32Array> {
  const [{ rows }, cols] = [left, left.cols + right.cols];
  const data = allocate(Float32Array, rows * cols);
  for (let row = 0; row < rows; row++) {
    data.set(left.data.subarray(row * left.cols, (row + 1) * left.cols), row * cols);
    data.set(right.data.subarray(row * right.cols, (row + 1) * right.cols), row * cols + left.cols);
  }
  return { kind: "dense", rows, cols, data };
}
