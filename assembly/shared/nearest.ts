// The k nearest rows found so far for one query, farthest first, so that the one to beat is at hand.
//
//   distances  f64[k], squared; starts as Infinity
//   rows       i32[k]; starts as i32.MAX_VALUE
//
// Distances are compared as integers, which orders numbers from 0 alike and lets choices be made without branches.
import { get, set } from "./memory";

/** Up to this many are kept sorted, and more as a heap. A sorted list is a heap too. */
const LONGEST_LIST = 16;

/** Ties go to the lower row. */
function isFarther(distance: i64, row: i32, otherDistance: i64, otherRow: i32): bool {
  return distance + i64(row > otherRow) > otherDistance;
}

function replaceInList(distances: usize, rows: usize, size: i32, distance: i64, row: i32): void {
  let hole = 0;
  for (let place = 1; place < size; place++) {
    const moves = i32(inline.always(isFarther(get<i64>(distances, place), get<i32>(rows, place), distance, row)));
    set<i64>(distances, place - moves, get<i64>(distances, place));
    set<i32>(rows, place - moves, get<i32>(rows, place));
    hole += moves;
  }
  set<i64>(distances, hole, distance);
  set<i32>(rows, hole, row);
}

function replaceInHeap(distances: usize, rows: usize, size: i32, distance: i64, row: i32): void {
  let hole = 0;
  for (let child = 1; child < size; child = 2 * hole + 1) {
    const sibling = min(child + 1, size - 1);
    child += i32(
      isFarther(
        get<i64>(distances, sibling),
        get<i32>(rows, sibling),
        get<i64>(distances, child),
        get<i32>(rows, child),
      ),
    );
    if (!isFarther(get<i64>(distances, child), get<i32>(rows, child), distance, row)) break;
    set<i64>(distances, hole, get<i64>(distances, child));
    set<i32>(rows, hole, get<i32>(rows, child));
    hole = child;
  }
  set<i64>(distances, hole, distance);
  set<i32>(rows, hole, row);
}

/** Takes the row in if it beats the farthest so far. Returns whether it did. */
export function offer(distances: usize, rows: usize, k: i32, distance: f64, row: i32): bool {
  const bits = reinterpret<i64>(distance);
  if (!inline.always(isFarther(load<i64>(distances), load<i32>(rows), bits, row))) return false;
  if (k <= LONGEST_LIST) inline.always(replaceInList(distances, rows, k, bits, row));
  else replaceInHeap(distances, rows, k, bits, row);
  return true;
}

/** Orders what queries `start` to `end` have kept, nearest first. */
export function sortNearest(allDistances: usize, allRows: usize, k: i32, start: i32, end: i32): void {
  for (let query = start; query < end; query++) {
    const distances = allDistances + <usize>query * k * 8;
    const rows = allRows + <usize>query * k * 4;
    for (let first = 0, last = k - 1; first < last; last--) {
      const distance = get<i64>(distances, last);
      const row = get<i32>(rows, last);
      set<i64>(distances, last, get<i64>(distances, first));
      set<i32>(rows, last, get<i32>(rows, first));
      if (k > LONGEST_LIST) {
        replaceInHeap(distances, rows, last, distance, row);
      } else {
        set<i64>(distances, first, distance);
        set<i32>(rows, first++, row);
      }
    }
  }
}
