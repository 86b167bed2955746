// Dictionary encoding and bit packing for the Parquet writer.
import { get, set } from "../shared/memory";

/**
 * Writes the distinct ones of `count` `values` to `entries`, and each value's entry to i32[count] `indices`. A value has
 * `width` bytes, at most 8. `table` is i32[4 * maxCount + 2]. Returns the entry count, or -1 beyond `maxCount`.
 */
export function buildDictionary(
  entries: usize,
  indices: usize,
  table: usize,
  values: usize,
  count: i32,
  width: i32,
  maxCount: i32,
): i32 {
  const tableBits = 33 - clz(maxCount);
  memory.fill(table, 0, 4 << tableBits);
  const valueMask = u64.MAX_VALUE >> u64(64 - 8 * width);
  const mask = (1 << tableBits) - 1;
  const shift = u64(64 - tableBits);
  let entryCount = 0;
  for (let row = 0; row < count; row++) {
    const value = load<u64>(values + row * width) & valueMask;
    let slot = i32(((value ^ (value >> 32)) * 0x9e3779b97f4a7c15) >> shift);
    let entry = get<i32>(table, slot);
    while (entry != 0 && (load<u64>(entries + (entry - 1) * width) & valueMask) != value) {
      slot = (slot + 1) & mask;
      entry = get<i32>(table, slot);
    }
    if (entry == 0) {
      if (entryCount == maxCount) return -1;
      store<u64>(entries + entryCount * width, value);
      entry = ++entryCount;
      set<i32>(table, slot, entry);
    }
    set<i32>(indices, row, entry - 1);
  }
  return entryCount;
}

/** Packs u32[count] `values` into `bitWidth` bits each, lowest bit first. Writes up to 4 bytes past the last value. */
export function packBits(output: usize, values: usize, count: i32, bitWidth: i32): void {
  let buffer: u64 = 0;
  let bitCount = 0;
  for (let index = 0; index < count; index++) {
    buffer |= u64(get<u32>(values, index)) << u64(bitCount);
    bitCount += bitWidth;
    if (bitCount < 32) continue;
    store<u32>(output, u32(buffer));
    output += 4;
    buffer >>= 32;
    bitCount -= 32;
  }
  store<u32>(output, u32(buffer));
}
