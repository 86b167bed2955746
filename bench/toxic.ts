// Compares remedies for imbalance on Jigsaw's toxic comments, beside the figures that are reported for them.
import {
  adaBoost,
  averagePrecision,
  bagging,
  balancedBagging,
  type Classifier,
  f1,
  gradientBoosting,
  logisticRegression,
  type Matrix,
  msmote,
  pipeline,
  precision,
  randomOverSampler,
  randomUnderSampler,
  recall,
  rocAuc,
  smote,
  tfidf,
  trainTestSplit,
} from "rarefit";
import { DATA_FOLDER, hasData, TEXTS } from "./data.ts";
import { printRow } from "./print-row.ts";

/** The figures are precision / recall, on the full set. */
const REMEDIES: readonly (readonly [name: string, classifier: Classifier<Matrix>, reported?: string])[] = [
  ["no remedy", logisticRegression(), "- / 0.55"],
  ["up-sampling", pipeline(randomOverSampler(), logisticRegression()), "0.60 / 0.81"],
  ["down-sampling", pipeline(randomUnderSampler(), logisticRegression())],
  ["SMOTE", pipeline(smote(), logisticRegression())],
  ["MSMOTE", pipeline(msmote(), logisticRegression())],
  ["class weights", logisticRegression({ classWeight: "balanced" })],
  ["balanced bagging", balancedBagging(logisticRegression())],
  ["bagged trees", bagging()],
  ["AdaBoost", adaBoost()],
  ["gradient boosting, Friedman's", gradientBoosting({ method: "gradient", lambda: 0 })],
  ["gradient boosting, XGBoost's", gradientBoosting()],
];

if (!hasData) throw new Error(`This needs jigsaw.csv in ${DATA_FOLDER}. Set RAREFIT_DATA.`);
const comments = TEXTS.Jigsaw();
const { train, test } = trainTestSplit(comments.X, comments.y, { testSize: 0.3 });
const { fitted, X } = await tfidf().fitTransform(train.X);
const testX = await fitted.transform(test.X);

const header = ["reported precision / recall", "precision", "recall", "F1", "average precision", "ROC AUC"];
printRow("remedy", ...header);
printRow("---", ...header.map(() => "---:"));
for (const [name, classifier, reported = ""] of REMEDIES) {
  const model = await classifier.fit(X, train.y, { scoresOnly: true });
  const [said, scores] = [await model.predict(testX), await model.predictScores(testX)];
  const figures = [
    ...[precision, recall, f1].map((metric) => metric(test.y, said)),
    ...[averagePrecision, rocAuc].map((metric) => metric(test.y, scores, { classes: model.classes })),
  ];
  printRow(name, reported, ...figures.map((figure) => figure.toFixed(3)));
}
