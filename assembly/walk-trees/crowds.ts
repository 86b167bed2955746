// Deep trees on sparse rows are long chains of "does it have this word?", which nearly all rows answer with no.
// So up to 512 rows go down a tree as one crowd, a bit each, and only those that have a node's column are looked at.
import { at, get, set } from "../shared/memory";
import { FEATURE, LINK, NODE_BYTES } from "../shared/node";
import { addVotes, childFor, COLUMN_BYTES, keyOf, outputs, roots, treeCount, weights } from "./trees";

const CROWD_ROWS = 8 * COLUMN_BYTES;
/** The crowds that wait, and their nodes. They are not empty and share no row. */
const CROWDS = memory.data((CROWD_ROWS + 1) * COLUMN_BYTES, 64);
const NODES = memory.data((CROWD_ROWS + 1) * 4, 16);

let values: usize;
let indices: usize;
let starts: usize;

/** Takes what `voteSparse` does. `holders` gets a bit for each row that has a column. */
export function voteInCrowds(
  votes: usize,
  holders: usize,
  entryValues: usize,
  entryIndices: usize,
  rowStarts: usize,
  rows: i32,
): void {
  values = entryValues;
  indices = entryIndices;
  for (let first = 0; first < rows; first += CROWD_ROWS) {
    const count = min(CROWD_ROWS, rows - first);
    starts = at<i32>(rowStarts, first);
    toggleHolders(holders, count);
    for (let tree = 0; tree < treeCount; tree++) walkCrowd(at<f64>(votes, first * outputs), holders, count, tree);
    toggleHolders(holders, count);
  }
}

function toggleHolders(holders: usize, count: i32): void {
  for (let row = 0; row < count; row++) {
    for (let entry = get<i32>(starts, row); entry < get<i32>(starts, row + 1); entry++) {
      const byte = holders + <usize>(get<i32>(indices, entry) * COLUMN_BYTES + (row >> 3));
      store<u8>(byte, <i32>load<u8>(byte) ^ (1 << (row & 7)));
    }
  }
}

function walkCrowd(votes: usize, holders: usize, count: i32, tree: i32): void {
  for (let word = 0; word < COLUMN_BYTES / 8; word++) {
    const members = count - 64 * word;
    set<u64>(CROWDS, word, members >= 64 ? u64.MAX_VALUE : ((<u64>1) << (<u64>max(0, members))) - 1);
  }
  set<usize>(NODES, 0, get<usize>(roots, tree));
  for (let top = 0; top >= 0;) {
    const crowd = CROWDS + <usize>(top * COLUMN_BYTES);
    const node = followZeros(get<usize>(NODES, top), crowd, holders);
    if (load<usize>(node, LINK) == node) {
      voteForCrowd(votes, crowd, node, get<f64>(weights, tree));
      top--;
      continue;
    }
    const forZero = inline.always(childFor(node, 0, false));
    const other = (load<usize>(node, LINK) << 1) + <usize>NODE_BYTES - forZero;
    set<usize>(NODES, top, forZero);
    if (!splitOff(crowd + COLUMN_BYTES, crowd, node, forZero, holders + load<usize>(node, FEATURE))) continue;
    if (v128.any_true(inline.always(overlap(crowd, crowd)))) top++;
    else
      for (let offset = 0; offset < COLUMN_BYTES; offset += 16)
        v128.store(crowd + offset, v128.load(crowd + offset, COLUMN_BYTES));
    set<usize>(NODES, top, other);
  }
}

/** Goes on to a leaf, or to a node whose column some of the crowd have. */
function followZeros(node: usize, crowd: usize, holders: usize): usize {
  while (load<usize>(node, LINK) != node) {
    if (v128.any_true(inline.always(overlap(crowd, holders + load<usize>(node, FEATURE))))) break;
    const threshold = load<i64>(node);
    node = threshold >= 0 && threshold < i64.MAX_VALUE ? load<usize>(node, LINK) : childFor(node, 0, false);
  }
  return node;
}

function overlap(one: usize, other: usize): v128 {
  return v128.or(
    v128.or(v128.and(v128.load(one), v128.load(other)), v128.and(v128.load(one, 16), v128.load(other, 16))),
    v128.or(v128.and(v128.load(one, 32), v128.load(other, 32)), v128.and(v128.load(one, 48), v128.load(other, 48))),
  );
}

/** Moves the rows that do not go the way of 0 to `leavers`, and says whether there are any. */
function splitOff(leavers: usize, crowd: usize, node: usize, forZero: usize, holders: usize): bool {
  const col = load<i32>(node, FEATURE) / COLUMN_BYTES;
  let words = 0;
  for (let word = 0; word < COLUMN_BYTES / 8; word++) {
    set<u64>(leavers, word, 0);
    words |= i32((get<u64>(crowd, word) & get<u64>(holders, word)) != 0) << word;
  }
  let any: u64 = 0;
  for (; words; words &= words - 1) {
    const word = ctz(words);
    let leaving: u64 = 0;
    for (let bits = get<u64>(crowd, word) & get<u64>(holders, word); bits; bits &= bits - 1) {
      const value = inline.always(valueAt(64 * word + <i32>ctz(bits), col));
      leaving |= u64(inline.always(childFor(node, inline.always(keyOf(value)), false)) != forZero) << ctz(bits);
    }
    set<u64>(leavers, word, leaving);
    set<u64>(crowd, word, get<u64>(crowd, word) ^ leaving);
    any |= leaving;
  }
  return any != 0;
}

function valueAt(row: i32, col: i32): f64 {
  let entry = get<i32>(starts, row);
  for (let count = get<i32>(starts, row + 1) - entry; count > 1; count -= count >> 1)
    entry += (count >> 1) & ~((col - get<i32>(indices, entry + (count >> 1))) >> 31);
  return get<f64>(values, entry);
}

function voteForCrowd(votes: usize, crowd: usize, leaf: usize, weight: f64): void {
  let words = 0;
  for (let word = 0; word < COLUMN_BYTES / 8; word++) words |= i32(get<u64>(crowd, word) != 0) << word;
  for (; words; words &= words - 1) {
    for (let bits = get<u64>(crowd, ctz(words)); bits; bits &= bits - 1)
      inline.always(addVotes(at<f64>(votes, (64 * ctz(words) + <i32>ctz(bits)) * outputs), leaf, weight));
  }
}
