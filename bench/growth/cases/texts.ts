// Vectorisers, cleaning, augmenters and word vectors.
import * as rarefit from "rarefit";
import { cleanEnglish } from "rarefit/english";
import { augmenterNamed } from "rarefit/workflow";
import { AUGMENTER_FAMILIES, camelCase } from "../../../src/workflow/names.ts";
import { ONE, prepared, timed } from "../case.ts";
import { longTexts, texts, word } from "../inputs.ts";

const TEXTS = { texts, "long texts": longTexts };
const { pretrained: _pretrained, ...AUGMENTERS } = AUGMENTER_FAMILIES;
const OPTIONS: Partial<Record<string, (X: string[]) => Promise<Record<string, unknown>>>> = {
  "vector-synonyms": async (X) => ({ vectors: await rarefit.word2vec(X, {}, ONE) }),
  "dictionary-synonyms": async (X) => ({ synonyms: X.map((_, rank) => [word(rank, 0), word(rank + X.length, 0)]) }),
};

const transforming = (name: string, transformer: rarefit.Transformer<rarefit.Texts>) =>
  timed(name, "n log n", TEXTS, (X, y) => transformer.fitTransform(X, y, ONE));

function vectorFile(words: number): Uint8Array {
  const numbersOf = (rank: number) => Array.from({ length: 37 }, (_, place) => Math.sin(rank * (place + 1)).toFixed(5));
  const lines = Array.from({ length: words }, (_, rank) => [word(rank), ...numbersOf(rank)].join(" "));
  return new TextEncoder().encode(lines.join("\n"));
}
const VECTOR_FILE = { words: (words: number) => ({ X: vectorFile(words), y: [] }) };

export const TEXT_CASES = [
  transforming("tfidf", rarefit.tfidf()),
  transforming("tfidf of characters", rarefit.tfidf({ analyzer: "charWb", ngramRange: [2, 5] })),
  transforming("countVectorizer of pairs", rarefit.countVectorizer({ ngramRange: [1, 2] })),
  transforming("cleanText", rarefit.cleanText()),
  transforming("cleanEnglish", cleanEnglish({ lemmas: true })),
  transforming("pooledVectors", rarefit.pooledVectors()),

  ...Object.values(AUGMENTERS)
    .flat()
    .map((name) =>
      prepared(camelCase(name), name === "vector-synonyms" ? "quadratic" : "n log n", TEXTS, async (X, y) => {
        const augmenter = await augmenterNamed(name, await OPTIONS[name]?.(X));
        return () => rarefit.augment(augmenter).resample(X, y, ONE);
      }),
    ),

  timed("word2vec", "n log n", { texts }, (X) => rarefit.word2vec(X, {}, ONE)),
  timed("readWordVectors", "linear", VECTOR_FILE, (bytes) => rarefit.readWordVectors(bytes)),
  prepared("nearestWords", "linear", VECTOR_FILE, async (bytes) => {
    const vectors = await rarefit.readWordVectors(bytes);
    return () => rarefit.nearestWords(vectors, vectors.words.slice(0, 53), {}, ONE);
  }),
];
