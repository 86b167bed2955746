import assert from "node:assert/strict";
import type { PeerSet } from "../scripts/python.ts";

export interface Job {
  readonly name: string;
  /** Makes the inputs, which is not timed. */
  readonly prepare: () => Contest | Promise<Contest>;
}

export interface Contest<Result = unknown> {
  /** A function of bench/peers/, and its arguments; or a slow peer in JavaScript, which is timed once. */
  readonly peer: string | (() => Promise<{ way: string; summary: number[] }>);
  readonly inputs: object;
  run(): Result | Promise<Result>;
  /** Only moves the bytes that any way of doing the job must move. Timed where the lead is small. */
  bare?(result: NoInfer<Result>): unknown;
  /** Throws unless the result agrees with the peer's summary. */
  check(result: NoInfer<Result>, summary: number[]): void | Promise<void>;
}

export interface Group {
  readonly name: string;
  /** The least geometric mean of the ratios that is aimed for. */
  readonly meanGoal?: number;
  /** The least single ratio that is aimed for. */
  readonly eachGoal: number;
  /** Jobs are named "row: column" and shown as a grid of ratios. Peers that take very long are stopped. */
  readonly isGrid?: boolean;
  /** Default "classic". */
  readonly peers?: PeerSet;
  readonly jobs: readonly Job[];
}

/** Ties `check` to the type of `run`'s result. */
export const contest = <Result>(parts: Contest<Result>): Contest => parts;

export function assertClose(
  ours: ArrayLike<number>,
  theirs: ArrayLike<number>,
  tolerance: number,
  leastShare = 1,
): void {
  assert.equal(ours.length, theirs.length);
  const close = Array.from(ours).filter(
    (value, index) => Math.abs(value - theirs[index]) <= tolerance * Math.max(1, Math.abs(value)),
  );
  assert.ok(
    close.length >= leastShare * ours.length,
    `only ${close.length} of ${ours.length} values agree with the peer's`,
  );
}
