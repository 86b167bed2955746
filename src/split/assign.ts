import { argMax, indicesWhere, pick } from "../data/arrays.ts";
import { type Classes, rowsByCode } from "../data/labels.ts";
import { type Random, shuffled } from "../data/random.ts";
import { weightByCode } from "../data/weights.ts";

/**
 * Deals whole units to parts of the given shares, so that each class is divided as nearly as it can be by those shares.
 * Returns each row's part.
 */
export function assignParts(
  { codes, counts }: Pick<Classes, "codes" | "counts">,
  unitOf: Int32Array,
  shares: readonly number[],
  random: Random,
): Int32Array {
  const parts = shares.length;
  const quotas = classQuotas(counts, shares);
  const filled = new Int32Array(quotas.length);
  const sizes = new Int32Array(weightByCode(unitOf, unitOf.length, undefined));
  const partOfUnit = new Int32Array(unitOf.length);

  // Large units first, while there is room to even them out.
  const shared = indicesWhere(unitOf.length, (row) => sizes[unitOf[row]] > 1);
  const large = [
    ...shuffled(
      indicesWhere(sizes.length, (unit) => sizes[unit] > 1),
      random,
    ),
  ].toSorted((a, b) => sizes[b] - sizes[a]);
  const ranks = new Int32Array(sizes.length);
  for (const [rank, unit] of large.entries()) ranks[unit] = rank;
  const members = rowsByCode({ codes: pick(ranks, pick(unitOf, shared)), counts: pick(sizes, large) });
  const totals = new Float64Array(parts);
  for (const [rank, unit] of large.entries()) {
    const unitCodes = pick(codes, pick(shared, members[rank]));
    const part = emptiestPart(unitCodes, { filled, totals, counts, shares, rowCount: codes.length });
    for (const code of unitCodes) filled[code * parts + part]++;
    totals[part] += unitCodes.length;
    partOfUnit[unit] = part;
  }

  // Single rows, in random order, fill each class's places that are left.
  const nextPart = new Int32Array(counts.length);
  const singles = shuffled(
    indicesWhere(unitOf.length, (row) => sizes[unitOf[row]] === 1),
    (position) => random(position + large.length),
  );
  lowerQuotasToFit(quotas, filled, parts);
  for (const row of singles) {
    const first = codes[row] * parts;
    while (filled[first + nextPart[codes[row]]] >= quotas[first + nextPart[codes[row]]]) nextPart[codes[row]]++;
    filled[first + nextPart[codes[row]]]++;
    partOfUnit[unitOf[row]] = nextPart[codes[row]];
  }
  return pick(partOfUnit, unitOf);
}

/** Rows by class and part. What rounding leaves over goes to the parts that are furthest behind overall. */
function classQuotas(counts: Int32Array, shares: readonly number[]): Int32Array {
  const quotas = new Int32Array(counts.length * shares.length);
  const behind = new Float64Array(shares.length);
  for (const [code, count] of counts.entries()) {
    const quota = quotas.subarray(code * shares.length, (code + 1) * shares.length);
    let left = count;
    for (const [part, share] of shares.entries()) {
      // Where parts differ in size the first is for training, and must not lose a class.
      left -= quota[part] = Math.max(Math.floor(count * share), Number(part === 0 && share !== shares[1]));
      behind[part] += count * share - quota[part];
    }
    // A class that could be on every side is, even if overall sizes then come out a little uneven.
    const order = shares
      .map((_, part) => part)
      .toSorted((a, b) => Number(quota[a] > 0) - Number(quota[b] > 0) || behind[b] - behind[a]);
    for (const part of order.slice(0, left)) {
      quota[part]++;
      behind[part]--;
    }
  }
  return quotas;
}

/** Where units overfilled a part, other parts must do with less: those that lack most rows give up the least. */
function lowerQuotasToFit(quotas: Int32Array, filled: Int32Array, parts: number): void {
  for (let first = 0; first < quotas.length; first += parts) {
    const [quota, have] = [quotas.subarray(first, first + parts), filled.subarray(first, first + parts)];
    let excess = quota.reduce((total, wanted, part) => total + Math.max(0, have[part] - wanted), 0);
    for (; excess > 0; excess--) quota[argMax(quota.map((wanted, part) => (wanted > have[part] ? wanted : 0)))]--;
  }
}

interface Filling {
  readonly filled: Int32Array;
  readonly totals: Float64Array;
  readonly counts: Int32Array;
  readonly shares: readonly number[];
  readonly rowCount: number;
}

/** The part that has least, for its size, of the classes in a unit. Rare classes count most; overall size breaks ties. */
function emptiestPart(unitCodes: Int32Array, { filled, totals, counts, shares, rowCount }: Filling): number {
  const isWholeClass = unitCodes.length === counts[unitCodes[0]] && unitCodes.every((code) => code === unitCodes[0]);
  let [best, leastFull] = [0, Infinity];
  for (let part = 0; part < shares.length; part++) {
    // A test part is not given a unit that exceeds it and fits the training part better, or that holds a whole class.
    if (
      shares[part] !== shares[0] &&
      (isWholeClass || (shares[part] < shares[0] && unitCodes.length > shares[part] * rowCount))
    )
      continue;
    let fullness = (Number.EPSILON * totals[part]) / shares[part];
    for (const code of unitCodes)
      fullness += filled[code * shares.length + part] / (shares[part] * counts[code] * counts[code]);
    if (fullness < leastFull) [best, leastFull] = [part, fullness];
  }
  return best;
}
