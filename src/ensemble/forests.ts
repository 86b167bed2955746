// A single tree, and forests of trees that each see their own draw of rows and columns.
import { rowWeights } from "../classify/class-weight.ts";
import { defineLeaningClassifier } from "../classify/leaning.ts";
import { listOf } from "../data/arrays.ts";
import type { Input } from "../data/input.ts";
import type { FitCall, ScoreCall, Trained } from "../step/classifier.ts";
import * as option from "../step/option.ts";
import type { Schema } from "../step/read-options.ts";
import { learnFeatures } from "../trees/features.ts";
import { joinTrees } from "../trees/forest.ts";
import { BALANCING_OPTIONS, type BalancingOptions, balancedDraw, bootstrapDraw, type Draw, fullDraw } from "./draws.ts";
import { growForest } from "./grow-forest.ts";
import {
  estimatorsOption,
  portionOption,
  sharesOf,
  type TreeModel,
  votesFor,
  WEIGHTED_OPTIONS,
  type WeightedOptions,
} from "./tree-model.ts";

export interface DecisionTreeOptions extends WeightedOptions {
  /** Default: no limit. */
  readonly maxDepth?: number;
  /** Default 1. */
  readonly minSamplesLeaf: number;
  /** How many columns a split chooses from: a count, a share below 1, "log2", "sqrt" (forests) or "all" (a tree). */
  readonly maxFeatures: number | "sqrt" | "log2" | "all";
}

interface ForestOptions extends DecisionTreeOptions {
  /** The number of trees. Default 100. */
  readonly nEstimators: number;
}

export interface RandomForestOptions extends ForestOptions {
  /** Whether each tree draws its rows, with replacement. Default true. */
  readonly bootstrap: boolean;
  /** How many it draws, as a share of all. Default 1. */
  readonly maxSamples: number;
}

export interface BalancedRandomForestOptions extends ForestOptions, BalancingOptions {}

/** The class fractions of smaller leaves are mostly 0 or 1, and so are no probabilities. */
const MIN_LEAF_ROW_COUNT = 20;

const FEATURE_COUNTS = {
  all: (cols: number) => cols,
  sqrt: (cols: number) => Math.sqrt(cols),
  log2: (cols: number) => 31 - Math.clz32(cols),
};

const treeOptions = (maxFeatures: keyof typeof FEATURE_COUNTS): Schema<DecisionTreeOptions> => ({
  maxDepth: option.integer(undefined),
  minSamplesLeaf: option.integer(1),
  maxFeatures: {
    fallback: maxFeatures,
    expected: '"sqrt", "log2", "all", a whole number from 1, or a share between 0 and 1',
    choices: Object.keys(FEATURE_COUNTS),
    accepts: (value) =>
      [option.oneOf("", Object.keys(FEATURE_COUNTS)), option.integer(1), portionOption(1)].some((rule) =>
        rule.accepts(value),
      ),
  },
  ...WEIGHTED_OPTIONS,
});

const FOREST_OPTIONS: Schema<ForestOptions> = { nEstimators: estimatorsOption(100), ...treeOptions("sqrt") };

const shared = {
  traits: ({ classWeight }: WeightedOptions) => ({ leans: classWeight !== null }),
  scores: ({ X, state, job }: ScoreCall<unknown, Input, TreeModel>) => votesFor(X, state, job),
};

/**
 * One tree, split by Gini's impurity. Like all of rarefit's trees, it takes matrices with missing cells, tables and texts.
 *
 * @example const model = await decisionTree({ maxDepth: 4, classWeight: "balanced" }).fit(records, labels);
 */
export const decisionTree = defineLeaningClassifier<DecisionTreeOptions, Input, TreeModel>({
  name: "decisionTree",
  options: treeOptions("all"),
  ...shared,
  overfits: ({ codes }, { maxDepth = Infinity, minSamplesLeaf }) =>
    minSamplesLeaf < MIN_LEAF_ROW_COUNT && codes.length >> Math.min(maxDepth, 31) < MIN_LEAF_ROW_COUNT,
  fit: (call) => fitForest(call, 1, fullDraw()),
});

/**
 * The mean of many deep trees (Breiman 2001).
 *
 * @example const model = await randomForest({ nEstimators: 300 }).fit(X, y);
 */
export const randomForest = defineLeaningClassifier<RandomForestOptions, Input, TreeModel>({
  name: "randomForest",
  options: { ...FOREST_OPTIONS, bootstrap: option.flag(true), maxSamples: portionOption(1) },
  ...shared,
  fit(call) {
    const { nEstimators, bootstrap, maxSamples } = call.options;
    return fitForest(call, nEstimators, bootstrap ? bootstrapDraw(call.y.length, maxSamples) : fullDraw());
  },
});

/**
 * A forest whose trees each draw as many rows of every class as the smallest has (Chen, Liaw and Breiman 2004).
 *
 * @example const model = await balancedRandomForest().fit(X, y);
 */
export const balancedRandomForest = defineLeaningClassifier<BalancedRandomForestOptions, Input, TreeModel>({
  name: "balancedRandomForest",
  options: { ...FOREST_OPTIONS, ...BALANCING_OPTIONS, replacement: option.flag(true) },
  ...shared,
  traits: () => ({ leans: true }),
  fit: (call) => fitForest(call, call.options.nEstimators, balancedDraw("balancedRandomForest", call)),
});

async function fitForest(
  { X, labels, weights: sampleWeight, options, job }: FitCall<DecisionTreeOptions, Input>,
  count: number,
  draw: Draw,
): Promise<Trained<TreeModel>> {
  const { maxDepth, minSamplesLeaf, maxFeatures, seed } = options;
  const { encoding, matrix } = await learnFeatures(X, job);
  const weights = rowWeights(options.classWeight, labels, sampleWeight);
  const featuresPerNode = Math.max(1, Math.min(matrix.cols, Math.floor(countFeatures(maxFeatures, matrix.cols))));
  const rules = { kind: "shares", maxDepth, minSamplesLeaf, featuresPerNode, leastEntries: minSamplesLeaf } as const;

  const training = { matrix, categories: encoding.categories, labels };
  const { trees, gains } = await growForest({ training, rules, weights, draw, seed, fold: job.run.fold }, count, job);
  const forest = joinTrees(
    trees,
    listOf(count, () => 1 / count),
    labels.classes.length,
    encoding.categories,
  );
  return { state: { encoding, forest, importances: sharesOf(gains) } };
}

function countFeatures(maxFeatures: DecisionTreeOptions["maxFeatures"], cols: number): number {
  if (typeof maxFeatures === "string") return FEATURE_COUNTS[maxFeatures](cols);
  return maxFeatures < 1 ? maxFeatures * cols : maxFeatures;
}
