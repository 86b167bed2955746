// Reads a leaf's pages in order, and decompresses the next one while the current one is in use.
import type { ColumnMetaData, CompressionCodec } from "hyparquet";
import { Encodings, PageTypes } from "hyparquet/src/constants.js";
import { deserializeTCompactProtocol } from "hyparquet/src/thrift.js";
import { snappyUncompressor } from "hysnappy";
import type { RandomAccess } from "../../bytes/source.ts";
import { checkRange, toView } from "../binary.ts";
import { decompressInBackground, decompressZstd } from "../codecs.ts";
import type { Leaf } from "./leaf.ts";

export interface Page {
  readonly isDictionary: boolean;
  /** Of entries, which include nulls. */
  readonly count: number;
  readonly encoding: string;
  readonly repetitionBytes: Uint8Array;
  readonly definitionBytes: Uint8Array;
  readonly valueBytes: Uint8Array;
}

export const MAX_PAGE_BYTES = 256e6;
/** Of a page, and of a batch of a list column. pyarrow allows this many rows in a row group. */
export const MAX_ENTRY_COUNT = 1 << 26;
/** Below this size, a round trip to the thread pool costs more than it saves. */
const MIN_BACKGROUND_BYTES = 1 << 15;
const ZLIB_METHODS = { ZSTD: "zstdDecompress", GZIP: "gunzip", BROTLI: "brotliDecompress" } as const;

/** Some writers store 0 for a missing dictionary page. */
export function getChunkRange(chunk: ColumnMetaData): [start: number, end: number] {
  const start = Math.min(Number(chunk.dictionary_page_offset || Infinity), Number(chunk.data_page_offset));
  return [start, start + Number(chunk.total_compressed_size)];
}

let decompressSnappy: ReturnType<typeof snappyUncompressor> | undefined;

async function decompress(codec: CompressionCodec, bytes: Uint8Array, length: number): Promise<Uint8Array> {
  if (codec === "UNCOMPRESSED" || length === 0) return bytes.subarray(0, length);
  if (codec === "SNAPPY") return (decompressSnappy ??= snappyUncompressor())(bytes, length);
  if (codec === "ZSTD" && length < MIN_BACKGROUND_BYTES) return decompressZstd(bytes, length);
  const output = codec in ZLIB_METHODS && decompressInBackground(ZLIB_METHODS[codec as "ZSTD"], bytes, length);
  if (output || codec === "ZSTD") return output || decompressZstd(bytes, length);
  const decompressor = (await import("hyparquet-compressors")).compressors[codec];
  if (!decompressor) throw new Error(`the codec ${codec} is not supported`);
  return decompressor(bytes, length);
}

/** A header has no stored length, and its statistics can make it long. */
function readHeader(file: RandomAccess, start: number, end: number) {
  for (let length = 256; ; length *= 16) {
    const reader = { view: toView(file.slice(start, Math.min(end, start + length))), offset: 0 };
    try {
      return { header: deserializeTCompactProtocol(reader), bodyStart: start + reader.offset };
    } catch (cause) {
      if (start + length >= end || length >= 1 << 24) throw new Error("a page header is invalid", { cause });
    }
  }
}

/** Field numbers are those of PageHeader in parquet.thrift. */
function* listPages(file: RandomAccess, leaf: Leaf, chunk: ColumnMetaData): Generator<Promise<Page>> {
  const [start, end] = getChunkRange(chunk);
  for (let offset = start, remainingCount = Number(chunk.num_values); remainingCount > 0;) {
    const { header, bodyStart } = readHeader(file, offset, end);
    offset = bodyStart + checkRange("a page's stored size", header.field_3, Math.min(end - bodyStart, MAX_PAGE_BYTES));
    const type = PageTypes[header.field_1];
    if (type === "INDEX_PAGE") continue;
    const isDictionary = type === "DICTIONARY_PAGE";
    const isV2 = type === "DATA_PAGE_V2";
    const details = isDictionary ? header.field_7 : isV2 ? header.field_8 : header.field_5;
    const maxCount = isDictionary ? 1 << 25 : Math.min(remainingCount, MAX_ENTRY_COUNT);
    const count = checkRange("a page's value count", details?.field_1, maxCount);
    if (!isDictionary) remainingCount -= count;
    if (type === "DATA_PAGE" && leaf.maxDefinition > 0 && Encodings[details.field_3] !== "RLE")
      throw new Error("levels in the deprecated BIT_PACKED encoding are not supported");
    const body = file.slice(bodyStart, offset);
    // Version 2 stores the levels uncompressed, before the values.
    const repetitionEnd = isV2 ? checkRange("a page's level size", details.field_6, body.length) : 0;
    const levelsEnd = isV2 ? repetitionEnd + checkRange("a page's level size", details.field_5, body.length) : 0;
    const length = checkRange("a page's size", header.field_2 - levelsEnd, MAX_PAGE_BYTES);
    const codec = isV2 && details.field_7 === false ? "UNCOMPRESSED" : chunk.codec;
    yield decompress(codec, body.subarray(levelsEnd), length).then((bytes) => {
      if (bytes.length !== length) throw new Error(`a page has ${bytes.length} bytes, but declares ${length}`);
      const splitLevels = (maxLevel: number) => {
        if (isDictionary || maxLevel === 0) return bytes.subarray(0, 0);
        const levels = bytes.subarray(4, 4 + toView(bytes).getUint32(0, true));
        bytes = bytes.subarray(4 + levels.length);
        return levels;
      };
      const repetitionBytes = isV2 ? body.subarray(0, repetitionEnd) : splitLevels(leaf.maxRepetition);
      const definitionBytes = isV2 ? body.subarray(repetitionEnd, levelsEnd) : splitLevels(leaf.maxDefinition);
      const encoding = isDictionary ? "PLAIN" : (Encodings[isV2 ? details.field_4 : details.field_2] ?? "unknown");
      return { isDictionary, count, encoding, repetitionBytes, definitionBytes, valueBytes: bytes };
    });
  }
}

export async function* readPages(
  file: RandomAccess,
  leaf: Leaf,
  chunks: readonly ColumnMetaData[],
): AsyncGenerator<Page> {
  const queue: Promise<Page>[] = [];
  for (const page of chunks.values().flatMap((chunk) => listPages(file, leaf, chunk))) {
    // The error is thrown when the page is awaited, which may be never.
    page.catch(() => {});
    if (queue.push(page) > 1) yield queue.shift()!;
  }
  yield* queue;
}
