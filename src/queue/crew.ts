// A worker's threads, and what it does with a job.
import type { Job } from "bullmq";
import { listOf } from "../data/arrays.ts";
import { isRecord } from "../data/errors.ts";
import type { Report, Ticket } from "./messages.ts";
import { failedWith, Runner } from "./runner.ts";
import type { Server } from "./server.ts";
import { replyOf, requestOf, SETTING, Shelf } from "./shelf.ts";

/** A job under which so many workers died is taken to be the cause. */
const MOST_DEATHS = 3;

const isTicket = (data: unknown): data is Ticket =>
  isRecord(data) && typeof data.run === "string" && /^[\da-f-]{36}$/.test(data.run) && Number.isInteger(data.job);

export class Crew {
  readonly #server: Server;
  readonly #runners: readonly Runner[];
  readonly #idle: Runner[];
  /** Threads that start on a run together share one download. */
  readonly #downloads = new Map<string, Promise<Uint8Array>>();

  constructor(server: Server, threads: number) {
    this.#server = server;
    this.#runners = listOf(threads, () => new Runner());
    this.#idle = [...this.#runners];
  }

  /** Stores the reply, and returns what to say of the job. That quotes no data. */
  async take({ data, stalledCounter }: Job<unknown>): Promise<{ kind: "done" | "failed" | "dropped"; what: string }> {
    if (!isTicket(data)) return { kind: "failed", what: "A job was malformed." };
    const shelf = new Shelf(this.#server.redis, data.run);
    const [title, began] = [`Job ${data.job} of run ${data.run.slice(0, 8)}`, performance.now()];
    try {
      const { reply, failure } =
        stalledCounter < MOST_DEATHS
          ? await this.#answer(shelf, data.job)
          : failedWith(`${MOST_DEATHS} workers died on one job. If memory ran out, give them more, or fewer threads.`);
      await shelf.put(replyOf(data.job), reply);
      return failure
        ? { kind: "failed", what: `${title} failed with ${failure.code}.` }
        : { kind: "done", what: `${title} took ${((performance.now() - began) / 1000).toFixed(2)} s.` };
    } catch (error) {
      return (await shelf.exists())
        ? { kind: "failed", what: `${title} failed. ${this.#server.explain(error).message}` }
        : { kind: "dropped", what: `${title} was dropped, as the run has ended.` };
    }
  }

  /** Stops the jobs of runs that have ended, and frees their data. */
  async tidy(): Promise<void> {
    for (const run of new Set(this.#runners.flatMap(({ runs }) => [...runs]))) {
      if (await new Shelf(this.#server.redis, run).exists()) continue;
      for (const runner of this.#runners) runner.forget(run);
    }
  }

  async stop(): Promise<void> {
    await Promise.all(this.#runners.map((runner) => runner.stop()));
  }

  /** BullMQ hands out no more jobs at once than there are runners. */
  async #answer(shelf: Shelf, job: number): Promise<Report> {
    const runner = this.#idle.pop()!;
    try {
      return await runner.answer(shelf.run, await shelf.get(requestOf(job)), () => this.#download(shelf));
    } finally {
      this.#idle.push(runner);
    }
  }

  #download(shelf: Shelf): Promise<Uint8Array> {
    const download =
      this.#downloads.get(shelf.run) ?? shelf.get(SETTING).finally(() => this.#downloads.delete(shelf.run));
    this.#downloads.set(shelf.run, download);
    return download;
  }
}
