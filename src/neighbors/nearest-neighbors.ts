import { counted, RarefitError } from "../data/errors.ts";
import { checkColumns, type MatrixInput, readMatrix } from "../data/input.ts";
import { Job, type Run } from "../step/job.ts";
import * as option from "../step/option.ts";
import { readOptions, type Schema } from "../step/read-options.ts";
import type { Neighbors } from "./results.ts";
import { findNeighbors, type Metric, metricOption } from "./search.ts";

export interface NearestNeighborsOptions {
  /** How many neighbours to find for each query. Default 5. */
  readonly k: number;
  /** The rows to find neighbours for. By default the rows of X, none of which is then its own neighbour. */
  readonly queries?: MatrixInput;
  /** "euclidean" (the default), or "cosine": one minus the cosine of the angle. */
  readonly metric: Metric;
}

const OPTIONS: Schema<NearestNeighborsOptions> = {
  k: option.integer(5),
  queries: option.custom(undefined, "a matrix", (value) => typeof value === "object"),
  metric: metricOption,
};

/**
 * Finds the exact `k` nearest rows of X for each query, nearest first. Ties go to the lower row.
 *
 * @example
 * const { indices, distances } = await nearestNeighbors([[0], [1], [5]], { k: 1 }); // [1, 0, 1] and [1, 1, 4]
 */
export async function nearestNeighbors(
  X: MatrixInput,
  options?: Partial<NearestNeighborsOptions>,
  run?: Run,
): Promise<Neighbors> {
  const { k, metric, queries: givenQueries } = readOptions("nearestNeighbors", OPTIONS, options);
  const job = new Job(run);
  const points = readMatrix(X, "nearestNeighbors");
  const queries =
    givenQueries === undefined
      ? undefined
      : checkColumns(readMatrix(givenQueries, "nearestNeighbors", "queries"), points.cols, "queries");
  const available = queries ? points.rows : Math.max(0, points.rows - 1);
  if (k > available) {
    throw new RarefitError(
      "TOO_FEW_ROWS",
      `nearestNeighbors: k is ${k}, but each query has only ${counted(available, "row")} to choose from. Lower k.`,
    );
  }
  return findNeighbors(points, { k, metric, queries }, job);
}
