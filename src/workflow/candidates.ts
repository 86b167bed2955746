// What `train` chooses among.
import type { TfidfOptions } from "../text/options.ts";
import type { Arena } from "./arena.ts";
import { hasOnlyTexts, hasTexts } from "./models.ts";
import type { ModelName } from "./names.ts";
import { MIN_ROW_COUNT } from "./privacy/original-rows.ts";
import type { Variant } from "./remedies.ts";

/** Variants that err alike. Only the best of each family can join the final model. */
export interface Family {
  readonly variants: readonly Variant[];
  /** Those to try unless the user names others. */
  readonly remedies: readonly string[];
}

const [PLAIN, ALSO_WEIGHTED] = [["none"], ["none", "class-weight"]];
/** Up to this row count, many words occur in only one row, and short character n-grams recover their signal. */
const MAX_SMALL_CORPUS_ROW_COUNT = 2000;
const MOST_TERMS = 300_000;
/** Beyond this workload, forests are too slow for what they add. */
const FOREST_WORKLOAD = 5e6;
/** Fourier features take 2 kB for each row and 512 bytes for each encoded column. */
const [MAX_KERNEL_ROW_COUNT, MAX_KERNEL_COLUMN_COUNT] = [10_000, 1000];
/** A booster grows a tree for each class in each round. Beyond so many classes, it takes fewer and longer steps. */
const MANY_CLASSES = 10;

const TERM_OPTIONS = { sublinearTf: true, minDf: MIN_ROW_COUNT, maxFeatures: MOST_TERMS };
const SHORT_CHARACTER_NGRAMS: Partial<TfidfOptions> = { ...TERM_OPTIONS, analyzer: "char", ngramRange: [1, 4] };

/** Nearest neighbours store the training rows, so they are candidates only by name. */
const NEIGHBOR_FAMILY: Family = {
  variants: [7, 25].map((k) => ({ model: "k-neighbors-classifier", options: { k, weights: "distance" } })),
  remedies: PLAIN,
};

export function familiesFor(arena: Arena, models: readonly ModelName[] | undefined): Family[] {
  const all = hasTexts(arena.data.X) ? forTexts(arena) : forNumbers(arena);
  if (!models) return all;
  return models.flatMap((model) => {
    const own = [...all, ...(hasTexts(arena.data.X) ? [] : [NEIGHBOR_FAMILY])]
      .map((family) => ({ ...family, variants: family.variants.filter((variant) => variant.model === model) }))
      .filter(({ variants }) => variants.length > 0);
    return own.length > 0 ? own : [{ variants: [{ model }], remedies: ALSO_WEIGHTED }];
  });
}

/** For texts in which no word occurs in `MIN_ROW_COUNT` rows, such as names or codes. */
export function toCharacterFamilies(families: readonly Family[]): Family[] {
  const converted = families.map(({ variants, remedies }) => ({
    variants: variants.map((variant) => ({ ...variant, text: [SHORT_CHARACTER_NGRAMS] })),
    remedies,
  }));
  // Families that differed only in their n-grams are now equal.
  return [...new Map(converted.map((family) => [JSON.stringify(family), family])).values()];
}

function forTexts(arena: Arena): Family[] {
  const { X } = arena.data;
  const words: Partial<TfidfOptions> = { ...TERM_OPTIONS, ngramRange: [1, 2] };
  const characters: Partial<TfidfOptions> = { ...TERM_OPTIONS, analyzer: "charWb", ngramRange: [2, 5] };
  const texts = [[words], X.rows > MAX_SMALL_CORPUS_ROW_COUNT ? [words, characters] : [SHORT_CHARACTER_NGRAMS]];
  // Beside standardised numbers, a strong penalty can be right.
  const strengths = hasOnlyTexts(X) ? [1, 10, 100] : [0.1, 1, 10, 100];
  const linear = texts.map((text) => ({
    variants: [...penalised("logistic-regression", strengths, text), ...penalised("linear-svm", [0.1, 1], text)],
    remedies: ALSO_WEIGHTED,
  }));
  const boosted = [3, 8].map((maxDepth) =>
    booster(arena, { maxDepth, learningRate: 0.2, colsampleBytree: 0.5 }, [TERM_OPTIONS]),
  );
  return [...linear, { variants: boosted, remedies: PLAIN }];
}

function forNumbers(arena: Arena): Family[] {
  const { workload } = arena;
  const sampled = { subsample: 0.8, colsampleBytree: 0.7 };
  const shallow = [
    { maxDepth: 2, learningRate: 0.05 },
    { maxDepth: 4, learningRate: 0.03 },
    { maxDepth: 4, learningRate: 0.1 },
  ];
  const deep = [
    { maxDepth: 6, learningRate: 0.05 },
    { maxDepth: 10, learningRate: 0.1, minChildWeight: 0.3 },
  ];
  const forests = [1, 5].map((minSamplesLeaf): Variant => ({
    model: "random-forest",
    options: { nEstimators: 200, minSamplesLeaf },
  }));
  const kernels = [0.5, 2].flatMap((gamma) =>
    [3, 30].map((C): Variant => ({ model: "kernel-logistic-regression", options: { gamma, C } })),
  );
  const { X } = arena.data;
  const columnCount = X.kind === "table" ? X.columns.length : X.cols;
  const triesKernels = X.rows <= MAX_KERNEL_ROW_COUNT && columnCount <= MAX_KERNEL_COLUMN_COUNT;
  return [
    { variants: penalised("logistic-regression", [0.01, 0.1, 1, 100]), remedies: ALSO_WEIGHTED },
    {
      variants: [...shallow, ...deep].map((options) => booster(arena, { ...options, ...sampled })),
      remedies: ALSO_WEIGHTED,
    },
    ...(workload <= FOREST_WORKLOAD ? [{ variants: forests, remedies: ALSO_WEIGHTED }] : []),
    ...(triesKernels ? [{ variants: kernels, remedies: PLAIN }] : []),
  ];
}

function penalised(model: ModelName, strengths: readonly number[], text?: Variant["text"]): Variant[] {
  return strengths.map((C) => ({ model, options: { C }, text }));
}

function booster(
  { labels }: Arena,
  options: { learningRate: number } & Variant["options"],
  text?: Variant["text"],
): Variant {
  const steps =
    labels.classes.length > MANY_CLASSES
      ? { nEstimators: 50, learningRate: 2 * options.learningRate }
      : { nEstimators: 200 };
  return { model: "gradient-boosting", options: { ...options, ...steps }, text };
}
