// What `compare` and `train` need of a queue. "rarefit/queue" provides it, so that browsers never load that.
import { isRecord, RarefitError } from "../data/errors.ts";
import type { Note } from "../step/job.ts";
import * as option from "../step/option.ts";

/** A way to workers on other machines, from `connectQueue`. It holds no connection between runs. */
export interface Queue {
  readonly kind: "queue";
  /** About the workers that were there on connecting. */
  readonly notes: readonly Note[];
  /** Stores the setting, which all requests share, for as long as `use` takes. */
  readonly withSession: <T>(
    task: "folds" | "predictions",
    setting: unknown,
    signal: AbortSignal | undefined,
    use: (session: Session) => Promise<T>,
  ) => Promise<T>;
}

export interface Session {
  /** How many jobs the workers can take at once, as last seen. */
  readonly threads: number;
  /** Has a worker answer a request, which is made only once there is room for it. */
  readonly ask: <Answer>(request: () => unknown) => Promise<Answer>;
}

const EXPECTED = 'what connectQueue(url) of "rarefit/queue" resolves to';

export const queueOption = option.custom<Queue | undefined>(undefined, EXPECTED, (value) => {
  // The usual message would quote the password in a URL.
  if (typeof value === "string" || Array.isArray(value))
    throw new RarefitError("INVALID_OPTION", `queue must be ${EXPECTED}, and not the URL itself.`);
  return isRecord(value) && value.kind === "queue";
});
