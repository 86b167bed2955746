// Tells the formats apart by the start of a file.
import { counted } from "../../data/errors.ts";
import { MAX_VECTOR_SIZE } from "../word-vectors.ts";
import { invalidFile, LINE_FEED, RETURN, SPACE } from "./format.ts";
import { isBlank, parseNumbers } from "./numbers.ts";

export interface Layout {
  /** GloVe files have none. */
  readonly header?: { readonly rows: number; readonly cols: number; readonly line: number };
  readonly isBinary: boolean;
  readonly lineEnd: number;
  /** Where the first entry starts. */
  readonly start: number;
}

const MAX_WORDS = 1_000_000_000;
const SAMPLE_BYTES = 1024;
const TINY_BYTES = 256;
/** Both expressions read a character for each byte. */
const HEADER = /^(\s*)(-?\d+)[ \t]+(-?\d+)[ \t]*(?:\r*\n|\r|$)/;
const BYTE_ORDER_MARK = /^(?:\xef\xbb\xbf)*/;

const OTHER_FILES: readonly (readonly [signature: string, description: string])[] = [
  ["\x1f\x8b", "compressed with gzip. Unpack it, or pipe the stream through createGunzip() or a DecompressionStream"],
  ["PK\x03\x04", "a zip archive. Unpack it, and read one of its files"],
  ["\xba\x16\x4f\x2f", "a whole fastText model. Use its .vec file"],
  ["\x80", "a Python pickle. Export it with gensim's save_word2vec_format"],
  ["\xff\xfe", "UTF-16 text. Save it as UTF-8"],
  ["\xfe\xff", "UTF-16 text. Save it as UTF-8"],
];

export function layoutOf(bytes: Uint8Array): Layout {
  const sample = String.fromCharCode(...bytes.subarray(0, SAMPLE_BYTES));
  const other = OTHER_FILES.find(([signature]) => sample.startsWith(signature));
  if (other) throw invalidFile(`the file is ${other[1]}.`);

  const lineEnd = bytes.includes(LINE_FEED) ? LINE_FEED : RETURN;
  const mark = BYTE_ORDER_MARK.exec(sample)![0].length;
  const match = HEADER.exec(sample.slice(mark));
  if (!match) return { isBinary: false, lineEnd, start: mark };

  const [rows, cols] = [Number(match[2]), Number(match[3])];
  const line = match[1].split(String.fromCharCode(lineEnd)).length;
  if (!(rows >= 0 && rows <= MAX_WORDS && cols >= 1 && cols <= MAX_VECTOR_SIZE)) {
    throw invalidFile(
      `the header on line ${line} announces ${counted(rows, "word")} of ${counted(cols, "number")}. It must be up to ${counted(MAX_WORDS, "word")}, then from 1 to ${counted(MAX_VECTOR_SIZE, "number")}. Correct it.`,
    );
  }
  const start = mark + match[0].length;
  return { header: { rows, cols, line }, isBinary: isBinary(bytes.subarray(start), cols, lineEnd), lineEnd, start };
}

/** A first line that does not read as text is not enough: damaged text must get an error that names its line. */
function isBinary(entries: Uint8Array, cols: number, lineEnd: number): boolean {
  const wordEnd = entries.findIndex(isBlank);
  if (entries[wordEnd] !== SPACE) return false;
  const found = entries.indexOf(lineEnd, wordEnd);
  const numbers = entries.subarray(wordEnd, found < 0 ? entries.length : found);
  if (parseNumbers(new Float32Array(cols), numbers, 0, numbers.length)) return false;
  const isControl = (byte: number) => byte < SPACE && byte !== LINE_FEED && !isBlank(byte);
  // A handful of floats may lack control characters by chance, but then hardly ever bytes beyond ASCII as well.
  const isTiny = entries.length < TINY_BYTES;
  return entries.subarray(0, SAMPLE_BYTES).some(isControl) || (isTiny && numbers.some((byte) => byte > 0x7e));
}
