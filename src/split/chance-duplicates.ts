// Tells copies of one observation from independent observations that are equal by chance.
import { indicesWhere, pick } from "../data/arrays.ts";
import { firstIdenticalRows } from "../data/identical-rows.ts";
import type { Data } from "../data/input.ts";
import type { Column } from "../data/table.ts";
import { weightByCode } from "../data/weights.ts";
import { type Codes, encodeColumns, encodeValues } from "./discrete-columns.ts";

export interface Duplicates {
  /** As from `findEqualRows`. */
  readonly equalRows: Int32Array;
  /** For each row, the first row of which it is a copy, or else the row itself. */
  readonly sources: Int32Array;
  /** The number of rows that equal another by chance. Each is its own source. */
  readonly chanceRowCount: number;
}

/** A combination that is expected in fewer rows is too rare to repeat by chance. */
const MIN_EXPECTED_COUNT = 2;
/** Where combinations repeat by chance, at least one occurs so often. */
const MIN_LARGEST_GROUP_SIZE = 4;
/** A combination that is expected in so many rows repeats by chance, even if correlated columns make it commoner still. */
const SUFFICIENT_EXPECTED_COUNT = 20;
/** The columns of a finer variable are not merged: it may identify the rows. */
const MAX_MERGED_LEVEL_COUNT = 256;
const MIN_ROW_NUMBER_COUNT = 20;

/** For each row, the first row that equals it in all columns but ids and row numbers. */
export function findEqualRows(X: Data): Int32Array {
  return firstIdenticalRows(dropIdentifiers(X));
}

/**
 * Finds the duplicates that a model could memorise. A duplicate group is due to chance if it has no continuous value, and
 * the marginal frequencies of its values predict several independent rows with that combination.
 */
export function findCopies(input: Data): Duplicates {
  const X = dropIdentifiers(input);
  const equalRows = firstIdenticalRows(X);
  const allCopies = { equalRows, sources: equalRows, chanceRowCount: 0 };
  const sizeByRow = weightByCode(equalRows, X.rows, undefined);
  if (!sizeByRow.some((size) => size >= MIN_LARGEST_GROUP_SIZE)) return allCopies;
  const distinctRows = indicesWhere(X.rows, (row) => equalRows[row] === row);
  const sizes = pick(sizeByRow, distinctRows);
  const expectedCounts = computeExpectedCounts(X, distinctRows, sizes);
  if (!expectedCounts) return allCopies;

  const threshold = Math.min(
    SUFFICIENT_EXPECTED_COUNT,
    Math.max(MIN_EXPECTED_COUNT, 2 * estimateCopyCount(sizes, expectedCounts)),
  );
  const isChance = new Uint8Array(X.rows);
  for (const [index, row] of distinctRows.entries())
    isChance[row] = Number(sizes[index] > 1 && expectedCounts[index] >= threshold);
  const sources = equalRows.slice();
  let chanceRowCount = 0;
  for (let row = 0; row < X.rows; row++) {
    if (isChance[sources[row]] === 0) continue;
    sources[row] = row;
    chanceRowCount++;
  }
  return { equalRows, sources, chanceRowCount };
}

function dropIdentifiers(X: Data): Data {
  if (X.kind !== "table") return X;
  const columns = X.columns.filter((column) => column.kind !== "id" && !isRowNumber(column));
  return columns.length > 0 ? { ...X, columns } : X;
}

/** Whether the column holds distinct integers that fill at least half of their range. */
function isRowNumber({ kind, values }: Column): boolean {
  if (kind !== "integer" || values.length < MIN_ROW_NUMBER_COUNT) return false;
  const maxDistance = 2 * values.length;
  const isSeen = new Uint8Array(2 * maxDistance);
  let [minimum, maximum] = [maxDistance, maxDistance];
  for (let row = 0; row < values.length; row++) {
    const offset = values[row] - values[0] + maxDistance;
    if (isSeen[offset] !== 0) return false;
    isSeen[offset] = 1;
    if (offset < minimum) minimum = offset;
    if (offset > maximum) maximum = offset;
  }
  return maximum - minimum < maxDistance;
}

/**
 * The count of each distinct row if the variables were independent, or 0 if it has a continuous value. `sizes` are the
 * observed counts. Returns undefined as soon as no duplicate group can reach `MIN_EXPECTED_COUNT`.
 */
function computeExpectedCounts(X: Data, distinctRows: Int32Array, sizes: Float64Array): Float64Array | undefined {
  const duplicated = indicesWhere(sizes.length, (index) => sizes[index] > 1);
  const expectedCounts = new Float64Array(sizes.length).fill(X.rows);
  const applyFrequencies = ({ codes, levelCount }: Codes, isRemoval: boolean) => {
    const factors = weightByCode(codes, levelCount, sizes).map((count) =>
      isRemoval ? X.rows / count : count / X.rows,
    );
    for (let index = 0; index < codes.length; index++) expectedCounts[index] *= factors[codes[index]];
  };
  const variables: Codes[] = [];
  const hasContinuousValue = new Int32Array(sizes.length);
  for (const column of encodeColumns(X, distinctRows)) {
    if (column.kind === "continuous") {
      for (let index = 0; index < sizes.length; index++) hasContinuousValue[index] |= column.codes[index];
    } else if (column.levelCount > 1) {
      let variable: Codes = column;
      if (column.kind === "categorical") {
        for (let index = variables.length - 1; index >= 0; index--) {
          const merged = mergeVariables(variables[index], variable);
          if (!merged) continue;
          applyFrequencies(variables.splice(index, 1)[0], true);
          variable = merged;
        }
        variables.push(variable);
      }
      applyFrequencies(variable, false);
    }
    if (!duplicated.some((index) => hasContinuousValue[index] === 0 && expectedCounts[index] >= MIN_EXPECTED_COUNT))
      return undefined;
  }
  // Blank cells tend to occur together, so they count as one variable.
  applyFrequencies({ codes: hasContinuousValue, levelCount: 2 }, false);
  return expectedCounts.map((count, index) => (hasContinuousValue[index] === 0 ? count : 0));
}

/** The joint variable, if one determines the other (city and country) or is a further one-hot column of it. */
function mergeVariables(first: Codes, second: Codes): Codes | undefined {
  const isOneHot = first.levelCount === 2 || second.levelCount === 2;
  const maxLevelCount = Math.max(first.levelCount, second.levelCount) + Number(isOneHot);
  if (maxLevelCount > MAX_MERGED_LEVEL_COUNT) return undefined;
  const getPair = (index: number) => first.codes[index] * second.levelCount + second.codes[index];
  return encodeValues(first.codes.length, getPair, maxLevelCount);
}

/** If each observation occurs c times, a row has on average c - 1 more duplicates than chance explains. Returns c. */
function estimateCopyCount(sizes: Float64Array, expectedCounts: Float64Array): number {
  let [excess, rowCount] = [0, 0];
  for (let index = 0; index < sizes.length; index++) {
    if (expectedCounts[index] === 0) continue;
    excess += sizes[index] * (sizes[index] - expectedCounts[index]);
    rowCount += sizes[index];
  }
  return excess / rowCount;
}
