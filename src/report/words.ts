// How the report writes names and numbers.
import type { Entrant } from "../workflow/comparison.ts";

const MISSING = "–";

export const capitalized = (words: string): string => words[0].toUpperCase() + words.slice(1);
export const whole = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ",");
export const decimal = (value: number): string =>
  Number.isFinite(value)
    ? value
        .toFixed(3)
        .replace(/^-(?=[0.]+$)/, "")
        .replace("-", "−")
    : MISSING;
export const signed = (value: number): string => (value >= 0.0005 ? "+" : "") + decimal(value);

/** With as many digits as it takes not to round a few rows to none, or nearly all to all. */
export function percent(share: number): string {
  if (!Number.isFinite(share)) return MISSING;
  if (share > 0.999 && share < 1) return ">99.9%";
  return `${share < 0.01 ? Number((100 * share).toPrecision(2)) : (100 * share).toFixed(share === 1 ? 0 : 1)}%`;
}

export function duration(seconds: number): string {
  if (!Number.isFinite(seconds)) return MISSING;
  return seconds < 0.9995 ? `${Math.max(1, Math.round(1000 * seconds))} ms` : `${seconds.toFixed(1)} s`;
}

/** Cuts between code points. Every text of the user's is cut somewhere, which bounds the size of the page. */
export function clipped(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\uD800-\uDBFF]$/, "")}…`;
}

export const isMajority = ({ model }: Entrant): boolean => model === "majority";
export const isSame = (a: Entrant, b?: Entrant): boolean => a.model === b?.model && a.remedy === b.remedy;

export function remedyName(entrant: Entrant): string {
  if (isMajority(entrant)) return "always the largest class";
  return entrant.remedy === "none" ? "no remedy" : clipped(entrant.remedy, 80);
}

export const entrantName = (entrant: Entrant): string => `${clipped(entrant.model, 80)} with ${remedyName(entrant)}`;
