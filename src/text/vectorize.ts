import { pick, placesOf, range } from "../data/arrays.ts";
import type { Texts } from "../data/input.ts";
import type { Sparse } from "../data/matrix.ts";
import { stackSparse } from "../data/stack.ts";
import { appendRows, emptySparse, trimmed } from "../data/take.ts";
import type { Job } from "../step/job.ts";
import { shareWork } from "../threads/share-work.ts";
import type { Share, Task } from "../threads/task.ts";
import { script } from "../wasm/generated/text-thread.ts";
import { kernel } from "../wasm/generated/text.ts";
import { portableMath } from "../wasm/math.ts";
import { countEntries, COUNTING, stopTerms, termCounter } from "./count.ts";
import type { TfidfOptions } from "./options.ts";
import { mergeTallies, type Tally, tallying } from "./tally.ts";
import { joinTerms, pickTerms, type Terms, TermTable } from "./terms.ts";
import { getTokenizerVersion, type Tokenized, TOKENIZER_VERSION } from "./tokenizer-version.ts";
import { chooseTerms } from "./vocabulary.ts";
import { loadScales, weighAll } from "./weigh.ts";

export interface Vocabulary extends Tokenized {
  /** One per column, in the order of code points. */
  readonly terms: Terms;
  /** The inverse document frequency of each column, where it is used. */
  readonly idf?: Float64Array;
}

interface Vectorizer {
  readonly vocabulary: Vocabulary;
  readonly options: TfidfOptions;
}

interface Rows {
  readonly start: number;
  readonly X: Sparse<Float64Array>;
}

/** For each length of n-gram. */
const CHARACTERS_PER_MILLISECOND = { word: 100_000, char: 30_000, charWb: 30_000 };

/** Texts are copied to their thread, which is much quicker while they fit in the cache. */
const PORTION_CHARACTERS = 1_500_000;

export const vectorizing: Task<Vectorizer, Texts, Rows> = { name: "vectorize", script, work: vectorizeShare };

const byStart = (a: { start: number }, b: { start: number }) => a.start - b.start;

/** Learns a vocabulary. `output` then weighs the same texts without reading them again, once. */
export async function learnVocabulary(
  texts: Texts,
  options: TfidfOptions,
  job: Job,
): Promise<{ state: Vocabulary; output: () => Promise<Sparse<Float64Array>> }> {
  const tallies: Tally[] = await shareTexts(tallying, options, texts, options, job);
  const { all, places } = mergeTallies(tallies);
  const chosen = chooseTerms(all, texts.length, options);
  const terms = chosen.length === all.textCounts.length ? all.terms : pickTerms(all.terms, chosen);
  const idf = options.useIdf
    ? inverseFrequencies(pick(all.textCounts, chosen), texts.length, options.smoothIdf)
    : undefined;

  function output(): Promise<Sparse<Float64Array>> {
    const columnAt = placesOf(chosen, all.textCounts.length);
    const columnOf = tallies.map(({ ids, idCount }, tally) => {
      const [columns, own] = [new Int32Array(idCount).fill(-1), places[tally]];
      for (let term = 0; term < ids.length; term++) columns[ids[term]] = columnAt[own[term]];
      return columns;
    });
    const inOrder = tallies
      .flatMap(({ portions }, numbering) => portions.map((portion) => ({ ...portion, numbering })))
      .toSorted(byStart)
      .flatMap(({ batches, numbering }) => batches.map((batch) => ({ ...batch, numbering })));
    const { binary, sublinearTf, norm } = options;
    return weighAll(inOrder, { columnOf, idf, options: { binary, sublinearTf, norm } }, chosen.length, job);
  }
  return { state: { terms, ...(idf && { idf }), tokenizerVersion: TOKENIZER_VERSION }, output };
}

export async function vectorize(
  texts: Texts,
  vocabulary: Vocabulary,
  options: TfidfOptions,
  job: Job,
): Promise<Sparse<Float64Array>> {
  const parts = await shareTexts(vectorizing, { vocabulary, options }, texts, options, job);
  return stackSparse(parts.toSorted(byStart).map(({ X }) => X)) as Sparse<Float64Array>;
}

async function shareTexts<Setting, Part>(
  task: Task<Setting, Texts, Part>,
  setting: Setting,
  texts: Texts,
  { analyzer, ngramRange, tokenizer }: TfidfOptions,
  job: Job,
): Promise<Part[]> {
  let characters = 0;
  for (const text of texts) characters += text.length;
  // A user's function cannot go to another thread.
  const passes = tokenizer ? 0 : ngramRange[1] - ngramRange[0] + 1;
  const parts: Part[] = [];
  const assignment = {
    setting,
    total: texts.length,
    milliseconds: (characters * passes) / CHARACTERS_PER_MILLISECOND[analyzer],
    stage: COUNTING,
    period: Math.ceil((texts.length * PORTION_CHARACTERS) / characters),
    pieceOf: (start: number, end: number) => texts.slice(start, end),
    receive: (part: Part) => void parts.push(part),
  };
  await shareWork(task, assignment, job);
  return parts;
}

function vectorizeShare({ vocabulary, options }: Vectorizer, share: Share<Texts, Rows>, job: Job): Promise<void> {
  const { terms, idf } = vocabulary;
  return kernel.borrow(async (instance) => {
    const { weigh, ...known } = instance.heap.keep(vocabulary, () => {
      const stops = stopTerms(options);
      const table = new TermTable(instance, joinTerms(stops, terms));
      const stopWords = stops.starts.length - 1;
      const columnOf = [range(table.size).map((id) => Math.max(-1, id - stopWords))];
      return { table, stopWords, weigh: loadScales(instance, { columnOf, idf, options }) };
    });
    const analysis = { ...options, tokenizerVersion: getTokenizerVersion(vocabulary) };
    const count = termCounter(instance, { ...known, learns: false }, analysis, share.advance, job);
    for await (const { start, piece } of share.portions) {
      const batches = await count(piece, start);
      const X = emptySparse(
        { cols: terms.starts.length - 1, data: new Float64Array(0) },
        piece.length,
        countEntries(batches),
      );
      let row = 0;
      for (const batch of batches) {
        weigh(batch, 0, ({ data, indices, ends }) => appendRows(X, row, data, indices, ends));
        row += batch.ends.length;
        await job.pause();
      }
      share.give({ start, X: trimmed(X) });
    }
  }, vocabulary);
}

function inverseFrequencies(textCounts: Int32Array, texts: number, smooth: boolean): Float64Array {
  const { log } = portableMath();
  const extra = Number(smooth);
  const [idf, byCount] = [new Float64Array(textCounts.length), new Float64Array(texts + 1)];
  for (let term = 0; term < idf.length; term++)
    idf[term] = byCount[textCounts[term]] ||= log((texts + extra) / (textCounts[term] + extra)) + 1;
  return idf;
}
