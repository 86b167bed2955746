import { indicesWhere, flagsAt, itemsWhere, listOf, pick } from "../data/arrays.ts";
import { RarefitError, show } from "../data/errors.ts";
import type { Input } from "../data/input.ts";
import { checkLength, encodeLabels, type Labels } from "../data/labels.ts";
import type { Folds, KFoldOptions } from "./splits.ts";
import { findDuplicateSources, readSplitInput } from "./units.ts";

/**
 * Cuts the rows into `folds` + 1 periods. Each fold tests on one period and trains on all before it. A row whose copy or
 * group was trained on is not tested.
 */
export function timeFolds(name: string, X: Input, y: Labels, times: ArrayLike<number>, options: KFoldOptions): Folds {
  const { data } = readSplitInput(name, X, y, options);
  const { rows } = data;
  checkLength(times, "times", rows);
  const undated = indicesWhere(rows, (row) => !Number.isFinite(times[row]));
  if (undated.length > 0) {
    const found = `row ${undated[0]} has ${show(times[undated[0]])}`;
    throw new RarefitError(
      "INVALID_INPUT",
      `To split by time, every row needs one, but ${found}. Fill it in or drop the row.`,
    );
  }
  const sorted = Float64Array.from(times).toSorted();
  const starts = listOf(options.folds, (fold) => sorted[Math.floor((rows * (fold + 1)) / (options.folds + 1))]);
  const cuts = [...new Set([...starts, Infinity])].filter((cut) => cut > sorted[0]);
  const { sources, notes } = findDuplicateSources(data, options, options.folds + 1);
  const keys = options.groups ? [sources, encodeLabels(options.groups, "groups", rows).codes] : [sources];
  const indices = cuts
    .slice(0, -1)
    .map((cut, fold) => {
      const train = indicesWhere(rows, (row) => times[row] < cut);
      const isTrained = keys.map((key) => flagsAt(rows, pick(key, train)));
      const period = indicesWhere(rows, (row) => times[row] >= cut && times[row] < cuts[fold + 1]);
      return { train, test: itemsWhere(period, (row) => keys.every((key, index) => isTrained[index][key[row]] === 0)) };
    })
    .filter(({ test }) => test.length > 0);
  if (indices.length >= 2) return { indices, notes };
  throw new RarefitError(
    "TOO_FEW_ROWS",
    `${name} cannot split by time: it needs at least three periods, whose later rows are of new groups and no copies of earlier ones.`,
  );
}
