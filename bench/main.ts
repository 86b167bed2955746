// Times rarefit beside its Python peers. `npm run bench -- smote` runs the jobs whose group or name matches.
// Both sides have one core, or with `--all-cores` every one.
import { execFileSync } from "node:child_process";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { Bench } from "tinybench";
import type { PeerSet } from "../scripts/python.ts";
import { DATA_FOLDER, hasData } from "./data.ts";
import type { Contest, Group, Job } from "./job.ts";
import { GROUPS } from "./jobs/index.ts";
import { type Peer, type PeerResult, startPeer } from "./peer.ts";
import { table, type Timing, timingLine } from "./tables.ts";

const SECONDS_PER_JOB = 0.6;
const SMALL_LEAD = 1.5;
const REPEAT_BELOW_MILLISECONDS = 2000;
/** In a grid, a peer is stopped after the longer of this many seconds and this many times rarefit's time. */
const [LEAST_PEER_SECONDS, PEER_LIMIT_RATIO] = [10, 5];
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { "all-cores": { type: "boolean" } },
});
const wanted = new RegExp(positionals.join("|"), "i");
const usesAllCores = flags["all-cores"] === true;
const [ONE_CORE, ALL_CORES] = [process.env.RAREFIT_CORE ?? "0", `0-${cpus().length - 1}`];

/** The engine's compiler and garbage collector share these cores, as the peer's threads do. rarefit starts a thread for each. */
function pinTo(cores: string): void {
  execFileSync("taskset", ["-a", "-p", "-c", cores, String(process.pid)]);
}

async function medianMilliseconds(call: () => unknown): Promise<number> {
  const bench = new Bench({
    time: 1000 * SECONDS_PER_JOB,
    iterations: 3,
    warmupTime: 200,
    warmupIterations: 1,
    throws: true,
  });
  const [{ result }] = await bench.add("rarefit", call, { async: true }).run();
  if (result.state !== "completed") throw new Error(`The benchmark ended as ${result.state}.`);
  return result.latency.p50;
}

async function timeOnce(call: Exclude<Contest["peer"], string>): Promise<PeerResult> {
  const began = performance.now();
  return { ...(await call()), milliseconds: performance.now() - began };
}

async function timeOurs(contest: Contest, cores: string): Promise<{ result: unknown; ours: number }> {
  pinTo(cores);
  const began = performance.now();
  const result = await contest.run();
  const first = performance.now() - began;
  return { result, ours: first > REPEAT_BELOW_MILLISECONDS ? first : await medianMilliseconds(() => contest.run()) };
}

async function time({ name, prepare }: Job, { isGrid }: Group, peer: Peer): Promise<Timing> {
  const contest = await prepare();
  const single = await timeOurs(contest, ONE_CORE);
  const { result, ours } = usesAllCores ? await timeOurs(contest, ALL_CORES) : single;
  const limit = isGrid ? Math.max(LEAST_PEER_SECONDS, (PEER_LIMIT_RATIO * ours) / 1000) : undefined;
  const theirs =
    typeof contest.peer === "string"
      ? await peer.time(contest.peer, contest.inputs, SECONDS_PER_JOB, limit)
      : await timeOnce(contest.peer);
  if (!theirs.ending) await contest.check(result, theirs.summary);
  const needsLimit = contest.bare && theirs.milliseconds < SMALL_LEAD * ours;
  const bare = needsLimit ? await medianMilliseconds(() => contest.bare!(result)) : undefined;
  return { name, ours, theirs, bare, onOneCore: usesAllCores ? single.ours : undefined };
}

pinTo(usesAllCores ? ALL_CORES : ONE_CORE);
console.log(`${cpus()[0].model}, Node ${process.version}, ${usesAllCores ? `${cpus().length} cores` : "one core"}`);
if (!hasData) console.log(`Jobs on real data are skipped: there is no ${DATA_FOLDER}. Set RAREFIT_DATA.`);

const peers = new Map<PeerSet, Peer>();
try {
  for (const group of GROUPS) {
    const jobs = group.jobs.filter((job) => wanted.test(`${group.name}: ${job.name}`));
    if (jobs.length === 0) continue;
    const set = group.peers ?? "classic";
    if (!peers.has(set)) peers.set(set, await startPeer(set, usesAllCores));
    const timings: Timing[] = [];
    for (const job of jobs) {
      try {
        timings.push(await time(job, group, peers.get(set)!));
        console.error(timingLine(timings.at(-1)!, group));
      } catch (error) {
        console.log(`\nFAILED: ${group.name}: ${job.name}: ${(error as Error).message}`);
        process.exitCode = 1;
      }
    }
    console.log(`\n${table(group, timings)}`);
  }
} finally {
  for (const peer of peers.values()) peer.stop();
}
