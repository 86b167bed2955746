export type { Queue } from "../workflow/queue.ts";
export { connectQueue, type QueueOptions } from "./connect.ts";
export { type QueueWorker, startWorker, type WorkerEvent, type WorkerOptions } from "./worker.ts";
