// word2vec's binary format: a word, a space, little-endian 32-bit floats, and from some writers a line feed.
import { show } from "../../data/errors.ts";
import type { Collection } from "./collection.ts";
import { type EntryReader, invalidFile, LINE_FEED, SPACE } from "./format.ts";

const REMEDY = "The file is damaged or cut short, or its header is wrong. Fetch it again.";

export function binaryReader(collection: Collection, cols: number): EntryReader {
  // The original program cuts long words off inside a character, which then reads as U+FFFD.
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  const vector = new Float32Array(cols);
  const vectorBytes = new Uint8Array(vector.buffer);

  return (bytes, isLast) => {
    let start = 0;
    while (!collection.isFull) {
      while (bytes[start] === LINE_FEED) start++;
      if (start === bytes.length) break;
      const space = bytes.indexOf(SPACE, start);
      const end = space + 1 + vector.byteLength;
      if (space < 0 || end > bytes.length) {
        if (start > 0 && !isLast) break;
        throw invalidFile(`binary entry ${collection.entries + 1} is not a word and ${cols} numbers. ${REMEDY}`);
      }
      const word = decoder.decode(bytes.subarray(start, space));
      vectorBytes.set(bytes.subarray(space + 1, end));
      if (!isAllFinite(vector)) {
        throw invalidFile(
          `binary entry ${collection.entries + 1}, ${show(word)}, has a number that is not finite. ${REMEDY}`,
        );
      }
      collection.add(word, vector);
      start = end;
    }
    return start;
  };
}

function isAllFinite(vector: Float32Array): boolean {
  for (let col = 0; col < vector.length; col++) if (!Number.isFinite(vector[col])) return false;
  return true;
}
