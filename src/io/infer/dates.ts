import { Temporal } from "#temporal";
// Dates as people and spreadsheets write them. A time with no offset is UTC, so no time zone can change a result.
import { DAY_MS } from "../batch/time.ts";
import { isMissingWord } from "./numbers.ts";

/** Which comes first in 01/02/2024. */
export type DateOrder = "day" | "month";

/** What a date's own text may leave open. */
export interface DateConvention {
  readonly order: DateOrder;
  /** A year of two digits is one of the hundred from this. */
  readonly firstYear: number;
}

export type DateParts = Readonly<Partial<Record<string, string>>>;

export const DEFAULT_CONVENTION: DateConvention = { order: "day", firstYear: 1950 };

const MONTHS = "January February March April May June July August September October November December".split(" ");
const WEEKDAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");
const WEEKDAY = /(?:(?<weekday>(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}),? )?/;
const DAYS = [
  /(?<year>\d{4})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)/,
  /(?<day>\d\d?)\.(?<month>\d\d?)\.(?<year>\d{4})/,
  // With a short year, 1.2.10 is more likely a version and 12-04-56 a code.
  /(?<day>\d\d)\.(?<month>\d\d)\.(?<year>\d\d)/,
  /(?<first>\d\d?)\/(?<second>\d\d?)\/(?<year>\d{4}|\d\d)/,
  /(?<first>\d\d?)-(?<second>\d\d?)-(?<year>\d{4})/,
  /(?<day>\d\d?)[-/ ](?<monthName>[a-z]{3,9})[-/ ](?<year>\d{4}|\d\d)/,
  /(?<monthName>[a-z]{3,9})\.? (?<day>\d\d?),? (?<year>\d{4})/,
  /(?<year>(?:19|20|99)\d\d)(?<month>[01]\d)(?<day>[0-3]\d)/,
];
const CLOCK = /(?<hour>\d\d?):(?<minute>[0-5]\d)(?::(?<seconds>[0-5]\d)(?:[.,](?<fraction>\d{1,9}))?)?/;
const HALF_AND_ZONE = /(?:\s?(?<half>[ap]m))?(?: ?(?:Z|UTC|GMT))?(?: ?(?<zone>[+-]\d\d(?::?\d\d)?)(?: \([a-z]+\))?)?/;
const LAYOUTS = DAYS.map(
  (day) => new RegExp(`^${WEEKDAY.source}${day.source}(?:(?:T|,? |:)${CLOCK.source}${HALF_AND_ZONE.source})?$`, "i"),
);
const ISO_DATE = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?Z?)?$/;
/** MySQL and SAP write zeros for no date, and PostgreSQL has infinite ones. */
const NO_DATE = /^(?:0{2,4}[-/.]?00[-/.]?0{2,4}(?:[T ]00:00(?::00(?:\.0+)?)?)?|NaT|-?infinity)$/;
const MINUTE_MS = 60_000;
const MAX_CACHED_DAY_COUNT = 100_000;

export const isMissingDate = (text: string): boolean => isMissingWord(text) || NO_DATE.test(text);
export const hasShortYear = ({ year }: DateParts): boolean => year?.length === 2;

/** Undefined unless `text` has the shape of a date. The day may still not exist. */
export function splitDate(text: string): DateParts | undefined {
  for (const layout of LAYOUTS) {
    const match = layout.exec(text);
    if (match) return match.groups;
  }
  return undefined;
}

const epochDays = new Map<number, number>();

/** Days since 1970, or NaN if there is no such day. `month` counts from 1. */
export function toEpochDay(year: number, month: number, day: number): number {
  const key = 1e6 * year + 1000 * month + day;
  if (epochDays.size > MAX_CACHED_DAY_COUNT) epochDays.clear();
  return epochDays.getOrInsertComputed(key, () => {
    try {
      return new Temporal.PlainDate(year, month, day).since("1970-01-01").days;
    } catch {
      return NaN;
    }
  });
}

/** Milliseconds since 1970, or NaN if there is no such day or hour. */
export function toTime(parts: DateParts, { order, firstYear }: DateConvention): number {
  const { first, second, monthName, half, minute = 0, seconds = 0, fraction = "" } = parts;
  const day = Number(parts.day ?? (order === "day" ? first : second));
  const month = monthName
    ? MONTHS.findIndex((name) => name.toLowerCase().startsWith(monthName.toLowerCase())) + 1
    : Number(parts.month ?? (order === "day" ? second : first));
  let [year, hour] = [Number(parts.year), Number(parts.hour ?? 0)];
  if (hasShortYear(parts)) year = firstYear + ((year + 100 - (firstYear % 100)) % 100);
  if (half) hour = (hour % 12) + (/p/i.test(half) ? 12 : 0);
  if (hour > 23) return NaN;
  const clock = (60 * hour + Number(minute)) * MINUTE_MS + 1000 * Number(seconds);
  return toEpochDay(year, month, day) * DAY_MS + clock + Number(fraction.padEnd(3, "0").slice(0, 3)) - getOffset(parts);
}

export function parseDate(text: string, convention: DateConvention): number {
  const parts = splitDate(text);
  return parts ? toTime(parts, convention) : NaN;
}

/** NaN unless `text` is a date in ISO 8601, without an offset. */
export const parseIsoTime = (text: string): number => (ISO_DATE.test(text) ? parseDate(text, DEFAULT_CONVENTION) : NaN);

function getOffset({ zone }: DateParts): number {
  if (!zone) return 0;
  const digits = zone.replace(/\D/g, "");
  return (zone.startsWith("-") ? -MINUTE_MS : MINUTE_MS) * (60 * Number(digits.slice(0, 2)) + Number(digits.slice(2)));
}

/** Returns a function that writes times in the layout, and at the offset, of the date `example`. */
export function createDateFormatter(example: string, order: DateOrder): (time: number) => string {
  const layout = LAYOUTS.find((each) => each.test(example))!;
  const { groups, indices } = new RegExp(layout, "di").exec(example)!;
  const parts: DateParts = groups!;
  const spans = Object.entries(indices!.groups!).filter(([part]) => parts[part] !== undefined);
  const offset = getOffset(parts);
  return (time) => {
    const newParts = formatParts(new Date(time + offset), parts, order);
    let [text, position] = ["", 0];
    for (const [part, [start, end]] of spans) {
      text += example.slice(position, start) + (newParts[part] ?? parts[part]);
      position = end;
    }
    return text + example.slice(position);
  };
}

const pad = (value: number, digitCount = 2) => String(value).padStart(digitCount, "0");
const abbreviateLike = (name: string, example: string | undefined) => (example?.length === 3 ? name.slice(0, 3) : name);

function formatParts(date: Date, example: DateParts, order: DateOrder): DateParts {
  const [year, month, day] = [pad(date.getUTCFullYear(), 4), pad(date.getUTCMonth() + 1), pad(date.getUTCDate())];
  const hour = date.getUTCHours();
  return {
    year: hasShortYear(example) ? year.slice(2) : year,
    month,
    day,
    first: order === "day" ? day : month,
    second: order === "day" ? month : day,
    monthName: abbreviateLike(MONTHS[date.getUTCMonth()], example.monthName),
    weekday: abbreviateLike(WEEKDAYS[date.getUTCDay()], example.weekday),
    hour: example.half ? String(hour % 12 || 12) : pad(hour),
    half: hour < 12 ? "AM" : "PM",
    minute: pad(date.getUTCMinutes()),
    seconds: pad(date.getUTCSeconds()),
    fraction: example.fraction && pad(date.getUTCMilliseconds(), 3).padEnd(9, "0").slice(0, example.fraction.length),
  };
}
