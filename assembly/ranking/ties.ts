// Scores from trees or rounding take few distinct values, and summing by value is far cheaper than sorting them.
import { add, at, get, set } from "../shared/memory";

const SLOT_BITS = 12;
const MOST_DISTINCT = 1 << (SLOT_BITS - 2);
/** {u64 score bits, f64 negatives, f64 positives, i64 used} */
const SLOTS = memory.data(32 << SLOT_BITS, 16);

export const MERGED_WEIGHTS = memory.data(16 * MOST_DISTINCT, 16);

/**
 * If there are few distinct scores, rewrites the rows as a negative and a positive one for each, with MERGED_WEIGHTS,
 * and returns their number. Otherwise it changes nothing and returns `rows`.
 */
export function mergeTies(scores: usize, codes: usize, weights: usize, positive: i32, rows: i32): i32 {
  if (rows <= 4 * MOST_DISTINCT) return rows;
  memory.fill(SLOTS, 0, 32 << SLOT_BITS);
  for (let row = 0, distinct = 0; row < rows; row++) {
    const bits = get<u64>(scores, row);
    let index = <usize>(((bits ^ (bits >> 32)) * 0x9e37_79b9_7f4a_7c15) >> (64 - SLOT_BITS));
    while (load<i64>(SLOTS + 32 * index, 24) != 0 && load<u64>(SLOTS + 32 * index) != bits)
      index = (index + 1) % (1 << SLOT_BITS);
    const slot = SLOTS + 32 * index;
    if (load<i64>(slot, 24) == 0) {
      if (++distinct > MOST_DISTINCT) return rows;
      store<u64>(slot, bits);
      store<i64>(slot, 1, 24);
    }
    add<f64>(slot, 1 + i32(get<i32>(codes, row) == positive), weights ? get<f64>(weights, row) : 1);
  }

  let merged = 0;
  for (let slot = SLOTS; slot < at<v128>(SLOTS, 2 << SLOT_BITS); slot += 32) {
    for (let isPositive = 0; isPositive < 2 && load<i64>(slot, 24) != 0; isPositive++) {
      set<u64>(scores, merged, load<u64>(slot));
      set<i32>(codes, merged, isPositive ? positive : ~positive);
      set<f64>(MERGED_WEIGHTS, merged++, get<f64>(slot, 1 + isPositive));
    }
  }
  return merged;
}
