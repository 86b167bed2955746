// Does one job at a time on a thread. The worker's own thread so stays free to renew locks, and outlives a crash.
import { Worker } from "node:worker_threads";
import type { Failure } from "../threads/task.ts";
import type { Order, Reply, Report } from "./messages.ts";
import { encode } from "./shelf.ts";

/** By way of the parent folder, which also holds from the command's bundle. */
const SCRIPT = new URL("../queue/runner-thread.js", import.meta.url);

export function failedWith(message: string): Report {
  const failure: Failure = { code: "WORKER_FAILED", message };
  return { reply: encode({ failure } satisfies Reply), failure };
}

export class Runner {
  /** The runs whose settings the thread holds. */
  readonly runs = new Set<string>();
  #deliver: ((report: Report) => void) | undefined;
  #thread: Worker | undefined = this.#start();

  async answer(run: string, request: Uint8Array, readSetting: () => Promise<Uint8Array>): Promise<Report> {
    const setting = this.runs.has(run) ? undefined : await readSetting();
    const thread = (this.#thread ??= this.#start());
    this.runs.add(run);
    thread.postMessage({ kind: "answer", run, setting, request } satisfies Order);
    return new Promise((resolve) => void (this.#deliver = resolve));
  }

  /** Stops the run's job, and frees its data. */
  forget(run: string): void {
    if (this.runs.delete(run)) this.#thread?.postMessage({ kind: "forget", run } satisfies Order);
  }

  async stop(): Promise<void> {
    await this.#thread?.terminate();
  }

  #start(): Worker {
    let cause = "it was stopped";
    return new Worker(SCRIPT, { execArgv: [] })
      .on("message", (report: Report) => this.#deliver?.(report))
      .on("error", (error: Error) => (cause = error.message))
      .on("exit", () => {
        this.#thread = undefined;
        this.runs.clear();
        this.#deliver?.(
          failedWith(`A worker's thread died (${cause}). If memory ran out, give it more, or fewer threads.`),
        );
      });
  }
}
