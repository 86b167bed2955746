// Cross-validates many candidates at once, on the same folds.
import type { Input } from "../data/input.ts";
import type { Classifier, FitCall } from "../step/classifier.ts";
import { type CrossValidateOptions, planFolds } from "./cross-validate.ts";
import { LOSSES, type Metrics } from "./evaluate.ts";
import type { Combination } from "./grid.ts";
import { runFolds } from "./run-folds.ts";
import { routesOf } from "./shared-stages.ts";

export interface GridSearchOptions extends Omit<CrossValidateOptions, "groups" | "allowResampled"> {
  /** What the winner is best at: the highest, or for "brierScore" and "logLoss" the lowest. Default "macroF1". */
  readonly metric: keyof Metrics;
}

export interface SearchOptions extends GridSearchOptions {
  readonly candidates: readonly Classifier[];
  readonly parameters: readonly Combination[];
}

/** Candidates whose out-of-fold scores would together take more than this are searched in batches. */
const SCORE_BYTES = 256e6;

/** For each candidate, the metric that `crossValidate` would give it alone. */
export async function scoreCandidates({ X, y, options, job }: FitCall<SearchOptions, Input>): Promise<Float64Array> {
  const { candidates, parameters, metric } = options;
  const plan = planFolds("gridSearch", X, y, { ...options, allowResampled: false }, job);
  const { labels, indices } = plan;
  const routes = routesOf(candidates, parameters, LOSSES.includes(metric));
  const batchSize = Math.ceil(SCORE_BYTES / (8 * y.length * (2 * labels.classes.length + 1)));
  const scores = new Float64Array(routes.length);
  const count = { stage: "searching", done: 0, total: routes.length * indices.length };

  for (let start = 0; start < routes.length; start += batchSize) {
    const batch = routes.slice(start, start + batchSize);
    const collectors = await runFolds(batch, plan, indices, job, count);
    for (const [{ index }, collector] of collectors) {
      scores[index] = collector.score(indices, plan.sampleWeight, plan.rare).metrics[metric];
      await job.pause();
    }
  }
  return scores;
}
