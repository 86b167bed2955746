// A hash table from terms, which are slices of UTF-8, to ids in order of arrival.
//
//   slots   {u64 key, i32 id + 1, i32 place}[a power of 2]; starts as zeros. `place` is the counter's to use.
//   bytes   u8[]: all terms, end to end
//   starts  i32[terms + 1]: where each term starts in `bytes`
//
// A term of up to 8 bytes is its own key, padded with 0xff, which UTF-8 never holds. So most look-ups touch one slot
// and nothing else. A longer term's key is a hash that starts with 0xff.
import { at, get, set } from "../shared/memory";
import { sortByKey } from "../shared/sort";

const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

let slots: usize = 0;
let slotMask: usize = 0;
let bytes: usize = 0;
let byteCapacity = 0;
let starts: usize = 0;
let count = 0;

export function termCount(): i32 {
  return count;
}

/** Takes over the `terms` that `termBytes` and `termStarts` hold. There must be room for a start more than slots / 2. */
export function useTerms(termBytes: usize, capacity: i32, termStarts: usize, terms: i32): void {
  bytes = termBytes;
  byteCapacity = capacity;
  starts = termStarts;
  count = terms;
}

/** Indexes the terms in a new table. */
export function indexTerms(tableSlots: usize, slotCount: i32): void {
  slots = tableSlots;
  slotMask = (<usize>(slotCount - 1)) << 4;
  for (let id = 0; id < count; id++) insert(keyOf(bytes + get<i32>(starts, id), lengthOf(id)), id);
}

/** Moves to a larger table. Going by slots, and not by ids, walks both tables in order. */
export function moveSlots(tableSlots: usize, slotCount: i32): void {
  const first = slots;
  const last = slots + slotMask;
  slots = tableSlots;
  slotMask = (<usize>(slotCount - 1)) << 4;
  for (let slot = first; slot <= last; slot += 16)
    if (idIn(slot) >= 0) inline.always(insert(load<u64>(slot), idIn(slot)));
}

function insert(key: u64, id: i32): void {
  let slot = homeOf(key);
  while (idIn(slot) >= 0) slot = after(slot);
  store<u64>(slot, key);
  store<i32>(slot, id + 1, 8);
}

export function homeOf(key: u64): usize {
  return slots + (<usize>(((key ^ (key >> 29)) * MULTIPLIER) >> 32) & slotMask);
}

function after(slot: usize): usize {
  return slots + ((slot - slots + 16) & slotMask);
}

function lengthOf(id: i32): i32 {
  return get<i32>(starts, id + 1) - get<i32>(starts, id);
}

export function keyOf(term: usize, length: i32): u64 {
  if (length <= 8) return load<u64>(term) | ((<u64>-256) << (8 * length - 8));
  let hash = <u64>length;
  for (let offset = 0; offset < length - 8; offset += 8)
    hash = rotl((hash ^ load<u64>(term + offset)) * MULTIPLIER, 29);
  return ((hash ^ load<u64>(term + length - 8)) * MULTIPLIER) | 0xff;
}

/** The slot that holds the term, or the empty one where it belongs. */
export function findSlot(key: u64, term: usize, length: i32): usize {
  let slot = inline.always(homeOf(key));
  while (idIn(slot) >= 0 && !(load<u64>(slot) == key && (length <= 8 || isTerm(idIn(slot), term, length))))
    slot = after(slot);
  return slot;
}

function isTerm(id: i32, term: usize, length: i32): bool {
  if (lengthOf(id) != length) return false;
  const known = bytes + get<i32>(starts, id);
  for (let offset = 0; offset < length - 8; offset += 8)
    if (load<u64>(known + offset) != load<u64>(term + offset)) return false;
  return load<u64>(known + length - 8) == load<u64>(term + length - 8);
}

/** -1 for an empty slot. */
export function idIn(slot: usize): i32 {
  return load<i32>(slot, 8) - 1;
}

/** Puts a term in its empty slot. Returns false if the table must grow first. */
export function addTerm(slot: usize, key: u64, term: usize, length: i32): bool {
  const start = get<i32>(starts, count);
  if (<usize>count > slotMask >> 5 || length > byteCapacity - start) return false;
  inline.always(copyTerm(bytes + start, term, length));
  set<i32>(starts, ++count, start + length);
  store<u64>(slot, key);
  store<i32>(slot, count, 8);
  return true;
}

/**
 * Sorts ids by their terms' bytes from `depth` on, which is the order of code points.
 *
 *   keys     u64[size]
 *   scratch  12 bytes an id
 */
export function sortTerms(ids: usize, keys: usize, scratch: usize, size: i32, depth: i32): void {
  do {
    for (let place = 0; place < size; place++) set<u64>(keys, place, sortKey(get<i32>(ids, place), depth));
    sortByKey<u64>(keys, ids, scratch, size);
    depth += 7;
  } while (size > 1 && get<u64>(keys, 0) == get<u64>(keys, size - 1));
  for (let start = 0, end = 1; start < size; start = end++) {
    while (end < size && get<u64>(keys, end) == get<u64>(keys, start)) end++;
    if (end - start > 1) sortTerms(at<i32>(ids, start), at<u64>(keys, start), scratch, end - start, depth);
  }
}

/** Seven bytes, and then how many there were, so that only terms that go on can tie. */
function sortKey(id: i32, depth: i32): u64 {
  const left = min(8, lengthOf(id) - depth);
  return (bswap<u64>(load<u64>(bytes + get<i32>(starts, id) + depth)) & ~(<u64>-1 >> (8 * min(7, left)))) | <u64>left;
}

/** Writes the terms of `ids` end to end, in that order. */
export function gatherTerms(output: usize, outputStarts: usize, ids: usize, size: i32): void {
  let end = 0;
  for (let place = 0; place < size; place++) {
    const id = get<i32>(ids, place);
    inline.always(copyTerm(output + end, bytes + get<i32>(starts, id), lengthOf(id)));
    set<i32>(outputStarts, place, end);
    end += lengthOf(id);
  }
  set<i32>(outputStarts, size, end);
}

/** It may write up to 32 bytes too many, which spares most terms a loop. */
export function copyTerm(output: usize, term: usize, length: i32): void {
  v128.store(output, v128.load(term));
  v128.store(output, v128.load(term, 16), 16);
  if (length > 32) memory.copy(output, term, length);
}
