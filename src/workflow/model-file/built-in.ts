// The steps that a model file can name. Samplers are not among them, as they leave nothing behind.
import { naiveBayes } from "../../classify/bayes/naive-bayes.ts";
import { kNeighborsClassifier } from "../../classify/k-neighbors.ts";
import { linearSvm } from "../../classify/linear-svm.ts";
import { logisticRegression } from "../../classify/logistic-regression.ts";
import { adaBoost, rusBoost } from "../../ensemble/ada-boost.ts";
import { baggingOf, balancedBaggingOf, easyEnsembleOf } from "../../ensemble/bagging.ts";
import { balancedRandomForest, decisionTree, randomForest } from "../../ensemble/forests.ts";
import { gradientBoosting } from "../../ensemble/gradient-boosting.ts";
import { smoteBoost } from "../../ensemble/smote-boost.ts";
import { assemblePerLabelModel } from "../../multilabel/per-label-model.ts";
import { cleanText } from "../../preprocess/clean/clean-text.ts";
import { encodeTable } from "../../preprocess/encode-table.ts";
import { joinTexts } from "../../preprocess/join-texts.ts";
import { randomFourierFeatures } from "../../preprocess/random-fourier-features.ts";
import { standardize } from "../../preprocess/standardize.ts";
import { type Restorer, restorerOf } from "../../step/restore.ts";
import type { Spec } from "../../step/spec.ts";
import { countVectorizer, tfidf } from "../../text/vectorizers.ts";
import { calibratedStep } from "../../validate/calibrated.ts";
import { gridSearchOf } from "../../validate/grid-search.ts";
import { assemblePipeline } from "../../validate/pipeline.ts";
import { tunedThresholdStep } from "../../validate/tuned-threshold.ts";
import { pooledVectors } from "../../vectors/pooled-vectors.ts";
import { blend } from "../blend.ts";
import { poolRareCategories } from "../privacy/pool-rare-categories.ts";
import { redactTrainingRows } from "../privacy/redact-training-rows.ts";

export const FACTORIES: readonly ((options: never) => { readonly spec: Spec })[] = [
  adaBoost,
  baggingOf,
  balancedBaggingOf,
  balancedRandomForest,
  blend,
  calibratedStep,
  cleanText,
  countVectorizer,
  decisionTree,
  easyEnsembleOf,
  encodeTable,
  gradientBoosting,
  gridSearchOf,
  joinTexts,
  kNeighborsClassifier,
  linearSvm,
  logisticRegression,
  naiveBayes,
  pooledVectors,
  poolRareCategories,
  randomForest,
  randomFourierFeatures,
  redactTrainingRows,
  rusBoost,
  smoteBoost,
  standardize,
  tfidf,
  tunedThresholdStep,
];

export const BUILT_IN: readonly Restorer[] = [
  { name: "pipeline", kind: "classifier", restore: assemblePipeline },
  { name: "perLabel", kind: "multi-label classifier", restore: assemblePerLabelModel },
  ...FACTORIES.map((factory) => restorerOf(factory)!),
];

/** The entry point of each step that `loadModel` must be given. */
export const ENTRY_POINTS: ReadonlyMap<string, "english" | "neural" | "pretrained"> = new Map([
  ["cleanEnglish", "english"],
  ["biLstm", "neural"],
  ["sentenceEmbeddings", "pretrained"],
  ["zeroShot", "pretrained"],
  ["zeroShotFeatures", "pretrained"],
]);
