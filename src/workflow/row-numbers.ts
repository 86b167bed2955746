// Tells whole numbers that only number the rows from those that measure something.
import { sum } from "../data/arrays.ts";

/** With fewer rows, counting upwards may be chance. */
const FEWEST_ROWS = 12;
/** A count may start again, but less often than hours or the days of a month do. */
const SHORTEST_RUN = 40;
const FEWEST_NEIGHBORS = 19;
const NEIGHBORS_PER_REPEAT = 20;
const WIDEST_SPAN_PER_ROW = 64;

/** The smallest of some whole numbers, and how many lie from it to the largest. */
export interface Span {
  readonly low: number;
  readonly size: number;
}

/** Undefined unless all values are whole or missing. */
export function spanOfWholeNumbers(values: Float64Array): Span | undefined {
  let [low, high] = [Infinity, -Infinity];
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (Math.floor(value) < value) return undefined;
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return Number.isFinite(high - low) ? { low, size: high - low + 1 } : undefined;
}

/** `rowsOfClass` are those of the largest class, whose order survives sorting the file by class. */
export function numbersRows(values: Float64Array, span: Span, rowsOfClass: Int32Array): boolean {
  if (span.size < Math.max(FEWEST_ROWS, values.length / 10)) return false;
  return counts(values, rowsOfClass, 1) || counts(values, rowsOfClass, -1) || avoidsRepeats(values, span);
}

function counts(values: Float64Array, rows: Int32Array, direction: number): boolean {
  const steps: number[] = [];
  let breaksLeft = Math.floor(rows.length / SHORTEST_RUN);
  for (let place = 1; place < rows.length; place++) {
    const step = direction * (values[rows[place]] - values[rows[place - 1]]);
    if (step > 0) steps.push(step);
    else if (--breaksLeft < 0) return false;
  }
  // A measure by which the file was sorted rises too, but with far longer steps in its tails.
  const mean = sum(steps) / steps.length;
  return steps.length >= FEWEST_ROWS - 1 && 2 * steps.filter((step) => 2 * step + 1 >= mean).length >= steps.length;
}

/** Measures that often differ by 1 are also equal, half as often. Shuffled row numbers never are. */
function avoidsRepeats(values: Float64Array, { low, size }: Span): boolean {
  if (size > WIDEST_SPAN_PER_ROW * values.length) return false;
  const seen = new Uint8Array(size + 2);
  let [neighbors, repeats] = [0, 0];
  for (let row = 0; row < values.length; row++) {
    if (Number.isNaN(values[row])) continue;
    const place = values[row] - low + 1;
    if (seen[place] === 0) neighbors += seen[place - 1] + seen[place + 1];
    else if (NEIGHBORS_PER_REPEAT * ++repeats > Math.min(values.length, neighbors + 200)) return false;
    seen[place] = 1;
  }
  return neighbors >= FEWEST_NEIGHBORS && NEIGHBORS_PER_REPEAT * repeats <= neighbors;
}
