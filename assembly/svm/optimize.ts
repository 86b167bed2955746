// Moves weight between two rows at a time, chosen by second-order gain (Fan, Chen and Lin 2005).
//
//   signs         f32[rows]: 1 or -1 by class, and 0 for padding
//   weights       f32[rows]: sign times the dual variable
//   residuals     f32[rows]: sign minus the weighted sum of similarities
//   mayRise       f32[rows]: 0, or -Infinity where the weight is at its upper bound
//   mayFall       f32[rows]: the same for the lower bound
//   scores        f32[rows], scratch
//   similarities  f32[rows][rows], filled a batch at a time, as marked in `isKnown`
import { at, get, set } from "../shared/memory";
import { BATCH, findSimilarities, rows } from "./similarity";

const BATCH_ROWS = memory.data(4 * BATCH);
/** Stands in for the curvature between identical rows. */
const FLATTEST: f32 = 1e-6;

let signs: usize = 0;
let weights: usize = 0;
let residuals: usize = 0;
let mayRise: usize = 0;
let mayFall: usize = 0;
let scores: usize = 0;
let isKnown: usize = 0;
let similarities: usize = 0;
let bound: f32 = 0;

/** `scratch` is f32[rows + 4][rows]. */
export function useProblem(
  rowWeights: usize,
  rowResiduals: usize,
  rowSigns: usize,
  scratch: usize,
  largestWeight: f32,
): void {
  weights = rowWeights;
  residuals = rowResiduals;
  signs = rowSigns;
  mayRise = scratch;
  mayFall = at<f32>(scratch, rows);
  scores = at<f32>(scratch, 2 * rows);
  isKnown = at<f32>(scratch, 3 * rows);
  similarities = at<f32>(scratch, 4 * rows);
  bound = largestWeight;
  memory.fill(isKnown, 0, rows / BATCH);
  for (let row = 0; row < rows; row++) setWeight(row, get<f32>(weights, row));
}

function similaritiesOf(row: i32): usize {
  if (!get<u8>(isKnown, row / BATCH)) {
    const first = row - (row % BATCH);
    for (let place = 0; place < BATCH; place++) set<i32>(BATCH_ROWS, place, first + place);
    findSimilarities(at<f32>(similarities, first * rows), BATCH_ROWS);
    set<u8>(isKnown, row / BATCH, 1);
  }
  return at<f32>(similarities, row * rows);
}

function upperBound(row: i32): f32 {
  return get<f32>(signs, row) > 0 ? bound : 0;
}

function lowerBound(row: i32): f32 {
  return get<f32>(signs, row) < 0 ? -bound : 0;
}

function setWeight(row: i32, weight: f32): void {
  set<f32>(weights, row, weight);
  set<f32>(mayRise, row, weight < upperBound(row) ? 0 : -Infinity);
  set<f32>(mayFall, row, weight > lowerBound(row) ? 0 : -Infinity);
}

/** Makes up to `steps` moves. Returns whether the residuals of any two rows that may move are then within `tolerance`. */
export function optimize(steps: i32, tolerance: f32): bool {
  let rising = shiftResiduals(signs, signs, 0);
  for (; steps > 0; steps--) {
    if (get<f32>(mayRise, rising) < 0) return true;
    const top = get<f32>(residuals, rising);
    const near = similaritiesOf(rising);
    if (!(scorePartners(near, top) > tolerance)) return true;

    const falling = bestScoring();
    const roomAbove = upperBound(rising) - get<f32>(weights, rising);
    const roomBelow = get<f32>(weights, falling) - lowerBound(falling);
    const ideal = (top - get<f32>(residuals, falling)) / (2 * max<f32>(1 - get<f32>(near, falling), FLATTEST));
    const step = min(ideal, min(roomAbove, roomBelow));
    setWeight(rising, step == roomAbove ? upperBound(rising) : get<f32>(weights, rising) + step);
    setWeight(falling, step == roomBelow ? lowerBound(falling) : get<f32>(weights, falling) - step);
    rising = shiftResiduals(near, similaritiesOf(falling), step);
  }
  return false;
}

/** Applies a move. Returns the row with the largest residual among those that may rise. */
function shiftResiduals(risen: usize, fallen: usize, step: f32): i32 {
  const splat = f32x4.splat(step);
  for (let offset: usize = 0, end = <usize>rows * 4; offset < end; offset += 16) {
    const change = f32x4.mul(splat, f32x4.sub(v128.load(risen + offset), v128.load(fallen + offset)));
    const residual = f32x4.sub(v128.load(residuals + offset), change);
    v128.store(residuals + offset, residual);
    v128.store(scores + offset, f32x4.add(residual, v128.load(mayRise + offset)));
  }
  return bestScoring();
}

/** Scores each row by what a move between it and the rising one would gain. Returns the largest gap in residuals. */
function scorePartners(near: usize, top: f32): f32 {
  const tops = f32x4.splat(top);
  const zero = f32x4.splat(0);
  const one = f32x4.splat(1);
  const flattest = f32x4.splat(FLATTEST);
  let widest = zero;
  for (let offset: usize = 0, end = <usize>rows * 4; offset < end; offset += 16) {
    const gap = f32x4.pmax(
      f32x4.add(f32x4.sub(tops, v128.load(residuals + offset)), v128.load(mayFall + offset)),
      zero,
    );
    widest = f32x4.pmax(widest, gap);
    v128.store(
      scores + offset,
      f32x4.div(f32x4.mul(gap, gap), f32x4.pmax(f32x4.sub(one, v128.load(near + offset)), flattest)),
    );
  }
  return f32x4.extract_lane(largestLane(widest), 0);
}

/** The first row with the highest score. */
function bestScoring(): i32 {
  let best = v128.load(scores);
  for (let group = scores, end = at<f32>(scores, rows); group < end; group += 32)
    best = f32x4.pmax(best, f32x4.pmax(v128.load(group), v128.load(group, 16)));
  best = largestLane(best);
  let row = 0;
  while (!v128.any_true(f32x4.eq(v128.load(at<f32>(scores, row)), best))) row += 4;
  return row + ctz(i32x4.bitmask(f32x4.eq(v128.load(at<f32>(scores, row)), best)));
}

/** In every lane. */
function largestLane(lanes: v128): v128 {
  const halves = f32x4.pmax(lanes, f32x4.shuffle(lanes, lanes, 2, 3, 0, 1));
  return f32x4.pmax(halves, f32x4.shuffle(halves, halves, 1, 0, 3, 2));
}
