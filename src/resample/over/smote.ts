import { sum } from "../../data/arrays.ts";
import type { MatrixInput, TableInput } from "../../data/input.ts";
import { defineSampler } from "../../step/sampler.ts";
import { growClasses } from "../by-class.ts";
import { checkMeasurable } from "../points.ts";
import { targetCounts } from "../strategy.ts";
import { betweenRows, interpolateEvenly, SMOTE_OPTIONS, type SmoteOptions } from "./interpolate.ts";

/**
 * Adds rows that lie between a rare row and one of its `k` nearest rows of the same class (Chawla, Bowyer, Hall and
 * Kegelmeyer 2002). In a table, a new row has its source's categories, flags and missing cells.
 *
 * @example
 * const { X: grown, y: labels, origin } = await smote({ k: 5, seed: 1 }).resample(X, y);
 */
export const smote = defineSampler<SmoteOptions, MatrixInput | TableInput>({
  name: "smote",
  options: SMOTE_OPTIONS,
  plan(call) {
    checkMeasurable(call);
    const targets = targetCounts(call, "over");
    call.expectOutputRows?.(sum(targets));
    return growClasses(
      call,
      betweenRows(call, (change) => interpolateEvenly(call, change)),
      targets,
    );
  },
});
