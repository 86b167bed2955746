import { toText } from "./cell.ts";
import type { DecimalMark } from "./schema.ts";

/** How a column's numbers are written, so that new ones can match. */
export interface NumberForm {
  decimal: DecimalMark;
  /** The most digits after the mark. Above `MAX_FIXED_DECIMALS`, numbers are not rounded. */
  decimals: number;
  prefix: string;
  suffix: string;
  /** The spelling of a missing number. */
  missing?: string;
}

export const MAX_FIXED_DECIMALS = 14;
/** A float holds 15 digits. Longer numbers are not rounded. */
const MAX_SCALED = 1e15;
/** All exact. */
export const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

export function createNumberForm(decimal: DecimalMark = ".", decimals = 0): NumberForm {
  return { decimal, decimals, prefix: "", suffix: "" };
}

/** Halves round away from zero, as in assembly/format/numbers.ts. */
function roundToPower(value: number, power: number): number {
  const size = Math.abs(value);
  if (!(size * power < MAX_SCALED && size > 0)) return value + 0;
  // Dividing gives the sign without a branch, which would be mispredicted.
  return ((value / size) * Math.floor(size * power + 0.5)) / power + 0;
}

export function roundToDecimals(values: Float64Array, decimals: number): Float64Array {
  if (decimals > MAX_FIXED_DECIMALS) return values;
  const [rounded, power] = [new Float64Array(values.length), POWERS_OF_TEN[decimals]];
  for (let row = 0; row < values.length; row++) rounded[row] = roundToPower(values[row], power);
  return rounded;
}

/** The fewest decimals, from `minimum` up, that write all `values` exactly. */
export function countDecimals(values: Float64Array, minimum: number): number {
  let decimals = minimum;
  for (let row = 0; row < values.length && decimals <= MAX_FIXED_DECIMALS;) {
    if (Math.abs(roundToPower(values[row], POWERS_OF_TEN[decimals]) - values[row]) > 0) decimals++;
    else row++;
  }
  return decimals;
}

export function formatNumber(value: number, { decimal, decimals, prefix, suffix, missing = "" }: NumberForm): string {
  if (Number.isNaN(value)) return missing;
  const size = Math.abs(value);
  const isFixed = decimals <= MAX_FIXED_DECIMALS && size * POWERS_OF_TEN[decimals] < MAX_SCALED;
  const digits = isFixed ? roundToPower(size, POWERS_OF_TEN[decimals]).toFixed(decimals) : toText(size);
  return (value < 0 && /[1-9I]/.test(digits) ? "-" : "") + prefix + digits.replace(".", decimal) + suffix;
}

/** Replaces each 32-bit float with the shortest decimal that rounds to it, so that 0.1 is 0.1 in every format. */
export function widenFloat32(values: Float64Array): Float64Array {
  const widened = new Float64Array(values.length);
  for (let row = 0; row < values.length; row++) widened[row] = findShortestDecimal(Math.fround(values[row]));
  return widened;
}

function findShortestDecimal(float: number): number {
  const size = Math.abs(float);
  if (!(size >= 1e-9 && size < 1e6)) {
    const candidates = size > 0 && size < Infinity ? [6, 7, 8, 9] : [];
    return (
      candidates.map((digits) => Number(float.toPrecision(digits))).find((each) => Math.fround(each) === float) ?? float
    );
  }
  // Starts at 6 significant digits. 9 always suffice.
  let decimals = 5;
  while (size * POWERS_OF_TEN[decimals] >= 1e6) decimals--;
  while (size * POWERS_OF_TEN[decimals] < 1e5) decimals++;
  for (; ; decimals++) {
    const candidate = Math.floor(size * POWERS_OF_TEN[decimals] + 0.5) / POWERS_OF_TEN[decimals];
    if (Math.fround(candidate) === size) return float < 0 ? -candidate : candidate;
  }
}
