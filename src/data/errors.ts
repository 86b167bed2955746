import { closestMatch } from "leven";

export type ErrorCode =
  | "INVALID_OPTION"
  | "INVALID_INPUT"
  | "INVALID_LABELS"
  | "NOT_FINITE"
  | "SHAPE_MISMATCH"
  | "UNSUPPORTED_INPUT"
  | "TOO_FEW_ROWS"
  | "EMPTY_VOCABULARY"
  | "UNDEFINED_METRIC"
  | "LEAK"
  | "INVALID_PIPELINE"
  | "UNKNOWN_COLUMN"
  | "INVALID_FILE"
  | "MISSING_PACKAGE"
  | "MISSING_MODEL"
  | "MISSING_STEP"
  | "OUT_OF_MEMORY"
  | "SERVICE_FAILED"
  | "WORKER_FAILED"
  | "NO_WEBASSEMBLY";

/** The only error that rarefit throws. Branch on `code`, which is stable; the message is for people. */
export class RarefitError extends Error {
  override readonly name = "RarefitError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

const SHOWN_CHARACTERS = 60;
const SHOWN_VALUES = 12;

/** A value as a message quotes it: short, and with `1` told from `"1"`. */
export function show(value: unknown): string {
  if (typeof value === "string") {
    return JSON.stringify(value.length > SHOWN_CHARACTERS ? `${value.slice(0, SHOWN_CHARACTERS)}…` : value);
  }
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  if (Array.isArray(value)) return value.some((item) => item instanceof Object) ? "an array" : `[${showAll(value)}]`;
  if (!isRecord(value)) return `an instance of ${value.constructor.name}`;
  return `an object with ${Object.keys(value).length === 0 ? "no keys" : `the keys ${showAll(Object.keys(value))}`}`;
}

export function showAll(values: readonly unknown[]): string {
  const more = values.length > SHOWN_VALUES ? ` and ${values.length - SHOWN_VALUES} more` : "";
  return values.slice(0, SHOWN_VALUES).map(show).join(", ") + more;
}

/** "1 row", "2,500 rows". */
export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ",")} ${count === 1 ? singular : plural}`;
}

/** The sentence that follows an unknown name: the nearest known one, or else all of them. */
export function suggest(name: string, known: readonly string[]): string {
  const folded = known.map(normalizeName);
  const nearest = closestMatch(normalizeName(name), folded, { maxDistance: Math.ceil(name.length / 3) });
  if (nearest !== undefined) return `Did you mean ${show(known[folded.indexOf(nearest)])}?`;
  return known.length === 0 ? "There are none to choose from." : `Choose from ${showAll(known)}.`;
}

export function normalizeName(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, "");
}

/** A plain object, as opposed to an array, a Map, a Date or a promise. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === "[object Object]";
}
