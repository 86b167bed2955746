// The values that each numeric column of a table allows in a synthetic row.
import { sum } from "../../data/arrays.ts";
import type { Data } from "../../data/input.ts";
import { isNumeric, type NumericColumn, type Table } from "../../data/table.ts";
import { type Extent, extentOf } from "./extent.ts";
import { dropPlaceholders } from "./placeholders.ts";

export interface Bounds {
  readonly min: number;
  readonly max: number;
}

/** The bounds exclude placeholders, so any cell outside them is one. */
export interface Domain extends Bounds {
  /** Including placeholders. */
  readonly outerBounds: Bounds;
  /** Every value is a multiple of this. It is 0 for the kind "number". */
  readonly step: number;
  /** Whether the column has only two regular values, such as 0 and 1. */
  readonly isFlag: boolean;
}

/** By column index; undefined for a column that is not numeric. */
export type Domains = readonly (Domain | undefined)[];

/** Two values other than 0 and 1 make a flag only in a column with at least this many cells. */
const MIN_FLAG_CELL_COUNT = 20;

/** The years 1 and 9999 stand for "always" and "never". */
export const isPlaceholderTime = (time: number): boolean => time < -6.2e13 || time > 2.5e14;

export function computeDomain(kind: NumericColumn["kind"], extent: Extent): Domain {
  const regular = dropPlaceholders(
    extent.getExtremes().filter(({ value }) => kind !== "date" || !isPlaceholderTime(value)),
  );
  const [min, max] = [regular[0]?.value ?? Infinity, regular.at(-1)?.value ?? -Infinity];
  return {
    min,
    max,
    outerBounds: { min: extent.lowest, max: extent.highest },
    step: kind === "date" ? extent.timeStep : Number(kind === "integer"),
    isFlag:
      regular.length <= 2 &&
      ((min === 0 && max === 1) || sum(regular.map(({ count }) => count)) >= MIN_FLAG_CELL_COUNT),
  };
}

/** Returns a function that computes the domains of `X` on its first call. A matrix has none. */
export function createDomainGetter(X: Data): () => Domains {
  const columns = X.kind === "table" ? X.columns : [];
  let domains: Domains | undefined;
  return () =>
    (domains ??= columns.map((column) =>
      isNumeric(column) ? computeDomain(column.kind, extentOf(column)) : undefined,
    ));
}

/** Replaces placeholders with NaN. Returns `values` itself if the column has none. */
export function maskPlaceholders(values: Float64Array, { min, max, outerBounds }: Domain): Float64Array {
  if (min === outerBounds.min && max === outerBounds.max) return values;
  const masked = new Float64Array(values);
  for (let row = 0; row < masked.length; row++) if (masked[row] < min || masked[row] > max) masked[row] = NaN;
  return masked;
}

export function clampValue(value: number, { min, max }: Bounds): number {
  return value < min ? min : value > max ? max : value;
}

/** Rounds up if `draw`, uniform in [0, 1), is below the fractional part. This is unbiased, and monotonic for one `draw`. */
export function roundRandomly(value: number, draw: number): number {
  const floor = Math.floor(value);
  return draw < value - floor ? floor + 1 : floor;
}

/** Whether two rows have the same categories, flags, placeholders and missing cells. */
export function haveSameDiscreteCells({ columns }: Table, domains: Domains, row: number, otherRow: number): boolean {
  return columns.every(({ kind, values }, index) => {
    const [cell, otherCell, domain] = [values[row], values[otherRow], domains[index]];
    if (Object.is(cell, otherCell) || cell === otherCell) return true;
    if (!domain) return kind !== "category" && cell !== null && otherCell !== null;
    const isRegular = (value: number) => value >= domain.min && value <= domain.max;
    return !domain.isFlag && isRegular(cell as number) && isRegular(otherCell as number);
  });
}
