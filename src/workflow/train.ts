import { pick, sum } from "../data/arrays.ts";
import { wasChosen } from "../data/chosen.ts";
import { RarefitError } from "../data/errors.ts";
import type { Input } from "../data/input.ts";
import type { Label, Labels } from "../data/labels.ts";
import { takeRows } from "../data/take.ts";
import type { Rates } from "../estimate/rates.ts";
import type { RatedModel } from "../estimate/shares.ts";
import { type Fold, testedIn } from "../split/splits.ts";
import type { Classifier } from "../step/classifier.ts";
import { Job, type Note, type Run } from "../step/job.ts";
import { readOptions } from "../step/read-options.ts";
import type { Metrics } from "../validate/evaluate.ts";
import { planFor } from "../validate/goal.ts";
import { OutOfFold } from "../validate/out-of-fold.ts";
import { type FitAll, inOrder, runFolds } from "../validate/run-folds.ts";
import { routesOf } from "../validate/shared-stages.ts";
import { type Arena, openArena } from "./arena.ts";
import { blend, mix } from "./blend.ts";
import { familiesFor, type Family, toCharacterFamilies } from "./candidates.ts";
import { choose, leadersOf, meritOf } from "./choose.ts";
import type { Entry } from "./compare.ts";
import type { Comparison, Entrant } from "./comparison.ts";
import { CONTEST_OPTIONS, type ContestOptions, namedModels } from "./contest.ts";
import { ratesOfBlend } from "./estimate-rates.ts";
import { type Interval, intervalAround } from "./interval.ts";
import { assemblePrivate } from "./privacy/assemble-private.ts";
import { MIN_ROW_COUNT } from "./privacy/original-rows.ts";
import { goalOf, readRemedies, type Variant } from "./remedies.ts";
import { withSharedFits } from "./share-folds.ts";
import { explainChanceScore } from "./verdict.ts";

export type TrainOptions = ContestOptions;

export interface Member extends Entrant, Omit<Variant, "model"> {
  /** Its share of the blend. */
  readonly weight: number;
}

export interface Training<L extends Label = Label> extends Pick<
  Comparison<L>,
  "classes" | "rareClasses" | "leftOut" | "split" | "metric"
> {
  /** It carries its error rates, so `estimateShares` needs nothing else. */
  readonly model: RatedModel<Input, L>;
  /** What the model is made of, the heaviest first. */
  readonly members: readonly Member[];
  /** How many candidates were tried. */
  readonly candidates: number;
  /** What to expect on new rows. Each fold is scored by choices that were made without it. */
  readonly metrics: Metrics;
  /** The chosen metric, with a 95% interval. */
  readonly score: Interval;
  readonly notes: readonly Note[];
}

interface Candidate extends Entry {
  readonly variant: Variant;
}

/** Beyond this workload, all candidates run only on as many folds as hold so many rows of the rare classes. */
const [SCREENING_WORKLOAD, SCREENING_ROWS] = [150_000, 100];
/** A family whose leader has less than this of the best one's merit is dropped after screening. */
const LEAST_MERIT = 0.9;

/**
 * Tries models of several families at several strengths, blends the best, calibrates the blend, tunes its decision, and
 * fits it to all rows.
 *
 * @example const { model, score } = await train(records, labels);
 */
export async function train<L extends Label>(
  X: Input,
  y: Labels<L>,
  given?: Partial<TrainOptions>,
  run?: Run,
): Promise<Training<L>> {
  const options = readOptions("train", CONTEST_OPTIONS, given);
  const job = new Job(run);
  const models = namedModels(options);
  const arena = await openArena("train", X, y, { ...options, repeats: 1 }, job);
  const families = familiesFor(arena, models);
  const isChosen = [X, y].some(wasChosen);
  for (const attempt of [families, toCharacterFamilies(families)]) {
    try {
      return await trainFamilies(attempt, arena, { ...options, isChosen }, job);
    } catch (error) {
      if (!(error instanceof RarefitError) || error.code !== "EMPTY_VOCABULARY") throw error;
    }
  }
  throw new RarefitError(
    "EMPTY_VOCABULARY",
    `train keeps only terms that occur in at least ${MIN_ROW_COUNT} rows, but the texts of a training fold share none. Add rows.`,
  );
}

/** `isChosen` is whether active learning selected the rows, which then give no error rates. */
async function trainFamilies<L extends Label>(
  candidateFamilies: readonly Family[],
  arena: Arena<L>,
  options: TrainOptions & { readonly isChosen: boolean },
  job: Job,
): Promise<Training<L>> {
  const { labels, data, sampleWeight, rare } = arena;
  const [folds] = arena.repeats;
  const { candidates, families } = await listCandidates(arena, candidateFamilies, options);
  // Most candidates are dropped, and their notes with them.
  const aside = new Job(job.control);
  const entered = candidates.map(({ classifier }) => classifier);
  const { said, finalists, unseenFolds } = await withSharedFits(options.queue, entered, arena, aside, (fit) =>
    crossValidate(entered, families, arena, fit, aside),
  );

  const plan = planFor("train", goalOf(options), labels);
  const chooseBy = (used: readonly Fold[], listener: Job) => {
    const rows = testedIn(used);
    return choose(
      finalists,
      (candidate) => said[candidate].evidenceOn(rows, sampleWeight),
      labels.classes,
      plan,
      listener,
    );
  };
  const honest = new OutOfFold(labels);
  for (const [place, fold] of unseenFolds.entries()) {
    const choice = await chooseBy(
      folds.filter((other) => other !== fold),
      aside.quiet(),
    );
    const scores = mix(
      choice.chosen.map((candidate) => takeRows(said[candidate].said.scores, fold.test)),
      choice.parts,
    );
    honest.record(fold.test, scores, { ...choice, classes: labels.classes });
    await job.checkpoint("choosing", place + 1, unseenFolds.length);
  }
  const { metrics, perFold } = honest.score(unseenFolds, sampleWeight, rare);
  const intervalOf = (name: keyof Metrics) =>
    intervalAround(
      metrics[name],
      perFold.map((each) => each[name]),
      arena.overlap,
    );
  if (!(intervalOf("rocAuc").low > 0.5))
    job.note(
      "NO_BETTER_THAN_GUESSING",
      explainChanceScore("The model does not clearly beat guessing", arena.leakingColumns),
    );

  const { chosen, ...mixture } = await chooseBy(folds, job.quiet());
  const classifiers = chosen.map((place) => candidates[place].classifier);
  const rates: Rates = options.isChosen
    ? { lacking: "chosen" }
    : await ratesOfBlend(classifiers, pick(said, chosen), mixture, arena, options.queue, aside);
  const final = blend({ classifiers, mixture });
  const model = await final.fit(data.X, data.y, { ...job.control, sampleWeight, groups: data.groups });
  job.adopt(model.notes);
  if (chosen.some((index) => candidates[index].model === "k-neighbors-classifier"))
    job.note(
      "MODEL_CONTAINS_ROWS",
      "A k-neighbors-classifier stores its training rows, so the model file contains them. Protect it like the data.",
    );
  return {
    model: Object.freeze({ ...model, rates }),
    members: chosen.map((place, part) => ({
      ...candidates[place].variant,
      remedy: candidates[place].remedy,
      weight: mixture.parts[part].weight,
    })),
    candidates: candidates.length,
    classes: labels.classes.map((label, code) => ({ label, rows: labels.counts[code] })),
    rareClasses: rare,
    leftOut: arena.leftOut,
    split: arena.split,
    metric: options.metric,
    metrics,
    score: intervalOf(options.metric),
    notes: job.notes,
  };
}

/** `families` holds the places of each one's candidates. */
async function listCandidates(
  arena: Arena,
  candidateFamilies: readonly Family[],
  options: TrainOptions,
): Promise<{ candidates: Candidate[]; families: number[][] }> {
  const candidates: Candidate[] = [];
  const families: number[][] = [];
  const named = options.remedies && (await readRemedies(options.remedies, options));
  for (const { variants, remedies: usual } of candidateFamilies) {
    const remedies = named ?? (await readRemedies(usual, options));
    const own = variants.flatMap((variant) =>
      [...remedies].map(([remedy, how]) => ({
        model: variant.model,
        remedy,
        variant,
        classifier: assemblePrivate(arena.data.X, variant, how, options),
      })),
    );
    families.push(own.map((candidate) => candidates.push(candidate) - 1));
  }
  return { candidates, families };
}

/** `finalists` ran on all folds, and were not picked by `unseenFolds`. */
async function crossValidate<L extends Label>(
  classifiers: readonly Classifier[],
  families: readonly number[][],
  arena: Arena<L>,
  fit: FitAll,
  job: Job,
): Promise<{ said: OutOfFold<L>[]; finalists: readonly number[][]; unseenFolds: readonly Fold[] }> {
  const [folds] = arena.repeats;
  const screening = folds.slice(0, screeningFolds(arena));
  const rest = folds.slice(screening.length);
  const routes = routesOf(classifiers);
  const collected = await runFolds(
    routes,
    arena,
    screening,
    job,
    {
      stage: "comparing",
      done: 0,
      total: routes.length * screening.length,
    },
    { fit },
  );
  const said = inOrder(collected);
  if (rest.length === 0) return { said, finalists: families, unseenFolds: folds };

  const rows = testedIn(screening);
  const merits = said.map((outOfFold) => meritOf(outOfFold.evidenceOn(rows, arena.sampleWeight)));
  const leaders = leadersOf(families, (place) => merits[place]).filter(
    (place) => merits[place] >= LEAST_MERIT * Math.max(...merits),
  );
  const count = { stage: "comparing the best", done: 0, total: leaders.length * rest.length };
  await runFolds(
    routes.filter(({ index }) => leaders.includes(index)),
    arena,
    rest,
    job,
    count,
    { fit, collected },
  );
  return { said, finalists: leaders.map((place) => [place]), unseenFolds: rest };
}

function screeningFolds(arena: Arena): number {
  const {
    repeats: [{ length }],
    labels: { classes, counts },
    rare,
  } = arena;
  const needed = Math.ceil((SCREENING_ROWS * length) / sum(rare.map((label) => counts[classes.indexOf(label)])));
  // An interval needs two folds that had no say.
  return arena.workload > SCREENING_WORKLOAD && needed <= length - 2 ? needed : length;
}
