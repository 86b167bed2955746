import { pick } from "../data/arrays.ts";
import { RarefitError } from "../data/errors.ts";
import { type Input, readInput } from "../data/input.ts";
import { type Label, type Labels, positionsIn } from "../data/labels.ts";
import { takeInput } from "../data/take.ts";
import type { Scores } from "../step/calibration.ts";
import { trainTestSplit } from "./splits.ts";

/** Rows with all that travels with them. */
export interface Dataset<L extends Label = Label> {
  readonly X: Input;
  readonly y: Labels<L>;
  readonly sampleWeight?: ArrayLike<number>;
  readonly groups?: Labels;
}

/** Returns a function that takes rows from a dataset, which is checked only once. */
export function subsetsOf<L extends Label>({
  X,
  y,
  sampleWeight,
  groups,
}: Dataset<L>): (rows: Int32Array) => Dataset<L> {
  const data = readInput(X);
  return (rows) => ({
    X: takeInput(X, data, rows),
    y: pick(y, rows),
    sampleWeight: sampleWeight && pick(sampleWeight, rows),
    groups: groups && pick(groups, rows),
  });
}

export function holdOut<L extends Label>(data: Dataset<L>, share: number, seed: number): Dataset<L>[] {
  const { indices } = splitInsideFit(data, (groups) =>
    trainTestSplit(data.X, data.y, { testSize: share, groups, seed }),
  );
  return [indices.train, indices.test].map(subsetsOf(data));
}

/**
 * Runs a split that a fit makes for itself. If the groups leave no row to train on, as when all share the same few rows, it
 * splits without them, which still keeps duplicates together.
 */
export function splitInsideFit<Result>({ groups }: Dataset, split: (groups?: Labels) => Result): Result {
  try {
    return split(groups);
  } catch (error) {
    if (groups && error instanceof RarefitError && error.code === "TOO_FEW_ROWS") return split();
    throw error;
  }
}

/** Writes a fold's scores to its `rows` of `all`. A class that the fold's model never saw keeps the score 0. */
export function scatterScores(
  all: Scores,
  classes: readonly Label[],
  rows: Int32Array,
  scores: Scores,
  modelClasses: readonly Label[],
): void {
  const cols = positionsIn(classes, modelClasses);
  for (let place = 0; place < rows.length; place++) {
    for (let col = 0; col < cols.length; col++)
      all.data[rows[place] * all.cols + cols[col]] = scores.data[place * cols.length + col];
  }
}
