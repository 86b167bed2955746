// Models together with their scores for rows that they did not train on, from which a threshold can be chosen.
import { pick } from "../data/arrays.ts";
import type { Input } from "../data/input.ts";
import type { Label, Labels } from "../data/labels.ts";
import { takeRows } from "../data/take.ts";
import { testedIn } from "../split/splits.ts";
import type { Scores } from "../step/calibration.ts";
import type { Model } from "../step/classifier.ts";
import { Job, type Note, type Run } from "../step/job.ts";
import { readOptions } from "../step/read-options.ts";
import { inOrder, runFolds } from "../validate/run-folds.ts";
import { routesOf } from "../validate/shared-stages.ts";
import { openArena } from "./arena.ts";
import { type Blend, mix } from "./blend.ts";
import { CONTEST_OPTIONS, type ContestOptions } from "./contest.ts";
import { assemblePrivate } from "./privacy/assemble-private.ts";
import { readRemedies, type Variant } from "./remedies.ts";
import { withSharedFits } from "./share-folds.ts";
import type { Training } from "./train.ts";

export interface Tested<L extends Label = Label> {
  readonly truth: Labels<L>;
  /** On the scale of the model's `predictScores`. */
  readonly scores: Scores;
}

export interface SingleFit<L extends Label = Label> extends Pick<Training<L>, "leftOut" | "rareClasses"> {
  readonly model: Model<Input, L>;
  readonly trainingRows: Int32Array;
  readonly tested: Tested<L>;
  readonly notes: readonly Note[];
}

/**
 * The out-of-fold scores of what `train` chose. It takes the arguments that `train` was given, and fits only the members.
 *
 * @example const { truth, scores } = await retest(await train(X, y), X, y);
 */
export async function retest<L extends Label>(
  { model, members }: Training<L>,
  X: Input,
  y: Labels<L>,
  given?: Partial<ContestOptions>,
  run?: Run,
): Promise<Tested<L>> {
  const options = readOptions("retest", CONTEST_OPTIONS, given);
  const job = new Job(run);
  const arena = await openArena("retest", X, y, { ...options, repeats: 1 }, job);
  const remedies = await readRemedies(options.remedies ?? members.map(({ remedy }) => remedy), options);
  const classifiers = members.map((member) =>
    assemblePrivate(arena.data.X, member as Variant, remedies.get(member.remedy)!, options),
  );
  const routes = routesOf(classifiers);
  const [folds] = arena.repeats;
  const count = { stage: "scoring unseen rows", done: 0, total: routes.length * folds.length };
  const rows = testedIn(folds);
  const collected = await withSharedFits(options.queue, classifiers, arena, job, (fit) =>
    runFolds(routes, arena, folds, job, count, { fit }),
  );
  const said = inOrder(collected).map((each) => each.said.scores);
  return { truth: pick(arena.data.y, rows), scores: takeRows(mix(said, (model.state as Blend).parts), rows) };
}

/**
 * Fits one model with the first of the remedies to all folds but the last, and scores that. It is for models that are
 * too slow to cross-validate, and passes on their own progress.
 *
 * @example const { model, tested } = await fitOnce({ model: "bi-lstm" }, texts, labels, { remedies: ["smote"] });
 */
export async function fitOnce<L extends Label>(
  variant: Variant,
  X: Input,
  y: Labels<L>,
  given?: Partial<ContestOptions>,
  run?: Run,
): Promise<SingleFit<L>> {
  const options = readOptions("fitOnce", CONTEST_OPTIONS, given);
  const job = new Job(run);
  const arena = await openArena("fitOnce", X, y, { ...options, repeats: 1 }, job);
  const [remedy] = (await readRemedies(options.remedies ?? ["class-weight"], options)).values();
  const fold = arena.repeats[0].at(-1)!;
  const [training, test] = [fold.train, fold.test].map(arena.subset);
  const { sampleWeight, groups } = training;
  const classifier = assemblePrivate(arena.data.X, variant, remedy, options);
  const model = await classifier.fit(training.X, training.y, { ...job.control, sampleWeight, groups });
  job.adopt(model.notes);
  return {
    model,
    trainingRows: pick(arena.inputRows, fold.train),
    tested: { truth: test.y, scores: await model.predictScores(test.X, job.control) },
    leftOut: arena.leftOut,
    rareClasses: arena.rare,
    notes: job.notes,
  };
}
