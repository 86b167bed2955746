// A client's connection, on which no wait lasts for ever.
import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { counted } from "../data/errors.ts";
import { unlessAborted } from "../step/unless-aborted.ts";
import { noWorkers, readRoster, type Roster } from "./roster.ts";
import { dial, type Server } from "./server.ts";

const TICKS_PER_SECOND = 4;

/** Time is counted in ticks of a timer, so that long synchronous work here is not taken for silence there. */
export class Line {
  readonly server: Server;
  /** Aborts, with the error to throw, when the run cannot go on. */
  readonly signal: AbortSignal;
  readonly #halt = new AbortController();
  readonly #patience: number;
  readonly #release: () => void;
  #ticks = 0;
  #heardAt = 0;
  #staffedAt = 0;

  static async open(url: string | URL, patience: number, signal: AbortSignal | undefined): Promise<Line> {
    return new Line(await dial(url, signal), patience, signal);
  }

  private constructor(server: Server, patience: number, signal: AbortSignal | undefined) {
    this.server = server;
    this.signal = this.#halt.signal;
    this.#patience = patience;
    setMaxListeners(0, this.signal);
    const abort = () => this.halt(signal?.reason);
    signal?.addEventListener("abort", abort);
    const timer = setInterval(() => this.#tick(), 1000 / TICKS_PER_SECOND);
    this.#release = () => {
      clearInterval(timer);
      signal?.removeEventListener("abort", abort);
    };
  }

  halt(reason: unknown): void {
    this.#halt.abort(reason);
  }

  /** Awaits commands to the server. */
  async call<T>(commands: () => Promise<T>): Promise<T> {
    this.signal.throwIfAborted();
    const explained = commands().catch((error: unknown) => Promise.reject(this.server.explain(error)));
    const result = await unlessAborted(explained, this.signal);
    this.#heardAt = this.#ticks;
    return result;
  }

  /** Throws if there has been no worker for too long. */
  async roster(): Promise<Roster> {
    const roster = await this.call(() => readRoster(this.server));
    if (roster.threads > 0) this.#staffedAt = this.#ticks;
    if (this.#isLongSince(this.#staffedAt)) throw noWorkers(this.server, roster, this.#patience);
    return roster;
  }

  async awaitWorkers(): Promise<Roster> {
    for (; ; await sleep(100)) {
      const roster = await this.roster();
      if (roster.threads > 0) return roster;
    }
  }

  close(): void {
    this.halt(undefined);
    this.#release();
    this.server.hangUp();
  }

  #tick(): void {
    this.#ticks++;
    // Workers cannot sign in while the server is away.
    if (this.server.redis.status !== "ready") this.#staffedAt = this.#ticks;
    if (!this.#isLongSince(this.#heardAt)) return;
    const silence = counted(this.#patience, "second");
    this.halt(this.server.failure(`has not answered for ${silence}. Check it and the network, and start again.`));
  }

  #isLongSince(tick: number): boolean {
    return this.#ticks - tick > this.#patience * TICKS_PER_SECOND;
  }
}
