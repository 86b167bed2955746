// Classifiers, and what goes around them.
import * as rarefit from "rarefit";
import { ONE, prepared, timed } from "../case.ts";
import { type Maker, many, numbers, table, terms, texts } from "../inputs.ts";

const ROWS: Record<string, Maker<rarefit.Input>> = { "41 classes": many(numbers), table, terms };
const NAMES = [
  ["logisticRegression", "linearSvm", "naiveBayes", "kNeighborsClassifier", "decisionTree", "gradientBoosting"],
  ["randomForest", "balancedRandomForest", "adaBoost", "rusBoost", "smoteBoost", "balancedBagging", "easyEnsemble"],
] as const;

const linear = (C = 1) => rarefit.pipeline(rarefit.encodeTable(), rarefit.logisticRegression({ C }));
const forTexts = () => rarefit.pipeline(rarefit.tfidf(), rarefit.logisticRegression());

function classifierFor(X: rarefit.Input, name: (typeof NAMES)[number][number]): rarefit.Classifier {
  const needsEncoding = name === "logisticRegression" && (X as rarefit.Table).kind === "table";
  return (needsEncoding ? linear() : rarefit[name]()) as rarefit.Classifier;
}

const wrapping = (name: string, classifier: rarefit.Classifier<rarefit.Table>) =>
  timed(name, "n log n", { table, "7 classes": (rows) => table(rows, 7) }, (X, y) => classifier.fit(X, y, ONE));

export const MODEL_CASES = [
  ...NAMES.flat().flatMap((name) => [
    timed(`${name} fit`, /Neighbors|smote/.test(name) ? "quadratic" : "n log n", ROWS, (X, y) =>
      classifierFor(X, name).fit(X, y, ONE),
    ),
    prepared(`${name} predict`, "linear", ROWS, async (X, y) => {
      // The columns depend on the size, so the model learns from a fixed number of these same rows.
      const { train } = rarefit.trainTestSplit(X, y, { testSize: y.length - 251 });
      const model = await classifierFor(X, name).fit(train.X, train.y, ONE);
      return () => model.predictProba(X, ONE);
    }),
  ]),
  wrapping("bagging", rarefit.bagging(linear())),
  wrapping("tunedThreshold", rarefit.tunedThreshold(linear())),
  wrapping("calibrated", rarefit.calibrated(linear(), { method: "isotonic" })),
  wrapping(
    "gridSearch",
    rarefit.gridSearch(({ C }) => linear(C), { C: [0.1, 1, 10] }),
  ),
  timed("crossValidate", "n log n", { "41 classes": many(texts) }, (X, y) =>
    rarefit.crossValidate(forTexts(), X, y, {}, ONE),
  ),
  prepared("biLstm", "linear", { texts }, async (X, y) => {
    const { biLstm } = await import("rarefit/neural");
    return () => biLstm({ epochs: 1, units: 16 }).fit(X, y, ONE);
  }),
];
