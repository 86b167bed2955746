import { indicesWhere, pick } from "../data/arrays.ts";
import { takeRows } from "../data/take.ts";
import { weightByCode } from "../data/weights.ts";
import { againstRest, type BinaryScored } from "../metrics/scored.ts";
import type { Scores } from "../step/calibration.ts";

/** Scores of rows that were not resampled, with the truth about them. */
export interface Evidence {
  readonly scores: Scores;
  readonly codes: Int32Array;
  readonly weights: Float64Array | undefined;
}

/** Undefined if the class, or all the others, have no weight. */
export function classAgainstRest(evidence: Evidence, code: number): BinaryScored | undefined {
  const totals = weightByCode(evidence.codes, evidence.scores.cols, evidence.weights);
  if (totals[code] === 0 || totals.every((total, other) => other === code || total === 0)) return undefined;
  return againstRest({ ...evidence, classes: [...totals.keys()] }, code);
}

/** Every so many rows of each class, so that about `cells` scores remain. */
export function thinned(evidence: Evidence, cells: number): Evidence {
  const { scores, codes, weights } = evidence;
  const stride = Math.ceil(scores.data.length / cells);
  if (stride <= 1) return evidence;
  const seen = new Int32Array(scores.cols);
  const rows = indicesWhere(codes.length, (row) => weights?.[row] !== 0 && seen[codes[row]]++ % stride === 0);
  return { scores: takeRows(scores, rows), codes: pick(codes, rows), weights: weights && pick(weights, rows) };
}
