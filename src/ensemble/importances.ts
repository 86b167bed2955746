import { isRecord, RarefitError, show } from "../data/errors.ts";
import { encodedNames } from "../preprocess/table-encoding.ts";
import type { Model } from "../step/classifier.ts";
import type { PipelineState } from "../validate/stages.ts";
import type { BaggedModel } from "./members.ts";
import type { TreeModel } from "./tree-model.ts";

export interface Importance {
  /** A column's or term's name, or else its index. */
  readonly feature: string | number;
  /** Its share of the gain of all splits. */
  readonly importance: number;
}

/**
 * The columns that a model of trees split on, the most useful first. The model may be inside a pipeline or a wrapper, and
 * an ensemble gives the mean of those of its members that are trees.
 *
 * @example featureImportances(await randomForest().fit(records, labels))[0]; // { feature: "amount", importance: 0.41 }
 */
export function featureImportances(model: Model<never>): Importance[] {
  const found = isRecord(model) ? treeModelsIn(model.state) : [];
  if (found.length === 0) {
    const given = isRecord(model?.spec) ? model.spec.name : show(model);
    throw new RarefitError("UNSUPPORTED_INPUT", `featureImportances needs a fitted model of trees, but got ${given}.`);
  }
  const shares = new Map<string | number, number>();
  for (const { importances, names } of found) {
    for (const [col, share] of importances.entries()) {
      const feature = names?.[col] ?? col;
      if (share > 0) shares.set(feature, (shares.get(feature) ?? 0) + share / found.length);
    }
  }
  return Array.from(shares, ([feature, importance]) => ({ feature, importance })).toSorted(
    (a, b) => b.importance - a.importance,
  );
}

function treeModelsIn(state: unknown, earlierNames?: string[]): { importances: Float64Array; names?: string[] }[] {
  if (!isRecord(state)) return [];
  const {
    importances,
    encoding,
    transformers = [],
    model,
    members,
  } = state as Partial<TreeModel & PipelineState & BaggedModel>;
  if (importances) return [{ importances, names: encoding?.table ? encodedNames(encoding.table) : earlierNames }];
  const naming = transformers.findLast(({ spec }) => spec.name !== "standardize");
  return (members ?? [model]).flatMap((inner) =>
    treeModelsIn(inner?.state, naming ? naming.featureNames() : earlierNames),
  );
}
