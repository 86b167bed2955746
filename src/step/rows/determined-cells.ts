// Finds the numbers that a category or flag determines: a code for each level, or an amount of 0 wherever a flag is 0.
import type { Table } from "../../data/table.ts";
import type { Domains } from "./domain.ts";

/** A category or flag column, with the sample's rows grouped by level. Missing cells form no group. */
export interface Determinant {
  readonly values: ArrayLike<number>;
  readonly rowsByLevel: ReadonlyMap<number, readonly number[]>;
}

/** A dependency needs this many repeated values, and at most this probability of arising by chance. */
const MIN_REPEAT_COUNT = 4;
const MAX_CHANCE = 1e-4;

export function findDeterminants({ columns }: Table, domains: Domains, sampleRows: Int32Array): Determinant[] {
  return columns.flatMap((column, index) => {
    const isCategory = column.kind === "category";
    if (!isCategory && !domains[index]?.isFlag) return [];
    const values = column.values as ArrayLike<number>;
    const rowsByLevel = Map.groupBy(sampleRows, (row) => values[row]);
    rowsByLevel.delete(isCategory ? -1 : NaN);
    return [{ values, rowsByLevel }];
  });
}

/**
 * Replaces with NaN the `values` that a level in their row determines. Returns `values` itself if there are none, and
 * undefined if one determinant determines the whole column.
 */
export function maskDeterminedCells(
  values: Float64Array,
  determinants: readonly Determinant[],
  sampleRows: Int32Array,
): Float64Array | undefined {
  let frequencies: Map<number, number> | undefined;
  let masked = values;
  for (const determinant of determinants) {
    const determiningLevels = new Set<number>();
    let [isFunctional, totalRepeatCount, totalChance] = [true, 0, 1];
    for (const [level, rows] of determinant.rowsByLevel) {
      const constant = findConstant(values, rows);
      if (!constant) isFunctional = false;
      if (!constant || constant.repeatCount < 1) continue;
      const frequency = (frequencies ??= computeFrequencies(values, sampleRows)).get(constant.value)!;
      let chance = 1;
      for (let repeat = 0; repeat < constant.repeatCount && chance > MAX_CHANCE; repeat++) chance *= frequency;
      if (isSignificant(constant.repeatCount, chance)) determiningLevels.add(level);
      totalRepeatCount += constant.repeatCount;
      totalChance *= chance;
    }
    if (isFunctional && isSignificant(totalRepeatCount, totalChance)) return undefined;
    if (determiningLevels.size === 0) continue;
    if (masked === values) masked = new Float64Array(values);
    for (let row = 0; row < masked.length; row++) if (determiningLevels.has(determinant.values[row])) masked[row] = NaN;
  }
  return masked;
}

function isSignificant(repeatCount: number, chance: number): boolean {
  return repeatCount >= MIN_REPEAT_COUNT && chance <= MAX_CHANCE;
}

/** The one value that `rows` have apart from NaN, or undefined if they have several. */
function findConstant(
  values: Float64Array,
  rows: readonly number[],
): { value: number; repeatCount: number } | undefined {
  let [value, repeatCount] = [NaN, -1];
  for (const row of rows) {
    if (Number.isNaN(values[row])) continue;
    if (++repeatCount === 0) value = values[row];
    else if (values[row] !== value) return undefined;
  }
  return { value, repeatCount };
}

/** The fraction of the filled cells in `rows` that has each value. */
function computeFrequencies(values: Float64Array, rows: Int32Array): Map<number, number> {
  const counts = new Map<number, number>();
  for (const row of rows) counts.set(values[row], (counts.get(values[row]) ?? 0) + 1);
  const filledCount = rows.length - (counts.get(NaN) ?? 0);
  for (const [value, count] of counts) counts.set(value, count / filledCount);
  return counts;
}
