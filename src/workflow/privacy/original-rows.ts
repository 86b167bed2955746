// An augmenter runs before the vectoriser and repeats a row's tokens, so vocabularies must be learned from its input.
import type { Input } from "../../data/input.ts";
import type { Labels } from "../../data/labels.ts";
import type { Run } from "../../step/job.ts";
import type { Sampler } from "../../step/sampler.ts";
import type { Transformer } from "../../step/transformer.ts";

/** A model from `train` stores a word, an n-gram or a category only if this many original rows have it. */
export const MIN_ROW_COUNT = 2;

export interface FitArguments {
  readonly X: Input;
  readonly y: Labels | undefined;
  readonly run: Run | undefined;
}

const inputsByOutput = new WeakMap<object, FitArguments>();

/** Returns the sampler's input if `rows.X` is an output of `recordOriginalRows`, and otherwise `rows`. */
export function getOriginalRows(rows: FitArguments): FitArguments {
  return inputsByOutput.get(rows.X) ?? rows;
}

/** Wraps `sampler` so that the next stage can call `getOriginalRows`. */
export function recordOriginalRows({ sampler }: { readonly sampler: Sampler }): Sampler {
  return {
    ...sampler,
    spec: { name: "recordOriginalRows", options: { sampler: sampler.spec } },
    async resample(X, y, run) {
      const resampled = await sampler.resample(X, y, run);
      inputsByOutput.set(resampled.X, { X, y, run });
      return resampled;
    },
  };
}

/** Fits `transformer` to the original rows, and transforms all rows. A model stores only the inner step. */
export function fitOnOriginalRows({ transformer }: { readonly transformer: Transformer }): Transformer {
  const fit: Transformer["fit"] = (X, y, run) => {
    const original = getOriginalRows({ X, y, run });
    return transformer.fit(original.X, original.y, original.run);
  };
  return {
    kind: "transformer",
    spec: { name: "fitOnOriginalRows", options: { transformer: transformer.spec } },
    fit,
    async fitTransform(X, y, run) {
      const fitted = await fit(X, y, run);
      return { fitted, X: await fitted.transform(X, run) };
    },
  };
}
