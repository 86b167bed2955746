import * as option from "../step/option.ts";
import { readOptions, type Schema } from "../step/read-options.ts";
import type { Queue } from "../workflow/queue.ts";
import { Line } from "./line.ts";
import { describeOthers } from "./roster.ts";
import { QueueSession } from "./session.ts";

export interface QueueOptions {
  /** How many seconds to wait for a first or a new worker, and for a server that has gone silent. Default 10. */
  readonly patience: number;
}

const OPTIONS: Schema<QueueOptions> = { patience: option.integer(10) };

/**
 * Checks that a Redis or Valkey server answers and has workers, and returns a `queue` for `compare` and `train`. Each run
 * makes a connection of its own, so there is nothing to close.
 *
 * @example await compare(X, y, { queue: await connectQueue("redis://localhost:6379") });
 */
export async function connectQueue(url: string | URL, options?: Partial<QueueOptions>): Promise<Queue> {
  const { patience } = readOptions("connectQueue", OPTIONS, options);
  const first = await Line.open(url, patience, undefined);
  const roster = await first.awaitWorkers().finally(() => first.close());

  const withSession: Queue["withSession"] = async (task, setting, signal, use) => {
    const line = await Line.open(url, patience, signal);
    const session = new QueueSession(line);
    try {
      await session.start({ task, setting });
      return await use(session);
    } finally {
      await session.end().finally(() => line.close());
    }
  };
  const notes = roster.others.length > 0 ? [{ code: "OTHER_VERSION", message: describeOthers(roster) }] : [];
  return Object.freeze({ kind: "queue", notes, withSession });
}
