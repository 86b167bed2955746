import { sum } from "../data/arrays.ts";
import { RarefitError, show } from "../data/errors.ts";
import type { Texts } from "../data/input.ts";
import type { Job } from "../step/job.ts";
import type { Exports } from "../wasm/generated/text.ts";
import type { Block } from "../wasm/heap.ts";
import type { Instance } from "../wasm/kernel.ts";
import type { CountOptions } from "./options.ts";
import { encodeTerms, type Terms, type TermTable } from "./terms.ts";
import { stripIgnoredCharacters, TOKENIZER_VERSION } from "./tokenizer-version.ts";

/** The counted terms of some consecutive texts. */
export interface Counts {
  /** Pairs of a term's id and its count. */
  readonly entries: Int32Array;
  /** Where each text's pairs end. */
  readonly ends: Int32Array;
}

export function countEntries(batches: readonly Counts[]): number {
  return sum(batches.map(({ entries }) => entries.length / 2));
}

/** How texts are cut. "sequence" gives every word an entry of its own, in order. */
export interface Analysis extends Pick<CountOptions, "ngramRange" | "lowercase" | "tokenizer"> {
  readonly analyzer: CountOptions["analyzer"] | "sequence";
  readonly tokenizerVersion: number;
}

export const COUNTING = "counting terms";

/** Texts go through the kernel in batches of about this many characters, so that its memory stays small. */
const BATCH_CHARACTERS = 32_768;
const BATCH_TEXTS = 2048;
const MAX_TEXT_CHARACTERS = 10_000_000;
/** NFC can triple a character, and UTF-8 takes up to three bytes for each UTF-16 unit. */
const MAX_BYTES_PER_CHARACTER = 9;
/** Text below U+0300 is in NFC already, and its only ignored character is the soft hyphen. */
const MAY_NEED_NORMALIZING = /[^\0-\xac\xae-\u02ff]/;

export function normalizeWord(text: string, lowercase: boolean): string {
  return lowercase ? text.normalize("NFC").toLowerCase() : text.normalize("NFC");
}

export function stopTerms({ stopWords, lowercase }: CountOptions): Terms {
  return encodeTerms(
    [...new Set(stopWords.map((word) => normalizeWord(word, lowercase)))].filter((word) => word !== ""),
  );
}

/** Counts the terms of each text. `firstRow` is for messages. */
export type Counter = (texts: Texts, firstRow?: number) => Promise<Counts[]>;

/** The first `stopWords` terms of the table are stop words; new terms are added if `learns`. */
export function termCounter(
  { wasm, heap }: Instance<Exports>,
  { table, stopWords, learns }: { table: TermTable; stopWords: number; learns: boolean },
  options: Analysis,
  advance: (texts: number) => void,
  job: Job,
): Counter {
  const analyzers = {
    word: options.tokenizer ? wasm.TOKENS : wasm.WORDS,
    char: wasm.CHARACTERS,
    charWb: wasm.CHARACTERS_IN_WORDS,
    sequence: wasm.SEQUENCE,
  };
  wasm.useAnalyzer(analyzers[options.analyzer].value, ...options.ngramRange, Number(learns));
  const [starts, ends] = [heap.reserve(Int32Array, BATCH_TEXTS + 1), heap.reserve(Int32Array, BATCH_TEXTS)];
  let entries = heap.reserve(Int32Array, 2 * BATCH_CHARACTERS);
  let bytes: Block<Uint8Array> | undefined;
  const isCurrentVersion = options.tokenizerVersion === TOKENIZER_VERSION;

  function countBatch({ batch, characters }: Batch, batches: Counts[]): void {
    if (!bytes || bytes.length < MAX_BYTES_PER_CHARACTER * characters) {
      bytes = heap.reserve(
        Uint8Array,
        MAX_BYTES_PER_CHARACTER * (characters + Math.max(characters >> 1, BATCH_CHARACTERS)),
      );
      // A character yields at most two units and twice its bytes, with padding or a longer small letter.
      wasm.useUnits(
        heap.reserve(Uint8Array, 2 * bytes.length).pointer,
        heap.reserve(Float64Array, bytes.length + 4).pointer,
        Number(options.lowercase),
        Number(isCurrentVersion),
        stopWords,
      );
    }
    encodeBatch(bytes.view(), starts.view(), batch, isCurrentVersion && !options.tokenizer);

    for (let first = 0; first < batch.length;) {
      const stopped = wasm.countTexts(
        entries.pointer,
        entries.length / 2,
        ends.pointer,
        bytes.pointer,
        starts.pointer,
        first,
        batch.length,
      );
      if (stopped > first) {
        const counted = ends.view().slice(0, stopped - first);
        batches.push({ entries: entries.view().slice(0, 2 * counted[counted.length - 1]), ends: counted });
      }
      if (wasm.needsMoreTerms()) table.grow();
      else if (stopped < batch.length) entries = heap.reserve(Int32Array, 2 * entries.length);
      first = stopped;
    }
  }

  return async (texts, firstRow = 0) => {
    const batches: Counts[] = [];
    for (let done = 0; done < texts.length;) {
      const next = nextBatch(texts, done, firstRow, options);
      countBatch(next, batches);
      done += next.batch.length;
      advance(next.batch.length);
      await job.pause();
    }
    return batches;
  };
}

interface Batch {
  readonly batch: readonly string[];
  readonly characters: number;
}

function nextBatch(texts: Texts, first: number, firstRow: number, options: Analysis): Batch {
  const batch: string[] = [];
  let characters = 0;
  for (let row = first; row < texts.length && batch.length < BATCH_TEXTS && characters < BATCH_CHARACTERS; row++) {
    const text = prepare(texts[row], firstRow + row, options);
    batch.push(text);
    characters += text.length + 1;
  }
  return { batch, characters };
}

function prepare(text: string, row: number, { tokenizer, lowercase }: Analysis): string {
  if (text.length > MAX_TEXT_CHARACTERS) {
    throw new RarefitError(
      "INVALID_INPUT",
      `The text at row ${row} has ${text.length} characters, but the limit is ${MAX_TEXT_CHARACTERS}. Split it.`,
    );
  }
  if (!tokenizer) return text;
  const tokens: unknown = tokenizer(normalizeWord(text, lowercase));
  if (Array.isArray(tokens) && tokens.every((token) => typeof token === "string")) return `${tokens.join("\0")}\0`;
  throw new RarefitError(
    "INVALID_OPTION",
    `tokenizer must return an array of strings, but returned ${show(tokens)} for row ${row}.`,
  );
}

function encodeBatch(bytes: Uint8Array, starts: Int32Array, batch: readonly string[], stripsIgnored: boolean): void {
  const encoder = new TextEncoder();
  let end = (starts[0] = 0);
  for (let place = 0; place < batch.length; place++) {
    const [text, room] = [batch[place], bytes.subarray(end)];
    const { written } = encoder.encodeInto(text, room);
    end +=
      written > text.length && MAY_NEED_NORMALIZING.test(text)
        ? encoder.encodeInto((stripsIgnored ? stripIgnoredCharacters(text) : text).normalize("NFC"), room).written
        : written;
    bytes[end++] = 0x20;
    starts[place + 1] = end;
  }
}
