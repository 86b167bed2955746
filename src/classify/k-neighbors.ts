import { range } from "../data/arrays.ts";
import { counted } from "../data/errors.ts";
import type { Input } from "../data/input.ts";
import { checkFinite, zeros } from "../data/matrix.ts";
import { takeRows } from "../data/take.ts";
import type { Neighbors } from "../neighbors/results.ts";
import { findNeighbors, type Metric, metricOption } from "../neighbors/search.ts";
import type { Scores } from "../step/calibration.ts";
import * as option from "../step/option.ts";
import { type ClassWeight, classWeightOption } from "./class-weight.ts";
import { type Encoding, type Examples, learnExamples, matrixOf } from "./features.ts";
import { defineLeaningClassifier, LEANING_OPTIONS, type LeaningOptions } from "./leaning.ts";

export interface KNeighborsOptions extends LeaningOptions {
  /** How many neighbours vote. Default 5. */
  readonly k: number;
  /** "uniform" (the default), or "distance": a vote is divided by the voter's distance. */
  readonly weights: "uniform" | "distance";
  /** "euclidean" (the default) or "cosine". */
  readonly metric: Metric;
  /** "balanced", or weights by label, which multiply the votes. Default null: none. */
  readonly classWeight: ClassWeight;
}

export interface KNeighborsModel extends Examples {
  readonly encoding: Encoding;
  readonly k: number;
}

const NAME = "kNeighborsClassifier";
/** The part of each score that all classes share. With none, a class that got no vote would count as impossible. */
const DOUBT = 0.02;

/**
 * Lets the `k` nearest training rows vote. Tables are standardised; a matrix is taken as it is.
 *
 * @example
 * const model = await pipeline(standardize(), kNeighborsClassifier({ k: 15 })).fit(X, y);
 */
export const kNeighborsClassifier = defineLeaningClassifier<KNeighborsOptions, Input, KNeighborsModel>({
  name: NAME,
  options: {
    k: option.integer(5),
    weights: option.oneOf("uniform", ["uniform", "distance"]),
    metric: metricOption,
    classWeight: classWeightOption,
    ...LEANING_OPTIONS,
  },
  // A rare row's neighbours are mostly common ones, so the votes understate a rare class.
  traits: () => ({ leans: true }),

  async fit(call) {
    const { X, codes, ...rest } = await learnExamples(call);
    checkFinite(X);
    const k = Math.min(call.options.k, X.rows);
    if (k < call.options.k)
      call.job.note("K_LOWERED", `${NAME} lowered k to ${k}, as it has only ${counted(X.rows, "row")} to learn from.`);
    // Copies, since the caller may change its arrays later.
    return { state: { ...rest, X: takeRows(X, range(X.rows)), codes: codes.slice(), k } };
  },

  async scores({ X, state, options: { metric, weights }, job }) {
    const queries = await matrixOf(X, state.encoding, job);
    checkFinite(queries);
    if (queries.rows === 0) return zeros(0, state.classes);
    return countVotes(
      await findNeighbors(state.X, { k: state.k, metric, queries }, job),
      state,
      weights === "distance",
    );
  },
});

function countVotes({ indices, distances }: Neighbors, model: KNeighborsModel, byDistance: boolean): Scores {
  const { k, classes, codes, weights } = model;
  const scores = zeros(indices.length / k, classes);
  const { data } = scores;
  for (let row = 0; row < scores.rows; row++) {
    const nearest = distances[row * k];
    let total = 0;
    for (let entry = row * k; entry < (row + 1) * k; entry++) {
      // Relative to the nearest, so that exact matches, where there are any, are the only voters.
      const closeness = byDistance && distances[entry] > nearest ? nearest / distances[entry] : 1;
      const vote = closeness * weights[indices[entry]];
      data[row * classes + codes[indices[entry]]] += vote;
      total += vote;
    }
    for (let at = row * classes; at < (row + 1) * classes; at++)
      data[at] = ((1 - DOUBT) * data[at]) / total + DOUBT / classes;
  }
  return scores;
}
