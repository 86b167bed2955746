// One small model for each step that a model file can hold.
import { cleanEnglish } from "../../src/english/index.ts";
import * as rarefit from "../../src/index.ts";
import { biLstm } from "../../src/neural/index.ts";
import { train } from "../../src/workflow/index.ts";
import { blobs, customers, tickets } from "./data.ts";

const { pipeline, logisticRegression, tfidf, decisionTree, naiveBayes } = rarefit;
const few = { nEstimators: 2 };
const named = ({ X, y }) => ({ X, y: y.map((code) => ["common", "rare", "__proto__"][code]) });

export const STEPS = [biLstm, cleanEnglish];
export const DATA = {
  matrix: (seed) => blobs([24, 10], 3, { seed }),
  table: (seed) => named(customers([24, 10, 8], seed)),
  texts: (seed) => named(tickets([14, 8], seed)),
  labelSets: (seed) => ({ ...tickets([14, 8], seed), y: tickets([14, 8]).y.map((code, row) => [code, row % 2, 0]) }),
};

export const CASES = {
  logistic: ["matrix", () => pipeline(rarefit.standardize(), rarefit.smote(), logisticRegression())],
  table: ["table", () => pipeline(rarefit.encodeTable(), logisticRegression({ classWeight: "balanced" }))],
  words: ["texts", () => pipeline(rarefit.cleanText(), tfidf({ minDf: 2 }), rarefit.linearSvm())],
  characters: [
    "texts",
    () => pipeline(cleanEnglish({ lemmas: true }), rarefit.countVectorizer({ analyzer: "char" }), naiveBayes()),
  ],
  bayes: ["table", () => naiveBayes()],
  neighbors: ["table", () => rarefit.kNeighborsClassifier()],
  tree: ["texts", () => decisionTree()],
  forest: ["table", () => rarefit.randomForest(few)],
  balancedForest: ["matrix", () => rarefit.balancedRandomForest(few)],
  boosting: ["table", () => rarefit.gradientBoosting(few)],
  adaBoost: ["matrix", () => rarefit.adaBoost(few)],
  rusBoost: ["matrix", () => rarefit.rusBoost(few)],
  smoteBoost: ["matrix", () => rarefit.smoteBoost(few)],
  bagging: ["matrix", () => rarefit.bagging(few)],
  balancedBagging: ["table", () => rarefit.balancedBagging(naiveBayes(), few)],
  easyEnsemble: ["matrix", () => rarefit.easyEnsemble(rarefit.adaBoost(few), few)],
  threshold: ["matrix", () => rarefit.tunedThreshold(logisticRegression(), { folds: 2 })],
  factors: ["table", () => rarefit.tunedThreshold(naiveBayes(), { folds: 2 })],
  isotonic: ["matrix", () => rarefit.calibrated(naiveBayes(), { method: "isotonic", folds: 2 })],
  search: ["matrix", () => rarefit.gridSearch(({ C }) => logisticRegression({ C }), { C: [0.1, 1] }, { folds: 2 })],
  blend: [
    "table",
    () => ({
      fit: async (X, y) => (await train(X, y, { models: ["logistic-regression", "naive-bayes"], folds: 2 })).model,
    }),
  ],
  twoCountings: [
    "texts",
    () => pipeline(rarefit.encodeTable({ text: [{ minDf: 2 }, { analyzer: "char" }] }), logisticRegression()),
  ],
  joined: ["texts", () => pipeline(rarefit.joinTexts(), tfidf({ minDf: 2 }), logisticRegression())],
  vectors: ["texts", () => pipeline(rarefit.pooledVectors({ vectorSize: 4 }), logisticRegression())],
  lstm: ["texts", () => biLstm({ units: 4, vectorSize: 4, vectors: "random", epochs: 1 })],
  fourierFeatures: [
    "matrix",
    () => pipeline(rarefit.randomFourierFeatures({ frequencyCount: 4 }), logisticRegression()),
  ],
  redacted: [
    "table",
    () => ({ fit: async (X, y) => (await train(X, y, { models: ["naive-bayes"], folds: 2 })).model }),
  ],
  perLabel: ["labelSets", () => rarefit.perLabel(pipeline(tfidf({ minDf: 2 }), logisticRegression()))],
};

export async function fitCase(name) {
  const [data, make] = CASES[name];
  const { X, y } = DATA[data](0);
  return { model: await make().fit(X, y), X, y, fresh: DATA[data](1).X };
}

export async function answersOf(model, X) {
  const [scores, probabilities] = [await model.predictScores(X), await model.predictProba(X)];
  return { predictions: await model.predict(X), scores: [...scores.data], probabilities: [...probabilities.data] };
}
