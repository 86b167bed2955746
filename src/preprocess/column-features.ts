// How the number, date and category columns of a table become columns of a matrix.
import { allocate, pick, sum } from "../data/arrays.ts";
import { showAll } from "../data/errors.ts";
import { compareLabels, type Label } from "../data/labels.ts";
import { getCachedMatcher, hashNames } from "../data/match-names.ts";
import { type Dense, type Matrix, type Sparse, zeros } from "../data/matrix.ts";
import type { CategoryColumn, NumericColumn, Table } from "../data/table.ts";
import type { Job } from "../step/job.ts";
import { columnMoments, scalesOf } from "./moments.ts";

/** Standardised, with missing cells at the mean, and a second column that flags them if training had any. */
export interface NumericFeature {
  readonly name: string;
  readonly kind: NumericColumn["kind"];
  readonly mean: number;
  readonly scale: number;
  readonly flagsMissing: boolean;
  /** See `isBinaryFeature`. */
  readonly isBinary?: boolean;
}

/** One column per level seen in training, where null is a missing cell. Other levels give zeros. */
export interface CategoryFeature {
  readonly name: string;
  readonly kind: "category";
  readonly levels: readonly (string | null)[];
}

/** One column, for trees: numbers as they are, and categories by their place in `levels` from 1, or else 0. */
export interface PlainFeature {
  readonly name: string;
  readonly kind: NumericColumn["kind"] | "category";
  readonly isPlain: true;
  readonly levels?: CategoryFeature["levels"];
  /** The `hashNames` of the training categories that are too rare to be in `levels`. */
  readonly rareLevelHashes?: Uint32Array;
  /** See `isBinaryFeature`. */
  readonly isBinary?: boolean;
}

export type ColumnFeature = NumericFeature | CategoryFeature | PlainFeature;

/** A tree's codes are bytes. Rarer levels than these go together. */
const MAX_PLAIN_LEVELS = 255;

/** Some adjacent columns of a matrix, of which each row fills at most one. */
interface SingleEntryBlock {
  readonly kind: "single";
  readonly cols: number;
  readonly data: Float64Array;
  /** Each row's column, or -1 if it has no entry. Undefined if that is 0 in every row. */
  readonly indices?: Int32Array;
}

export type FeatureBlock = SingleEntryBlock | Sparse;

export function learnFeature(column: NumericColumn | CategoryColumn): NumericFeature | CategoryFeature {
  if (column.kind === "category") {
    const used = [...new Set(column.values)].map((code) => (code < 0 ? null : String(column.levels[code])));
    const levels = [...new Set(used)].filter((level) => level !== null).toSorted();
    return { name: column.name, kind: "category", levels: used.includes(null) ? [...levels, null] : levels };
  }
  const { name, kind, values } = column;
  const moments = columnMoments({ kind: "dense", rows: values.length, cols: 1, data: values });
  return {
    name,
    kind,
    mean: moments.means[0],
    scale: scalesOf(moments, values.length)[0],
    flagsMissing: values.includes(NaN),
    ...detectBinary(column),
  };
}

export function learnPlainFeature(column: NumericColumn | CategoryColumn): PlainFeature {
  const { name, kind } = column;
  if (column.kind !== "category") return { name, kind, isPlain: true, ...detectBinary(column) };
  const levels = levelsWithMissing(column);
  const counts = new Int32Array(levels.length);
  for (const code of column.values) counts[code + 1]++;
  const commonest = [...levels.keys()]
    .filter((place) => counts[place] > 0)
    .toSorted((a, b) => counts[b] - counts[a] || compareLabels(levels[a] ?? "", levels[b] ?? ""));
  const rareLevels = pick(levels, commonest.slice(MAX_PLAIN_LEVELS)).filter((level) => level !== null);
  return {
    name,
    kind,
    isPlain: true,
    levels: pick(levels, commonest.slice(0, MAX_PLAIN_LEVELS)),
    ...(rareLevels.length > 0 && { rareLevelHashes: hashNames(rareLevels) }),
  };
}

function detectBinary({ kind, values }: NumericColumn): { isBinary?: boolean } {
  if (kind === "date") return {};
  const isBinary = values.every((value) => value === 0 || value === 1 || Number.isNaN(value));
  return isBinary || kind === "integer" ? { isBinary } : {};
}

/**
 * Whether a numeric column had only 0 and 1 in training. Where a stored model of an integer column does not record
 * it, the moments must be those of such a column; a tree stores no moments, so each of its integer columns qualifies.
 */
export function isBinaryFeature(feature: ColumnFeature): boolean {
  if (feature.kind === "category") return false;
  if (feature.isBinary !== undefined || feature.kind !== "integer") return feature.isBinary === true;
  if ("isPlain" in feature) return true;
  const { mean, scale } = feature;
  return mean === 0 || mean === 1 ? scale === 1 : scale * scale <= mean * (1 - mean) + 1e-9;
}

/** Indexed by a cell's code plus 1. */
function levelsWithMissing({ levels }: CategoryColumn): (string | null)[] {
  return [null, ...levels.map(String)];
}

/** For each row: the index of its level among those of training, or -1. */
function findLevelIndices(levels: CategoryFeature["levels"], column: CategoryColumn): Int32Array {
  const findIndex = getCachedMatcher(levels);
  return recodeCategories(column, (level) => findIndex(level === undefined ? null : String(level)));
}

/**
 * Calls `getCode` once for each level in use, in the order of the rows, and with undefined for a missing cell. The table of
 * a fold keeps the levels of all rows, and an inexact match is slow.
 */
export function recodeCategories(
  { values, levels }: CategoryColumn,
  getCode: (level: Label | undefined) => number,
): Int32Array {
  const UNKNOWN = -2;
  const newCodes = new Int32Array(levels.length + 1).fill(UNKNOWN);
  const recoded = new Int32Array(values.length);
  for (let row = 0; row < recoded.length; row++) {
    const code = values[row];
    if (newCodes[code + 1] === UNKNOWN) newCodes[code + 1] = getCode(levels[code]);
    recoded[row] = newCodes[code + 1];
  }
  return recoded;
}

export function namesOf(feature: ColumnFeature): string[] {
  if ("isPlain" in feature) return [feature.name];
  if (feature.kind === "category")
    return feature.levels.map((level) => (level === null ? `${feature.name} is missing` : `${feature.name}=${level}`));
  return feature.flagsMissing ? [feature.name, `${feature.name} is missing`] : [feature.name];
}

export function widthOf(feature: ColumnFeature): number {
  if ("isPlain" in feature) return 1;
  return feature.kind === "category" ? feature.levels.length : 1 + Number(feature.flagsMissing);
}

export function blockOf(feature: ColumnFeature, column: NumericColumn | CategoryColumn): FeatureBlock {
  const block = { kind: "single", cols: widthOf(feature) } as const;
  if (column.kind === "category") {
    const indices = findLevelIndices((feature as CategoryFeature).levels, column);
    const data = new Float64Array(indices.length).fill(1);
    if (!("isPlain" in feature)) return { ...block, data, indices };
    for (let row = 0; row < data.length; row++) data[row] += indices[row];
    return { ...block, data };
  }
  const { values } = column;
  if ("isPlain" in feature) return { ...block, data: values };
  const { mean, scale, flagsMissing } = feature as NumericFeature;
  const data = new Float64Array(values.length);
  let indices: Int32Array | undefined;
  for (let row = 0; row < data.length; row++) {
    data[row] = (values[row] - mean) / scale;
    if (!Number.isNaN(values[row])) continue;
    data[row] = 1;
    (indices ??= new Int32Array(data.length))[row] = flagsMissing ? 1 : -1;
  }
  return { ...block, data, indices };
}

export function joinBlocks(blocks: readonly FeatureBlock[], rows: number, kind: Matrix["kind"]): Matrix {
  if (kind === "sparse" && blocks.length === 1 && blocks[0].kind === "sparse") return blocks[0];
  const cols = sum(blocks.map((block) => block.cols));
  let firstColumn = 0;
  if (kind === "dense") {
    const dense = zeros(rows, cols);
    for (const block of blocks) {
      writeDense(dense, firstColumn, block);
      firstColumn += block.cols;
    }
    return dense;
  }
  const indptr = new Int32Array(rows + 1);
  for (const block of blocks) countEntries(indptr, block);
  for (let row = 0; row < rows; row++) indptr[row + 1] += indptr[row];
  const [data, indices] = [allocate(Float64Array, indptr[rows]), allocate(Int32Array, indptr[rows])];
  const cursors = indptr.slice();
  for (const block of blocks) {
    writeSparse(data, indices, cursors, firstColumn, block);
    firstColumn += block.cols;
  }
  return { kind, rows, cols, indptr, data, indices };
}

function writeDense({ rows, cols, data: output }: Dense, firstColumn: number, block: FeatureBlock): void {
  const { data, indices } = block;
  const indptr = block.kind === "sparse" ? block.indptr : undefined;
  for (let row = 0, entry = 0; row < rows; row++) {
    for (const end = indptr ? indptr[row + 1] : row + 1; entry < end; entry++) {
      const index = indices ? indices[entry] : 0;
      if (index >= 0) output[row * cols + firstColumn + index] = data[entry];
    }
  }
}

/** Adds each row's entry count to `counts[row + 1]`. */
function countEntries(counts: Int32Array, block: FeatureBlock): void {
  const { indices } = block;
  const indptr = block.kind === "sparse" ? block.indptr : undefined;
  for (let row = 0, rowCount = counts.length - 1; row < rowCount; row++)
    counts[row + 1] += indptr ? indptr[row + 1] - indptr[row] : indices && indices[row] < 0 ? 0 : 1;
}

function writeSparse(
  outputData: Float64Array,
  outputIndices: Int32Array,
  cursors: Int32Array,
  firstColumn: number,
  block: FeatureBlock,
): void {
  const { data, indices } = block;
  const indptr = block.kind === "sparse" ? block.indptr : undefined;
  for (let row = 0, entry = 0, rowCount = cursors.length - 1; row < rowCount; row++) {
    let cursor = cursors[row];
    for (const end = indptr ? indptr[row + 1] : row + 1; entry < end; entry++) {
      const index = indices ? indices[entry] : 0;
      if (index < 0) continue;
      outputIndices[cursor] = firstColumn + index;
      outputData[cursor++] = data[entry];
    }
    cursors[row] = cursor;
  }
}

export const looksLikeNumber = (level: string): boolean => /^-?(0|[1-9]\d*)(\.\d+)?$/.test(level);

/** Numbers that were left as strings are a common slip, and make a poor category. */
export function noteNumbersAsCategories({ columns }: Table, job: Job): void {
  const suspects = columns.filter(
    (column) =>
      column.kind === "category" &&
      column.levels.length > 2 &&
      column.levels.every((level) => typeof level === "string" && looksLikeNumber(level)),
  );
  if (suspects.length === 0) return;
  job.note(
    "NUMBERS_AS_CATEGORIES",
    `${showAll(suspects.map(({ name }) => name))}: the cells look like numbers but are treated as categories.`,
  );
}
