// Samplers that grow some classes and shrink others, by targets that are all set from the input's counts.
import { argMin, sum } from "../../data/arrays.ts";
import type { MatrixInput, TableInput } from "../../data/input.ts";
import * as option from "../../step/option.ts";
import type { Plan } from "../../step/rows/plan.ts";
import { defineSampler, type SamplerCall } from "../../step/sampler.ts";
import { growClasses, shrinkClasses } from "../by-class.ts";
import { betweenRows, interpolateEvenly, SMOTE_OPTIONS, type SmoteOptions } from "../over/interpolate.ts";
import { randomCopies } from "../over/random-over-sampler.ts";
import { checkMeasurable } from "../points.ts";
import { wholeRows } from "../strategy.ts";
import { randomRows } from "../under/random-under-sampler.ts";

type Growing = Omit<SmoteOptions, "strategy">;

export interface EqualizeOptions extends Growing {
  /** The rows that every class ends with: a number, or the "mean" (the default) or "median" of their sizes. */
  readonly size: number | "mean" | "median";
  /** Classes grow by "smote" (the default), or by "copies", which raw texts allow too. */
  readonly growth: "smote" | "copies";
}

export interface SmoteUnderSamplerOptions extends Growing {
  /** Each rare row seeds this many new ones, in percent. Default 100. */
  readonly overPercent: number;
  /** What the smallest class, before it grows, amounts to of each common one afterwards. Default 50. */
  readonly underPercent: number;
}

const { k, metric, seed } = SMOTE_OPTIONS;

/**
 * Brings every class to one size: smaller ones grow, and larger ones lose random rows.
 *
 * @example await equalize({ size: 100 }).resample(X, y); // 200, 25 and 25 rows become 100 each
 */
export const equalize = defineSampler<EqualizeOptions>({
  name: "equalize",
  options: {
    size: option.custom(
      "mean",
      '"mean", "median" or a whole number from 1',
      (value) => value === "mean" || value === "median" || option.integer(1).accepts(value),
    ),
    growth: option.oneOf("smote", ["smote", "copies"]),
    k,
    metric,
    seed,
  },
  plan(call) {
    const { size, growth } = call.options;
    const counts = call.labels.counts.toSorted();
    const median = (counts[(counts.length - 1) >> 1] + counts[counts.length >> 1]) / 2;
    const target = size === "mean" ? sum(counts) / counts.length : size === "median" ? median : size;
    return resize(call, () => target, growth);
  },
});

/**
 * SMOTE with random under-sampling, in the percentages of Chawla, Bowyer, Hall and Kegelmeyer (2002). Classes below the mean
 * size are the rare ones. The defaults leave two classes level, at twice the smaller.
 *
 * @example await smoteUnderSampler({ overPercent: 200, underPercent: 25 }).resample(X, y); // 50, 900 to 150, 200
 */
export const smoteUnderSampler = defineSampler<SmoteUnderSamplerOptions, MatrixInput | TableInput>({
  name: "smoteUnderSampler",
  options: { overPercent: option.nonNegative(100), underPercent: option.positive(50), k, metric, seed },
  plan(call) {
    const { overPercent, underPercent } = call.options;
    const { codes, counts } = call.labels;
    const common = (counts[argMin(counts)] * 100) / underPercent;
    const target = (count: number) =>
      count < codes.length / counts.length ? count * (1 + overPercent / 100) : Math.min(count, common);
    return resize(call, target, "smote");
  },
});

async function resize(
  given: SamplerCall<Growing>,
  targetOf: (count: number) => number,
  growth: EqualizeOptions["growth"],
): Promise<Plan> {
  const call = { ...given, options: { ...given.options, strategy: "auto" as const } };
  const targets = Array.from(call.labels.counts, (count) => Math.max(1, wholeRows(targetOf(count))));
  call.checkOutputRows(sum(targets));
  if (growth === "smote") checkMeasurable(call);
  const grow = growth === "smote" ? betweenRows(call, (change) => interpolateEvenly(call, change)) : randomCopies;
  return { ...(await shrinkClasses(call, randomRows, targets)), ...(await growClasses(call, grow, targets)) };
}
