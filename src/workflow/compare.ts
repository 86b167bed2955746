import { thinned } from "../classify/evidence.ts";
import { fitCalibration } from "../classify/fit-calibration.ts";
import type { Input } from "../data/input.ts";
import type { Label, Labels } from "../data/labels.ts";
import { type Fold, testedIn } from "../split/splits.ts";
import type { Classifier } from "../step/classifier.ts";
import { Job, type Run } from "../step/job.ts";
import * as option from "../step/option.ts";
import { readOptions, type Schema } from "../step/read-options.ts";
import { meanOfDefined, type Metrics } from "../validate/evaluate.ts";
import type { OutOfFold, Scorecard } from "../validate/out-of-fold.ts";
import { type FitAll, inOrder, runFolds } from "../validate/run-folds.ts";
import { type Route, routesOf } from "../validate/shared-stages.ts";
import { noteLostWordOrder } from "../validate/word-order.ts";
import { type Arena, openArena } from "./arena.ts";
import type { Comparison, Entrant, Interim } from "./comparison.ts";
import { CONTEST_OPTIONS, type ContestOptions, namedModels } from "./contest.ts";
import { detailsOf } from "./details.ts";
import { majority } from "./majority.ts";
import { hasOnlyTexts, hasTexts } from "./models.ts";
import { DEFAULT_REMEDIES, type ModelName } from "./names.ts";
import { assemble, readRemedies } from "./remedies.ts";
import { withSharedFits } from "./share-folds.ts";
import { judge } from "./verdict.ts";

export interface CompareOptions extends ContestOptions {
  /** How many times to divide the rows anew. By default 3, 2 or 1, by the size of the data. */
  readonly repeats?: number;
  /** Also return what a report shows. It takes one more fit. Default false. */
  readonly details: boolean;
  /** Called after each fold, with the results so far. */
  readonly onInterim?: (interim: Interim) => void;
}

export interface Entry extends Entrant {
  readonly classifier: Classifier;
}

const OPTIONS: Schema<CompareOptions> = {
  ...CONTEST_OPTIONS,
  repeats: option.integer(undefined),
  details: option.flag(false),
  onInterim: option.callback(),
};

/** Beyond these workloads, a model would take most of the time of a default run. */
const [FOREST_WORKLOAD, BOOSTED_TEXT_WORKLOAD] = [300_000, 200_000];
/** So many scores settle a map to probabilities. */
const CALIBRATION_CELLS = 20_000;

/**
 * Cross-validates models and remedies for imbalance on the same folds, and says whether any remedy helps.
 *
 * @example const { results, verdict } = await compare(texts, labels);
 */
export async function compare<L extends Label>(
  X: Input,
  y: Labels<L>,
  given?: Partial<CompareOptions>,
  run?: Run,
): Promise<Comparison<L>> {
  const options = readOptions("compare", OPTIONS, given);
  const job = new Job(run);
  const named = namedModels(options);
  const remedies = await readRemedies(["none", ...(options.remedies ?? DEFAULT_REMEDIES)], options);
  const arena = await openArena("compare", X, y, options, job);
  const entries: Entry[] = (named ?? defaultModels(arena)).flatMap((model) =>
    [...remedies].map(([remedy, how]) => ({
      model,
      remedy,
      classifier: assemble(arena.data.X, { model }, how, options),
    })),
  );
  entries.push({ model: "majority", remedy: "none", classifier: majority() });
  for (const { classifier } of entries) noteLostWordOrder(classifier.spec, job);

  const classifiers = entries.map(({ classifier }) => classifier);
  const { first, scorecards } = await withSharedFits(options.queue, classifiers, arena, job, (fit) =>
    crossValidateAll(entries, arena, options, fit, job),
  );
  const contenders = entries.map(({ model, remedy }, place) => ({
    model,
    remedy,
    metrics: meanMetrics(scorecards[place]),
    perFold: scorecards[place].flatMap(({ perFold }) => perFold),
    seconds: first[place].seconds / arena.repeats[0].length,
  }));
  const comparison = {
    classes: arena.labels.classes.map((label, code) => ({ label, rows: arena.labels.counts[code] })),
    rareClasses: arena.rare,
    leftOut: arena.leftOut,
    folds: arena.repeats[0].length,
    repeats: arena.repeats.length,
    split: arena.split,
    metric: options.metric,
    ...judge(contenders, options.metric, arena),
    notes: job.notes,
  };
  return options.details
    ? { ...comparison, details: await detailsOf(comparison, entries, first, arena, options, job) }
    : comparison;
}

function defaultModels(arena: Arena): ModelName[] {
  const { X } = arena.data;
  const { workload } = arena;
  if (hasOnlyTexts(X)) return ["logistic-regression", "naive-bayes"];
  if (hasTexts(X))
    return ["logistic-regression", workload <= BOOSTED_TEXT_WORKLOAD ? "gradient-boosting" : "naive-bayes"];
  return [
    "logistic-regression",
    ...(workload <= FOREST_WORKLOAD ? (["random-forest"] as const) : []),
    "gradient-boosting",
  ];
}

/** Each entry's scorecard in each repeat, and what it said in the first. */
async function crossValidateAll<L extends Label>(
  entries: readonly Entry[],
  arena: Arena<L>,
  { onInterim }: CompareOptions,
  fit: FitAll,
  job: Job,
): Promise<{ first: OutOfFold<L>[]; scorecards: Scorecard[][] }> {
  const classifiers = entries.map(({ classifier }) => classifier);
  const routes = routesOf(classifiers);
  const scorecards = entries.map((): Scorecard[] => []);
  const progress = { stage: "comparing", done: 0, total: entries.length * arena.repeats.flat().length };
  let foldsDone = 0;
  let first: OutOfFold<L>[] | undefined;
  for (const folds of arena.repeats) {
    const onFold = (done: readonly Fold[], said: ReadonlyMap<Route, OutOfFold<L>>) =>
      onInterim?.({
        done: ++foldsDone,
        total: arena.repeats.flat().length,
        results: inOrder(said).map((outOfFold, place) => {
          const all = [...scorecards[place], outOfFold.score(done, arena.sampleWeight, arena.rare)];
          return { model: entries[place].model, remedy: entries[place].remedy, metrics: meanMetrics(all) };
        }),
      });
    const collected = await runFolds(routes, arena, folds, job, progress, { fit, onFold });
    for (const [{ index }, outOfFold] of collected) {
      if (classifiers[index].traits.leans) await calibrateAcross(outOfFold, folds, arena, job);
      scorecards[index].push(outOfFold.score(folds, arena.sampleWeight, arena.rare));
      await job.pause();
    }
    first ??= inOrder(collected);
  }
  return { first: first!, scorecards };
}

/** Spares the extra fits of a pipeline's own calibration: the odd folds' map is learned on the even ones, and the reverse. */
async function calibrateAcross(
  outOfFold: OutOfFold<Label>,
  folds: readonly Fold[],
  arena: Arena,
  job: Job,
): Promise<void> {
  const halves = [0, 1].map((half) => testedIn(folds.filter((_, fold) => fold % 2 === half)));
  const unheard = new Job(job.quiet().control);
  for (const [half, rows] of halves.entries()) {
    const evidence = thinned(outOfFold.evidenceOn(halves[1 - half], arena.sampleWeight), CALIBRATION_CELLS);
    outOfFold.calibrate(rows, await fitCalibration(evidence, unheard));
  }
}

function meanMetrics(repeats: readonly Scorecard[]): Metrics {
  const names = Object.keys(repeats[0].metrics) as (keyof Metrics)[];
  return Object.fromEntries(
    names.map((name) => [name, meanOfDefined(repeats.map(({ metrics }) => metrics[name]))]),
  ) as Record<keyof Metrics, number>;
}
