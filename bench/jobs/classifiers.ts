import assert from "node:assert/strict";
import { averagePrecision, type Classifier, type Matrix, type Model } from "rarefit";
import { passToKernel } from "../bare.ts";
import { contest, type Group, type Job } from "../job.ts";
import { type Task, TASKS } from "../learnable.ts";

export interface Pairing {
  /** A function of bench/peers/classifier_jobs.py's PEERS. */
  readonly peer: string;
  /** Given to both sides. */
  readonly settings?: (isLarge: boolean) => Record<string, number>;
  readonly make: (settings: object) => Classifier<Matrix>;
  readonly takes?: (name: string) => boolean;
}

/** A single split differs by chance more than cross-validation does, so this only catches work that was left undone. */
const AVERAGE_PRECISION_SLACK = 0.05;

async function checkRanking(model: Model<Matrix>, { X, y }: Task["test"], theirs: number): Promise<void> {
  const ours = averagePrecision(y, await model.predictScores(X), { classes: model.classes });
  assert.ok(ours >= theirs - AVERAGE_PRECISION_SLACK, `average precision is ${ours}, and the peer's ${theirs}`);
}

/** Times fitting and predicting apart, on every task. */
export function classifierGroup(name: string, eachGoal: number, pairing: Pairing): Group {
  const jobs = TASKS.filter((task) => pairing.takes?.(task.name) ?? true).flatMap(
    ({ name: title, isLarge = false, make }) =>
      (["fit", "predict"] as const).map((step): Job => ({
        name: `${title}: ${step}`,
        async prepare() {
          const { train, test } = await make();
          const settings = pairing.settings?.(isLarge) ?? {};
          const fit = () => pairing.make(settings).fit(train.X, train.y, { scoresOnly: true });
          const fitted = step === "predict" ? await fit() : undefined;
          return contest({
            peer: `classifier_${step}`,
            inputs: { name: pairing.peer, settings, train, test },
            run: fitted ? () => fitted.predictScores(test.X).then(() => fitted) : fit,
            bare: () => passToKernel(fitted ? test.X : train.X),
            check: (model, [theirs]) => checkRanking(model, test, theirs),
          });
        },
      })),
  );
  return { name, eachGoal, jobs };
}
