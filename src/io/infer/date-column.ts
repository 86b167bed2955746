// Surveys a column of dates: as text in any layout, or of a declared type.
import { isFewStrays } from "../../data/column.ts";
import { show } from "../../data/errors.ts";
import type { Note } from "../../step/job.ts";
import { isPlaceholderTime } from "../../step/rows/domain.ts";
import { Extent } from "../../step/rows/extent.ts";
import { type Cell, type CellKind, toNumberCell, toText } from "../batch/cell.ts";
import { MAX_TIME_MS } from "../batch/time.ts";
import { mapCells, NumberVector, type Vector } from "../batch/vector.ts";
import { toNumberVector } from "./cast.ts";
import { type ColumnContext, type ColumnSurvey, createCellError, type Inference, type Occurrence } from "./column.ts";
import {
  createDateFormatter,
  type DateConvention,
  DEFAULT_CONVENTION,
  hasShortYear,
  isMissingDate,
  parseDate,
  splitDate,
  toTime,
} from "./dates.ts";

/** A column that starts with so many distinct words, and no date, is not searched further. */
const MAX_LEADING_WORD_COUNT = 5;

/** The cells that are no date under one order of day and month. */
interface Invalid {
  rowCount: number;
  first?: Occurrence;
}

/** Whole milliseconds. Infinite times are missing. */
export function readTimes(vector: NumberVector): Float64Array {
  const times = new Float64Array(vector.values.length);
  for (let row = 0; row < times.length; row++)
    times[row] = Math.abs(vector.values[row]) <= MAX_TIME_MS ? Math.floor(vector.values[row]) : NaN;
  return times;
}

/** Maps each distinct cell once. */
export function mapToValues(vector: Vector, parse: (cell: Cell, getRow: () => number) => number): Float64Array {
  const { cells, indices } = vector.readCells();
  const [cellValues, values] = [
    cells.map((cell, index) => parse(cell, () => indices.indexOf(index))),
    new Float64Array(indices.length),
  ];
  for (let row = 0; row < values.length; row++) values[row] = cellValues[indices[row]];
  return values;
}

function describePlaceholders({ field }: ColumnContext, extent: Extent): Note[] {
  return [...new Set([extent.lowest, extent.highest])]
    .filter((time) => Number.isFinite(time) && isPlaceholderTime(time))
    .map((time) => ({
      code: "PLACEHOLDER_DATE",
      message: `Column ${show(field.name)} has ${new Date(time).toISOString().split("T")[0]}, which stands for no date. Samplers copy it, and never interpolate it.`,
    }));
}

export function surveyTimes(context: ColumnContext): ColumnSurvey {
  const { field, index } = context;
  const extent = new Extent();
  const toValues = (vector: Vector) => readTimes(toNumberVector(vector, field));
  const toVector = (values: Float64Array) => new NumberVector(field, values);
  return {
    add(batch, unlabelledFlags) {
      const times = toValues(batch.getColumn(index));
      for (let row = 0; row < times.length; row++) if (!unlabelledFlags?.[row]) extent.addTime(times[row], 1);
      return undefined;
    },
    finish: () => ({ kind: "date", extent, toValues, toVector, notes: describePlaceholders(context, extent) }),
  };
}

/** Gathers what shows whether a column of text holds dates. Its extent is measured under a guessed convention. */
export class DateEvidence {
  readonly #context: ColumnContext;
  readonly #guess: DateConvention;
  readonly #extent = new Extent();
  readonly #invalid: Record<DateConvention["order"], Invalid> = { day: { rowCount: 0 }, month: { rowCount: 0 } };
  readonly #leadingWords = new Set<string>();
  readonly #shortYears = new Set<number>();
  #filledCount = 0;
  #wordCount = 0;
  #hasOpenOrder = false;
  #ambiguous: Occurrence | undefined;
  #longestDate = "";
  #cellKind: CellKind = "string";
  #missingText: string | undefined;

  constructor(context: ColumnContext, guess = DEFAULT_CONVENTION) {
    this.#context = context;
    this.#guess = guess;
  }

  add(occurrence: Occurrence, cellKind: CellKind): void {
    const { text, rowCount, labelledCount } = occurrence;
    if (this.#leadingWords.size === MAX_LEADING_WORD_COUNT) return;
    if (isMissingDate(text)) {
      this.#missingText ??= text;
      return;
    }
    const parts = splitDate(text);
    const { order } = this.#guess;
    const otherOrder = order === "day" ? "month" : "day";
    const time = parts ? toTime(parts, this.#guess) : NaN;
    const otherTime = parts?.first ? toTime(parts, { ...this.#guess, order: otherOrder }) : time;
    this.#filledCount += rowCount;
    if (Number.isNaN(time)) this.#addInvalid(this.#invalid[order], occurrence);
    if (Number.isNaN(otherTime)) this.#addInvalid(this.#invalid[otherOrder], occurrence);
    if (!parts) {
      this.#wordCount += rowCount;
      if (this.#longestDate === "") this.#leadingWords.add(text);
      return;
    }
    if (labelledCount > 0) this.#extent.addTime(time, labelledCount);
    if (hasShortYear(parts)) this.#shortYears.add(Number(parts.year));
    if (Math.abs(time - otherTime) > 0) this.#ambiguous ??= occurrence;
    if (text.length > this.#longestDate.length) [this.#longestDate, this.#cellKind] = [text, cellKind];
    this.#hasOpenOrder ||= parts.first !== undefined;
  }

  /** Undefined unless the column holds dates. A convention is returned if the guess was wrong. */
  finish(): Inference | DateConvention | undefined {
    const context = this.#context;
    const { day, month } = this.#invalid;
    const isTie = month.rowCount === day.rowCount;
    const isMonthFirst = this.#hasOpenOrder && (isTie ? context.dateOrder === "month" : month.rowCount < day.rowCount);
    const convention: DateConvention = {
      order: isMonthFirst ? "month" : "day",
      firstYear: findFirstYear(this.#shortYears),
    };
    const { rowCount, first: firstInvalid } = this.#invalid[convention.order];
    // Days that do not exist are mistakes however many they are, as in a column that mixes both orders.
    if (
      this.#longestDate === "" ||
      2 * rowCount >= this.#filledCount ||
      !isFewStrays(this.#wordCount, this.#filledCount)
    )
      return undefined;
    if (firstInvalid && context.field.type === "string") return undefined;
    if (firstInvalid)
      throw createCellError(context, firstInvalid, "which otherwise holds dates. Correct or empty the cell");
    if (this.#ambiguous && isTie && !context.dateOrder) {
      const problem =
        "and no date there shows whether the day or the month comes first. Pass --date-order day or --date-order month";
      throw createCellError(context, this.#ambiguous, problem);
    }
    if (convention.order !== this.#guess.order || convention.firstYear !== this.#guess.firstYear) return convention;

    const years = [...this.#shortYears].map((year) =>
      new Date(toTime({ year: String(year).padStart(2, "0"), month: "1", day: "1" }, convention)).getUTCFullYear(),
    );
    const yearRange = [...new Set([Math.min(...years), Math.max(...years)])].join(" to ");
    const message = `Years of two digits in column ${show(context.field.name)} were read as ${yearRange}.`;
    return {
      kind: "date",
      extent: this.#extent,
      convention: {
        ...(this.#hasOpenOrder && { order: convention.order }),
        ...(convention.firstYear !== DEFAULT_CONVENTION.firstYear && { firstYear: convention.firstYear }),
      },
      notes: [
        ...(years.length > 0 ? [{ code: "SHORT_YEARS", message }] : []),
        ...describePlaceholders(context, this.#extent),
      ],
      toValues: (vector) => mapToValues(vector, (cell) => parseDate(toText(cell).trim(), convention)),
      toVector: this.#createEncoder(convention),
    };
  }

  #addInvalid(invalid: Invalid, occurrence: Occurrence): void {
    invalid.rowCount += occurrence.rowCount;
    invalid.first ??= occurrence;
  }

  #createEncoder({ order }: DateConvention): (values: Float64Array) => Vector {
    const [format, kind] = [createDateFormatter(this.#longestDate, order), this.#cellKind];
    function toCell(time: number): Cell {
      const text = format(time);
      return kind === "date" ? { kind, text } : kind === "number" ? toNumberCell(text) : text;
    }
    const missingCell = this.#context.field.type === "untyped" ? (this.#missingText ?? "") : null;
    return (values) =>
      mapCells(new NumberVector({ type: "any" }, values), (time) =>
        time === null ? missingCell : toCell(time as number),
      );
  }
}

/** Keeps the default century, unless the years run across its end and have a much larger gap elsewhere. */
function findFirstYear(shortYears: ReadonlySet<number>): number {
  const { firstYear } = DEFAULT_CONVENTION;
  const offsets = [...shortYears].map((year) => (year + 100 - (firstYear % 100)) % 100).toSorted((a, b) => a - b);
  const gaps = offsets.map((offset, index) => offset - (offsets[index - 1] ?? offsets.at(-1)! - 100));
  const widest = gaps.indexOf(Math.max(...gaps));
  // The years after the gap move back a century, and the new window ends in the middle of the gap.
  return gaps[widest] > 2 * gaps[0] ? firstYear - 100 + offsets[widest] - Math.floor(gaps[widest] / 2) : firstYear;
}
