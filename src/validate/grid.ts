// Turns a grid of parameters into its combinations.
import { isList, listOf } from "../data/arrays.ts";
import { isRecord, RarefitError, show } from "../data/errors.ts";

/** The values to try, by parameter. */
export type Grid = Readonly<Record<string, ArrayLike<unknown>>>;

/** One value of each parameter. */
export type Combination<G extends Grid = Grid> = { readonly [Name in keyof G]: G[Name][number] };

const MAX_CANDIDATES = 10_000;

/** Every combination, with the last parameter changing fastest. */
export function combinationsOf<G extends Grid>(grid: G): Combination<G>[] {
  const refuse = (problem: string) => new RarefitError("INVALID_OPTION", `gridSearch: ${problem}`);
  if (!isRecord(grid) || Object.keys(grid).length === 0)
    throw refuse(`the grid must list values by parameter, such as { C: [1, 10] }, but is ${show(grid)}.`);
  const axes = Object.entries(grid);
  for (const [name, values] of axes) {
    if (!isList(values) || values.length === 0)
      throw refuse(`${show(name)} in the grid must be an array of at least one value, but is ${show(values)}.`);
  }
  const count = axes.reduce((product, [, values]) => product * values.length, 1);
  if (count > MAX_CANDIDATES)
    throw refuse(`the grid has ${count} combinations, but the limit is ${MAX_CANDIDATES}. Search a coarser one first.`);

  return listOf(count, (index) => {
    let stride = count;
    const chosen = axes.map(([name, values]) => [
      name,
      values[Math.floor(index / (stride /= values.length)) % values.length],
    ]);
    return Object.fromEntries(chosen) as Combination<G>;
  });
}
