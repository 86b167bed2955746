import { concatenate } from "../../data/arrays.ts";
import { RarefitError, show } from "../../data/errors.ts";
import type { Note } from "../../step/job.ts";
import { isAscii } from "../../wasm/platform.ts";
import { invalidFile } from "../limits.ts";
import { type ByteSource, convertSource, fromBytes, readAll } from "./source.ts";

export interface TextSource extends ByteSource {
  /** Both are known once the first non-ASCII byte has been read. */
  readonly hasByteOrderMark: () => boolean;
  readonly getNotes: () => Note[];
}

const SAMPLE_BYTES = 4096;
const LINE_FEED = 10;
const LATIN_ENCODING = /^(?:ISO-8859-[129]|windows-125[02478])$/;
const MIN_ACCENTED_WORD_COUNT = 16;

/**
 * chardet gives valid UTF-8 with few accents a confidence of 80, below English in Latin-1. It ranks the Latin encodings by
 * trigrams that are mostly ASCII, and answers up to 20 are ties. Where it cannot know, Windows-1252 is by far the commonest.
 */
async function detectEncoding(sample: Uint8Array): Promise<string> {
  const matches = (await import("chardet")).analyse(sample);
  const { name, confidence } = matches.find((each) => each.name === "UTF-8" && each.confidence >= 80) ?? matches[0];
  const accentedWords = new Set(
    new TextDecoder("windows-1252").decode(sample).match(/[a-z]*\P{ASCII}[a-z\P{ASCII}]*/gv),
  );
  const isGuess = confidence <= 20 || (LATIN_ENCODING.test(name) && accentedWords.size < MIN_ACCENTED_WORD_COUNT);
  return isGuess ? "windows-1252" : name;
}

function createDecoder(encoding: string, isDetected: boolean): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal: true, ignoreBOM: true });
  } catch (cause) {
    if (isDetected) throw invalidFile(`The file is in ${encoding}, which cannot be read. Save it as UTF-8.`, cause);
    throw new RarefitError(
      "INVALID_OPTION",
      `--encoding must name one such as utf-8, windows-1251 or shift_jis, but is ${show(encoding)}.`,
      { cause },
    );
  }
}

/** Throws at an invalid byte. Decoding is several times faster outside a stream, so only the chunk's ends are streamed. */
function validateUtf8(decoder: TextDecoder, chunk: Uint8Array, isLast: boolean): void {
  const [start, end] = [chunk.indexOf(LINE_FEED), chunk.lastIndexOf(LINE_FEED)];
  if (start >= 0) decoder.decode(chunk.subarray(0, start));
  if (start >= 0) createDecoder("utf-8", true).decode(chunk.subarray(start, end));
  decoder.decode(chunk.subarray(end + 1), { stream: !isLast });
}

/** The bytes of `source` as UTF-8 without a byte-order mark. ASCII passes until another byte calls for the detector. */
export function decodeSource(source: ByteSource, requestedEncoding?: string): TextSource {
  let encoding = requestedEncoding && createDecoder(requestedEncoding, false).encoding;
  let [hasByteOrderMark, asciiByteCount, validByteCount] = [false, 0, 0];

  /** Withholds chunks from the first non-ASCII byte on, until they fill the detector's sample. */
  async function* readWithEncoding(): AsyncGenerator<Uint8Array> {
    let [pending, offset] = [new Uint8Array(0) as Uint8Array, 0];
    async function detect(isLast: boolean): Promise<void> {
      const index = pending.findIndex((byte) => byte === 0 || byte > 127);
      if (!isLast && pending.length < index + SAMPLE_BYTES) return;
      const start = Math.max(0, index - SAMPLE_BYTES / 4);
      encoding = createDecoder(await detectEncoding(pending.subarray(start, start + SAMPLE_BYTES)), true).encoding;
    }
    for await (const chunk of source.read()) {
      pending = pending.length > 0 ? concatenate([pending, chunk]) : chunk;
      // UTF-16 without a byte-order mark has a zero in its first character.
      const isWide = offset === 0 && pending.subarray(0, 2).includes(0);
      if (!encoding && offset + pending.length > asciiByteCount && (isWide || !isAscii(pending))) await detect(false);
      else if (!encoding) asciiByteCount = Math.max(asciiByteCount, offset + pending.length);
      if (!encoding && offset + pending.length > asciiByteCount) continue;
      yield pending;
      [pending, offset] = [new Uint8Array(0), offset + pending.length];
    }
    if (pending.length === 0) return;
    await detect(true);
    yield pending;
  }

  async function* read(): AsyncGenerator<Uint8Array> {
    let decoder: TextDecoder | undefined;
    let offset = 0;
    function convert(chunk: Uint8Array, isLast: boolean): Uint8Array {
      if (!encoding || (encoding === "utf-8" && offset + chunk.length <= validByteCount && !isLast)) return chunk;
      decoder ??= createDecoder(encoding, true);
      if (encoding !== "utf-8") return new TextEncoder().encode(decoder.decode(chunk, { stream: !isLast }));
      validateUtf8(decoder, chunk, isLast);
      return chunk;
    }
    async function convertOrExplain(chunk: Uint8Array, isLast: boolean): Promise<Uint8Array> {
      try {
        return convert(chunk, isLast);
      } catch (cause) {
        const subject =
          source.canReread?.() === false ? "The input" : `Line ${await findInvalidLine(source, encoding!, offset)}`;
        throw invalidFile(
          `${subject} has bytes that are not valid ${encoding}. Correct them, or name the file's encoding in --encoding.`,
          cause,
        );
      }
    }
    for await (const chunk of readWithEncoding()) {
      let bytes = await convertOrExplain(chunk, false);
      for (; offset === 0 && bytes.subarray(0, 3).toHex() === "efbbbf"; bytes = bytes.subarray(3))
        hasByteOrderMark = true;
      offset += chunk.length;
      yield bytes;
    }
    yield await convertOrExplain(new Uint8Array(0), true);
    validByteCount = offset;
  }

  const getNotes = () =>
    encoding && encoding !== "utf-8"
      ? [
          {
            code: "ENCODING",
            message: `Read the text as ${encoding}.${requestedEncoding ? "" : " If it looks wrong, name its encoding in --encoding."}`,
          },
        ]
      : [];
  return { ...convertSource(source, read, "The file"), hasByteOrderMark: () => hasByteOrderMark, getNotes };
}

/** The first invalid byte lies at `minOffset` or later, except for the start of a character. */
async function findInvalidLine(source: ByteSource, encoding: string, minOffset: number): Promise<number> {
  const decoder = new TextDecoder(encoding);
  let [line, offset] = [1, 0];
  for await (const chunk of source.read()) {
    const text = decoder.decode(chunk, { stream: true });
    const index = (offset += chunk.length) > minOffset ? text.indexOf("\uFFFD") : -1;
    line += text.slice(0, index < 0 ? undefined : index).split("\n").length - 1;
    if (index >= 0) break;
  }
  return line;
}

/** For small files of words. */
export async function decodeText(bytes: Uint8Array): Promise<string> {
  return new TextDecoder().decode(await readAll(decodeSource(fromBytes(bytes))));
}
