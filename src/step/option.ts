// The rules that a step declares for its options. `readOptions` enforces them and words every failure.
import { isList } from "../data/arrays.ts";
import { isRecord, showAll } from "../data/errors.ts";
import { isLabel, type Label } from "../data/labels.ts";

export interface Option<T> {
  readonly fallback: T;
  /** Completes the sentence "k must be ...". */
  readonly expected: string;
  readonly accepts: (value: unknown) => boolean;
  /** Names to suggest after a misspelling. */
  readonly choices?: readonly string[];
}

export function custom<T>(fallback: T, expected: string, accepts: (value: unknown) => boolean): Option<T> {
  return { fallback, expected, accepts };
}

export function integerUpTo(fallback: number, max: number): Option<number> {
  const { expected, accepts } = integer(fallback);
  return custom(fallback, `${expected} to ${max}`, (value) => accepts(value) && (value as number) <= max);
}

export function integer<T extends number | undefined>(fallback: T, min = 1): Option<T | number> {
  return custom(
    fallback,
    `a whole number from ${min}`,
    (value) => Number.isSafeInteger(value) && (value as number) >= min,
  );
}

export function positive<T extends number | undefined>(fallback: T): Option<T | number> {
  return custom(fallback, "a finite number above 0", (value) => Number.isFinite(value) && (value as number) > 0);
}

export function nonNegative(fallback: number): Option<number> {
  return custom(fallback, "a finite number from 0", (value) => Number.isFinite(value) && (value as number) >= 0);
}

export function share(fallback: number): Option<number> {
  return custom(fallback, "a number from 0 to 1", (value) => typeof value === "number" && value >= 0 && value <= 1);
}

export function properShare(fallback: number): Option<number> {
  return custom(
    fallback,
    "a number above 0 and below 1",
    (value) => typeof value === "number" && value > 0 && value < 1,
  );
}

export function flag(fallback: boolean): Option<boolean> {
  return custom(fallback, "true or false", (value) => typeof value === "boolean");
}

export function oneOf<const T>(fallback: T, values: readonly T[]): Option<T> {
  const choices = values.filter((value) => typeof value === "string");
  return { ...custom(fallback, `one of ${showAll(values)}`, (value) => values.includes(value as T)), choices };
}

export function list<T>(): Option<T | undefined> {
  return custom(undefined, "an array or a typed array", isList);
}

export function callback<T>(): Option<T | undefined> {
  return custom(undefined, "a function", (value) => typeof value === "function");
}

export function step<T>(kind: "sampler" | "transformer" | "classifier", fallback: T): Option<T> {
  return custom(fallback, `a ${kind}`, (value) => isRecord(value) && value.kind === kind);
}

export function label(): Option<Label | undefined> {
  return custom(undefined, "a string, a number or a boolean", isLabel);
}

export function seed(): Option<number> {
  return custom(0, "a whole number", Number.isSafeInteger);
}
