import { RarefitError } from "../data/errors.ts";
import { encodeLabels, type Label } from "../data/labels.ts";
import { takeInput } from "../data/take.ts";
import type { Scores } from "../step/calibration.ts";
import type { Job } from "../step/job.ts";
import { type Answer, labelsOf, rowsOf } from "./ledger.ts";
import { LinearStudent } from "./linear-student.ts";
import type { Pool } from "./pool.ts";

/** What a model makes of every row of the pool. */
export interface Opinion {
  readonly classes: readonly Label[];
  readonly scores: Scores;
}

/** Fits a model to answers, and scores the pool. Undefined while they are too few. A sample `isOneOff` if no later call extends it. */
export type Student = (lessons: readonly Answer[], job: Job, isOneOff?: boolean) => Promise<Opinion | undefined>;

export function studentOf({ custom, matrix }: Pool): Student {
  const linear = new LinearStudent(matrix);
  return async (lessons, job, isOneOff = false) => {
    const [rows, y] = [rowsOf(lessons), labelsOf(lessons)];
    const labels = encodeLabels(y);
    const { classes } = labels;
    if (classes.length < 2) return undefined;
    if (!custom) return { classes, scores: await linear.scores(rows, labels, isOneOff, job) };
    try {
      const model = await custom.classifier.fit(takeInput(custom.X, custom.data, rows), y, {
        ...job.control,
        scoresOnly: true,
      });
      return { classes, scores: await model.predictScores(custom.X, job.control) };
    } catch (error) {
      if (!(error instanceof RarefitError && error.code === "TOO_FEW_ROWS")) throw error;
      job.note(
        "STILL_EXPLORING",
        "The classifier needed more answers at first, so rows were chosen without it until then.",
      );
      return undefined;
    }
  };
}
