// Reads a batch's columns as the kind that they had in training, whatever they look like.
import { range } from "../data/arrays.ts";
import { counted, type RarefitError, show } from "../data/errors.ts";
import { getCachedMatcher, hashName, parseBoolean } from "../data/match-names.ts";
import { isUsable, LARGEST_VALUE } from "../data/matrix.ts";
import { type Column, isNumberKind } from "../data/table.ts";
import type { RowBatch } from "../io/batch/batch.ts";
import { type Cell, toText } from "../io/batch/cell.ts";
import { createNumberForm } from "../io/batch/number-form.ts";
import { createRowError, type DecimalMark, type Field, type Schema } from "../io/batch/schema.ts";
import { DAY_MS, parseDuration } from "../io/batch/time.ts";
import { listCells, mapCells, type Vector } from "../io/batch/vector.ts";
import { toNumberVector } from "../io/infer/cast.ts";
import { mapToValues, readTimes } from "../io/infer/date-column.ts";
import { type DateOrder, DEFAULT_CONVENTION, isMissingDate, splitDate, toTime } from "../io/infer/dates.ts";
import { getDecimalMark } from "../io/infer/decimal-marks.ts";
import { completeNumbers, isNumberText, parseNumberCell } from "../io/infer/numbers.ts";
import { toFeatureText } from "../io/table-builder.ts";
import type { Note } from "../step/job.ts";
import type { ExpectedColumn, ExpectedRows } from "../workflow/model-file/expected.ts";
import type { NewRowOptions } from "./new-rows.ts";

export type LocatedColumn = ExpectedColumn & { readonly position: number };
type CreateError = (problem: string) => RarefitError;

/** Models up to 0.4.0 learned a workbook's times of day as dates on this day. */
const EXCEL_EPOCH_MS = Date.UTC(1899, 11, 30);

export class ModelColumnReader {
  readonly #column: LocatedColumn;
  readonly #schema: Schema;
  readonly #field: Field;
  readonly #decimal: DecimalMark;
  readonly #dateOrder: DateOrder | undefined;
  readonly #categoryHashes: ReadonlySet<number>;
  #unseenCount = 0;
  #firstUnseen: string | undefined;

  constructor(column: LocatedColumn, schema: Schema, { file }: ExpectedRows, options: NewRowOptions) {
    this.#column = column;
    this.#schema = schema;
    this.#field = schema.fields[column.position];
    const isLikeTraining = file?.delimiter === (schema.dialect?.delimiter ?? ",");
    const trainedMark = isLikeTraining && !options.decimal ? (column.decimal ?? file.decimal) : undefined;
    this.#decimal = isNumberKind(column.kind) ? chooseDecimalMark(this.#field, schema, column, trainedMark) : ".";
    this.#dateOrder = options.dateOrder ?? column.dateOrder;
    this.#categoryHashes = new Set(column.categoryHashes);
  }

  read(batch: RowBatch): Column {
    const { name, kind, position } = this.#column;
    const vector = batch.getColumn(position);
    const parseWith = (parse: (cell: Cell, createError: CreateError) => number) => (cell: Cell, getRow: () => number) =>
      parse(cell, (problem) =>
        createRowError(
          this.#schema,
          batch.getRowNumber(getRow()),
          `has ${show(toText(cell))} in column ${show(name)}, ${problem}.`,
        ),
      );
    if (kind === "category") return this.#readCategories(vector);
    if (kind === "text" || kind === "id")
      return { name, kind, values: listCells(mapCells(vector, toFeatureText)) as (string | null)[] };
    const { type } = this.#field;
    const holdsTimes = type === "date" || type === "timestamp";
    if (kind === "date")
      return {
        name,
        kind,
        values: holdsTimes
          ? readTimes(toNumberVector(vector, this.#field))
          : mapToValues(vector, parseWith(this.#parseDate)),
      };
    const numbers = holdsTimes
      ? { values: new Float64Array(batch.rowCount), otherRows: range(batch.rowCount) }
      : vector.readNumbers(this.#decimal);
    const values = completeNumbers(vector, numbers, parseWith(this.#parseNumber))!;
    // Models up to 0.4.0 learned Parquet's times of day as integers of the column's unit.
    const ticksPerDay = 86_400 * Number(`1e${this.#field.scale ?? 0}`);
    return {
      name,
      kind,
      values: kind === "integer" && type === "duration" ? values.map((days) => Math.round(days * ticksPerDay)) : values,
    };
  }

  getNotes(): Note[] {
    const message = `Column ${show(this.#column.name)} has a category that the model does not know in ${counted(this.#unseenCount, "row")}, such as ${show(this.#firstUnseen)}.`;
    return this.#unseenCount > 0 ? [{ code: "UNSEEN_CATEGORIES", message }] : [];
  }

  readonly #parseNumber = (cell: Cell, createError: CreateError): number => {
    const text = toText(cell).trim();
    // Only where the kind is unknown do "007" and 16 digits show a code.
    const value =
      parseNumberCell(cell, createNumberForm(this.#decimal)) ??
      (/^-?\d+$/.test(text) ? Number(text) : this.#column.isBinary ? parseBoolean(text) : undefined);
    if (value === undefined) {
      const hint = isNumberText(text) ? ", or give the column one decimal mark" : "";
      throw createError(`which the model reads as numbers. Correct or empty the cell${hint}`);
    }
    if (isUsable(value) || Number.isNaN(value)) return value;
    throw createError(`but numbers must be within ±${LARGEST_VALUE}. Correct or empty the cell`);
  };

  readonly #parseDate = (cell: Cell, createError: CreateError): number => {
    const text = toText(cell).trim();
    if (isMissingDate(text)) return NaN;
    if (typeof cell === "object" && cell?.kind === "duration")
      return EXCEL_EPOCH_MS + Math.round(parseDuration(text) * DAY_MS);
    const parts = splitDate(text);
    const { firstYear = DEFAULT_CONVENTION.firstYear } = this.#column;
    const orders: DateOrder[] = this.#dateOrder ? [this.#dateOrder] : parts?.first ? ["day", "month"] : ["day"];
    const times = orders
      .map((order) => (parts ? toTime(parts, { order, firstYear }) : NaN))
      .filter((time) => !Number.isNaN(time));
    if (times.length > 0 && times[0] === times.at(-1)) return times[0];
    if (times.length > 0)
      throw createError("which may have the day or the month first. Pass --date-order day or month");
    const order = parts?.first && this.#dateOrder ? ` with the ${this.#dateOrder} first (see --date-order)` : "";
    throw createError(`which the model reads as dates${order}. Correct or empty the cell`);
  };

  #readCategories(vector: Vector): Column {
    const { name, levels: knownLevels } = this.#column;
    const { cells, indices } = vector.readCells();
    const levels: string[] = [];
    const [codes, unseenFlags] = [new Int32Array(cells.length), new Uint8Array(cells.length)];
    for (const [entry, cell] of cells.entries()) {
      const text = toText(cell).trim();
      const knownIndex = knownLevels ? getCachedMatcher(knownLevels)(text) : -1;
      const level = knownIndex < 0 ? text : knownLevels![knownIndex];
      codes[entry] = level ? levels.push(level) - 1 : -1;
      unseenFlags[entry] = Number(
        knownLevels !== undefined && knownIndex < 0 && text !== "" && !this.#categoryHashes.has(hashName(text)),
      );
      if (unseenFlags[entry]) this.#firstUnseen ??= text;
    }
    const values = new Int32Array(indices.length);
    let unseenCount = 0;
    for (let row = 0; row < values.length; row++) {
      values[row] = codes[indices[row]];
      unseenCount += unseenFlags[indices[row]];
    }
    this.#unseenCount += unseenCount;
    return { name, kind: "category", values, levels };
  }
}

/** What a few rows cannot show is taken from training. */
function chooseDecimalMark(
  field: Field,
  { fields }: Schema,
  column: LocatedColumn,
  trainedMark: DecimalMark | undefined,
): DecimalMark {
  const { mark = ".", isFromColumn, ambiguity } = field.decimal ?? {};
  if (isFromColumn || ambiguity?.mayBeList) return mark;
  const isFromFile = !ambiguity && !column.decimal && fields.some(({ decimal }) => decimal?.isFromColumn);
  return trainedMark && !isFromFile ? trainedMark : getDecimalMark(field);
}
