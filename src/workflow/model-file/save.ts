import { RarefitError, show } from "../../data/errors.ts";
import type { Input } from "../../data/input.ts";
import type { Rates } from "../../estimate/rates.ts";
import type { PerLabelModel } from "../../multilabel/per-label-model.ts";
import { findReplacedField, type Model } from "../../step/classifier.ts";
import * as option from "../../step/option.ts";
import { readOptions, type Schema } from "../../step/read-options.ts";
import { pack } from "./container.ts";
import { kindOf } from "./parts.ts";
import { recordTraining, type TrainingRecord } from "./training.ts";
import { encodeValues } from "./values.ts";

export interface SaveModelOptions {
  /** The training rows. The file keeps their columns and a hash of each, so that `evaluate` can tell them from new ones. */
  readonly trainedOn?: Input;
  /** Plain data of your own, which comes back as `model.facts`. */
  readonly facts?: unknown;
}

/** What a file holds beside the model. */
export interface Extras {
  readonly training?: TrainingRecord;
  /** How the model errs on rows that it was not trained on, for estimates of class shares. */
  readonly rates?: Rates;
  readonly facts?: unknown;
}

const OPTIONS: Schema<SaveModelOptions> = {
  trainedOn: option.custom(undefined, "the training rows", (value) => typeof value === "object"),
  facts: option.custom<unknown>(undefined, "plain data", () => true),
};

/**
 * Turns a fitted model into the bytes of a model file. The same model gives the same bytes.
 *
 * @example await writeFile("router.rarefit", await saveModel(model, { trainedOn: train.X }));
 */
export async function saveModel(
  model: (Model<never> | PerLabelModel<never>) & Extras,
  options?: SaveModelOptions,
): Promise<Uint8Array<ArrayBuffer>> {
  if (!kindOf(model)?.endsWith("classifier")) {
    const hint = model instanceof Promise ? " Is an await missing?" : "";
    throw new RarefitError(
      "INVALID_INPUT",
      `saveModel needs a fitted model, as a classifier's fit() resolves to, but got ${show(model)}.${hint}`,
    );
  }
  const replacedField = findReplacedField(model as Model<never>);
  if (replacedField !== undefined) {
    throw new RarefitError(
      "INVALID_INPUT",
      `saveModel: this copy of a model has another ${replacedField}, so its file would predict differently. A copy may replace only decision, calibration and classes, such as { ...model, decision: { ...model.decision, threshold: 0.2 } }.`,
    );
  }
  const { trainedOn, facts = model.facts } = readOptions("saveModel", OPTIONS, options);
  const training = trainedOn ? recordTraining(trainedOn) : model.training;
  return pack(encodeValues({ model, training, facts, ...(model.rates && { rates: model.rates }) }));
}
