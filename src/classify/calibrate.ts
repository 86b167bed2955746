import { flagsAt, indicesWhere, pick } from "../data/arrays.ts";
import { encodeLabels, type Label, positionsIn } from "../data/labels.ts";
import { zeros } from "../data/matrix.ts";
import { readWeights } from "../data/weights.ts";
import { stratifiedKFold } from "../split/splits.ts";
import { type Dataset, scatterScores, splitInsideFit, subsetsOf } from "../split/subset.ts";
import { applyCalibration, type Calibration, type Scores } from "../step/calibration.ts";
import type { Model } from "../step/classifier.ts";
import type { Job } from "../step/job.ts";
import type { Evidence } from "./evidence.ts";
import { fitCalibration, tempered } from "./fit-calibration.ts";
import { followShift, type Shift } from "./follow-shift.ts";
import { fitCurves } from "./isotonic.ts";

export type Scorer = Pick<Model, "classes" | "predictScores">;
type FitFold = (training: Dataset, fold: number, testIndices: Int32Array) => Promise<Scorer>;

export interface FoldSettings {
  readonly seed: number;
  /** Default 3. */
  readonly folds?: number;
  /** Default "sigmoid". */
  readonly method?: "sigmoid" | "isotonic";
}

export interface FoldLessons {
  /** The scores of models that did not train on the rows. */
  readonly evidence: Evidence;
  /** The map for the scores of the model of all rows. */
  readonly calibration: Calibration;
}

/** Learns the map from scores to probabilities on rows that the scoring model did not train on. */
export async function calibrateOutOfFold(
  data: Dataset,
  fit: FitFold,
  fitted: Scorer,
  seed: number,
  job: Job,
): Promise<Calibration> {
  return (await learnOutOfFold(data, fit, fitted, { seed }, job)).calibration;
}

/** As `calibrateOutOfFold`, for a caller that has more to learn from the same scores. */
export async function learnOutOfFold(
  data: Dataset,
  fit: FitFold,
  fitted: Scorer,
  settings: FoldSettings,
  job: Job,
): Promise<FoldLessons> {
  const { scores, shift, isComplete } = await scoreOutOfFold(data, fit, fitted, settings, job);
  if (!isComplete)
    job.note(
      "CALIBRATION_ROUGH",
      "Some class has too few rows or groups to be left out of training, so its probabilities are rough.",
    );
  const evidence = evidenceOf(scores, data, fitted.classes);
  const map =
    !isComplete && scores.cols === 2
      ? await fitCalibration(evidence, job, 1)
      : await tempered(await fitCalibration(evidence, job), evidence, shift.ofAll, job);
  const bend = settings.method === "isotonic" && {
    curves: fitCurves({ ...evidence, scores: applyCalibration(scores, map) }),
  };
  const moved = await followShift(map, shift, evidence.weights, job);
  return { evidence, calibration: { method: "out-of-fold", ...moved, ...bend } };
}

async function scoreOutOfFold(
  data: Dataset,
  fit: FitFold,
  fitted: Scorer,
  { folds: count = 3, seed }: FoldSettings,
  job: Job,
): Promise<{ scores: Scores; shift: Shift; isComplete: boolean }> {
  const { classes, codes } = encodeLabels(data.y);
  const subset = subsetsOf(data);
  const groupCount = data.groups ? encodeLabels(data.groups, "groups").classes.length : codes.length;
  const folds =
    groupCount < 2
      ? []
      : splitInsideFit(data, (groups) =>
          stratifiedKFold(data.X, data.y, { folds: Math.min(count, groupCount), groups, seed }),
        ).indices;

  // Rows that cannot be left out still count towards their class's share, with the final model's scores.
  const ofAll = await fitted.predictScores(data.X, job.control);
  const [scores, ofFolds] = [zeros(codes.length, classes.length), zeros(codes.length, classes.length)];
  for (const { data: copy } of [scores, ofFolds]) copy.set(ofAll.data);
  const testedIn = new Int32Array(codes.length).fill(-1);

  for (const [fold, { train, test }] of folds.entries()) {
    // A class that lies wholly in this fold's test rows is trained on instead: every model must know every class.
    const trained = new Set(pick(codes, train));
    const tested = test.filter((row) => trained.has(codes[row]));
    if (tested.length === 0) continue;
    for (const row of tested) testedIn[row] = fold;
    // `train` may lack rows outside `test`: the copies of test rows in other groups.
    const isTrain = flagsAt(codes.length, train);
    const trainingRows = indicesWhere(codes.length, (row) => isTrain[row] === 1 || !trained.has(codes[row]));
    const model = await fit(subset(trainingRows), fold, tested);
    const score = async (into: Scores, rows: Int32Array) =>
      scatterScores(into, classes, rows, await model.predictScores(subset(rows).X, job.control), model.classes);
    await score(scores, tested);
    await score(ofFolds, folds[(fold + 1) % folds.length].test);
  }
  return { scores, shift: { ofFolds, ofAll }, isComplete: !testedIn.includes(-1) };
}

export async function calibrateOnHeldOut(heldOut: Dataset, fitted: Scorer, job: Job): Promise<Calibration> {
  const scores = await fitted.predictScores(heldOut.X, job.control);
  return { method: "held-out", ...(await fitCalibration(evidenceOf(scores, heldOut, fitted.classes), job)) };
}

function evidenceOf(scores: Scores, { y, sampleWeight }: Dataset, classes: readonly Label[]): Evidence {
  return { scores, codes: positionsIn(classes, Array.from(y)), weights: readWeights(sampleWeight, y.length) };
}
