import { counted } from "../../data/errors.ts";
import { Job, type Run } from "../../step/job.ts";
import * as option from "../../step/option.ts";
import { readOptions, type Schema } from "../../step/read-options.ts";
import { wordList } from "../../text/options.ts";
import type { WordVectors } from "../word-vectors.ts";
import { binaryReader } from "./binary.ts";
import { Collection } from "./collection.ts";
import { type EntryReader, invalidFile } from "./format.ts";
import { type Layout, layoutOf } from "./layout.ts";
import { type ByteSource, chunksOf, sizeOf } from "./source.ts";
import { textReader } from "./text.ts";

export interface ReadWordVectorsOptions {
  /** Keep only these words. Where the file lacks one, the first that differs from it only in case stands in. */
  readonly words?: readonly string[];
  /** Read only this many entries, which in most files are the commonest words. */
  readonly limit?: number;
}

const OPTIONS: Schema<ReadWordVectorsOptions> = { words: wordList(undefined), limit: option.integer(undefined) };
const STAGE = "reading word vectors";
/** Bytes are read a full window at a time, so results do not depend on the source's chunks. An entry must fit in. */
const WINDOW_BYTES = 1_000_000;

/**
 * Reads GloVe text, word2vec text or binary, or a fastText .vec file, whichever the content shows it to be.
 *
 * @example
 * const { words, vectors } = await readWordVectors(createReadStream("glove.6B.100d.txt"), { limit: 100_000 });
 */
export async function readWordVectors(
  source: ByteSource,
  options?: ReadWordVectorsOptions,
  run?: Run,
): Promise<WordVectors> {
  const { words, limit } = readOptions("readWordVectors", OPTIONS, options);
  const collection = new Collection(words, limit);
  let layout: Layout | undefined;
  let readEntries: EntryReader | undefined;

  await readInWindows(source, collection, new Job(run), (bytes, isLast) => {
    if (readEntries) return readEntries(bytes, isLast);
    layout = layoutOf(bytes);
    if (layout.header) collection.expect(layout.header);
    readEntries = layout.isBinary ? binaryReader(collection, layout.header!.cols) : textReader(collection, layout);
    // The reader may need a whole window for one entry, so it starts on the next, unless there is none.
    return layout.start + (isLast ? readEntries(bytes.subarray(layout.start), true) : 0);
  });

  const { entries, isFull } = collection;
  if (entries === 0) throw invalidFile("the file holds none. Check that it was written or fetched in full.");
  if (layout?.header && !isFull && entries !== layout.header.rows) {
    throw invalidFile(
      `the header on line ${layout.header.line} announces ${counted(layout.header.rows, "word")}, but the file holds ${entries}. Fetch it again if it is cut short, or correct the header.`,
    );
  }
  return collection.finish();
}

async function readInWindows(source: ByteSource, collection: Collection, job: Job, read: EntryReader): Promise<void> {
  const window = new Uint8Array(WINDOW_BYTES);
  let [filled, done] = [0, 0];
  for await (const chunk of chunksOf(source, job.run.signal)) {
    for (let taken = 0; taken < chunk.length && !collection.isFull;) {
      const part = chunk.subarray(taken, taken + WINDOW_BYTES - filled);
      window.set(part, filled);
      [taken, filled] = [taken + part.length, filled + part.length];
      if (filled < WINDOW_BYTES) break;
      const used = read(window, false);
      window.copyWithin(0, used);
      filled -= used;
      await job.checkpoint(STAGE, (done += used), sizeOf(source));
    }
    if (collection.isFull) break;
    await job.pause();
  }
  if (!collection.isFull) read(window.subarray(0, filled), true);
  const total = Number.isFinite(sizeOf(source)) ? sizeOf(source) : done + filled;
  await job.checkpoint(STAGE, total, total);
}
