import { isRecord, RarefitError } from "../data/errors.ts";
import * as option from "../step/option.ts";
import type { Schema } from "../step/read-options.ts";
import { type ModelOptions, modelOptions } from "./options.ts";

export interface ZeroShotOptions extends ModelOptions {
  /** For each label, a sentence that is true of its texts: `{ fraud: "This text is about a stolen card." }`. */
  readonly descriptions: Readonly<Record<string, string>>;
  /** Longer texts are cut. Default 256, or what the model can read beside a description if that is less. */
  readonly maxTokens: number;
}

export const ZERO_SHOT_OPTIONS: Schema<ZeroShotOptions> = {
  ...modelOptions("MoritzLaurer/deberta-v3-xsmall-zeroshot-v1.1-all-33"),
  descriptions: option.custom(
    {},
    "an object with a sentence for each label",
    (value) => isRecord(value) && Object.values(value).every((text) => typeof text === "string" && text.trim() !== ""),
  ),
  maxTokens: option.integer(256),
};

export function checkDescriptions(step: string, { descriptions }: ZeroShotOptions): void {
  if (Object.keys(descriptions).length >= 2) return;
  throw new RarefitError(
    "INVALID_OPTION",
    `${step} needs descriptions of at least two classes, such as { descriptions: { spam: "This is an advertisement.", ham: "This is a personal message." } }.`,
  );
}
