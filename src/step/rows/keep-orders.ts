// Keeps the orders between columns in synthetic rows, through extrapolation, noise, clamping and any later rounding.
import { pick } from "../../data/arrays.ts";
import type { NumericColumn, Table } from "../../data/table.ts";
import type { Job } from "../job.ts";
import { type Constraints, listOrderedColumns, type VariableColumn } from "./constraints.ts";
import { clampValue, roundRandomly } from "./domain.ts";
import type { Blends } from "./plan.ts";

/** The new rows of one addition. */
export interface NewRows {
  /** By column index: the output values, clamped but not yet rounded. */
  readonly columns: readonly Float64Array[];
  /** For each new row, the input row whose discrete cells it has. */
  readonly templates: Int32Array;
  /** For each new row, the random number that rounds all its cells. */
  readonly draws: Float64Array;
  readonly blends?: Blends;
}

/** A cell's state only increases, so repairing a row terminates: at the latest with its template's cells. */
const [UNROUNDED, ROUNDED, SHIFTED, COPIED] = [0, 1, 2, 3];

/** With fewer pairs, checking each new row is faster than first checking their parents. */
const MIN_FILTERED_PAIR_COUNT = 32;

interface Pair {
  readonly lower: Cell;
  readonly upper: Cell;
  readonly isStrict: boolean;
}

/** One ordered column, with its cell in the current row. */
class Cell {
  value = 0;
  proposedValue = 0;
  templateValue = 0;
  state = UNROUNDED;
  /** How far rounding may still move `value`, here or when a file is written. */
  slack = 0;
  /** The pairs that this column is in, and those of them that some new row may break. */
  readonly pairs: Pair[] = [];
  readonly unsafePairs: Pair[] = [];
  readonly input: Float64Array;
  readonly output: Float64Array;
  readonly variable: VariableColumn | undefined;
  /** The column's values are multiples of this, which is `#step / #scale`. */
  readonly unit: number;
  readonly #step: number;
  readonly #scale: number;

  constructor(input: Float64Array, output: Float64Array, variable: VariableColumn | undefined, decimalScale?: number) {
    this.input = input;
    this.output = output;
    this.variable = variable;
    this.#step = decimalScale ? 1 : (variable?.step ?? 0);
    this.#scale = decimalScale ?? 1;
    this.unit = this.#step / this.#scale;
  }

  get offset(): number {
    return this.value - this.templateValue;
  }

  load(row: number, template: number): void {
    this.value = this.proposedValue = this.output[row];
    this.templateValue = this.input[template];
    this.state = this.value === this.templateValue || Number.isNaN(this.value) ? COPIED : UNROUNDED;
    this.slack = this.state === COPIED ? 0 : this.unit;
  }

  getRounded(value: number, draw: number): number {
    const [step, scale] = [this.#step, this.#scale];
    return clampValue(step ? (roundRandomly((value * scale) / step, draw) * step) / scale : value, this.variable!);
  }

  set(value: number, state: number): void {
    this.value = value;
    this.state = state;
    this.slack = 0;
  }
}

/** Changes `rows.columns` so that each row keeps the `orders` that its template keeps. */
export async function keepOrders(
  table: Table,
  { orders, variables, decimalScales }: Constraints,
  rows: NewRows,
  job: Job,
): Promise<void> {
  if (orders.length === 0) return;
  const cellByColumn: Cell[] = [];
  const cells = listOrderedColumns(orders).map((index) => {
    const { values } = table.columns[index] as NumericColumn;
    return (cellByColumn[index] = new Cell(values, rows.columns[index], variables[index], decimalScales.get(index)));
  });
  const pairs = orders.map(({ lower, upper, isStrict }) => ({
    lower: cellByColumn[lower],
    upper: cellByColumn[upper],
    isStrict,
  }));
  for (const pair of pairs) for (const cell of [pair.lower, pair.upper]) cell.pairs.push(pair);
  for (const pair of dropSafePairs(pairs, cells, rows.blends))
    for (const cell of [pair.lower, pair.upper]) cell.unsafePairs.push(pair);

  const unsafeCells = cells.filter(({ unsafePairs }) => unsafePairs.length > 0);
  await job.inRanges(undefined, rows.templates.length, (start, end) => {
    for (let row = start; row < end; row++) {
      for (const cell of unsafeCells) cell.load(row, rows.templates[row]);
      if (unsafeCells.some((cell) => cell.state !== COPIED && cell.unsafePairs.some(isAtRisk)))
        repairRow(cells, rows, row);
    }
  });
}

/** Omits pairs that are never at risk, as every parent has a wide gap between them. This only saves time. */
function dropSafePairs(pairs: readonly Pair[], cells: readonly Cell[], blends: Blends | undefined): readonly Pair[] {
  if (pairs.length < MIN_FILTERED_PAIR_COUNT || !blends?.fraction.every((value) => value >= 0 && value <= 1))
    return pairs;
  const parents = Int32Array.from(new Set(blends.source).union(new Set(blends.partner)));
  const parentValues = new Map(cells.map((cell) => [cell, cell.variable && pick(cell.variable.freeValues, parents)]));
  return pairs.filter(({ lower, upper }) => {
    const [lowerValues, upperValues] = [parentValues.get(lower), parentValues.get(upper)];
    return !(lowerValues && upperValues && isGapAbove(lowerValues, upperValues, 2 * (lower.unit + upper.unit)));
  });
}

/** False if a cell is NaN. A gap that both parents exceed is exceeded between them. */
function isGapAbove(lower: Float64Array, upper: Float64Array, minGap: number): boolean {
  for (let row = 0; row < lower.length; row++) if (!(upper[row] - lower[row] > minGap)) return false;
  return true;
}

/** Whether the order is broken, or rounding could break it. False if a cell is missing. */
function isAtRisk({ lower, upper, isStrict }: Pair): boolean {
  const gap = upper.value - lower.value;
  const slack = lower.slack + upper.slack;
  return gap < slack || (isStrict && gap === slack);
}

function repairRow(cells: readonly Cell[], rows: NewRows, row: number): void {
  for (const cell of cells) cell.load(row, rows.templates[row]);
  const changedCells = cells.filter(({ state }) => state !== COPIED);
  for (let hasMoved = true; hasMoved;) {
    hasMoved = false;
    for (const { pairs } of changedCells)
      for (const pair of pairs) if (isAtRisk(pair) && repairPair(pair, rows, row)) hasMoved = true;
  }
  for (const cell of changedCells) cell.output[row] = cell.value;
}

/** Returns whether a cell moved by more than its slack, which may break another order. */
function repairPair(pair: Pair, { draws, blends }: NewRows, row: number): boolean {
  const { lower, upper, isStrict } = pair;
  const templateGap = upper.templateValue - lower.templateValue;
  if (templateGap < 0) return false;
  const draw = draws[row];
  const coarse = lower.slack >= upper.slack ? lower : upper;
  const fine = coarse === lower ? upper : lower;
  const hasFollowed = blends !== undefined && followRounding(fine, coarse, blends, row, draw);
  if (coarse.slack > 0) coarse.set(coarse.getRounded(coarse.value, draw), ROUNDED);
  if (fine.slack > 0 && isAtRisk(pair)) fine.set(fine.getRounded(fine.value, draw), ROUNDED);
  if (isStrict && templateGap > 0 ? lower.value < upper.value : lower.value <= upper.value) return hasFollowed;

  // One cell takes the other's offset from the template, which restores the template's gap unless it is rounded or clamped.
  const isLowerFarther = Math.abs(lower.offset) > Math.abs(upper.offset);
  const shifted = lower.state < SHIFTED && (isLowerFarther || upper.state >= SHIFTED) ? lower : upper;
  const { offset } = shifted === lower ? upper : lower;
  if (shifted.state < SHIFTED && offset !== 0)
    shifted.set(shifted.getRounded(shifted.templateValue + offset, draw), SHIFTED);
  else for (const cell of [lower, upper]) cell.set(cell.templateValue, COPIED);
  return true;
}

/**
 * Where rounding `coarse` could cross `fine`, moves `fine` to the point between the parents at which `coarse` has its
 * rounded value. Both parents keep the order, so that point does, and both columns stay unbiased.
 */
function followRounding(fine: Cell, coarse: Cell, blends: Blends, row: number, draw: number): boolean {
  if (fine.state !== UNROUNDED || fine.slack >= coarse.slack || fine.value !== fine.proposedValue) return false;
  const { value } = coarse;
  const [floor, ceiling] = [coarse.getRounded(value, 1), coarse.getRounded(value, 0)];
  if (blends.fraction[row] < 0 || fine.value < floor - fine.slack || fine.value > ceiling + fine.slack) return false;
  const partner = blends.partner[row];
  const slope = (fine.input[partner] - fine.templateValue) / (coarse.input[partner] - coarse.templateValue);
  if (!Number.isFinite(slope)) return false;
  fine.value = clampValue(fine.value + slope * (coarse.getRounded(value, draw) - value), fine.variable!);
  return true;
}
