import { type Stats, statSync } from "node:fs";
import { rename, rm, writeFile } from "node:fs/promises";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { fileError } from "./byte-source.ts";
import { createPartPath, resolveOutputPath } from "./part-file.ts";
import { catchingSignals, escapeRows } from "./terminal.ts";

const statOf = (path: string): Stats | undefined => {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
};

/** Makes the next chunks while one is written. */
const readAhead = (chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>) =>
  Readable.from(chunks, { highWaterMark: 4 });

/** A file appears whole or not at all: it is written under another name, and then renamed. */
export async function writeOutput(
  output: string,
  chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
): Promise<void> {
  if (output === "-")
    return pipeline(process.stdout.isTTY ? escapeRows(chunks) : chunks, process.stdout, { end: false });
  const existing = statOf(output);
  return catchingSignals(async (signal) => {
    let partPath: string | undefined;
    try {
      // A device or a pipe must be written to, not replaced.
      if (existing && !existing.isFile()) return await writeFile(output, chunks, { signal });
      const target = resolveOutputPath(output);
      partPath = createPartPath(target);
      await writeFile(partPath, readAhead(chunks), { signal, flag: "wx", mode: existing?.mode });
      return await rename(partPath, target);
    } catch (error) {
      if (partPath) await rm(partPath, { force: true });
      throw fileError(`Cannot write ${output}`, error);
    }
  });
}
