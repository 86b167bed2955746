import { listOf } from "../data/arrays.ts";
import { counted, RarefitError, show } from "../data/errors.ts";
import { readTexts } from "../data/input.ts";
import { checkFinite } from "../data/matrix.ts";
import { takeRows } from "../data/take.ts";
import { STAGE } from "../neighbors/results.ts";
import { findNeighbors } from "../neighbors/search.ts";
import { Job, type Run } from "../step/job.ts";
import * as option from "../step/option.ts";
import { readOptions, type Schema } from "../step/read-options.ts";
import { normalizeWord } from "../text/count.ts";
import { rowsOfWords, type WordVectors, wordVectorsOption } from "./word-vectors.ts";

export interface NearestWordsOptions {
  /** How many words to find, or all the others if there are fewer. Default 10. */
  readonly k: number;
}

export interface NearWord {
  readonly word: string;
  /** The cosine of the angle between the two vectors. */
  readonly similarity: number;
}

const OPTIONS: Schema<NearestWordsOptions> = { k: option.integer(10) };
/** The search copies its points twice in 64 bits, so it gets about this many values at a time. */
const SLAB_VALUES = 1_000_000;

/**
 * The words whose vectors point most nearly the same way as a word's, nearest first. Several words get a list each.
 *
 * @example
 * const [{ word, similarity }] = await nearestWords(vectors, "frog", { k: 3 });
 * const [nearFrog, nearCard] = await nearestWords(vectors, ["frog", "card"]);
 */
export function nearestWords(
  vectors: WordVectors,
  word: string,
  options?: Partial<NearestWordsOptions>,
  run?: Run,
): Promise<NearWord[]>;
export function nearestWords(
  vectors: WordVectors,
  words: readonly string[],
  options?: Partial<NearestWordsOptions>,
  run?: Run,
): Promise<NearWord[][]>;
export async function nearestWords(
  vectors: WordVectors,
  words: string | readonly string[],
  options?: Partial<NearestWordsOptions>,
  run?: Run,
): Promise<NearWord[] | NearWord[][]> {
  const { k } = readOptions("nearestWords", OPTIONS, options);
  const job = new Job(run);
  if (!wordVectorsOption.accepts(vectors)) {
    const message = `nearestWords: vectors must be ${wordVectorsOption.expected}, but is ${show(vectors)}.`;
    throw new RarefitError("INVALID_INPUT", message);
  }
  checkFinite(vectors.vectors, "vectors");
  const asked = typeof words === "string" ? [words] : readTexts(words, "words");
  const rows = Int32Array.from(asked, (word) => rowOfWord(vectors, word));
  const lists = await searchInSlabs(vectors, rows, k, job);
  return typeof words === "string" ? lists[0] : lists;
}

function rowOfWord(vectors: WordVectors, word: string): number {
  const exact = vectors.words.indexOf(word);
  const row = exact >= 0 ? exact : rowsOfWords(vectors, [normalizeWord(word, true)])[0];
  if (row >= 0) return row;
  throw new RarefitError(
    "INVALID_INPUT",
    `nearestWords: ${show(word)} is not among the ${counted(vectors.words.length, "word")} with a vector. Ask for one of vectors.words.`,
  );
}

/** The nearest words to each of some rows, for vectors that have been checked. */
export async function searchInSlabs(
  { words, vectors }: WordVectors,
  queryRows: Int32Array,
  k: number,
  job: Job,
): Promise<NearWord[][]> {
  const { rows, cols, data } = vectors;
  const queries = takeRows(vectors, queryRows);
  const lists = listOf(queryRows.length, (): NearWord[] => []);
  for (let start = 0, end = 0; start < rows; start = end) {
    end = Math.min(rows, start + Math.ceil(SLAB_VALUES / cols));
    const slab = { ...vectors, rows: end - start, data: data.subarray(start * cols, end * cols) };
    // One more, since a word finds itself.
    const count = Math.min(k + 1, slab.rows);
    const { indices, distances } = await findNeighbors(slab, { k: count, metric: "cosine", queries }, job.quiet());
    for (const [query, list] of lists.entries()) {
      for (let entry = query * count; entry < (query + 1) * count; entry++) {
        const row = start + indices[entry];
        if (row !== queryRows[query]) list.push({ word: words[row], similarity: 1 - distances[entry] });
      }
      lists[query] = list.toSorted((first, second) => second.similarity - first.similarity).slice(0, k);
    }
    await job.checkpoint(STAGE, end, rows);
  }
  return lists;
}
