// Compiled by test/node/types.test.ts against the built declarations, and never run.
import {
  augment,
  bagging,
  balancedBagging,
  chain,
  crossValidate,
  type Dense,
  encodeTable,
  gradientBoosting,
  gridSearch,
  logisticRegression,
  pipeline,
  randomOverSampler,
  smote,
  standardize,
  tfidf,
  trainTestSplit,
  wordShuffle,
} from "rarefit";
import { cleanEnglish } from "rarefit/english";
import { compare, loadModel, train as trainModel } from "rarefit/workflow";

declare const texts: string[];
declare const teams: ("billing" | "legal")[];
declare const matrix: Dense;
declare const records: { age: number; town: string }[];

const { train, test } = trainTestSplit(texts, teams);
const model = await pipeline(randomOverSampler(), tfidf(), smote(), logisticRegression(), { calibrate: false }).fit(
  train.X,
  train.y,
);
export const predicted: ("billing" | "legal")[] = await model.predict(test.X);
export const grown: Dense = (await smote().resample(matrix, new Int32Array())).X;
export const grownRecords: typeof records = (await smote().resample(records, teams)).X;
await crossValidate(pipeline(smote(), encodeTable(), logisticRegression()), records, teams);
await pipeline(standardize(), pipeline(smote(), logisticRegression())).fit([[1]], [true]);
await pipeline(cleanEnglish(), chain(randomOverSampler(), augment(wordShuffle())), tfidf(), logisticRegression()).fit(
  texts,
  teams,
);
await augment(wordShuffle(), { column: "town" }).resample(records, teams);
await balancedBagging({ sampler: smote() }).fit(records, teams);
const search = gridSearch(({ C, k }) => pipeline(tfidf(), smote({ k }), logisticRegression({ C })), {
  C: [1, 10],
  k: [3, 5],
});
export const bestK: 3 | 5 = (await search.fit(texts, teams)).state.best.parameters.k;

interface Customer {
  age: number;
}
declare const customers: Customer[];
const booster = await gradientBoosting().fit([{ amount: 3, shop: "a" }, { amount: null }], ["yes", "no"]);
await booster.predict([{ amount: 3, shop: "a" }]);
await booster.predict(customers);
await (await pipeline(encodeTable(), logisticRegression()).fit([{ amount: 3 }], teams)).predict([{ amount: 3 }]);
await (await trainModel([{ amount: 3 }], teams)).model.predictProba([{ amount: 3, shop: "a" }]);
await (await loadModel(new Uint8Array())).predict([{ amount: 3 }]);
await compare([{ amount: 3 }], teams);

// @ts-expect-error Rows of numbers are not records.
await pipeline(encodeTable(), logisticRegression()).fit([[1]], teams);
// @ts-expect-error The grid has no such parameter.
gridSearch(({ c }) => logisticRegression({ C: c }), { C: [1, 10] });
// @ts-expect-error The candidates take texts.
await search.fit(matrix, teams);
// @ts-expect-error The members take a matrix.
await bagging(logisticRegression()).fit(texts, teams);
// @ts-expect-error The sampler cannot take texts.
await balancedBagging({ sampler: smote() }).fit(texts, teams);
// @ts-expect-error A matrix has no words to shuffle.
pipeline(tfidf(), augment(wordShuffle()), logisticRegression());
// @ts-expect-error SMOTE cannot take texts.
pipeline(smote(), tfidf(), logisticRegression());
// @ts-expect-error A matrix is no table.
pipeline(tfidf(), encodeTable(), logisticRegression());
// @ts-expect-error The classifier is missing.
pipeline(tfidf(), smote());
// @ts-expect-error This model takes texts.
await model.predict(matrix);
// @ts-expect-error Texts need a vectorizer.
await pipeline(smote(), logisticRegression()).fit(texts, teams);
// @ts-expect-error Raw texts again.
await smote().resample(texts, teams);
// @ts-expect-error There is no such option.
smote({ neighbors: 3 });
