import { invalidFile } from "../limits.ts";
import { type ByteSource, CHUNK_BYTES, convertSource, iterateStream } from "./source.ts";

/** Deflate shrinks by at most 1,032 times, so this much input is at most 16 MB of output. */
const INPUT_BYTES = 1 << 14;

export const isGzip = (bytes: Uint8Array): boolean => bytes[0] === 0x1f && bytes[1] === 0x8b;

/** DecompressionStream would reject a file of several members, as bgzip and `cat` write. */
export function gunzipSource(source: ByteSource): ByteSource {
  async function* read(): AsyncGenerator<Uint8Array> {
    const { Inflate } = await import("pako");
    const output: Uint8Array[] = [];
    const createInflater = () =>
      Object.assign(new Inflate({ chunkSize: CHUNK_BYTES }), {
        onData: (chunk: Uint8Array) => void output.push(chunk),
      });
    let inflater = createInflater();
    function push(bytes: Uint8Array, isLast: boolean): void {
      // pako stops where a member ends with its input. Zeros after the last member are padding.
      if (inflater.ended && !bytes[0]) return;
      if (inflater.ended) inflater = createInflater();
      if (!inflater.push(bytes, isLast))
        throw invalidFile("The gzip file is cut short or damaged. Copy or download it again.", inflater.msg);
    }
    for await (const chunk of source.read()) {
      for (let start = 0; start < chunk.length; start += INPUT_BYTES) {
        push(chunk.subarray(start, start + INPUT_BYTES), false);
        yield* output.splice(0);
      }
    }
    push(new Uint8Array(0), true);
    yield* output;
  }
  return convertSource(source, read, "Unpacked, the file");
}

export async function* gzipChunks(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const iterator = chunks[Symbol.asyncIterator]();
  const input = new ReadableStream<BufferSource>({
    async pull(controller) {
      const { done, value } = await iterator.next();
      if (done) controller.close();
      else controller.enqueue(value as BufferSource);
    },
    async cancel() {
      await iterator.return?.();
    },
  });
  yield* iterateStream(input.pipeThrough(new CompressionStream("gzip")));
}
