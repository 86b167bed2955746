// Turns a strategy into a number of rows for each label.
import { argMax, argMin, sum } from "../data/arrays.ts";
import { counted, isRecord, RarefitError, show } from "../data/errors.ts";
import { valuesByClass } from "../data/labels.ts";
import { type Direction, samplingOptions, wholeRows } from "../resample/strategy.ts";
import * as option from "../step/option.ts";
import type { Schema } from "../step/read-options.ts";
import { type LabelSets, type NamesOption, namesOption } from "./label-sets.ts";

/**
 * How many rows each label should have. Targets are set from the input's counts.
 *
 * - "auto": labels grow or shrink to the mean count.
 * - "mean-ir": to the count at which a label's IRLbl (largest count / its count) equals their mean, as in Charte's work.
 * - A ratio above 0 and up to 1: labels grow to that share of the largest, or shrink to the smallest divided by it.
 * - `{ counts }` gives rows by label, and by "none" for those with no label.
 * - `{ percent }`, for over-samplers: labels whose IRLbl is above the mean gain that much of their count.
 */
export type MultiLabelStrategy =
  | "auto"
  | "mean-ir"
  | number
  | { readonly counts: Readonly<Record<string, number>> }
  | { readonly percent: number };

export interface MultiLabelOptions extends NamesOption {
  /** Default "auto". */
  readonly strategy: MultiLabelStrategy;
  /**
   * With "auto" (the default), rows with no label count as one more label if they outnumber the commonest. With
   * "ignore" they play no part in targets, and all stay.
   */
  readonly unlabelled: "auto" | "ignore";
  /** Default 0. */
  readonly seed: number;
}

export function multiLabelOptions(direction: Direction): Schema<MultiLabelOptions> {
  const { strategy: byClass, seed } = samplingOptions(direction);
  const choices = ["auto", "mean-ir"];
  const forms = `a ratio above 0 and up to 1, or { counts } of whole numbers from 1 by label`;
  return {
    strategy: {
      fallback: "auto",
      expected: `"auto", "mean-ir", ${direction === "over" ? "{ percent }, " : ""}${forms}`,
      accepts: (value) =>
        typeof value === "string"
          ? choices.includes(value)
          : byClass.accepts(value) && !(direction === "under" && isRecord(value) && "percent" in value),
      choices,
    },
    unlabelled: option.oneOf("auto", ["auto", "ignore"]),
    names: namesOption,
    seed,
  };
}

/** For each label and for `none`. A label that is to stay as it is has its own count, and none has 0 that had rows. */
export function labelTargets(
  name: string,
  sets: LabelSets,
  options: MultiLabelOptions,
  direction: Direction,
): number[] {
  const { strategy } = options;
  const wanted =
    typeof strategy === "object" && "counts" in strategy
      ? namedCounts(name, sets, strategy.counts, direction)
      : derivedCounts(sets, strategy, options.unlabelled, direction);
  return Array.from(sets.counts, (count, label) => {
    const target = Math.max(1, wholeRows(wanted[label] ?? count));
    return count === 0 ? 0 : direction === "over" ? Math.max(count, target) : Math.min(count, target);
  });
}

function derivedCounts(
  { counts, none }: LabelSets,
  strategy: Exclude<MultiLabelStrategy, { counts: unknown }>,
  unlabelled: MultiLabelOptions["unlabelled"],
  direction: Direction,
): number[] {
  const considered = unlabelled === "auto" && argMax(counts) === none ? counts : counts.subarray(0, none);
  const present = [...considered].filter((count) => count > 0);
  const [smallest, largest] = [present[argMin(present)], present[argMax(present)]];
  const meanImbalance = sum(present.map((count) => largest / count)) / present.length;
  const meanCount = sum(present) / present.length;
  return Array.from(considered, (count) => {
    if (strategy === "auto") return meanCount;
    if (strategy === "mean-ir") return largest / meanImbalance;
    if (typeof strategy === "number") return direction === "over" ? largest * strategy : smallest / strategy;
    return largest / count > meanImbalance ? count * (1 + strategy.percent / 100) : count;
  });
}

function namedCounts(
  name: string,
  { counts, names }: LabelSets,
  byName: Readonly<Record<string, number>>,
  direction: Direction,
): (number | undefined)[] {
  // A column that is called "none" takes that name from the rows with no label.
  const given = valuesByClass(byName, [...new Set(names)], `${name}: strategy.counts`);
  for (const [label, target] of given.entries()) {
    const count = counts[label];
    if (target === undefined || (count > 0 && (direction === "over" ? target >= count : target <= count))) continue;
    const rule = count === 0 ? "has none to start from" : `only ${direction === "over" ? "adds" : "removes"} rows`;
    throw new RarefitError(
      "INVALID_OPTION",
      `${name}: strategy.counts asks for ${counted(target, "row")} of label ${show(names[label])}, which has ${count}, but this sampler ${rule}. Leave that label out.`,
    );
  }
  return given;
}
