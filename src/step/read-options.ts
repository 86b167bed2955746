import { isRecord, RarefitError, show, suggest } from "../data/errors.ts";
import type { Option } from "./option.ts";

export type Schema<Options> = { readonly [Name in keyof Options]-?: Option<Options[Name]> };

/** Python's names for the options that rarefit calls something else. */
const RENAMED = new Map([
  ["kneighbors", "k"],
  ["nneighbors", "k"],
  ["m", "mNeighbors"],
  ["randomstate", "seed"],
  ["samplingstrategy", "strategy"],
  ["poslabel", "positive"],
  ["nsplits", "folds"],
  ["cv", "folds"],
]);

/** Checks what a user passed against a schema, and fills in the defaults. */
export function readOptions<Options>(owner: string, schema: Schema<Options>, given: unknown = {}): Options {
  if (!isRecord(given))
    throw new RarefitError("INVALID_OPTION", `${owner} takes an object of options, but got ${show(given)}.`);
  const rules: [string, Option<unknown>][] = Object.entries(schema);
  const unknown = Object.keys(given).find((name) => !Object.hasOwn(schema, name));
  if (unknown !== undefined) {
    const renamed = RENAMED.get(unknown.toLowerCase().replaceAll("_", "")) ?? unknown;
    throw new RarefitError(
      "INVALID_OPTION",
      `${owner} has no option ${show(unknown)}. ${suggest(renamed, Object.keys(schema))}`,
    );
  }

  const options: Record<string, unknown> = {};
  for (const [name, { fallback, expected, accepts, choices }] of rules) {
    const value = given[name];
    if (value !== undefined && !accepts(value)) {
      const hint = typeof value === "string" && choices ? suggest(value, choices) : "";
      const ending = hint.startsWith("Did") ? ` ${hint}` : "";
      throw new RarefitError(
        "INVALID_OPTION",
        `${owner}: ${name} must be ${expected}, but is ${show(value)}.${ending}`,
      );
    }
    const chosen = value === undefined ? fallback : value;
    if (chosen !== undefined) options[name] = chosen;
  }
  return options as Options;
}
