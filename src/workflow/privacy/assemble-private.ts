import type { Data } from "../../data/input.ts";
import type { Classifier } from "../../step/classifier.ts";
import type { Transformer } from "../../step/transformer.ts";
import type { Stage } from "../../validate/stages.ts";
import { hasTexts } from "../models.ts";
import { createSteps, isAugmenting, joinSteps, type Remedy, type Settings, type Variant } from "../remedies.ts";
import { fitOnOriginalRows, MIN_ROW_COUNT, recordOriginalRows } from "./original-rows.ts";
import { poolRareCategories } from "./pool-rare-categories.ts";
import { redactTrainingRows } from "./redact-training-rows.ts";

/** As `assemble`, for a model that users share: it stores no token or category that only one training row has. */
export function assemblePrivate(X: Data, variant: Variant, remedy: Remedy, settings: Settings): Classifier {
  const text = (variant.text ?? [{}]).map((options) => ({ ...options, minDf: MIN_ROW_COUNT }));
  const { encoders, sampler, classifier } = createSteps(X, { ...variant, text }, remedy, settings);
  const [augmenters, samplers]: Stage[][] = isAugmenting(sampler)
    ? [[recordOriginalRows({ sampler: sampler! })], []]
    : [[], sampler ? [sampler] : []];
  if (variant.model === "bi-lstm") return joinSteps([...encoders, ...augmenters, redactTrainingRows()], classifier);

  // Without an encoder, the classifier learns the vocabulary. Gaussian naive Bayes stores the mean of each class.
  const needsRedaction = encoders.length === 0 && (hasTexts(X) || variant.model === "naive-bayes");
  const needsPooling = X.kind === "table" && (needsRedaction || X.columns.some(({ kind }) => kind === "category"));
  const stages = [
    ...(needsPooling ? [poolRareCategories()] : []),
    ...augmenters,
    ...(needsRedaction ? [redactTrainingRows()] : []),
    ...encoders.map((transformer, index) =>
      index === 0 && augmenters.length > 0
        ? fitOnOriginalRows({ transformer: transformer as Transformer })
        : transformer,
    ),
    ...samplers,
  ];
  return joinSteps(stages, classifier);
}
