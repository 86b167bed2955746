import type { Label } from "../data/labels.ts";
import type { Note } from "../step/job.ts";
import type { ShareMethod } from "./methods.ts";

export interface Share<L extends Label = Label> {
  readonly label: L;
  /** NaN for a group of which the sample has no row. */
  readonly share: number;
  /** The 95% interval. */
  readonly low: number;
  readonly high: number;
  /** The share of the model's predictions, which is biased. */
  readonly naive: number;
}

export interface GroupShares<L extends Label = Label> {
  readonly rows: number;
  /** How many labelled rows the estimate rests on. */
  readonly labelledRows: number;
  readonly shares: readonly Share<L>[];
}

export interface Shares<L extends Label = Label> extends GroupShares<L> {
  readonly method: ShareMethod;
  /** What must be true for the intervals to hold. */
  readonly assumes: string;
  readonly groups?: readonly (GroupShares<L> & { readonly group: Label })[];
  readonly notes: readonly Note[];
}
