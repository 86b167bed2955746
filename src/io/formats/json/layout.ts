// Finds the records of a JSON file.
import { concatenate, indicesWhere, sum } from "../../../data/arrays.ts";
import { counted, show } from "../../../data/errors.ts";
import { type Cell, toText } from "../../batch/cell.ts";
import { type ByteSource, CHUNK_BYTES, readAll } from "../../bytes/source.ts";
import { checkBytes, invalidFile } from "../../limits.ts";
import * as scan from "./scan.ts";
import { createScanError, type RecordBlock, scanBlock } from "./scan.ts";

export interface Layout {
  readonly read: ByteSource["read"];
  readonly flags: number;
  /** For pandas' orient="split", whose records are arrays. */
  readonly headers?: readonly string[];
}

/** The first value. Runs of nested elements are removed once they are validated, which bounds memory. */
async function readOutline({ read }: ByteSource) {
  const removals: RecordBlock["longestRun"][] = [];
  let chunks: Uint8Array[] = [new Uint8Array(0)];
  let byteCount = 0;
  let nextScanOffset = CHUNK_BYTES;
  for await (const chunk of read()) {
    checkBytes((byteCount += chunk.length), "The file");
    chunks.push(chunk);
    if (byteCount < nextScanOffset) continue;
    const bytes = concatenate(chunks);
    const outline = scanBlock(bytes, scan.OUTLINE);
    if (outline.status !== scan.ENDED && outline.status !== scan.TRUNCATED) return { outline, removals };
    const { start, byteCount: removedCount } = outline.longestRun;
    if (removedCount > 0) removals.push(outline.longestRun);
    chunks = removedCount > 0 ? [bytes.subarray(0, start), bytes.subarray(start + removedCount)] : [bytes];
    nextScanOffset = byteCount + 3 * (bytes.length - removedCount);
  }
  return { outline: scanBlock(concatenate(chunks), scan.OUTLINE), removals };
}

export async function findLayout(source: ByteSource): Promise<Layout> {
  const { outline, removals } = await readOutline(source);
  const { status, rowCount, character, values: starts, cellIndices: ends } = outline;
  if (status === scan.NO_RECORD && character === "[") return { read: source.read, flags: scan.IN_ARRAY };
  if (status > scan.ENDED) throw createScanError(outline, false, 0, sum(removals.map(({ lineCount }) => lineCount)));

  const toFileOffset = (outlineOffset: number) =>
    removals.reduceRight((offset, { start, byteCount }) => offset + (offset > start ? byteCount : 0), outlineOffset);
  async function* readMember(member: number): AsyncGenerator<Uint8Array> {
    const [start, end] = [starts[member], ends[member]].map(toFileOffset);
    let offset = 0;
    for await (const chunk of source.read()) {
      yield chunk.subarray(Math.max(0, start - offset), end - offset);
      if ((offset += chunk.length) >= end) return;
    }
  }
  const layout = status === scan.ENDED && rowCount > 0 && (await findMember(outline, readMember));
  return layout || { read: source.read, flags: 0 };
}

/** Undefined for an object that can only be one record. */
async function findMember(
  { keys, shapes, keyIndices }: RecordBlock,
  readMember: (member: number) => AsyncIterable<Uint8Array>,
): Promise<Layout | undefined> {
  const getShape = (member: number) => shapes[keyIndices[member]];
  const [columns, data] = ["columns", "data"].map((key) => keyIndices.findLastIndex((index) => keys[index] === key));
  if (getShape(columns) >= scan.ARRAY && getShape(data) === scan.ARRAY_OF_ARRAYS) {
    const block = scanBlock(await readAll({ read: () => readMember(columns) }), scan.POSITIONAL | scan.VALUES);
    if (block.status > scan.ENDED) throw createScanError(block, false);
    const cells = scan.parseList<Cell>(block.cellText);
    const headers = Array.from(block.values, (value, index) =>
      toText(Number.isNaN(value) ? cells[block.cellIndices[index]] : value),
    );
    return { read: () => readMember(data), flags: scan.IN_ARRAY | scan.POSITIONAL, headers };
  }
  const lists =
    getShape(data) >= scan.ARRAY
      ? [data]
      : indicesWhere(keyIndices.length, (member) => getShape(member) === scan.ARRAY_OF_OBJECTS);
  if (lists.length < 2)
    return lists.length === 0 ? undefined : { read: () => readMember(lists[0]), flags: scan.IN_ARRAY };
  const [first, second] = [0, 1].map((index) => show(keys[keyIndices[lists[index]]]));
  throw invalidFile(
    `The file has ${counted(lists.length, "list")} of records, such as ${first} and ${second}. Save one of them as a file of its own.`,
  );
}
