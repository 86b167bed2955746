import { sum } from "../data/arrays.ts";
import type { Data } from "../data/input.ts";
import type { Classes } from "../data/labels.ts";

const CHARACTERS_PER_WORD = 6;

/** About how much one fit has to read: the filled cells and words, times the outputs to learn. */
export function workloadOf(X: Data, { classes }: Classes): number {
  const outputs = classes.length > 2 ? classes.length / 2 : 1;
  if (X.kind !== "table") return X.data.length * outputs;
  const sizes = X.columns.map((column) =>
    column.kind === "text" ? sum(column.values.map((text) => text?.length ?? 0)) / CHARACTERS_PER_WORD : X.rows,
  );
  return sum(sizes) * outputs;
}
