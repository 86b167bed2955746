// Checks a sparse matrix's indices four at a time, since every call with one begins with that.
import { at, get } from "../shared/memory";

/** How many of i32[count] are no larger than the one before, or -1 if one lies outside 0 to `cols` - 1. */
export function countDescents(indices: usize, count: i32, cols: i32): i32 {
  let descents = i32x4.splat(0);
  let highest = i32x4.splat(get<i32>(indices, 0));
  let entry = 1;
  for (; entry + 4 <= count; entry += 4) {
    const four = v128.load(at<i32>(indices, entry));
    descents = i32x4.sub(descents, i32x4.le_s(four, v128.load(at<i32>(indices, entry - 1))));
    highest = i32x4.max_u(highest, four);
  }
  if (v128.any_true(i32x4.ge_u(highest, i32x4.splat(cols)))) return -1;
  let total = i32x4.extract_lane(descents, 0) + i32x4.extract_lane(descents, 1);
  total += i32x4.extract_lane(descents, 2) + i32x4.extract_lane(descents, 3);
  for (; entry < count; entry++) {
    if (get<u32>(indices, entry) >= <u32>cols) return -1;
    total += i32(get<i32>(indices, entry) <= get<i32>(indices, entry - 1));
  }
  return total;
}
