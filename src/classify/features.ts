// Brings any input into a matrix, for classifiers that also take tables and texts. Checking that its values are finite
// is left to the pass that reads them.
import { RarefitError } from "../data/errors.ts";
import { checkColumns, type Data, type Input, readInput } from "../data/input.ts";
import { checkFinite, type Matrix } from "../data/matrix.ts";
import { learnFeature } from "../preprocess/column-features.ts";
import { encode, type EncodingRules, learnEncoding, type TableEncoding } from "../preprocess/table-encoding.ts";
import type { FitCall } from "../step/classifier.ts";
import type { Job } from "../step/job.ts";
import { readOptions } from "../step/read-options.ts";
import { TFIDF_OPTIONS, type TfidfOptions } from "../text/options.ts";
import { type ClassWeight, rowWeights } from "./class-weight.ts";

export interface Encoding {
  readonly cols: number;
  readonly table?: TableEncoding;
}

export interface Examples {
  readonly X: Matrix;
  readonly codes: Int32Array;
  readonly classes: number;
  readonly weights: Float64Array;
}

/** Where a classifier departs from the way of `encodeTable()`. */
export interface TableRules {
  readonly learnFeature?: EncodingRules["learnFeature"];
  readonly text?: Partial<TfidfOptions>;
}

const textOptions = ({ text }: TableRules) => [readOptions("tfidf", TFIDF_OPTIONS, text)];

export async function learnExamples(
  { X, labels, weights: sampleWeight, options, job }: FitCall<{ readonly classWeight: ClassWeight }, Input>,
  rules: TableRules = {},
): Promise<Examples & { encoding: Encoding }> {
  const data = readInput(X);
  const weights = rowWeights(options.classWeight, labels, sampleWeight);
  if (data.kind !== "table" && data.cols === 0) checkFinite(data);
  return { classes: labels.classes.length, codes: labels.codes, weights, ...(await learnMatrix(data, rules, job)) };
}

export async function learnMatrix(data: Data, rules: TableRules, job: Job): Promise<{ X: Matrix; encoding: Encoding }> {
  if (data.kind !== "table") return { X: data, encoding: { cols: data.cols } };
  const { state: table, output } = await learnEncoding(
    data,
    { output: "auto", learnFeature, ...rules, text: textOptions(rules) },
    job,
  );
  const matrix = await output();
  return { X: matrix, encoding: { cols: matrix.cols, table } };
}

export async function matrixOf(X: Input, { cols, table }: Encoding, job: Job, rules: TableRules = {}): Promise<Matrix> {
  if (table) return encode(X, table, textOptions(rules), job);
  const data = readInput(X);
  if (data.kind === "table") {
    throw new RarefitError(
      "UNSUPPORTED_INPUT",
      "The model was trained on a matrix of numbers, but X is a table or texts. Pass rows like those of training.",
    );
  }
  return checkColumns(data, cols);
}
