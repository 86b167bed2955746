import { indicesWhere, pick } from "../data/arrays.ts";
import type { Label } from "../data/labels.ts";
import type { Fold } from "../split/splits.ts";
import { type Dataset, subsetsOf } from "../split/subset.ts";
import type { FoldPlan } from "./cross-validate.ts";

/**
 * Extends a plan for the rows at `keptIndices` to all rows of `input`. A row of weight 0 is predicted in one fold, that
 * of its group if it has one. `scoredFolds` leaves those rows out, so that they affect no metric.
 */
export function restoreZeroWeightRows<L extends Label>(
  plan: FoldPlan<L>,
  keptIndices: Int32Array,
  input: Dataset<L>,
): FoldPlan<L> & { scoredFolds: readonly Fold[] } {
  const rowCount = input.y.length;
  const scoredFolds = plan.indices.map(({ train, test }) => ({
    train: pick(keptIndices, train),
    test: pick(keptIndices, test),
  }));
  const [codes, sampleWeight] = [new Int32Array(rowCount), new Float64Array(rowCount)];
  for (const [index, row] of keptIndices.entries()) {
    codes[row] = plan.labels.codes[index];
    sampleWeight[row] = plan.sampleWeight![index];
  }

  const getGroup = (row: number) => (input.groups ? input.groups[row] : row);
  const foldByGroup = new Map<Label, number>();
  for (const [fold, { test }] of scoredFolds.entries()) for (const row of test) foldByGroup.set(getGroup(row), fold);
  const testFolds = Int32Array.from({ length: rowCount }, (_, row) => {
    if (!foldByGroup.has(getGroup(row))) foldByGroup.set(getGroup(row), foldByGroup.size % scoredFolds.length);
    return foldByGroup.get(getGroup(row))!;
  });
  const indices = scoredFolds.map((_, fold) => ({
    train: indicesWhere(rowCount, (row) => testFolds[row] !== fold),
    test: indicesWhere(rowCount, (row) => testFolds[row] === fold),
  }));
  return { ...plan, labels: { ...plan.labels, codes }, sampleWeight, indices, scoredFolds, subset: subsetsOf(input) };
}
