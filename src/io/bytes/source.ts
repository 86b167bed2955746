import { concatenate } from "../../data/arrays.ts";
import { checkBytes } from "../limits.ts";

export interface RandomAccess {
  readonly size: number;
  /** The bytes from `start` to before `end`. The caller must not change them. */
  readonly slice: (start: number, end: number) => Uint8Array;
}

/** A file's bytes, which can be read any number of times. */
export interface ByteSource {
  /** From the start, in chunks that the caller may keep but not change. */
  readonly read: () => AsyncIterable<Uint8Array>;
  readonly open: () => Promise<RandomAccess>;
  /** Whether reading it again is costly, as for a pipe. A reader then omits the passes that only refine its guesses. */
  readonly prefersOnePass?: boolean;
  /** False once a pipe's bytes have been discarded. */
  readonly canReread?: () => boolean;
}

export const CHUNK_BYTES = 1 << 20;

export function* splitChunks(bytes: Uint8Array): Generator<Uint8Array> {
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES) yield bytes.subarray(start, start + CHUNK_BYTES);
}

export function fromBytes(bytes: Uint8Array): ByteSource {
  return {
    async *read() {
      yield* splitChunks(bytes);
    },
    open: async () => ({ size: bytes.length, slice: (start, end) => bytes.subarray(start, end) }),
  };
}

/** The bytes of `source` after a conversion. Random access reads them all into memory. */
export function convertSource(source: ByteSource, read: ByteSource["read"], subject: string): ByteSource {
  return { ...source, read, open: async () => fromBytes(await readAll({ read }, subject)).open() };
}

/** Throws beyond the limit for a file in memory. */
export async function readAll({ read }: Pick<ByteSource, "read">, subject = "The file"): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [new Uint8Array(0)];
  let byteCount = 0;
  for await (const chunk of read()) {
    checkBytes((byteCount += chunk.length), subject);
    chunks.push(chunk);
  }
  return concatenate(chunks);
}

/** The first chunks, up to the one that reaches `minByteCount`. */
export async function readHead({ read }: ByteSource, minByteCount: number): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [new Uint8Array(0)];
  let byteCount = 0;
  for await (const chunk of read()) {
    chunks.push(chunk);
    if ((byteCount += chunk.length) >= minByteCount) break;
  }
  return concatenate(chunks);
}

/** Safari's streams are not iterable. */
export async function* iterateStream(stream: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
  const reader = stream.getReader();
  try {
    for (let result = await reader.read(); !result.done; result = await reader.read()) yield result.value;
  } finally {
    await reader.cancel().catch(() => undefined);
  }
}
