import { once } from "node:events";
import { startWorker } from "../queue/worker.ts";
import { catchingSignals, printResult } from "./terminal.ts";

export interface WorkerFlags {
  readonly queue: string;
  readonly threads?: number;
  readonly json?: boolean;
}

/** The first signal lets jobs finish. The second ends the process, and other workers take them over. */
export async function runWorker({ queue, threads, json }: WorkerFlags): Promise<void> {
  const log = (event: { kind: string; message: string }) => printResult(json ? JSON.stringify(event) : event.message);
  const worker = await catchingSignals(async (signal) => {
    const stopped = once(signal, "abort");
    const started = await startWorker(queue, { threads, onEvent: log });
    await stopped;
    return started;
  });
  log({ kind: "stopping", message: "Finishing the jobs in hand. Another signal stops at once." });
  await worker.close();
}
