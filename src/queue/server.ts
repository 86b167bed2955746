// Reaches a Redis or Valkey server. No error from here quotes the URL or the server, or has a cause, as each may hold the password.
import { createRequire } from "node:module";
import { isIP } from "node:net";
import type * as bullmq from "bullmq";
import type { Redis, RedisOptions } from "ioredis";
import { RarefitError } from "../data/errors.ts";
import { unlessAborted } from "../step/unless-aborted.ts";

export const { version: VERSION } = createRequire(import.meta.url)("../../package.json") as { version: string };
/** Each version has a queue of its own, so that no worker takes a job that it might do differently. */
export const [PREFIX, QUEUE_NAME] = ["rarefit", `v${VERSION}`];

const [CONNECT_MILLISECONDS, RETRY_MILLISECONDS] = [5000, 250];
const PROBLEMS: Readonly<Record<string, string>> = {
  WRONGPASS: "did not accept the user name and password. Check them in the URL, with signs such as % percent-encoded.",
  NOAUTH: "needs a password. Put it in the URL.",
  NOPERM: `does not allow this user all that a queue needs: scripts, and the keys "${PREFIX}:*".`,
  OOM: "has run out of memory. Raise its maxmemory, or run this without a queue.",
  READONLY: "is a read-only replica. Name the primary.",
};

export interface Server {
  /** Host and port. */
  readonly name: string;
  readonly redis: Redis;
  readonly library: typeof bullmq;
  /** For BullMQ, whose check of the version would print warnings. */
  readonly options: { connection: Redis; prefix: string; skipVersionCheck: true };
  /** Disconnects. BullMQ's copy of the connection stops trying too. */
  readonly hangUp: () => void;
  readonly failure: (problem: string) => RarefitError;
  readonly explain: (error: unknown) => RarefitError;
}

/** The first attempt fails at once. After it the connection is restored whenever it breaks, and commands wait for that. */
export async function dial(url: string | URL, signal?: AbortSignal, more?: RedisOptions): Promise<Server> {
  const { name, address } = readUrl(url);
  const [library, { Redis }] = await Promise.all([import("bullmq"), import("ioredis")]).catch((cause: unknown) => {
    throw new RarefitError(
      "MISSING_PACKAGE",
      'A queue needs the packages bullmq and ioredis. Install them with "npm install bullmq@6 ioredis@6".',
      { cause },
    );
  });
  const failure = (problem: string) => new RarefitError("SERVICE_FAILED", `The queue's server at ${name} ${problem}`);
  const explain = (error: unknown) => (error instanceof RarefitError ? error : failure(problemOf(error)));
  let isWanted = true;
  const redis = new Redis({
    ...address,
    lazyConnect: true,
    maxRetriesPerRequest: null,
    retryStrategy: () => (isWanted ? RETRY_MILLISECONDS : null),
    disconnectTimeout: 0,
    ...more,
  } as RedisOptions & { replyMapping?: "legacy" });
  function hangUp(): void {
    isWanted = false;
    redis.disconnect();
  }

  // The first error says why. `connect` itself only ever says that the connection is closed.
  const refusal = new Promise<never>((_, reject) => void redis.on("error", reject));
  const deadline = AbortSignal.timeout(CONNECT_MILLISECONDS);
  try {
    await unlessAborted(unlessAborted(Promise.race([refusal, redis.connect()]), deadline), signal);
  } catch (error) {
    hangUp();
    signal?.throwIfAborted();
    throw deadline.aborted ? failure("does not answer. Check the URL, and any firewall on the way.") : explain(error);
  }
  const options = { connection: redis, prefix: PREFIX, skipVersionCheck: true } as const;
  return { name, redis, library, options, hangUp, failure, explain };
}

function problemOf(error: unknown): string {
  const { code, message = "", name } = error as Partial<NodeJS.ErrnoException>;
  if (code?.includes("CERT"))
    return `has a certificate that is not trusted (${code}). Check the host's name, and NODE_EXTRA_CA_CERTS.`;
  if (name !== "ReplyError") {
    const hint = "Check that it runs, and the URL: redis:// is without TLS, and rediss:// with it.";
    return `cannot be reached${code ? ` (${code})` : ""}. ${hint}`;
  }
  if (message.includes("DB index")) return "has no database of the number in the URL.";
  const known = Object.keys(PROBLEMS).find((word) => message.includes(`${word} `));
  if (known) return PROBLEMS[known];
  return `refused a command (${/^[A-Z]*/.exec(message)![0]}). It must be Redis 6.2 or later, or Valkey, and no cluster.`;
}

function readUrl(url: string | URL): { name: string; address: RedisOptions } {
  try {
    const { protocol, hostname, port, pathname, username, password, search, hash } = new URL(url);
    // A "/", "?" or "#" in a password would make its start pass for the host.
    if (/^rediss?:$/.test(protocol) && hostname && /^(\/\d*)?$/.test(pathname + search + hash)) {
      const host = hostname.replace(/^\[|\]$/g, "");
      const address = {
        host,
        port: Number(port || 6379),
        db: Number(pathname.slice(1)),
        username: decodeURIComponent(username),
        password: decodeURIComponent(password),
        tls: protocol === "rediss:" ? { servername: isIP(host) ? undefined : host } : undefined,
      };
      return { name: `${hostname}:${address.port}`, address };
    }
  } catch {
    // The parser's error holds the URL.
  }
  throw new RarefitError(
    "INVALID_OPTION",
    "The queue's URL must have the form redis://host:6379/0, or rediss:// for TLS. A user name and password go before the host, with signs such as /, ?, # and % percent-encoded.",
  );
}
