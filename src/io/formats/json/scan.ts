// Feeds chunks of bytes to assembly/json/.
import { concatenate, showBytes } from "../../../data/arrays.ts";
import { counted, show } from "../../../data/errors.ts";
import { kernel } from "../../../wasm/generated/json.ts";
import { BATCH_CELL_COUNT } from "../../batch/batch.ts";
import { CHUNK_BYTES } from "../../bytes/source.ts";
import { invalidFile, MAX_COLUMNS, MAX_ROW_BYTES } from "../../limits.ts";

// As in assembly/json/index.ts.
export const [IN_ARRAY, POSITIONAL, VALUES, OUTLINE] = [1, 2, 4, 8];
export const [PAUSED, ENDED, TRUNCATED, UNEXPECTED_BYTE, NO_RECORD, TOO_DEEP, TOO_WIDE] = [0, 1, 2, 3, 4, 5, 6];
export const [ARRAY, ARRAY_OF_OBJECTS, ARRAY_OF_ARRAYS] = [2, 3, 4];

export const LAYOUTS = 'an array of records, {"data": [records]} or a record on each line';

/** The members of some consecutive records. `scanRecords` in assembly/json/index.ts describes the arrays. */
export type RecordBlock = ReturnType<typeof scanBlock>;

/** Parses the kernel's list of keys or cells, whose indices count from 1. */
export const parseList = <T>(bytes: Uint8Array): T[] => JSON.parse(`[null${new TextDecoder().decode(bytes)}]`);

/** Scans the complete records at the start of `bytes`. */
export function scanBlock(bytes: Uint8Array, flags: number, isFirst = true) {
  return kernel.borrowSync(({ wasm, heap }) => {
    const { length } = bytes;
    const capacity = Math.min(length, BATCH_CELL_COUNT + MAX_COLUMNS) + 2;
    const reserveIndices = (count = capacity) => heap.reserve(Int32Array, count);
    const [result, rowEnds, keyIndices, cellIndices] = [13, capacity, capacity, capacity].map(reserveIndices);
    const values = heap.reserve(Float64Array, capacity);
    const shapes = heap.zeros(Uint8Array, capacity);
    const keyText = heap.reserve(Uint8Array, length + capacity);
    const cellText = heap.reserve(Uint8Array, flags & VALUES ? 2 * length + 32 * capacity : 0);
    const input = heap.padded(Uint8Array, bytes, length + 1);
    const scratch = reserveIndices(3 * capacity);
    const status = wasm.scanRecords(
      result.pointer,
      rowEnds.pointer,
      keyIndices.pointer,
      cellIndices.pointer,
      values.pointer,
      shapes.pointer,
      keyText.pointer,
      cellText.pointer,
      scratch.pointer,
      input.pointer,
      length,
      flags,
      Number(isFirst),
      BATCH_CELL_COUNT,
      MAX_COLUMNS,
    );
    const [rowCount, byteCount, lineCount, keyByteCount, cellByteCount, recordLine, errorLine, errorOffset, keyCount] =
      result.view();
    const [runAddress, runByteCount, runLineCount] = result.view().subarray(9);
    const memberCount = flags & (VALUES | OUTLINE) && rowCount > 0 ? rowEnds.view()[rowCount - 1] : 0;
    const [character] =
      status >= UNEXPECTED_BYTE ? new TextDecoder().decode(input.view().subarray(errorOffset, errorOffset + 4)) : "";
    return {
      status,
      rowCount,
      byteCount,
      lineCount,
      recordLine,
      errorLine,
      character,
      longestRun: { start: runAddress - input.pointer, byteCount: runByteCount, lineCount: runLineCount },
      keys: parseList<string>(keyText.view().subarray(0, keyByteCount)),
      shapes: shapes.view().slice(0, keyCount + 1),
      rowEnds: rowEnds.view().slice(0, rowCount),
      keyIndices: keyIndices.view().slice(0, memberCount),
      cellIndices: cellIndices.view().slice(0, memberCount),
      values: values.view().slice(0, memberCount),
      cellText: cellText.view().slice(0, cellByteCount),
    };
  });
}

/** `rowCount` and `lineCount` are those before `block`. */
export function createScanError(block: RecordBlock, isLines: boolean, rowCount = 0, lineCount = 0): Error {
  const { status, recordLine, errorLine, character } = block;
  const line = `Line ${lineCount + (isLines ? recordLine : errorLine) + 1}`;
  if (status === NO_RECORD)
    return invalidFile(`Record ${rowCount + block.rowCount + 1} is not an object. JSON must be ${LAYOUTS}.`);
  if (status === TOO_DEEP) return invalidFile(`${line} is nested deeper than the limit of 1,000 levels.`);
  if (status === TOO_WIDE)
    return invalidFile(`${line} has a record of more than the limit of ${counted(MAX_COLUMNS, "column")}.`);
  const isTruncated = status === TRUNCATED || (isLines && (errorLine > recordLine || /[\r\n]/.test(character)));
  const problem = isTruncated ? "it is cut short" : `it has an unexpected ${show(character)}`;
  return invalidFile(`${isTruncated && !isLines ? "The file" : line} is not valid JSON: ${problem}.`);
}

/** Yields all records. A block has at least one. */
export async function* scanBlocks(
  chunks: AsyncIterable<Uint8Array>,
  getFlags: () => number,
): AsyncGenerator<RecordBlock> {
  let pending: Uint8Array[] = [];
  let pendingByteCount = 0;
  let windowSize = CHUNK_BYTES;
  let rowCount = 0;
  let lineCount = 0;
  function* scanPending(isAtEnd: boolean): Generator<RecordBlock> {
    while (isAtEnd || pendingByteCount >= windowSize) {
      if (pending.length !== 1) pending = [concatenate([new Uint8Array(0), ...pending])];
      const flags = getFlags();
      const block = scanBlock(pending[0].subarray(0, windowSize), flags, rowCount === 0);
      const isFinal = isAtEnd && pendingByteCount <= windowSize;
      if (block.status >= (isFinal ? TRUNCATED : UNEXPECTED_BYTE))
        throw createScanError(block, !(flags & IN_ARRAY), rowCount, lineCount);
      if (block.rowCount > 0) yield block;
      if (isFinal && block.status === ENDED) return;
      if (block.rowCount === 0 && windowSize >= MAX_ROW_BYTES)
        throw invalidFile(`Record ${rowCount + 1} is larger than the limit of ${showBytes(MAX_ROW_BYTES)}.`);
      windowSize = block.rowCount > 0 ? CHUNK_BYTES : Math.min(4 * windowSize, MAX_ROW_BYTES);
      pending = [pending[0].subarray(block.byteCount)];
      pendingByteCount -= block.byteCount;
      rowCount += block.rowCount;
      lineCount += block.lineCount;
    }
  }
  for await (const chunk of chunks) {
    pending.push(chunk);
    pendingByteCount += chunk.length;
    yield* scanPending(false);
  }
  yield* scanPending(true);
}
