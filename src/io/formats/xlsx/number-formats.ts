// A date, a duration or a zero-padded code is stored as a number. Only the cell's number format identifies it.
import type { Cell } from "../../batch/cell.ts";
import { DAY_MS, formatDuration, formatTimestamp } from "../../batch/time.ts";
import { decodeText, findElements } from "./xml.ts";

/** A pattern is the literal text around the digits of a zero-padded code. */
export type NumberFormat = "date" | "time" | "elapsed" | { readonly pattern: readonly string[] } | undefined;

/** ECMA-376 Part 1, 18.8.30, with the East Asian and Thai ids. 34, 35, 52, 53, 55 and 56 are dates in some locales. */
const DATE_FORMAT_IDS = [14, 15, 16, 17, 22, 27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58, 71, 72, 73, 74, 77, 81];
const TIME_FORMAT_IDS = [18, 19, 20, 21, 32, 33, 34, 35, 45, 47, 52, 53, 55, 56, 75, 76, 78, 80];
const ELAPSED_FORMAT_IDS = [46, 79];
/** Quoted or escaped text, padding, a bracketed colour, locale or condition, a keyword, or one character. */
const FORMAT_TOKEN = /"[^"]*"|[\\_*].|\[[^\]]*\]|general|./gis;
/** Excel's limit. */
const MAX_FORMAT_LENGTH = 255;
/** The serial number of 1970-01-01 in the 1900 date system. */
export const UNIX_EPOCH_SERIAL = 25_569;
/** The serial number of 1904-01-01, which is day 0 of the 1904 date system. */
export const EPOCH_1904_SERIAL = 1462;
/** The serial number of 10000-01-01. */
const END_SERIAL = 2_958_466;

/** By style index. */
export function parseNumberFormats(styles: Uint8Array | undefined): NumberFormat[] {
  const [customFormats, cellFormats] = findElements(styles, "numFmt", "xf");
  const formatById = new Map<number, NumberFormat>([
    ...DATE_FORMAT_IDS.map((id) => [id, "date"] as const),
    ...TIME_FORMAT_IDS.map((id) => [id, "time"] as const),
    ...ELAPSED_FORMAT_IDS.map((id) => [id, "elapsed"] as const),
    ...customFormats.map((each) => [Number(each.numFmtId), parseFormatCode(decodeText(each.formatCode))] as const),
  ]);
  return cellFormats.map(({ numFmtId }) => formatById.get(Number(numFmtId)));
}

/** Classifies the first section, which is for positive numbers (ECMA-376 Part 1, 18.8.31). */
function parseFormatCode(code: string): NumberFormat {
  const tokens = [...(code.slice(0, MAX_FORMAT_LENGTH).match(FORMAT_TOKEN) ?? []), ";"];
  tokens.length = tokens.indexOf(";");
  if (tokens.some((token) => /^\[(?:h+|m+|s+)\]$/i.test(token))) return "elapsed";
  const symbols = tokens
    .filter((token) => token.length === 1)
    .join("")
    .toLowerCase()
    .replace(/s[.,]0+/, "s");
  if (/^[ ()-]*00[0 ()-]*$/.test(symbols)) {
    const pattern = [""];
    for (const token of tokens) {
      if (token === "0") pattern.push("");
      else if (!/^[[_*]/.test(token)) pattern[pattern.length - 1] += token.replace(/^["\\]|"$/g, "");
    }
    return { pattern };
  }
  if (/[0#?@]/.test(symbols)) return undefined;
  return /[dy]/.test(symbols) ? "date" : /[hs]/.test(symbols) ? "time" : /[bem]/.test(symbols) ? "date" : undefined;
}

export function applyNumberFormat(value: number, format: NumberFormat, is1904: boolean): Cell {
  if (typeof format === "object") {
    if (!Number.isSafeInteger(value) || value < 0) return value;
    const digitCount = format.pattern.length - 1;
    const digits = String(value).padStart(digitCount, "0");
    const overflow = digits.length - digitCount;
    return String.raw({ raw: format.pattern }, digits.slice(0, overflow + 1), ...digits.slice(overflow + 1).split(""));
  }
  const serial = value + (is1904 ? EPOCH_1904_SERIAL : 0);
  if (!format || Math.abs(serial) >= END_SERIAL) return value;
  // A time format beyond the first year hides the date of a timestamp. Day 0 of the 1900 system has no date.
  if (format === "elapsed" || (format === "time" && Math.abs(value) < 366) || (serial > 0 && serial < 1))
    return toDurationCell(value * DAY_MS);
  // A formula that refers to an empty cell gives 0.
  if (serial === 0) return null;
  // The 1900 system counts a leap day that did not exist, so earlier serial numbers are one too low.
  if (!is1904 && Math.floor(serial) === 60) return "1900-02-29";
  return toDateCell((serial - UNIX_EPOCH_SERIAL + Number(!is1904 && serial > 0 && serial < 60)) * DAY_MS);
}

export function toDurationCell(ms: number): Cell {
  return { kind: "duration", text: formatDuration(BigInt(Math.round(ms)), 3) };
}

export function toDateCell(ms: number): Cell {
  return { kind: "date", text: formatTimestamp(BigInt(Math.round(ms)), 3).replace(/T00:00:00$/, "") };
}
