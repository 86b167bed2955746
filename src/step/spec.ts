import { isRecord } from "../data/errors.ts";
import { readOptions, type Schema } from "./read-options.ts";

/** What a step is, as plain data: its factory's name, and its options with the defaults filled in. */
export interface Spec {
  readonly name: string;
  readonly options: Readonly<Record<string, unknown>>;
}

/** What every `define...` function needs to know. */
export interface Definition<Options> {
  readonly name: string;
  readonly options: Schema<Options>;
  /** Throws if options that are each valid do not go together. */
  readonly check?: (options: Options) => void;
}

const schemas = new WeakMap<Spec, Readonly<Record<string, { readonly fallback: unknown }>>>();

/** Checks a step's options and freezes a copy of them, so that later changes to the originals cannot reach the step. */
export function specify<Options>(definition: Definition<Options>, given: unknown): { spec: Spec; options: Options } {
  const options = Object.freeze(readOptions(definition.name, definition.options, frozenCopy(given)));
  definition.check?.(options);
  const plain = Object.entries(options as object).map(([name, value]) => [name, withSpecsForSteps(value)]);
  const spec = Object.freeze({ name: definition.name, options: Object.freeze(Object.fromEntries(plain)) });
  schemas.set(spec, definition.options);
  return { spec, options };
}

/** The options that differ from their defaults. For a spec that was put together by hand, those are `usual`. */
export function chosenOptions(spec: Spec, usual: Spec["options"]): Spec["options"] {
  const schema = schemas.get(spec);
  const isChosen = ([name, value]: [string, unknown]) =>
    value !== (schema ? withSpecsForSteps(schema[name].fallback) : usual[name]);
  return Object.fromEntries(Object.entries(spec.options).filter(isChosen));
}

/** A user's step may bear the name of a built-in one. */
export function haveSameFactory(one: Spec, other: Spec): boolean {
  return schemas.get(one) === schemas.get(other);
}

function withSpecsForSteps(value: unknown): unknown {
  if (Array.isArray(value)) return hasSpec(value[0]) ? Object.freeze(value.map(withSpecsForSteps)) : value;
  return hasSpec(value) ? value.spec : value;
}

export function hasSpec(value: unknown): value is { spec: Spec } {
  return isRecord(value) && typeof value.kind === "string" && isRecord(value.spec);
}

function frozenCopy(value: unknown): unknown {
  if (typeof value !== "object") return value;
  if (Array.isArray(value)) {
    // A list that cannot change is shared, such as the 400,000 words of word vectors, whose index is cached by identity.
    const isConstant = Object.isFrozen(value) && value.every((item) => typeof item !== "object");
    return isConstant ? value : Object.freeze(value.map(frozenCopy));
  }
  if (value instanceof Map) return frozenCopy(Object.fromEntries(value));
  if (!isRecord(value) || hasSpec(value)) return value;
  return Object.freeze(Object.fromEntries(Object.entries(value).map(([name, item]) => [name, frozenCopy(item)])));
}
