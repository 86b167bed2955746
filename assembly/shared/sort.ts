// One stable sort for every kernel: buckets by the leading bits of the keys' range, then insertion.
import { at, get, set } from "./memory";

const INSERTION_LIMIT = 24;
const MAX_DIGIT_BITS = 11;
// A level that recurses consumes at least 5 of the 64 bits.
const MAX_DEPTH = 14;
const BUCKET_ENDS = memory.data(MAX_DEPTH * (4 << MAX_DIGIT_BITS), 16);

/** A key that orders as the number does. Both zeros get the same one. */
export function keyOfNumber(value: f64): u64 {
  const bits = reinterpret<i64>(value + 0.0);
  return <u64>(bits ^ ((bits >> 63) | i64.MIN_VALUE));
}

export function numberOfKey(key: u64): f64 {
  return reinterpret<f64>(<i64>key ^ ((~(<i64>key) >> 63) | i64.MIN_VALUE));
}

/**
 * Sorts `keys` ascending, in place, and moves `values` with them.
 *
 *   keys     Key[count], u32 or u64
 *   values   i32[count]
 *   scratch  count * (sizeof<Key>() + 4) bytes
 */
export function sortByKey<Key extends number>(keys: usize, values: usize, scratch: usize, count: i32): void {
  if (count > INSERTION_LIMIT) distribute<Key>(keys, values, scratch, count, BUCKET_ENDS);
  for (let next = 1; next < count; next++) {
    const key = get<Key>(keys, next);
    if (get<Key>(keys, next - 1) <= key) continue;
    const value = get<i32>(values, next);
    let hole = next;
    do {
      set<Key>(keys, hole, get<Key>(keys, hole - 1));
      set<i32>(values, hole, get<i32>(values, hole - 1));
      hole--;
    } while (hole > 0 && get<Key>(keys, hole - 1) > key);
    set<Key>(keys, hole, key);
    set<i32>(values, hole, value);
  }
}

/** Leaves every key within INSERTION_LIMIT places of where it belongs. */
function distribute<Key extends number>(keys: usize, values: usize, scratch: usize, count: i32, ends: usize): void {
  let lowest = get<Key>(keys, 0);
  let highest = lowest;
  for (let i = 1; i < count; i++) {
    lowest = min(lowest, get<Key>(keys, i));
    highest = max(highest, get<Key>(keys, i));
  }
  if (lowest == highest) return;

  const rangeBits = 64 - <i32>clz<u64>(<u64>(highest - lowest));
  const shift = <Key>max(0, rangeBits - min(MAX_DIGIT_BITS, 33 - clz(count)));
  const buckets = <i32>((highest - lowest) >> shift) + 1;
  memory.fill(ends, 0, <usize>buckets * 4);
  for (let i = 0; i < count; i++) {
    const counter = at<i32>(ends, <i32>((get<Key>(keys, i) - lowest) >> shift));
    store<i32>(counter, load<i32>(counter) + 1);
  }
  let largest = 0;
  for (let bucket = 0, start = 0; bucket < buckets; bucket++) {
    const size = get<i32>(ends, bucket);
    set<i32>(ends, bucket, start);
    start += size;
    largest = max(largest, size);
  }

  const scratchValues = at<Key>(scratch, count);
  for (let i = 0; i < count; i++) {
    const key = get<Key>(keys, i);
    const cursor = at<i32>(ends, <i32>((key - lowest) >> shift));
    const place = load<i32>(cursor);
    store<i32>(cursor, place + 1);
    set<Key>(scratch, place, key);
    set<i32>(scratchValues, place, get<i32>(values, i));
  }
  memory.copy(keys, scratch, <usize>count * sizeof<Key>());
  memory.copy(values, scratchValues, <usize>count * 4);
  if (largest <= INSERTION_LIMIT || shift == 0) return;

  for (let bucket = 0, start = 0; bucket < buckets; bucket++) {
    const size = get<i32>(ends, bucket) - start;
    if (size > INSERTION_LIMIT) {
      distribute<Key>(at<Key>(keys, start), at<i32>(values, start), scratch, size, ends + (4 << MAX_DIGIT_BITS));
    }
    start += size;
  }
}
