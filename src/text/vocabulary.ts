import { indicesWhere, pick } from "../data/arrays.ts";
import { counted, RarefitError } from "../data/errors.ts";
import type { Counts } from "./count.ts";
import type { CountOptions } from "./options.ts";
import type { Terms } from "./terms.ts";

export interface Frequencies {
  /** In the order of code points. */
  readonly terms: Terms;
  /** How many texts hold each. */
  readonly textCounts: Int32Array;
  /** How often each occurs in all, where that matters. */
  readonly uses: Int32Array | undefined;
  /** How many terms there were, also those left out as too rare. */
  readonly found: number;
}

/** For each term, in how many texts it stands; or with `occurrences`, how often in all. */
export function frequencies(batches: readonly Counts[], terms: number, occurrences = false): Int32Array {
  const totals = new Int32Array(terms);
  for (const { entries } of batches) {
    for (let entry = 0; entry < entries.length; entry += 2)
      totals[entries[entry]] += occurrences ? entries[entry + 1] : 1;
  }
  return totals;
}

export function fewestTexts({ minDf }: CountOptions, texts: number): number {
  return Math.max(1, minDf < 1 ? minDf * texts : minDf);
}

/** The places of the terms that become columns. */
export function chooseTerms(
  { textCounts, uses, found }: Frequencies,
  texts: number,
  options: CountOptions,
): Int32Array {
  const { minDf, maxDf, maxFeatures = Infinity } = options;
  const [fewest, most] = [fewestTexts(options, texts), maxDf <= 1 ? maxDf * texts : maxDf];
  const places = indicesWhere(textCounts.length, (place) => textCounts[place] >= fewest && textCounts[place] <= most);
  if (places.length === 0) {
    const cause =
      found > 0
        ? `minDf ${minDf} and maxDf ${maxDf} leave out all ${counted(found, "term")}. Lower minDf or raise maxDf`
        : `${counted(texts, "text")} yielded none. A word needs two letters or digits, and must not be a stop word`;
    throw new RarefitError("EMPTY_VOCABULARY", `There are no terms to count: ${cause}.`);
  }
  return maxFeatures < places.length ? mostFrequent(places, uses ?? textCounts, maxFeatures) : places;
}

/** Keeps the order of `ids`, in which ties are also broken. */
function mostFrequent(ids: Int32Array, totals: Int32Array, count: number): Int32Array {
  const top = pick(totals, ids).toSorted().subarray(-count);
  let tiesLeft = top.lastIndexOf(top[0]) + 1;
  return ids.filter((id) => totals[id] > top[0] || (totals[id] === top[0] && tiesLeft-- > 0));
}
