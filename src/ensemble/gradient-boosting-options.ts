import * as option from "../step/option.ts";
import type { Schema } from "../step/read-options.ts";
import { estimatorsOption, portionOption, WEIGHTED_OPTIONS, type WeightedOptions } from "./tree-model.ts";

export interface GradientBoostingOptions extends WeightedOptions {
  /** The most rounds. Each grows one tree for two classes, and otherwise one for each class. Default 100. */
  readonly nEstimators: number;
  /** Default 0.1. */
  readonly learningRate: number;
  /** Default 6. */
  readonly maxDepth: number;
  /** "newton" (the default) splits by gradient and curvature, as XGBoost does; "gradient" by the first alone, as Friedman did. */
  readonly method: "newton" | "gradient";
  /** The L2 penalty on leaf values. Default 1. */
  readonly lambda: number;
  /** The least gain of a split. Default 0. */
  readonly gamma: number;
  /** The least curvature in a leaf, or with "gradient" the least weight. Default 1. */
  readonly minChildWeight: number;
  /** The largest leaf value, before the learning rate. Default: no limit. */
  readonly maxDeltaStep?: number;
  /** For two classes: multiplies the weight of 1 or true, and with other labels of the rarer class. Default 1. */
  readonly scalePosWeight: number;
  /** The share of rows that each round draws. Default 1. */
  readonly subsample: number;
  /** The share of columns that each tree draws, and of those that each split draws. Default 1. */
  readonly colsampleBytree: number;
  readonly colsampleBynode: number;
  /** Hold rows out, stop when their loss no longer falls, and keep the best round. Default false. */
  readonly earlyStopping: boolean;
  /** The share of rows to hold out. Default 0.1. */
  readonly validationFraction: number;
  /** How many rounds without a lower loss end the training. Default 20. */
  readonly patience: number;
}

export const GRADIENT_BOOSTING_OPTIONS: Schema<GradientBoostingOptions> = {
  nEstimators: estimatorsOption(100),
  learningRate: option.positive(0.1),
  maxDepth: option.integer(6),
  method: option.oneOf("newton", ["newton", "gradient"]),
  lambda: option.nonNegative(1),
  gamma: option.nonNegative(0),
  minChildWeight: option.nonNegative(1),
  maxDeltaStep: option.positive(undefined),
  scalePosWeight: option.positive(1),
  subsample: portionOption(1),
  colsampleBytree: portionOption(1),
  colsampleBynode: portionOption(1),
  earlyStopping: option.flag(false),
  validationFraction: option.properShare(0.1),
  patience: option.integer(20),
  ...WEIGHTED_OPTIONS,
};
