// Deduplicates tokens, and writes each as the JSON of its `Cell`, so that one `JSON.parse` decodes them all.
import {
  BACKSLASH,
  CAPITAL_I,
  CAPITAL_N,
  getByte,
  isContainer,
  LETTER_F,
  LETTER_T,
  MINUS,
  QUOTE,
  skipSpace,
  skipString,
} from "./syntax";

const SLOT_BITS: u64 = 14;
/** A slot holds a token's address, length, index and hash. */
const SLOT_BYTES: usize = 16;
/** Bounds the cost of collisions. After that a token is evicted, and may later get a second index. */
const PROBE_COUNT: usize = 4;
export const TABLE_BYTES: usize = ((1 << (<usize>SLOT_BITS)) + PROBE_COUNT) * SLOT_BYTES;

export function areBytesEqual(left: usize, right: usize, length: usize): bool {
  for (; length > 16; left += 16, right += 16, length -= 16)
    if (v128.any_true(v128.xor(v128.load(left), v128.load(right)))) return false;
  return <usize>ctz(i8x16.bitmask(i8x16.ne(v128.load(left), v128.load(right)))) >= length;
}

function hashBytes(address: usize, length: usize): u64 {
  let hash: u64 = 0;
  for (; length > 8; address += 8, length -= 8) hash = rotl<u64>((hash ^ load<u64>(address)) * 0x9e3779b97f4a7c15, 29);
  return (hash ^ ((load<u64>(address) << (64 - 8 * <u64>length)) >> (64 - 8 * <u64>length))) * 0x9e3779b97f4a7c15;
}

/** The index of an equal token in `table`, or else `newIndex`. */
export function internToken(table: usize, start: usize, length: usize, newIndex: i32): i32 {
  const hash = <u32>(hashBytes(start, length) >> 32);
  let slot = table + <usize>(hash >> (32 - <u32>SLOT_BITS)) * SLOT_BYTES;
  for (let probe: usize = 1; load<usize>(slot); probe++, slot += SLOT_BYTES) {
    if (
      load<u32>(slot, 12) == hash &&
      load<usize>(slot, 4) == length &&
      areBytesEqual(load<usize>(slot), start, length)
    )
      return load<i32>(slot, 8);
    if (probe == PROBE_COUNT) break;
  }
  v128.store(slot, i32x4(<i32>start, <i32>length, newIndex, hash));
  return newIndex;
}

function writeText(output: usize, text: string): usize {
  for (let index = 0; index < text.length; index++) store<u8>(output++, text.charCodeAt(index));
  return output;
}

function writeBytes(output: usize, start: usize, end: usize): usize {
  for (let offset: usize = 0; start + offset < end; offset += 16)
    v128.store(output + offset, v128.load(start + offset));
  return output + end - start;
}

function isInfinity(address: usize): bool {
  return getByte(address + usize(getByte(address) == MINUS)) == CAPITAL_I;
}

/** Writes a comma and the cell, in at most 32 bytes more than twice the token's length. Returns the output's end. */
export function writeCell(output: usize, start: usize, end: usize): usize {
  const byte = getByte(start);
  output = writeText(output, ",");
  if (byte == QUOTE || byte == LETTER_T || byte == LETTER_F) return writeBytes(output, start, end);
  if (isInfinity(start)) return writeText(output, byte == MINUS ? '"-Infinity"' : '"Infinity"');
  if (isContainer(start)) output = writeMinified(writeText(output, '{"kind":"json","text":"'), start, end);
  else output = writeBytes(writeText(output, '{"kind":"number","text":"'), start, end);
  return writeText(output, '"}');
}

/** Writes a valid container as standard JSON on one line, escaped as the content of a string. */
function writeMinified(output: usize, address: usize, end: usize): usize {
  while (address < end) {
    address = skipSpace(address);
    const byte = getByte(address);
    if (byte == QUOTE) {
      for (const stringEnd = skipString(address); address < stringEnd; address++) {
        if (getByte(address) == QUOTE || getByte(address) == BACKSLASH) store<u8>(output++, BACKSLASH);
        store<u8>(output++, getByte(address));
      }
    } else if (byte == CAPITAL_N) {
      output = writeText(output, "null");
      address += 3;
    } else if (isInfinity(address)) {
      output = writeText(output, byte == MINUS ? '\\"-Infinity\\"' : '\\"Infinity\\"');
      address += byte == MINUS ? 9 : 8;
    } else store<u8>(output++, getByte(address++));
  }
  return output;
}
