// The folds of a contest, as a task.
import type { Fold } from "../split/splits.ts";
import { type Dataset, subsetsOf } from "../split/subset.ts";
import type { Classifier } from "../step/classifier.ts";
import { Job } from "../step/job.ts";
import type { Spec } from "../step/spec.ts";
import type { Share, Task } from "../threads/task.ts";
import { fitPortions, type Outcome } from "../validate/run-folds.ts";
import { routesOf } from "../validate/shared-stages.ts";
import { script } from "../wasm/generated/workflow-thread.ts";
import { type Factory, lightFactories, revive } from "./revive.ts";

export interface Contest {
  /** In the order of the units. Each keeps its route's index. */
  readonly candidates: readonly { readonly index: number; readonly spec: Spec }[];
  readonly data: Dataset;
  readonly folds: readonly Fold[];
  /** The fold that the whole contest is in. */
  readonly fold: string | undefined;
}

export const fitting: Task<Contest, undefined, Outcome> = {
  name: "folds",
  script,
  work: (contest, share, job) => fitShare(contest, lightFactories(), share, job),
};

export function fitShare(
  { candidates, data, folds, fold }: Contest,
  factories: ReadonlyMap<string, Factory>,
  share: Share<undefined, Outcome>,
  job: Job,
): Promise<void> {
  const routes = routesOf(candidates.map(({ spec }) => revive(spec, factories) as Classifier))
    .toSorted((a, b) => a.index - b.index)
    .map((route) => ({ ...route, index: candidates[route.index].index }));
  return fitPortions(routes, folds, subsetsOf(data), share, new Job({ ...job.control, fold }));
}
