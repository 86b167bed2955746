// Scans JSON records into flat arrays with one entry for each member. src/io/formats/json/scan.ts has the constants.
import { set } from "../shared/memory";
import { parseCanonicalNumber } from "./numbers";
import {
  CAPITAL_N,
  COMMA,
  errorAddress,
  fail,
  getByte,
  getClosingByte,
  inputEnd,
  isContainer,
  isTooDeep,
  LETTER_N,
  lineBreakCount,
  longestRun,
  OPEN_BRACE,
  OPEN_BRACKET,
  resetSyntax,
  setLineBreakCount,
  skipColon,
  skipSpace,
  skipString,
  skipValue,
} from "./syntax";
import { areBytesEqual, internToken, TABLE_BYTES, writeCell } from "./tokens";

const enum Flag {
  /** The records are the elements of an array, and not a sequence of values. */
  InArray = 1,
  /** A record is an array, whose keys are positions. */
  Positional = 2,
  /** Without it, only keys and shapes are read. */
  Values = 4,
  /** Reads one record, with the offsets of each value's start in `values` and of its end in `cellIndices`. */
  Outline = 8,
}

const enum Status {
  /** More records may follow. */
  Paused,
  /** Only white space follows the last record or the array. */
  Ended,
  Truncated,
  UnexpectedByte,
  NoRecord,
  TooDeep,
  TooWide,
}

const enum Shape {
  Scalar,
  Object,
  Array,
  ArrayOfObjects,
  ArrayOfArrays,
}

const KEY_TABLE = memory.data(<i32>TABLE_BYTES, 16);
const CELL_TABLE = memory.data(<i32>TABLE_BYTES, 16);
/** A key's address and length, and the index of the key that last followed it. Entry 0 stands for a record's start. */
const KEY_INFO_BYTES: usize = 12;

let keyIndices: usize = 0;
let cellIndices: usize = 0;
let values: usize = 0;
let shapes: usize = 0;
let keyInfos: usize = 0;
let keyTextEnd: usize = 0;
let cellTextEnd: usize = 0;
let input: usize = 0;
let flags = 0;
let memberCount = 0;
let keyCount = 0;
let cellCount = 0;
let keyIndex = 0;

/**
 * Reads whole records until the input ends or `batchSize` members or records are read. Returns a `Status`.
 * With n = batchSize + maxWidth + 1:
 *
 *   result       i32[13]: the counts of complete records, and of their bytes, line breaks, key bytes and cell bytes; the
 *                line of the last record's start; an error's line and offset; the count of keys; and `longestRun`
 *   rowEnds      i32[batchSize]: the member count after each record
 *   keyOutput    i32[n]: each member's key, from 1
 *   cellOutput   i32[n]: each member's cell, from 1, or 0 for null and for a number in `valueOutput`
 *   valueOutput  f64[n]: NaN unless the member is a number in canonical spelling
 *   shapeOutput  u8[n + 1], zeroed: the last `Shape` of each key that is not `Scalar`
 *   keyText      u8[length + n]: a comma and the JSON of each key
 *   cellText     u8[2 * length + 32 * n]: the same for each cell
 *   scratch      i32[3 * (n + 1)]
 *   start        u8[length + 1], ending in 0
 */
export function scanRecords(
  result: usize,
  rowEnds: usize,
  keyOutput: usize,
  cellOutput: usize,
  valueOutput: usize,
  shapeOutput: usize,
  keyText: usize,
  cellText: usize,
  scratch: usize,
  start: usize,
  length: usize,
  scanFlags: i32,
  isFirst: i32,
  batchSize: i32,
  maxWidth: i32,
): i32 {
  keyIndices = keyOutput;
  cellIndices = cellOutput;
  values = valueOutput;
  shapes = shapeOutput;
  keyInfos = scratch;
  keyTextEnd = keyText;
  cellTextEnd = cellText;
  input = start;
  flags = scanFlags;
  memberCount = keyCount = cellCount = 0;
  memory.fill(KEY_TABLE, 0, TABLE_BYTES);
  memory.fill(CELL_TABLE, 0, TABLE_BYTES);
  memory.fill(keyInfos, 0, KEY_INFO_BYTES);
  memory.fill(result, 0, 36);
  resetSyntax(start + length);

  let status = Status.Paused;
  let address = start;
  for (let rowCount = 0; max(rowCount, memberCount) < batchSize;) {
    address = skipSpace(address);
    if (flags & Flag.InArray) address = skipSeparator(address, isFirst != 0 && rowCount == 0);
    else if (address == inputEnd) address = 0;
    if (!address) {
      status = errorAddress ? Status.UnexpectedByte : Status.Ended;
      break;
    }
    if (flags & Flag.Outline && rowCount == 1) break;
    set<i32>(result, 5, lineBreakCount);
    const memberLimit = memberCount + maxWidth;
    if (getByte(address) != (flags & Flag.Positional ? OPEN_BRACKET : OPEN_BRACE)) {
      status = isContainer(address) || skipValue(address, 0) ? Status.NoRecord : Status.UnexpectedByte;
      if (status == Status.NoRecord) fail(address);
      break;
    }
    address = readRecord(address, memberLimit);
    if (!address) {
      status = memberCount > memberLimit ? Status.TooWide : isTooDeep ? Status.TooDeep : Status.UnexpectedByte;
      break;
    }
    set<i32>(rowEnds, rowCount++, memberCount);
    set<i32>(result, 0, rowCount);
    set<usize>(result, 1, address - start);
    set<i32>(result, 2, lineBreakCount);
    set<usize>(result, 3, keyTextEnd - keyText);
    set<usize>(result, 4, cellTextEnd - cellText);
    set<i32>(result, 8, keyCount);
  }
  set<i32>(result, 6, lineBreakCount);
  set<usize>(result, 7, errorAddress - start);
  v128.store(result, longestRun, 36);
  return status == Status.UnexpectedByte && errorAddress == inputEnd ? Status.Truncated : status;
}

/** Returns the next element's address. At the array's end, returns 0 without an error. */
function skipSeparator(address: usize, isFirst: bool): usize {
  const closing = getClosingByte(OPEN_BRACKET);
  if (isFirst) {
    if (getByte(address) != OPEN_BRACKET) return fail(address);
    address = skipSpace(address + 1);
    if (getByte(address) != closing) return address;
  }
  if (getByte(address) == COMMA) return skipSpace(address + 1);
  if (getByte(address) != closing) return fail(address);
  address = skipSpace(address + 1);
  return address == inputEnd ? 0 : fail(address);
}

function readRecord(address: usize, memberLimit: i32): usize {
  const closing = getClosingByte(getByte(address));
  address = skipSpace(address + 1);
  if (getByte(address) == closing) return address + 1;
  for (keyIndex = 0; ; address = skipSpace(address + 1)) {
    if (flags & Flag.Positional) keyCount = max(keyCount, ++keyIndex);
    else address = readKey(address);
    if (address) address = readValue(address);
    if (!address || ++memberCount > memberLimit) return 0;
    if (getByte(address) != COMMA) address = skipSpace(address);
    if (getByte(address) != COMMA) break;
  }
  return getByte(address) == closing ? address + 1 : fail(address);
}

/** Sets `keyIndex`, and returns the address of the value. */
function readKey(start: usize): usize {
  const previous = keyInfos + <usize>keyIndex * KEY_INFO_BYTES;
  keyIndex = load<i32>(previous, 8);
  const predicted = keyInfos + <usize>keyIndex * KEY_INFO_BYTES;
  const length = load<usize>(predicted, 4);
  if (keyIndex && areBytesEqual(load<usize>(predicted), start, length)) return skipColon(start + length);

  const end = skipString(start);
  if (!end) return 0;
  keyIndex = internToken(KEY_TABLE, start, end - start, keyCount + 1);
  if (keyIndex > keyCount) {
    v128.store(keyInfos + <usize>++keyCount * KEY_INFO_BYTES, i32x4(<i32>start, <i32>(end - start), 0, 0));
    keyTextEnd = writeCell(keyTextEnd, start, end);
  }
  store<i32>(previous, keyIndex, 8);
  return skipColon(end);
}

function readValue(start: usize): usize {
  const end = skipValue(start, 1);
  if (!end) return 0;
  if (isContainer(start)) set<u8>(shapes, keyIndex, <u8>getShape(start));
  if (flags & Flag.Outline) setMember(<f64>(start - input), <i32>(end - input));
  else if (flags & Flag.Values) {
    const value = parseCanonicalNumber(start, end);
    const isNull = getByte(start) == LETTER_N || getByte(start) == CAPITAL_N;
    setMember(value, isNaN(value) && !isNull ? internCell(start, end) : 0);
  }
  return end;
}

function setMember(value: f64, cellIndex: i32): void {
  set<i32>(keyIndices, memberCount, keyIndex);
  set<f64>(values, memberCount, value);
  set<i32>(cellIndices, memberCount, cellIndex);
}

function internCell(start: usize, end: usize): i32 {
  const index = internToken(CELL_TABLE, start, end - start, cellCount + 1);
  if (index <= cellCount) return index;
  const savedCount = lineBreakCount;
  cellTextEnd = writeCell(cellTextEnd, start, end);
  setLineBreakCount(savedCount);
  return ++cellCount;
}

function getShape(start: usize): Shape {
  if (getByte(start) == OPEN_BRACE) return Shape.Object;
  const savedCount = lineBreakCount;
  const byte = getByte(skipSpace(start + 1));
  setLineBreakCount(savedCount);
  return byte == OPEN_BRACE ? Shape.ArrayOfObjects : byte == OPEN_BRACKET ? Shape.ArrayOfArrays : Shape.Array;
}
