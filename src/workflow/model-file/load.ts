import { RarefitError, show } from "../../data/errors.ts";
import type { Input } from "../../data/input.ts";
import type { Label } from "../../data/labels.ts";
import { areRates } from "../../estimate/rates.ts";
import type { Model } from "../../step/classifier.ts";
import * as option from "../../step/option.ts";
import { readOptions, type Schema } from "../../step/read-options.ts";
import { isSpec, type Restorer, restorerOf } from "../../step/restore.ts";
import { BUILT_IN, ENTRY_POINTS } from "./built-in.ts";
import { checkParts, checkState } from "./check.ts";
import { type Contents, damaged, unpack } from "./container.ts";
import { guarded } from "./guard.ts";
import { kindOf } from "./parts.ts";
import type { Extras } from "./save.ts";
import { checkTraining } from "./training.ts";
import { decodeValue, type Restore } from "./values.ts";

export interface LoadModelOptions {
  /** The factories of the neural, English, pretrained and your own steps that the model has, such as `[biLstm]`. */
  readonly steps: readonly ((...options: never[]) => unknown)[];
}

export type LoadedModel<In extends Input = Input, L extends Label = Label> = Model<In, L> & Extras;

const OPTIONS: Schema<LoadModelOptions> = {
  steps: option.custom(
    [],
    "an array of factories, such as [biLstm] and not [biLstm()]",
    (value) => Array.isArray(value) && value.every((step) => typeof step === "function"),
  ),
};

/**
 * Makes a model again from the bytes of a model file. It runs no code from the file, and downloads nothing.
 * For a file of `perLabel`, ask for `loadModel<PerLabelModel>`.
 *
 * @example const model = await loadModel(await readFile("router.rarefit"), { steps: [biLstm] });
 */
export async function loadModel<Loaded = LoadedModel>(
  bytes: Uint8Array | ArrayBuffer,
  options?: Partial<LoadModelOptions>,
): Promise<Loaded> {
  const { steps } = readOptions("loadModel", OPTIONS, options);
  if (ArrayBuffer.isView(bytes))
    return restoreModel(unpack(new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength)), steps) as Loaded;
  if (bytes instanceof ArrayBuffer) return restoreModel(unpack(new Uint8Array(bytes)), steps) as Loaded;
  throw new RarefitError(
    "INVALID_INPUT",
    `loadModel needs a file's bytes, as a Uint8Array or an ArrayBuffer, but got ${show(bytes)}. Read the file first, without an encoding.`,
  );
}

/** The names of the fitted steps in a file. */
export function stepsIn({ header: { steps } }: Contents): string[] {
  return Array.isArray(steps) ? steps.filter((name) => typeof name === "string") : [];
}

export function restoreModel(contents: Contents, steps: readonly unknown[]): LoadedModel {
  const given = steps.flatMap((step) => restorerOf(step) ?? []);
  const restorers = new Map([...BUILT_IN, ...given].map((restorer) => [restorer.name, restorer]));
  const missing = stepsIn(contents).filter((name) => !restorers.has(name));
  if (missing.length > 0) throw missingSteps(missing);

  const restore: Restore = (kind, parts) => {
    const restorer = isSpec(parts.spec) ? restorers.get(parts.spec.name) : undefined;
    if (restorer?.kind !== kind) throw damaged(`it holds a ${kind} that it does not list`);
    return restoreStep(restorer, parts, BUILT_IN.includes(restorer) || ENTRY_POINTS.has(restorer.name));
  };
  const [model, training, facts, rates] = ["model", "training", "facts", "rates"].map((key) =>
    decodeValue(contents.header[key], contents, restore),
  );
  if (!kindOf(model)?.endsWith("classifier")) throw damaged("it holds no model");
  if (rates !== undefined && !areRates(rates, (model as Model).classes?.length))
    throw damaged("its rates are not valid");
  return Object.freeze({
    ...guarded(model as Model),
    training: checkTraining(training),
    facts,
    ...(rates && { rates }),
  });
}

function restoreStep({ name, kind, restore }: Restorer, parts: Record<string, unknown>, isOurs: boolean): object {
  try {
    checkParts(parts, kind);
    if (isOurs) checkState(parts.state, Array.isArray(parts.classes) ? parts.classes.length : 0);
    return restore(parts as never);
  } catch (cause) {
    throw damaged(`its ${name} is not valid (${(cause as Error).message.replace(/\.$/, "")})`, cause);
  }
}

function missingSteps(names: readonly string[]): RarefitError {
  const sources = names.map((name) =>
    ENTRY_POINTS.has(name)
      ? `${name} comes from "rarefit/${ENTRY_POINTS.get(name)}".`
      : `${show(name)} was defined by whoever trained the model, or is from a newer rarefit.`,
  );
  const list = names.map((name) => name.replace(/[^\w$]/g, "")).join(", ");
  return new RarefitError(
    "MISSING_STEP",
    `The model has steps that are not built in: load it with loadModel(bytes, { steps: [${list}] }). ${sources.join(" ")}`,
  );
}
