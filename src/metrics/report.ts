import { alignColumns } from "../data/align.ts";
import type { Label, Labels } from "../data/labels.ts";
import { readOptions } from "../step/read-options.ts";
import { type Averager, averager, fScoreOf, outcomesOf, precisionOf, recallOf, specificityOf } from "./by-class.ts";
import { tally, WEIGHT_OPTIONS, type WeightOptions } from "./confusion.ts";
import { accuracyOf, balancedAccuracyOf } from "./overall.ts";

export interface ReportRow {
  readonly precision: number;
  readonly recall: number;
  readonly specificity: number;
  readonly f1: number;
  /** The number of true rows, or their weight. */
  readonly support: number;
}

export interface ClassificationReport<L extends Label = Label> {
  readonly perClass: readonly (ReportRow & { readonly label: L })[];
  readonly macro: ReportRow;
  readonly weighted: ReportRow;
  readonly accuracy: number;
  readonly balancedAccuracy: number;
  /** The report as a table. */
  toString(): string;
}

const RATES = ["precision", "recall", "specificity", "f1"] as const;

/**
 * Precision, recall, specificity and F1 of each class, with their averages. `String(report)` is a table.
 *
 * @example console.log(String(classificationReport(test.y, await model.predict(test.X))));
 */
export function classificationReport<L extends Label>(
  yTrue: Labels<L>,
  yPred: Labels<L>,
  options?: WeightOptions,
): ClassificationReport<L> {
  const name = "classificationReport";
  const counts = tally(name, yTrue, yPred, readOptions(name, WEIGHT_OPTIONS, options).sampleWeight);
  const report: ClassificationReport<L> = {
    perClass: counts.classes.map((label, place) => ({
      label,
      ...rowOf((rate) => rate(outcomesOf(counts, place)), counts.support[place]),
    })),
    macro: rowOf(averager(name, counts, { average: "macro" }), counts.total),
    weighted: rowOf(averager(name, counts, { average: "weighted" }), counts.total),
    accuracy: accuracyOf(counts),
    balancedAccuracy: balancedAccuracyOf(counts),
  };
  // Not enumerable, so that the report can be cloned and compared as plain data.
  return Object.defineProperty(report, "toString", { value: () => format(report) });
}

function rowOf(over: Averager, support: number): ReportRow {
  return {
    precision: over(precisionOf),
    recall: over(recallOf),
    specificity: over(specificityOf),
    f1: over(fScoreOf),
    support,
  };
}

function format({ perClass, macro, weighted, accuracy, balancedAccuracy }: ClassificationReport): string {
  const cells = (title: string, row: ReportRow) => [
    title,
    ...RATES.map((rate) => row[rate].toFixed(3)),
    String(Number(row.support.toFixed(2))),
  ];
  const lines = [
    ["", ...RATES, "support"],
    ...perClass.map((row) => cells(String(row.label), row)),
    [],
    cells("macro average", macro),
    cells("weighted average", weighted),
    [],
    ["accuracy", accuracy.toFixed(3)],
    ["balanced accuracy", balancedAccuracy.toFixed(3)],
  ];
  return alignColumns(lines);
}
