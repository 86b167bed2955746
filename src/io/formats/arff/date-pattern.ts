// A pattern of Java's SimpleDateFormat becomes an example, whose layout src/io/infer/dates.ts reads and writes.
import type { FieldType } from "../../batch/schema.ts";
import { DAY_MS } from "../../batch/time.ts";
import { createDateFormatter, DEFAULT_CONVENTION, parseDate } from "../../infer/dates.ts";

export interface DatePattern {
  readonly fieldType: FieldType;
  /** Milliseconds since 1970, or NaN. */
  readonly parse: (text: string) => number;
  readonly format: (time: number) => string;
}

const EXAMPLE_DAY = Date.UTC(2001, 10, 22) / DAY_MS;
const DAY_PARTS = { yyyy: "2001", yy: "01", M: "11", MM: "11", MMM: "Nov", MMMM: "November", d: "22", dd: "22" };
const CLOCK_PARTS = { H: "22", HH: "22", h: "10", hh: "10", a: "PM", mm: "44", ss: "55", SSS: "666" };
const OTHER_PARTS = { EEE: "Thu", EEEE: "Thursday", X: "Z", XX: "Z", XXX: "Z", Z: "+0000" };
const EXAMPLE_PARTS: Partial<Record<string, string>> = { ...DAY_PARTS, ...CLOCK_PARTS, ...OTHER_PARTS };
const MAX_PATTERN_LENGTH = 100;
const TOKEN = /'([^']*)'|([a-zA-Z])\2*/g;

/** Undefined for any other layout, such as yyyy-ww or HH:mm. A time without a zone is UTC. */
export function compileDatePattern(pattern: string): DatePattern | undefined {
  if (pattern.length > MAX_PATTERN_LENGTH) return undefined;
  const example = pattern.replace(TOKEN, (token, literal?: string) => literal ?? EXAMPLE_PARTS[token] ?? "?");
  const convention = { ...DEFAULT_CONVENTION, order: /M.*d/.test(pattern) ? "month" : "day" } as const;
  if (Math.floor(parseDate(example, convention) / DAY_MS) !== EXAMPLE_DAY) return undefined;
  const isDate = !example.includes(":");
  function parse(text: string): number {
    const time = parseDate(text, convention);
    return isDate && time % DAY_MS !== 0 ? NaN : time;
  }
  const fieldType: FieldType = isDate ? { type: "date" } : { type: "timestamp", scale: 3, isUtc: /[Z+]/.test(example) };
  return { fieldType, parse, format: createDateFormatter(example, convention.order) };
}
