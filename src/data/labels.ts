import { isList, listOf, type NumberArray } from "./arrays.ts";
import { counted, RarefitError, show, showAll, suggest } from "./errors.ts";

export type Label = string | number | boolean;
export type Labels<L extends Label = Label> = ArrayLike<L> & (readonly L[] | NumberArray);

/** Labels as indices into their sorted classes. */
export interface Classes<L extends Label = Label> {
  readonly classes: readonly L[];
  readonly codes: Int32Array;
  readonly counts: Int32Array;
}

/** Labels that are whole numbers within ±this, the usual ones, are counted in an array instead of a Map. */
const SMALL_LABEL = 128;

/** The codes may be `y` itself, and must not be changed. */
export function encodeLabels<L extends Label>(y: Labels<L>, name = "y", rows?: number): Classes<L> {
  checkLength(y, name, rows);
  const { keys, offset, labels, sizes } = keySmallIntegers(y) ?? keyByArrival(y, name);
  const classes = labels.filter((_, place) => sizes[place] > 0).toSorted(compareLabels) as L[];
  const codeAt = positionsIn(classes, labels);
  const counts = new Int32Array(classes.length);
  for (const [place, code] of codeAt.entries()) if (code >= 0) counts[code] = sizes[place];
  if (codeAt.every((code, place) => code < 0 || code === place - offset)) return { classes, codes: keys, counts };

  const codes = new Int32Array(keys.length);
  for (let row = 0; row < codes.length; row++) codes[row] = codeAt[keys[row] + offset];
  return { classes, codes, counts };
}

/** A row's label is `labels[keys[row] + offset]`, and `sizes` counts each label's rows. */
interface Keyed {
  readonly keys: Int32Array;
  readonly offset: number;
  readonly labels: readonly Label[];
  readonly sizes: ArrayLike<number>;
}

function keySmallIntegers(y: Labels): Keyed | undefined {
  if (typeof y[0] !== "number") return undefined;
  const keys = y instanceof Int32Array ? y : new Int32Array(y.length);
  for (let row = 0; keys !== y && row < keys.length; row++) {
    const label = y[row];
    if (typeof label !== "number" || (keys[row] = label | 0) !== label) return undefined;
  }
  const sizes = new Int32Array(2 * SMALL_LABEL);
  for (let row = 0; row < keys.length; row++) {
    const place = (keys[row] + SMALL_LABEL) >>> 0;
    if (place >= 2 * SMALL_LABEL) return undefined;
    sizes[place]++;
  }
  const [first, last] = [sizes.findIndex(Boolean), sizes.findLastIndex(Boolean)];
  const labels = listOf(last + 1 - first, (place) => first + place - SMALL_LABEL);
  return { keys, offset: SMALL_LABEL - first, labels, sizes: sizes.subarray(first) };
}

function keyByArrival(y: Labels, name: string): Keyed {
  const keys = new Int32Array(y.length);
  const keyOf = new Map<Label, number>();
  const sizes: number[] = [];
  for (let row = 0; row < keys.length; row++) {
    let key = keyOf.get(y[row]);
    if (key === undefined) {
      checkLabel(y[row], y[0], name, row);
      keyOf.set(y[row], (key = sizes.push(0) - 1));
    }
    sizes[(keys[row] = key)]++;
  }
  return { keys, offset: 0, labels: [...keyOf.keys()], sizes };
}

/** As `encodeLabels`, for a step that learns from the difference between classes. */
export function encodeTrainingLabels<L extends Label>(y: Labels<L>, rows: number, step: string): Classes<L> {
  const labels = encodeLabels(y, "y", rows);
  checkClasses(labels.classes, step);
  return labels;
}

export function checkClasses(classes: readonly Label[], step: string): void {
  if (classes.length >= 2) return;
  const found = classes.length === 0 ? "the data has no rows" : `every label is ${show(classes[0])}`;
  throw new RarefitError("INVALID_LABELS", `${step} needs at least two classes, but ${found}.`);
}

export function checkLength(values: unknown, name: string, rows?: number): asserts values is ArrayLike<unknown> {
  if (!isList(values)) {
    const hint = values instanceof Promise ? " Is an await missing?" : "";
    throw new RarefitError(
      "INVALID_INPUT",
      `${name} must be an array or a typed array of numbers, but is ${show(values)}.${hint}`,
    );
  }
  if (rows !== undefined && values.length !== rows) {
    throw new RarefitError(
      "SHAPE_MISMATCH",
      `${name} has ${counted(values.length, "value")} for ${counted(rows, "row")}. It needs one for each.`,
    );
  }
}

function checkLabel(label: unknown, first: unknown, name: string, row: number): void {
  if (!isLabel(label)) {
    throw new RarefitError(
      "INVALID_LABELS",
      `${name} has ${show(label)} at row ${row}, but must hold strings, numbers or booleans. Fill it in or drop the row.`,
    );
  }
  if (typeof label !== typeof first) {
    throw new RarefitError(
      "INVALID_LABELS",
      `${name} mixes ${show(first)} at row 0 with ${show(label)} at row ${row}. Convert them to one type.`,
    );
  }
}

export function isLabel(value: unknown): value is Label {
  return typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);
}

export function compareLabels(a: Label, b: Label): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** The index in `classes` of each of `labels`, or -1. */
export function positionsIn(classes: readonly Label[], labels: readonly Label[]): Int32Array {
  const positions = new Map(classes.map((label, position) => [label, position]));
  return Int32Array.from(labels, (label) => positions.get(label) ?? -1);
}

/** The rows of each code, ascending. */
export function rowsByCode({ codes, counts }: Pick<Classes, "codes" | "counts">): Int32Array[] {
  const rows = new Int32Array(codes.length);
  const cursors = new Int32Array(counts.length);
  for (let code = 1; code < counts.length; code++) cursors[code] = cursors[code - 1] + counts[code - 1];
  for (let row = 0; row < codes.length; row++) rows[cursors[codes[row]]++] = row;
  return Array.from(cursors, (end, code) => rows.subarray(end - counts[code], end));
}

/** Reads an option such as `{ spam: 500 }` into one entry per class, undefined where it names none. */
export function valuesByClass(
  byLabel: Readonly<Record<string, number>>,
  classes: readonly Label[],
  option: string,
): (number | undefined)[] {
  const given = new Map(Object.entries(byLabel));
  const names = classes.map(String);
  const unknown = [...given.keys()].find((name) => !names.includes(name));
  if (unknown !== undefined) {
    throw new RarefitError(
      "INVALID_OPTION",
      `${option} names the class ${show(unknown)}, which no row has. ${suggest(unknown, names)}`,
    );
  }
  return names.map((name) => given.get(name));
}

/** The class that a binary measure is about: the one given, or 1 or true where labels leave no doubt. */
export function positiveLabel(classes: readonly Label[], given: Label | undefined, metric: string): Label {
  if (given !== undefined) {
    // A sample may hold negatives only.
    if (classes.includes(given) || (classes.length === 1 && typeof given === typeof classes[0])) return given;
    throw new RarefitError(
      "INVALID_OPTION",
      `${metric}: positive is ${show(given)}, but the labels are ${showAll(classes)}.`,
    );
  }
  if (typeof classes[0] === "boolean") return true;
  if (classes.every((label) => label === 0 || label === 1)) return 1;
  throw new RarefitError(
    "INVALID_OPTION",
    `${metric} cannot tell which of ${showAll(classes)} is positive. Pass { positive: ${show(classes.at(-1))} }, for example.`,
  );
}
