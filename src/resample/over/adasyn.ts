import { indicesWhere, pick } from "../../data/arrays.ts";
import type { MatrixInput, TableInput } from "../../data/input.ts";
import { drawByWeight } from "../../data/random.ts";
import { defineSampler } from "../../step/sampler.ts";
import { fallBackOnSmote, interpolate, neighborsWithin, SMOTE_OPTIONS, type SmoteOptions } from "./interpolate.ts";
import { foreignShares, growBySurroundings } from "./surroundings.ts";

/**
 * SMOTE in which a row seeds more, the more of its `k` neighbours are of other classes (He, Bai, Garcia and Li 2008).
 *
 * @example await adasyn({ k: 5 }).resample(X, y);
 */
export const adasyn = defineSampler<SmoteOptions, MatrixInput | TableInput>({
  name: "adasyn",
  options: SMOTE_OPTIONS,
  plan: (call) =>
    growBySurroundings(call, call.options.k, async (change, around) => {
      const shares = foreignShares(call, around);
      const hard = indicesWhere(shares.length, (place) => shares[place] > 0);
      if (hard.length === 0) return fallBackOnSmote(call, change, "none of its rows has a neighbour of another class");
      const seeds = drawByWeight(pick(shares, hard), change.count, change.random("seeds"));
      return interpolate(call, change, await neighborsWithin(call, change, hard), seeds);
    }),
});
