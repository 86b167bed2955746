// Chooses the words that a model knows, and the vectors that they start from.
import { allocate, lowestScoring, pick, placesOf, range, sum } from "../data/arrays.ts";
import { RarefitError, show } from "../data/errors.ts";
import type { Texts } from "../data/input.ts";
import type { Dense } from "../data/matrix.ts";
import { columnMoments } from "../preprocess/moments.ts";
import type { Job } from "../step/job.ts";
import { readOptions } from "../step/read-options.ts";
import { normalizeWord } from "../text/count.ts";
import { type LearnedWords, learnWords, type Sequences, sequencesOf } from "../text/sequences.ts";
import { decodeTerms, type Terms } from "../text/terms.ts";
import { rowsOfWords, type WordVectors } from "../vectors/word-vectors.ts";
import { trainWord2vec, WORD2VEC_OPTIONS } from "../vectors/word2vec.ts";
import type { BiLstmOptions } from "./options.ts";
import { FIRST_WORD, uniformNoise } from "./weights.ts";

export interface Embedding {
  readonly words: readonly string[];
  readonly embeddings: Dense<Float32Array>;
}

/** The root mean square of GloVe's numbers, which suits the LSTM's first weights. */
const TYPICAL_VALUE = 0.4;
const LEAST_COVERAGE = 0.5;
/** word2vec takes as many epochs as show it about this many words. */
const WORD2VEC_WORDS = 1e6;

export async function learnEmbedding(
  texts: Texts,
  options: BiLstmOptions,
  job: Job,
): Promise<Embedding & { sequences: Sequences }> {
  const learned = await learnWords(texts, job);
  const { counts, sequences } = learned;
  if (counts.length === 0) throw new RarefitError("EMPTY_VOCABULARY", "biLstm found no word in any text.");
  const seen = decodeTerms(learned.words);
  const given = await startingVectors(learned, options, job);
  const rows = given ? rowsOfWords(given, seen) : new Int32Array(seen.length).fill(-1);
  if (typeof options.vectors !== "string") noteCoverage(counts, rows, job);

  const known = lowestScoring(
    range(seen.length),
    Float64Array.from(counts, (count) => -count),
    options.maxWords,
  );
  const cols = given?.vectors.cols ?? options.vectorSize;
  const data = uniformNoise((FIRST_WORD + known.length) * cols, TYPICAL_VALUE, job.random(options.seed, "embeddings"));
  if (given) copyVectors(data, FIRST_WORD, given, pick(rows, known));
  const places = placesOf(known, seen.length);
  return {
    words: pick(seen, known),
    embeddings: { kind: "dense", rows: FIRST_WORD + known.length, cols, data },
    sequences: asEmbeddingRows({ ...sequences, ids: pick(places, sequences.ids) }),
  };
}

export async function spell(words: Terms, texts: Texts, job: Job): Promise<Sequences> {
  return asEmbeddingRows(await sequencesOf(words, texts, job));
}

/**
 * Unknown words are skipped. A vector for them would be learned from rare words, which over-sampling leaves only in the
 * largest class, and every new word would then speak for that class.
 */
function asEmbeddingRows({ ids, starts }: Sequences): Sequences {
  const known = { ids: new Int32Array(ids.length), starts: new Int32Array(starts.length) };
  for (let text = 1, place = 0, written = 0; text < starts.length; text++) {
    for (; place < starts[text]; place++) if (ids[place] >= 0) known.ids[written++] = ids[place] + FIRST_WORD;
    known.starts[text] = written;
  }
  return known;
}

/** Lets a trained model know the words that no training text had, but that the given vectors place among those. */
export function withUnseenWords({ words, embeddings }: Embedding, { vectors, maxWords }: BiLstmOptions): Embedding {
  if (typeof vectors === "string") return { words, embeddings };
  const all = new Set(words);
  for (let row = 0; row < vectors.words.length && all.size < maxWords; row++)
    all.add(normalizeWord(vectors.words[row], true));
  const data = allocate(Float32Array, (FIRST_WORD + all.size) * embeddings.cols);
  data.set(embeddings.data);
  copyVectors(data, embeddings.rows, vectors, rowsOfWords(vectors, [...all].slice(words.length)));
  return { words: [...all], embeddings: { ...embeddings, rows: FIRST_WORD + all.size, data } };
}

function copyVectors(output: Float32Array, first: number, { words, vectors }: WordVectors, rows: Int32Array): void {
  const { cols, data } = vectors;
  for (const [place, row] of rows.entries()) {
    if (row < 0) continue;
    const vector = data.subarray(row * cols, (row + 1) * cols);
    if (!Number.isFinite(sum(vector)))
      throw new RarefitError(
        "NOT_FINITE",
        `biLstm: the vector of ${show(words[row])} holds NaN or Infinity. Replace it.`,
      );
    output.set(vector, (first + place) * cols);
  }
}

function noteCoverage(counts: Int32Array, rows: Int32Array, job: Job): void {
  const covered = sum(counts.filter((_, id) => rows[id] >= 0));
  if (covered >= LEAST_COVERAGE * sum(counts)) return;
  job.note(
    "FEW_WORDS_HAVE_VECTORS",
    "The vectors cover fewer than half of the words in the texts. Are they for this language?",
  );
}

async function startingVectors(
  learned: LearnedWords,
  options: BiLstmOptions,
  job: Job,
): Promise<WordVectors | undefined> {
  const { vectors } = options;
  if (vectors !== "word2vec") return vectors === "random" ? undefined : vectors;
  const epochs = Math.max(3, Math.min(20, Math.round(WORD2VEC_WORDS / learned.sequences.ids.length)));
  const { vectorSize, seed } = options;
  const settings = { architecture: "skip-gram", minCount: 1, epochs, vectorSize, seed };
  const trained = await trainWord2vec(learned, readOptions("word2vec", WORD2VEC_OPTIONS, settings), job);

  // Vectors from few texts are short, and nearly parallel.
  const { cols, data } = trained.vectors;
  const { means, variances } = columnMoments(trained.vectors);
  const scale = TYPICAL_VALUE / (Math.sqrt(sum(variances) / cols) || 1);
  for (let cell = 0; cell < data.length; cell++) data[cell] = (data[cell] - means[cell % cols]) * scale;
  return trained;
}
