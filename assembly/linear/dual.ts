// Dual coordinate descent for the squared hinge loss (Hsieh, Chang, Lin, Keerthi and Sundararajan 2008). The model has
// width 1, and is the sum of the rows, each times its sign and its multiplier.
//
//   duals  f64[rows][4]: the multiplier; 1 / (2 C weight); 1 / (that + the row's squared length); the sign
//   order  i32[rows]: the rows that are still in play come first
import { get, set } from "../shared/memory";
import { below, randomBits } from "../shared/random";
import { addRow, dotRow } from "./rows";

/** A row with no multiplier and a margin this far beyond 1 sits out until the next pass over all rows. */
const SAFE_MARGIN = 0.1;

let playing = 0;
let kept = 0;
let key: u32 = 0;
let gap: f64 = 0;
let gain: f64 = 0;

export function beginPass(rows: i32, pass: u32): void {
  playing = rows;
  key = randomBits(pass, 0);
  kept = 0;
  gap = 0;
  gain = 0;
}

/** Shuffles and visits places `start` to `end` of the order. Returns how many rows of this pass stay in play. */
export function descend(model: usize, duals: usize, order: usize, start: i32, end: i32): i32 {
  for (let place = start; place < end; place++) {
    const drawn = place + below(randomBits(key, place), playing - place);
    const row = get<i32>(order, drawn);
    set<i32>(order, drawn, get<i32>(order, place));
    set<i32>(order, place, row);
  }
  for (let place = start; place < end; place++) {
    const row = get<i32>(order, place);
    const dual = duals + <usize>row * 32;
    const multiplier = load<f64>(dual);
    const softness = load<f64>(dual, 8);
    const sign = load<f64>(dual, 24);
    const excess = sign * inline.always(dotRow(model, row)) - 1;
    if (multiplier == 0 && excess > SAFE_MARGIN) continue;
    set<i32>(order, place, get<i32>(order, kept));
    set<i32>(order, kept++, row);

    const slope = excess + softness * multiplier;
    const step = max(-multiplier, -slope * load<f64>(dual, 16));
    if (step == 0) continue;
    gap += excess < 0 ? (slope * slope) / (2 * softness) : multiplier * (excess + (softness * multiplier) / 2);
    gain -= step * (slope + step / (2 * load<f64>(dual, 16)));
    store<f64>(dual, multiplier + step);
    inline.always(addRow(model, row, sign * step));
  }
  return kept;
}

/** The rows' shares of the duality gap, each as it was when visited. */
export function passGap(): f64 {
  return gap;
}

/** By how much the dual objective rose. */
export function passGain(): f64 {
  return gain;
}
