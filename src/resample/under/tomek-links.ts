import { argMax, flagsAt, itemsWhere, pick } from "../../data/arrays.ts";
import type { MatrixInput, TableInput } from "../../data/input.ts";
import { weightByCode } from "../../data/weights.ts";
import { defineSampler } from "../../step/sampler.ts";
import { Space } from "../space.ts";
import { CLEANING_OPTIONS, type CleaningCall, cleanedClasses, type CleaningOptions, Survivors } from "./cleaning.ts";

/**
 * Removes rows that form a link: two rows of different classes, each the other's nearest (Tomek 1976).
 *
 * @example await tomekLinks({ strategy: "all" }).resample(X, y); // removes both ends of each link
 */
export const tomekLinks = defineSampler<CleaningOptions, MatrixInput | TableInput>({
  name: "tomekLinks",
  options: CLEANING_OPTIONS,
  async plan(call) {
    const space = new Space(call);
    return new Survivors(call).remove(await linkedRows(call, space, space.rows)).plan();
  },
});

/** The rows of cleaned classes that form a link within `among`. */
export async function linkedRows(call: CleaningCall, space: Space, among: Int32Array): Promise<Int32Array> {
  const { codes, counts } = call.labels;
  const isCleaned = cleanedClasses(call);
  const nearest = new Int32Array(codes.length).fill(-1);
  const search = async (rows: Int32Array) => {
    const { neighbors } = await space.around(rows, 1, among);
    for (let place = 0; place < neighbors.length; place++) nearest[rows[place]] = neighbors[place];
  };

  // Every link has an end outside the largest class, so most of that class need not be searched.
  const largest = argMax(weightByCode(pick(codes, among), counts.length, undefined));
  const ends = itemsWhere(among, (row) => codes[row] !== largest);
  await search(3 * ends.length > among.length ? among : ends);
  const isNamed = flagsAt(codes.length, pick(nearest, ends));
  await search(itemsWhere(among, (row) => isNamed[row] === 1 && nearest[row] < 0));
  return itemsWhere(among, (row) => {
    const other = nearest[row];
    return other >= 0 && nearest[other] === row && codes[other] !== codes[row] && isCleaned[codes[row]];
  });
}
