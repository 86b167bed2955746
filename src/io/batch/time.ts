// Canonical text for times, and back. Ticks count units of 10^-scale seconds.
import { formatDecimal } from "./cell.ts";

export const DAY_MS = 86_400_000;
/** The range of `Date`. DuckDB and PostgreSQL store "infinity" beyond it. */
export const MAX_TIME_MS = 8.64e15;

export const getTicksPerSecond = (scale: number): bigint => 10n ** BigInt(scale);

/** ".120" or ".123456", with trailing zeros removed in groups of three. */
function formatFraction(ticks: bigint, scale: number): string {
  const digits = formatDecimal({ unscaled: ticks, scale }).slice(1);
  return ticks === 0n ? "" : digits.replace(/(?:000)+$/, "");
}

export function formatTimestamp(ticks: bigint, scale: number): string {
  const unit = getTicksPerSecond(scale);
  const fraction = ((ticks % unit) + unit) % unit;
  return (
    new Date(1000 * Number((ticks - fraction) / unit)).toISOString().slice(0, -5) + formatFraction(fraction, scale)
  );
}

export function formatDuration(ticks: bigint, scale: number): string {
  if (ticks < 0n) return `-${formatDuration(-ticks, scale)}`;
  const unit = getTicksPerSecond(scale);
  const seconds = ticks / unit;
  const parts = [seconds / 3600n, (seconds / 60n) % 60n, seconds % 60n].map((part) => String(part).padStart(2, "0"));
  return parts.join(":") + formatFraction(ticks % unit, scale);
}

/** The ticks in the fraction of a second of a canonical time. */
export function parseFraction(text: string, scale: number): bigint {
  return BigInt((/:\d\d\.(\d+)/.exec(text)?.[1] ?? "").padEnd(scale, "0").slice(0, scale));
}

/** In days, as spreadsheets count. */
export function parseDuration(text: string): number {
  const [hours, minutes, seconds] = text.split(":").map((part) => Math.abs(Number(part)));
  return ((text.startsWith("-") ? -1 : 1) * (3600 * hours + 60 * minutes + seconds)) / 86_400;
}
