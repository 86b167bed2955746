// Where the kernel's arrays lie, and the rules of growth.

export const NUMBERS: u8 = 0;
/** The feature's last bin holds its missing cells. */
export const NUMBERS_AND_MISSING: u8 = 1;
export const CATEGORIES: u8 = 2;
export const MAX_BINS: i32 = 256;

export let rowCount: i32;
export let featureCount: i32;
/** i32[features + 1]. Bins are numbered through all features; a cell's code counts from its feature's first bin. */
export let firstBins: usize;
/** u8[features] */
export let kinds: usize;
/** i16[features]: the code of 0, or -1 */
export let zeroCodes: usize;
/** f64[bins]: larger values lie in later bins */
export let cuts: usize;

export function useColumns(first: usize, kind: usize, zeroCode: usize, cut: usize, rows: i32, features: i32): void {
  firstBins = first;
  kinds = kind;
  zeroCodes = zeroCode;
  cuts = cut;
  rowCount = rows;
  featureCount = features;
}

/** u8[rows][features] if dense; u8[entries] by column if sparse */
export let codes: usize;
/** i32[features + 1], or null if dense; and i32[entries] */
export let columnStarts: usize;
export let entryRows: usize;
/** The same entries by row: i32[rows + 1], and twice i32[entries] */
export let rowStarts: usize;
export let entryBins: usize;
export let entryFeatures: usize;

export function useDense(cells: usize): void {
  codes = cells;
  columnStarts = 0;
}

export function useSparse(
  cells: usize,
  byColumn: usize,
  rows: usize,
  byRow: usize,
  bins: usize,
  features: usize,
): void {
  codes = cells;
  columnStarts = byColumn;
  entryRows = rows;
  rowStarts = byRow;
  entryBins = bins;
  entryFeatures = features;
}

/**
 * f64[rows][2]. A split is worth the sum over its sides of G² / (H + lambda), where rows add up to (H, G).
 *   boosting      H is the loss's curvature and G its gradient
 *   two classes   H is the weight and G the second class's weight, which gives Gini's impurity
 *   "wide" sums   rows carry (weight, 1), and each class has a G of its own after those two
 */
export let rowSums: usize;
/** The (H, G) that set a booster's leaf values, or null where leaves hold classes */
export let leafSums: usize;
/** i32[rows] */
export let classes: usize;
export let classCount: i32;
/** Of one bin's sums. More than 16 makes them wide. */
export let sumBytes: usize;

export function useSums(forSplits: usize, forLeaves: usize, rowClasses: usize, count: i32, bytes: usize): void {
  rowSums = forSplits;
  leafSums = forLeaves;
  classes = rowClasses;
  classCount = count;
  sumBytes = bytes;
}

export let maxDepth: i32;
export let leastRows: i32;
export let leastWeight: f64;
export let leastGain: f64;
export let lambda: f64;
export let largestValue: f64;
/** A leaf of classes votes for its heaviest one alone. */
export let winnerTakesAll: bool;

export function useRules(depth: i32, rows: i32, weight: f64, gain: f64, l2: f64, largest: f64, winner: bool): void {
  maxDepth = depth;
  leastRows = rows;
  leastWeight = weight;
  leastGain = gain;
  lambda = l2;
  largestValue = largest;
  winnerTakesAll = winner;
}

/** i32[2][rows]: the rows in node order, then room to partition them */
export let order: usize;
/** u8[2][rows]: the level of each row's node, then room for one sparse column's codes */
export let rowLevels: usize;
/** i32[features + 4] and u8[features] */
export let candidates: usize;
export let featureMarks: usize;
/** Sums and u8 flags of [bins + MAX_BINS], which are all zero between nodes */
export let scratch: usize;
export let touched: usize;
/** Sums of [histogramCount][bins + MAX_BINS] */
export let histograms: usize;
export let histogramCount: i32;
/** Sums of [2 * MAX_BINS + 64]: two lists of one feature's bins, a running sum, and the total of each level's node */
export let lists: usize;

export function useWorkspace(
  rows: usize,
  levels: usize,
  features: usize,
  marks: usize,
  sums: usize,
  flags: usize,
  listSums: usize,
  whole: usize,
  wholeCount: i32,
): void {
  order = rows;
  rowLevels = levels;
  candidates = features;
  featureMarks = marks;
  scratch = sums;
  touched = flags;
  lists = listSums;
  histograms = whole;
  histogramCount = wholeCount;
}
