// A picture of what a sampler did.
import { concatenate, flagsAt, indicesWhere, itemsWhere, pick, placesOf } from "../data/arrays.ts";
import type { Data } from "../data/input.ts";
import { encodeLabels, type Label, type Labels, positionsIn, rowsByCode } from "../data/labels.ts";
import type { Matrix } from "../data/matrix.ts";
import { shuffled } from "../data/random.ts";
import { takeRows } from "../data/take.ts";
import { encodeTable } from "../preprocess/encode-table.ts";
import { principalPlane, project } from "../preprocess/principal-plane.ts";
import { Job, type Run } from "../step/job.ts";
import { OriginKind } from "../step/rows/plan.ts";
import type { Resampled } from "../step/sampler.ts";

export interface MapPoint {
  readonly x: number;
  readonly y: number;
  /** An index into the map's classes. */
  readonly code: number;
}

export interface ResamplingMap<L extends Label = Label> {
  readonly classes: readonly L[];
  /** A sample of the input, with the parents of all added points. */
  readonly given: readonly (MapPoint & { readonly row: number; readonly isDropped: boolean })[];
  /** A sample of the new rows. `parents` are indices into `given`. */
  readonly added: readonly (MapPoint & { readonly parents: readonly number[] })[];
}

const [MOST_GIVEN, MOST_ADDED] = [3000, 800];

/**
 * Projects a sample of the rows before and after resampling on the first two principal components of the former.
 * Each class gets the same room in the sample, so that a rare one is seen whole.
 *
 * @example const { given, added } = await mapResampling(X, y, await smote().resample(X, y));
 */
export async function mapResampling<L extends Label>(
  X: Data,
  y: Labels<L>,
  resampled: Resampled<Data, Labels<L>>,
  run?: Run,
): Promise<ResamplingMap<L>> {
  const job = new Job(run);
  const labels = encodeLabels(y);
  const { kind, source, partner } = resampled.origin;
  const sample = (rows: Int32Array, most: number) => shuffled(rows, job.random(0, "map"), Math.min(rows.length, most));
  const parentsOf = (row: number) => [source[row], partner[row]].filter((parent) => parent >= 0);

  const newRows = sample(
    indicesWhere(kind.length, (row) => kind[row] !== OriginKind.original),
    MOST_ADDED,
  );
  const room = Math.ceil(MOST_GIVEN / labels.classes.length);
  const drawn = concatenate(rowsByCode(labels).map((rows) => sample(rows, room)));
  const rows = Int32Array.from(new Set([...drawn, ...[...newRows].flatMap(parentsOf)])).toSorted();

  const [before, after] = await encoded(takeRows(X, rows), takeRows(resampled.X, newRows), job);
  const plane = principalPlane(before);
  const [givenPoints, addedPoints] = [before, after].map((matrix) => project(matrix, plane).data);
  const at = (points: Float64Array, place: number) => ({ x: points[2 * place], y: points[2 * place + 1] });
  const kept = flagsAt(
    X.rows,
    itemsWhere(source, (_, row) => kind[row] === OriginKind.original),
  );
  const places = placesOf(rows, X.rows);
  const codes = positionsIn(labels.classes, Array.from(pick(resampled.y, newRows) as ArrayLike<L>));
  return {
    classes: labels.classes,
    given: Array.from(rows, (row, place) => ({
      ...at(givenPoints, place),
      code: labels.codes[row],
      row,
      isDropped: !kept[row],
    })),
    added: Array.from(newRows, (row, place) => ({
      ...at(addedPoints, place),
      code: codes[place],
      parents: parentsOf(row).map((parent) => places[parent]),
    })),
  };
}

/** Both as numbers, by an encoding that is learned from the first. */
async function encoded(before: Data, after: Data, job: Job): Promise<Matrix[]> {
  if (before.kind !== "table" || after.kind !== "table") return [before, after] as Matrix[];
  const { fitted, X } = await encodeTable().fitTransform(before, undefined, job.control);
  return [X, await fitted.transform(after, job.control)];
}
