// All data of one run, in one hash on the server, so that one expiry and one deletion cover it.
import { randomUUID } from "node:crypto";
import { deserialize, serialize } from "node:v8";
import type { Redis } from "ioredis";
import { listOf } from "../data/arrays.ts";
import { RarefitError } from "../data/errors.ts";
import { PREFIX } from "./server.ts";

/** Far below the server's 512 MB for a value, so that other commands get their turn on a slow line. */
const PIECE_BYTES = 1 << 20;
const MOST_BYTES = 2e9;
/** How long a run outlives a client that was killed. */
const LIFE_SECONDS = 60;
/** A late write must not bring a deleted run back, without an expiry. */
const PUT =
  'if redis.call("EXISTS", KEYS[1]) == 0 then return 0 end redis.call("HSET", KEYS[1], ARGV[1], ARGV[2]) return 1';

export const SETTING = "setting";
export const requestOf = (job: number) => `request ${job}`;
export const replyOf = (job: number) => `reply ${job}`;

/** Structured cloning, which can carry no function. */
export function encode(value: unknown): Uint8Array {
  const refuse = (problem: string, cause?: unknown) =>
    new RarefitError("UNSUPPORTED_INPUT", `A queue takes ${problem}. Run this without a queue.`, { cause });
  let bytes: Uint8Array;
  try {
    bytes = serialize(value);
  } catch (cause) {
    throw refuse("only plain data, of at most 2 GB", cause);
  }
  if (bytes.length > MOST_BYTES) throw refuse("at most 2 GB of data");
  return bytes;
}

export function decode(bytes: Uint8Array): unknown {
  try {
    return deserialize(bytes);
  } catch (cause) {
    const message =
      "Data on the queue cannot be read: it is damaged, or from a much newer Node. Use one Node everywhere.";
    throw new RarefitError("WORKER_FAILED", message, { cause });
  }
}

function runIsGone(): RarefitError {
  return new RarefitError(
    "SERVICE_FAILED",
    `The queue's server has lost this run's data: it was restarted or ran out of memory, or this process stood still for ${LIFE_SECONDS} seconds. Start the run again.`,
  );
}

/** An item's field holds a tag and its size, and is written after its pieces. The tag keeps two attempts at one job apart. */
export class Shelf {
  readonly run: string;
  readonly #redis: Redis;
  readonly #key: string;

  constructor(redis: Redis, run: string = randomUUID()) {
    this.run = run;
    this.#redis = redis;
    this.#key = `${PREFIX}:run:${run}`;
  }

  async create(): Promise<void> {
    const script = 'redis.call("HSET", KEYS[1], "alive", 1) redis.call("EXPIRE", KEYS[1], ARGV[1])';
    await this.#redis.eval(script, 1, this.#key, LIFE_SECONDS);
  }

  /** It also writes, so that a server too full for the workers' replies is noticed. */
  async renew(): Promise<void> {
    await Promise.all([this.#redis.expire(this.#key, LIFE_SECONDS), this.#write("alive", "1")]);
  }

  async exists(): Promise<boolean> {
    return (await this.#redis.exists(this.#key)) === 1;
  }

  async destroy(): Promise<void> {
    await this.#redis.unlink(this.#key);
  }

  async put(item: string, bytes: Uint8Array): Promise<void> {
    const head = `${randomUUID()} ${bytes.length}`;
    const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    for (const [place, field] of piecesOf(head).entries())
      await this.#write(field, buffer.subarray(place * PIECE_BYTES, (place + 1) * PIECE_BYTES));
    await this.#write(item, head);
  }

  async has(items: readonly string[]): Promise<boolean[]> {
    return (await this.#redis.hmget(this.#key, ...items)).map((head) => head !== null);
  }

  async get(item: string): Promise<Uint8Array> {
    const pieces: Buffer[] = [];
    for (const field of piecesOf((await this.#read(item)).toString())) pieces.push(await this.#read(field));
    return Buffer.concat(pieces);
  }

  async remove(...items: readonly string[]): Promise<void> {
    const heads = await this.#redis.hmget(this.#key, ...items);
    await this.#redis.hdel(this.#key, ...items, ...heads.flatMap((head) => (head ? piecesOf(head) : [])));
  }

  async #write(field: string, value: Buffer | string): Promise<void> {
    if ((await this.#redis.eval(PUT, 1, this.#key, field, value)) === 0) throw runIsGone();
  }

  async #read(field: string): Promise<Buffer> {
    const value = await this.#redis.hgetBuffer(this.#key, field);
    if (value) return value;
    throw runIsGone();
  }
}

function piecesOf(head: string): string[] {
  const [tag, size] = head.split(" ");
  const count = Number(size) >= 0 && Number(size) <= MOST_BYTES ? Math.ceil(Number(size) / PIECE_BYTES) : 0;
  return listOf(count, (place) => `${tag}/${place}`);
}
