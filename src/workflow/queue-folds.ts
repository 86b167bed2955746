// Both ends of a contest on a queue: how its fits are cut into jobs, and how a worker does one.
import { listOf, pick } from "../data/arrays.ts";
import type { Fold } from "../split/splits.ts";
import type { Classifier } from "../step/classifier.ts";
import type { Job } from "../step/job.ts";
import type { FitAll, Outcome } from "../validate/run-folds.ts";
import type { Arena } from "./arena.ts";
import { type Contest, fitShare } from "./fold-task.ts";
import { largeFactories, namesIn } from "./large-steps.ts";
import type { Queue } from "./queue.ts";
import { checkRevives, type Factory, lightFactories } from "./revive.ts";

/** Some candidates in one fold. All are positions in the stored contest, which has the folds of every repeat. */
export interface FoldRequest {
  readonly candidates: readonly number[];
  readonly folds: readonly number[];
  /** Which of `folds` to fit. This number seeds the fit. */
  readonly place: number;
}

/** A fold is cut up only as far as it takes to leave so many jobs for each thread, since every cut repeats a stage. */
const JOBS_PER_THREAD = 1.5;

async function factoriesFor(candidates: Contest["candidates"]): Promise<Map<string, Factory>> {
  const large = await largeFactories<Factory>(candidates.flatMap(({ spec }) => namesIn(spec)));
  return new Map([...lightFactories(), ...large]);
}

/** Throws before anything is sent if a candidate holds code. */
export async function withQueuedFits<T>(
  queue: Queue,
  classifiers: readonly Classifier[],
  { data, repeats }: Arena,
  { run }: Job,
  use: (fit: FitAll) => Promise<T>,
): Promise<T> {
  const candidates = classifiers.map(({ spec }, index) => ({ index, spec }));
  const factories = await factoriesFor(candidates);
  for (const { spec } of candidates) checkRevives(spec, factories);
  const contest: Contest = { candidates, data, folds: repeats.flat(), fold: run.fold };
  const positionOf = (fold: Fold) => contest.folds.indexOf(fold);

  return queue.withSession("folds", contest, run.signal, (session) =>
    use(async (routes, folds, receive) => {
      const indices = routes.map(({ index }) => index);
      const requests = cutUp(indices, folds.map(positionOf), session.threads);
      await Promise.all(
        requests.map(async (request) => {
          for (const outcome of await session.ask<Outcome[]>(() => request)) receive(outcome);
        }),
      );
    }),
  );
}

/** Candidates that share stages are adjacent, and stay so. Jobs shrink towards the end, so that all threads end together. */
export function cutUp(candidates: readonly number[], folds: readonly number[], threads: number): FoldRequest[] {
  return folds.flatMap((_, place) => {
    const count = Math.min(candidates.length, Math.ceil((JOBS_PER_THREAD * threads) / (folds.length - place)));
    const cut = (part: number) => Math.round((part * candidates.length) / count);
    return listOf(count, (part) => ({ candidates: candidates.slice(cut(part), cut(part + 1)), folds, place }));
  });
}

export async function fitRequest(whole: Contest, request: FoldRequest, job: Job): Promise<Outcome[]> {
  const [candidates, folds] = [pick(whole.candidates, request.candidates), pick(whole.folds, request.folds)];
  const start = request.place * candidates.length;
  const outcomes: Outcome[] = [];
  const share = {
    total: folds.length * candidates.length,
    portions: [{ start, end: start + candidates.length, piece: undefined }],
    give: (outcome: Outcome) => void outcomes.push(outcome),
    advance() {},
  };
  await fitShare({ ...whole, candidates, folds }, await factoriesFor(candidates), share, job);
  return outcomes;
}
