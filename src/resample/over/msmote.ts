import { indicesWhere } from "../../data/arrays.ts";
import { counted } from "../../data/errors.ts";
import type { MatrixInput, TableInput } from "../../data/input.ts";
import { defineSampler } from "../../step/sampler.ts";
import { partOf } from "../space.ts";
import { fallBackOnSmote, interpolate, SMOTE_OPTIONS, type SmoteOptions } from "./interpolate.ts";
import { foreignShares, growBySurroundings } from "./surroundings.ts";

/**
 * Modified SMOTE (Hu, Liang, Ma and He 2009). A row whose `k` neighbours are all of its class is safe, and pairs with any
 * of them. One with none is noise, and seeds nothing. The rest are on the border, and pair with the nearest row of their
 * class. A note gives the three counts.
 *
 * @example const { notes } = await msmote().resample(X, y);
 */
export const msmote = defineSampler<SmoteOptions, MatrixInput | TableInput>({
  name: "msmote",
  options: SMOTE_OPTIONS,
  plan: (call) =>
    growBySurroundings(call, call.options.k, (change, around) => {
      const shares = foreignShares(call, around);
      const seeding = indicesWhere(shares.length, (place) => shares[place] < 1);
      const safe = indicesWhere(shares.length, (place) => shares[place] === 0).length;
      call.job.note(
        "MSMOTE_COUNTS",
        `Of ${counted(shares.length, "row")} in ${change.title}: ${safe} safe, ${seeding.length - safe} border, ${shares.length - seeding.length} noise.`,
      );
      if (seeding.length === 0) return fallBackOnSmote(call, change, "all of its rows look like noise");

      const near = partOf(around, seeding);
      for (let place = 0; place < seeding.length; place++) {
        if (shares[seeding[place]] === 0) continue;
        let nearest = place * near.k;
        while (call.labels.codes[near.neighbors[nearest]] !== change.code) nearest++;
        near.neighbors.fill(near.neighbors[nearest], place * near.k, (place + 1) * near.k);
      }
      return interpolate(call, change, near);
    }),
});
