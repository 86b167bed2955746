// Gives a column of text or of mixed cells the one type that all its cells fit, for writers of typed formats.
import { listOf } from "../../data/arrays.ts";
import { type Cell, type CellKind, getCellKind, JSON_NUMBER, toText } from "../batch/cell.ts";
import { createNumberForm } from "../batch/number-form.ts";
import { type Field, type FieldType, isNumericType, isTemporal } from "../batch/schema.ts";
import { getTicksPerSecond, parseDuration, parseFraction } from "../batch/time.ts";
import { mapCells, NumberVector, type Vector } from "../batch/vector.ts";
import { NO_LABEL } from "./classes.ts";
import { parseIsoTime } from "./dates.ts";
import { completeNumbers, isMissingWord, parseNumber } from "./numbers.ts";

const MAX_DECIMAL_DIGITS = 38;

/** The typed cell that the untyped `text` looks like. A number with a currency or percent sign stays a string. */
function parseUntyped(text: string, { decimal: evidence }: Field, keepsSpelling: boolean): Cell {
  const decimal = evidence?.mark ?? ".";
  if (keepsSpelling ? NO_LABEL.test(text) : isMissingWord(text)) return null;
  if (/^(?:true|false)$/.test(keepsSpelling ? text : text.toLowerCase())) return /^t/i.test(text);
  if (!Number.isNaN(parseIsoTime(text))) return keepsSpelling && text.length > 10 ? text : { kind: "date", text };
  if (keepsSpelling)
    return String(Number(text)) === text.replace(/\.0$/, "") && JSON_NUMBER.test(text)
      ? { kind: "number", text }
      : text;
  if (evidence?.ambiguity) return text;
  if (JSON_NUMBER.test(text) && (decimal === "." || !text.includes("."))) return { kind: "number", text };
  const form = createNumberForm(decimal);
  const value = parseNumber(text, decimal, form);
  return Number.isFinite(value) && form.prefix + form.suffix === "" ? value : text;
}

/** Finds the type of an `untyped` or `any` column. With `keepsSpelling`, only one that writes each cell as it is. */
export class TypeSurvey {
  readonly #field: Field;
  readonly #keepsSpelling: boolean;
  readonly #kinds = new Set<CellKind>();
  readonly #numberForms = new Set<"integer" | "fraction">();
  #fits64Bits = true;
  #longestText = "";
  #isUtc = false;

  constructor(field: Field, keepsSpelling: boolean) {
    this.#field = field;
    this.#keepsSpelling = keepsSpelling;
  }

  add(vector: Vector): void {
    if (this.#kinds.has("string")) return;
    let rows: Int32Array | undefined;
    if (!this.#keepsSpelling && !this.#field.decimal?.ambiguity) {
      const { values, otherRows, decimals } = vector.readNumbers(this.#field.decimal?.mark);
      if (values.some((value) => !Number.isNaN(value))) {
        const isWhole = !decimals && values.every((value) => Number.isSafeInteger(value) || Number.isNaN(value));
        this.#kinds.add("number");
        this.#numberForms.add(isWhole ? "integer" : "fraction");
      }
      rows = otherRows;
    }
    for (const cell of vector.readCells(rows).cells) this.#addCell(this.#parse(cell));
  }

  /** The column's type, and the function that converts its vectors, synthetic ones included. */
  finish(): { fieldType: FieldType; cast: (vector: Vector) => Vector } {
    const fieldType = this.#getType();
    const isUntyped = this.#field.type === "untyped";
    const castCell = (cell: Cell): Cell =>
      fieldType.type !== "string"
        ? this.#parse(cell)
        : cell === null || (isUntyped && cell === "")
          ? null
          : toText(cell);
    const castNumbers = (vector: Vector) =>
      completeNumbers(vector, vector.readNumbers(this.#field.decimal?.mark), (cell) => {
        const text = toText(castCell(cell));
        // Longer numbers keep their digits as literals.
        return text.length > 15 && toText(Number(text)) !== text ? undefined : Number(text || NaN);
      });
    function cast(vector: Vector): Vector {
      const values = fieldType.type === "integer" || fieldType.type === "float64" ? castNumbers(vector) : undefined;
      return values ? new NumberVector(fieldType, values) : mapCells(vector, castCell);
    }
    return { fieldType, cast };
  }

  #parse(cell: Cell): Cell {
    const isText = this.#field.type === "untyped" && typeof cell === "string";
    return isText ? parseUntyped(cell, this.#field, this.#keepsSpelling) : cell;
  }

  #addCell(cell: Cell): void {
    if (cell === null) return;
    const [kind, text] = [getCellKind(cell), toText(cell)];
    this.#kinds.add(kind);
    if (text.length > this.#longestText.length) this.#longestText = text;
    this.#isUtc ||= kind === "date" && text.endsWith("Z");
    if (kind !== "number") return;
    const isInteger = /^[+-]?\d+$/.test(text);
    this.#numberForms.add(isInteger ? "integer" : "fraction");
    this.#fits64Bits &&= !isInteger || text.length < 19 || BigInt.asIntN(64, BigInt(text)) === BigInt(text);
  }

  #getType(): FieldType {
    const kind = this.#kinds.size === 1 ? [...this.#kinds][0] : "string";
    const text = this.#longestText;
    const scale = /\.\d{7}/.test(text) ? 9 : 6;
    if (kind === "date")
      return text.includes(":") ? { type: "timestamp", scale, isUtc: this.#isUtc } : { type: "date" };
    if (kind !== "number") return kind === "duration" ? { type: kind, scale } : { type: kind };
    // Among floats, the class 1 would be spelled 1.0.
    if (this.#keepsSpelling && this.#numberForms.size > 1) return { type: "string" };
    if (this.#numberForms.has("fraction")) return { type: "float64" };
    if (this.#fits64Bits) return { type: "integer" };
    return text.length > MAX_DECIMAL_DIGITS
      ? { type: "string" }
      : { type: "decimal", precision: MAX_DECIMAL_DIGITS, scale: 0 };
  }
}

/** For a column of a numeric or temporal type, whose cells may be literals. */
export function toNumberVector(vector: Vector, fieldType: FieldType): NumberVector {
  if (vector instanceof NumberVector && vector.fieldType.type === fieldType.type) return vector;
  const { type, scale = 0 } = fieldType;
  const { cells, indices } = vector.readCells();
  const texts = cells.map(toText);
  const parse = type === "duration" ? parseDuration : isTemporal(fieldType) ? parseIsoTime : Number;
  const cellValues = texts.map((text) =>
    text === "" ? NaN : text.endsWith("infinity") ? Number(text.replace("i", "I")) : parse(text),
  );
  const values = new Float64Array(indices.length);
  for (let row = 0; row < values.length; row++) values[row] = cellValues[indices[row]];

  function toExact(text: string, index: number): bigint {
    const value = cellValues[index];
    // DuckDB and PostgreSQL store an infinite timestamp as the largest integer.
    if (!Number.isFinite(value)) return BigInt(Math.sign(value) || 0) * (2n ** 63n - 1n);
    if (isNumericType(fieldType)) {
      const [, whole, fraction = ""] = /^([+-]?\d+)(?:\.(\d+))?$/.exec(text) ?? [];
      return BigInt(
        whole ? whole + fraction.padEnd(scale, "0").slice(0, scale) : Math.round(value * Number(`1e${scale}`)),
      );
    }
    const wholeSeconds =
      type === "duration" ? Math.round(86_400 * Math.abs(parse(text.split(".")[0]))) : Math.floor(value / 1000);
    const ticks = BigInt(wholeSeconds) * getTicksPerSecond(scale) + parseFraction(text, scale);
    return type === "duration" && value < 0 ? -ticks : ticks;
  }
  const needsExact =
    type === "integer" ? texts.some((text) => text.length > 15) : ["decimal", "timestamp", "duration"].includes(type);
  if (!needsExact) return new NumberVector(fieldType, values);
  const cellExacts = texts.map(toExact);
  return new NumberVector(fieldType, values, { exact: listOf(indices.length, (row) => cellExacts[indices[row]]) });
}
