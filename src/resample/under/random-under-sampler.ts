import { shuffled } from "../../data/random.ts";
import { defineSampler } from "../../step/sampler.ts";
import { type ClassChange, shrinkClasses } from "../by-class.ts";
import { type SamplingOptions, samplingOptions } from "../strategy.ts";

/**
 * Keeps a random part of each large class. It takes any data, texts and NaN included.
 *
 * @example
 * const { X: fewer, y: labels, origin } = await randomUnderSampler().resample(X, y); // origin.source: the rows kept
 */
export const randomUnderSampler = defineSampler<SamplingOptions>({
  name: "randomUnderSampler",
  options: samplingOptions("under"),
  plan: (call) => shrinkClasses(call, randomRows),
});

export function randomRows({ rows, count, random }: ClassChange): Int32Array {
  return shuffled(rows, random("kept"), count);
}
