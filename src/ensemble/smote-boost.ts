import { defineLeaningClassifier } from "../classify/leaning.ts";
import { type Input, readInput } from "../data/input.ts";
import { encodeLabels } from "../data/labels.ts";
import type { Matrix } from "../data/matrix.ts";
import { smote } from "../resample/over/smote.ts";
import { samplingOptions, type Strategy } from "../resample/strategy.ts";
import * as option from "../step/option.ts";
import { featuresOf, learnFeatures } from "../trees/features.ts";
import { withGrower } from "../trees/grower.ts";
import {
  ADA_BOOST_OPTIONS,
  type AdaBoostOptions,
  boost,
  boostedScores,
  matchClassWeights,
  type WeakLearner,
} from "./ada-boost.ts";
import { sharesOf, type TreeModel } from "./tree-model.ts";

export interface SmoteBoostOptions extends AdaBoostOptions {
  /** The rows to add in each round. Default `{ percent: 200 }`: two for each row outside the largest class. */
  readonly strategy: Strategy;
  /** SMOTE's neighbours. Default 5. */
  readonly k: number;
}

/**
 * AdaBoost in which each tree also sees new rows from SMOTE, which weigh what their sources do (Chawla et al. 2003).
 *
 * @example const model = await smoteBoost({ maxDepth: 2 }).fit(X, y);
 */
export const smoteBoost = defineLeaningClassifier<SmoteBoostOptions, Input, TreeModel>({
  name: "smoteBoost",
  options: {
    ...ADA_BOOST_OPTIONS,
    strategy: { ...samplingOptions("over").strategy, fallback: { percent: 200 } },
    k: option.integer(5),
  },
  traits: () => ({ leans: true }),
  scores: boostedScores,

  async fit(call) {
    const { X, y, options, job } = call;
    const { strategy, k, seed, maxDepth } = options;
    const { encoding, matrix } = await learnFeatures(X, job);
    const { categories } = encoding;
    const quiet = job.quiet();
    // SMOTE knows what to do with a table's categories and missing cells. Texts alone it can only blend as numbers.
    const blendsTable = encoding.table?.features.some(({ kind }) => kind !== "text") ?? false;
    const source = blendsTable ? readInput(X) : matrix;
    const gains = new Float64Array(matrix.cols);

    const learn: WeakLearner = async (sampleWeight, round) => {
      const run = { ...quiet.control, sampleWeight, fold: `${job.run.fold ?? ""}r${round}` };
      const grown = await smote({ strategy, k, seed }).resample(source, y, run);
      job.adopt(grown.notes);
      const rows = blendsTable ? await featuresOf(grown.X, encoding, quiet) : (grown.X as Matrix);
      const training = { matrix: rows, categories, labels: encodeLabels(grown.y) };
      matchClassWeights(grown.sampleWeight!, training.labels.codes, sampleWeight, call.labels, round);
      return withGrower(training, { kind: "winner", maxDepth }, quiet, async (grower) => {
        const tree = await grower.growClasses((weights) => weights.set(grown.sampleWeight!), job.random(seed, round));
        for (const [col, gain] of grower.gains().entries()) gains[col] += gain;
        // The original rows come first.
        return { tree, predicted: grower.outcomes.view().slice(0, y.length) };
      });
    };
    return { state: { encoding, forest: await boost(call, encoding, learn, true), importances: sharesOf(gains) } };
  },
});
