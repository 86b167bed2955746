// Decides which columns a model may learn from.
import { argMax } from "../data/arrays.ts";
import { buildColumn } from "../data/column.ts";
import { RarefitError, show, showAll } from "../data/errors.ts";
import { type Classes, rowsByCode } from "../data/labels.ts";
import { type Column, columnNamed, isNumeric, type Table } from "../data/table.ts";
import type { Job } from "../step/job.ts";
import * as option from "../step/option.ts";
import type { Schema } from "../step/read-options.ts";
import { type Giveaway, giveawayIn, ROWS_PER_VALUE, type Target } from "./giveaways.ts";
import { numbersRows, spanOfWholeNumbers } from "./row-numbers.ts";
import { groupsOf, type Keys, keysOf, presenceOf } from "./tally.ts";

export type LeftOutReason = "id" | "row-number" | "empty" | "constant" | "gives-label-away";

export interface ScreenOptions {
  /** The names of columns to use, whatever they look like. */
  readonly keep: readonly string[];
}

export const SCREEN_OPTIONS: Schema<ScreenOptions> = {
  keep: option.custom<readonly string[]>(
    [],
    "an array of column names",
    (value) => Array.isArray(value) && value.every((name) => typeof name === "string"),
  ),
};

export interface Screened {
  readonly X: Table;
  readonly leftOut: readonly { readonly name: string; readonly reason: LeftOutReason }[];
}

/** What speaks against a column. Without a `reason`, it is used all the same. */
export interface Objection {
  readonly reason?: LeftOutReason;
  readonly why: string;
  readonly giveaway?: Giveaway["kind"];
}

/** At most one table in this many has a column accused by chance. */
const ODDS = 100;
const MOST_CODES = 4096;
const DISTINCT_SHARE_OF_IDS = 0.95;
const FEWEST_IDS = 20;

/**
 * Leaves out ids, row numbers, columns that never vary and those that give the label away, with a note for each.
 * A kept id becomes a category.
 *
 * @example const { X, leftOut } = screenColumns(table, labels, { keep: [] }, job);
 */
export function screenColumns(table: Table, labels: Classes, options: ScreenOptions, job: Job): Screened {
  const objections = objectionsTo(table, labels, options);
  const leftOut = table.columns.flatMap(({ name }, col) => {
    const { reason, why } = objections[col] ?? {};
    if (reason) job.note(codeOf(reason), `Left out ${show(name)}: ${why}. To use it, name it in keep.`);
    else if (why) job.note("SUSPICIOUS_COLUMN", `Check that ${show(name)} is known before the label is: ${why}.`);
    return reason ? [{ name, reason }] : [];
  });
  const columns = table.columns.filter((_, col) => !objections[col]?.reason).map(asFeature);
  if (columns.length > 0) return { X: { ...table, columns }, leftOut };
  const found =
    leftOut.length === 0
      ? "the table has none"
      : `there are only ids, row numbers and columns that never vary: ${showAll(leftOut.map(({ name }) => name))}. To use one, name it in keep`;
  throw new RarefitError("INVALID_INPUT", `A model needs a column to learn from, but ${found}.`);
}

/** One entry for each column. */
export function objectionsTo(table: Table, labels: Classes, { keep }: ScreenOptions): (Objection | undefined)[] {
  const kept = new Set(keep.map((name) => columnNamed(table, name).name));
  const target = { ...labels, rowsByClass: rowsByCode(labels), odds: ODDS * table.columns.length };
  const found = table.columns.map((column) => objectionTo(column, target, table.columns.length === 1));
  const hasFlag = found.some((objection) => objection?.giveaway === "flag");
  const objections = found.map((objection, col): Objection | undefined => {
    if (kept.has(table.columns[col].name)) return undefined;
    const { giveaway } = objection ?? {};
    const isLeak = giveaway === "whole" || giveaway === "flag" || (giveaway === "part" && hasFlag);
    return isLeak ? { reason: "gives-label-away", why: objection!.why } : objection;
  });
  if (objections.every((objection) => objection?.reason)) {
    const last = objections.findIndex((objection) => objection!.reason === "gives-label-away");
    if (last >= 0) objections[last] = { why: objections[last]!.why };
  }
  return objections;
}

function objectionTo(column: Column, target: Target, isAlone: boolean): Objection | undefined {
  if (column.kind === "id") return { reason: "id", why: "it is an id" };
  const { rowsByClass, classes, counts, codes } = target;
  const span = isNumeric(column) && column.kind !== "date" ? spanOfWholeNumbers(column.values) : undefined;
  // Fractions, dates and texts can be the label under another name, but are no codes for finer classes.
  const most = Math.max(2 * classes.length, span ? Math.min(MOST_CODES, codes.length / ROWS_PER_VALUE) : 0);
  const tally = (keys?: Keys) => keys && { ...keys, groups: groupsOf(keys, rowsByClass) };
  const values = tally(keysOf(column, most, span));
  if (values?.groups.length === 1) {
    return values.groups[0].key === 0
      ? { reason: "empty", why: "it is empty" }
      : { reason: "constant", why: "it is the same in every row" };
  }
  if (!isAlone && span && numbersRows(column.values as Float64Array, span, rowsByClass[argMax(counts)]))
    return { reason: "row-number", why: "it only numbers the rows" };
  if (!isAlone && column.kind === "category") {
    if (values!.groups.length >= Math.max(FEWEST_IDS, DISTINCT_SHARE_OF_IDS * codes.length))
      return { reason: "id", why: "nearly every row has a value of its own, like an id" };
  }
  const giveaway = classes.length > 1 ? giveawayIn(column, target, values, tally(presenceOf(column))) : undefined;
  return giveaway && { why: giveaway.why, giveaway: giveaway.kind };
}

function codeOf(reason: LeftOutReason): string {
  if (reason === "gives-label-away") return "GIVEAWAY_LEFT_OUT";
  return reason === "id" || reason === "row-number" ? "IDS_LEFT_OUT" : "CONSTANT_LEFT_OUT";
}

function asFeature(column: Column): Column {
  return column.kind === "id" ? buildColumn(column.name, column.values, -1, "category") : column;
}
