// Which workers are there. Every version reads this list, so its form must never change.
import { sum } from "../data/arrays.ts";
import { counted, RarefitError, showAll } from "../data/errors.ts";
import { PREFIX, type Server, VERSION } from "./server.ts";

/** A sorted set of "id version threads", by the time of their last sign of life. Only the server's clock counts. */
const KEY = `${PREFIX}:workers`;
const LIFE_SECONDS = 5;

export interface Roster {
  /** Of the workers of this version. */
  readonly threads: number;
  /** The version of each other worker. */
  readonly others: readonly string[];
}

/** It comes as a string, whatever the types of ioredis say. */
async function secondsOn({ redis }: Server): Promise<number> {
  const [seconds]: unknown[] = await redis.time();
  return Number(seconds);
}

const entryOf = (id: string, threads: number) => `${id} ${VERSION} ${threads}`;

/** To be repeated every second or so. */
export async function signIn(server: Server, id: string, threads: number): Promise<void> {
  const { redis } = server;
  const now = await secondsOn(server);
  await Promise.all([
    redis.zadd(KEY, now, entryOf(id, threads)),
    redis.expire(KEY, 2 * LIFE_SECONDS),
    redis.zremrangebyscore(KEY, "-inf", now - 2 * LIFE_SECONDS),
  ]);
}

export async function signOut({ redis }: Server, id: string, threads: number): Promise<void> {
  await redis.zrem(KEY, entryOf(id, threads));
}

export async function readRoster(server: Server): Promise<Roster> {
  const entries = await server.redis.zrangebyscore(KEY, (await secondsOn(server)) - LIFE_SECONDS, "+inf");
  const workers = entries.map((entry) => entry.split(" "));
  return {
    threads: sum(workers.map(([, version, threads]) => (version === VERSION && Number(threads)) || 0)),
    others: workers.map(([, version]) => version).filter((version) => version !== VERSION),
  };
}

export function describeOthers({ others }: Roster): string {
  const versions = showAll([...new Set(others)]);
  return `${counted(others.length, "worker")} of rarefit ${versions} cannot help, as this is "${VERSION}". Install one version everywhere.`;
}

export function noWorkers({ name }: Server, roster: Roster, patience: number): RarefitError {
  const remedy =
    roster.others.length > 0 ? describeOthers(roster) : 'Start one with "rarefit worker" and the same URL.';
  const message = `The queue at ${name} has had no worker for this run for ${counted(patience, "second")}. ${remedy}`;
  return new RarefitError("WORKER_FAILED", message);
}
