import { RarefitError } from "../../data/errors.ts";
import { type Data, type Input, readInput } from "../../data/input.ts";
import { getCachedMatcher, hashNames } from "../../data/match-names.ts";
import { selectColumns } from "../../data/select-columns.ts";
import { type CategoryColumn, type Column, isNumeric, type Table } from "../../data/table.ts";
import { learnPlainFeature, type PlainFeature, recodeCategories } from "../../preprocess/column-features.ts";
import { getColumnSchema } from "../../preprocess/table-encoding.ts";
import { defineTransformer } from "../../step/transformer.ts";
import { MIN_ROW_COUNT } from "./original-rows.ts";

type Feature = PlainFeature | { readonly name: string; readonly kind: "text" };

/** As the first step of a model, it describes every input column for `expectedRows`. */
interface Pooling {
  /** The `levels` of a category column are those of at least `MIN_ROW_COUNT` rows. */
  readonly features: readonly Feature[];
}

const POOLED_LEVEL = "(rare)";

/** Replaces each category that fewer than `MIN_ROW_COUNT` training rows have, or none, with `POOLED_LEVEL`. */
export const poolRareCategories = defineTransformer<object, Input, Table, Pooling>({
  name: "poolRareCategories",
  options: {},
  fit: ({ X }) => ({ state: { features: requireTable(readInput(X)).columns.flatMap(describeColumn) } }),
  transform({ X, state: { features } }) {
    const schema = features.map((feature) => (feature.kind === "text" ? feature : getColumnSchema(feature)));
    const table = requireTable(selectColumns(X, schema));
    const columns = table.columns.map((column, index) =>
      column.kind === "category" ? poolLevels(column, (features[index] as PlainFeature).levels!) : column,
    );
    return { ...table, columns };
  },
});

function describeColumn(column: Column): Feature[] {
  const { name } = column;
  if (isNumeric(column)) return [learnPlainFeature(column)];
  if (column.kind !== "category") return column.kind === "text" ? [{ name, kind: "text" }] : [];
  const rowCounts = new Map<string | null, number>();
  for (const code of column.values) {
    const level = code < 0 ? null : String(column.levels[code]);
    rowCounts.set(level, (rowCounts.get(level) ?? 0) + 1);
  }
  // Sorted, so that the order of the levels reveals nothing about the first rows.
  const levels = [...rowCounts.keys()]
    .filter((level): level is string => level !== null && rowCounts.get(level)! >= MIN_ROW_COUNT)
    .toSorted();
  const rareLevels = [...rowCounts.keys()]
    .filter((level) => level !== null)
    .filter((level) => rowCounts.get(level)! < MIN_ROW_COUNT);
  return [
    {
      name,
      kind: "category",
      isPlain: true,
      levels: rowCounts.has(null) ? [...levels, null] : levels,
      ...(rareLevels.length > 0 && { rareLevelHashes: hashNames(rareLevels) }),
    },
  ];
}

function poolLevels(column: CategoryColumn, knownLevels: readonly (string | null)[]): CategoryColumn {
  const findIndex = getCachedMatcher(knownLevels);
  const outputCodes = new Map<string, number>();
  const values = recodeCategories(column, (inputLevel) => {
    if (inputLevel === undefined) return -1;
    const index = findIndex(inputLevel);
    const level = index < 0 ? POOLED_LEVEL : knownLevels[index];
    return level === null ? -1 : outputCodes.getOrInsert(level, outputCodes.size);
  });
  return { ...column, values, levels: [...outputCodes.keys()] };
}

function requireTable(data: Data): Table {
  if (data.kind === "table") return data;
  throw new RarefitError("UNSUPPORTED_INPUT", `The model needs a table or records, but X is a ${data.kind} matrix.`);
}
