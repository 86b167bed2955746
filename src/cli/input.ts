import { createReadStream } from "node:fs";
import { type Loaded, toLoaded } from "../commands/loaded.ts";
import { decodeText } from "../io/bytes/encoding.ts";
import { readAll } from "../io/bytes/source.ts";
import type { ReadOptions } from "../io/formats/format.ts";
import { readLabelledSheet } from "../io/labelled-file.ts";
import { checkBytes } from "../io/limits.ts";
import type { FileOptions, ReadingOptions } from "../io/options.ts";
import { loadSheet, type Sheet } from "../io/read-file.ts";
import type { Run } from "../step/job.ts";
import type { WordVectors } from "../vectors/word-vectors.ts";
import { fileError, openSource } from "./byte-source.ts";

export type FileFlags = Partial<Omit<FileOptions, "name">>;

export interface SharedFlags extends FileFlags {
  readonly json?: boolean;
  readonly seed: number;
  readonly threads?: number;
}

export function getColumnOptions(flags: FileFlags): Partial<ReadingOptions> {
  const { text, drop, category, header, decimal, dateOrder } = flags;
  return { text, with: flags.with, drop, category, header, decimal, dateOrder };
}

export function getReadOptions(path: string, flags: FileFlags, labels = [flags.label]): ReadOptions {
  const { text, header, decimal, sheet, encoding } = flags;
  return {
    name: path,
    header,
    decimal,
    sheet,
    encoding,
    expected: [...labels, text].filter((name) => name !== undefined),
  };
}

/** Reads a labelled file of any format, or standard input for "-". */
export async function loadLabelled(path: string, flags: FileFlags): Promise<Loaded> {
  const sheet = await readInputSheet(path, getReadOptions(path, flags));
  return toLoaded(readLabelledSheet(sheet, { ...getColumnOptions(flags), label: flags.label }));
}

/** A whole file of any format, which need not have a label. */
export async function readInputSheet(path: string, options: ReadOptions): Promise<Sheet> {
  using source = openSource(path);
  checkBytes(source.size ?? 0, "The file");
  source.stopSpooling?.();
  return await loadSheet(source, options);
}

export async function readInputText(path: string): Promise<string> {
  using source = openSource(path);
  return await decodeText(await readAll(source));
}

export async function readVectorFile(path: string, run: Run): Promise<WordVectors> {
  const { readWordVectors } = await import("../vectors/read/read-word-vectors.ts");
  return readWordVectors(createReadStream(path), {}, run).catch((error: Error) => {
    throw fileError(`Cannot read ${path}`, error.cause ?? new Error(error.message));
  });
}

export async function readSynonymFile(path: string): Promise<unknown> {
  const { readSynonyms } = await import("../io/synonyms.ts");
  return readSynonyms(await readInputText(path));
}
