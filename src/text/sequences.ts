import { allocate, range } from "../data/arrays.ts";
import type { Texts } from "../data/input.ts";
import type { Job } from "../step/job.ts";
import { type Exports, kernel } from "../wasm/generated/text.ts";
import type { Instance } from "../wasm/kernel.ts";
import { countEntries, COUNTING, type Counts, termCounter } from "./count.ts";
import { encodeTerms, type Terms, TermTable } from "./terms.ts";
import { getTokenizerVersion, type Tokenized, TOKENIZER_VERSION } from "./tokenizer-version.ts";
import { frequencies } from "./vocabulary.ts";

/** The words of texts, in order. Text t is `ids` from `starts[t]` to `starts[t + 1]`. An unknown word is -1. */
export interface Sequences {
  readonly ids: Int32Array;
  readonly starts: Int32Array;
}

export interface LearnedWords {
  /** In order of first appearance. */
  readonly words: Terms;
  /** How often each word occurs. */
  readonly counts: Int32Array;
  readonly sequences: Sequences;
}

const IN_ORDER = { analyzer: "sequence", ngramRange: [1, 1], lowercase: true } as const;

/** Numbers the words of `texts`. They are the words of `tfidf`, and those of one character too. */
export function learnWords(
  texts: Texts,
  job: Job,
  tokenizerVersion: number = TOKENIZER_VERSION,
): Promise<LearnedWords> {
  return kernel.borrow(async (instance) => {
    const table = new TermTable(instance, encodeTerms([]));
    const batches = await countInOrder(instance, { table, learns: true }, texts, tokenizerVersion, job);
    return {
      words: table.take(range(table.size)),
      counts: frequencies(batches, table.size),
      sequences: joinBatches(batches, texts.length),
    };
  });
}

/** Encodes `words` for `sequencesOf`, with the current tokeniser. */
export function encodeWords(words: readonly string[]): Terms & Tokenized {
  return { ...encodeTerms(words), tokenizerVersion: TOKENIZER_VERSION };
}

/** Spells `texts` in known, distinct `words`. Calls with the same `words` object share one table. */
export function sequencesOf(words: Terms & Tokenized, texts: Texts, job: Job): Promise<Sequences> {
  return kernel.borrow(async (instance) => {
    const table = instance.heap.keep(words, () => new TermTable(instance, words));
    const batches = await countInOrder(instance, { table, learns: false }, texts, getTokenizerVersion(words), job);
    return joinBatches(batches, texts.length);
  }, words);
}

function countInOrder(
  instance: Instance<Exports>,
  known: { table: TermTable; learns: boolean },
  texts: Texts,
  tokenizerVersion: number,
  job: Job,
): Promise<Counts[]> {
  const analysis = { ...IN_ORDER, tokenizerVersion };
  return termCounter(instance, { ...known, stopWords: 0 }, analysis, job.counter(COUNTING, texts.length), job)(texts);
}

function joinBatches(batches: readonly Counts[], texts: number): Sequences {
  const ids = allocate(Int32Array, countEntries(batches));
  const starts = new Int32Array(texts + 1);
  let [text, written] = [0, 0];
  for (const { entries, ends } of batches) {
    for (const end of ends) starts[++text] = written + end;
    for (let entry = 0; entry < entries.length; entry += 2) ids[written++] = entries[entry];
  }
  return { ids, starts };
}
