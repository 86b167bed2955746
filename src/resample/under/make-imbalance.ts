import { argMax, argMin } from "../../data/arrays.ts";
import { counted, RarefitError, show } from "../../data/errors.ts";
import type { Input } from "../../data/input.ts";
import { type Label, type Labels, valuesByClass } from "../../data/labels.ts";
import type { Run } from "../../step/job.ts";
import * as option from "../../step/option.ts";
import { defineSampler, type Resampled, type SamplerCall } from "../../step/sampler.ts";
import { shrinkClasses } from "../by-class.ts";
import { samplingOptions, targetCounts, wholeRows } from "../strategy.ts";
import { randomRows } from "./random-under-sampler.ts";

export interface ImbalanceOptions {
  /** A ratio, which is rare : largest afterwards, or `{ counts }` by label. Default 0.1. */
  readonly strategy: number | { readonly counts: Readonly<Record<string, number>> };
  /** The class that a ratio makes rare. By default the smallest, and of equals the last. */
  readonly positive?: Label;
  /** Default 0. */
  readonly seed: number;
}

const { strategy, seed } = samplingOptions("under");

const sampler = defineSampler<ImbalanceOptions>({
  name: "makeImbalance",
  options: {
    strategy: option.custom(
      0.1,
      "a ratio above 0 and up to 1, or { counts } of whole numbers from 1 by label",
      (value) => strategy.accepts(value) && (typeof value === "number" || Object.hasOwn(Object(value), "counts")),
    ),
    positive: option.label(),
    seed,
  },
  plan: (call) => shrinkClasses(call, randomRows, targetsOf(call)),
});

/**
 * Makes a class rare by dropping random rows, for experiments.
 *
 * @example const { X: skewed, y: labels } = await makeImbalance(X, y, { strategy: 0.05, positive: "spam" });
 */
export async function makeImbalance<X extends Input, Y extends Labels>(
  X: X,
  y: Y,
  options?: Partial<ImbalanceOptions>,
  run?: Run,
): Promise<Resampled<X, Y>> {
  return sampler(options).resample(X, y, run);
}

function targetsOf(call: SamplerCall<ImbalanceOptions>): number[] {
  const { name, labels, options } = call;
  const { classes, counts } = labels;
  if (typeof options.strategy !== "number") return targetCounts(call, "under");
  const rare =
    options.positive === undefined
      ? counts.lastIndexOf(counts[argMin(counts)])
      : valuesByClass({ [String(options.positive)]: 1 }, classes, `${name}: positive`).indexOf(1);
  const others = counts.with(rare, 0);
  const target = Math.max(1, wholeRows(options.strategy * others[argMax(others)]));
  if (target <= counts[rare]) return Array.from(counts).with(rare, target);
  throw new RarefitError(
    "TOO_FEW_ROWS",
    `${name}: a ratio of ${options.strategy} needs ${counted(target, "row")} of class ${show(classes[rare])}, which has ${counts[rare]}. Lower the ratio.`,
  );
}
