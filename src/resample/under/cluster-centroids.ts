import { centroidsOf } from "../../cluster/centroids.ts";
import { type Clusters, kMeans } from "../../cluster/k-means.ts";
import { concatenate, itemsExcept, pick } from "../../data/arrays.ts";
import { counted } from "../../data/errors.ts";
import type { Data, MatrixInput, TableInput } from "../../data/input.ts";
import { shuffled } from "../../data/random.ts";
import { isNumeric } from "../../data/table.ts";
import { takeRows } from "../../data/take.ts";
import { weightByCode } from "../../data/weights.ts";
import { metricOption } from "../../neighbors/search.ts";
import * as option from "../../step/option.ts";
import { maskPlaceholders } from "../../step/rows/domain.ts";
import type { MadeRows } from "../../step/rows/plan.ts";
import { defineSampler, type SamplerCall } from "../../step/sampler.ts";
import { shrinkClasses } from "../by-class.ts";
import { type MetricOption, Space } from "../space.ts";
import { type SamplingOptions, samplingOptions } from "../strategy.ts";

export interface ClusterCentroidsOptions extends SamplingOptions, MetricOption {
  /** "soft" makes each cluster's mean a new row; "hard" keeps its most central row. "auto" is hard for sparse data. */
  readonly voting: "auto" | "soft" | "hard";
}

/**
 * Replaces a common class with one row for each of its k-means clusters.
 *
 * @example await clusterCentroids({ voting: "hard" }).resample(X, y);
 */
export const clusterCentroids = defineSampler<ClusterCentroidsOptions, MatrixInput | TableInput>({
  name: "clusterCentroids",
  options: {
    ...samplingOptions("under"),
    voting: option.oneOf("auto", ["auto", "soft", "hard"]),
    metric: metricOption,
  },
  async plan(call) {
    const { X, options, job } = call;
    const isSoft = options.voting === "auto" ? X.kind !== "sparse" : options.voting === "soft";
    const space = new Space(call);
    const add: MadeRows[] = [];

    const { keep } = await shrinkClasses(call, async ({ code, title, rows, count, random }) => {
      const members = space.measurable(rows);
      if (members.length === 0) return shuffled(rows, random("spare"), count);
      const clusters = await kMeans(takeRows(space.points, members), count, random("centres"), job);
      const central = pick(members, centralPlaces(clusters));
      if (isSoft) {
        const means = meanRows(call, members, central, clusters);
        add.push({ kind: "rows", code, X: means, source: central.map(() => -1), templates: central });
      }

      const missing = count - central.length;
      if (missing > 0)
        job.note(
          "CLUSTERS_TOPPED_UP",
          `The rows of ${title} formed ${counted(central.length, "cluster")}. Random ones make up the ${count}.`,
        );
      const spare = shuffled(itemsExcept(rows, central, X.rows), random("spare"), missing);
      return isSoft ? spare : concatenate([central, spare]);
    });
    return { keep, add };
  },
});

function centralPlaces({ codes, counts, squares }: Clusters): Int32Array {
  const central = new Int32Array(counts.length).fill(-1);
  for (let place = 0; place < codes.length; place++) {
    if (central[codes[place]] < 0 || squares[place] < squares[central[codes[place]]]) central[codes[place]] = place;
  }
  return central;
}

/** In a table, means ignore missing cells and placeholders, and other columns come from the `central` rows. */
function meanRows(
  { X, getDomains }: SamplerCall<unknown>,
  members: Int32Array,
  central: Int32Array,
  clusters: Clusters,
): Data {
  if (X.kind !== "table") return centroidsOf(takeRows(X, members), clusters);
  const totalsOf = (values: Float64Array) => weightByCode(clusters.codes, central.length, values);
  const typical = takeRows(X, central);
  const columns = X.columns.map((column, position) => {
    if (!isNumeric(column)) return typical.columns[position];
    const cells = maskPlaceholders(pick(column.values, members), getDomains()[position]!);
    const present = totalsOf(cells.map((cell) => Number(!Number.isNaN(cell))));
    return {
      ...column,
      values: totalsOf(cells.map((cell) => cell || 0)).map((total, cluster) => total / present[cluster]),
    };
  });
  return { ...typical, columns };
}
