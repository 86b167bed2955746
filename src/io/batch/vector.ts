// One column of a batch. Consumers read it as numbers or as a dictionary, whichever way it is stored.
import { concatenate, indicesWhere, listOf, pick, range } from "../../data/arrays.ts";
import { type Cell, formatDecimal } from "./cell.ts";
import { formatNumber, type NumberForm, roundToDecimals, widenFloat32 } from "./number-form.ts";
import type { DecimalMark, FieldType } from "./schema.ts";
import { DAY_MS, formatDuration, formatTimestamp, MAX_TIME_MS } from "./time.ts";

export interface Numbers {
  /** NaN for nulls and for `otherRows`. The caller must not change it. */
  readonly values: Float64Array;
  /** The rows whose cells the caller has to interpret. */
  readonly otherRows: Int32Array;
  /** For text: the most digits after the decimal mark. */
  readonly decimals?: number;
}

/** `cells` are in the order of their first rows. Each is in use, and two may be equal. */
export interface Dictionary {
  readonly cells: readonly Cell[];
  /** For each row that was read. */
  readonly indices: Int32Array;
}

export interface Vector {
  readNumbers(decimal?: DecimalMark): Numbers;
  /** Reads `rows`, or all rows. */
  readCells(rows?: Int32Array): Dictionary;
}

export const NO_ROWS = new Int32Array(0);

export interface NumberStorage {
  /** 1 where NaN is a value of a float column. Elsewhere NaN is null. */
  readonly nanFlags?: Uint8Array;
  /**
   * Each value times 10^scale, which for a timestamp or duration is its ticks. It is needed where `values` are rounded:
   * for integers beyond 2^53, long decimals and times finer than milliseconds.
   */
  readonly exact?: BigInt64Array | readonly bigint[];
  /** For computed values: the form that they are rounded to and written in. */
  readonly form?: NumberForm;
}

/** `values` are milliseconds since 1970 for dates and timestamps, and days for durations. */
export class NumberVector implements Vector {
  readonly fieldType: FieldType;
  readonly values: Float64Array;
  readonly storage: NumberStorage;

  constructor(fieldType: FieldType, values: Float64Array, storage: NumberStorage = {}) {
    this.fieldType = fieldType;
    this.values = values;
    this.storage = storage;
  }

  readNumbers(): Numbers {
    const { form } = this.storage;
    const values = form ? roundToDecimals(this.values, form.decimals) : this.values;
    return { values: this.fieldType.type === "float32" ? widenFloat32(values) : values, otherRows: NO_ROWS };
  }

  readCells(rows?: Int32Array): Dictionary {
    if (rows) return this.take(rows).readCells();
    const { values } = this.fieldType.type === "untyped" ? this : this.readNumbers();
    const { exact } = this.storage;
    const [cells, indices] = [[] as Cell[], new Int32Array(values.length)];
    const indexByKey = new Map<number | bigint, number>();
    for (let row = 0; row < values.length; row++) {
      const value = values[row];
      const key = exact && !Number.isNaN(value) && !this.#isSafeInteger(value) ? exact[row] : value;
      let index = indexByKey.get(key);
      if (index === undefined) indexByKey.set(key, (index = cells.push(this.#toCell(value, exact?.[row])) - 1));
      indices[row] = index;
    }
    return { cells, indices };
  }

  take(rows: Int32Array): NumberVector {
    const { nanFlags, exact, form } = this.storage;
    const storage = {
      form,
      nanFlags: nanFlags && pick(nanFlags, rows),
      exact: exact && listOf(rows.length, (index) => exact[rows[index]]),
    };
    return new NumberVector(this.fieldType, pick(this.values, rows), storage);
  }

  /** `exact`, which is derived from `values` if the vector has none. Nulls are 0. */
  getExact(): ArrayLike<bigint> {
    const { values } = this.readNumbers();
    return this.storage.exact ?? listOf(values.length, (row) => this.#toExact(values[row] || 0));
  }

  #isSafeInteger(value: number): boolean {
    return this.fieldType.type === "integer" && Number.isSafeInteger(value);
  }

  #toExact(value: number): bigint {
    const { type, scale = 0 } = this.fieldType;
    if (type === "timestamp") return (BigInt(Math.round(value)) * 10n ** BigInt(scale)) / 1000n;
    const scaled = (type === "duration" ? value * (DAY_MS / 1000) : value) * Number(`1e${scale}`);
    return BigInt(Math.round(scaled));
  }

  #toCell(value: number, storedExact: bigint | undefined): Cell {
    const { type, scale = 0, isUtc } = this.fieldType;
    if (type === "untyped") return formatNumber(value, this.storage.form!);
    if (Number.isNaN(value)) return null;
    if (type === "any" || this.#isSafeInteger(value)) return value;
    // The point keeps a column of whole floats from being read back as integers.
    if (type === "float32" || type === "float64")
      return Number.isSafeInteger(value) ? { kind: "number", text: `${value}.0` } : value;
    if ((type === "date" || type === "timestamp") && Math.abs(value) > MAX_TIME_MS)
      return value < 0 ? "-infinity" : "infinity";
    if (!Number.isFinite(value)) return value;
    if (type === "date") return { kind: "date", text: new Date(value).toISOString().split("T")[0] };
    const unscaled = storedExact ?? this.#toExact(value);
    if (type === "timestamp") return { kind: "date", text: formatTimestamp(unscaled, scale) + (isUtc ? "Z" : "") };
    if (type === "duration") return { kind: "duration", text: formatDuration(unscaled, scale) };
    return { kind: "number", text: formatDecimal({ unscaled, scale }) };
  }
}

/** Maps a cell's index to its new index plus 1. It is all zeros between calls, so a large dictionary costs nothing. */
let remapping = new Int32Array(0);

/** `cells` may be shared by many vectors, and may hold cells that this one does not use. */
export class CellVector implements Vector {
  readonly #cells: readonly Cell[];
  readonly #indices: Int32Array;

  constructor({ cells, indices }: Dictionary) {
    this.#cells = cells;
    this.#indices = indices;
  }

  readNumbers(): Numbers {
    const [cells, indices] = [this.#cells, this.#indices];
    const values = new Float64Array(indices.length);
    for (let row = 0; row < values.length; row++) {
      const cell = cells[indices[row]];
      values[row] = typeof cell === "number" ? cell : NaN;
    }
    const isOther = (row: number) => Number.isNaN(values[row]) && cells[indices[row]] !== null;
    return { values, otherRows: indicesWhere(values.length, isOther) };
  }

  readCells(rows?: Int32Array): Dictionary {
    const indices = rows ? pick(this.#indices, rows) : this.#indices.slice();
    if (remapping.length < this.#cells.length) remapping = new Int32Array(this.#cells.length);
    const usedIndices: number[] = [];
    for (let row = 0; row < indices.length; row++)
      indices[row] = (remapping[indices[row]] ||= usedIndices.push(indices[row])) - 1;
    for (const index of usedIndices) remapping[index] = 0;
    return { cells: pick(this.#cells, usedIndices), indices };
  }
}

/** One cell for each row. Equal strings are stored once, so that consumers interpret them once. */
export function toVector(rowCells: readonly Cell[]): Vector {
  if (rowCells.every((cell) => cell === null || typeof cell === "number")) {
    const values = new Float64Array(rowCells.length);
    for (let row = 0; row < values.length; row++) values[row] = rowCells[row] ?? NaN;
    return new NumberVector({ type: "any" }, values);
  }
  const [cells, indices] = [[] as Cell[], range(rowCells.length)];
  const indexByCell = new Map<Cell, number>();
  for (let row = 0; row < indices.length; row++) {
    const cell = rowCells[row];
    if (row > 0 && cell === rowCells[row - 1]) {
      indices[row] = indices[row - 1];
      continue;
    }
    const isShared = typeof cell !== "number" && (cell === null || typeof cell !== "object");
    const index = isShared ? indexByCell.get(cell) : undefined;
    indices[row] = index ?? cells.push(cell) - 1;
    if (isShared && index === undefined) indexByCell.set(cell, indices[row]);
  }
  return new CellVector({ cells, indices });
}

/** One cell for each row. */
export function listCells(vector: Vector): Cell[] {
  const { cells, indices } = vector.readCells();
  return pick(cells as Cell[], indices);
}

export function mapCells(vector: Vector, transform: (cell: Cell) => Cell): Vector {
  const { cells, indices } = vector.readCells();
  return new CellVector({ cells: cells.map(transform), indices });
}

export function takeVector(vector: Vector, rows: Int32Array): Vector {
  return vector instanceof NumberVector ? vector.take(rows) : new CellVector(vector.readCells(rows));
}

export function concatVectors(vectors: readonly Vector[]): Vector {
  if (vectors.length === 1) return vectors[0];
  if (vectors.every((vector) => vector instanceof NumberVector)) {
    const hasAny = (key: keyof NumberStorage) => vectors.some(({ storage }) => storage[key]);
    const getFlags = ({ storage, values }: NumberVector) => storage.nanFlags ?? new Uint8Array(values.length);
    return new NumberVector(
      vectors[0].fieldType,
      concatenate(vectors.map((vector) => (vector.storage.form ? vector.readNumbers().values : vector.values))),
      {
        nanFlags: hasAny("nanFlags") ? concatenate(vectors.map(getFlags)) : undefined,
        exact: hasAny("exact") ? vectors.flatMap((vector) => Array.from(vector.getExact())) : undefined,
      },
    );
  }
  const dictionaries = vectors.map((vector) => vector.readCells());
  let offset = 0;
  const indices = dictionaries.map((dictionary) => {
    const start = offset;
    offset += dictionary.cells.length;
    return dictionary.indices.map((index) => start + index);
  });
  return new CellVector({ cells: dictionaries.flatMap(({ cells }) => cells), indices: concatenate(indices) });
}
