// Predicts a file's batches on worker threads, while the main thread reads and writes.
import { setImmediate } from "node:timers/promises";
import { serialize } from "node:v8";
import { Worker } from "node:worker_threads";
import { type Answer, answerAhead, type AnswerAll, answererOf } from "../commands/answers.ts";
import { listOf } from "../data/arrays.ts";
import type { Input } from "../data/input.ts";
import type { Run } from "../step/job.ts";
import { countCores } from "../wasm/platform.ts";
import { largeFactories, namesIn } from "../workflow/large-steps.ts";
import type { LoadedModel } from "../workflow/model-file/load.ts";

/** Each worker takes about 100 MB, and holds a copy of the model. */
const DEFAULT_THREAD_COUNT = 2;
const MAX_MODEL_BYTES = 20e6;
/** Workers start once predicting has taken about as long as starting one, and this fraction of the time so far. */
const MIN_PREDICT_MS = 100;
const MIN_PREDICT_FRACTION = 0.3;
const MAX_PENDING_COUNT = 4;

class PredictWorker {
  readonly #thread: Worker;
  readonly #resolvers: ((answer?: Answer) => void)[] = [];
  #isReady = false;

  constructor(modelBytes: Uint8Array) {
    this.#thread = new Worker(new URL("./predict-thread.js", import.meta.url), { workerData: modelBytes, execArgv: [] })
      .on("message", (answer?: Answer) => {
        this.#isReady = true;
        this.#resolvers.shift()?.(answer);
      })
      .on("error", () => undefined)
      .on("exit", () => {
        this.#isReady = false;
        for (const resolve of this.#resolvers.splice(0)) resolve();
      });
  }

  get hasCapacity(): boolean {
    return this.#isReady && this.#resolvers.length < MAX_PENDING_COUNT;
  }

  /** Resolves to undefined if the prediction fails or the thread exits. */
  predict(X: Input): Promise<Answer | undefined> {
    // postMessage alone would copy the whole buffer behind each typed array.
    const request = serialize(X);
    this.#thread.postMessage(request, [request.buffer]);
    return new Promise((resolve) => this.#resolvers.push(resolve));
  }

  terminate(): void {
    void this.#thread.terminate();
  }
}

/** The main thread predicts each batch that no worker has capacity for or that a worker failed on, so it reports any error. */
export function answerOnThreads(model: LoadedModel, modelBytes: Uint8Array, run: Run): AnswerAll {
  const answerLocally = answererOf(model);
  return async function* (batches) {
    // Neural and pretrained steps load a runtime of their own.
    const isSmall = modelBytes.length <= MAX_MODEL_BYTES && (await largeFactories(namesIn(model.spec))).size === 0;
    const workerCount = isSmall ? Math.min(run.threads ?? DEFAULT_THREAD_COUNT, countCores()) - 1 : 0;
    let workers: PredictWorker[] = [];
    const startTime = performance.now();
    let predictMs = 0;
    async function answer(X: Input): Promise<Answer> {
      const remoteAnswer = await workers.find(({ hasCapacity }) => hasCapacity)?.predict(X);
      if (remoteAnswer) return remoteAnswer;
      const batchStartTime = performance.now();
      const localAnswer = await answerLocally(X, run);
      const now = performance.now();
      predictMs += now - batchStartTime;
      if (workers.length === 0 && predictMs > Math.max(MIN_PREDICT_MS, MIN_PREDICT_FRACTION * (now - startTime)))
        workers = listOf(workerCount, () => new PredictWorker(modelBytes));
      return localAnswer;
    }
    try {
      for await (const answered of answerAhead(
        batches,
        ({ X }) => answer(X),
        () => 2 * MAX_PENDING_COUNT * workers.length,
      )) {
        yield answered;
        // Replies arrive only when the event loop turns.
        if (workers.length > 0) await setImmediate();
      }
    } finally {
      for (const worker of workers) worker.terminate();
    }
  };
}
