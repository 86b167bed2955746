// Iterative stratification (Sechidis, Tsoumakas and Vlahavas 2011), extended to units of rows that must stay together.
import { argMin, concatenate, itemsWhere, pick, range } from "../data/arrays.ts";
import { type Random, randomBelow, shuffled } from "../data/random.ts";
import { type LabelSets, rowsByLabel } from "./label-sets.ts";

const UNPLACED = -1;

/**
 * Returns each row's part, and the rows by label and part.
 *
 * The label with the fewest rows left is dealt out first, as it has the fewest chances to come
 * out even. A unit goes to the part that has least of that label for its share, or else fewest rows, or else any.
 */
export function stratifyIteratively(
  sets: LabelSets,
  unitOf: Int32Array,
  shares: readonly number[],
  random: (purpose: string | number) => Random,
): { parts: Int32Array; filled: Int32Array } {
  const { starts, labels, counts, none } = sets;
  const parts = shares.length;
  const { sizes, firstRows, nextRows } = linkUnits(unitOf);
  const members = rowsByLabel(sets);
  const left = counts.slice();
  const filled = new Int32Array(counts.length * parts);
  const totals = new Int32Array(parts);
  const partOfUnit = new Int32Array(unitOf.length).fill(UNPLACED);
  const tied = new Int32Array(parts);
  const ties = random("ties");

  const neediestPart = (label: number, unit: number): number => {
    let [leastFull, leastTotal, count] = [Infinity, Infinity, 0];
    for (let part = 0; part < parts; part++) {
      // Half a row more rounds to the nearest quota where shares differ.
      const fullness = label === none ? 0 : (filled[label * parts + part] + 0.5) / shares[part];
      const total = (totals[part] + 0.5) / shares[part];
      if (fullness > leastFull || (fullness === leastFull && total > leastTotal)) continue;
      if (fullness < leastFull || total < leastTotal) count = 0;
      leastFull = fullness;
      leastTotal = total;
      tied[count++] = part;
    }
    return tied[count === 1 ? 0 : randomBelow(ties, unit, count)];
  };

  const dealOut = (label: number): void => {
    const waiting = itemsWhere(pick(unitOf, members[label]), (unit) => partOfUnit[unit] === UNPLACED);
    for (const unit of largestFirst(shuffled(waiting, random(label)), sizes)) {
      if (partOfUnit[unit] !== UNPLACED) continue;
      const part = (partOfUnit[unit] = neediestPart(label, unit));
      totals[part] += sizes[unit];
      for (let row = firstRows[unit]; row >= 0; row = nextRows[row]) {
        for (let entry = starts[row]; entry < starts[row + 1]; entry++) {
          filled[labels[entry] * parts + part]++;
          left[labels[entry]]--;
        }
      }
    }
  };

  let open = range(none);
  while ((open = itemsWhere(open, (label) => left[label] > 0)).length > 0) dealOut(open[argMin(pick(left, open))]);
  // Rows with no label come last, and even out the parts' sizes.
  dealOut(none);
  return { parts: pick(partOfUnit, unitOf), filled };
}

/** Each unit's rows as a linked list that ends in -1, which spares an array for each of what are mostly single rows. */
function linkUnits(unitOf: Int32Array): Record<"sizes" | "firstRows" | "nextRows", Int32Array> {
  const sizes = new Int32Array(unitOf.length);
  const firstRows = new Int32Array(unitOf.length).fill(-1);
  const nextRows = new Int32Array(unitOf.length);
  for (let row = 0; row < unitOf.length; row++) {
    sizes[unitOf[row]]++;
    nextRows[row] = firstRows[unitOf[row]];
    firstRows[unitOf[row]] = row;
  }
  return { sizes, firstRows, nextRows };
}

/** Large units go while there is room to even them out. */
function largestFirst(units: Int32Array, sizes: Int32Array): Int32Array {
  const large = [...itemsWhere(units, (unit) => sizes[unit] > 1)].toSorted((a, b) => sizes[b] - sizes[a]);
  return concatenate([new Int32Array(large), itemsWhere(units, (unit) => sizes[unit] === 1)]);
}
