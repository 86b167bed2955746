// Block decompression for Parquet and Arrow, by Node's zlib where it exists and by portable libraries elsewhere.
import { decompress } from "fzstd";
import { toBytes } from "./binary.ts";

/** Undefined in browsers. */
export const getZlib = () =>
  (globalThis as { process?: Partial<NodeJS.Process> }).process?.getBuiltinModule?.("node:zlib");

/** A chunk that is larger than the output makes zlib allocate once and copy nothing. */
const getOptions = (outputLength: number) => ({ chunkSize: outputLength + 64, maxOutputLength: outputLength + 1 });

/** The caller bounds `outputLength`, checks the result's length, and wraps errors. */
export function decompressZstd(bytes: Uint8Array, outputLength: number): Uint8Array {
  const output = getZlib()?.zstdDecompressSync(bytes, getOptions(outputLength));
  return output ? toBytes(output) : decompress(bytes, new Uint8Array(outputLength));
}

/** Runs on libuv's thread pool, in parallel with the caller. Undefined in browsers. */
export function decompressInBackground(
  method: "zstdDecompress" | "gunzip" | "brotliDecompress",
  bytes: Uint8Array,
  outputLength: number,
): Promise<Uint8Array> | undefined {
  const zlib = getZlib();
  if (!zlib) return undefined;
  return new Promise((resolve, reject) => {
    const start: typeof zlib.zstdDecompress = zlib[method];
    start(bytes, getOptions(outputLength), (error, output) => (error ? reject(error) : resolve(toBytes(output))));
  });
}
