// One step of logistic regression that tells a word from noise words, given a hidden vector.
//
//   outputs  f32[words][rowBytes / 4]: rows are padded with zeros to whole vectors
//   noise    {u32 threshold, i32 alias}[words]: Walker's alias table of the noise distribution
import { at, get, set } from "../shared/memory";
import { below, randomBits } from "../shared/random";

/** Targets are taken six at a time, the word and its usual five noise words, so that they share each load. */
const GROUP = 6;
const TARGETS = memory.data(4 * GROUP, 16);
const SCORES = memory.data(4 * 8, 16);
const STEPS = memory.data(4 * GROUP, 16);

/** Beyond this score, nothing is learned, as in the original. */
const LARGEST_SCORE: f32 = 6;
const SIGMOIDS_PER_UNIT: f32 = 128;
const SIGMOID_COUNT = 12 * 128 + 1;
const SIGMOIDS = memory.data(4 * SIGMOID_COUNT, 16);

export let rowBytes: usize = 0;
let outputs: usize = 0;
let noise: usize = 0;
let words = 0;
let negative = 0;

export function useOutputs(vectors: usize, noiseTable: usize, wordCount: i32, width: i32, noiseWords: i32): void {
  outputs = vectors;
  noise = noiseTable;
  words = wordCount;
  rowBytes = <usize>width * 4;
  negative = noiseWords;
  for (let step = 0; step < SIGMOID_COUNT; step++) {
    const score = (<f32>step + 0.5) / SIGMOIDS_PER_UNIT - LARGEST_SCORE;
    set<f32>(SIGMOIDS, step, 1 / (1 + NativeMathf.exp(-score)));
  }
}

/** Moves the output vectors of `word` and of the noise that `key` draws. Adds the step for `hidden` to `error`. */
export function predict(error: usize, hidden: usize, word: i32, rate: f32, key: u32): void {
  const own = outputs + <usize>word * rowBytes;
  for (let first = 0; first <= negative; first += GROUP) {
    for (let place = 0; place < GROUP; place++) {
      const draw = first + place;
      const target =
        draw == 0 || draw > negative ? word : inline.always(noiseWord(inline.always(randomBits(key, draw))));
      set<usize>(TARGETS, place, outputs + <usize>target * rowBytes);
    }
    scoreTargets(hidden);
    for (let place = 0; place < GROUP; place++) {
      const isWord = first + place == 0;
      const score = get<f32>(SCORES, place);
      // The word also fills spare places and may be drawn as noise, and takes no step there.
      const learns = abs(score) < LARGEST_SCORE && (isWord || get<usize>(TARGETS, place) != own);
      set<f32>(STEPS, place, learns ? (f32(isWord) - inline.always(sigmoid(score))) * rate : 0);
    }
    moveTargets(error, hidden);
  }
}

function noiseWord(bits: u32): i32 {
  const slot = below(bits, words);
  const entry = at<u64>(noise, slot);
  // What is left of the bits after choosing the slot chooses within it.
  return select(slot, load<i32>(entry, 4), bits * <u32>words < load<u32>(entry));
}

function sigmoid(score: f32): f32 {
  return get<f32>(SIGMOIDS, <i32>((score + LARGEST_SCORE) * SIGMOIDS_PER_UNIT));
}

function addProduct(total: v128, left: v128, right: v128): v128 {
  return f32x4.add(total, f32x4.mul(left, right));
}

/** The sums of neighbouring lanes: two of `left`, then two of `right`. */
function addPairs(left: v128, right: v128): v128 {
  return f32x4.add(v128.shuffle<f32>(left, right, 0, 2, 4, 6), v128.shuffle<f32>(left, right, 1, 3, 5, 7));
}

function scoreTargets(hidden: usize): void {
  const row0 = get<usize>(TARGETS, 0);
  const row1 = get<usize>(TARGETS, 1);
  const row2 = get<usize>(TARGETS, 2);
  const row3 = get<usize>(TARGETS, 3);
  const row4 = get<usize>(TARGETS, 4);
  const row5 = get<usize>(TARGETS, 5);
  let sum0 = f32x4.splat(0);
  let sum1 = f32x4.splat(0);
  let sum2 = f32x4.splat(0);
  let sum3 = f32x4.splat(0);
  let sum4 = f32x4.splat(0);
  let sum5 = f32x4.splat(0);
  for (let offset: usize = 0, end = rowBytes; offset < end; offset += 16) {
    const input = v128.load(hidden + offset);
    sum0 = inline.always(addProduct(sum0, input, v128.load(row0 + offset)));
    sum1 = inline.always(addProduct(sum1, input, v128.load(row1 + offset)));
    sum2 = inline.always(addProduct(sum2, input, v128.load(row2 + offset)));
    sum3 = inline.always(addProduct(sum3, input, v128.load(row3 + offset)));
    sum4 = inline.always(addProduct(sum4, input, v128.load(row4 + offset)));
    sum5 = inline.always(addProduct(sum5, input, v128.load(row5 + offset)));
  }
  const last = addPairs(sum4, sum5);
  v128.store(SCORES, addPairs(addPairs(sum0, sum1), addPairs(sum2, sum3)));
  v128.store(SCORES, addPairs(last, last), 16);
}

/** Moves four values of a target towards `input`, and returns `total` plus their share of the error. */
function move(total: v128, values: usize, step: v128, input: v128): v128 {
  const before = v128.load(values);
  v128.store(values, inline.always(addProduct(before, step, input)));
  return inline.always(addProduct(total, step, before));
}

function moveTargets(error: usize, hidden: usize): void {
  const row0 = get<usize>(TARGETS, 0);
  const row1 = get<usize>(TARGETS, 1);
  const row2 = get<usize>(TARGETS, 2);
  const row3 = get<usize>(TARGETS, 3);
  const row4 = get<usize>(TARGETS, 4);
  const row5 = get<usize>(TARGETS, 5);
  const step0 = v128.load32_splat(STEPS, 0);
  const step1 = v128.load32_splat(STEPS, 4);
  const step2 = v128.load32_splat(STEPS, 8);
  const step3 = v128.load32_splat(STEPS, 12);
  const step4 = v128.load32_splat(STEPS, 16);
  const step5 = v128.load32_splat(STEPS, 20);
  for (let offset: usize = 0, end = rowBytes; offset < end; offset += 16) {
    const input = v128.load(hidden + offset);
    let total = v128.load(error + offset);
    total = inline.always(move(total, row0 + offset, step0, input));
    total = inline.always(move(total, row1 + offset, step1, input));
    total = inline.always(move(total, row2 + offset, step2, input));
    total = inline.always(move(total, row3 + offset, step3, input));
    total = inline.always(move(total, row4 + offset, step4, input));
    total = inline.always(move(total, row5 + offset, step5, input));
    v128.store(error + offset, total);
  }
}
