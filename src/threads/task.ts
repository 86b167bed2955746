// Work that threads or machines can share: numbered units, whose results do not depend on who does which.
import { type ErrorCode, RarefitError } from "../data/errors.ts";
import type { Job } from "../step/job.ts";

/** The units from `start` to `end`, with the data that only they need. */
export interface Portion<Piece> {
  readonly start: number;
  readonly end: number;
  readonly piece: Piece;
}

/** What one thread sees of the whole. In parts, typed arrays that fill their buffers move to the caller, and views are copied. */
export interface Share<Piece, Part> {
  readonly total: number;
  /** They ascend. */
  readonly portions: AsyncIterable<Portion<Piece>> | Iterable<Portion<Piece>>;
  readonly give: (part: Part) => void;
  /** Counts units as done, for progress. */
  readonly advance: (units: number) => void;
}

export interface Task<Setting, Piece, Part> {
  readonly name: string;
  /** The bundle of a `thread.ts` that serves this task. */
  readonly script: string;
  /** Runs once on every thread, with a copy of the setting. */
  readonly work: (setting: Setting, share: Share<Piece, Part>, job: Job) => Promise<void>;
}

export interface Assignment<Setting, Piece, Part> {
  readonly setting: Setting;
  readonly total: number;
  /** Roughly what one thread would take. */
  readonly milliseconds: number;
  /** What progress is reported as, if at all. */
  readonly stage?: string;
  /** No portion reaches past a multiple of this, as past a fold, whose units share a set-up. */
  readonly period?: number;
  readonly pieceOf?: (start: number, end: number) => Piece;
  /** Lets the arrays of pieces move to a helper, in place of being copied. Never for a user's. */
  readonly usesPiecesUp?: boolean;
  /** Parts arrive in any order. */
  readonly receive: (part: Part) => void;
}

/** Works through a share in short ranges, with the whole stretched over `steps`. */
export async function inPortions(
  { portions, total, advance }: Share<unknown, never>,
  steps: number,
  job: Job,
  work: (start: number, end: number) => void,
): Promise<void> {
  for await (const { start, end } of portions) {
    const [first, last] = [start, end].map((unit) => Math.round((unit / total) * steps));
    let reached = start;
    await job.inRanges(undefined, last - first, (from, to) => {
      work(first + from, first + to);
      const units = start + Math.floor((to / (last - first)) * (end - start)) - reached;
      reached += units;
      advance(units);
    });
    if (reached < end) advance(end - reached);
  }
}

/** An error as plain data. */
export interface Failure {
  readonly code: ErrorCode;
  readonly message: string;
}

export function failureOf(error: unknown): Failure {
  return error instanceof RarefitError
    ? { code: error.code, message: error.message }
    : { code: "WORKER_FAILED", message: `A worker failed: ${String(error)}.` };
}
