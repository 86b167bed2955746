import { argMin, indicesWhere, itemsWhere } from "../../data/arrays.ts";
import type { MatrixInput, TableInput } from "../../data/input.ts";
import * as option from "../../step/option.ts";
import { defineSampler } from "../../step/sampler.ts";
import { Space } from "../space.ts";
import { CLEANING_OPTIONS, cleanedClasses, type CleaningOptions, commonestClass, Survivors } from "./cleaning.ts";

export interface NeighborhoodCleaningOptions extends CleaningOptions {
  /** Default 3. */
  readonly k: number;
  /** Only a class larger than this share of the smallest loses rows for crowding that one. Default 0.5. */
  readonly thresholdCleaning: number;
}

/**
 * Removes rows that most of their `k` neighbours disagree with, and the neighbours that outvote a row of the smallest class
 * (Laurikkala 2001).
 *
 * @example await neighborhoodCleaningRule().resample(X, y);
 */
export const neighborhoodCleaningRule = defineSampler<NeighborhoodCleaningOptions, MatrixInput | TableInput>({
  name: "neighborhoodCleaningRule",
  options: { ...CLEANING_OPTIONS, k: option.integer(3), thresholdCleaning: option.nonNegative(0.5) },
  async plan(call) {
    const { codes, counts } = call.labels;
    const smallest = argMin(counts);
    const isCleaned = cleanedClasses(call);
    const crowds = (code: number) =>
      isCleaned[code] && counts[code] > call.options.thresholdCleaning * counts[smallest];
    const space = new Space(call);
    const judged = itemsWhere(space.rows, (row) => isCleaned[codes[row]] || codes[row] === smallest);
    const { k, neighbors } = await space.around(judged, call.options.k);

    const isRemoved = new Uint8Array(codes.length);
    for (let place = 0; k > 0 && place < judged.length; place++) {
      const [code, start, end] = [codes[judged[place]], place * k, (place + 1) * k];
      if (isCleaned[code] && commonestClass(codes, neighbors, start, end) !== code) isRemoved[judged[place]] = 1;
      // As in imbalanced-learn, a rare row is one of its own k voters.
      if (code !== smallest || commonestClass(codes, neighbors, start, end - 1, code) === code) continue;
      for (let entry = start; entry < end; entry++)
        if (crowds(codes[neighbors[entry]])) isRemoved[neighbors[entry]] = 1;
    }
    return new Survivors(call).remove(indicesWhere(codes.length, (row) => isRemoved[row] === 1)).plan();
  },
});
