// Joins two sorted lists of terms. A list is its bytes, end to end, and i32[terms + 1] starts.
import { get, set } from "../shared/memory";
import { copyTerm } from "./terms";

/** Writes the list of the terms that either has, and for each side i32[terms] places in it. Returns its length. */
export function mergeTerms(
  bytes: usize,
  starts: usize,
  leftPlaces: usize,
  rightPlaces: usize,
  leftBytes: usize,
  leftStarts: usize,
  rightBytes: usize,
  rightStarts: usize,
  leftCount: i32,
  rightCount: i32,
): i32 {
  let count = 0;
  store<i32>(starts, 0);
  for (let a = 0, b = 0, end = 0; a < leftCount || b < rightCount;) {
    const left = leftBytes + get<i32>(leftStarts, a);
    const right = rightBytes + get<i32>(rightStarts, b);
    const leftLength = get<i32>(leftStarts, a + 1) - get<i32>(leftStarts, a);
    const rightLength = get<i32>(rightStarts, b + 1) - get<i32>(rightStarts, b);
    const order =
      a == leftCount ? 1 : b == rightCount ? -1 : inline.always(compare(left, leftLength, right, rightLength));
    const length = select(leftLength, rightLength, order <= 0);
    inline.always(copyTerm(bytes + end, select(left, right, order <= 0), length));
    // The side that waits is written again later, which spares a branch.
    set<i32>(leftPlaces, a, count);
    set<i32>(rightPlaces, b, count);
    set<i32>(starts, ++count, (end += length));
    a += i32(order <= 0);
    b += i32(order >= 0);
  }
  return count;
}

function compare(left: usize, leftLength: i32, right: usize, rightLength: i32): i32 {
  const shorter = min(leftLength, rightLength);
  let same = 0;
  for (let run = 16; run == 16 && same < shorter; same += run)
    run = ctz(~i8x16.bitmask(i8x16.eq(v128.load(left + same), v128.load(right + same))));
  return select(<i32>load<u8>(left + same) - <i32>load<u8>(right + same), leftLength - rightLength, same < shorter);
}
