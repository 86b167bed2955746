import { allocate, flagsAt, itemsWhere } from "../../data/arrays.ts";
import type { MatrixInput, TableInput } from "../../data/input.ts";
import { drawByWeight, randomBelow } from "../../data/random.ts";
import * as option from "../../step/option.ts";
import { defineSampler, type SamplerCall } from "../../step/sampler.ts";
import { portableMath } from "../../wasm/math.ts";
import { type ClassChange, growClasses } from "../by-class.ts";
import { Space } from "../space.ts";
import { betweenRows, fallBackOnSmote, SMOTE_OPTIONS, type SmoteOptions, stepBetween } from "./interpolate.ts";

export interface ProWSynOptions extends SmoteOptions {
  /** Into how many levels of nearness to other classes a class is divided. Default 5. */
  readonly levels: number;
  /** Each level seeds exp(-theta) times as many rows as the one before. Default 1. */
  readonly theta: number;
}

/**
 * Proximity-weighted synthesis (Barua, Islam and Murase 2013). Round by round, every row of another class names its `k`
 * nearest rare rows, which form the next level. New rows lie between any two of one level, mostly the first.
 *
 * @example await proWSyn({ levels: 5, theta: 1 }).resample(X, y);
 */
export const proWSyn = defineSampler<ProWSynOptions, MatrixInput | TableInput>({
  name: "proWSyn",
  options: { ...SMOTE_OPTIONS, levels: option.integer(5), theta: option.nonNegative(1) },
  plan(call) {
    const space = new Space(call);
    const grow = async (change: ClassChange) => {
      const levels = await findLevels(call, space, change);
      const first = levels.findIndex((rows) => rows.length >= 2);
      if (first < 0) return fallBackOnSmote(call, change, "no level has two rows");
      const weights = levels.map((rows, level) =>
        rows.length < 2 ? 0 : portableMath().exp(call.options.theta * (first - level)),
      );

      const drawn = drawByWeight(weights, change.count, change.random("levels"));
      const [randomSeed, randomPartner] = [change.random("seeds"), change.random("partners")];
      const [source, partner] = [allocate(Int32Array, drawn.length), allocate(Int32Array, drawn.length)];
      for (let place = 0; place < drawn.length; place++) {
        const rows = levels[drawn[place]];
        const seed = randomBelow(randomSeed, place, rows.length);
        source[place] = rows[seed];
        partner[place] = rows[(seed + 1 + randomBelow(randomPartner, place, rows.length - 1)) % rows.length];
      }
      return stepBetween(call, change, source, partner);
    };
    return growClasses(call, betweenRows(call, grow));
  },
});

async function findLevels(
  { X, labels, options }: SamplerCall<ProWSynOptions>,
  space: Space,
  { code, rows }: ClassChange,
): Promise<Int32Array[]> {
  const others = itemsWhere(space.rows, (row) => labels.codes[row] !== code);
  const levels: Int32Array[] = [];
  let left = rows;
  while (levels.length < options.levels - 1 && left.length > options.k && others.length > 0) {
    const isNamed = flagsAt(X.rows, (await space.nearest(others, options.k, left)).neighbors);
    levels.push(itemsWhere(left, (row) => isNamed[row] === 1));
    left = itemsWhere(left, (row) => isNamed[row] === 0);
  }
  return [...levels, left];
}
