// Kept apart from the loader, so that the public types do not need transformers.js.
import * as option from "../step/option.ts";
import type { Schema } from "../step/read-options.ts";

const DTYPES = ["fp32", "fp16", "q8", "int8", "uint8", "q4", "q4f16", "bnb4"] as const;

export type Dtype = (typeof DTYPES)[number];

export interface ModelOptions {
  /** The hub name of an ONNX build, or the path of its folder, starting with "./" or "/". */
  readonly model: string;
  /** The precision of the weights. Default "fp32". "q8" is a quarter of the size, but its results vary with the batch. */
  readonly dtype: Dtype;
  /** The most texts that the model reads at once. */
  readonly batchSize: number;
}

/** The rules for the options that all steps with a model share, given a step's defaults. */
export function modelOptions(model: string, batchSize = 32, dtype: Dtype = "fp32"): Schema<ModelOptions> {
  return {
    model: option.custom(model, "a hub name or a folder", (value) => typeof value === "string" && value.trim() !== ""),
    dtype: option.oneOf<Dtype>(dtype, DTYPES),
    batchSize: option.integer(batchSize),
  };
}
