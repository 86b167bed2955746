import { sum } from "../data/arrays.ts";
import { isRecord } from "../data/errors.ts";
import { type Classes, valuesByClass } from "../data/labels.ts";
import { weightByCode } from "../data/weights.ts";
import * as option from "../step/option.ts";

/** "balanced" gives every class the same total weight. Classes that an object leaves out weigh 1. */
export type ClassWeight = "balanced" | Readonly<Record<string, number>> | null;

export const classWeightOption: option.Option<ClassWeight> = {
  fallback: null,
  expected: '"balanced", null, or an object that gives labels weights above 0',
  accepts: (value) =>
    value === null ||
    value === "balanced" ||
    (isRecord(value) && Object.values(value).every(option.positive(1).accepts)),
  choices: ["balanced"],
};

/** Each row's sample weight times its class's weight. */
export function rowWeights(
  classWeight: ClassWeight,
  { classes, codes }: Classes,
  sampleWeight: Float64Array | undefined,
): Float64Array {
  const totals = weightByCode(codes, classes.length, sampleWeight);
  const present = totals.filter((total) => total > 0).length;
  const grandTotal = sum(totals);
  const factors =
    classWeight === "balanced"
      ? totals.map((total) => (total > 0 ? grandTotal / (present * total) : 0))
      : Float64Array.from(valuesByClass(classWeight ?? {}, classes, "classWeight"), (weight) => weight ?? 1);
  const weights = new Float64Array(codes.length);
  for (let row = 0; row < codes.length; row++)
    weights[row] = factors[codes[row]] * (sampleWeight ? sampleWeight[row] : 1);
  return weights;
}
