import type { Data } from "../../data/input.ts";

/** A sampler's answer: which input rows stay, and which rows follow them. */
export interface Plan {
  /** Ascending input rows. All of them, if left out. */
  readonly keep?: Int32Array;
  readonly add?: readonly Addition[];
}

export type Addition = Copies | Blends | Variations | MadeRows;

export interface Copies {
  readonly kind: "copies";
  readonly source: Int32Array;
}

/** Rows that lie `fraction` of the way from `source` to `partner`, and have the source's class. */
export interface Blends {
  readonly kind: "blends";
  readonly source: Int32Array;
  readonly partner: Int32Array;
  readonly fraction: Float64Array;
  /** The neighbours of a new row's source, which vote on its labels in multi-label data. */
  readonly voters?: (place: number) => Int32Array;
  /** Whether to scale new rows of a matrix to unit length. */
  readonly unitLength?: boolean;
}

/** Copies of `source` with changed numbers. */
export interface Variations {
  readonly kind: "variations";
  readonly source: Int32Array;
  /** The ascending columns that change: all of a dense matrix, and of a sparse one at least those that sources use. */
  readonly columns: Int32Array;
  /** Changes the cells of those columns, for the new row at `place`. */
  readonly vary: (cells: Float64Array, place: number) => void;
}

/** Rows that the sampler made itself, with the kind and columns of its input. */
export interface MadeRows {
  readonly kind: "rows";
  readonly X: Data;
  /** The index of their class. */
  readonly code: number;
  /** The input row that each comes from, or -1. */
  readonly source: Int32Array;
  /** In a table: the input row whose discrete cells each takes. `X` then only proposes the other cells. */
  readonly templates?: Int32Array;
}

/** The values in `origin.kind`. */
export const OriginKind = { original: 0, copy: 1, synthetic: 2 } as const;

/** Where each output row of a sampler came from. */
export interface Origin {
  /** See `OriginKind`. */
  readonly kind: Uint8Array;
  /** The input row that it is, copies or grew from; -1 if there is none. */
  readonly source: Int32Array;
  /** The other input row, where it lies between two; else -1. */
  readonly partner: Int32Array;
  /** How far it lies from `source` towards `partner`, below 0 if it steps away; else NaN. */
  readonly fraction: Float64Array;
}
