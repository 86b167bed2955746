// Where to look before a model can say: each keyword stratum, example and column of prior scores gives a list of rows.
import { indicesWhere, isList, itemsWhere, listOf, range } from "../data/arrays.ts";
import { counted, RarefitError, show, showAll } from "../data/errors.ts";
import { readMatrix } from "../data/input.ts";
import { checkLength } from "../data/labels.ts";
import { type Matrix, squaredLengths } from "../data/matrix.ts";
import { randomStream, shuffled } from "../data/random.ts";
import type { Job } from "../step/job.ts";
import { tfidf } from "../text/vectorizers.ts";
import { countHits } from "./keywords.ts";
import type { ActiveLearnerOptions } from "./options.ts";
import { type Pool, TEXT_FEATURES } from "./pool.ts";
import { Cosines } from "./similarity.ts";

/** Rows with this many keywords or more share a stratum. */
const MOST_HITS = 4;

/** Lists of rows, each with its most promising first. They take turns. */
export async function findLeads(pool: Pool, options: ActiveLearnerOptions, job: Job): Promise<Int32Array[]> {
  const leads = [
    ...byKeywords(pool, options, job),
    ...(await byExamples(pool, options, job)),
    ...byScores(pool, options),
  ];
  return leads.filter((rows) => rows.length > 0);
}

function byKeywords(pool: Pool, { keywords = [], seed }: ActiveLearnerOptions, job: Job): Int32Array[] {
  const topics: (readonly string[])[] = Array.isArray(keywords) ? [keywords] : Object.values(keywords);
  return topics.flatMap((words, topic) => {
    if (words.length === 0) return [];
    const hits = countHits(pool.foldedTexts("keywords"), words);
    const found = indicesWhere(hits.length, (row) => hits[row] > 0);
    if (found.length === 0)
      job.note("NO_HITS", `No row holds any of ${showAll(words)}. Try other words, or end one with * for any ending.`);
    const rows = shuffled(found, randomStream(seed, "keywords", topic));
    return listOf(MOST_HITS, (rank) => itemsWhere(rows, (row) => Math.min(hits[row], MOST_HITS) === MOST_HITS - rank));
  });
}

async function byExamples(pool: Pool, options: ActiveLearnerOptions, job: Job): Promise<Int32Array[]> {
  const examples = [...(options.examples ?? []), ...(options.description ? [options.description] : [])];
  if (examples.length === 0) return [];
  const stray = examples.find((row) => typeof row === "number" && !(row >= 0 && row < pool.data.rows));
  if (stray !== undefined) {
    const size = counted(pool.data.rows, "row");
    throw new RarefitError("INVALID_OPTION", `examples names row ${stray}, but the pool has ${size}, counted from 0.`);
  }
  const texts = examples.filter((example) => typeof example === "string");
  const [matrix, others] = await commonSpace(pool, texts, options, job);
  const cosines = new Cosines(matrix, squaredLengths(matrix).map(Math.sqrt));
  const leads: Int32Array[] = [];
  for (const example of examples) {
    if (typeof example === "number") cosines.aimAt(matrix, example);
    else cosines.aimAt(others, texts.indexOf(example));
    const scores = new Float64Array(matrix.rows).map((_, row) => cosines.to(row));
    const near = indicesWhere(matrix.rows, (row) => scores[row] > 0);
    if (near.length === 0) job.note("NO_HITS", `No row has anything in common with ${show(example)}.`);
    leads.push(descending(near, scores));
    await job.checkpoint("comparing examples", leads.length, examples.length);
  }
  return leads;
}

/** The pool and `texts` in the same columns. */
async function commonSpace(
  pool: Pool,
  texts: string[],
  { embeddings }: ActiveLearnerOptions,
  job: Job,
): Promise<Matrix[]> {
  if (!embeddings && texts.length === 0) return [pool.matrix];
  if (!embeddings && pool.vectorize) return [pool.matrix, await pool.vectorize(texts)];
  const step = embeddings ?? tfidf(TEXT_FEATURES);
  const { fitted, X } = await step.fitTransform(pool.texts("An example or a description"), undefined, job.control);
  const outputs = texts.length === 0 ? [X] : [X, await fitted.transform(texts, job.control)];
  return outputs.map((output) => readMatrix(output, "embeddings"));
}

function byScores({ data: { rows } }: Pool, { priorScores }: ActiveLearnerOptions): Int32Array[] {
  if (priorScores === undefined) return [];
  const given = isList(priorScores) ? Array.from(priorScores, (score) => [score]) : priorScores;
  const { rows: scored, cols, data } = readMatrix(given, "activeLearner", "priorScores");
  checkLength(range(scored), "priorScores", rows);
  return listOf(cols, (col) =>
    descending(
      range(rows),
      new Float64Array(rows).map((_, row) => data[row * cols + col]),
    ),
  );
}

function descending(rows: Int32Array, scores: Float64Array): Int32Array {
  return rows.toSorted((a, b) => scores[b] - scores[a] || a - b);
}
