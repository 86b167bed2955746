// The first touch of each page of a large output costs more than writing it. A helper can do that while the caller works.
import type { Job } from "../step/job.ts";
import { script } from "../wasm/generated/threads-thread.ts";
import { shareWork } from "./share-work.ts";
import type { Task } from "./task.ts";

/** Smaller blocks are mostly reused by the allocator, and have been touched before. */
const [LEAST_BYTES, MOST_BYTES] = [2 << 24, 1 << 30];
const [PAGE_BYTES, BYTES_PER_MILLISECOND] = [4096, 2e6];

export const touching: Task<number, undefined, Uint8Array> = {
  name: "touch",
  script,
  async work(bytes, { portions, give }) {
    for await (const _ of portions) {
      const block = new Uint8Array(bytes);
      for (let place = 0; place < bytes; place += PAGE_BYTES) block[place] = 0;
      give(block);
    }
  },
};

/**
 * Returns a function that gives the buffer of zeros, unless no helper has begun on it by then. The helper comes on top of
 * those that the caller's own work may hire, so there is none where threads are limited.
 */
export function touchAhead(bytes: number, job: Job): (() => Promise<ArrayBuffer | undefined>) | undefined {
  if (bytes < LEAST_BYTES || bytes > MOST_BYTES || job.run.threads !== undefined) return undefined;
  let [buffer, claim]: [ArrayBuffer?, (() => void)?] = [];
  const claimed = new Promise<void>((resolve) => void (claim = resolve));
  const receive = (block: Uint8Array) => void (buffer = block.buffer as ArrayBuffer);
  const assignment = { setting: bytes, total: 1, milliseconds: bytes / BYTES_PER_MILLISECOND, receive };
  // If this fails, the caller allocates as usual, and meets any error itself.
  const done = shareWork({ ...touching, work: () => claimed }, assignment, job).catch(() => undefined);
  return async () => {
    claim!();
    await done;
    return buffer;
  };
}
