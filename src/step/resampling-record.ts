// Records how a sampler's output derives from the real data, so that a classifier fitted on it can undo the prior shift.
import type { Labels } from "../data/labels.ts";
import { followOrigin } from "./rows/origin.ts";
import { type Origin, OriginKind } from "./rows/plan.ts";
import type { Spec } from "./spec.ts";

export interface ResamplingRecord {
  /** In terms of the real data, through any number of samplers. */
  readonly origin: Origin;
  /** The arrays that the first sampler got. */
  readonly realLabels: Labels;
  readonly realWeights: ArrayLike<number> | undefined;
  /** Whether the remaining real rows of each class are all of them, or a uniform sample. */
  readonly isRepresentative: boolean;
}

/** One call of `resample`. It holds references only, so that a call whose output is never fitted pays nothing. */
interface SamplerRun {
  readonly spec: Spec;
  readonly inputLabels: Labels;
  readonly inputWeights: ArrayLike<number> | undefined;
  readonly origin: Origin;
}

/** Samplers that remove rows only at random, and those that usually precede them in a chain and remove none. */
const UNIFORM_SAMPLERS = ["smote", "randomOverSampler", "randomUnderSampler", "equalize", "smoteUnderSampler"];

/** By the output's labels, which stay the same array when its features are transformed. */
const runs = new WeakMap<object, SamplerRun>();

export function recordResampling(outputLabels: Labels, run: SamplerRun): void {
  runs.set(outputLabels, run);
}

/** Undefined unless a sampler changed the rows, returned `y`, and its labels are still those that it returned. */
export function findResampling(y: Labels): ResamplingRecord | undefined {
  const run = runs.get(y);
  // The output of makeImbalance is a new data set, whose class priors are the intended ones.
  if (!run || run.spec.name === "makeImbalance") return undefined;
  const { spec, inputLabels, inputWeights, origin } = run;
  const isIntact =
    origin.source.length === y.length &&
    origin.source.every((source, row) => source < 0 || inputLabels[source] === y[row]);
  if (!isIntact) return undefined;

  const earlier = findResampling(inputLabels);
  const keepsAllRows = origin.kind[inputLabels.length - 1] === OriginKind.original;
  if (keepsAllRows && y.length === inputLabels.length) return earlier;
  const isRepresentative = (keepsAllRows || removesUniformly(spec)) && (earlier?.isRepresentative ?? true);
  return earlier
    ? { ...earlier, origin: followOrigin(earlier.origin, origin), isRepresentative }
    : { origin, realLabels: inputLabels, realWeights: inputWeights, isRepresentative };
}

function removesUniformly({ name, options }: Spec): boolean {
  return name === "chain" ? (options.steps as Spec[]).every(removesUniformly) : UNIFORM_SAMPLERS.includes(name);
}
