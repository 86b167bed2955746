// Surveys a column that is not all numbers: dates, numbers with mistakes among them, texts, ids or categories.
import { isFewStrays, isNamedAsId, isProse, kindOfStrings } from "../../data/column.ts";
import { counted, show } from "../../data/errors.ts";
import type { ColumnKind } from "../../data/table.ts";
import { looksLikeNumber } from "../../preprocess/column-features.ts";
import type { Note } from "../../step/job.ts";
import type { RowBatch } from "../batch/batch.ts";
import { getCellKind, toText } from "../batch/cell.ts";
import { type ColumnContext, type ColumnSurvey, createCellError, type Inference, type Occurrence } from "./column.ts";
import { DateEvidence } from "./date-column.ts";
import type { DateConvention } from "./dates.ts";
import { DistinctCells } from "./distinct.ts";
import { surveyNumbers } from "./number-column.ts";
import { isMissingWord, parseNumber } from "./numbers.ts";

const FAILED_FORMULA = /^(?:[+-]?(?:inf|infinity|∞)|#(?:DIV\/0|VALUE|REF|NUM|NULL)!|#NAME\?)$/i;
/** Fewer numbers beside a word, as in "1", "2", "3", "more", make a fair category. */
const MAX_NUMBERED_LEVEL_COUNT = 20;
const SAMPLE_LEVEL_COUNT = 3;

/** Keeps a few levels, and the first that is no number. */
class LevelSample {
  readonly levels = new Set<string>();
  areNumbers = true;

  add(text: string): void {
    if (text === "" || !this.areNumbers) return;
    this.areNumbers = looksLikeNumber(text);
    if (!this.areNumbers || this.levels.size < SAMPLE_LEVEL_COUNT) this.levels.add(text);
  }
}

/** A few words among numbers are mistakes, and must not turn the column into categories. More do, with a note. */
class NumberEvidence {
  readonly #context: ColumnContext;
  readonly #numbers = new Set<string>();
  #filledCount = 0;
  #invalidCount = 0;
  #wordCount = 0;
  #firstInvalid: Occurrence | undefined;
  #firstWord: string | undefined;
  #hasFractions = false;
  #holdsCodes: boolean;

  constructor(context: ColumnContext) {
    this.#context = context;
    this.#holdsCodes = isNamedAsId(context.header);
  }

  /** Whether all cells are numbers, with too many distinct fractions for codes. */
  get isMeasurement(): boolean {
    return (
      !this.#holdsCodes &&
      this.#invalidCount === 0 &&
      this.#hasFractions &&
      this.#numbers.size > MAX_NUMBERED_LEVEL_COUNT
    );
  }

  add(occurrence: Occurrence): void {
    const { text, rowCount } = occurrence;
    if (this.#holdsCodes || isMissingWord(text)) return;
    this.#filledCount += rowCount;
    const value = parseNumber(text, this.#context.field.decimal?.mark ?? ".");
    if (!Number.isNaN(value)) {
      if (this.#numbers.size <= MAX_NUMBERED_LEVEL_COUNT) this.#numbers.add(text);
      this.#hasFractions ||= !Number.isInteger(value);
      return;
    }
    // Digits that are no number, as in "007", show that the column holds codes.
    this.#holdsCodes = /^-?\d+$/.test(text);
    this.#invalidCount += rowCount;
    this.#firstInvalid ??= occurrence;
    if (FAILED_FORMULA.test(text)) return;
    this.#wordCount += rowCount;
    this.#firstWord ??= text;
  }

  check(): Note[] {
    const { field } = this.#context;
    if (this.#holdsCodes || !this.#firstInvalid || 2 * this.#invalidCount >= this.#filledCount) return [];
    if (field.type !== "string" && isFewStrays(this.#wordCount, this.#filledCount))
      throw createCellError(
        this.#context,
        this.#firstInvalid,
        "which otherwise holds numbers. Correct or empty the cell",
      );
    const message = `Column ${show(field.name)} is mostly numbers, but was not read as numbers because of ${counted(this.#invalidCount, "cell")} such as ${show(this.#firstWord ?? this.#firstInvalid.text)}. Empty them if they mean missing.`;
    return this.#numbers.size > MAX_NUMBERED_LEVEL_COUNT ? [{ code: "MIXED_COLUMN", message }] : [];
  }
}

export function surveyDeclared({ index }: ColumnContext, kind: ColumnKind): ColumnSurvey {
  const sample = new LevelSample();
  return {
    add(batch) {
      if (kind === "category" && sample.areNumbers)
        for (const cell of batch.getColumn(index).readCells().cells) sample.add(toText(cell).trim());
      return undefined;
    },
    finish: () => ({ kind, levels: [...sample.levels] }),
  };
}

export function surveyText(context: ColumnContext, convention?: DateConvention): ColumnSurvey {
  const { field, index, header, budget } = context;
  const [dates, numbers] = [new DateEvidence(context, convention), new NumberEvidence(context)];
  const [distinct, sample] = [new DistinctCells(budget), new LevelSample()];

  function add(batch: RowBatch, unlabelledFlags: Uint8Array | undefined): undefined {
    const { cells, indices } = batch.getColumn(index).readCells();
    const [firstRows, rowCounts, unlabelledCounts] = [0, 0, 0].map(() => new Int32Array(cells.length));
    for (let row = indices.length - 1; row >= 0; row--) {
      firstRows[indices[row]] = row;
      rowCounts[indices[row]]++;
    }
    for (let row = 0; unlabelledFlags && row < indices.length; row++)
      unlabelledCounts[indices[row]] += unlabelledFlags[row];
    for (let entry = 0; entry < cells.length; entry++) {
      const [cell, rowCount] = [cells[entry], rowCounts[entry]];
      if (cell === null) continue;
      const text = toText(cell).trim();
      const occurrence = {
        text,
        rowCount,
        rowNumber: batch.getRowNumber(firstRows[entry]),
        labelledCount: rowCount - unlabelledCounts[entry],
      };
      dates.add(occurrence, getCellKind(cell));
      numbers.add(occurrence);
      sample.add(text);
      if (text !== "") distinct.add(text, rowCount, isProse);
    }
  }

  function finish(): Inference | ColumnSurvey {
    // Only a layout with separators overrules a declared string, or the name of an id.
    const isCode = sample.areNumbers && (field.type === "string" || isNamedAsId(header));
    const result = isCode ? undefined : dates.finish();
    if (result) return "kind" in result ? result : surveyText(context, result);
    if (field.type === "string" && numbers.isMeasurement) {
      const message = `Column ${show(field.name)} is stored as strings, and was read as numbers. If they are codes, name it in --category.`;
      return surveyNumbers(context, () => surveyDeclared(context, "category"), [{ code: "NUMBERS_AS_TEXT", message }]);
    }
    const counts = { count: distinct.count, distinct: distinct.distinct, prose: distinct.marked };
    return { kind: kindOfStrings(header, counts), levels: [...sample.levels], notes: numbers.check() };
  }
  return { add, finish };
}
