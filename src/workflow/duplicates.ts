import { pick } from "../data/arrays.ts";
import { firstIdenticalRows } from "../data/identical-rows.ts";
import type { Data } from "../data/input.ts";
import type { Classes, Label } from "../data/labels.ts";

/** Sets of identical rows whose labels differ. */
export interface Conflicts<L extends Label = Label> {
  readonly sets: number;
  readonly rows: number;
  /** For the first few sets, the first row with each label, counted from 0. */
  readonly examples: readonly { readonly rows: readonly number[]; readonly labels: readonly L[] }[];
}

const EXAMPLES = 5;

/** `duplicates` counts the rows that equal an earlier one, whatever their labels. */
export function findDuplicates<L extends Label>(
  X: Data,
  { classes, codes }: Classes<L>,
): { duplicates: number; conflicts: Conflicts<L> } {
  const first = firstIdenticalRows(X);
  const conflicting = new Set(first.filter((source, row) => codes[source] !== codes[row]));
  const examples = [...conflicting]
    .toSorted((a, b) => a - b)
    .slice(0, EXAMPLES)
    .map((source) => {
      const rowOfCode = new Map<number, number>();
      for (let row = source; row < X.rows && rowOfCode.size < EXAMPLES; row++)
        if (first[row] === source && !rowOfCode.has(codes[row])) rowOfCode.set(codes[row], row);
      return { rows: [...rowOfCode.values()], labels: pick(classes, [...rowOfCode.keys()]) };
    });
  return {
    duplicates: first.filter((source, row) => source < row).length,
    conflicts: { sets: conflicting.size, rows: first.filter((source) => conflicting.has(source)).length, examples },
  };
}
