// Counts how a column's values fall among the classes.
import { type Column, isNumeric } from "../data/table.ts";
import { portableMath } from "../wasm/math.ts";
import type { Span } from "./row-numbers.ts";

/** A key below `size` for each row, the same for equal cells. Missing cells have the key 0. */
export interface Keys {
  readonly keys: Int32Array;
  readonly size: number;
}

/** The rows that share a key, and the class that most of them have. */
export interface Group {
  readonly key: number;
  readonly row: number;
  readonly rows: number;
  readonly code: number;
  readonly agreeing: number;
}

/** How many rows' worth of belief it takes that a value says nothing of the class. */
const PRIOR_ROWS = 0.5;

/** Undefined where finding them would show more than `most` different cells. */
export function keysOf(column: Column, most: number, span?: Span): Keys | undefined {
  const keys = new Int32Array(column.values.length);
  if (column.kind === "category") {
    for (let row = 0; row < keys.length; row++) keys[row] = column.values[row] + 1;
    return { keys, size: column.levels.length + 1 };
  }
  if (isNumeric(column) && span && span.size <= most) {
    for (let row = 0; row < keys.length; row++) keys[row] = column.values[row] - span.low + 1;
    return { keys, size: span.size + 1 };
  }
  const known = new Map<unknown, number>([null, NaN, ""].map((missing) => [missing, 0]));
  let size = 1;
  for (let row = 0; row < keys.length; row++) {
    let key = known.get(column.values[row]);
    if (key === undefined) {
      if (size > most) return undefined;
      known.set(column.values[row], (key = size++));
    }
    keys[row] = key;
  }
  return { keys, size };
}

/** The key 1 for each filled cell. Undefined if all are filled. */
export function presenceOf(column: Column): Keys | undefined {
  const keys = new Int32Array(column.values.length);
  if (column.kind === "category") {
    for (let row = 0; row < keys.length; row++) keys[row] = column.values[row] < 0 ? 0 : 1;
  } else if (isNumeric(column)) {
    for (let row = 0; row < keys.length; row++) keys[row] = Number.isNaN(column.values[row]) ? 0 : 1;
  } else for (let row = 0; row < keys.length; row++) keys[row] = column.values[row] ? 1 : 0;
  return keys.includes(0) ? { keys, size: 2 } : undefined;
}

/** Takes one class at a time, so that the cost does not grow with values times classes. */
export function groupsOf({ keys, size }: Keys, rowsByClass: readonly Int32Array[]): Group[] {
  const [totals, inClass, best, codes, examples] = Array.from({ length: 5 }, () => new Int32Array(size));
  for (const [code, rows] of rowsByClass.entries()) {
    const firstRows: number[] = [];
    for (let place = 0; place < rows.length; place++)
      if (inClass[keys[rows[place]]]++ === 0) firstRows.push(rows[place]);
    for (const row of firstRows) {
      const key = keys[row];
      if (inClass[key] > best[key]) [best[key], codes[key], examples[key]] = [inClass[key], code, row];
      totals[key] += inClass[key];
      inClass[key] = 0;
    }
  }
  const groups: Group[] = [];
  for (let key = 0; key < size; key++)
    if (totals[key] > 0)
      groups.push({ key, row: examples[key], rows: totals[key], code: codes[key], agreeing: best[key] });
  return groups;
}

/**
 * Whether the keys predict the labels better than chance does once in `odds` tries. Each row is predicted from the
 * earlier rows with its key, so a value earns nothing by being rare. By Markov's inequality, unrelated keys make the
 * labels `odds` times as likely as the class shares do at most that often.
 */
export function beatsChance({ keys, size }: Keys, rowsByClass: readonly Int32Array[], odds: number): boolean {
  const { log } = portableMath();
  const [totals, inClass] = [new Int32Array(size), new Int32Array(size)];
  let evidence = 0;
  for (const rows of rowsByClass) {
    const share = rows.length / keys.length;
    for (const row of rows)
      evidence += log((inClass[keys[row]]++ / share + PRIOR_ROWS) / (totals[keys[row]]++ + PRIOR_ROWS));
    for (const row of rows) inClass[keys[row]] = 0;
  }
  return evidence >= log(odds);
}
