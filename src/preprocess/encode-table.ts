import { isRecord } from "../data/errors.ts";
import type { TableInput } from "../data/input.ts";
import type { Matrix } from "../data/matrix.ts";
import * as option from "../step/option.ts";
import { readOptions } from "../step/read-options.ts";
import { defineTransformer } from "../step/transformer.ts";
import { TFIDF_OPTIONS, type TfidfOptions } from "../text/options.ts";
import { learnFeature } from "./column-features.ts";
import { encode, encodedNames, learnEncoding, type TableEncoding } from "./table-encoding.ts";

export interface EncodeTableOptions {
  /** "dense", "sparse", or "auto" (the default): sparse where most cells would be zero. */
  readonly output: "auto" | Matrix["kind"];
  /** Options of `tfidf`, for text columns. With a list, such as for words and for characters, each gives its own columns. */
  readonly text: Partial<TfidfOptions> | readonly Partial<TfidfOptions>[];
}

const textOptions = ({ text }: EncodeTableOptions) =>
  [text].flat().map((each) => readOptions("encodeTable's text", TFIDF_OPTIONS, each));

/**
 * Turns a table or records into a matrix: numbers and dates standardised, categories one-hot, texts by TF-IDF, ids left
 * out. Columns are matched by name afterwards, and missing cells and unseen categories need no care.
 *
 * @example
 * const model = await pipeline(smote(), encodeTable(), logisticRegression()).fit(records, labels);
 */
export const encodeTable = defineTransformer<EncodeTableOptions, TableInput, Matrix, TableEncoding>({
  name: "encodeTable",
  options: {
    output: option.oneOf("auto", ["auto", "dense", "sparse"]),
    text: option.custom(
      {},
      "an object of tfidf's options, or a list of them",
      (value) => isRecord(value) || (Array.isArray(value) && value.length > 0),
    ),
  },
  check: textOptions,
  fit: ({ X, options, job }) => learnEncoding(X, { ...options, text: textOptions(options), learnFeature }, job),
  transform: ({ X, state, options, job }) => encode(X, state, textOptions(options), job),
  featureNames: encodedNames,
});
