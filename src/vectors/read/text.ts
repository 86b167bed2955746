// A word and its numbers on each line: GloVe, word2vec's text and fastText's .vec.
import { counted, show } from "../../data/errors.ts";
import type { Collection } from "./collection.ts";
import { type EntryReader, invalidFile } from "./format.ts";
import type { Layout } from "./layout.ts";
import { isBlank, parseNumbers } from "./numbers.ts";

const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const FORM = "Each line must be a word and its numbers, with spaces between them and points for decimals.";

export function textReader(collection: Collection, { header, lineEnd }: Layout): EntryReader {
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  let vector = header && new Float32Array(header.cols);
  let line = header?.line ?? 0;
  let precedent = "the header says";

  function decode(bytes: Uint8Array): string {
    try {
      return decoder.decode(bytes);
    } catch {
      throw invalidFile(`line ${line} is not UTF-8 text. Save the file as UTF-8.`);
    }
  }

  function readPlainLine(bytes: Uint8Array, start: number, end: number): boolean {
    let wordEnd = start;
    while (wordEnd < end && !isBlank(bytes[wordEnd])) wordEnd++;
    // The first entry is always read in full, to check the file's form.
    if (!vector || wordEnd === start || collection.entries === 0) return false;
    const word = decode(bytes.subarray(start, wordEnd));
    if (!collection.mayWant(word)) collection.skip();
    else if (parseNumbers(vector, bytes, wordEnd, end)) collection.add(word, vector);
    else return false;
    return true;
  }

  function readAnyLine(text: string): void {
    const fields: string[] = text.match(/[^ \t\r]+/g) ?? [];
    if (fields.length === 0) return;
    // Some files have a vector for white space itself.
    if (fields.length === vector?.length && /^[ \t]/.test(text) && NUMBER.test(fields[0])) fields.unshift(text[0]);
    // A word may hold spaces, as ". . ." does in GloVe 840B. It runs up to the first number.
    const first = fields.findIndex((field, place) => place > 0 && NUMBER.test(field));
    if (first < 0) throw invalidFile(`line ${line} is ${show(text)}, which has no numbers. ${FORM}`);
    const numbers = fields.slice(first);
    if (!vector) [vector, precedent] = [new Float32Array(numbers.length), `line ${line} has`];

    const unusable = fields
      .slice(Math.min(first, Math.max(1, fields.length - vector.length)))
      .find((field) => !NUMBER.test(field) || !Number.isFinite(Math.fround(Number(field))));
    if (unusable !== undefined)
      throw invalidFile(`line ${line} has ${show(unusable)} where a finite number must be. ${FORM}`);
    if (numbers.length !== vector.length) {
      throw invalidFile(
        `line ${line} has ${counted(numbers.length, "number")}, but ${precedent} ${vector.length}. Mend or remove the line, or fetch the file again if it is cut short.`,
      );
    }
    vector.set(numbers.map(Number));
    collection.add(fields.slice(0, first).join(" "), vector);
  }

  return (bytes, isLast) => {
    let start = 0;
    while (start < bytes.length && !collection.isFull) {
      const found = bytes.indexOf(lineEnd, start);
      if (found < 0 && !isLast) {
        if (start > 0) break;
        throw invalidFile(`line ${line + 1} is longer than ${counted(bytes.length, "byte")}. ${FORM}`);
      }
      const end = found < 0 ? bytes.length : found;
      line++;
      if (!readPlainLine(bytes, start, end)) readAnyLine(decode(bytes.subarray(start, end)));
      start = end + 1;
    }
    return start;
  };
}
