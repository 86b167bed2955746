// A sampler leaves some large class unchanged, so that class shows how often a pattern occurs naturally.
import type { Classes } from "../data/labels.ts";

/** Over-sampling followed by cleaning can leave a class larger than the others, but not by more than this factor. */
const MAX_SIZE_RATIO = 3;

/** The other classes that are large enough to be a control for the class `code`. None if it is too large to be over-sampled. */
export function listControlClasses({ counts }: Classes, code: number): number[] {
  return [...counts.keys()].filter((other) => other !== code && MAX_SIZE_RATIO * counts[other] >= counts[code]);
}
