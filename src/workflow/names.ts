// Only names, so that the command line can list them without loading the library.

export const METHOD_NAMES = [
  "random-over-sampler",
  "smoothed-bootstrap",
  "smote",
  "borderline-smote",
  "svm-smote",
  "k-means-smote",
  "adasyn",
  "msmote",
  "pro-w-syn",
  "polynom-fit-smote",
  "random-under-sampler",
  "near-miss",
  "cluster-centroids",
  "instance-hardness-threshold",
  "tomek-links",
  "edited-nearest-neighbors",
  "repeated-edited-nearest-neighbors",
  "all-knn",
  "neighborhood-cleaning-rule",
  "condensed-nearest-neighbor",
  "one-sided-selection",
  "smote-enn",
  "smote-tomek",
  "smote-under-sampler",
  "equalize",
] as const;
export const AUGMENTER_FAMILIES = {
  rules: [
    "word-shuffle",
    "sentence-shuffle",
    "random-swap",
    "random-deletion",
    "random-insertion",
    "aeda",
    "keyboard-slips",
    "ocr-slips",
    "tfidf-replacement",
  ],
  English: ["wordnet-synonyms", "eda"],
  "your own words": ["vector-synonyms", "dictionary-synonyms"],
  pretrained: ["masked-replacement", "masked-insertion", "translation", "back-translation", "generation"],
} as const;
export const AUGMENTER_NAMES = Object.values(AUGMENTER_FAMILIES).flat();
export const MODEL_NAMES = [
  "logistic-regression",
  "linear-svm",
  "kernel-logistic-regression",
  "naive-bayes",
  "complement-naive-bayes",
  "k-neighbors-classifier",
  "decision-tree",
  "random-forest",
  "ada-boost",
  "gradient-boosting",
  "bagging",
  "balanced-bagging",
  "balanced-random-forest",
  "easy-ensemble",
  "rus-boost",
  "smote-boost",
  "bi-lstm",
] as const;
/** The remedies that go around a model. */
export const WRAPPER_NAMES = ["tuned-threshold", "calibrated", "bagging", "balanced-bagging"] as const;
export const REMEDY_NAMES = ["none", "class-weight", ...WRAPPER_NAMES, ...METHOD_NAMES, ...AUGMENTER_NAMES] as const;
export const DEFAULT_REMEDIES: readonly RemedyName[] = [
  "none",
  "class-weight",
  "tuned-threshold",
  "random-over-sampler",
  "random-under-sampler",
  "smote",
];

export const METRIC_TITLES = {
  macroF1: "macro-F1",
  balancedAccuracy: "balanced accuracy",
  f1: "rare-class F1",
  averagePrecision: "average precision",
  rocAuc: "ROC AUC",
  geometricMean: "geometric mean",
  matthewsCorrelation: "Matthews correlation",
  precision: "rare-class precision",
  recall: "rare-class recall",
  accuracy: "accuracy",
  brierScore: "Brier score",
  logLoss: "log loss",
} as const;

export const kebabCase = (name: string): string => name.replace(/(?<=[a-zA-Z])[A-Z]/g, "-$&").toLowerCase();
export const camelCase = (name: string): string => name.replace(/[-_](.)/g, (_, first: string) => first.toUpperCase());

export type MethodName = (typeof METHOD_NAMES)[number];
export type ModelName = (typeof MODEL_NAMES)[number];
export type RemedyName = (typeof REMEDY_NAMES)[number];
