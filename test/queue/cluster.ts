// A real server on a free loopback port, and real commands around it, for one test.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Redis } from "ioredis";
import { COMMAND } from "../support/command.ts";
import { blobs } from "../support/data.ts";

export const PASSWORD = "s3cret/w0rd";
export const COMPARE = "compare in.csv --label kind --model logistic-regression --repeats 1 --json";
/** What BullMQ keeps for good, and the roster. */
const LASTING = /^rarefit:(workers|v[^:]+:(meta|id|events|marker|stalled|stalled-check))$/;

export const withoutSeconds = (value) =>
  JSON.stringify(typeof value === "string" ? JSON.parse(value) : value, (key, item) => (key === "seconds" ? 0 : item));

export function csvOf(counts, seed = 0) {
  const { rows, y } = blobs(counts, 3, { seed });
  return `a,b,c,kind\n${rows.map((row, place) => `${row.join()},k${y[place]}\n`).join("")}`;
}

export async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

export async function cluster({ onTestFinished, expect }) {
  const folder = mkdtempSync(join(tmpdir(), "rarefit-queue-"));
  const port = await freePort();
  const url = `redis://:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}`;
  const started = [];
  writeFileSync(join(folder, "in.csv"), csvOf([200, 30]));

  function start(program, words, env) {
    const child = spawn(program, words, { cwd: folder, env: { ...process.env, RAREFIT_QUEUE: "", ...env } });
    const said = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (said[name] += text));
    const ended = once(child, "close").then(([status]) => ({ ...said, status }));
    const says = (pattern) => expect.poll(() => said.stdout + said.stderr).toMatch(pattern);
    started.push({ child, said, ended, says, kill: (signal) => child.kill(signal) });
    return started.at(-1);
  }
  async function serve() {
    const settings = ["--port", port, "--bind", "127.0.0.1", "--save", "", "--requirepass", PASSWORD];
    const server = start(process.env.REDIS_SERVER ?? "redis-server", settings);
    await server.says(/ready to accept/i);
    return server;
  }
  const rarefit = (words, env, command = COMMAND) => start(process.execPath, [command, ...words.split(" ")], env);
  const queued = (words) => rarefit(words, { RAREFIT_QUEUE: url });
  /** `fault` is "kill", "crash", or for how many seconds a thread blocks. */
  async function worker({ fault, command, threads = 1 } = {}) {
    const env = fault && { FAULT: fault, NODE_OPTIONS: `--require ${JSON.stringify(resolve("test/queue/fault.cjs"))}` };
    const running = rarefit(`worker --queue ${url} --threads ${threads}`, env, command);
    await running.says("taking jobs");
    return running;
  }

  const redis = new Redis(url, { lazyConnect: true }).on("error", () => undefined);
  onTestFinished(async () => {
    redis.disconnect();
    for (const { kill } of started) kill("SIGKILL");
    const outputs = await Promise.all(started.map(({ ended }) => ended));
    rmSync(folder, { recursive: true });
    expect(outputs.filter(({ stdout, stderr }) => /s3cret|w0rd/.test(stdout + stderr))).toEqual([]);
  });
  const leftovers = async () => (await redis.keys("*")).filter((key) => !LASTING.test(key));
  const path = (name) => join(folder, name);
  return { url, port, path, redis, server: await serve(), serve, rarefit, queued, worker, leftovers };
}
