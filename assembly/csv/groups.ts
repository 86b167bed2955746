// Dictionary-encodes a column, so that each distinct cell becomes a string once, and not once for each row.
import { get, set } from "../shared/memory";
import { cellEnd, cellStart, getByte, locateCell, quote } from "./text";

const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

/**
 * Returns the count of groups of equal cells, which are in the order of their first rows.
 *
 *   groups  i32[count]: the group of each of `rows`
 *   spans   usize[count][2]: the address and length of each group's cell
 *   slots   i32[4 * count], as scratch
 *   rows    i32[count], at least one
 */
export function groupCells(groups: usize, spans: usize, slots: usize, rows: usize, count: i32, column: i32): i32 {
  const bitCount = 33 - clz(count);
  memory.fill(slots, 0xff, 4 << bitCount);
  let groupCount = 0;
  for (let index = 0; index < count; index++) {
    locateCell(get<i32>(rows, index), column);
    const start = cellStart;
    const length = cellEnd - start;
    let slot = <i32>(hashBytes(start, length) >> (64 - bitCount));
    let group = get<i32>(slots, slot);
    for (; group >= 0; group = get<i32>(slots, (slot = (slot + 1) & ((1 << bitCount) - 1))))
      if (get<usize>(spans, 2 * group + 1) == length && areEqual(start, get<usize>(spans, 2 * group), length)) break;
    if (group < 0) {
      set<i32>(slots, slot, (group = groupCount++));
      set<usize>(spans, 2 * group, start);
      set<usize>(spans, 2 * group + 1, length);
    }
    set<i32>(groups, index, group);
  }
  return groupCount;
}

/**
 * Joins cells, without their quotes, so that one call decodes them all. Returns the byte count.
 *
 *   ends   i32[count]: where each cell ends in the decoded text, in UTF-16 code units
 *   spans  usize[count][2]
 */
export function copyCells(output: usize, ends: usize, spans: usize, count: i32): usize {
  let cursor = output;
  let unitCount = 0;
  for (let index = 0; index < count; index++) {
    let address = get<usize>(spans, 2 * index);
    let end = address + get<usize>(spans, 2 * index + 1);
    const isQuoted = address < end && getByte(address) == quote;
    if (isQuoted) while (end > address + 1 && getByte(--end) != quote);
    for (address += usize(isQuoted); address < end;) {
      const bytes = v128.load(address);
      v128.store(cursor, bytes);
      // Up to the next quote or non-ASCII byte, bytes and code units are the same.
      const special = i8x16.bitmask(v128.or(bytes, i8x16.eq(bytes, i8x16.splat(<i8>quote))));
      const plainCount = min(<usize>ctz(special | 0x1_0000), end - address);
      address += plainCount;
      cursor += plainCount;
      unitCount += <i32>plainCount;
      for (; address < end && (getByte(address) >= 0x80 || getByte(address) == quote); address++) {
        const byte = getByte(address);
        store<u8>(cursor++, <u8>byte);
        unitCount += i32(byte >> 6 != 2) + i32(byte >= 0xf0);
        if (isQuoted && byte == quote && getByte(address + 1) == quote) address++;
      }
    }
    set<i32>(ends, index, unitCount);
  }
  return cursor - output;
}

/** Up to eight of the `remaining` bytes at `address`. */
function loadWord(address: usize, remaining: usize): u64 {
  return load<u64>(address) << (8 * <u64>(8 - min<usize>(remaining, 8)));
}

function hashBytes(start: usize, length: usize): u64 {
  let hash = <u64>length;
  for (let offset: usize = 0; offset < length; offset += 8)
    hash = rotl(hash ^ loadWord(start + offset, length - offset), 29) * MULTIPLIER;
  return (hash ^ (hash >> 32)) * MULTIPLIER;
}

function areEqual(first: usize, second: usize, length: usize): bool {
  for (let offset: usize = 0; offset < length; offset += 8)
    if (loadWord(first + offset, length - offset) != loadWord(second + offset, length - offset)) return false;
  return true;
}
