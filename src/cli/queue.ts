// Turns --queue into a queue.
import type { Run } from "../step/job.ts";
import type { Queue } from "../workflow/queue.ts";
import { catchingSignals, sayNotes } from "./terminal.ts";

export interface QueueFlags {
  readonly queue?: string;
  readonly patience?: number;
}

/** Call it before reading data, so that a wrong URL costs no time. An empty one means no queue. */
export async function queueOf({ queue: url, patience }: QueueFlags): Promise<Queue | undefined> {
  if (!url) return undefined;
  const queue = await (await import("../queue/connect.ts")).connectQueue(url, { patience });
  sayNotes(queue.notes);
  return queue;
}

/** With a queue, Ctrl-C first takes the data off the server. */
export function cleaningUp<T>(queue: Queue | undefined, run: Run, work: (run: Run) => Promise<T>): Promise<T> {
  return queue ? catchingSignals((signal) => work({ ...run, signal })) : work(run);
}
