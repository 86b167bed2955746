import { defineCorrectedClassifier } from "../classify/resampled-input.ts";
import { argMax } from "../data/arrays.ts";
import { RarefitError, show } from "../data/errors.ts";
import type { Input } from "../data/input.ts";
import type { Classifier, Model } from "../step/classifier.ts";
import * as option from "../step/option.ts";
import { readOptions, type Schema } from "../step/read-options.ts";
import { hasSpec, type Spec } from "../step/spec.ts";
import { CROSS_VALIDATE_OPTIONS } from "./cross-validate.ts";
import { LOSSES, metricOption } from "./evaluate.ts";
import { type Combination, combinationsOf, type Grid } from "./grid.ts";
import { type GridSearchOptions, scoreCandidates, type SearchOptions } from "./score-candidates.ts";

export interface Candidate<G extends Grid = Grid> {
  /** A step among them is given as its spec. */
  readonly parameters: { readonly [Name in keyof G]: SpecOrValue<G[Name][number]> };
  /** The metric, as `crossValidate` gives it. The winner's is inflated by having been chosen. */
  readonly score: number;
}

type SpecOrValue<Value> = Value extends { readonly spec: Spec } ? Spec : Value;

export interface GridSearchModel<G extends Grid = Grid> {
  /** The winner, fitted on all rows. */
  readonly model: Model;
  readonly best: Candidate<G>;
  /** In the grid's order. */
  readonly candidates: readonly Candidate<G>[];
}

const NAME = "gridSearch";
const { folds, duplicates, positive, seed } = CROSS_VALIDATE_OPTIONS;
const OPTIONS: Schema<GridSearchOptions> = {
  metric: metricOption,
  folds,
  duplicates,
  positive,
  seed,
};

/** The factory that takes the candidates as an option, as the spec holds them. */
export const gridSearchOf = defineCorrectedClassifier<SearchOptions, Input, GridSearchModel>({
  name: NAME,
  options: {
    candidates: option.custom(
      [],
      "an array of classifiers",
      (value) => Array.isArray(value) && value.every(isClassifier),
    ),
    parameters: option.custom([], "an array", Array.isArray),
    ...OPTIONS,
  },
  traits: ({ candidates }) => ({ crossValidates: true, leans: candidates.some(({ traits }) => traits.leans) }),
  async fit(call) {
    const { X, y, options, job } = call;
    const scores = await scoreCandidates(call);
    const sign = LOSSES.includes(options.metric) ? -1 : 1;
    const winner = argMax(scores.map((score) => (Number.isNaN(score) ? -Infinity : sign * score)));
    if (Number.isNaN(scores[winner]))
      throw new RarefitError(
        "UNDEFINED_METRIC",
        `${NAME}: no fold has both rare and other rows to measure ${options.metric} on. Use fewer folds, or another metric.`,
      );
    const model = await options.candidates[winner].fit(X, y, job.run);
    job.adopt(model.notes);
    const candidates = options.parameters.map((parameters, index) => ({ parameters, score: scores[index] }));
    const { calibration, decision } = model;
    return { state: { model, best: candidates[winner], candidates }, calibration, decision };
  },
  scores: ({ X, state, job }) => state.model.predictScores(X, job.control),
});

/**
 * Cross-validates a classifier for every combination of parameters, and fits the best on all rows. Stages that
 * pipelines have in common are fitted once in each fold. For an honest score, cross-validate the search itself.
 *
 * @example
 * const search = gridSearch(({ C, k }) => pipeline(tfidf(), smote({ k }), logisticRegression({ C })), { C: [1, 10], k: [3, 5] });
 * (await search.fit(texts, y)).state.best; // { parameters: { C: 10, k: 3 }, score: 0.81 }
 */
export function gridSearch<const G extends Grid, In extends Input>(
  make: (parameters: Combination<G>) => Classifier<In>,
  grid: G,
  given?: Partial<GridSearchOptions>,
): Classifier<In, GridSearchModel<G>> {
  const options = readOptions(NAME, OPTIONS, given);
  const refuse = (found: string) =>
    new RarefitError(
      "INVALID_INPUT",
      `${NAME} needs a function from parameters to a classifier, such as ({ C }) => logisticRegression({ C }), but ${found}.`,
    );
  if (typeof make !== "function") throw refuse(`got ${show(make)}`);
  const combinations = combinationsOf(grid);
  const candidates = combinations.map((parameters) => {
    const candidate: unknown = make(parameters);
    if (!isClassifier(candidate)) throw refuse(`it returned ${show(candidate)}`);
    return candidate;
  });
  const parameters = combinations.map((combination) =>
    Object.fromEntries(Object.entries(combination).map(([name, value]) => [name, hasSpec(value) ? value.spec : value])),
  );
  return gridSearchOf({ ...options, candidates, parameters }) as Classifier<In, GridSearchModel<G>>;
}

function isClassifier(value: unknown): value is Classifier {
  return option.step("classifier", undefined).accepts(value);
}
