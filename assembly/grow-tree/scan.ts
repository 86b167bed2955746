// Finds the best place to cut a list of bins in two.
import { sumLanes } from "../shared/memory";
import { lambda, leastRows, sumBytes } from "./state";
import { clear, copy, PAIR_BYTES, runningSum } from "./sums";

/** The worth to beat, which each success raises. */
export let bestWorth: f64;
/** The weight on the left of the last success. */
export let leftWeight: f64;
let total: usize;
let lightest: f64;

export function startScans(nodeTotal: usize, leastSide: f64, leastGain: f64): void {
  total = nodeTotal;
  lightest = leastSide;
  bestWorth = worthOf(nodeTotal) + leastGain;
}

export function worthOf(sum: usize): f64 {
  let squares = load<f64>(sum, 8) * load<f64>(sum, 8);
  if (sumBytes > PAIR_BYTES) {
    squares = 0;
    for (let offset = PAIR_BYTES; offset < sumBytes; offset += 8)
      squares += load<f64>(sum + offset) * load<f64>(sum + offset);
  }
  return squares / (load<f64>(sum) + lambda);
}

/** The last place that goes left, of the first `count`, or -1 if no cut is better. `head` is null, or goes left too. */
export function scan(sums: usize, count: i32, head: usize): i32 {
  return sumBytes > PAIR_BYTES ? scanWide(sums, count, head) : scanPairs(sums, count, head);
}

function scanPairs(sums: usize, count: i32, head: usize): i32 {
  const l2 = lambda;
  const allH = load<f64>(total) + l2;
  const allG = load<f64>(total, 8);
  let h: f64 = head ? load<f64>(head) : 0;
  let g: f64 = head ? load<f64>(head, 8) : 0;
  let worth = bestWorth;
  let best = -1;
  for (let place = 0; place < count; place++, sums += PAIR_BYTES) {
    h += load<f64>(sums);
    g += load<f64>(sums, 8);
    const leftH = h + l2;
    const rightH = allH - h;
    const rightG = allG - g;
    // Multiplied out, as most cuts fail and need no division.
    if (g * g * rightH + rightG * rightG * leftH <= worth * leftH * rightH) continue;
    if (h < lightest) continue;
    if (rightH - l2 < lightest) break;
    const found = (g * g) / leftH + (rightG * rightG) / rightH;
    if (found <= worth) continue;
    worth = found;
    best = place;
    leftWeight = h;
  }
  bestWorth = worth;
  return best;
}

function scanWide(sums: usize, count: i32, head: usize): i32 {
  const left = runningSum();
  const bytes = sumBytes;
  const all = total;
  if (head) copy(left, head, bytes);
  else clear(left, bytes);
  let best = -1;
  for (let place = 0; place < count; place++, sums += bytes) {
    if (load<f64>(sums, 8) == 0) continue;
    v128.store(left, f64x2.add(v128.load(left), v128.load(sums)));
    let leftSquares = f64x2.splat(0);
    let rightSquares = f64x2.splat(0);
    for (let offset = PAIR_BYTES; offset < bytes; offset += PAIR_BYTES) {
      const onLeft = f64x2.add(v128.load(left + offset), v128.load(sums + offset));
      const onRight = f64x2.sub(v128.load(all + offset), onLeft);
      v128.store(left + offset, onLeft);
      leftSquares = f64x2.add(leftSquares, f64x2.mul(onLeft, onLeft));
      rightSquares = f64x2.add(rightSquares, f64x2.mul(onRight, onRight));
    }
    const weight = load<f64>(left);
    const rightWeight = load<f64>(all) - weight;
    const found = sumLanes(leftSquares) / weight + sumLanes(rightSquares) / rightWeight;
    if (!(found > bestWorth) || min(weight, rightWeight) < lightest) continue;
    if (min(load<f64>(left, 8), load<f64>(all, 8) - load<f64>(left, 8)) < <f64>leastRows) continue;
    bestWorth = found;
    best = place;
    leftWeight = weight;
  }
  return best;
}
