import type { Job } from "../step/job.ts";
import type { Spec } from "../step/spec.ts";
import type { CountOptions } from "../text/options.ts";

/** Augmenters that change nothing but the order of words, or what stands between them. */
const KEEPING_WORDS = ["wordShuffle", "sentenceShuffle", "randomSwap", "aeda"];
const VECTORIZERS = ["tfidf", "countVectorizer", "encodeTable"];

/** Notes if a pipeline reorders words, only to count them one by one. */
export function noteLostWordOrder(pipeline: Spec, job: Job): void {
  const steps = flatten(pipeline);
  const first = steps.findIndex(keepsWords);
  const vectorizer = first < 0 ? undefined : steps.slice(first).find(({ name }) => VECTORIZERS.includes(name));
  if (!vectorizer) return;
  const counting = (vectorizer.options.text ?? vectorizer.options) as Partial<CountOptions>;
  const { analyzer = "word", ngramRange = [1, 1], tokenizer } = counting;
  if (analyzer !== "word" || ngramRange[1] > 1 || tokenizer) return;
  job.note(
    "WORD_ORDER_IGNORED",
    `${steps[first].name} only duplicates rows here, as ${vectorizer.name} counts single words in any order. Use ngramRange: [1, 2] or a model that reads word order, or else randomOverSampler().`,
  );
}

function keepsWords({ name, options }: Spec): boolean {
  return (options.augmenters as Spec[] | undefined)?.every(keepsWords) ?? KEEPING_WORDS.includes(name);
}

function flatten(spec: Spec): Spec[] {
  if (spec.name === "augment") return [spec.options.augmenter as Spec];
  return spec.name === "pipeline" || spec.name === "chain" ? (spec.options.steps as Spec[]).flatMap(flatten) : [spec];
}
