// Every classifier, with each input form that it takes. The contract suites of the library and the command share this list.
import * as rarefit from "../../src/index.ts";
import { biLstm } from "../../src/neural/index.ts";
import { blobs, customers, tickets } from "./data.ts";

const { decisionTree, encodeTable, logisticRegression, naiveBayes, pipeline, smote, standardize, tfidf } = rarefit;

const CLASS_COUNTS = [48, 24, 18];

/** Odd multiples of 1/2048, which are never 0 and stay exact after an offset of 1.7e12 is added. */
const quantize = (value) => (2 * Math.round(512 * value) + 1) / 2048;

function createNumberRows(seed) {
  const { rows, y } = blobs(CLASS_COUNTS, 3, { seed });
  return { rows: rows.map(([a, b, c]) => [quantize(a), quantize(b), Math.max(0, quantize(c))]), y };
}

function createRecords(seed) {
  const { X, y } = customers(CLASS_COUNTS, seed);
  const { rows } = createNumberRows(seed);
  return { rows: X.map((record, row) => ({ ...record, income: record.income === null ? null : rows[row][0] })), y };
}

const NUMBERS = {
  createRows: createNumberRows,
  outlier: [1e4, -1e4, 7],
  addOffset: ([first, ...rest], offset) => [first + offset, ...rest],
};
const RECORDS = {
  createRows: createRecords,
  outlier: { id: "outlier", income: 1e4, visits: 900, region: "east", joined: new Date(0) },
  irregularRows: [
    { id: "other case", income: 0.5, visits: 4, region: "NORTH", joined: new Date(0) },
    { id: "fields absent", visits: 4 },
  ],
  addOffset: (record, offset) => ({ ...record, income: record.income === null ? null : record.income + offset }),
};

/** For each form: plain rows by seed, a row unlike those, and the conversion of plain rows to the form. */
export const FORMS = {
  dense: { ...NUMBERS, toInput: rarefit.toDense },
  sparse: { ...NUMBERS, toInput: rarefit.toSparse },
  records: { ...RECORDS, toInput: (rows) => rows },
  table: { ...RECORDS, toInput: (rows) => rarefit.toTable(rows, { kinds: { id: "id", region: "category" } }) },
  texts: {
    createRows(seed) {
      const { X, y } = tickets(CLASS_COUNTS, seed);
      return { rows: X, y };
    },
    outlier: "outlier outlier word0 word1 topic1x0 topic2x0",
    toInput: (rows) => rows,
  },
};

const MATRICES = ["dense", "sparse"];
const TABLES = ["records", "table"];
const TEXTS = ["texts"];
const ALL = Object.keys(FORMS);

const FEW = { nEstimators: 3 };
const SMALL_LSTM = { units: 4, vectorSize: 4, epochs: 1 };
const toLabelSets = (y) => y.map((label) => [Number(label === 1), Number(label > 0)]);

/**
 * `offsetTolerance` is the largest change of a probability that an offset may cause, where rounding does not explain it.
 * `equalsCopies` says that a weight of n gives the scores of n copies: nothing in the method draws or counts rows.
 */
export const CLASSIFIERS = [
  { classifier: logisticRegression({ tol: 1e-12 }), forms: MATRICES, equalsCopies: MATRICES },
  { variant: "balanced", classifier: logisticRegression({ classWeight: "balanced" }), forms: MATRICES },
  // Its penalty includes the intercept.
  { classifier: rarefit.linearSvm({ tol: 1e-12 }), forms: ALL, equalsCopies: MATRICES, offsetTolerance: 0.05 },
  { classifier: naiveBayes(), forms: ALL, equalsCopies: ALL },
  { variant: "gaussian", classifier: naiveBayes({ kind: "gaussian" }), forms: MATRICES, equalsCopies: MATRICES },
  { classifier: rarefit.kNeighborsClassifier(), forms: ALL },
  { classifier: decisionTree({ maxDepth: 3 }), forms: ALL, equalsCopies: MATRICES },
  { classifier: rarefit.randomForest(FEW), forms: ALL },
  { classifier: rarefit.balancedRandomForest(FEW), forms: ALL },
  { classifier: rarefit.adaBoost(FEW), forms: ALL, equalsCopies: MATRICES },
  { classifier: rarefit.rusBoost(FEW), forms: ALL },
  { classifier: rarefit.smoteBoost(FEW), forms: ALL },
  { classifier: rarefit.gradientBoosting({ ...FEW, maxDepth: 2 }), forms: ALL, equalsCopies: MATRICES },
  { variant: "early stopping", classifier: rarefit.gradientBoosting({ ...FEW, earlyStopping: true }), forms: ALL },
  { classifier: rarefit.bagging(FEW), forms: ALL },
  { classifier: rarefit.balancedBagging(naiveBayes(), FEW), forms: ALL },
  { classifier: rarefit.easyEnsemble(rarefit.adaBoost(FEW), FEW), forms: ALL },
  { classifier: rarefit.calibrated(naiveBayes(), { folds: 2 }), forms: ALL },
  { classifier: rarefit.tunedThreshold(naiveBayes(), { folds: 2 }), forms: ALL },
  { classifier: rarefit.gridSearch(decisionTree, { maxDepth: [1, 3] }, { folds: 2 }), forms: ALL },
  { variant: "standardize", classifier: pipeline(standardize(), logisticRegression()), forms: MATRICES },
  { variant: "smote", classifier: pipeline(smote(), standardize(), logisticRegression()), forms: MATRICES },
  { variant: "encodeTable", classifier: pipeline(encodeTable(), logisticRegression()), forms: TABLES },
  { variant: "tfidf", classifier: pipeline(tfidf({ minDf: 2 }), smote(), logisticRegression()), forms: TEXTS },
  {
    variant: "pooledVectors",
    classifier: pipeline(rarefit.pooledVectors({ vectorSize: 4 }), logisticRegression()),
    forms: TEXTS,
  },
  { classifier: biLstm(SMALL_LSTM), forms: TEXTS },
  { variant: "smote", classifier: biLstm({ ...SMALL_LSTM, sampler: smote(), earlyStopping: true }), forms: TEXTS },
  { classifier: rarefit.perLabel(naiveBayes()), forms: ALL, toTargets: toLabelSets },
  {
    variant: "standardize",
    classifier: rarefit.perLabel(pipeline(standardize(), logisticRegression())),
    forms: MATRICES,
    toTargets: toLabelSets,
  },
  {
    variant: "tfidf",
    classifier: rarefit.perLabel(pipeline(tfidf(), logisticRegression())),
    forms: TEXTS,
    toTargets: toLabelSets,
  },
].map(({ variant, ...entry }) => ({
  title: entry.classifier.spec.name + (variant ? ` (${variant})` : ""),
  toTargets: (y) => y,
  equalsCopies: [],
  offsetTolerance: 2e-3,
  ...entry,
}));
