// Detects data that was already resampled or augmented, whose scores would be inflated, and finds the added rows.
import { flagsAt, concatenate, indicesWhere, itemsWhere } from "../data/arrays.ts";
import type { Data } from "../data/input.ts";
import { type Classes, rowsByCode } from "../data/labels.ts";
import { findCopies } from "../split/chance-duplicates.ts";
import type { Job } from "../step/job.ts";
import { detectCopies } from "./copied-rows.ts";
import { detectInterpolation } from "./interpolated-rows.ts";
import { detectAugmentation } from "./near-repeats.ts";

export interface ResamplingSign {
  readonly kind: "copies" | "shuffled-texts" | "near-texts" | "segments" | "origin-columns";
  readonly message: string;
}

/** A sign is found on a sample of rows. `findRows` then searches all rows of the affected classes. */
export interface Detection extends ResamplingSign {
  readonly findRows: () => Int32Array | Promise<Int32Array>;
}

export interface Resampling {
  readonly signs: ResamplingSign[];
  /** The ascending rows that were derived from others. Every class keeps a row. */
  readonly findAddedRows: () => Promise<Int32Array>;
}

export async function detectResampling(X: Data, labels: Classes, job: Job): Promise<Resampling> {
  if (labels.classes.length < 2) return { signs: [], findAddedRows: () => Promise.resolve(new Int32Array(0)) };
  const rowsByClass = rowsByCode(labels);
  const { equalRows, sources } = findCopies(X);
  const firstInClass = findFirstInClass(equalRows, rowsByClass);
  const distinctRows = rowsByClass.map((rows) => itemsWhere(rows, (row) => firstInClass[row] === row));
  const found = [await detectInterpolation(X, labels, distinctRows, job)];
  for (const column of X.kind === "table" ? X.columns : [])
    if (column.kind === "text") found.push(await detectAugmentation(column, labels, distinctRows, job));
  found.push(detectCopies(X, findFirstInClass(sources, rowsByClass), labels, rowsByClass));
  const detections = found.filter((detection) => detection !== undefined);

  return {
    signs: detections.map(({ kind, message }) => ({ kind, message })),
    async findAddedRows() {
      const parts: Int32Array[] = [new Int32Array(0)];
      for (const { findRows } of detections) parts.push(await findRows());
      const isAdded = flagsAt(X.rows, concatenate(parts));
      for (const rows of distinctRows) if (rows.every((row) => isAdded[row] === 1)) isAdded[rows[0]] = 0;
      return indicesWhere(X.rows, (row) => isAdded[row] === 1 || isAdded[firstInClass[row]] === 1);
    },
  };
}

/** For each row, the first row of its class that has the same key. Keys are below the number of rows. */
function findFirstInClass(keys: Int32Array, rowsByClass: readonly Int32Array[]): Int32Array {
  const firstRows = new Int32Array(keys.length);
  const rowByKey = new Int32Array(keys.length).fill(-1);
  for (const rows of rowsByClass) {
    for (const row of rows) {
      if (rowByKey[keys[row]] < 0) rowByKey[keys[row]] = row;
      firstRows[row] = rowByKey[keys[row]];
    }
    for (const row of rows) rowByKey[keys[row]] = -1;
  }
  return firstRows;
}
