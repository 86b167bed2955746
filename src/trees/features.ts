// Brings any input into the one form that trees read: a matrix that may have missing cells and columns of categories.
import { type Encoding as MatrixEncoding, learnMatrix, matrixOf } from "../classify/features.ts";
import { type Input, readInput } from "../data/input.ts";
import { checkFinite, type Matrix } from "../data/matrix.ts";
import { learnPlainFeature } from "../preprocess/column-features.ts";
import type { Job } from "../step/job.ts";

export interface Encoding extends MatrixEncoding {
  /** The columns whose values are codes of categories. */
  readonly categories: readonly number[];
}

export async function learnFeatures(X: Input, job: Job): Promise<{ encoding: Encoding; matrix: Matrix }> {
  const { X: matrix, encoding } = await learnMatrix(readInput(X), { learnFeature: learnPlainFeature }, job);
  const categories: number[] = [];
  let col = 0;
  for (const feature of encoding.table?.features ?? []) {
    if (feature.kind === "category") categories.push(col);
    col += feature.kind === "text" ? feature.vocabulary.terms.starts.length - 1 : 1;
  }
  return { encoding: { ...encoding, categories }, matrix: checked(matrix) };
}

export async function featuresOf(X: Input, encoding: Encoding, job: Job): Promise<Matrix> {
  return checked(await matrixOf(X, encoding, job));
}

function checked(matrix: Matrix): Matrix {
  checkFinite(matrix, "X", { allowsMissing: true });
  return matrix;
}
