// The threads that help the calling one. All calls of a kind draw on the same few.
import { takeShortTurns } from "../step/base-job.ts";
import { eventually, startThread, type Thread } from "../wasm/platform.ts";
import type { Order, Report } from "./messages.ts";

/** Starting a thread pays once calls have asked for this much work. */
const START_MILLISECONDS = 100;
const IDLE_MILLISECONDS = 10_000;

export type Listener = (news: Report | { readonly kind: "died"; readonly cause: string }) => void;

const helpers = new Set<Helper>();
const demand = new Map<string, number>();
/** A page's content security policy or Node's permissions may forbid threads. Calls then work alone. */
let canStart = true;

export class Helper {
  readonly script: string;
  readonly thread: Thread<Order, Report & { call: number }>;
  #listener: Listener | undefined;
  /** Reports of earlier calls may still be on their way. */
  #call = 0;
  #hasSpoken = false;
  #stayUp: (() => void) | undefined;

  constructor(script: string) {
    this.script = script;
    this.thread = startThread(script);
    this.thread.listen((report) => {
      this.#hasSpoken = true;
      if (report.call === this.#call) this.#listener?.(report);
    });
    this.thread.onDeath((cause) => {
      if (!helpers.has(this)) return;
      const listener = this.#listener;
      canStart &&= this.#hasSpoken;
      this.stop();
      listener?.({ kind: "died", cause });
    });
    helpers.add(this);
  }

  get isBusy(): boolean {
    return this.#listener !== undefined;
  }

  employ(work: { readonly task: string; readonly setting: unknown; readonly total: number }, listener: Listener): void {
    this.#stayUp?.();
    this.#listen(listener);
    this.thread.send({ kind: "begin", call: ++this.#call, ...work });
  }

  release(): void {
    this.thread.send({ kind: "end" });
    this.#listen(undefined);
    this.#stayUp = eventually(IDLE_MILLISECONDS, () => this.stop());
  }

  stop(): void {
    helpers.delete(this);
    this.#listen(undefined);
    this.thread.stop();
  }

  #listen(listener: Listener | undefined): void {
    this.#listener = listener;
    this.thread.hold(false);
    takeShortTurns([...helpers].some(({ isBusy }) => isBusy));
  }
}

/** Up to `wanted` idle or new helpers, such that no more than `threads` do this kind of work at once, the caller included. */
export function hire(script: string, wanted: number, threads: number, milliseconds: number): Helper[] {
  const alike = [...helpers].filter((helper) => helper.script === script);
  const idle = alike.filter(({ isBusy }) => !isBusy);
  const count = Math.max(0, Math.min(wanted, threads - 1 - (alike.length - idle.length)));
  const hired = idle.slice(0, count);
  let asked = (demand.get(script) ?? 0) + (hired.length < count ? milliseconds : 0);
  try {
    for (; canStart && hired.length < count && asked >= START_MILLISECONDS; asked -= START_MILLISECONDS / 2)
      hired.push(new Helper(script));
  } catch {
    canStart = false;
  }
  demand.set(script, Math.min(asked, START_MILLISECONDS));
  return hired;
}
