import { RarefitError, show } from "../data/errors.ts";
import { readTexts, type Texts } from "../data/input.ts";
import type { Sparse } from "../data/matrix.ts";
import type { Schema } from "../step/read-options.ts";
import { defineTransformer } from "../step/transformer.ts";
import { COUNT_OPTIONS, type CountOptions, TFIDF_OPTIONS, type TfidfOptions, type Weighting } from "./options.ts";
import { decodeTerms } from "./terms.ts";
import { learnVocabulary, vectorize, type Vocabulary } from "./vectorize.ts";

const RAW_COUNTS: Weighting = { sublinearTf: false, norm: null, useIdf: false, smoothIdf: false };

function defineVectorizer<Options extends CountOptions>(name: string, schema: Schema<Options>) {
  return defineTransformer<Options, Texts, Sparse<Float64Array>, Vocabulary>({
    name,
    options: schema,
    check({ analyzer, stopWords, tokenizer }) {
      if (analyzer === "word" || (stopWords.length === 0 && !tokenizer)) return;
      throw new RarefitError(
        "INVALID_OPTION",
        `${name}: ${tokenizer ? "tokenizer" : "stopWords"} needs analyzer "word", but analyzer is ${show(analyzer)}.`,
      );
    },
    fit: ({ X, options, job }) => learnVocabulary(readTexts(X), { ...RAW_COUNTS, ...options }, job),
    transform: ({ X, state, options, job }) => vectorize(readTexts(X), state, { ...RAW_COUNTS, ...options }, job),
    featureNames: ({ terms }) => decodeTerms(terms),
  });
}

/**
 * Turns texts into a sparse matrix of term counts.
 *
 * @example
 * const { fitted, X } = await countVectorizer({ ngramRange: [1, 2] }).fitTransform(["red apple", "red wall"]);
 * fitted.featureNames(); // ["apple", "red", "red apple", "red wall", "wall"]
 */
export const countVectorizer = defineVectorizer<CountOptions>("countVectorizer", COUNT_OPTIONS);

/**
 * Turns texts into a sparse matrix in which terms that few texts share weigh most. It is the usual first step for texts.
 *
 * @example
 * const model = await pipeline(tfidf({ minDf: 2 }), logisticRegression()).fit(texts, labels);
 */
export const tfidf = defineVectorizer<TfidfOptions>("tfidf", TFIDF_OPTIONS);
