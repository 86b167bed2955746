import { findSupportVectors } from "../../classify/support-vectors.ts";
import { flagsAt, indicesWhere, pick, placesOf } from "../../data/arrays.ts";
import type { MatrixInput, TableInput } from "../../data/input.ts";
import { onlyRows } from "../../data/take.ts";
import * as option from "../../step/option.ts";
import { defineSampler } from "../../step/sampler.ts";
import { fallBackOnSmote, interpolate, neighborsWithin, SMOTE_OPTIONS, type SmoteOptions } from "./interpolate.ts";
import { foreignShares, growBySurroundings, isInDanger } from "./surroundings.ts";

export interface SvmSmoteOptions extends SmoteOptions {
  /** How many nearest rows of any class tell whether a row is in danger. Default 10. */
  readonly mNeighbors: number;
  /** The longest step outwards, as a share of the distance to the neighbour. Default 0.5. */
  readonly outStep: number;
  /** The inverse strength of the support vector machine's penalty. Default 1. */
  readonly C: number;
}

/**
 * SMOTE from a class's support vectors under a Gaussian kernel (Nguyen, Cooper and Kamei 2011). One that is in danger steps
 * towards a neighbour of its class. A safe one steps away from it, which widens the class.
 *
 * @example await svmSmote({ outStep: 0.5 }).resample(X, y);
 */
export const svmSmote = defineSampler<SvmSmoteOptions, MatrixInput | TableInput>({
  name: "svmSmote",
  options: {
    ...SMOTE_OPTIONS,
    mNeighbors: option.integer(10, 2),
    outStep: option.positive(0.5),
    C: option.positive(1),
  },
  plan(call) {
    const { X, labels, options, job } = call;
    return growBySurroundings(call, options.mNeighbors, async (change, around, { points, rows }) => {
      const members = indicesWhere(rows.length, (place) => labels.codes[rows[place]] === change.code);
      const support = await findSupportVectors(onlyRows(points, rows), flagsAt(rows.length, members), options.C, job);
      const shares = foreignShares(call, around);
      const seeding = indicesWhere(members.length, (place) => support[members[place]] === 1 && shares[place] < 1);
      if (seeding.length === 0) return fallBackOnSmote(call, change, "it has no support vector that is not noise");

      const blends = interpolate(call, change, await neighborsWithin(call, change, seeding));
      const seedShares = pick(shares, pick(placesOf(change.rows, X.rows), blends.source));
      for (let place = 0; place < seedShares.length; place++)
        if (!isInDanger(seedShares[place])) blends.fraction[place] *= -options.outStep;
      return blends;
    });
  },
});
