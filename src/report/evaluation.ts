import { alignColumns } from "../data/align.ts";
import { counted } from "../data/errors.ts";
import type { Estimate } from "../metrics/score-intervals.ts";
import type { Evaluation, RowScores } from "../workflow/evaluation.ts";

/** A wider confusion matrix does not fit a terminal. */
const MOST_CLASSES = 12;

const cell = ({ value, low, high }: Estimate) =>
  Number.isNaN(value) ? "-" : `${value.toFixed(3)} (${low.toFixed(3)}-${high.toFixed(3)})`;

export function formatEvaluation(evaluation: Evaluation): string {
  const { rows, trainedRows, onNewRows } = evaluation;
  const trained =
    trainedRows === null
      ? "The model file does not record its training rows."
      : `The model was trained on ${trainedRows === rows ? "all" : trainedRows || "none"} of them.`;
  const parts = [`${counted(rows, "row")}. ${trained} In brackets: 95% intervals.`, ...tablesOf(evaluation)];
  if (onNewRows)
    parts.push(`On the ${counted(onNewRows.rows, "row")} that it was not trained on:`, ...tablesOf(onNewRows));
  return parts.join("\n\n");
}

function tablesOf({ metrics, perClass, confusion }: RowScores): string[] {
  const classLines = perClass.map(({ label, rows, precision, recall, f1, averagePrecision }) => [
    String(label),
    String(rows),
    ...[precision, recall, f1, averagePrecision].map(cell),
  ]);
  return [
    alignColumns([
      ["macro-F1", cell(metrics.macroF1)],
      ["balanced accuracy", cell(metrics.balancedAccuracy)],
      ["accuracy", cell(metrics.accuracy)],
    ]),
    alignColumns([["class", "rows", "precision", "recall", "F1", "avg. precision"], ...classLines]),
    alignColumns(confusionLines(confusion), confusion.classes.length > MOST_CLASSES ? 2 : 1),
  ];
}

function confusionLines({ classes, counts }: RowScores["confusion"]): string[][] {
  const names = classes.map(String);
  if (names.length <= MOST_CLASSES)
    return [["true \\ predicted", ...names], ...counts.map((row, code) => [names[code], ...row.map(String)])];
  const errors = counts
    .flatMap((row, truth) =>
      row.flatMap((count, guess) => (count > 0 && guess !== truth ? { truth, guess, count } : [])),
    )
    .toSorted((a, b) => b.count - a.count)
    .slice(0, MOST_CLASSES);
  return [
    ["true", "most often mistaken for", "rows"],
    ...errors.map(({ truth, guess, count }) => [names[truth], names[guess], String(count)]),
  ];
}
