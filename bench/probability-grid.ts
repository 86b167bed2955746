// Cross-validates the probabilities of each sampler with each classifier.
import * as rarefit from "rarefit";
import { METHOD_NAMES, samplerNamed } from "rarefit/workflow";
import { argMin, sum } from "../src/data/arrays.ts";
import { encodeLabels } from "../src/data/labels.ts";
import { type Labelled, TABLES } from "./data.ts";

type Classifier = rarefit.Classifier<rarefit.MatrixInput>;
type Sampler = rarefit.Sampler<rarefit.MatrixInput>;

const FACTORIES: readonly ((options: { classWeight: "balanced" | null }) => Classifier)[] = [
  rarefit.logisticRegression,
  rarefit.decisionTree,
  rarefit.randomForest,
  rarefit.balancedRandomForest,
  rarefit.adaBoost,
  rarefit.gradientBoosting,
  rarefit.rusBoost,
  rarefit.easyEnsemble,
  rarefit.naiveBayes,
  rarefit.linearSvm,
  rarefit.kNeighborsClassifier,
];

export interface Outcome {
  /** "table: sampler: classifier", and " weighted" after a classifier with balanced class weights. */
  readonly name: string;
  /** The mean probability of the rarest class, over its true share. */
  readonly share: number;
  /** The Brier score, over that of always giving the class shares. */
  readonly brier: number;
  /** The same without the sampler. */
  readonly plainBrier: number;
}

export function breaches({ share, brier, plainBrier }: Outcome): boolean {
  return !(Math.abs(share - 1) <= 0.25 && (brier < 1 || plainBrier >= 1));
}

export async function* outcomesMatching(pattern: RegExp): AsyncGenerator<Outcome> {
  const classifiers = FACTORIES.flatMap((make) => {
    const plain = make({ classWeight: null });
    return [
      [plain.spec.name, plain],
      [`${plain.spec.name} weighted`, make({ classWeight: "balanced" })],
    ] as const;
  });
  for (const [table, read] of Object.entries(TABLES)) {
    // Scaled beforehand, as a pipeline would take over the probabilities of the classifiers that are to run alone.
    const raw = read();
    const data = { ...raw, X: rarefit.toDense((await rarefit.standardize().fitTransform(raw.X)).X) };
    const plains = new Map<Classifier, Awaited<ReturnType<typeof measure>>>();
    for (const method of ["none", ...METHOD_NAMES]) {
      const sampler = method === "none" ? undefined : oncePerFold(samplerNamed(method));
      for (const [title, classifier] of classifiers) {
        const name = `${table}: ${method}: ${title}`;
        if (!pattern.test(name)) continue;
        const plain = plains.get(classifier) ?? (await measure(classifier, data));
        plains.set(classifier, plain);
        const measured = sampler ? await measure(rarefit.pipeline(sampler, classifier), data) : plain;
        yield { name, ...measured, plainBrier: plain.brier };
      }
    }
  }
}

/** All classifiers get the same folds, and so can share a sampler's work. */
function oncePerFold(sampler: Sampler): Sampler {
  const results = new Map<string | undefined, unknown>();
  const resample = (...[X, y, run]: Parameters<Sampler["resample"]>) => {
    if (!results.has(run?.fold)) results.set(run?.fold, sampler.resample(X, y, run));
    return results.get(run?.fold);
  };
  return { ...sampler, resample: resample as Sampler["resample"] };
}

async function measure(classifier: Classifier, { X, y }: Labelled<rarefit.Dense>) {
  const { probabilities, metrics } = await rarefit.crossValidate(classifier, X, y);
  const { counts } = encodeLabels(y);
  const rare = argMin(counts);
  const impurity = 1 - sum(Array.from(counts, (count) => (count / y.length) ** 2));
  return {
    share: sum(probabilities.data.filter((_, cell) => cell % counts.length === rare)) / counts[rare],
    brier: metrics.brierScore / (counts.length === 2 ? impurity / 2 : impurity),
  };
}
