// How a factory makes a fitted value again from the plain parts that a model file holds.
import { isRecord } from "../data/errors.ts";
import { readOptions } from "./read-options.ts";
import type { Definition, Spec } from "./spec.ts";

export interface Restorer {
  readonly name: string;
  readonly kind: "classifier" | "transformer" | "multi-label classifier";
  readonly restore: (parts: never) => object;
}

/** From the global registry, since a user's step may come from another copy of the library. */
const RESTORER = Symbol.for("rarefit.restorer");

export function restorable<Factory extends object>(factory: Factory, restorer: Restorer): Factory {
  return Object.defineProperty(factory, RESTORER, { value: restorer });
}

export function restorerOf(factory: unknown): Restorer | undefined {
  return typeof factory === "function" ? (factory as { [RESTORER]?: Restorer })[RESTORER] : undefined;
}

export function isSpec(value: unknown): value is Spec {
  return (
    isRecord(value) && typeof value.name === "string" && isRecord(value.options) && Object.keys(value).length === 2
  );
}

export const holdsSpecs = (value: unknown): boolean => isSpec(Array.isArray(value) ? value[0] : value);

/** Checks stored options like a user's. One that is newer than the file gets its default, and steps stay specs. */
export function restoreOptions<Options>({ name, options: schema }: Definition<Options>, { options }: Spec): Options {
  const entries = Object.entries(options).filter(([key]) => Object.hasOwn(schema, key));
  const plain = Object.fromEntries(entries.filter(([, value]) => !holdsSpecs(value)));
  const steps = Object.fromEntries(entries.filter(([, value]) => holdsSpecs(value)));
  return Object.freeze({ ...readOptions(name, schema, plain), ...steps });
}
