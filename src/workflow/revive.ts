// Makes a step again from its spec, so that only data need go to another thread or machine.
import * as augmenters from "../augment/index.ts";
import { isRecord, RarefitError } from "../data/errors.ts";
import { chain } from "../resample/combine/chain.ts";
import { holdsSpecs, isSpec, restorerOf } from "../step/restore.ts";
import { haveSameFactory, type Spec } from "../step/spec.ts";
import { pipeline } from "../validate/pipeline.ts";
import { majority } from "./majority.ts";
import { FACTORIES } from "./model-file/built-in.ts";
import { AUGMENTER_FAMILIES, camelCase, METHOD_NAMES } from "./names.ts";
import { fitOnOriginalRows, recordOriginalRows } from "./privacy/original-rows.ts";
import { samplerNamed } from "./steps.ts";

export interface Step {
  readonly spec: Spec;
}

/** It takes all options in one object. */
export type Factory = (options: never) => Step;

type Options = Readonly<Record<string, unknown>>;

const call = (factory: unknown, ...given: readonly unknown[]) => (factory as (...given: unknown[]) => Step)(...given);
const listed = (steps: unknown) => steps as readonly Step[];

/** All that need no large package. */
export function lightFactories(): Map<string, Factory> {
  const { augment, inSequence, oneOf, sometimes } = augmenters;
  const plainAugmenters = [...AUGMENTER_FAMILIES.rules, ...AUGMENTER_FAMILIES["your own words"]].map(camelCase);
  return new Map<string, Factory>([
    ...FACTORIES.map((factory): [string, Factory] => [restorerOf(factory)!.name, factory]),
    ...METHOD_NAMES.map((name): [string, Factory] => [
      camelCase(name),
      (options: Options) => samplerNamed(name, options),
    ]),
    ...Object.entries(augmenters).filter((entry): entry is never => plainAugmenters.includes(entry[0])),
    ["majority", majority],
    ["fitOnOriginalRows", fitOnOriginalRows],
    ["recordOriginalRows", recordOriginalRows],
    ["pipeline", ({ steps, ...options }: Options) => call(pipeline, ...listed(steps), options)],
    ["chain", ({ steps }: Options) => call(chain, ...listed(steps))],
    ["augment", ({ augmenter, ...options }: Options) => call(augment, augmenter, options)],
    ["inSequence", ({ augmenters: members }: Options) => call(inSequence, ...listed(members))],
    ["oneOf", ({ augmenters: members, ...options }: Options) => call(oneOf, ...listed(members), options)],
    ["sometimes", ({ augmenters: members, ...options }: Options) => call(sometimes, ...listed(members), options)],
  ]);
}

/** Throws, naming the step or option, unless the spec is plain data that `factories` know. */
export function revive(spec: Spec, factories: ReadonlyMap<string, Factory>): Step {
  const factory = factories.get(spec.name);
  if (!factory) throw unsendable(`The step ${spec.name} is not one that workers have`);
  const options = Object.entries(spec.options).map(([name, value]) => {
    if (isSpec(value)) return [name, revive(value, factories)];
    if (holdsSpecs(value)) return [name, (value as Spec[]).map((inner) => revive(inner, factories))];
    if (holdsCode(value)) throw unsendable(`The option ${name} of ${spec.name} holds a function`);
    return [name, value];
  });
  return factory(Object.fromEntries(options) as never);
}

/** Throws unless `revive` would give this very step. Call it where the step was made. */
export function checkRevives(spec: Spec, factories: ReadonlyMap<string, Factory>): void {
  for (const inner of Object.values(spec.options).filter(holdsSpecs).flat()) checkRevives(inner as Spec, factories);
  if (!haveSameFactory(spec, revive(spec, factories).spec))
    throw unsendable(`The step ${spec.name} is your own, and not the one that workers have`);
}

function holdsCode(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(holdsCode);
  return isRecord(value) ? Object.values(value).some(holdsCode) : typeof value === "function";
}

function unsendable(problem: string): RarefitError {
  return new RarefitError("INVALID_OPTION", `${problem}. Jobs carry data and never code, so run this without a queue.`);
}
