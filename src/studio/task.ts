import { signal } from "@preact/signals";
import { proxy, type Remote, wrap } from "comlink";
import type { Progress } from "../step/job.ts";
import type { Engine } from "./engine/worker.ts";
import { worded } from "./wording.ts";

interface Thread {
  readonly worker: Worker;
  readonly engine: Remote<Engine>;
  /** Rejects when the worker is ended, or cannot start. */
  readonly ended: Promise<never>;
}

const [ENGINE_URL] = Object.values(
  import.meta.glob<string>("./engine/worker.ts", { query: "?worker&url", import: "default", eager: true }),
);
// A worker from a blob falls under the page's Content-Security-Policy. One from a file would need a header for that.
const STARTER = URL.createObjectURL(
  new Blob([`import ${JSON.stringify(new URL(ENGINE_URL, location.href))}`], { type: "text/javascript" }),
);
const query = new URLSearchParams(location.search);
const SETTINGS = { seed: Number(query.get("seed")), threads: Number(query.get("threads")) || undefined };

/**
 * Work in a worker of its own. The page holds all that must last, and a worker only what it can make again, so
 * cancelling simply ends it.
 *
 * @example const survey = await reading.run("Reading", (engine) => engine.survey(data));
 */
export class Task {
  /** What is being done, if anything. */
  readonly title = signal<string>();
  readonly progress = signal<Progress>();
  readonly error = signal<string>();
  #thread: Thread | undefined;
  #latest = 0;

  /** Resolves to nothing if the work fails, or is overtaken by a later call. */
  async run<T>(title: string, work: (engine: Remote<Engine>) => Promise<T>): Promise<T | undefined> {
    const call = this.#begin(title);
    try {
      const { engine, ended } = (this.#thread ??= this.#start());
      const result = await Promise.race([work(engine), ended]);
      return call === this.#latest ? result : undefined;
    } catch (error) {
      if (call === this.#latest) this.#fail(error as Error);
      return undefined;
    } finally {
      if (call === this.#latest) this.title.value = undefined;
    }
  }

  /** Also clears the error. */
  readonly cancel = (): void => {
    this.#begin(undefined);
    this.#thread?.worker.terminate();
    this.#thread?.worker.dispatchEvent(new Event("error"));
    this.#thread = undefined;
  };

  #begin(title: string | undefined): number {
    this.title.value = title;
    this.progress.value = this.error.value = undefined;
    return ++this.#latest;
  }

  #fail({ name, message }: Error): void {
    if (name !== "RarefitError") this.cancel();
    this.error.value = worded(message || `The browser reported ${name}.`);
  }

  #start(): Thread {
    const worker = new Worker(STARTER, { type: "module" });
    const engine = wrap<Engine>(worker);
    const report = (progress: Progress) => {
      if (this.#thread?.worker === worker) this.progress.value = progress;
    };
    void engine.connect(SETTINGS, proxy(report));
    const ended = new Promise<never>((_, reject) =>
      worker.addEventListener("error", () =>
        reject(new Error("The page's worker stopped. Check that its server still runs, and try again.")),
      ),
    );
    return { worker, engine, ended };
  }
}
