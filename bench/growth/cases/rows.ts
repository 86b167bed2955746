// Samplers, splits, metrics and conversions.
import * as rarefit from "rarefit";
import { samplerNamed } from "rarefit/workflow";
import { camelCase, METHOD_NAMES } from "../../../src/workflow/names.ts";
import { type Need, ONE, prepared, timed } from "../case.ts";
import { labelSets, type Maker, many, numbers, scores, table, terms, ties } from "../inputs.ts";

export const MATRICES: Record<string, Maker<rarefit.Matrix>> = { ties, "41 classes": many(numbers), terms };
const ROWS: Record<string, Maker<rarefit.Matrix | rarefit.Table>> = { ...MATRICES, table };
const SCORES = { "2 classes": scores, "41 classes": many(scores) };
const [MACRO, POSITIVE] = [{ average: "macro" }, { positive: "class 01" }] as const;
const SEARCHES_NO_NEIGHBORS = /^(?:random|smoothed|polynom|instance)/;

const multiLabel = (name: string, need: Need, call: (X: rarefit.Dense, Y: number[][]) => unknown) =>
  prepared(name, need, { "17 labels": numbers }, (X) => call.bind(null, X, labelSets(X.rows)));

export const ROW_CASES = [
  ...METHOD_NAMES.map((name) =>
    timed(camelCase(name), SEARCHES_NO_NEIGHBORS.test(name) ? "n log n" : "quadratic", ROWS, (X, y) =>
      samplerNamed(name).resample(X, y, ONE),
    ),
  ),
  timed("makeImbalance", "linear", { table }, (X, y) => rarefit.makeImbalance(X, y, { strategy: 0.03 }, ONE)),
  timed("balancedBatches", "linear", ROWS, async (X, y) => {
    let rows = 0;
    for await (const batch of rarefit.balancedBatches(X, y, {}, ONE)) rows += batch.y.length;
    return rows;
  }),
  timed("nearestNeighbors", "quadratic", MATRICES, (X) => rarefit.nearestNeighbors(X, {}, ONE)),

  multiLabel("mlSmote", "quadratic", (X, Y) => rarefit.mlSmote().resample(X, Y, ONE)),
  multiLabel("multiLabelOverSampler", "n log n", (X, Y) => rarefit.multiLabelOverSampler().resample(X, Y, ONE)),
  multiLabel("multiLabelUnderSampler", "n log n", (X, Y) => rarefit.multiLabelUnderSampler().resample(X, Y, ONE)),
  multiLabel("multiLabelKFold", "n log n", rarefit.multiLabelKFold),
  multiLabel("multiLabelTrainTestSplit", "n log n", rarefit.multiLabelTrainTestSplit),
  multiLabel("perLabel", "n log n", (X, Y) => rarefit.perLabel(rarefit.logisticRegression()).fit(X, Y, ONE)),

  timed("trainTestSplit", "linear", { table: many(table) }, rarefit.trainTestSplit),
  timed("stratifiedKFold", "linear", { table: many(table) }, rarefit.stratifiedKFold),
  timed("groupKFold", "n log n", { table: many(table) }, (X, y) =>
    rarefit.groupKFold(X, y, { groups: y.map((_, row) => Math.floor(row ** 0.9)) }),
  ),

  timed("metrics of labels", "linear", SCORES, (_, y) => {
    const guesses = y.toReversed();
    const overall = ["accuracy", "balancedAccuracy", "cohenKappa", "geometricMean", "matthewsCorrelation"] as const;
    for (const name of [...overall, "confusionMatrix", "classificationReport"] as const) rarefit[name](y, guesses);
    for (const name of ["f1", "fBeta", "precision", "recall", "specificity", "indexBalancedAccuracy"] as const)
      rarefit[name](y, guesses, MACRO);
  }),
  timed("rocAuc", "n log n", SCORES, (X, y) => rarefit.rocAuc(y, X, MACRO)),
  timed("averagePrecision", "n log n", SCORES, (X, y) => rarefit.averagePrecision(y, X, MACRO)),
  timed("rocCurve", "n log n", { scores }, (X, y) => rarefit.rocCurve(y, X, POSITIVE)),
  timed("precisionRecallCurve", "n log n", { scores }, (X, y) => rarefit.precisionRecallCurve(y, X, POSITIVE)),
  timed("brierScore, logLoss", "linear", SCORES, (X, y) => [rarefit.brierScore(y, X), rarefit.logLoss(y, X)]),
  timed("tuneDecision", "n log n", SCORES, (X, y) => rarefit.tuneDecision(y, X, {}, ONE)),

  timed("encodeTable", "linear", { table }, (X, y) => rarefit.encodeTable().fitTransform(X, y, ONE)),
  timed("standardize", "linear", MATRICES, (X, y) => rarefit.standardize().fitTransform(X, y, ONE)),
  timed("toRecords, toTable", "linear", { table }, (X) => rarefit.toTable(rarefit.toRecords(X))),
  timed("toRows, toSparse, toDense", "linear", { numbers }, (X) =>
    rarefit.toDense(rarefit.toSparse(rarefit.toRows(X))),
  ),
];
