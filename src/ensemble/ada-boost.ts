// AdaBoost for any number of classes (SAMME; Zhu, Zou, Rosset and Hastie 2009), plain and with a sampler in each round.
import { rowWeights } from "../classify/class-weight.ts";
import { defineLeaningClassifier } from "../classify/leaning.ts";
import { sum } from "../data/arrays.ts";
import type { Input } from "../data/input.ts";
import type { Classes } from "../data/labels.ts";
import { weightByCode } from "../data/weights.ts";
import { type Scores, softmaxRows } from "../step/calibration.ts";
import type { FitCall, ScoreCall, Trained } from "../step/classifier.ts";
import * as option from "../step/option.ts";
import type { Schema } from "../step/read-options.ts";
import { type Encoding, learnFeatures } from "../trees/features.ts";
import { joinTrees, type Tree } from "../trees/forest.ts";
import { withGrower } from "../trees/grower.ts";
import { portableMath } from "../wasm/math.ts";
import { BALANCING_OPTIONS, type BalancingOptions, balancedDraw, type Draw, drawRows } from "./draws.ts";
import {
  estimatorsOption,
  hasSmallClass,
  sharesOf,
  type TreeModel,
  votesFor,
  WEIGHTED_OPTIONS,
  type WeightedOptions,
} from "./tree-model.ts";

export interface AdaBoostOptions extends WeightedOptions {
  /** The most rounds. Default 50. */
  readonly nEstimators: number;
  /** Default 1. */
  readonly learningRate: number;
  /** Default 1: each tree is one split. */
  readonly maxDepth: number;
}

export interface RusBoostOptions extends AdaBoostOptions, BalancingOptions {}

/** Grows a round's tree on weighted rows, and says which class it gives each of them. */
export type WeakLearner = (
  weights: Float64Array,
  round: number,
) => Promise<{ tree: Tree; predicted: ArrayLike<number> }>;

export const ADA_BOOST_OPTIONS: Schema<AdaBoostOptions> = {
  nEstimators: estimatorsOption(50),
  learningRate: option.positive(1),
  maxDepth: option.integer(1),
  ...WEIGHTED_OPTIONS,
};

/** Stands in for an error of 0, whose vote would be infinite. */
const LEAST_ERROR = 1e-10;
/** A row's weight grows by at most e to this in a round, which keeps it finite at any learning rate. */
const LARGEST_VOTE = 50;

/**
 * Small trees in turn, each weighted towards the rows that those before it got wrong.
 *
 * @example const model = await adaBoost({ nEstimators: 200 }).fit(X, y);
 */
export const adaBoost = defineLeaningClassifier<AdaBoostOptions, Input, TreeModel>({
  name: "adaBoost",
  options: ADA_BOOST_OPTIONS,
  traits: ({ classWeight }) => ({ leans: classWeight !== null }),
  overfits: hasSmallClass,
  fit: (call) => boostOnBins(call),
  scores: boostedScores,
});

/**
 * AdaBoost in which each tree sees a new, balanced under-sample (Seiffert et al. 2010).
 *
 * @example const model = await rusBoost({ learningRate: 0.1 }).fit(X, y);
 */
export const rusBoost = defineLeaningClassifier<RusBoostOptions, Input, TreeModel>({
  name: "rusBoost",
  options: { ...ADA_BOOST_OPTIONS, ...BALANCING_OPTIONS },
  traits: () => ({ leans: true }),
  fit: (call) => boostOnBins(call, balancedDraw("rusBoost", call)),
  scores: boostedScores,
});

/** Without `draw`, each tree sees all rows. */
async function boostOnBins(call: FitCall<AdaBoostOptions, Input>, draw?: Draw): Promise<Trained<TreeModel>> {
  const { X, labels, options, job } = call;
  const { encoding, matrix } = await learnFeatures(X, job);
  const training = { matrix, categories: encoding.categories, labels };
  return withGrower(training, { kind: "winner", maxDepth: options.maxDepth }, job, async (grower) => {
    const learn: WeakLearner = async (weights, round) => {
      const random = job.random(options.seed, "rows", round);
      const tree = await grower.growClasses((drawn) => {
        if (!draw) return drawn.set(weights);
        drawRows(drawn, draw, weights, random);
        return matchClassWeights(drawn, labels.codes, weights, labels, round);
      }, random);
      return { tree, predicted: grower.outcomes.view() };
    };
    const forest = await boost(call, encoding, learn, draw !== undefined);
    return { state: { encoding, forest, importances: sharesOf(grower.gains()) } };
  });
}

/**
 * Makes each class weigh as much in a round's sample as among all rows. In the first round it is the rows that adapt, and
 * so take on the sample's lean. If the two disagreed, trees would soon be no better than chance on all rows.
 */
export function matchClassWeights(
  sample: Float64Array,
  sampleCodes: Int32Array,
  weights: Float64Array,
  { classes, codes }: Classes,
  round: number,
): void {
  const [inSample, inAll] = [
    weightByCode(sampleCodes, classes.length, sample),
    weightByCode(codes, classes.length, weights),
  ];
  const [scaled, scaledCodes, from, to] =
    round === 0 ? [weights, codes, inAll, inSample] : [sample, sampleCodes, inSample, inAll];
  const factors = to.map((total, code) => total / (from[code] || 1));
  for (let row = 0; row < scaledCodes.length; row++) scaled[row] *= factors[scaledCodes[row]];
}

/** A tree no better than chance ends the boosting, unless the learner `isRandom` and may do better next time. */
export async function boost(
  { labels, weights: sampleWeight, options, job }: FitCall<AdaBoostOptions, Input>,
  { categories }: Encoding,
  learn: WeakLearner,
  isRandom: boolean,
): Promise<TreeModel["forest"]> {
  const { exp, log } = portableMath();
  const { codes, classes } = labels;
  const weights = rowWeights(options.classWeight, labels, sampleWeight);
  const trees: Tree[] = [];
  const votes: number[] = [];
  for (let round = 0; round < options.nEstimators; round++) {
    const { tree, predicted } = await learn(weights, round);
    const total = sum(weights);
    const error = weightOfErrors(weights, predicted, codes) / total;
    const vote = options.learningRate * log(((1 - error) * (classes.length - 1)) / Math.max(error, LEAST_ERROR));
    await job.checkpoint("boosting", round + 1, options.nEstimators);
    if (!(vote > LEAST_ERROR)) {
      if (isRandom) continue;
      break;
    }
    trees.push(tree);
    votes.push(vote);
    if (error === 0) break;
    reweigh(weights, predicted, codes, [1 / total, exp(Math.min(vote, LARGEST_VOTE)) / total]);
  }
  if (trees.length === 0)
    job.note(
      "NOTHING_LEARNED",
      "Boosting found no tree that beats chance, so all classes score alike. Raise maxDepth.",
    );
  return joinTrees(trees, votes, classes.length, categories);
}

function weightOfErrors(weights: Float64Array, predicted: ArrayLike<number>, codes: Int32Array): number {
  let wrong = 0;
  for (let row = 0; row < codes.length; row++) wrong += weights[row] * Number(predicted[row] !== codes[row]);
  return wrong;
}

/** `factors` are for the rows that were right and wrong. */
function reweigh(weights: Float64Array, predicted: ArrayLike<number>, codes: Int32Array, factors: number[]): void {
  for (let row = 0; row < codes.length; row++) weights[row] *= factors[Number(predicted[row] !== codes[row])];
}

/** The votes estimate log odds (Friedman, Hastie and Tibshirani 2000), so they are not divided by their sum. */
export async function boostedScores({ X, state, job }: ScoreCall<unknown, Input, TreeModel>): Promise<Scores> {
  const votes = await votesFor(X, state, job);
  softmaxRows(votes.data, votes.data, 1, new Float64Array(votes.cols));
  return votes;
}
