// Surveys a column for as long as its cells are numbers.
import { isNamedAsId, isNamedAsIndex, kindOfStrings, kindOfWholeNumbers } from "../../data/column.ts";
import { RarefitError, show } from "../../data/errors.ts";
import { isUsable, LARGEST_VALUE } from "../../data/matrix.ts";
import type { Note } from "../../step/job.ts";
import { Extent } from "../../step/rows/extent.ts";
import type { RowBatch } from "../batch/batch.ts";
import { getCellKind } from "../batch/cell.ts";
import { countDecimals, createNumberForm } from "../batch/number-form.ts";
import { isNumericType } from "../batch/schema.ts";
import { mapCells, NumberVector, type Vector } from "../batch/vector.ts";
import type { ColumnContext, ColumnSurvey, Inference } from "./column.ts";
import { toEpochDay } from "./dates.ts";
import { getDecimalMark } from "./decimal-marks.ts";
import { DistinctCells } from "./distinct.ts";
import { completeNumbers, parseNumberCell } from "./numbers.ts";

/** An integer of 16 digits is an id, as in `parseNumber`. */
const MIN_ID = 1e15;
/** With fewer cells, being valid as YYYYMMDD may be chance. */
const MIN_COMPACT_DATE_COUNT = 3;

function isCompactDate(value: number): boolean {
  if (!(value > 19e6 && value < 21e6)) return value === 99_991_231;
  return !Number.isNaN(toEpochDay(Math.floor(value / 1e4), Math.floor(value / 100) % 100, value % 100));
}

/** `surveyAsText` takes over at the first word, or if the numbers are dates. */
export function surveyNumbers(context: ColumnContext, surveyAsText: () => ColumnSurvey, notes?: Note[]): ColumnSurvey {
  const { field, index, header, budget } = context;
  const form = createNumberForm(field.decimal?.mark);
  const extent = new Extent();
  const distinct = isNamedAsIndex(header, index) ? new DistinctCells(budget) : undefined;
  let [count, firstValue, areWhole, countUpwards, areDates] = [0, 0, true, index === 0, !isNamedAsId(header)];
  let [hasTypedNumbers, hasDurations] = [isNumericType(field), field.type === "duration"];
  let rangeError: RarefitError | undefined;

  function readValues(vector: Vector): Float64Array | undefined {
    const numbers = vector.readNumbers(form.decimal);
    form.decimals = Math.max(form.decimals, numbers.decimals ?? countDecimals(numbers.values, form.decimals));
    if (field.type === "any") hasTypedNumbers ||= numbers.values.some((value) => !Number.isNaN(value));
    return completeNumbers(vector, numbers, (cell) => {
      hasTypedNumbers ||= cell !== null && getCellKind(cell) === "number";
      hasDurations ||= cell !== null && getCellKind(cell) === "duration";
      return parseNumberCell(cell, form);
    });
  }

  /** Returns false at an id that a float cannot hold. */
  function addWholeNumbers(values: Float64Array): boolean {
    for (let row = 0; row < values.length && areWhole; row++) {
      const value = values[row];
      if (Number.isNaN(value)) continue;
      if (Math.abs(value) >= MIN_ID && field.type === "integer") return false;
      areWhole = Number.isInteger(value);
      if (count === 0) firstValue = value;
      countUpwards &&= value === firstValue + count && (firstValue === 0 || firstValue === 1);
      areDates &&= areWhole && isCompactDate(value);
      count++;
      distinct?.addNumber(value);
    }
    return true;
  }

  function add(batch: RowBatch, unlabelledFlags: Uint8Array | undefined): ColumnSurvey | undefined {
    const allValues = readValues(batch.getColumn(index));
    if (!allValues || !addWholeNumbers(allValues)) return surveyAsText();
    const values = unlabelledFlags ? allValues.map((value, row) => (unlabelledFlags[row] ? NaN : value)) : allValues;
    extent.addAll(values, values.length);
    if (!rangeError && extent.lowest <= extent.highest && !(isUsable(extent.lowest) && isUsable(extent.highest))) {
      const row = values.findIndex((value) => !isUsable(value) && !Number.isNaN(value));
      const location = `${context.schema.format === "csv" ? "on line" : "in row"} ${batch.getRowNumber(row)}`;
      const message = `Column ${show(field.name)} has ${values[row]} ${location}, but numbers must be within ±${LARGEST_VALUE}. Replace it, or leave the cell empty.`;
      rangeError = new RarefitError("NOT_FINITE", message);
    }
    return undefined;
  }

  function toVector(values: Float64Array): Vector {
    if (hasDurations) return new NumberVector(field.type === "any" ? { type: "duration", scale: 3 } : field, values);
    if (hasTypedNumbers || field.type === "untyped") return new NumberVector(field, values, { form });
    return mapCells(new NumberVector({ type: "untyped" }, values, { form }), (text) => text || null);
  }

  function finish(): Inference | ColumnSurvey {
    if (count === 0) return { kind: kindOfStrings(header, { count, distinct: 0, prose: 0 }) };
    if (areDates && count >= MIN_COMPACT_DATE_COUNT && form.decimals === 0) return surveyAsText();
    const wholeNumbers = { count, areDifferent: () => distinct!.distinct === count, countUpwards: () => countUpwards };
    const kind = areWhole && !hasDurations ? kindOfWholeNumbers(header, index, wholeNumbers) : "number";
    if (kind === "id" && !context.isKept) return { kind };
    if (rangeError) throw rangeError;
    return {
      kind: kind === "id" ? "integer" : kind,
      extent,
      notes,
      decimal: getDecimalMark(field),
      toValues: (vector) => readValues(vector)!,
      toVector,
    };
  }
  return { add, finish };
}
