// Units are the sets of rows that a split keeps together.
import { argMin, range } from "../data/arrays.ts";
import { DisjointSets } from "../data/disjoint-sets.ts";
import { counted, RarefitError } from "../data/errors.ts";
import { type Data, type Input, readInput } from "../data/input.ts";
import { type Classes, encodeLabels, type Labels } from "../data/labels.ts";
import { isResampled } from "../data/resampled.ts";
import { weightByCode } from "../data/weights.ts";
import type { Note } from "../step/job.ts";
import * as option from "../step/option.ts";
import type { Schema } from "../step/read-options.ts";
import { findCopies, findEqualRows } from "./chance-duplicates.ts";

export interface SplitOptions {
  /** Rows of one group, such as a customer, stay on one side. */
  readonly groups?: Labels;
  /**
   * What happens to identical rows. "auto" (the default) keeps them together, except those that are equal by
   * chance, in a few discrete columns. "together" makes no exception, and "ignore" does not look for them.
   */
  readonly duplicates: "auto" | "together" | "ignore";
  /** Split the output of an over-sampler anyway, although scores will then be too good. Default false. */
  readonly allowResampled: boolean;
  /** Default 0. */
  readonly seed: number;
}

export const SPLIT_OPTIONS: Schema<SplitOptions> = {
  groups: option.list(),
  duplicates: option.oneOf("auto", ["auto", "together", "ignore"]),
  allowResampled: option.flag(false),
  seed: option.seed(),
};

export interface Units {
  /** Each row's unit, a number below the number of rows. */
  readonly unitOf: Int32Array;
  /** Set if some duplicates are in different units: for each row, the first row that equals it. */
  readonly crossUnitSources?: Int32Array;
  readonly notes: Note[];
}

export function refuseResampled(name: string, X: unknown, y: unknown, { allowResampled }: SplitOptions): void {
  if (!allowResampled && isResampled(X, y)) {
    throw new RarefitError(
      "LEAK",
      `${name} got data that a sampler added rows to. Relatives of training rows would land among the test rows and inflate every score. Split first, or put the sampler in a pipeline. To do it anyway, pass { allowResampled: true }.`,
    );
  }
}

export function readSplitInput(
  name: string,
  X: Input,
  y: Labels,
  options: SplitOptions,
): { data: Data; labels: Classes } {
  refuseResampled(name, X, y, options);
  const data = readInput(X);
  return { data, labels: encodeLabels(y, "y", data.rows) };
}

/** `partFractions` are the sizes of the parts to be made, as fractions of all rows. */
export function findUnits(data: Data, options: SplitOptions, partFractions: readonly number[]): Units {
  const { sources, notes } = findDuplicateSources(data, options, partFractions.length);
  if (!options.groups) return { unitOf: sources, notes };
  const { codes } = encodeLabels(options.groups, "groups", data.rows);
  const unitOf = mergeGroups(codes, sources, (data.rows * partFractions[argMin(partFractions)]) / 2);
  if (sources.every((source, row) => unitOf[source] === unitOf[row])) return { unitOf, notes };
  notes.push({
    code: "DUPLICATES_NOT_TRAINED_ON",
    message: "Identical rows link too many groups to keep them on one side, so copies of test rows are not trained on.",
  });
  return { unitOf, crossUnitSources: sources, notes };
}

/** For each row, the first of the identical rows from which it must not be separated. */
export function findDuplicateSources(
  data: Data,
  { duplicates }: SplitOptions,
  partCount: number,
): { sources: Int32Array; notes: Note[] } {
  if (duplicates === "ignore") return { sources: range(data.rows), notes: [] };
  let { sources, chanceRowCount } =
    duplicates === "auto" ? findCopies(data) : { sources: findEqualRows(data), chanceRowCount: 0 };
  const sizes = weightByCode(sources, data.rows, undefined);
  let [unitCount, copyCount] = [0, 0];
  for (let row = 0; row < data.rows; row++) {
    if (sizes[row] > 0) unitCount++;
    if (sizes[row] > 1) copyCount += sizes[row];
  }
  // Fewer distinct rows than parts are the levels of one discrete variable, whatever their values.
  if (duplicates === "auto" && unitCount < partCount)
    [sources, chanceRowCount, copyCount] = [range(data.rows), chanceRowCount + copyCount, 0];

  const notes: Note[] = [];
  if (copyCount > 0)
    notes.push({
      code: "DUPLICATES_KEPT_TOGETHER",
      message: `${counted(copyCount, "row")} have duplicates, and are never on the other side of a split from them.`,
    });
  if (chanceRowCount > 0)
    notes.push({
      code: "DUPLICATES_SPREAD",
      message: `${counted(chanceRowCount, "row")} equal others only in common discrete or blank values, and are split as independent rows.`,
    });
  return { sources, notes };
}

/** Joins the groups that share a duplicate, up to `maxSize` rows. Returns each row's merged group. */
function mergeGroups(groupCodes: Int32Array, sources: Int32Array, maxSize: number): Int32Array {
  const sets = new DisjointSets(groupCodes.length);
  const sizes = weightByCode(groupCodes, groupCodes.length, undefined);
  for (let row = 0; row < sources.length; row++) {
    if (sources[row] === row) continue;
    const [first, second] = [sets.findRoot(groupCodes[row]), sets.findRoot(groupCodes[sources[row]])];
    const size = sizes[first] + sizes[second];
    // Groups of one row add nothing to the duplicate group itself, which stays together at any size.
    if (first !== second && (size <= maxSize || sizes[first] === 1)) sizes[sets.mergeSets(first, second)] = size;
  }
  return groupCodes.map((code) => sets.findRoot(code));
}
