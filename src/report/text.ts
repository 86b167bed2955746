// Comparisons and training runs, for a terminal.
import { alignColumns, printable } from "../data/align.ts";
import { sum } from "../data/arrays.ts";
import { counted, showAll } from "../data/errors.ts";
import type { Metrics } from "../validate/evaluate.ts";
import type { Comparison, ComparisonResult } from "../workflow/comparison.ts";
import { METRIC_TITLES } from "../workflow/names.ts";
import type { Member, Training } from "../workflow/train.ts";

const COLUMNS: Partial<Record<keyof Metrics, string>> = {
  macroF1: "macro-F1",
  balancedAccuracy: "bal. acc.",
  precision: "precision",
  recall: "recall",
  averagePrecision: "avg. prec.",
  brierScore: "Brier",
};
const SPLITS = { stratified: "", group: " by group", time: " by time" };
const ABOUT_RARE = "Precision, recall and average precision are about the rare rows.";

const score = (value: number) => (Number.isFinite(value) ? value.toFixed(3) : "-");
const signed = (value: number) => (value >= 0 ? "+" : "") + score(value);

function headline({ classes, rareClasses }: Pick<Comparison, "classes" | "rareClasses">, more = ""): string {
  const rows = sum(classes.map((each) => each.rows));
  const rareRows = sum(classes.filter(({ label }) => rareClasses.includes(label)).map((each) => each.rows));
  return `${counted(rows, "row")}, ${counted(classes.length, "class", "classes")}${more}. Rare: ${printable(showAll(rareClasses))} (${((100 * rareRows) / rows).toFixed(1)}% of rows).`;
}

/** The chosen metric first. */
function shownMetrics(metric: keyof Metrics): { names: (keyof Metrics)[]; titles: string[] } {
  const names = [...new Set([metric, ...(Object.keys(COLUMNS) as (keyof Metrics)[])])];
  return { names, titles: names.map((name) => COLUMNS[name] ?? METRIC_TITLES[name]) };
}

export function formatComparison(comparison: Comparison): string {
  const { folds, repeats, split, metric, results } = comparison;
  const { names, titles } = shownMetrics(metric);
  const line = ({ model, remedy, metrics, gain, seconds }: ComparisonResult) => [
    model,
    remedy,
    ...names
      .map((name) => score(metrics[name]))
      .toSpliced(1, 0, gain ? `${signed(gain.mean)} ± ${score(gain.high - gain.mean)}` : ""),
    seconds.toFixed(2),
  ];
  return [
    headline(comparison, `, ${folds} folds${SPLITS[split]}${repeats > 1 ? `, ${repeats} times` : ""}`),
    "",
    alignColumns([["model", "remedy", ...titles.toSpliced(1, 0, "gain"), "seconds"], ...results.map(line)], 2),
    "",
    `Gain is in ${METRIC_TITLES[metric]}, over the same model with no remedy. ${ABOUT_RARE}`,
  ].join("\n");
}

export function formatTraining(training: Omit<Training, "model" | "notes">): string {
  const {
    members,
    candidates,
    metric,
    metrics,
    split,
    score: { mean, low, high },
  } = training;
  const { names, titles } = shownMetrics(metric);
  const line = (member: Member) => [
    `${Math.round(100 * member.weight)}%`,
    member.model,
    member.remedy,
    settingsOf(member),
  ];
  return [
    headline(training),
    "",
    `Of ${counted(candidates, "candidate")}, it chose:`,
    alignColumns([["share", "model", "remedy", "settings"], ...members.map(line)], 4),
    "",
    `On new rows${split === "time" ? " from a later time" : split === "group" ? " of other groups" : ""}, expect its ${METRIC_TITLES[metric]} to be ${score(mean)} (95% interval: ${score(Math.max(0, low))} to ${score(metric === "logLoss" ? high : Math.min(1, high))}).`,
    alignColumns([titles, names.map((name) => score(metrics[name]))], 0),
    ABOUT_RARE,
  ].join("\n");
}

function settingsOf({ options = {}, text = [] }: Member): string {
  const terms = text.map(({ analyzer, ngramRange }) =>
    ngramRange ? `${analyzer ? "character" : "word"} ${ngramRange.join("-")}-grams` : "words",
  );
  return [...terms, ...Object.entries(options).map(([name, value]) => `${name} ${String(value)}`)].join(", ");
}
