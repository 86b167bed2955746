// Spreads the fits of a contest over all threads, or over the workers of a queue.
import type { Classifier } from "../step/classifier.ts";
import type { Job } from "../step/job.ts";
import { shareWork } from "../threads/share-work.ts";
import { type FitAll, fitHere } from "../validate/run-folds.ts";
import type { Route } from "../validate/shared-stages.ts";
import type { Arena } from "./arena.ts";
import type { Queue } from "./queue.ts";

const [MILLISECONDS_PER_FIT, WORKLOAD_PER_MILLISECOND] = [1, 5000];

/** A queue holds the data for as long as `use` takes. */
export async function withSharedFits<T>(
  queue: Queue | undefined,
  classifiers: readonly Classifier[],
  arena: Arena,
  job: Job,
  use: (fit: FitAll) => Promise<T>,
): Promise<T> {
  if (!queue) return use(await fitsOnThreads(classifiers, arena));
  return (await import("./queue-folds.ts")).withQueuedFits(queue, classifiers, arena, job, use);
}

/** Candidates that hold a user's code or need a large package are fitted on this thread. */
async function fitsOnThreads(classifiers: readonly Classifier[], { data, subset, workload }: Arena): Promise<FitAll> {
  const [{ fitting }, { checkRevives, lightFactories }] = await Promise.all([
    import("./fold-task.ts"),
    import("./revive.ts"),
  ]);
  const factories = lightFactories();
  const canTravel = classifiers.map(({ spec }) => {
    try {
      checkRevives(spec, factories);
      return true;
    } catch {
      return false;
    }
  });
  const candidateOf = ({ index }: Route) => ({ index, spec: classifiers[index].spec });

  return async (routes, folds, receive, job) => {
    const candidates = routes.filter(({ index }) => canTravel[index]).map(candidateOf);
    const total = candidates.length * folds.length;
    const milliseconds = total * (MILLISECONDS_PER_FIT + workload / WORKLOAD_PER_MILLISECOND);
    const setting = { candidates, data, folds, fold: job.run.fold };
    await shareWork(fitting, { setting, total, milliseconds, period: candidates.length, receive }, job);
    await fitHere(subset)(
      routes.filter(({ index }) => !canTravel[index]),
      folds,
      receive,
      job,
    );
  };
}
