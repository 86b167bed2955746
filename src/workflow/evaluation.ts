// Scores what a model said about labelled rows. Asking the model is left to the caller, who may do it in batches.
import { indicesWhere, listOf, pick, range, sum } from "../data/arrays.ts";
import { counted, RarefitError, show, showAll } from "../data/errors.ts";
import { encodeLabels, type Label, type Labels, positionsIn } from "../data/labels.ts";
import { nameMatcher } from "../data/match-names.ts";
import { averagePrecision, rocAuc } from "../metrics/ranking.ts";
import { type Estimate, f1Correlation, f1Of, meanOf, shareOf } from "../metrics/score-intervals.ts";
import type { Scores } from "../step/calibration.ts";
import type { Note } from "../step/job.ts";

export interface ClassScores {
  readonly label: Label;
  readonly rows: number;
  readonly precision: Estimate;
  readonly recall: Estimate;
  readonly f1: Estimate;
  readonly averagePrecision: Estimate;
  readonly rocAuc: Estimate;
}

export interface RowScores {
  readonly rows: number;
  readonly metrics: Readonly<Record<"macroF1" | "balancedAccuracy" | "accuracy", Estimate>>;
  readonly perClass: readonly ClassScores[];
  /** `counts[truth][prediction]`. The model's classes come first. */
  readonly confusion: { readonly classes: readonly Label[]; readonly counts: number[][] };
}

export interface Evaluation extends RowScores {
  /** Classes that the model never saw. Their rows count as errors. */
  readonly unseenClasses: readonly Label[];
  /** How many rows equal a training row; null if the model has no record of those. */
  readonly trainedRows: number | null;
  /** The scores on the other rows, if there are both kinds. */
  readonly onNewRows?: RowScores;
  readonly notes: readonly Note[];
}

export interface Answers {
  readonly predictions: readonly Label[];
  readonly scores: Scores;
  /** 1 for each row that the model was trained on. */
  readonly isTrained?: Uint8Array;
}

const MOST_UNSEEN_CLASSES = 1000;

export function scoreAnswers(known: readonly Label[], y: Labels, answers: Answers): Evaluation {
  if (y.length === 0) throw new RarefitError("TOO_FEW_ROWS", "There is no row with a label to evaluate the model on.");
  const { classes, truth, notes } = matchLabels(known, y);
  const guesses = positionsIn(known, answers.predictions);
  const scoresOn = (rows: Int32Array) => scoreRows(classes, truth, guesses, answers.scores, rows);
  const { isTrained } = answers;
  const fresh = indicesWhere(y.length, (row) => !isTrained?.[row]);
  const trainedRows = isTrained ? y.length - fresh.length : null;
  if (trainedRows) {
    const advice = fresh.length > 0 ? "Go by the scores on the others." : "Evaluate it on other rows.";
    const message = `The model was trained on ${trainedRows} of these ${counted(y.length, "row")}, or on their equals, which flatters its scores. ${advice}`;
    notes.push({ code: "TRAINING_ROWS", message });
  }
  return {
    ...scoresOn(range(y.length)),
    unseenClasses: classes.slice(known.length),
    trainedRows,
    ...(trainedRows && fresh.length > 0 && { onNewRows: scoresOn(fresh) }),
    notes,
  };
}

function matchLabels(known: readonly Label[], y: Labels): { classes: Label[]; truth: Int32Array; notes: Note[] } {
  const { classes: given, codes } = encodeLabels(y);
  const places = given.map(nameMatcher(known));
  const unseen = given.filter((_, code) => places[code] < 0);
  if (unseen.length === given.length || unseen.length > MOST_UNSEEN_CLASSES) {
    throw new RarefitError(
      "INVALID_LABELS",
      `The labels are ${showAll(given)}, but the model's classes are ${showAll(known)}. Is it the right column, and the right model?`,
    );
  }
  const notes = given.flatMap((label, code): Note[] =>
    places[code] < 0 || String(label) === String(known[places[code]])
      ? []
      : [{ code: "LABELS_MERGED", message: `The label ${show(label)} was read as ${show(known[places[code]])}.` }],
  );
  if (unseen.length > 0) {
    const message = `The model never saw ${showAll(unseen)}, so all such rows count as errors.`;
    notes.push({ code: "UNSEEN_CLASSES", message });
  }
  const truth = codes.map((code) => (places[code] < 0 ? known.length + unseen.indexOf(given[code]) : places[code]));
  return { classes: [...known, ...unseen], truth, notes };
}

function scoreRows(
  classes: readonly Label[],
  truth: Int32Array,
  guesses: Int32Array,
  { cols, data }: Scores,
  rows: Int32Array,
): RowScores {
  const counts = classes.map(() => listOf(classes.length, () => 0));
  for (const row of rows) counts[truth[row]][guesses[row]]++;
  const perClass = classes.map((label, code): ClassScores => {
    const [hits, support, predicted] = [counts[code][code], sum(counts[code]), sum(counts.map((row) => row[code]))];
    const isRanked = code < cols && support > 0 && support < rows.length;
    const isOfClass = pick(truth, rows).map((actual) => Number(actual === code));
    const scores = new Float64Array(rows).map((row) => data[row * cols + code]);
    const ranking = (metric: typeof rocAuc, trials: number) =>
      isRanked ? shareOf(metric(isOfClass, scores), trials) : shareOf(NaN, 0);
    return {
      label,
      rows: support,
      precision: shareOf(hits / predicted, predicted),
      recall: shareOf(hits / support, support),
      f1: f1Of(hits, support + predicted - 2 * hits),
      // Each is a mean over the class's rows of a number from 0 to 1, and so varies about as a share does, at most.
      averagePrecision: ranking(averagePrecision, support),
      rocAuc: ranking(rocAuc, Math.min(support, rows.length - support)),
    };
  });
  const ofAll = (score: "f1" | "recall") => perClass.map((each) => each[score]);
  const metrics = {
    macroF1: meanOf(ofAll("f1"), f1Correlation(counts)),
    balancedAccuracy: meanOf(ofAll("recall")),
    accuracy: shareOf(sum(counts.map((row, code) => row[code])) / rows.length, rows.length),
  };
  return { rows: rows.length, metrics, perClass, confusion: { classes, counts } };
}
