// Learns from a table's real rows which cells of a synthetic row may differ from its source's, and within which limits.
import { argMax, concatenate, indicesWhere, itemsWhere, pick, range } from "../../data/arrays.ts";
import type { NumericColumn, Table } from "../../data/table.ts";
import { spreadRows } from "../../data/take.ts";
import { type Determinant, findDeterminants, maskDeterminedCells } from "./determined-cells.ts";
import { type Bounds, type Domain, type Domains, maskPlaceholders } from "./domain.ts";

/** A numeric column whose cells may change, within the bounds. */
export interface VariableColumn extends Bounds {
  readonly step: number;
  /** The input's values, with NaN for each cell that is only ever copied: missing, a placeholder, or determined. */
  readonly freeValues: Float64Array;
}

/** Column `lower` is at most column `upper`, or with `isStrict` below it. */
export interface ColumnOrder {
  readonly lower: number;
  readonly upper: number;
  readonly isStrict: boolean;
}

export interface Constraints {
  /** By column index; undefined for a column that is copied. */
  readonly variables: readonly (VariableColumn | undefined)[];
  readonly orders: readonly ColumnOrder[];
  /** For each variable "number" column in an order: 10 to the power of its decimal count, if it has one. */
  readonly decimalScales: ReadonlyMap<number, number>;
}

/**
 * Constraints are learned from this many leading rows and as many of the classes that get new rows. What holds in all
 * rows holds in any sample, and a file that is read in passes has exactly this sample in memory.
 */
export const SAMPLE_ROW_COUNT = 1000;
/** Files are written with at most 14 fixed decimals. */
const MAX_DECIMAL_SCALE = 1e14;

/**
 * `isParentClass` tells by class code which classes get new rows. `realTable` is the first input of a chain of samplers,
 * whose numbers still have their original decimals.
 */
export function learnConstraints(
  table: Table,
  domains: Domains,
  codes: Int32Array,
  isParentClass: readonly boolean[],
  realTable?: Table,
): Constraints {
  const parentRows = indicesWhere(table.rows, (row) => isParentClass[codes[row]]);
  const sampleRows = concatenate([
    range(Math.min(table.rows, SAMPLE_ROW_COUNT)),
    itemsWhere(pick(parentRows, spreadRows(parentRows.length, SAMPLE_ROW_COUNT)), (row) => row >= SAMPLE_ROW_COUNT),
  ]);
  const columns = table.columns as readonly NumericColumn[];
  const hasVariable = domains.some((domain) => domain && !domain.isFlag);
  const determinants = hasVariable ? findDeterminants(table, domains, sampleRows) : [];
  const variables = domains.map(
    (domain, index) => domain && learnVariable(columns[index], domain, determinants, sampleRows, parentRows),
  );
  const samples = domains.map(
    (domain, index) => domain && maskPlaceholders(pick(columns[index].values, sampleRows), domain),
  );
  const orders = findOrders(columns, domains, variables, samples);

  const decimalScales = new Map<number, number>();
  for (const index of listOrderedColumns(orders)) {
    if (variables[index]?.step !== 0) continue;
    const scale = findDecimalScale((realTable?.columns[index].values as Float64Array | undefined) ?? samples[index]!);
    if (scale !== undefined) decimalScales.set(index, scale);
  }
  return { variables, orders, decimalScales };
}

export function listOrderedColumns(orders: readonly ColumnOrder[]): number[] {
  const indices = new Set<number>();
  for (const { lower, upper } of orders) indices.add(lower).add(upper);
  return [...indices];
}

function learnVariable(
  { values }: NumericColumn,
  domain: Domain,
  determinants: readonly Determinant[],
  sampleRows: Int32Array,
  parentRows: Int32Array,
): VariableColumn | undefined {
  if (domain.isFlag) return undefined;
  const regularValues = maskPlaceholders(values, domain);
  const freeValues = maskDeterminedCells(regularValues, determinants, sampleRows);
  if (!freeValues) return undefined;
  let { min, max } = domain;
  if (freeValues !== regularValues) {
    // Noise and extrapolation must not reach a value that belongs to another level.
    [min, max] = [Infinity, -Infinity];
    for (const row of parentRows) {
      if (freeValues[row] < min) min = freeValues[row];
      if (freeValues[row] > max) max = freeValues[row];
    }
  }
  return { min, max, step: domain.step, freeValues };
}

/** Omits the orders that hold anyway: between two copied columns, or between disjoint ranges. */
function findOrders(
  columns: readonly NumericColumn[],
  domains: Domains,
  variables: Constraints["variables"],
  samples: readonly (Float64Array | undefined)[],
): ColumnOrder[] {
  const orders: ColumnOrder[] = [];
  const maxRows = samples.map((sample) => (sample ? argMax(sample) : 0));
  for (let first = 0; first < columns.length; first++) {
    if (!variables[first]) continue;
    const { min, max } = domains[first]!.outerBounds;
    for (let second = 0; second < columns.length; second++) {
      const bounds = domains[second]?.outerBounds;
      if (!bounds || (variables[second] && second <= first) || bounds.min > max || bounds.max < min) continue;
      if ((columns[first].kind === "date") !== (columns[second].kind === "date")) continue;
      const [firstValues, secondValues] = [samples[first]!, samples[second]!];
      // Columns that are mostly 0 differ in few rows, and each one's maximum is the likeliest of those.
      const [firstRow, secondRow] = [maxRows[first], maxRows[second]];
      if (firstValues[firstRow] > secondValues[firstRow] && secondValues[secondRow] > firstValues[secondRow]) continue;
      const gaps = findGapRange(firstValues, secondValues);
      if (!gaps) continue;
      if (gaps.min >= 0) orders.push({ lower: first, upper: second, isStrict: gaps.min > 0 });
      if (gaps.max <= 0) orders.push({ lower: second, upper: first, isStrict: gaps.max < 0 });
    }
  }
  return orders;
}

/** The range of `second - first`. Undefined if it has both signs, or if no row has both cells. */
function findGapRange(first: Float64Array, second: Float64Array): Bounds | undefined {
  let [minGap, maxGap] = [Infinity, -Infinity];
  for (let row = 0; row < first.length; row++) {
    const gap = second[row] - first[row];
    if (!(gap < minGap || gap > maxGap)) continue;
    minGap = Math.min(minGap, gap);
    maxGap = Math.max(maxGap, gap);
    if (minGap < 0 && maxGap > 0) return undefined;
  }
  return minGap <= maxGap ? { min: minGap, max: maxGap } : undefined;
}

function findDecimalScale(values: Float64Array): number | undefined {
  let scale = 1;
  for (const value of values) {
    while (!Number.isNaN(value) && Math.round(value * scale) / scale !== value) {
      if ((scale *= 10) > MAX_DECIMAL_SCALE) return undefined;
    }
  }
  return scale;
}
