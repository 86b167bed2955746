import { classAgainstRest, type Evidence } from "../classify/evidence.ts";
import { fitCalibration } from "../classify/fit-calibration.ts";
import { RarefitError, show } from "../data/errors.ts";
import type { MatrixInput } from "../data/input.ts";
import type { Label, Labels } from "../data/labels.ts";
import { weightByCode } from "../data/weights.ts";
import { readScored, SCORE_OPTIONS, type ScoreOptions } from "../metrics/scored.ts";
import type { Decider, Decision } from "../step/decision.ts";
import { Job, type Note, type Run } from "../step/job.ts";
import { readOptions } from "../step/read-options.ts";
import { stableFactors } from "./choose-factors.ts";
import { boundedThreshold, stableThreshold } from "./choose-threshold.ts";
import { checkGoal, type Goal, GOAL_OPTIONS, type Plan, planFor } from "./goal.ts";

export type TuneDecisionOptions = Goal & ScoreOptions;

export interface Tuned<L extends Label = Label> extends Decider<L> {
  readonly notes: readonly Note[];
}

const NAME = "tuneDecision";

/**
 * What `tunedThreshold` does, for scores that you hold already: a column per class, of rows that the model did not train on.
 *
 * @example
 * const { scores } = await crossValidate(classifier, X, y);
 * const tuned = await tuneDecision(y, scores, { metric: "f1" });
 * decide(await model.predictScores(newRows), tuned);
 */
export async function tuneDecision<L extends Label>(
  yTrue: Labels<L>,
  scores: MatrixInput,
  given?: TuneDecisionOptions,
  run?: Run,
): Promise<Tuned<L>> {
  const options = readOptions<TuneDecisionOptions>(NAME, { ...SCORE_OPTIONS, ...GOAL_OPTIONS }, given);
  checkGoal(NAME, options);
  const job = new Job(run);
  const sampleWeight = options.sampleWeight ?? job.run.sampleWeight;
  const { classes, codes, weights, scores: matrix } = readScored(NAME, yTrue, scores, { ...options, sampleWeight });
  if (matrix.cols < 2 || matrix.data.some((score) => score < 0 || score > 1 + 1e-6))
    throw new RarefitError(
      "INVALID_INPUT",
      `${NAME} needs a column of scores from 0 to 1 for each class, as predictScores() gives.`,
    );
  const counts = Int32Array.from(weightByCode(codes, classes.length, undefined));
  const plan = planFor(NAME, options, { classes, codes, counts });
  const evidence = { scores: { ...matrix, data: Float64Array.from(matrix.data) }, codes, weights };
  return {
    classes: classes as readonly L[],
    decision: await chooseDecision(evidence, classes, plan, job),
    calibration: { method: "held-out", ...(await fitCalibration(evidence, job)) },
    notes: job.notes,
  };
}

/** The rule that serves a goal best. "lowest-cost" works on probabilities, so its model must be calibrated. */
export async function chooseDecision(
  evidence: Evidence,
  classes: readonly Label[],
  plan: Plan,
  job: Job,
): Promise<Decision> {
  if (plan.kind === "costs") return { rule: "lowest-cost", costs: plan.costs };
  if (plan.kind === "factors")
    return { rule: "class-factors", factors: await stableFactors(evidence, plan.measure, job) };
  const positive = classes[plan.positive];
  const binary = classAgainstRest(evidence, plan.positive);
  if (!binary) {
    job.note(
      "NOTHING_TO_TUNE",
      `A threshold needs rows with weight both of ${show(positive)} and of another class, so the highest score decides.`,
    );
    return { rule: "highest-score" };
  }
  const threshold =
    plan.kind === "bound"
      ? boundedThreshold(binary, plan.bound, job)
      : await stableThreshold(binary, plan.measure, job);
  return { rule: "threshold", positive, threshold };
}
