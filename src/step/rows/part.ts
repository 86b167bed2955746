import { pick } from "../../data/arrays.ts";
import { takeRows } from "../../data/take.ts";
import { withFirstRows } from "./origin.ts";
import type { Addition, Plan } from "./plan.ts";

/** The plan that makes only some of a plan's output rows, which must ascend. */
export function partOfPlan({ keep, add }: Required<Plan>, rows: Int32Array): Required<Plan> {
  let next = 0;
  const placesIn = (first: number, count: number) => {
    const start = next;
    while (rows[next] < first + count) next++;
    return rows.subarray(start, next).map((row) => row - first);
  };
  return {
    keep: pick(keep, placesIn(0, keep.length)),
    add: [...withFirstRows(add, keep.length)]
      .map(([addition, first]) => partOfAddition(addition, placesIn(first, addition.source.length)))
      .filter(({ source }) => source.length > 0),
  };
}

function partOfAddition(addition: Addition, places: Int32Array): Addition {
  const source = pick(addition.source, places);
  if (addition.kind === "copies") return { ...addition, source };
  if (addition.kind === "rows") {
    const { X, templates } = addition;
    return { ...addition, source, X: takeRows(X, places), templates: templates && pick(templates, places) };
  }
  if (addition.kind === "variations")
    return { ...addition, source, vary: (cells, place) => addition.vary(cells, places[place]) };
  const { partner, fraction, voters } = addition;
  return {
    ...addition,
    source,
    partner: pick(partner, places),
    fraction: pick(fraction, places),
    voters: voters && ((place) => voters(places[place])),
  };
}
