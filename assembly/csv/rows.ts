// Finds the rows and cells of UTF-8 text, and flags the rows that may be no plain data.
import { at, get, set } from "../shared/memory";
import {
  bounds,
  CARRIAGE_RETURN,
  cellEnd,
  cellStart,
  countCells,
  delimiter,
  delimiterLength,
  firstBounds,
  getByte,
  locateCell,
  newline,
  quote,
  SPACE,
  text,
} from "./text";

// Of the row being split.
let hasBrokenQuote = false;
let lineBreakCount = 0;
let nextBound: usize = 0;

function findMatches(address: usize, first: v128, second: v128, third: v128): u32 {
  const bytes = v128.load(address);
  return i8x16.bitmask(v128.or(v128.or(i8x16.eq(bytes, first), i8x16.eq(bytes, second)), i8x16.eq(bytes, third)));
}

/** At least the count of `byte` in the text: up to 63 bytes beyond it are included. */
export function countByte(address: usize, length: usize, byte: u32): i32 {
  const pattern = i8x16.splat(<i8>byte);
  let counts = i32x4.splat(0);
  for (const end = address + length; address < end; address += 64) {
    const first = i8x16.add(i8x16.eq(v128.load(address), pattern), i8x16.eq(v128.load(address, 16), pattern));
    const second = i8x16.add(i8x16.eq(v128.load(address, 32), pattern), i8x16.eq(v128.load(address, 48), pattern));
    const matches = i16x8.extadd_pairwise_i8x16_s(i8x16.add(first, second));
    counts = i32x4.sub(counts, i32x4.extadd_pairwise_i16x8_s(matches));
  }
  return (
    i32x4.extract_lane(counts, 0) +
    i32x4.extract_lane(counts, 1) +
    i32x4.extract_lane(counts, 2) +
    i32x4.extract_lane(counts, 3)
  );
}

/**
 * Returns the count of complete rows, up to `capacity`. The entries of `starts` and `lines` after the last row say where
 * to continue. A row keeps at most `maxCellCount` cells.
 *
 *   starts, ends  i32[capacity + 1]: each row without its line break
 *   lines         i32[capacity + 1], from 0
 *   brokenFlags   u8[capacity]: 1 if a quoted cell does not end properly
 */
export function splitRows(
  starts: usize,
  ends: usize,
  lines: usize,
  brokenFlags: usize,
  length: usize,
  isLast: bool,
  capacity: i32,
  maxCellCount: i32,
): i32 {
  const limit = text + length;
  let start = text;
  let line = 0;
  let row = 0;
  nextBound = bounds;
  while (true) {
    set<usize>(starts, row, start - text);
    set<i32>(lines, row, line);
    set<usize>(firstBounds, row, (nextBound - bounds) >> 2);
    if (row == capacity || start == limit) return row;
    const lineBreak = splitRow(start, limit, at<i32>(nextBound, maxCellCount));
    if (lineBreak == limit && !isLast) return row;
    let end = lineBreak;
    while (end > start && getByte(end - 1) == CARRIAGE_RETURN) end--;
    set<usize>(ends, row, end - text);
    set<u8>(brokenFlags, row, u8(hasBrokenQuote));
    line += 1 + lineBreakCount;
    start = min(lineBreak + 1, limit);
    row++;
  }
}

/** Returns the address of the row's line break, or `limit`. */
function splitRow(address: usize, limit: usize, lastBound: usize): usize {
  const delimiters = i8x16.splat(<i8>delimiter);
  const newlines = i8x16.splat(<i8>newline);
  const quotes = i8x16.splat(<i8>quote);
  const base = text;
  let bound = nextBound;
  let start = address;
  hasBrokenQuote = false;
  lineBreakCount = 0;
  store<usize>(bound, address - base - delimiterLength);
  while (true) {
    let matches =
      findMatches(address, delimiters, newlines, quotes) |
      (findMatches(address + 16, delimiters, newlines, quotes) << 16);
    let next = address + 32;
    for (; matches != 0; matches &= matches - 1) {
      const match = address + <usize>ctz(matches);
      const byte = getByte(match);
      if (byte == quote && byte != newline) {
        if (match != start) continue;
        next = skipQuoted(match, limit);
        break;
      }
      if (byte != newline && delimiterLength > 1 && getByte(match + 1) != SPACE) continue;
      bound = min(bound + 4, lastBound);
      store<usize>(bound, match - base);
      start = match + delimiterLength;
      if (byte != newline) continue;
      nextBound = bound + 4;
      return match;
    }
    address = next;
  }
}

/** Returns the address after the closing quote, or `limit`. */
function skipQuoted(address: usize, limit: usize): usize {
  const quotes = i8x16.splat(<i8>quote);
  const newlines = i8x16.splat(<i8>newline);
  for (address++; address < limit;) {
    const matches = findMatches(address, quotes, newlines, newlines);
    address += <usize>ctz(matches | 0x1_0000);
    if (matches == 0 || address == limit) continue;
    if (getByte(address++) == newline) lineBreakCount++;
    else if (getByte(address) == quote) address++;
    else {
      let after = address;
      while (!endsCell(after) && getByte(after) <= SPACE) after++;
      if (!endsCell(after)) hasBrokenQuote = true;
      return address;
    }
  }
  hasBrokenQuote = true;
  return limit;
}

function endsCell(address: usize): bool {
  if (getByte(address) == newline) return true;
  return getByte(address) == delimiter && (delimiterLength == 1 || getByte(address + 1) == SPACE);
}

/**
 * Sets the flag of each row that may be blank, may repeat the header, or has other than `width` cells.
 *
 *   flags       u8[rowCount]
 *   signatures  u32[width]: of the header's cells
 */
export function flagRows(flags: usize, signatures: usize, rowCount: i32, width: i32): void {
  for (let row = 0; row < rowCount; row++) {
    let mayBeBlank = true;
    let mayBeHeader = true;
    const isRagged = countCells(row) != width;
    for (let column = 0; column < width && !isRagged && (mayBeBlank || mayBeHeader); column++) {
      locateCell(row, column);
      const signature = getSignature(cellStart, cellEnd);
      if (signature != 0) mayBeBlank = false;
      if (signature != get<u32>(signatures, column)) mayBeHeader = false;
    }
    if (mayBeBlank || mayBeHeader) set<u8>(flags, row, 1);
  }
}

/** A cell's first two bytes that are no quote and can be no part of whitespace, so that trimming does not change it. */
export function getSignature(start: usize, end: usize): u32 {
  let signature: u32 = 0;
  for (let address = start; address < end && signature < 0x100; address++) {
    const byte = getByte(address);
    const isVisible = byte < 0x80 ? byte > SPACE && byte != quote : byte > 0xc2 && byte - 0xe1 > 2 && byte != 0xef;
    if (isVisible) signature = (signature << 8) | byte;
  }
  return signature;
}
