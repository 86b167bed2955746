// Remembers which rows a model was trained on in 4 bytes each, from which no row can be read back.
// The hashes are part of the format: a change here would make old files forget their rows.
import type { Data } from "../../data/input.ts";
import { rowStart } from "../../data/matrix.ts";
import { scramble } from "../../data/random.ts";

/** The gaps between the sorted hashes of the distinct rows. */
export type Fingerprint = Uint32Array;

/** The mean gap. One new row in so many is taken for a training row. */
const SPACING = 1 << 26;
const TWO_TO_THE_32 = 0x1_0000_0000;

export function fingerprintOf(X: Data): Fingerprint {
  const hashes = hashRows(X)
    .toSorted()
    .filter((hash, place, all) => hash !== all[place - 1]);
  const spread = hashes.map((hash) => Math.floor(hash * hashes.length * SPACING));
  return new Uint32Array(spread.map((value, place) => value - (spread[place - 1] ?? 0)));
}

/** Returns a function that gives 1 for each row that is in the fingerprint. Columns must be in the order of training. */
export function rowRecognizer(gaps: Fingerprint): (X: Data) => Uint8Array {
  let total = 0;
  const known = new Float64Array(gaps).map((gap) => (total += gap));
  function isKnown(hash: number): number {
    const value = Math.floor(hash * known.length * SPACING);
    let [low, high] = [0, known.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (known[middle] < value) low = middle + 1;
      else high = middle;
    }
    return Number(known[low] === value);
  }
  return (X) => new Uint8Array(hashRows(X).map(isKnown));
}

/** From 0 to 1. Zeros are skipped, so that a dense row equals its sparse twin. */
function hashRows(X: Data): Float64Array {
  const [highs, lows] = [new Int32Array(X.rows), new Int32Array(X.rows)];
  const number = new Float64Array(1);
  const words = new Int32Array(number.buffer);
  function add(row: number, word: number): void {
    highs[row] = scramble((highs[row] ^ word) + 0x243f6a88);
    lows[row] = scramble(lows[row] + highs[row]);
  }
  function addNumber(row: number, col: number, value: number): void {
    if (value === 0) return;
    // Engines differ in the bits of NaN.
    number[0] = Number.isNaN(value) ? Infinity : value;
    add(row, col);
    add(row, words[0]);
    add(row, words[1]);
  }
  function addText(row: number, col: number, text: string): void {
    add(row, ~col);
    for (let place = 0; place < text.length; place += 2)
      add(row, text.charCodeAt(place) | (place + 1 < text.length ? text.charCodeAt(place + 1) << 16 : 0));
  }

  if (X.kind !== "table") {
    for (let row = 0; row < X.rows; row++)
      for (let start = rowStart(X, row), end = rowStart(X, row + 1), entry = start; entry < end; entry++)
        addNumber(row, X.kind === "sparse" ? X.indices[entry] : entry - start, X.data[entry]);
  } else {
    for (const [col, column] of X.columns.entries()) {
      for (let row = 0; row < X.rows; row++) {
        const value = column.values[row];
        if (column.kind === "category") addText(row, col, String(column.levels[value as number] ?? ""));
        else if (typeof value === "number") addNumber(row, col, value);
        else addText(row, col, value?.trim() ?? "");
      }
    }
  }
  return Float64Array.from(highs, (high, row) => ((high >>> 0) + (lows[row] >>> 12) / (1 << 20)) / TWO_TO_THE_32);
}
