// What clients, workers and their threads say to each other.
import type { Failure } from "../threads/task.ts";

/** All that a BullMQ job holds: where its request is. */
export interface Ticket {
  readonly run: string;
  readonly job: number;
}

/** Stored once for a run. */
export interface Setting {
  readonly task: string;
  readonly setting: unknown;
}

export type Reply = { readonly answer: unknown } | { readonly failure: Failure };

/** To a thread. The setting comes only with the first request of a run. */
export type Order =
  | { readonly kind: "answer"; readonly run: string; readonly setting?: Uint8Array; readonly request: Uint8Array }
  | { readonly kind: "forget"; readonly run: string };

/** From a thread. */
export interface Report {
  /** An encoded `Reply`. */
  readonly reply: Uint8Array;
  readonly failure?: Failure;
}
