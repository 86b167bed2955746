// Finds the terms of texts. Each thread numbers those that it meets in its own way, and sorts them for merging.
import { indicesWhere, pick, range } from "../data/arrays.ts";
import type { Texts } from "../data/input.ts";
import type { Job } from "../step/job.ts";
import type { Share, Task } from "../threads/task.ts";
import { script } from "../wasm/generated/text-thread.ts";
import { kernel } from "../wasm/generated/text.ts";
import { type Counts, stopTerms, termCounter } from "./count.ts";
import type { TfidfOptions } from "./options.ts";
import { type Terms, TermTable } from "./terms.ts";
import { TOKENIZER_VERSION } from "./tokenizer-version.ts";
import { fewestTexts, type Frequencies, frequencies } from "./vocabulary.ts";

/** What one thread found. */
export interface Tally extends Frequencies {
  readonly portions: readonly { readonly start: number; readonly batches: readonly Counts[] }[];
  /** The id that each term has in the batches. */
  readonly ids: Int32Array;
  readonly idCount: number;
}

export const tallying: Task<TfidfOptions, Texts, Tally> = { name: "tally", script, work: tallyShare };

function tallyShare(options: TfidfOptions, share: Share<Texts, Tally>, job: Job): Promise<void> {
  return kernel.borrow(async (instance) => {
    const table = new TermTable(instance, stopTerms(options));
    const stopWords = table.size;
    const analysis = { ...options, tokenizerVersion: TOKENIZER_VERSION };
    const count = termCounter(instance, { table, stopWords, learns: true }, analysis, share.advance, job);
    const portions: Tally["portions"][number][] = [];
    let unseen = share.total;
    for await (const { start, piece } of share.portions) {
      portions.push({ start, batches: await count(piece, start) });
      unseen -= piece.length;
    }
    const counted = portions.flatMap(({ batches }) => batches);
    const textCounts = frequencies(counted, table.size);
    // Terms that are too rare, whatever other threads find, need no sorting.
    const fewest = fewestTexts(options, share.total) - unseen;
    const ids = table.sorted(indicesWhere(table.size, (id) => id >= stopWords && textCounts[id] >= fewest));
    const ranksByUses = options.maxFeatures !== undefined && !options.binary;
    share.give({
      portions,
      ids,
      idCount: table.size,
      terms: table.take(ids),
      textCounts: pick(textCounts, ids),
      uses: ranksByUses ? pick(frequencies(counted, table.size, true), ids) : undefined,
      found: table.size - stopWords,
    });
  });
}

/** `places` says for each list where its terms stand among all. */
export function mergeTallies(lists: readonly Frequencies[]): { all: Frequencies; places: Int32Array[] } {
  if (lists.length === 1) return { all: lists[0], places: [range(lists[0].textCounts.length)] };
  const halves = [lists.slice(0, lists.length >> 1), lists.slice(lists.length >> 1)].map(mergeTallies);
  const { terms, places } = mergeTerms(halves[0].all.terms, halves[1].all.terms);
  const add = (counts: readonly Int32Array[]) => {
    const totals = new Int32Array(terms.starts.length - 1);
    for (const [half, own] of places.entries()) addAt(totals, own, counts[half]);
    return totals;
  };
  const textCounts = add(halves.map(({ all }) => all.textCounts));
  const uses = lists[0].uses && add(halves.map(({ all }) => all.uses!));
  return {
    all: { terms, textCounts, uses, found: Math.max(textCounts.length, ...lists.map(({ found }) => found)) },
    places: halves.flatMap((half, side) =>
      half.places.length === 1 ? [places[side]] : half.places.map((own) => pick(places[side], own)),
    ),
  };
}

function addAt(totals: Int32Array, places: Int32Array, counts: Int32Array): void {
  for (let term = 0; term < places.length; term++) totals[places[term]] += counts[term];
}

function mergeTerms(left: Terms, right: Terms): { terms: Terms; places: Int32Array[] } {
  return kernel.borrowSync(({ wasm, heap }) => {
    const [leftCount, rightCount] = [left.starts.length - 1, right.starts.length - 1];
    const bytes = heap.reserve(Uint8Array, left.bytes.length + right.bytes.length);
    const [starts, ...places] = [leftCount + rightCount + 1, leftCount, rightCount].map((length) =>
      heap.reserve(Int32Array, length),
    );
    const load = (list: Terms) =>
      [heap.copy(Uint8Array, list.bytes).pointer, heap.copy(Int32Array, list.starts).pointer] as const;
    const count = wasm.mergeTerms(
      bytes.pointer,
      starts.pointer,
      places[0].pointer,
      places[1].pointer,
      ...load(left),
      ...load(right),
      leftCount,
      rightCount,
    );
    return {
      terms: { bytes: bytes.view().slice(0, starts.view()[count]), starts: starts.view().slice(0, count + 1) },
      places: places.map((block) => block.view().slice()),
    };
  });
}
