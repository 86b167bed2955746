// The rows of one search, their sketches, and the exact distance between them.
//
// Rows are the points, then the queries if those are separate. Each row has a position: points in tree order, padded
// to whole blocks, then queries, padded likewise.
//
//   values     f64[rows][cols]
//   rowAt      i32[positions]; -1 for padding
//   panels     i16[positions / 8][pairs][8][2]: the sketches of 8 positions, two columns at a time
//   offsets    i32[positions]: minus half the squared length of a sketch
//   gates      i32[positions]: a pair whose closeness is not above this cannot be among the position's nearest
//   bent       u8[positions]: whether the sketch was folded or shortened, so that it may look far nearer than it is
//
// The closeness of two sketches is their dot product plus both offsets: minus half their squared distance.
import { at, sumLanes } from "../shared/memory";

export const OPEN_GATE = i32.MIN_VALUE;
export const SHUT_GATE = i32.MAX_VALUE;

let values: usize = 0;
export let rowAt: usize = 0;
export let panels: usize = 0;
export let offsets: usize = 0;
export let gates: usize = 0;
export let bent: usize = 0;
export let cols = 0;
export let pairs = 0;
/** Sketch units per unit of the data. */
export let scale: f64 = 0;

export function useRows(allValues: usize, rowAtPosition: usize, columns: i32): void {
  values = allValues;
  rowAt = rowAtPosition;
  cols = columns;
  pairs = (columns + 1) >> 1;
}

export function useSketches(
  sketchPanels: usize,
  sketchOffsets: usize,
  sketchGates: usize,
  bentFlags: usize,
  sketchScale: f64,
): void {
  panels = sketchPanels;
  offsets = sketchOffsets;
  gates = sketchGates;
  bent = bentFlags;
  scale = sketchScale;
}

export function rowValues(row: i32): usize {
  return values + <usize>row * cols * 8;
}

/** The first pair of a position's sketch. The next ones follow 32 bytes apart. */
export function sketchOf(position: i32): usize {
  return panels + <usize>(position >> 3) * pairs * 32 + <usize>(position & 7) * 4;
}

export function squaredDistance(rowA: i32, rowB: i32): f64 {
  let a = inline.always(rowValues(rowA));
  let b = inline.always(rowValues(rowB));
  const end = at<f64>(a, cols);
  let first = f64x2.splat(0);
  let second = first;
  let third = first;
  let fourth = first;
  for (; a + 64 <= end; a += 64, b += 64) {
    first = inline.always(addSquare(first, v128.load(a), v128.load(b)));
    second = inline.always(addSquare(second, v128.load(a, 16), v128.load(b, 16)));
    third = inline.always(addSquare(third, v128.load(a, 32), v128.load(b, 32)));
    fourth = inline.always(addSquare(fourth, v128.load(a, 48), v128.load(b, 48)));
  }
  for (; a + 16 <= end; a += 16, b += 16) first = inline.always(addSquare(first, v128.load(a), v128.load(b)));
  if (a < end) second = inline.always(addSquare(second, v128.load64_zero(a), v128.load64_zero(b)));
  return inline.always(sumLanes(f64x2.add(f64x2.add(first, second), f64x2.add(third, fourth))));
}

function addSquare(sum: v128, a: v128, b: v128): v128 {
  const difference = f64x2.sub(a, b);
  return f64x2.add(sum, f64x2.mul(difference, difference));
}
