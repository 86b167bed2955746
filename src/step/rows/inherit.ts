import { pick } from "../../data/arrays.ts";
import type { Classes, Labels } from "../../data/labels.ts";
import { weightByCode } from "../../data/weights.ts";
import { withFirstRows } from "./origin.ts";
import type { Addition, Origin } from "./plan.ts";

interface PerRow<Y> {
  readonly y: Y;
  readonly weights: Float64Array | undefined;
  readonly groups: Labels | undefined;
}

/**
 * Gives each output row its source's label, weight and group. A row with no source, such as a centroid, gets its
 * class's mean weight, and the group of its class's first row.
 */
export function inherit<Y extends Labels>(
  { y, weights, groups }: PerRow<Y>,
  labels: Classes,
  { source }: Origin,
  additions: readonly Addition[],
): { y: Y; sampleWeight?: Float64Array; groups?: Labels } {
  const kept = additions.reduce((count, addition) => count - addition.source.length, source.length);
  const donors = additions.some((addition) => addition.kind === "rows") ? source.slice() : source;
  const sampleWeight = weights && pick(weights, source);
  for (const [addition, first] of withFirstRows(additions, kept)) {
    if (addition.kind !== "rows" || !addition.source.includes(-1)) continue;
    const { code } = addition;
    const donor = labels.codes.indexOf(code);
    const meanWeight = weightByCode(labels.codes, labels.counts.length, weights)[code] / labels.counts[code];
    for (let row = first; row < first + addition.source.length; row++) {
      if (source[row] >= 0) continue;
      donors[row] = donor;
      if (sampleWeight) sampleWeight[row] = meanWeight;
    }
  }
  return { y: pick(y, donors), ...(sampleWeight && { sampleWeight }), ...(groups && { groups: pick(groups, donors) }) };
}
