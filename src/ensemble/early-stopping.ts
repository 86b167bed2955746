// Follows a booster's loss on rows that it does not train on.
import { type LabelledRows, weighedLike } from "../classify/held-out.ts";
import { range } from "../data/arrays.ts";
import { zeros } from "../data/matrix.ts";
import { logLoss } from "../metrics/probability.ts";
import { type Scores, softmaxRows } from "../step/calibration.ts";
import type { Job } from "../step/job.ts";
import { type Encoding, featuresOf } from "../trees/features.ts";
import { type Forest, votesOf } from "../trees/forest.ts";

export interface Watch {
  readonly losses: readonly number[];
  /** Adds a round's trees, and says whether the loss is the lowest yet. */
  readonly improves: (round: Forest) => Promise<boolean>;
}

/** Turns the trees' votes into scores, in place. */
export function marginScores(votes: Scores, intercepts: Float64Array): Scores {
  softmaxRows(votes.data, votes.data, 1, intercepts);
  return votes;
}

/** `totals` are the classes' weights in training. */
export async function watchHeldOut(
  heldOut: LabelledRows,
  encoding: Encoding,
  totals: Float64Array,
  intercepts: Float64Array,
  job: Job,
): Promise<Watch> {
  const quiet = job.quiet();
  const matrix = await featuresOf(heldOut.X, encoding, quiet);
  const votes = zeros(matrix.rows, totals.length);
  const scoring = { classes: [...range(totals.length)], sampleWeight: weighedLike(heldOut, totals) };
  const losses: number[] = [];
  let lowest = Infinity;
  return {
    losses,
    async improves(round) {
      for (const [cell, vote] of (await votesOf(round, matrix, quiet)).data.entries()) votes.data[cell] += vote;
      const loss = logLoss(
        heldOut.labels.codes,
        marginScores({ ...votes, data: votes.data.slice() }, intercepts),
        scoring,
      );
      losses.push(loss);
      const isLowest = loss < lowest;
      if (isLowest) lowest = loss;
      return isLowest;
    },
  };
}
