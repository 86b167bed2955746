import { type Random, randomStream } from "../data/random.ts";
import { nextTurn } from "../wasm/platform.ts";
import type { Note, Progress, Run } from "./job.ts";

const [TURN_MILLISECONDS, SHORT_TURN_MILLISECONDS] = [25, 1];
const RANGE_MILLISECONDS = 4;

// Shared by all jobs, so that a long series of short calls takes turns too.
let turnEnds = 0;
let turnLength = TURN_MILLISECONDS;

/** Helper threads wait for this one's answers, so while there are any, it looks up more often. */
export function takeShortTurns(areShort: boolean): void {
  turnLength = areShort ? SHORT_TURN_MILLISECONDS : TURN_MILLISECONDS;
  turnEnds = Math.min(turnEnds, performance.now() + turnLength);
}

/**
 * One call in progress: it collects notes, reports progress, and lets the event loop and aborts in. It does not validate
 * `run`, so the scripts of worker threads need not bundle the validation. Other code constructs a `Job`.
 */
export class BaseJob {
  readonly run: Run;
  readonly notes: Note[];

  constructor(run: Run, notes: Note[] = []) {
    this.notes = notes;
    this.run = run;
    this.run.signal?.throwIfAborted();
  }

  /** The run for a call on other rows: it keeps the signal and progress, and drops what is per row. */
  get control(): Run {
    const { signal, onProgress, threads, fold, weightsAreScaled } = this.run;
    return { signal, onProgress, threads, fold, weightsAreScaled };
  }

  /** For many short inner steps, whose progress would flicker. It shares this job's signal and notes. */
  quiet(): BaseJob {
    return new BaseJob({ ...this.control, onProgress: undefined }, this.notes);
  }

  note(code: string, message: string): void {
    if (!this.notes.some((note) => note.message === message)) this.notes.push({ code, message });
  }

  adopt(notes: readonly Note[]): void {
    for (const { code, message } of notes) this.note(code, message);
  }

  random(seed: number, ...purpose: readonly (string | number)[]): Random {
    return randomStream(seed, this.run.fold ?? "", ...purpose);
  }

  /** Reports progress, pauses if this thread has been busy for a while, and throws if the call was aborted. */
  async checkpoint(stage: string, done: number, total: number, more?: Partial<Progress>): Promise<void> {
    this.run.onProgress?.({ stage, done, total, ...more });
    await this.pause();
  }

  /** Returns a function that reports so many more units as done. Without a `stage`, it reports nothing. */
  counter(stage: string | undefined, total: number): (units: number) => void {
    let done = 0;
    return (units) => {
      if (stage !== undefined) this.run.onProgress?.({ stage, done: (done += units), total });
    };
  }

  async pause(): Promise<void> {
    if (performance.now() > turnEnds) {
      await nextTurn();
      turnEnds = performance.now() + turnLength;
    }
    this.run.signal?.throwIfAborted();
  }

  /**
   * Calls `work` on consecutive ranges of 0 to `total`, sized to take a few milliseconds each. Results must not depend
   * on where ranges end. Without a `stage`, no progress is reported.
   */
  async inRanges(stage: string | undefined, total: number, work: (start: number, end: number) => void): Promise<void> {
    for (let start = 0, size = 1; start < total;) {
      const end = Math.min(total, start + size);
      const began = performance.now();
      work(start, end);
      const took = performance.now() - began;
      size = Math.ceil(size * Math.min(8, RANGE_MILLISECONDS / took));
      start = end;
      await (stage === undefined ? this.pause() : this.checkpoint(stage, end, total));
    }
  }
}
