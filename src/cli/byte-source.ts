// A file or a pipe as a source that can be read more than once.
import { randomUUID } from "node:crypto";
import {
  closeSync,
  createReadStream,
  fstatSync,
  openSync,
  read,
  readSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { addAbortSignal } from "node:stream";
import { promisify } from "node:util";
import { RarefitError } from "../data/errors.ts";
import { type ByteSource, CHUNK_BYTES } from "../io/bytes/source.ts";
import type { Run } from "../step/job.ts";
import { interrupted } from "./terminal.ts";

export interface InputSource extends ByteSource, Disposable {
  /** Unknown for a pipe. */
  readonly size?: number;
  /** Says that the next pass is the last, so that a pipe need not be copied. */
  readonly stopSpooling?: () => void;
}

/** Up to so much of a pipe is kept in memory. */
const MAX_BUFFERED_BYTES = 16 << 20;
const readAsync = promisify(read);

/** Node words its errors as "ENOENT: no such file or directory, open 'a.csv'". The middle is what people need. */
export function fileError(action: string, cause: unknown): RarefitError {
  if (cause instanceof RarefitError) return cause;
  const reason = (cause as Error).message.replace(/^[A-Z]+: ([^,]+),.*$/s, "$1").replace(/\.$/, "");
  return new RarefitError("INVALID_FILE", `${action}: ${reason}.`, { cause });
}

export function withFileError<T>(action: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw fileError(action, error);
  }
}

/** Uninitialised, and not from Node's shared pool. */
const allocateBytes = (length: number) => new Uint8Array(Buffer.allocUnsafeSlow(length).buffer);

function readRange(descriptor: number, start: number, end: number): Uint8Array {
  const bytes = allocateBytes(Math.max(0, end - start));
  return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, start));
}

/** "-" is standard input. */
export function openSource(path: string, { onProgress }: Run = {}): InputSource {
  const action = `Cannot read ${path}`;
  if (path === "-" || !withFileError(action, () => statSync(path)).isFile()) return openPipe(path, action);
  const descriptor = withFileError(action, () => openSync(path, "r"));
  const { size, mtimeMs } = fstatSync(descriptor);

  function checkUnchanged(bytes: Uint8Array): Uint8Array {
    const stats = fstatSync(descriptor);
    if (stats.size === size && stats.mtimeMs === mtimeMs) return bytes;
    throw fileError(action, new Error("it changed while it was being read. Run again once it is complete"));
  }
  /** Resolves to the error, as nobody may await a read ahead. */
  const readChunk = (position: number) =>
    readAsync(descriptor, allocateBytes(CHUNK_BYTES), 0, CHUNK_BYTES, position).then(
      ({ buffer, bytesRead }) => buffer.subarray(0, bytesRead),
      (error: unknown) => fileError(action, error),
    );
  async function* readChunks(): AsyncGenerator<Uint8Array> {
    for (let position = 0, next = readChunk(0); ;) {
      const chunk = await next;
      if (chunk instanceof Error) throw chunk;
      if (checkUnchanged(chunk).length === 0) return;
      next = readChunk((position += chunk.length));
      onProgress?.({ stage: "reading", done: position, total: size });
      yield chunk;
    }
  }
  const slice = (start: number, end: number) =>
    checkUnchanged(withFileError(action, () => readRange(descriptor, start, Math.min(end, size))));
  return { size, read: readChunks, open: async () => ({ size, slice }), [Symbol.dispose]: () => closeSync(descriptor) };
}

/** Keeps what it has read: in memory, and then in a temporary file. */
function openPipe(path: string, action: string): InputSource {
  const stream = addAbortSignal(interrupted, path === "-" ? process.stdin : createReadStream(path));
  const chunks: AsyncIterator<Buffer, undefined> = stream[Symbol.asyncIterator]();
  const buffer = new Uint8Array(MAX_BUFFERED_BYTES);
  let descriptor: number | undefined;
  let [keptCount, isSpooling, isComplete] = [0, true, true];

  function keep(chunk: Uint8Array): void {
    if (descriptor === undefined && keptCount + chunk.length <= buffer.length) buffer.set(chunk, keptCount);
    else if (isSpooling) writeFileSync((descriptor ??= createSpool(buffer.subarray(0, keptCount))), chunk);
    else isComplete = false;
    if (isComplete) keptCount += chunk.length;
  }
  async function pull(): Promise<Uint8Array | undefined> {
    const { value } = await chunks.next().catch((error: unknown) => Promise.reject(fileError(action, error)));
    if (value && isComplete) withFileError(`Cannot keep a copy of the input in ${tmpdir()}`, () => keep(value));
    return value && new Uint8Array(value.buffer, value.byteOffset, value.length);
  }
  const slice = (start: number, end: number) =>
    descriptor === undefined
      ? buffer.subarray(start, Math.min(end, keptCount))
      : readRange(descriptor, start, Math.min(end, keptCount));
  return {
    prefersOnePass: true,
    async *read() {
      for (let position = 0; ;) {
        const chunk = position < keptCount ? slice(position, position + CHUNK_BYTES) : await pull();
        if (!chunk) return;
        position += chunk.length;
        yield chunk;
      }
    },
    async open() {
      while (await pull());
      return { size: keptCount, slice };
    },
    canReread: () => isComplete,
    stopSpooling: () => void (isSpooling = false),
    [Symbol.dispose]() {
      stream.destroy();
      if (descriptor !== undefined) closeSync(descriptor);
    },
  };
}

/** The file loses its name at once, so that nothing is left however the process ends. */
function createSpool(head: Uint8Array): number {
  const path = join(tmpdir(), `rarefit-${randomUUID()}`);
  const descriptor = openSync(path, "wx+", 0o600);
  unlinkSync(path);
  writeFileSync(descriptor, head);
  return descriptor;
}
