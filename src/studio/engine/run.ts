// What all calls in a worker share.
import { sum } from "../../data/arrays.ts";
import type { Progress, Run } from "../../step/job.ts";

const REPORT_MILLISECONDS = 100;

export const shared: { seed: number; run: Run } = { seed: 0, run: {} };

export function connect({ seed, threads }: { seed: number; threads?: number }, report: (at: Progress) => void): void {
  let [due, losses] = [0, [] as number[]];
  /** A loss is reported as the mean of those since the last report. */
  function onProgress(progress: Progress): void {
    if (progress.loss !== undefined) losses.push(progress.loss);
    if (performance.now() < due && progress.heldOutLoss === undefined) return;
    report({ ...progress, loss: progress.loss && sum(losses) / losses.length });
    [due, losses] = [performance.now() + REPORT_MILLISECONDS, []];
  }
  Object.assign(shared, { seed, run: { threads, onProgress } });
}

/** Spares the work when it is asked for twice in a row. Arguments are compared as JSON, so a file needs an id beside it. */
export function rememberLast<Given extends unknown[], Result>(
  work: (...given: Given) => Result,
): (...given: Given) => Result {
  let last: { key: string; result: Result } | undefined;
  return (...given) => {
    const key = JSON.stringify(given);
    if (last?.key !== key) last = { key, result: work(...given) };
    return last.result;
  };
}

export const stemOf = ({ name }: File): string => name.replace(/(?:\.\w+)?(?:\.gz)?$/i, "");

export const fileOf = (name: string, ...pieces: Uint8Array[]): File =>
  new File(pieces as Uint8Array<ArrayBuffer>[], name);

/** It differs between workers and tabs too. */
export const uniqueId = (): number => crypto.getRandomValues(new Uint32Array(1))[0];
