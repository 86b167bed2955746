import { indicesWhere } from "../../data/arrays.ts";
import type { MatrixInput, TableInput } from "../../data/input.ts";
import * as option from "../../step/option.ts";
import { defineSampler } from "../../step/sampler.ts";
import { partOf } from "../space.ts";
import { fallBackOnSmote, interpolate, neighborsWithin, SMOTE_OPTIONS, type SmoteOptions } from "./interpolate.ts";
import { foreignShares, growBySurroundings, isInDanger } from "./surroundings.ts";

export interface BorderlineSmoteOptions extends SmoteOptions {
  /** How many nearest rows of any class tell whether a row is in danger. Default 10. */
  readonly mNeighbors: number;
  /** "borderline-1" (the default) pairs rows within their class. "borderline-2" also goes up to halfway to others. */
  readonly kind: "borderline-1" | "borderline-2";
}

/**
 * SMOTE from only the rows in danger: those with at least half their neighbours in other classes, but not all (Han, Wang
 * and Mao 2005).
 *
 * @example await borderlineSmote({ kind: "borderline-2" }).resample(X, y);
 */
export const borderlineSmote = defineSampler<BorderlineSmoteOptions, MatrixInput | TableInput>({
  name: "borderlineSmote",
  options: {
    ...SMOTE_OPTIONS,
    mNeighbors: option.integer(10, 2),
    kind: option.oneOf("borderline-1", ["borderline-1", "borderline-2"]),
  },
  plan(call) {
    const { k, mNeighbors, kind } = call.options;
    return growBySurroundings(call, Math.max(k, mNeighbors), async (change, around) => {
      const shares = foreignShares(call, around, mNeighbors);
      const inDanger = indicesWhere(shares.length, (place) => isInDanger(shares[place]));
      if (inDanger.length === 0) return fallBackOnSmote(call, change, "none of its rows lies on a border");
      if (kind === "borderline-1") return interpolate(call, change, await neighborsWithin(call, change, inDanger));

      const blends = interpolate(call, change, partOf(around, inDanger, Math.min(k, around.k)));
      const { partner, fraction } = blends;
      for (let place = 0; place < partner.length; place++)
        if (call.labels.codes[partner[place]] !== change.code) fraction[place] /= 2;
      return blends;
    });
  },
});
