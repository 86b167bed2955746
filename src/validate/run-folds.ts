import type { Label } from "../data/labels.ts";
import type { Fold } from "../split/splits.ts";
import type { Dataset } from "../split/subset.ts";
import type { Scores } from "../step/calibration.ts";
import type { Decider } from "../step/decision.ts";
import type { Job, Note } from "../step/job.ts";
import type { Share } from "../threads/task.ts";
import type { FoldPlan } from "./cross-validate.ts";
import { hasOneClass, jobInFold, OutOfFold, scoreFold } from "./out-of-fold.ts";
import { pathFrom, type Route } from "./shared-stages.ts";

/** Counts the fits of several calls. */
export interface FitCount {
  readonly stage: string;
  done: number;
  readonly total: number;
}

/** What one route said about one fold's test rows. */
export interface Outcome {
  readonly route: Route["index"];
  readonly fold: number;
  readonly scores: Scores;
  readonly decider: Decider;
  readonly notes: readonly Note[];
  readonly seconds: number;
}

/** Fits every route in every fold, in any order and anywhere. */
export type FitAll = (
  routes: readonly Route[],
  folds: readonly Fold[],
  receive: (outcome: Outcome) => void,
  job: Job,
) => Promise<void>;

export interface FoldOptions<L extends Label> {
  /** By default, on this thread. */
  readonly fit?: FitAll;
  /** What the routes said on other folds, to add to. */
  readonly collected?: Map<Route, OutOfFold<L>>;
  /** Called when all routes have finished one more fold. */
  readonly onFold?: (done: readonly Fold[], collected: ReadonlyMap<Route, OutOfFold<L>>) => void;
}

/** Cross-validates many candidates at once. */
export async function runFolds<L extends Label>(
  routes: readonly Route[],
  { labels, subset }: Pick<FoldPlan<L>, "labels" | "subset">,
  folds: readonly Fold[],
  job: Job,
  count: FitCount,
  {
    fit = fitHere(subset),
    collected = new Map(routes.map((route) => [route, new OutOfFold(labels)])),
    onFold,
  }: FoldOptions<L> = {},
): Promise<Map<Route, OutOfFold<L>>> {
  const places = new Map(routes.map(({ index }, place) => [index, place]));
  const notes: (readonly Note[])[] = [];
  const awaited = folds.map(() => routes.length);
  function receive({ route, fold, scores, decider, ...outcome }: Outcome): void {
    const place = places.get(route)!;
    const outOfFold = collected.get(routes[place])!;
    outOfFold.record(folds[fold].test, scores, decider as Decider<L>);
    outOfFold.seconds += outcome.seconds;
    notes[fold * routes.length + place] = outcome.notes;
    job.run.onProgress?.({ stage: count.stage, done: ++count.done, total: count.total });
    if (--awaited[fold] === 0)
      onFold?.(
        folds.filter((_, other) => awaited[other] === 0),
        collected,
      );
  }
  await fit(routes, folds, receive, job.quiet());
  job.adopt(notes.flat());
  return collected;
}

export function fitHere(subset: (rows: Int32Array) => Dataset): FitAll {
  return (routes, folds, give, job) => {
    const portions = [{ start: 0, end: routes.length * folds.length, piece: undefined }];
    return fitPortions(routes, folds, subset, { portions, give }, job);
  };
}

/** The units are the routes of the first fold, then those of the second, and so on. */
export async function fitPortions(
  routes: readonly Route[],
  folds: readonly Fold[],
  subset: (rows: Int32Array) => Dataset,
  { portions, give }: Pick<Share<undefined, Outcome>, "portions" | "give">,
  job: Job,
): Promise<void> {
  let current: { fold: number; follow: ReturnType<typeof pathFrom>; skipsStages: boolean } | undefined;
  for await (const { start, end } of portions) {
    for (let unit = start; unit < end; unit++) {
      const [fold, route] = [Math.floor(unit / routes.length), routes[unit % routes.length]];
      if (current?.fold !== fold) {
        const training = subset(folds[fold].train);
        // With one class to train on, nothing is fitted, and samplers would refuse.
        current = { fold, follow: pathFrom(training, subset(folds[fold].test).X), skipsStages: hasOneClass(training) };
      }
      const inFold = jobInFold(job, fold);
      const { training, testX, seconds } = await current.follow(
        current.skipsStages ? { ...route, stages: [] } : route,
        inFold,
      );
      const began = performance.now();
      const said = await scoreFold(route.tail, training, testX, inFold);
      give({
        route: route.index,
        fold,
        ...said,
        notes: inFold.notes,
        seconds: seconds + (performance.now() - began) / 1000,
      });
      await job.pause();
    }
  }
}

/** In the order in which the candidates were given. */
export function inOrder<L extends Label>(collected: ReadonlyMap<Route, OutOfFold<L>>): OutOfFold<L>[] {
  return [...collected].toSorted(([a], [b]) => a.index - b.index).map(([, outOfFold]) => outOfFold);
}
