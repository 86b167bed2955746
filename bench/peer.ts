import { spawn } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { type PeerSet, preparePython } from "../scripts/python.ts";

export const WORK_FOLDER = `bench/.work/${process.pid}`;

export interface PeerResult {
  readonly way: string;
  readonly milliseconds: number;
  readonly summary: number[];
  /** Set if the peer gave no result: it threw, or was stopped at the limit. */
  readonly ending?: "failed" | "stopped";
}

export interface Peer {
  time(job: string, inputs: object, seconds: number, limit?: number): Promise<PeerResult>;
  stop(): void;
}

const MODULES: Record<PeerSet, string[]> = {
  classic: [
    "jobs",
    "file_jobs",
    "augmenter_jobs",
    "synonym_jobs",
    "classifier_jobs",
    "quality_jobs",
    "compare_jobs",
    "search_jobs",
    "active_jobs",
  ],
  neural: ["vector_jobs", "synonym_jobs", "lstm_jobs"],
};

/** Starts bench/peers/serve.py, and waits until it is idle. Typed arrays reach it as files. */
export async function startPeer(set: PeerSet, usesAllCores = false): Promise<Peer> {
  const oneThread = { OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1", MKL_NUM_THREADS: "1" };
  const child = spawn(preparePython(set), ["bench/peers/serve.py", ...MODULES[set]], {
    stdio: ["pipe", "pipe", "inherit"],
    env: { ...process.env, ...(!usesAllCores && oneThread) },
  });
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  await answers.next();
  mkdirSync(WORK_FOLDER, { recursive: true });

  return {
    async time(job, inputs, seconds, limit) {
      let files = 0;
      const request = JSON.stringify({ job, inputs, seconds, limit }, (_, value: unknown) => {
        if (!ArrayBuffer.isView(value)) return value;
        const file = `${WORK_FOLDER}/${files++}.bin`;
        writeFileSync(file, new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
        return { file, dtype: value.constructor.name.replace("Array", "").toLowerCase() };
      });
      child.stdin.write(`${request}\n`);
      const answer = await answers.next();
      if (answer.done) throw new Error(`The peer ended during ${job}.`);
      return JSON.parse(answer.value) as PeerResult;
    },
    stop() {
      child.stdin.end();
      rmSync(WORK_FOLDER, { recursive: true, force: true });
    },
  };
}
