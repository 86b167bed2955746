// Walks a corpus. Every random choice depends on a word's position alone, so ranges may end anywhere.
//
//   corpus   i32[]: words, with -1 before and after each text
//   inputs   f32[words][rowBytes / 4]
//   scratch  two rows
import { get, set } from "../shared/memory";
import { below, randomBits } from "../shared/random";
import { predict, rowBytes } from "./predict";

let inputs: usize = 0;
let hidden: usize = 0;
let error: usize = 0;
let window = 0;

let corpus: usize = 0;
let epochKey: u32 = 0;
let firstRate: f64 = 0;
let rateChange: f64 = 0;

/** Follows `useOutputs`, which sets the width of rows. */
export function useInputs(vectors: usize, scratch: usize, widestWindow: i32): void {
  inputs = vectors;
  hidden = scratch;
  error = scratch + rowBytes;
  window = widestWindow;
}

/** The learning rate starts at `rate` and changes by `change` with each position. */
export function useEpoch(keptWords: usize, key: u32, rate: f64, change: f64): void {
  corpus = keptWords;
  epochKey = key;
  firstRate = rate;
  rateChange = change;
}

/**
 * Appends the words from `start` to `end` that survive to the `size` in `kept`. Returns the new size.
 *
 *   chances  u32[words]: a word stays if its random bits are at most this
 */
export function subsample(kept: usize, size: i32, all: usize, chances: usize, key: u32, start: i32, end: i32): i32 {
  for (let position = start; position < end; position++) {
    const word = get<i32>(all, position);
    set<i32>(kept, size, word);
    size += word < 0 ? 1 : i32(inline.always(randomBits(key, position)) <= get<u32>(chances, word));
  }
  return size;
}

/** Each word of the window predicts the middle one. */
export function trainSkipGram(start: i32, end: i32): void {
  for (let position = start; position < end; position++) {
    const word = get<i32>(corpus, position);
    if (word < 0) continue;
    const key = randomBits(epochKey, position);
    const first = windowEdge(position, key, -1);
    for (let other = first, last = windowEdge(position, key, 1); other <= last; other++) {
      if (other == position) continue;
      // The input stands still until every target has seen it.
      clear(error);
      predict(error, inputAt(other), word, rateAt(position), randomBits(key, 1 + other - first));
      addRow(inputAt(other), error);
    }
  }
}

/** The mean of the window predicts the middle word. */
export function trainCbow(start: i32, end: i32): void {
  for (let position = start; position < end; position++) {
    const word = get<i32>(corpus, position);
    if (word < 0) continue;
    const key = randomBits(epochKey, position);
    const first = windowEdge(position, key, -1);
    const last = windowEdge(position, key, 1);
    if (first == last) continue;
    clear(hidden);
    for (let other = first; other <= last; other++) if (other != position) addRow(hidden, inputAt(other));
    scale(hidden, 1 / <f32>(last - first));
    clear(error);
    predict(error, hidden, word, rateAt(position), randomBits(key, 1));
    for (let other = first; other <= last; other++) if (other != position) addRow(inputAt(other), error);
  }
}

/** Windows are of random width, so that near words count more, and end with the text. */
function windowEdge(position: i32, key: u32, direction: i32): i32 {
  for (let reach = 1 + below(randomBits(key, 0), window); reach > 0; reach--) {
    if (get<i32>(corpus, position + direction) < 0) break;
    position += direction;
  }
  return position;
}

function rateAt(position: i32): f32 {
  return <f32>(firstRate + rateChange * <f64>position);
}

function inputAt(position: i32): usize {
  return inputs + <usize>get<i32>(corpus, position) * rowBytes;
}

function clear(row: usize): void {
  for (const end = row + rowBytes; row < end; row += 16) v128.store(row, f32x4.splat(0));
}

function addRow(row: usize, other: usize): void {
  for (const end = row + rowBytes; row < end; row += 16, other += 16)
    v128.store(row, f32x4.add(v128.load(row), v128.load(other)));
}

function scale(row: usize, factor: f32): void {
  const factors = f32x4.splat(factor);
  for (const end = row + rowBytes; row < end; row += 16) v128.store(row, f32x4.mul(v128.load(row), factors));
}
