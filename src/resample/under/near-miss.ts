import { argMin, concatenate, flagsAt, itemsWhere, lowestScoring, pick } from "../../data/arrays.ts";
import { counted } from "../../data/errors.ts";
import type { MatrixInput, TableInput } from "../../data/input.ts";
import { rowsByCode } from "../../data/labels.ts";
import { metricOption } from "../../neighbors/search.ts";
import * as option from "../../step/option.ts";
import { defineSampler } from "../../step/sampler.ts";
import { shrinkClasses } from "../by-class.ts";
import { type MetricOption, Space } from "../space.ts";
import { samplingOptions, type Strategy } from "../strategy.ts";

export interface NearMissOptions extends MetricOption {
  /** How many rows each class should end with. Default "auto": all alike. */
  readonly strategy: Strategy;
  /**
   * 1 (the default) keeps the rows nearest to their `k` nearest rare rows, and 2 those nearest to their `k` farthest. 3 lets
   * each rare row name its nearest rows, and keeps of those the farthest from their `k` nearest rare rows.
   */
  readonly version: 1 | 2 | 3;
  /** Default 3. */
  readonly k: number;
  /** How many rows each rare row names in version 3. Default 3. */
  readonly nNeighborsVer3: number;
}

/**
 * Keeps common rows by their distance from the smallest class (Mani and Zhang 2003).
 *
 * @example await nearMiss({ version: 3 }).resample(X, y);
 */
export const nearMiss = defineSampler<NearMissOptions, MatrixInput | TableInput>({
  name: "nearMiss",
  options: {
    strategy: samplingOptions("under").strategy,
    version: option.oneOf(1, [1, 2, 3]),
    k: option.integer(3),
    nNeighborsVer3: option.integer(3),
    metric: metricOption,
  },
  plan(call) {
    const { X, labels, options, job } = call;
    const space = new Space(call);
    const rare = space.measurable(rowsByCode(labels)[argMin(labels.counts)]);
    // Empty rows are never measured, and so come last.
    const scores = new Float64Array(X.rows).fill(Infinity);

    async function lowestOf(rows: Int32Array, count: number, sign = 1): Promise<Int32Array> {
      const search = options.version === 2 ? "farthest" : "nearest";
      const { rows: measured, k, distances } = await space[search](space.measurable(rows), options.k, rare);
      for (let place = 0; place < measured.length; place++) {
        let total = 0;
        for (let rank = 0; rank < k; rank++) total += distances[place * k + rank];
        scores[measured[place]] = sign * total;
      }
      return lowestScoring(rows, pick(scores, rows), count);
    }

    return shrinkClasses(call, async ({ rows, count, title }) => {
      if (options.version !== 3) return lowestOf(rows, count);
      const isNamed = flagsAt(
        X.rows,
        (await space.nearest(rare, options.nNeighborsVer3, space.measurable(rows))).neighbors,
      );
      const named = itemsWhere(rows, (row) => isNamed[row] === 1);
      if (named.length >= count) return lowestOf(named, count, -1);
      job.note(
        "SHORTLIST_TOPPED_UP",
        `The rare rows named only ${counted(named.length, "row")} of ${title}. The next nearest make up the ${count}.`,
      );
      const others = itemsWhere(rows, (row) => isNamed[row] === 0);
      return concatenate([named, await lowestOf(others, count - named.length)]);
    });
  },
});
