// The client's side of one run: it stores requests, queues a job for each, and collects the replies.
import { setTimeout as sleep } from "node:timers/promises";
import type { Queue } from "bullmq";
import { RarefitError } from "../data/errors.ts";
import { unlessAborted } from "../step/unless-aborted.ts";
import type { Session } from "../workflow/queue.ts";
import type { Line } from "./line.ts";
import type { Reply, Setting, Ticket } from "./messages.ts";
import { QUEUE_NAME } from "./server.ts";
import { decode, encode, replyOf, requestOf, SETTING, Shelf } from "./shelf.ts";

/** Enough that no thread waits, and so few that another client's jobs get their turn. */
export const IN_FLIGHT_PER_THREAD = 2;
/** Replies are looked for, since a notice could be lost with a connection. The longer none came, the less often. */
const [SHORTEST_POLL, LONGEST_POLL] = [4, 100];
const [CHECK_MILLISECONDS, CLEANING_MILLISECONDS] = [500, 2000];

export class QueueSession implements Session {
  threads = 1;
  readonly #line: Line;
  readonly #shelf: Shelf;
  readonly #jobs: Queue<Ticket>;
  /** What to call when the reply to a queued job is there. */
  readonly #awaited = new Map<number, () => void>();
  /** What to call when there is room for another job. */
  readonly #held: (() => void)[] = [];
  readonly #inFlight = new Set<number>();
  #count = 0;
  #admitted = 0;

  constructor(line: Line) {
    const { redis, library, options } = line.server;
    this.#line = line;
    this.#shelf = new Shelf(redis);
    this.#jobs = new library.Queue<Ticket>(QUEUE_NAME, { ...options, streams: { events: { maxLen: 100 } } });
    // The command that failed reports it too.
    this.#jobs.on("error", () => undefined);
  }

  async start(setting: Setting): Promise<void> {
    const [line, bytes] = [this.#line, encode(setting)];
    this.threads = (await line.awaitWorkers()).threads;
    await line.call(() => this.#shelf.create());
    this.#watch().catch((error: unknown) => line.halt(error));
    await line.call(() => this.#shelf.put(SETTING, bytes));
  }

  async ask<Answer>(request: () => unknown): Promise<Answer> {
    const [line, shelf, job] = [this.#line, this.#shelf, this.#count++];
    const room = new Promise<void>((resolve) => void this.#held.push(resolve));
    this.#admit();
    await unlessAborted(room, line.signal);
    const bytes = encode(request());
    await line.call(() => shelf.put(requestOf(job), bytes));
    await line.call(() => this.#jobs.add("request", { run: shelf.run, job }, { jobId: this.#idOf(job) }));
    await unlessAborted(new Promise<void>((resolve) => void this.#awaited.set(job, resolve)), line.signal);
    const reply = decode(await line.call(() => shelf.get(replyOf(job)))) as Reply;
    await line.call(() => shelf.remove(requestOf(job), replyOf(job)));
    this.#inFlight.delete(job);
    this.#admit();
    if ("failure" in reply) throw new RarefitError(reply.failure.code, reply.failure.message);
    return reply.answer as Answer;
  }

  /** Workers stop a job whose data has gone. What cannot be deleted now expires. */
  async end(): Promise<void> {
    this.#line.halt(undefined);
    const removals = [...this.#inFlight].map((job) => this.#jobs.remove(this.#idOf(job)));
    const cleaning = Promise.allSettled([this.#shelf.destroy(), ...removals]).then(() => this.#jobs.close());
    await Promise.race([cleaning, sleep(CLEANING_MILLISECONDS, undefined, { ref: false })]);
  }

  #idOf(job: number): string {
    return `${this.#shelf.run}-${job}`;
  }

  #admit(): void {
    while (this.#held.length > 0 && this.#inFlight.size < IN_FLIGHT_PER_THREAD * this.threads) {
      this.#inFlight.add(this.#admitted++);
      this.#held.shift()!();
    }
  }

  async #watch(): Promise<void> {
    let [checkedAt, repliedAt] = [performance.now(), performance.now()];
    while (!this.#line.signal.aborted) {
      await sleep(Math.min(LONGEST_POLL, SHORTEST_POLL + (performance.now() - repliedAt) / 20));
      const ended = performance.now() - checkedAt > CHECK_MILLISECONDS ? await this.#check() : undefined;
      if (ended) checkedAt = performance.now();
      const jobs = [...this.#awaited.keys()];
      if (jobs.length === 0) continue;
      const haveReplies = await this.#line.call(() => this.#shelf.has(jobs.map(replyOf)));
      for (const job of jobs.filter((_, place) => haveReplies[place])) {
        this.#awaited.get(job)!();
        this.#awaited.delete(job);
        repliedAt = performance.now();
      }
      if (ended?.some((job) => this.#awaited.has(job)))
        throw this.#line.server.failure(
          "has lost a job or its reply. It may have been restarted, or be out of memory.",
        );
    }
  }

  /** Keeps the run alive and counts the workers. Returns the awaited jobs that BullMQ no longer has. */
  async #check(): Promise<number[]> {
    const line = this.#line;
    await line.call(() => this.#shelf.renew());
    this.threads = Math.max(1, (await line.roster()).threads);
    this.#admit();
    const jobs = [...this.#awaited.keys()];
    const keys = jobs.map((job) => this.#jobs.toKey(this.#idOf(job)));
    const found = await line.call(() => Promise.all(keys.map((key) => line.server.redis.exists(key))));
    return jobs.filter((_, place) => found[place] === 0);
  }
}
