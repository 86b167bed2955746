// The one rule by which a name matches a known class or category, in the library and in the command.
import type { Label } from "./labels.ts";
import { scramble } from "./random.ts";

/** "007" is a code, and not the number 7. */
const NUMBER = /^[+-]?(?:0|[1-9]\d{0,14})(?:\.\d+|,\d\d?)?$/;
const NOTHING = /^(?:|\?|na|#?n\/a|nan|null)$/i;

export const meansNothing = (cell: string): boolean => NOTHING.test(cell);

const BOOLEAN_VALUES = new Map<string, 0 | 1>([
  ["false", 0],
  ["0", 0],
  ["true", 1],
  ["1", 1],
]);

/** Returns 1 for `true` or `1`, 0 for `false` or `0`, in any case or spelling, and undefined for other names. */
export function parseBoolean(name: string): 0 | 1 | undefined {
  return BOOLEAN_VALUES.get(name) ?? BOOLEAN_VALUES.get(keyOf(name));
}

/**
 * Returns a function from a name to its index among the `known` classes or categories, or -1; null is a missing cell.
 * An exact match takes precedence. Otherwise case, spacing, a full stop and the spelling of a number or of a missing
 * cell need not match, as long as only one known name fits. Among booleans, `true` equals 1 and `false` equals 0.
 */
export function nameMatcher(known: readonly (Label | null)[]): (name: Label | null) => number {
  const exactIndices = new Map(known.map((name, index) => [name === null ? null : String(name), index]));
  // Normalising all known names is slow, and needed only after a name has no exact match.
  let matchKey: ((key: string) => number) | undefined;
  return (name) =>
    exactIndices.get(name === null ? null : String(name)) ??
    (name === null || name === "" ? exactIndices.get(name === null ? "" : null) : undefined) ??
    (matchKey ??= createKeyMatcher(known))(keyOf(String(name ?? "")));
}

const matchers = new WeakMap<object, ReturnType<typeof nameMatcher>>();

/** `nameMatcher`, cached by the identity of `known`: building one costs more than predicting a few rows. */
export function getCachedMatcher(known: readonly (Label | null)[]): ReturnType<typeof nameMatcher> {
  if (!matchers.has(known)) matchers.set(known, nameMatcher(known));
  return matchers.get(known)!;
}

function createKeyMatcher(known: readonly (Label | null)[]): (key: string) => number {
  const keys = known.map((name) => keyOf(String(name ?? "")));
  const indices = new Map<string, number>();
  for (const [index, key] of keys.entries()) indices.set(key, indices.has(key) ? -1 : index);
  if (keys.every((key) => key === "" || BOOLEAN_VALUES.has(key))) {
    for (const [spelling, value] of BOOLEAN_VALUES) {
      const index = keys.indexOf(spelling);
      indices.set(spelling, index >= 0 ? index : keys.findIndex((key) => BOOLEAN_VALUES.get(key) === value));
    }
  }
  return (key) => indices.get(key) ?? -1;
}

/** A 32-bit hash that is equal for all spellings of `name`. Model files store it, so it must not change. */
export function hashName(name: Label): number {
  const key = keyOf(String(name));
  let hash = 0x243f6a88;
  for (let index = 0; index < key.length; index++) hash = scramble(hash ^ key.charCodeAt(index));
  return hash >>> 0;
}

/** The distinct hashes of `names`, sorted, so that their order reveals nothing about the rows. */
export function hashNames(names: readonly Label[]): Uint32Array {
  return new Uint32Array(new Set(names.map(hashName))).toSorted();
}

/** Returns a function that gives each name the first spelling that it met of it, and tells when that differs. */
export function firstSpelling(onMerge: (name: string, first: string) => void): (name: string) => string {
  const [exact, alike] = [new Map<string, string>(), new Map<string, string>()];
  return (name) => {
    if (exact.has(name)) return exact.get(name)!;
    const first = alike.get(keyOf(name)) ?? name;
    if (first !== name) onMerge(name, first);
    alike.set(keyOf(name), first);
    exact.set(name, first);
    return first;
  };
}

function keyOf(name: string): string {
  const folded = name.normalize("NFKC").trim().toLowerCase().replace(/\s+/g, " ");
  const bare = folded.replace(/^'(.+)'$/, "$1").replace(/(?<=[^\d.]{2})\.$/, "");
  if (NUMBER.test(bare)) return String(Number(bare.replace(",", ".")));
  return meansNothing(bare) ? "" : bare;
}
