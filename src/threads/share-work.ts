// Shares a task between the calling thread and helpers. Nobody waits for a helper that is slow to start.
import { RarefitError } from "../data/errors.ts";
import { BaseJob } from "../step/base-job.ts";
import type { Job } from "../step/job.ts";
import { countCores } from "../wasm/platform.ts";
import { type Helper, hire, type Listener } from "./helpers.ts";
import { bytesIn, type Order, parcel } from "./messages.ts";
import type { Assignment, Portion, Share, Task } from "./task.ts";

/** A helper is worth its messages for this much work, and its copy of the setting for a millisecond per so many bytes. */
const [LEAST_MILLISECONDS, BYTES_PER_MILLISECOND] = [8, 400_000];
/** All helpers' copies together. */
const MOST_COPIED_BYTES = 1e9;
/** No portion is less than this share of a thread's work. */
const SMALLEST_PORTION = 1 / 64;

export function shareWork<Setting, Piece, Part>(
  task: Task<Setting, Piece, Part>,
  assignment: Assignment<Setting, Piece, Part>,
  job: Job,
): Promise<void> {
  const { setting, total, stage, pieceOf, receive } = assignment;
  const share = { total, advance: job.counter(stage, total), give: receive };
  const helpers = helpersFor(task.script, assignment, job);
  if (helpers.length > 0) return workTogether(task, assignment, share, helpers, job);
  const portions = [{ start: 0, end: total, piece: pieceOf?.(0, total) as Piece }];
  return task.work(setting, { ...share, portions }, job);
}

function helpersFor(script: string, { setting, total, milliseconds }: Assignment<unknown, unknown, never>, job: Job) {
  if (milliseconds < LEAST_MILLISECONDS) return [];
  const threads = job.run.threads ?? countCores();
  if (threads === 1) return [];
  const bytes = bytesIn(setting);
  const worthwhile = milliseconds / (LEAST_MILLISECONDS + bytes / BYTES_PER_MILLISECOND);
  return hire(script, Math.floor(Math.min(total, worthwhile, MOST_COPIED_BYTES / bytes)), threads, milliseconds);
}

/** Portions shrink as the work runs out, so that all threads end together. */
function* portionsOf<Piece>(
  { total, period, pieceOf }: Assignment<unknown, Piece, never>,
  threads: number,
): Generator<Portion<Piece>, undefined> {
  for (let start = 0, end = 0; start < total; start = end) {
    const size = Math.ceil(Math.max((total - start) / 2, total * SMALLEST_PORTION) / threads);
    const left = period === undefined ? Infinity : period - (start % period);
    end = Math.min(total, start + (left <= 1.5 * size ? left : size));
    yield { start, end, piece: pieceOf?.(start, end) as Piece };
  }
}

async function workTogether<Setting, Piece, Part>(
  task: Task<Setting, Piece, Part>,
  assignment: Assignment<Setting, Piece, Part>,
  share: Omit<Share<Piece, Part>, "portions">,
  helpers: readonly Helper[],
  job: Job,
): Promise<void> {
  const { setting, total, usesPiecesUp = false } = assignment;
  const portions = portionsOf(assignment, helpers.length + 1);
  const halt = new AbortController();
  const employed = new Set(helpers);
  /** The helpers that have taken a portion, and are not done. */
  const awaited = new Set<Helper>();
  let wake: (() => void) | undefined;

  function hear(helper: Helper, news: Parameters<Listener>[0]): void {
    if (news.kind === "take") {
      const portion = portions.next().value;
      if (portion) awaited.add(helper);
      helper.thread.hold(awaited.has(helper));
      helper.thread.send(...parcel<Order>({ kind: "portion", portion }, usesPiecesUp));
    } else if (news.kind === "part" || news.kind === "advance") {
      if (!awaited.has(helper)) return;
      if (news.kind === "part") share.give(news.part as Part);
      else share.advance(news.units);
    } else {
      employed.delete(helper);
      if (news.kind !== "died") helper.release();
      if (!awaited.delete(helper) || news.kind === "done") return;
      if (news.kind === "failed") throw new RarefitError(news.code, news.message);
      const cause = news.kind === "died" ? news.cause : "";
      throw new RarefitError("WORKER_FAILED", `A worker thread died (${cause}). If memory ran out, use fewer threads.`);
    }
  }

  const { signal } = job.run;
  const abort = () => halt.abort(signal?.reason);
  signal?.addEventListener("abort", abort);
  halt.signal.addEventListener("abort", () => wake?.());
  try {
    for (const helper of helpers) {
      helper.employ({ task: task.name, setting, total }, (news) => {
        try {
          hear(helper, news);
        } catch (error) {
          halt.abort(error);
        }
        if (awaited.size === 0) wake?.();
      });
    }
    const own = new BaseJob({ ...job.control, signal: halt.signal, threads: 1 }, job.notes);
    await task.work(setting, { ...share, portions }, own);
    if (awaited.size > 0 && !halt.signal.aborted) await new Promise<void>((resolve) => void (wake = resolve));
    halt.signal.throwIfAborted();
  } finally {
    signal?.removeEventListener("abort", abort);
    for (const helper of employed) {
      if (awaited.has(helper)) helper.stop();
      else helper.release();
    }
  }
}
