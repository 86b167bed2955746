import type { Data } from "./input.ts";
import { type Matrix, rowStart } from "./matrix.ts";
import { scramble } from "./random.ts";
import type { Table } from "./table.ts";
import { weightByCode } from "./weights.ts";

const FIRST_VALUES = 8;
const SIGN_BIT = 1 << 31;
const MULTIPLIER = 0x21f0aaad;

/** For each row, the first row that equals it, which may be itself. A table's ids are not compared. */
export function firstIdenticalRows(X: Data): Int32Array {
  return X.kind === "table" ? firstIdenticalTableRows(X) : firstIdenticalMatrixRows(X);
}

function firstIdenticalMatrixRows(X: Matrix): Int32Array {
  const { data } = X;
  const indices = X.kind === "sparse" ? X.indices : undefined;
  const words = wordsOf(data);
  const wordsPerValue = data.BYTES_PER_ELEMENT / 4;
  const hashRow = (row: number, most: number) => {
    const start = rowStart(X, row);
    const end = Math.min(start + most, rowStart(X, row + 1));
    return mix(indices ? mix(0, indices, start, end) : 0, words, start * wordsPerValue, end * wordsPerValue);
  };
  // A row's first values mostly tell it from all others, and then the rest need not be read.
  const hashes = new Int32Array(X.rows);
  for (let row = 0; row < X.rows; row++) hashes[row] = hashRow(row, FIRST_VALUES);
  if (data.length > X.rows * FIRST_VALUES || indices) {
    const alike = firstMatches(hashes, () => true);
    const sizes = weightByCode(alike, X.rows, undefined);
    for (let row = 0; row < X.rows; row++) if (sizes[alike[row]] > 1) hashes[row] = hashRow(row, data.length);
  }
  return firstMatches(hashes, (a, b) => {
    const start = rowStart(X, a);
    const end = rowStart(X, a + 1);
    const shift = rowStart(X, b) - start;
    if (rowStart(X, b + 1) !== end + shift) return false;
    for (let entry = start; entry < end; entry++) {
      if (!same(data[entry], data[entry + shift]) || (indices && indices[entry] !== indices[entry + shift]))
        return false;
    }
    return true;
  });
}

function firstIdenticalTableRows(table: Table): Int32Array {
  const compared = table.columns.filter((column) => column.kind !== "id");
  const columns = (compared.length > 0 ? compared : table.columns).map(({ values }) =>
    ArrayBuffer.isView(values) ? values : firstEqualStrings(values),
  );
  const hashes = new Int32Array(table.rows);
  for (const values of columns) {
    const [words, wordsPerValue] = [wordsOf(values), values.BYTES_PER_ELEMENT / 4];
    for (let row = 0; row < table.rows; row++)
      hashes[row] = mix(hashes[row], words, row * wordsPerValue, (row + 1) * wordsPerValue);
  }
  return firstMatches(hashes, (a, b) => columns.every((values) => same(values[a], values[b])));
}

function firstEqualStrings(values: readonly (string | null)[]): Int32Array {
  const firstRows = new Map<string | null, number>();
  return Int32Array.from(values, (value, row) => firstRows.get(value) ?? (firstRows.set(value, row), row));
}

function wordsOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Int32Array {
  return new Int32Array(buffer, byteOffset, byteLength / 4);
}

function mix(hash: number, words: Int32Array, start: number, end: number): number {
  for (let index = start; index < end; index++) {
    // -0 equals 0, so it must hash alike.
    const word = words[index] === SIGN_BIT ? 0 : words[index];
    hash =
      (((hash << 5) | (hash >>> 27)) + Math.imul(word ^ (word >>> 16), (MULTIPLIER + 2 * (index - start)) | 0)) | 0;
  }
  return hash;
}

function same(a: number, b: number): boolean {
  return a === b || (Number.isNaN(a) && Number.isNaN(b));
}

function firstMatches(hashes: Int32Array, equal: (a: number, b: number) => boolean): Int32Array {
  const mask = -1 >>> Math.clz32(2 * hashes.length + 1);
  const slots = new Int32Array(mask + 1).fill(-1);
  const first = new Int32Array(hashes.length);
  for (let row = 0; row < hashes.length; row++) {
    let slot = scramble(hashes[row]) & mask;
    while (slots[slot] >= 0 && !(hashes[slots[slot]] === hashes[row] && equal(slots[slot], row)))
      slot = (slot + 1) & mask;
    if (slots[slot] < 0) slots[slot] = row;
    first[row] = slots[slot];
  }
  return first;
}
