// Walks eight rows side by side, without a branch, so that they wait for memory at the same time.
// A tile is i64[cols][8], of keys. Arrays of votes are f64[rows][outputs], with rows made up to whole tiles.
import { at, get, set } from "../shared/memory";
import { FEATURE } from "../shared/node";
import { addVotes, childFor, COLUMN_BYTES, depths, keyOf, outputs, roots, treeCount, weights } from "./trees";

const LANES = 8;
/** Trees pass over the tiles in groups that fit in the first cache. */
const GROUP_BYTES: usize = 16_384;

export function hasMissing(values: usize, count: i32): bool {
  let total = f64x2.splat(get<f64>(values, max(0, count - 1)));
  for (let index = 0; index + 1 < count; index += 2) total = f64x2.add(total, v128.load(at<f64>(values, index)));
  return isNaN(f64x2.extract_lane(total, 0) + f64x2.extract_lane(total, 1));
}

/** `cells` is f64[rows][cols], and `tiles` has room for them. */
export function voteDense(votes: usize, tiles: usize, cells: usize, rows: i32, cols: i32, isPlain: bool): void {
  for (let row = 0; row < rows; row++) {
    const lane = at<f64>(tiles, (row & -LANES) * cols + (row % LANES));
    for (let col = 0; col < cols; col++)
      set<i64>(lane, col * LANES, inline.always(keyOf(get<f64>(cells, row * cols + col))));
  }
  for (let first = 0, last = 1; first < treeCount; first = last++) {
    while (last < treeCount && get<usize>(roots, last + 1) - get<usize>(roots, first) <= GROUP_BYTES) last++;
    for (let row = 0; row < rows; row += LANES)
      voteTile(at<f64>(votes, row * outputs), at<f64>(tiles, row * cols), first, last, isPlain);
  }
}

/** `tile` is all zeros before and after. `starts` is i32[rows + 1], and begins with 0. */
export function voteSparse(
  votes: usize,
  tile: usize,
  values: usize,
  indices: usize,
  starts: usize,
  rows: i32,
  isPlain: bool,
): void {
  for (let first = 0; first < rows; first += LANES) {
    const last = min(rows, first + LANES);
    for (let row = first; row < last; row++) {
      for (let entry = get<i32>(starts, row); entry < get<i32>(starts, row + 1); entry++)
        set<i64>(tile + <usize>(get<i32>(indices, entry) * COLUMN_BYTES), row - first, keyOf(get<f64>(values, entry)));
    }
    voteTile(at<f64>(votes, first * outputs), tile, 0, treeCount, isPlain);
    for (let row = first; row < last; row++) {
      for (let entry = get<i32>(starts, row); entry < get<i32>(starts, row + 1); entry++)
        set<i64>(tile + <usize>(get<i32>(indices, entry) * COLUMN_BYTES), row - first, 0);
    }
  }
}

function voteTile(votes: usize, tile: usize, first: i32, last: i32, isPlain: bool): void {
  if (isPlain) for (let tree = first; tree < last; tree++) inline.always(walk(votes, tile, tree, true));
  else for (let tree = first; tree < last; tree++) inline.always(walk(votes, tile, tree, false));
}

function walk(votes: usize, tile: usize, tree: i32, isPlain: bool): void {
  let a = get<usize>(roots, tree);
  let b = a;
  let c = a;
  let d = a;
  let e = a;
  let f = a;
  let g = a;
  let h = a;
  for (let steps = get<i32>(depths, tree), before: usize = 0; steps > 0; steps--) {
    a = inline.always(childFor(a, load<i64>(tile + load<usize>(a, FEATURE)), isPlain));
    b = inline.always(childFor(b, load<i64>(tile + load<usize>(b, FEATURE), 8), isPlain));
    c = inline.always(childFor(c, load<i64>(tile + load<usize>(c, FEATURE), 16), isPlain));
    d = inline.always(childFor(d, load<i64>(tile + load<usize>(d, FEATURE), 24), isPlain));
    e = inline.always(childFor(e, load<i64>(tile + load<usize>(e, FEATURE), 32), isPlain));
    f = inline.always(childFor(f, load<i64>(tile + load<usize>(f, FEATURE), 40), isPlain));
    g = inline.always(childFor(g, load<i64>(tile + load<usize>(g, FEATURE), 48), isPlain));
    h = inline.always(childFor(h, load<i64>(tile + load<usize>(h, FEATURE), 56), isPlain));
    // Children lie after their parents, so the sum stands still only once all are at leaves.
    const after = a + b + c + d + e + f + g + h;
    if (after == before) break;
    before = after;
  }
  const weight = get<f64>(weights, tree);
  const stride = <usize>outputs * 8;
  inline.always(addVotes(votes, a, weight));
  inline.always(addVotes(votes + stride, b, weight));
  inline.always(addVotes(votes + 2 * stride, c, weight));
  inline.always(addVotes(votes + 3 * stride, d, weight));
  inline.always(addVotes(votes + 4 * stride, e, weight));
  inline.always(addVotes(votes + 5 * stride, f, weight));
  inline.always(addVotes(votes + 6 * stride, g, weight));
  inline.always(addVotes(votes + 7 * stride, h, weight));
}
