import type { Evidence } from "../classify/evidence.ts";
import { listOf, pick } from "../data/arrays.ts";
import { show } from "../data/errors.ts";
import { countRows, type Input } from "../data/input.ts";
import type { Classes, Label } from "../data/labels.ts";
import { zeros } from "../data/matrix.ts";
import { takeRows } from "../data/take.ts";
import { type Fold, testedIn } from "../split/splits.ts";
import { type Dataset, scatterScores } from "../split/subset.ts";
import { applyCalibration, type Calibration, type Scores } from "../step/calibration.ts";
import type { Classifier } from "../step/classifier.ts";
import { decide, type Decider } from "../step/decision.ts";
import { Job, type Note } from "../step/job.ts";
import { evaluate, meanOfDefined, type Metrics, type Predictions } from "./evaluate.ts";

export interface Scorecard {
  /**
   * Of all rows' predictions together, which stays defined when a fold has no rare row. ROC AUC and average precision
   * are means over the folds instead, since different models' scores do not rank against each other.
   */
  readonly metrics: Metrics;
  readonly perFold: readonly Metrics[];
}

/** Each fold draws its own random numbers. */
export function jobInFold({ control }: Job, fold: number, notes: Note[] = []): Job {
  return new Job({ ...control, fold: `${control.fold ?? ""}f${fold}` }, notes);
}

export function hasOneClass({ y }: Dataset): boolean {
  for (let row = 1; row < y.length; row++) if (y[row] !== y[0]) return false;
  return true;
}

/** What a classifier that is fitted to `training` says about `testX`. */
export async function scoreFold<In extends Input, L extends Label>(
  classifier: Classifier<In>,
  training: Dataset<L>,
  testX: Input,
  job: Job,
): Promise<{ scores: Scores; decider: Decider<L> }> {
  const { X, y, sampleWeight, groups } = training;
  if (hasOneClass(training)) {
    job.note("FOLD_WITH_ONE_CLASS", `A fold had only ${show(y[0])} to train on, and predicts that for all its rows.`);
    const scores = zeros(countRows(testX), 1);
    scores.data.fill(1);
    return {
      scores,
      decider: { classes: [y[0]], decision: { rule: "highest-score" }, calibration: { method: "none" } },
    };
  }
  const { classes, decision, calibration, notes, predictScores } = await classifier.fit(X as In, y, {
    ...job.control,
    sampleWeight,
    weightsAreScaled: true,
    groups,
  });
  job.adopt(notes);
  return { scores: await predictScores(testX as In, job.control), decider: { classes, decision, calibration } };
}

/** Collects, fold by fold, what one classifier says about rows that it did not train on. */
export class OutOfFold<L extends Label> {
  readonly said: Predictions<L> & { predictions: L[] };
  /** To fit and predict, in all folds. */
  seconds = 0;
  readonly #labels: Classes<L>;

  constructor(labels: Classes<L>) {
    const { classes, codes } = labels;
    this.#labels = labels;
    this.said = {
      predictions: listOf(codes.length, () => classes[0]),
      scores: zeros(codes.length, classes.length),
      probabilities: zeros(codes.length, classes.length),
    };
  }

  async addFold<In extends Input>(
    classifier: Classifier<In>,
    training: Dataset<L>,
    testX: Input,
    { test }: Fold,
    fold: number,
    job: Job,
  ): Promise<void> {
    const { scores, decider } = await scoreFold(classifier, training, testX, jobInFold(job, fold, job.notes));
    this.record(test, scores, decider);
  }

  evidenceOn(rows: Int32Array, weights: Float64Array | undefined): Evidence {
    return {
      scores: takeRows(this.said.scores, rows),
      codes: pick(this.#labels.codes, rows),
      weights: weights && pick(weights, rows),
    };
  }

  /** Makes some rows' probabilities anew from their scores. */
  calibrate(rows: Int32Array, map: Omit<Calibration, "method">): void {
    const { classes } = this.#labels;
    scatterScores(
      this.said.probabilities,
      classes,
      rows,
      applyCalibration(takeRows(this.said.scores, rows), map),
      classes,
    );
  }

  score(folds: readonly Fold[], weights: Float64Array | undefined, rare: readonly Label[]): Scorecard {
    const scoreRows = (rows: Int32Array) => evaluate(this.said, this.#labels, weights, rare, rows);
    const perFold = folds.map(({ test }) => scoreRows(test));
    const [averagePrecision, rocAuc] = (["averagePrecision", "rocAuc"] as const).map((name) =>
      meanOfDefined(perFold.map((metrics) => metrics[name])),
    );
    return { metrics: { ...scoreRows(testedIn(folds)), averagePrecision, rocAuc }, perFold };
  }

  record(rows: Int32Array, scores: Scores, model: Decider<L>): void {
    const probabilities = applyCalibration(scores, model.calibration);
    scatterScores(this.said.scores, this.#labels.classes, rows, scores, model.classes);
    scatterScores(this.said.probabilities, this.#labels.classes, rows, probabilities, model.classes);
    for (const [place, label] of decide(scores, model).entries()) this.said.predictions[rows[place]] = label;
  }
}
