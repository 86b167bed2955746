import { concatenate, indicesWhere, pick } from "../data/arrays.ts";
import { counted } from "../data/errors.ts";
import { meansNothing } from "../data/match-names.ts";
import { takeRows } from "../data/take.ts";
import type { Scores } from "../step/calibration.ts";
import type { Run } from "../step/job.ts";
import { answerer } from "../workflow/evaluate.ts";
import { type Answers, type Evaluation, scoreAnswers } from "../workflow/evaluation.ts";
import type { LoadedModel } from "../workflow/model-file/load.ts";
import type { NewRows } from "./new-rows.ts";

/** As `evaluate`, for the rows of a file. Those with no label are set aside. */
export async function evaluateRows(model: LoadedModel, rows: NewRows, run: Run): Promise<Evaluation> {
  const answer = answerer(model);
  const batches: (Answers & { labels: readonly string[] })[] = [];
  for await (const { X, labels, explain } of rows.batches)
    batches.push({ labels, ...(await answer(X, run).catch(explain)) });

  const labels = batches.flatMap((batch) => batch.labels);
  const classes = new Set(model.classes.map(String));
  const kept = indicesWhere(labels.length, (row) => classes.has(labels[row]) || !meansNothing(labels[row]));
  const data = concatenate([new Float64Array(0), ...batches.map(({ scores }) => scores.data)]);
  const scores: Scores = { kind: "dense", rows: labels.length, cols: model.classes.length, data };
  const evaluation = scoreAnswers(model.classes, pick(labels, kept), {
    scores: takeRows(scores, kept),
    predictions: pick(
      batches.flatMap(({ predictions }) => predictions),
      kept,
    ),
    isTrained:
      model.training && pick(concatenate([new Uint8Array(0), ...batches.map(({ isTrained }) => isTrained!)]), kept),
  });
  const message = `Set aside ${counted(labels.length - kept.length, "row")} with no label.`;
  const unlabelled = kept.length < labels.length ? [{ code: "UNLABELLED_ROWS", message }] : [];
  return { ...evaluation, notes: [...rows.getNotes(), ...unlabelled, ...evaluation.notes] };
}
