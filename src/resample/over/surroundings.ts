// For the variants of SMOTE that choose seeds by which classes lie around a row.
import { itemsWhere, pick, placesOf } from "../../data/arrays.ts";
import type { Plan } from "../../step/rows/plan.ts";
import { type ClassChange, type Grow, growClasses } from "../by-class.ts";
import { type Neighborhoods, partOf, Space } from "../space.ts";
import { targetCounts } from "../strategy.ts";
import { betweenRows, type SmoteCall } from "./interpolate.ts";

/** Gives `grow` the `k` nearest rows, of any class, of each row of its class. One search serves all classes. */
export async function growBySurroundings(
  call: SmoteCall,
  k: number,
  grow: (change: ClassChange, around: Neighborhoods, space: Space) => ReturnType<Grow>,
): Promise<Plan> {
  const { codes, counts } = call.labels;
  const space = new Space(call);
  const targets = targetCounts(call, "over");
  const growing = itemsWhere(space.rows, (row) => targets[codes[row]] > counts[codes[row]]);
  const around = await space.around(growing, k);
  const places = placesOf(growing, codes.length);
  return growClasses(
    call,
    betweenRows(call, (change) => grow(change, partOf(around, pick(places, change.rows)), space)),
    targets,
  );
}

/** For each row, the share of its first `count` neighbours that are of another class. */
export function foreignShares({ labels: { codes } }: SmoteCall, around: Neighborhoods, count = around.k): Float64Array {
  const { rows, k, neighbors } = around;
  const looked = Math.min(count, k);
  const shares = new Float64Array(rows.length);
  for (let place = 0; place < rows.length; place++) {
    let foreign = 0;
    for (let rank = 0; rank < looked; rank++)
      foreign += Number(codes[neighbors[place * k + rank]] !== codes[rows[place]]);
    shares[place] = foreign / looked;
  }
  return shares;
}

/** At least half of its neighbours are of other classes, but not all, which would make it noise. */
export function isInDanger(foreignShare: number): boolean {
  return foreignShare >= 0.5 && foreignShare < 1;
}
