import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { JobJson, Processor } from "bullmq";
import { counted } from "../data/errors.ts";
import * as option from "../step/option.ts";
import { readOptions, type Schema } from "../step/read-options.ts";
import { countCores } from "../wasm/platform.ts";
import { Crew } from "./crew.ts";
import { signIn, signOut } from "./roster.ts";
import { dial, QUEUE_NAME, type Server, VERSION } from "./server.ts";

export interface WorkerEvent {
  readonly kind: "ready" | "done" | "failed" | "dropped" | "disconnected" | "reconnected" | "problem";
  /** It holds neither data nor credentials. */
  readonly message: string;
}

export interface WorkerOptions {
  /** How many jobs to do at once. Each thread holds a copy of the data. Default: one for each core. */
  readonly threads?: number;
  readonly onEvent?: (event: WorkerEvent) => void;
}

export interface QueueWorker {
  /** Takes no more jobs, finishes those it has, and disconnects. */
  readonly close: () => Promise<void>;
}

const OPTIONS: Schema<WorkerOptions> = { threads: option.integer(undefined), onEvent: option.callback() };

const BEAT_MILLISECONDS = 1000;
/** Closing does not wait for a server that has been silent for so long. */
const SILENT_MILLISECONDS = 4000;
/** A connection that is dead without being closed is made anew. BullMQ's own waits last 5 seconds. */
const SOCKET_MILLISECONDS = 10_000;

/**
 * Takes folds and batches from a queue until it is closed. If the server goes away, it waits for it to come back.
 *
 * @example const worker = await startWorker("redis://localhost:6379", { threads: 4 });
 */
export async function startWorker(url: string | URL, options?: WorkerOptions): Promise<QueueWorker> {
  const { threads = countCores(), onEvent } = readOptions("startWorker", OPTIONS, options);
  const server = await dial(url, undefined, { socketTimeout: SOCKET_MILLISECONDS });
  const id = randomUUID();
  await signIn(server, id, threads).catch((error: unknown) => {
    server.hangUp();
    throw server.explain(error);
  });

  let [last, isClosed] = ["", false];
  function tell(kind: WorkerEvent["kind"], message: string): void {
    if (!isClosed && (message !== last || kind === "failed")) onEvent?.({ kind, message });
    last = message;
  }
  const complain = (error: Error) => {
    // A broken connection is told apart, and BullMQ gets over a lost lock.
    if (error.name === "ReplyError") tell("problem", server.explain(error).message);
  };
  const crew = new Crew(server, threads);
  const jobs = takeJobs(server, threads, async (job) => {
    const { kind, what } = await crew.take(job);
    tell(kind, what);
    if (kind === "failed") throw new Error(what);
  }).on("error", complain);
  server.redis
    .on("reconnecting", () => tell("disconnected", `Lost the server at ${server.name}. Waiting for it to come back.`))
    .on("ready", () => tell("reconnected", `The server at ${server.name} is back.`));

  let beating: { since: number } | undefined;
  const heart = setInterval(() => {
    if (beating) return;
    beating = { since: performance.now() };
    void Promise.all([signIn(server, id, threads), crew.tidy()])
      .catch(complain)
      .finally(() => (beating = undefined));
  }, BEAT_MILLISECONDS);

  async function untilSilent(): Promise<void> {
    while (!isClosed && !(beating && performance.now() - beating.since > SILENT_MILLISECONDS)) await sleep(100);
  }
  async function close(): Promise<void> {
    // It stays on the roster while it finishes, so that clients keep waiting.
    const silent = untilSilent();
    await Promise.race([jobs.close(), silent]);
    clearInterval(heart);
    beating ??= { since: performance.now() };
    await Promise.race([signOut(server, id, threads).catch(complain), silent]);
    isClosed = true;
    server.hangUp();
    await Promise.all([jobs.dropLocks(), crew.stop()]);
  }

  tell("ready", `rarefit ${VERSION} is taking jobs from ${server.name}, on ${counted(threads, "thread")}.`);
  let closing: Promise<void> | undefined;
  return { close: () => (closing ??= close()) };
}

function takeJobs({ library, options }: Server, concurrency: number, process: Processor<unknown>) {
  class Taker extends library.Worker<unknown> {
    /** Without a server `close` may never get this far, and the timer would keep the process alive. */
    dropLocks(): Promise<void> {
      return this.lockManager.close();
    }

    /** BullMQ would throw on data that is no JSON, and meet the same job again and again. */
    protected override createJob(json: JobJson, id: string) {
      try {
        return super.createJob(json, id);
      } catch {
        return super.createJob({ ...json, data: "null" }, id);
      }
    }
  }
  return new Taker(QUEUE_NAME, process, {
    ...options,
    concurrency,
    // A dead worker's job is handed on after about 7 seconds.
    lockDuration: 6000,
    lockRenewTime: 2000,
    stalledInterval: 1000,
    // The crew gives up far sooner, and tells the client why.
    maxStalledCount: 100,
    runRetryDelay: 1000,
    removeOnComplete: { count: 0 },
    removeOnFail: { count: 0 },
  });
}
