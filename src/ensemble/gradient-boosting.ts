import { rowWeights } from "../classify/class-weight.ts";
import { type LabelledRows, trainingAndHeldOut } from "../classify/held-out.ts";
import { defineLeaningClassifier } from "../classify/leaning.ts";
import { argMax, argMin, listOf } from "../data/arrays.ts";
import { RarefitError } from "../data/errors.ts";
import type { Input } from "../data/input.ts";
import type { Classes } from "../data/labels.ts";
import { weightByCode } from "../data/weights.ts";
import type { Job } from "../step/job.ts";
import { learnFeatures } from "../trees/features.ts";
import { joinTrees, type Tree } from "../trees/forest.ts";
import { type Grower, type GrowthRules, keyOf, withGrower } from "../trees/grower.ts";
import { portableMath } from "../wasm/math.ts";
import { marginScores, watchHeldOut } from "./early-stopping.ts";
import { GRADIENT_BOOSTING_OPTIONS, type GradientBoostingOptions } from "./gradient-boosting-options.ts";
import { hasSmallClass, sharesOf, type TreeModel, votesFor } from "./tree-model.ts";

export interface BoostedModel extends TreeModel {
  /** Each class's margin before any tree. */
  readonly intercepts: Float64Array;
  readonly rounds: number;
  /** With early stopping: the held-out rows' log loss after each round, also those that were not kept. */
  readonly heldOutLosses?: readonly number[];
}

/** Stands in for the weight of a class that has none. */
const LEAST_SHARE = 1e-12;

/**
 * Trees in turn, each a step down the log loss of those before it (Friedman 2001; Chen and Guestrin 2016). It is the first
 * model to try on a table.
 *
 * @example const model = await gradientBoosting({ nEstimators: 500, earlyStopping: true }).fit(records, labels);
 */
export const gradientBoosting = defineLeaningClassifier<GradientBoostingOptions, Input, BoostedModel>({
  name: "gradientBoosting",
  options: GRADIENT_BOOSTING_OPTIONS,
  traits: ({ classWeight, scalePosWeight, earlyStopping, validationFraction }) => ({
    leans: classWeight !== null || scalePosWeight !== 1,
    holdsOut: earlyStopping ? validationFraction : undefined,
  }),
  overfits: hasSmallClass,

  async fit(call) {
    const { options, job } = call;
    const { training, heldOut } = trainingAndHeldOut(call);
    const { labels } = training;
    const { encoding, matrix } = await learnFeatures(training.X, job);
    const weights = weightsOf(training, options);
    const totals = weightByCode(labels.codes, labels.classes.length, weights);
    const intercepts = totals.map((total) => portableMath().log(Math.max(LEAST_SHARE, total / totals[argMax(totals)])));
    const watch = heldOut && (await watchHeldOut(heldOut, encoding, totals, intercepts, job));
    const join = (trees: readonly Tree[]) =>
      joinTrees(
        trees,
        listOf(trees.length, () => options.learningRate),
        intercepts.length,
        encoding.categories,
      );

    const rules = rulesOf(options, matrix.cols, weights[argMax(weights)] * curvatureScale(labels, options));
    return withGrower({ matrix, categories: encoding.categories, labels }, rules, job, async (grower) => {
      const growRound = booster(grower, labels, weights, intercepts, options, job);
      const rounds: Tree[][] = [];
      let best = { rounds: 0, gains: grower.gains() };
      while (rounds.length < Math.min(options.nEstimators, watch ? best.rounds + options.patience : Infinity)) {
        rounds.push(await growRound(rounds.length));
        if (await watch?.improves(join(rounds.at(-1)!))) best = { rounds: rounds.length, gains: grower.gains() };
        await job.checkpoint("boosting", rounds.length, options.nEstimators);
      }
      if (!watch) best = { rounds: rounds.length, gains: grower.gains() };
      const model = { encoding, forest: join(rounds.slice(0, best.rounds).flat()), importances: sharesOf(best.gains) };
      return { state: { ...model, intercepts, rounds: best.rounds, ...(watch && { heldOutLosses: watch.losses }) } };
    });
  },

  scores: async ({ X, state, job }) => marginScores(await votesFor(X, state, job), state.intercepts),
});

function weightsOf(
  { labels, weights: given }: LabelledRows,
  { classWeight, scalePosWeight }: GradientBoostingOptions,
): Float64Array {
  const weights = rowWeights(classWeight, labels, given);
  if (scalePosWeight === 1) return weights;
  const { classes, codes, counts } = labels;
  if (classes.length > 2) {
    const message = `gradientBoosting: scalePosWeight is for two classes, but there are ${classes.length}. Use classWeight.`;
    throw new RarefitError("INVALID_OPTION", message);
  }
  const positive = classes[1] === 1 || classes[1] === true ? 1 : 1 - argMin(counts.toReversed());
  return weights.map((weight, row) => (codes[row] === positive ? weight * scalePosWeight : weight));
}

/** Every class's tree steps at once, so each must step less far: XGBoost halves the step, and Friedman takes (K - 1) / K. */
function curvatureScale({ classes: { length } }: Classes, { method }: GradientBoostingOptions): number {
  if (length === 2) return 1;
  return method === "newton" ? 2 : length / (length - 1);
}

function rulesOf(options: GradientBoostingOptions, cols: number, heaviest: number): GrowthRules {
  const featuresPerTree = Math.max(1, Math.floor(options.colsampleBytree * cols));
  const featuresPerNode = Math.max(1, Math.floor(options.colsampleBynode * featuresPerTree));
  // A row's curvature is at most a quarter of its weight.
  const leastEntries = Math.floor(options.minChildWeight / (options.method === "newton" ? heaviest / 4 : heaviest));
  return {
    ...options,
    kind: options.method,
    featuresPerTree,
    featuresPerNode,
    leastEntries: Math.max(1, leastEntries),
  };
}

/** Returns a function that grows one round's trees, and moves the training rows' margins on. */
function booster(
  grower: Grower,
  labels: Classes,
  weights: Float64Array,
  intercepts: Float64Array,
  options: GradientBoostingOptions,
  job: Job,
): (round: number) => Promise<Tree[]> {
  const { wasm, heap } = grower.instance;
  const isBinary = intercepts.length === 2;
  const starts = isBinary ? [intercepts[1] - intercepts[0]] : [...intercepts];
  const stride = weights.length + (weights.length % 2);
  const [margins, probabilities] = [0, 1].map(() => heap.reserve(Float64Array, starts.length * stride));
  const rowWeightsAt = heap.copy(Float64Array, weights).pointer;
  for (const [place, start] of starts.entries()) margins.view().fill(start, place * stride, (place + 1) * stride);
  const [scale, highestBits] = [curvatureScale(labels, options), options.subsample * 0xffff_ffff];

  return async (round) => {
    if (isBinary) wasm.sigmoid(probabilities.pointer, margins.pointer);
    else wasm.softmax(probabilities.pointer, margins.pointer, starts.length, stride);
    const rowKey = keyOf(job.random(options.seed, "rows", round));
    const trees: Tree[] = [];
    for (const place of starts.keys()) {
      const [code, offset] = [isBinary ? 1 : place, place * stride * Float64Array.BYTES_PER_ELEMENT];
      wasm.logisticSums(probabilities.pointer + offset, rowWeightsAt, code, scale, rowKey, highestBits);
      trees.push(await grower.grow(code, job.random(options.seed, "columns", round, code)));
      wasm.addOutcomes(margins.pointer + offset, grower.outcomes.pointer, options.learningRate);
      await job.pause();
    }
    return trees;
  };
}
