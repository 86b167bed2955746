// The fast way through a line of numbers: straight from bytes, with no string per number.
import { RETURN, SPACE, TAB } from "./format.ts";

const [PLUS, MINUS, POINT, ZERO, SMALL_E] = [0x2b, 0x2d, 0x2e, 0x30, 0x65];
const CASE_BIT = 0x20;
/** The powers that a double holds exactly. */
const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

export function isBlank(byte: number): boolean {
  return byte === SPACE || byte === TAB || byte === RETURN;
}

/** Fills `vector` from `start` to `end`. Returns false unless that holds just so many plain, finite numbers. */
export function parseNumbers(vector: Float32Array, bytes: Uint8Array, start: number, end: number): boolean {
  let at = start;
  for (let col = 0; col < vector.length; col++) {
    while (at < end && isBlank(bytes[at])) at++;
    if (at === end) return false;
    // Signs are a coin toss, so they are read without a branch.
    const minus = Number(bytes[at] === MINUS);
    const first = (at += minus);
    let value = 0;
    let point = -1;
    for (; at < end; at++) {
      const digit = bytes[at] - ZERO;
      if (digit >>> 0 <= 9) value = 10 * value + digit;
      else if (digit === POINT - ZERO && point < 0) point = at;
      else break;
    }
    if (at - first === Number(point >= 0)) return false;

    let power = point < 0 ? 0 : point + 1 - at;
    if (at < end && !isBlank(bytes[at])) {
      const mark = at;
      while (at < end && !isBlank(bytes[at])) at++;
      power += exponentIn(bytes, mark, at);
    }
    if (!(Math.abs(power) < POWERS_OF_TEN.length)) return false;
    vector[col] = (1 - 2 * minus) * (power <= 0 ? value / POWERS_OF_TEN[-power] : value * POWERS_OF_TEN[power]);
    if (!Number.isFinite(vector[col])) return false;
  }
  while (at < end && isBlank(bytes[at])) at++;
  return at === end;
}

/** -5 for "e-05", and NaN for what is no exponent. */
function exponentIn(bytes: Uint8Array, start: number, end: number): number {
  const sign = bytes[start + 1];
  const first = start + (sign === MINUS || sign === PLUS ? 2 : 1);
  if ((bytes[start] | CASE_BIT) !== SMALL_E || first >= end) return NaN;
  let exponent = 0;
  for (let at = first; at < end; at++) {
    const digit = bytes[at] - ZERO;
    exponent = digit >>> 0 <= 9 ? 10 * exponent + digit : NaN;
  }
  return sign === MINUS ? -exponent : exponent;
}
