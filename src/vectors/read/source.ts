import { RarefitError, show } from "../../data/errors.ts";

/** A file's bytes: a Node stream, a response's body, a File or Blob, or all of them at once. */
export type ByteSource = AsyncIterable<Uint8Array> | ReadableStream<Uint8Array> | Blob | Uint8Array | ArrayBuffer;

/** Infinity for a stream. */
export function sizeOf(source: ByteSource): number {
  if (source instanceof Blob) return source.size;
  return isBytes(source) ? source.byteLength : Infinity;
}

/** The source's chunks. Leaving the loop early closes it. */
export async function* chunksOf(source: ByteSource, signal?: AbortSignal): AsyncGenerator<Uint8Array> {
  try {
    for await (const chunk of iterableOf(source)) {
      if (!isBytes(chunk)) {
        const message = `readWordVectors needs bytes, but the stream gave ${show(chunk)}. Open it without an encoding.`;
        throw new RarefitError("INVALID_INPUT", message);
      }
      yield ArrayBuffer.isView(chunk)
        ? new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.byteLength)
        : new Uint8Array(chunk);
    }
  } catch (cause) {
    signal?.throwIfAborted();
    if (cause instanceof RarefitError) throw cause;
    const reason = cause instanceof Error ? cause.message : show(cause);
    throw new RarefitError("INVALID_FILE", `Cannot read the word vectors: ${reason}`, { cause });
  }
}

function isBytes(value: unknown): value is Uint8Array | ArrayBuffer {
  return ArrayBuffer.isView(value) || value instanceof ArrayBuffer;
}

function iterableOf(source: ByteSource): AsyncIterable<unknown> | Iterable<unknown> {
  if (isBytes(source)) return [source];
  if (source instanceof Blob) return readAll(source.stream());
  if (source instanceof ReadableStream) return readAll(source);
  if (Symbol.asyncIterator in Object(source)) return source;
  throw new RarefitError(
    "INVALID_INPUT",
    `readWordVectors needs a stream, a Blob or bytes, but got ${show(source)}. Pass createReadStream(path), or (await fetch(url)).body.`,
  );
}

// Not every browser can iterate over a stream.
async function* readAll(stream: ReadableStream<unknown>): AsyncGenerator {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    await reader.cancel();
  }
}
