import { naiveBayes } from "../classify/bayes/naive-bayes.ts";
// The models that can be asked for by name, and the form in which each takes its data.
import { kNeighborsClassifier } from "../classify/k-neighbors.ts";
import { linearSvm } from "../classify/linear-svm.ts";
import { logisticRegression, type LogisticRegressionOptions } from "../classify/logistic-regression.ts";
import { RarefitError } from "../data/errors.ts";
import type { Data, Texts } from "../data/input.ts";
import { adaBoost, rusBoost } from "../ensemble/ada-boost.ts";
import { bagging, balancedBagging, easyEnsemble } from "../ensemble/bagging.ts";
import { balancedRandomForest, decisionTree, randomForest } from "../ensemble/forests.ts";
import { gradientBoosting } from "../ensemble/gradient-boosting.ts";
import { smoteBoost } from "../ensemble/smote-boost.ts";
import { biLstm } from "../neural/bi-lstm.ts";
import { encodeTable } from "../preprocess/encode-table.ts";
import { joinTexts } from "../preprocess/join-texts.ts";
import { randomFourierFeatures, type RandomFourierFeaturesOptions } from "../preprocess/random-fourier-features.ts";
import { standardize } from "../preprocess/standardize.ts";
import type { Classifier } from "../step/classifier.ts";
import type { TfidfOptions } from "../text/options.ts";
import { tfidf } from "../text/vectorizers.ts";
import { pipeline } from "../validate/pipeline.ts";
import type { Stage } from "../validate/stages.ts";
import type { ModelName } from "./names.ts";

export interface ModelRecipe {
  readonly factory: (options: Record<string, unknown>) => Classifier<never>;
  /** What goes before a sampler and the classifier. `text` is how text columns are counted. */
  readonly encoders: (X: Data, text?: readonly Partial<TfidfOptions>[]) => Stage[];
  /** Follows `encoders`. It gets the same options as `factory`. */
  readonly featureMap?: (options: Partial<RandomFourierFeaturesOptions>) => Stage;
}

export function hasTexts(X: Data): boolean {
  return X.kind === "table" && X.columns.some(({ kind }) => kind === "text");
}

export function hasOnlyTexts(X: Data): boolean {
  return X.kind === "table" && X.columns.every(({ kind }) => kind === "text" || kind === "id");
}

/** A sparse matrix is taken to be scaled already. */
const scaled: ModelRecipe["encoders"] = (X, text) =>
  ({ table: [encodeTable(text && { text })], dense: [standardize()], sparse: [] })[X.kind] as Stage[];

/** Trees read a table's categories and missing cells best as they are, but samplers can blend texts only as numbers. */
const forTrees: ModelRecipe["encoders"] = (X, text) => (X.kind === "table" && !hasTexts(X) ? [] : scaled(X, text));

/** For models that tell a table's kinds of column apart themselves. */
const unlessMixed: ModelRecipe["encoders"] = (X, text) => (hasOnlyTexts(X) ? scaled(X, text) : []);

const textsAlone: ModelRecipe["encoders"] = (X) => {
  if (hasTexts(X)) return [joinTexts()] as Stage[];
  throw new RarefitError(
    "UNSUPPORTED_INPUT",
    "bi-lstm reads texts, but the data has no column of them. Name one as the text, or choose another model.",
  );
};

export const MODELS: Record<ModelName, ModelRecipe> = {
  "logistic-regression": { factory: logisticRegression, encoders: scaled },
  "linear-svm": { factory: linearSvm, encoders: scaled },
  "kernel-logistic-regression": {
    // Each row of features has unit length, so the default penalty of `logisticRegression` would underfit.
    factory: ({ C = 10, classWeight }: Partial<LogisticRegressionOptions>) => logisticRegression({ C, classWeight }),
    encoders: scaled,
    featureMap: ({ gamma, seed }) => randomFourierFeatures({ gamma, seed }) as Stage,
  },
  "naive-bayes": { factory: naiveBayes, encoders: unlessMixed },
  "complement-naive-bayes": {
    factory: (options) => naiveBayes({ kind: "complement", ...options }),
    encoders: unlessMixed,
  },
  "k-neighbors-classifier": { factory: kNeighborsClassifier, encoders: scaled },
  "decision-tree": { factory: decisionTree, encoders: forTrees },
  "random-forest": { factory: randomForest, encoders: forTrees },
  "ada-boost": { factory: adaBoost, encoders: forTrees },
  "gradient-boosting": { factory: gradientBoosting, encoders: forTrees },
  bagging: { factory: bagging, encoders: forTrees },
  "balanced-bagging": { factory: balancedBagging, encoders: forTrees },
  "balanced-random-forest": { factory: balancedRandomForest, encoders: forTrees },
  "easy-ensemble": { factory: easyEnsemble, encoders: forTrees },
  "rus-boost": { factory: rusBoost, encoders: forTrees },
  "smote-boost": { factory: smoteBoost, encoders: unlessMixed },
  "bi-lstm": { factory: biLstm, encoders: textsAlone },
};

/** A filter for `augment` that needs no download. Its classes are weighted, or it would never see a rare one. */
export function wordFilter(): Classifier<Texts> {
  return pipeline(tfidf({ sublinearTf: true }), logisticRegression({ classWeight: "balanced" }));
}
