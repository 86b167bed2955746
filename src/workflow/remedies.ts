// Turns remedies into steps, and applies them to a model.
import { augment } from "../augment/augment.ts";
import type { Augmenter } from "../augment/augmenter.ts";
import { isAugmenter } from "../augment/compose.ts";
import type { Data } from "../data/input.ts";
import type { Label } from "../data/labels.ts";
import { bagging, balancedBagging } from "../ensemble/bagging.ts";
import type { Classifier } from "../step/classifier.ts";
import * as option from "../step/option.ts";
import type { Sampler } from "../step/sampler.ts";
import type { Spec } from "../step/spec.ts";
import type { TfidfOptions } from "../text/options.ts";
import { calibrated } from "../validate/calibrated.ts";
import type { Metrics } from "../validate/evaluate.ts";
import { type Goal, GOAL_OPTIONS } from "../validate/goal.ts";
import { pipeline } from "../validate/pipeline.ts";
import type { Stage } from "../validate/stages.ts";
import { tunedThreshold } from "../validate/tuned-threshold.ts";
import type { WordVectors } from "../vectors/word-vectors.ts";
import { augmenterNamed } from "./augmenters.ts";
import { MODELS } from "./models.ts";
import { AUGMENTER_NAMES, kebabCase, type ModelName, REMEDY_NAMES, type WRAPPER_NAMES } from "./names.ts";
import { checkName, samplerNamed } from "./steps.ts";

export type GivenRemedy = string | Sampler<never> | Augmenter;

export interface Remedy {
  readonly classWeight?: "balanced";
  readonly sampler?: Sampler;
  readonly wrap?: (classifier: Classifier) => Classifier;
}

export interface Settings {
  /** What results are ranked by, and thresholds tuned for. Default "macroF1". */
  readonly metric: keyof Metrics;
  readonly positive?: Label;
  readonly seed: number;
  /** What "bi-lstm" starts from. By default, word2vec of each fold's training texts. */
  readonly vectors?: WordVectors;
}

/** One way to set a model up. */
export interface Variant {
  readonly model: ModelName;
  readonly options?: Readonly<Record<string, unknown>>;
  readonly text?: readonly Partial<TfidfOptions>[];
}

/** Within a fold of a comparison, so fewer than on their own. */
const INNER_FOLDS = 3;

const WRAPPERS: Record<(typeof WRAPPER_NAMES)[number], (classifier: Classifier, settings: Settings) => Classifier> = {
  "tuned-threshold": (classifier, settings) =>
    tunedThreshold(classifier, { ...goalOf(settings), folds: INNER_FOLDS, seed: settings.seed }),
  calibrated: (classifier, { seed }) => calibrated(classifier, { folds: INNER_FOLDS, seed }),
  bagging: (classifier, { seed }) => bagging(classifier, { seed }),
  "balanced-bagging": (classifier, { seed }) => balancedBagging(classifier, { seed }),
};

/** A metric that no threshold can serve, such as ROC AUC or recall alone, leaves decisions to macro-F1. */
export function goalOf({ metric, positive }: Settings): Goal {
  return { metric: GOAL_OPTIONS.metric.accepts(metric) ? (metric as Goal["metric"]) : "macroF1", positive };
}

export function isRemedy(value: unknown): value is GivenRemedy {
  return typeof value === "string" || isAugmenter(value) || option.step("sampler", undefined).accepts(value);
}

/** By the name that results show. A step is named after its factory, and numbered if that name is taken. */
export async function readRemedies(given: readonly GivenRemedy[], settings: Settings): Promise<Map<string, Remedy>> {
  const remedies = new Map<string, Remedy>();
  for (const each of new Set(given)) {
    const name = typeof each === "string" ? checkName(each, REMEDY_NAMES, "remedy") : nameOf(each.spec);
    let unique: string = name;
    for (let count = 2; remedies.has(unique); count++) unique = `${name}-${count}`;
    remedies.set(unique, await remedyOf(each, settings));
  }
  return remedies;
}

function nameOf({ name, options }: Spec): string {
  return name === "augment" ? nameOf(options.augmenter as Spec) : kebabCase(name);
}

async function remedyOf(given: GivenRemedy, settings: Settings): Promise<Remedy> {
  const { seed } = settings;
  if (given === "none") return {};
  if (given === "class-weight") return { classWeight: "balanced" };
  if (typeof given === "string" && Object.hasOwn(WRAPPERS, given))
    return { wrap: (classifier) => WRAPPERS[given as keyof typeof WRAPPERS](classifier, settings) };
  const step = typeof given === "string" ? await stepNamed(given, seed) : given;
  return { sampler: (isAugmenter(step) ? augment(step, { seed }) : step) as Sampler };
}

async function stepNamed(name: string, seed: number): Promise<Sampler<never> | Augmenter> {
  return (AUGMENTER_NAMES as readonly string[]).includes(name) ? augmenterNamed(name) : samplerNamed(name, { seed });
}

/** The pipeline from the data as it is to a model with a remedy. */
export function assemble(X: Data, variant: Variant, remedy: Remedy, settings: Settings): Classifier {
  const { encoders, sampler, classifier } = createSteps(X, variant, remedy, settings);
  if (!sampler) return joinSteps(encoders, classifier);
  return joinSteps(isAugmenting(sampler) ? [sampler, ...encoders] : [...encoders, sampler], classifier);
}

/** `sampler` is undefined if the remedy has none, or if the classifier applies it itself. */
export function createSteps(
  X: Data,
  variant: Variant,
  { classWeight, sampler, wrap = (classifier) => classifier }: Remedy,
  { seed, vectors }: Settings,
): { encoders: Stage[]; sampler: Sampler | undefined; classifier: Classifier } {
  const { factory, encoders, featureMap } = MODELS[variant.model];
  // The Bi-LSTM blends sequences itself.
  const own =
    variant.model === "bi-lstm" ? { vectors, sampler: isAugmenting(sampler) ? undefined : sampler } : undefined;
  const seeded = seed !== 0 && "seed" in factory({}).spec.options ? { seed } : undefined;
  return {
    encoders: [...encoders(X, variant.text), ...(featureMap ? [featureMap({ ...variant.options, seed })] : [])],
    sampler: own?.sampler ? undefined : sampler,
    classifier: wrap(factory({ ...variant.options, ...own, ...seeded, classWeight }) as Classifier),
  };
}

/** Whether `sampler` writes texts, and so must precede the vectoriser. */
export function isAugmenting(sampler: Sampler | undefined): boolean {
  return sampler?.spec.name === "augment";
}

export function joinSteps(stages: readonly Stage[], classifier: Classifier): Classifier {
  return (pipeline as (...steps: readonly unknown[]) => Classifier)(...stages, classifier);
}
