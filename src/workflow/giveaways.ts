// Finds the ways in which a column can hold the answer.
import { argMax, argMin, pick, sum } from "../data/arrays.ts";
import { counted, show } from "../data/errors.ts";
import type { Classes } from "../data/labels.ts";
import { cellOf, type Column, isNumeric } from "../data/table.ts";
import { spreadRows } from "../data/take.ts";
import { beatsChance, type Group, groupsOf, type Keys } from "./tally.ts";

/** The labels, as every column is held against them. */
export interface Target extends Classes {
  readonly rowsByClass: readonly Int32Array[];
  /** A finding must be rarer by chance than once in this many columns. */
  readonly odds: number;
}

export interface Tally extends Keys {
  readonly groups: readonly Group[];
}

export interface Giveaway {
  /** A "part" marks few rows of a class: it gives the label away only beside a "flag", which marks many. */
  readonly kind: "whole" | "flag" | "part" | "doubt";
  /** A clause about the column, such as "it is a copy of the label". */
  readonly why: string;
}

/** Errors as a share of those that always guessing the largest class makes. */
const [EXACT_ERRORS, LEAK_ERRORS, SUSPICIOUS_ERRORS] = [0.02, 0.1, 0.2];
/** The fraction of a column's filled cells that may be of other classes, if those cells cover half of one class. */
const MAX_FILLED_EXCEPTIONS = 0.05;
const ALWAYS = 0.995;
const MUCH_OF_A_CLASS = 1 / 3;
const NEARLY_ALL = 0.9;
/** An honest predictor is often right fewer times in a row than this. */
const FEWEST_FLAGGED = 20;
const DOMINANT_SHARE = 0.6;
export const ROWS_PER_VALUE = 4;

/** `values` is missing for a column with too many, and `presence` for one without empty cells. */
export function giveawayIn(column: Column, target: Target, values?: Tally, presence?: Tally): Giveaway | undefined {
  const findings = [
    values && determines(column, values, target),
    values && flags(values, target, ({ row }) => (cellOf(column, row) === null ? "empty" : show(cellOf(column, row)))),
    presence && filledForOneClass(presence, target),
    presence && flags(presence, target, ({ key }) => (key === 0 ? "empty" : "filled")),
    presence && findNearLeak(presence, target, ({ key }) => (key === 0 ? "empty" : "filled")),
    presence && findNearlyExclusiveFill(presence, target),
    isNumeric(column) ? findPlaceholderLeak(column.values, target) : undefined,
    isNumeric(column) ? separates(column.values, target) : undefined,
  ].filter((finding) => finding !== undefined);
  return findings.find(({ kind }) => kind === "whole" || kind === "flag") ?? findings[0];
}

function determines(column: Column, tally: Tally, target: Target): Giveaway | undefined {
  const { groups, keys } = tally;
  const isCopy = groups.length <= target.classes.length;
  if (!isCopy && groups.length * ROWS_PER_VALUE > keys.length) return undefined;
  // A value that occurs once is right about its own row, and says nothing of any other.
  const largest = argMax(target.counts);
  const lone = groups.filter(({ rows }) => rows === 1);
  const others = keys.length - target.counts[largest];
  const tested = others - lone.filter(({ code }) => code !== largest).length;
  const errors = sum(groups.map(({ rows, agreeing }) => rows - agreeing));
  if (2 * tested < others || errors > SUSPICIOUS_ERRORS * tested) return undefined;
  const isMeasure = !isCopy && isNumeric(column) && !isCode(column.values, groups, target);
  if (isMeasure && errors > 0) return undefined;
  if (!beatsChance(tally, target.rowsByClass, target.odds)) return undefined;
  if (errors > EXACT_ERRORS * tested) {
    const why = `it alone tells the class of all but ${counted(errors, "row")}`;
    return { kind: errors > LEAK_ERRORS * tested ? "doubt" : isCopy ? "flag" : "whole", why };
  }
  if (isCopy) return { kind: "whole", why: "it is a copy of the label, or a renaming" };
  return {
    kind: isMeasure ? "doubt" : "whole",
    why: `each of its ${counted(groups.length, "value")} belongs to one class`,
  };
}

/** Along a measure, each class takes up a stretch or two. Along codes, classes alternate. */
function isCode(values: Float64Array, groups: readonly Group[], { classes }: Target): boolean {
  const sorted = groups.filter(({ key }) => key > 0).toSorted((a, b) => values[a.row] - values[b.row]);
  const changes = sorted.filter(({ code }, place) => place > 0 && code !== sorted[place - 1].code).length;
  return changes >= Math.max(2 * classes.length, sorted.length / 10);
}

function flags(tally: Tally, target: Target, describe: (group: Group) => string): Giveaway | undefined {
  if (tally.groups.filter(({ key }) => key > 0).length > 2) return undefined;
  const findings = tally.groups.flatMap((group) => {
    const kind = isOneClass(group, target) ? kindOfFlag(group, target) : undefined;
    if (!kind) return [];
    const share = Math.round((100 * group.agreeing) / target.counts[group.code]);
    const why = `where it is ${describe(group)}, the class is ${group.agreeing < group.rows ? "nearly " : ""}always ${show(target.classes[group.code])} (${share}% of that class)`;
    return [{ kind, why }];
  });
  if (findings.length === 0 || !beatsChance(tally, target.rowsByClass, target.odds)) return undefined;
  return findings.find(({ kind }) => kind === "flag") ?? findings[0];
}

/** Exceptions must be few among the other classes too, or any rows would pass where one class has nearly all. */
function isOneClass({ rows, agreeing, code }: Group, { codes, counts }: Target): boolean {
  return rows - agreeing <= (1 - ALWAYS) * Math.min(rows, codes.length - counts[code]);
}

function kindOfFlag({ code, agreeing }: Group, { counts, codes }: Target): Giveaway["kind"] | undefined {
  const covered = agreeing / counts[code];
  if (counts[code] > DOMINANT_SHARE * codes.length) {
    // Honest columns often rule a rare class out: no card, no card fraud.
    if (counts[code] - agreeing <= (1 - NEARLY_ALL) * (codes.length - counts[code])) return "flag";
    return covered >= 1 - MUCH_OF_A_CLASS ? "doubt" : undefined;
  }
  return covered >= (agreeing >= FEWEST_FLAGGED ? MUCH_OF_A_CLASS : NEARLY_ALL) ? "flag" : "part";
}

function filledForOneClass(presence: Tally, target: Target): Giveaway | undefined {
  const { classes, rowsByClass, odds } = target;
  const filled = presence.groups.find(({ key }) => key === 1);
  if (!filled || !isOneClass(filled, target) || !beatsChance(presence, rowsByClass, odds)) return undefined;
  return { kind: "whole", why: `it is filled only for the class ${show(classes[filled.code])}` };
}

/** Finds a state of a two-state column that coincides with one class, but for a few rows on either side. */
function findNearLeak(tally: Tally, target: Target, describe: (group: Group) => string): Giveaway | undefined {
  const { classes, codes, counts, rowsByClass, odds } = target;
  const [best] = tally.groups
    .map((group) => {
      const classSize = counts[group.code];
      const errorCount = group.rows + classSize - 2 * group.agreeing;
      return { group, errorRate: errorCount / Math.min(classSize, codes.length - classSize) };
    })
    .toSorted((a, b) => a.errorRate - b.errorRate || a.group.rows - b.group.rows);
  if (best.errorRate > SUSPICIOUS_ERRORS || !beatsChance(tally, rowsByClass, odds)) return undefined;
  const { rows, agreeing, code } = best.group;
  const why = `it is ${describe(best.group)} in ${agreeing} of the ${counted(counts[code], "row")} of ${show(classes[code])}, and in ${rows - agreeing} of the other ${codes.length - counts[code]}`;
  return { kind: best.errorRate > LEAK_ERRORS ? "doubt" : "whole", why };
}

function findNearlyExclusiveFill(presence: Tally, target: Target): Giveaway | undefined {
  const { classes, codes, counts, rowsByClass, odds } = target;
  const filled = presence.groups.find(({ key }) => key === 1);
  if (!filled) return undefined;
  const { rows, agreeing, code } = filled;
  if (counts[code] > DOMINANT_SHARE * codes.length || 2 * agreeing < counts[code]) return undefined;
  if (rows - agreeing > MAX_FILLED_EXCEPTIONS * rows || !beatsChance(presence, rowsByClass, odds)) return undefined;
  return { kind: "whole", why: `it is filled almost only for the class ${show(classes[code])}` };
}

/** A number that fills most of a class, such as a refund of 0, stands for an empty cell. */
function findPlaceholderLeak(values: Float64Array, target: Target): Giveaway | undefined {
  const { counts, rowsByClass } = target;
  const findings = [argMax(counts), argMin(counts)].map((code) => {
    if (counts.length > 2 && counts[code] <= DOMINANT_SHARE * values.length) return undefined;
    const sample = pick(values, pick(rowsByClass[code], spreadRows(counts[code], 31))).toSorted();
    const placeholder = sample[sample.length >> 1];
    if (sample.filter((value) => value === placeholder).length < DOMINANT_SHARE * sample.length) return undefined;
    const keys = { keys: new Int32Array(values.length), size: 2 };
    for (let row = 0; row < values.length; row++) keys.keys[row] = values[row] === placeholder ? 0 : 1;
    const describe = ({ key }: Group) => `${key === 0 ? "" : "other than "}${placeholder}`;
    return findNearLeak({ ...keys, groups: groupsOf(keys, rowsByClass) }, target, describe);
  });
  return findings.find((finding) => finding?.kind === "whole") ?? findings.find(Boolean);
}

function separates(values: Float64Array, { codes, classes, rowsByClass, odds }: Target): Giveaway | undefined {
  const lows = new Float64Array(classes.length).fill(Infinity);
  const highs = new Float64Array(classes.length).fill(-Infinity);
  for (let row = 0; row < values.length; row++) {
    if (values[row] < lows[codes[row]]) lows[codes[row]] = values[row];
    if (values[row] > highs[codes[row]]) highs[codes[row]] = values[row];
  }
  lows.sort();
  highs.sort();
  if (lows.some((low, place) => low === Infinity || low <= highs[place - 1])) return undefined;
  if (!beatsChance({ keys: codes, size: classes.length }, rowsByClass, odds)) return undefined;
  return { kind: "doubt", why: "it alone separates the classes without an error" };
}
