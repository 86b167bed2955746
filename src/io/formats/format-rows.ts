// Turns columns into rows of UTF-8 text, for every text format.
import { listOf, range } from "../../data/arrays.ts";
import { kernel } from "../../wasm/generated/format.ts";
import type { Heap } from "../../wasm/heap.ts";
import type { Lines } from "../batch/batch.ts";
import { type Cell, toText } from "../batch/cell.ts";
import { MAX_FIXED_DECIMALS } from "../batch/number-form.ts";
import type { DecimalMark } from "../batch/schema.ts";
import { NumberVector, type Vector } from "../batch/vector.ts";

export interface ColumnPart {
  readonly vector: Vector;
  /** Called once for each dictionary cell. Most numbers bypass it. */
  readonly formatCell: (cell: Cell) => string;
  /** For numbers whose vector has no form of its own. */
  readonly decimal?: DecimalMark;
  /** Numbers whose decimal mark is this go through `formatCell`, to be quoted. */
  readonly delimiter?: string;
}

/** A constant, a column's cell, or the row's line in its file. */
export type RowPart = string | ColumnPart | Lines;

/** As in assembly/format/rows.ts. */
const [SHORTEST, SHORTEST_FLOAT, MAX_NUMBER_BYTES] = [-1, -2, 32];
const NON_FINITE = Float64Array.of(NaN, Infinity, -Infinity);
const encoder = new TextEncoder();

/** Fields 2 to 8 of a part in assembly/format/rows.ts, and the most bytes that its cells take. */
interface LoadedPart {
  readonly fields: readonly number[];
  readonly byteCount: number;
}

export function formatRows(rowCount: number, parts: readonly RowPart[]): Uint8Array {
  return kernel.borrowSync(({ wasm, heap }) => {
    wasm.setPowerTable(heap.keep(kernel, () => heap.copy(Uint32Array, computePowerTable()).pointer));
    const descriptors: number[] = [];
    let [prefix, byteCount, partCount] = ["", 0, 0];
    function addPart({ fields, byteCount: cellByteCount }: LoadedPart): void {
      const { pointer, length } = heap.copy(Uint8Array, encoder.encode(prefix));
      descriptors.push(pointer, length, ...listOf(7, (index) => fields[index] ?? 0));
      [prefix, byteCount, partCount] = ["", byteCount + rowCount * length + cellByteCount, partCount + 1];
    }
    for (const part of parts) {
      if (typeof part === "string") prefix += part;
      else addPart("vector" in part ? loadColumn(heap, part) : loadStrings(heap, part, range(rowCount)));
    }
    addPart({ fields: [], byteCount: 0 });
    const [table, output] = [heap.copy(Int32Array, descriptors), heap.reserve(Uint8Array, byteCount)];
    const end = wasm.writeRows(output.pointer, table.pointer, partCount, rowCount) >>> 0;
    return output.view().slice(0, end - output.pointer);
  });
}

function loadColumn(heap: Heap, { vector, formatCell, decimal = ".", delimiter }: ColumnPart): LoadedPart {
  const isNumeric = vector instanceof NumberVector;
  const decimals = isNumeric ? getDecimals(vector) : undefined;
  const mark = isNumeric && vector.fieldType.type === "untyped" ? vector.storage.form!.decimal : decimal;
  if (!isNumeric || decimals === undefined || mark === delimiter) {
    const { cells, indices } = vector.readCells();
    const texts = cells.map((cell) => formatCell(isNumeric && mark === "," ? toText(cell).replace(".", mark) : cell));
    return loadStrings(heap, encodeStrings(texts), indices);
  }
  const { fieldType, storage } = vector;
  const { form } = storage;
  const strings = encodeStrings(new NumberVector(fieldType, NON_FINITE, { form }).readCells().cells.map(formatCell));
  const isRoundedByKernel = decimals >= 0;
  const values = heap.copy(Float64Array, isRoundedByKernel ? vector.values : vector.readNumbers().values);
  const [, , ...stringFields] = loadStrings(heap, strings, range(0)).fields;
  return {
    fields: [values.pointer, 0, ...stringFields, decimals, mark.charCodeAt(0)],
    byteCount: values.length * Math.max(MAX_NUMBER_BYTES, strings.bytes.length),
  };
}

/** Undefined for numbers that the kernel cannot write. */
function getDecimals({ fieldType, storage: { form, exact }, values }: NumberVector): number | undefined {
  const { type, scale = 0, precision = Infinity } = fieldType;
  if (type === "untyped" && form!.prefix + form!.suffix !== "") return undefined;
  const isFixed = form && form.decimals <= MAX_FIXED_DECIMALS;
  if (type === "untyped") return isFixed ? form.decimals : SHORTEST;
  if (type === "float32" || type === "float64") return SHORTEST_FLOAT;
  if (type === "decimal") return precision <= MAX_FIXED_DECIMALS && scale >= 0 ? scale : undefined;
  const isRounded = exact && values.some((value) => Math.abs(value) > Number.MAX_SAFE_INTEGER);
  return type === "any" || (type === "integer" && !isRounded) ? SHORTEST : undefined;
}

type Strings = Pick<Lines, "bytes" | "starts" | "ends">;

function encodeStrings(texts: readonly string[]): Strings {
  const joined = texts.join("");
  const buffer = new Uint8Array(3 * joined.length);
  const isAscii = encoder.encodeInto(joined, buffer).written === joined.length;
  const offsets = new Int32Array(texts.length + 1);
  for (let index = 0; index < texts.length; index++) {
    const [text, start] = [texts[index], offsets[index]];
    offsets[index + 1] = start + (isAscii ? text.length : encoder.encodeInto(text, buffer.subarray(start)).written);
  }
  return { bytes: buffer.subarray(0, offsets[texts.length]), starts: offsets, ends: offsets.subarray(1) };
}

function loadStrings(heap: Heap, { bytes, starts, ends }: Strings, indices: Int32Array): LoadedPart {
  let byteCount = 0;
  for (let row = 0; row < indices.length; row++) byteCount += ends[indices[row]] - starts[indices[row]];
  const load = (array: Int32Array) => heap.copy(Int32Array, array).pointer;
  return { fields: [0, load(indices), heap.copy(Uint8Array, bytes).pointer, load(starts), load(ends)], byteCount };
}

/** See `setPowerTable` in assembly/format/shortest.ts. */
function computePowerTable(): Uint32Array {
  const table = new BigUint64Array(2 * 617);
  for (let power = 0, value = 1n; power <= 324; power++, value *= 10n) {
    // floor(power * log2(10)) + 1
    const bitCount = BigInt(((power * 1_741_647) >> 19) + 1);
    const set = (index: number, leading: bigint) => table.set([leading, leading >> 64n], 2 * index);
    set(292 + power, -((-value << 128n) >> bitCount));
    if (power > 0 && power <= 292) set(292 - power, (1n << (127n + bitCount)) / value + 1n);
  }
  return new Uint32Array(table.buffer);
}
