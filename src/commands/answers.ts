// What a model says about rows, as plain data.
import { listOf } from "../data/arrays.ts";
import type { Input } from "../data/input.ts";
import type { Label } from "../data/labels.ts";
import { toText } from "../io/batch/cell.ts";
import { type Dictionary, mapCells, toVector } from "../io/batch/vector.ts";
import { assemblePerLabelModel, type PerLabelModel } from "../multilabel/per-label-model.ts";
import { applyCalibration } from "../step/calibration.ts";
import type { Model } from "../step/classifier.ts";
import { decide } from "../step/decision.ts";
import type { Run } from "../step/job.ts";
import type { Batch } from "./new-rows.ts";

export interface Answer {
  /** As strings. A row's several labels are joined by "|". */
  readonly predictions: Dictionary;
  /** Row by row, one for each class. */
  readonly probabilities: ArrayLike<number>;
}

export type Answered = Pick<Batch, "rows"> & { readonly answer: Answer };

/** Answers all batches, in order. */
export type AnswerAll = (batches: AsyncIterable<Batch>) => AsyncIterable<Answered>;

export function getClassNames(model: Model | PerLabelModel): string[] {
  return "classes" in model ? model.classes.map(String) : model.state.names.map(String);
}

/** Reads up to `getMaxPendingCount()` batches ahead. Answers and errors still come in the order of the file. */
export async function* answerAhead(
  batches: AsyncIterable<Batch>,
  answer: (batch: Batch) => Promise<Answer>,
  getMaxPendingCount: () => number,
): AsyncGenerator<Answered> {
  const pending: Promise<Answered>[] = [];
  const takeFirst = () =>
    pending.shift()!.catch((error: unknown) => {
      pending.length = 0;
      throw error;
    });
  try {
    for await (const batch of batches) {
      const answered = answer(batch).then((result) => ({ rows: batch.rows, answer: result }), batch.explain);
      // It is awaited in its turn, unless an earlier one fails.
      answered.catch(() => undefined);
      pending.push(answered);
      while (pending.length > getMaxPendingCount()) yield await takeFirst();
    }
  } catch (readError) {
    while (pending.length > 0) yield await takeFirst();
    throw readError;
  }
  while (pending.length > 0) yield await takeFirst();
}

export function answerHere(model: Model | PerLabelModel, run: Run): AnswerAll {
  const answer = answererOf(model);
  return (batches) =>
    answerAhead(
      batches,
      ({ X }) => answer(X, run),
      () => 0,
    );
}

/** Each distinct label is converted, and sent between threads, once. */
const toDictionary = (labels: readonly Label[]) => mapCells(toVector(labels), toText).readCells();

export function answererOf(model: Model | PerLabelModel): (X: Input, run: Run) => Promise<Answer> {
  if ("classes" in model) {
    return async (X, run) => {
      const scores = await model.predictScores(X, run);
      return {
        predictions: toDictionary(decide(scores, model)),
        probabilities: applyCalibration(scores, model.calibration).data,
      };
    };
  }
  const names = getClassNames(model);
  const flagging = assemblePerLabelModel({
    ...model,
    state: { ...model.state, blank: [listOf(names.length, () => 0)] },
  });
  return async (X, run) => ({
    probabilities: (await model.predictProba(X, run)).data,
    predictions: toDictionary(
      (await flagging.predict(X, run)).map((flags) => names.filter((_, label) => flags[label]).join("|")),
    ),
  });
}
