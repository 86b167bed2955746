// One direction of an LSTM over a batch, and its gradient.
//
// Rows are sorted longest first, so those still running at a step are the first few. A position is a row at a step, counted
// step by step, with no padding. Gates come in Keras's order: input, forget, candidate, output.
//
//   starts       i32[rows + 1]: where each row's tokens begin
//   tokens       {i32 first, i32 second}[]: rows of `projections`
//   shares       f32[rows]: how much of a row's input comes from its second tokens
//   projections  f32[distinct tokens][2][4][units]: what a token adds to the gates of each direction
//   gates        f32[positions][4][units]; the backward pass turns them into their gradient
//   hidden, cells  f32[positions][units]: the state that a position starts from
//   squashed     f32[positions][units]: tanh of the cell that it ends with
import { exp32 } from "../shared/exp32";
import { at, get } from "../shared/memory";
import { multiply } from "./multiply";

/** 1, -2, and the size below which a fading gradient becomes 0, before it turns subnormal and slow. */
const CONSTANTS = memory.data<f32>([1, -2, 1e-20]);

let starts: usize = 0;
let tokens: usize = 0;
let shares: usize = 0;
let rows = 0;
let units = 0;
let direction = 0;
let gates: usize = 0;
let hidden: usize = 0;
let cells: usize = 0;
let squashed: usize = 0;

export function useBatch(rowStarts: usize, rowTokens: usize, rowShares: usize, rowCount: i32, unitCount: i32): void {
  starts = rowStarts;
  tokens = rowTokens;
  shares = rowShares;
  rows = rowCount;
  units = unitCount;
}

/** `isReversed` is 0 or 1. */
export function useDirection(
  isReversed: i32,
  allGates: usize,
  allHidden: usize,
  allCells: usize,
  allSquashed: usize,
): void {
  direction = isReversed;
  gates = allGates;
  hidden = allHidden;
  cells = allCells;
  squashed = allSquashed;
}

function lengthOf(row: i32): i32 {
  return get<i32>(starts, row + 1) - get<i32>(starts, row);
}

function tokensAt(row: i32, step: i32): usize {
  return at<i64>(tokens, direction ? get<i32>(starts, row + 1) - 1 - step : get<i32>(starts, row) + step);
}

function projectionOf(projections: usize, token: i32): usize {
  return at<f32>(projections, (2 * token + direction) * 4 * units);
}

/**
 * Unless it `remembers` them for a backward pass, every step reuses the first step's positions.
 *
 *   output     f32[rows][2][units]: the last hidden state; an empty row's is not written
 *   recurrent  panels of f32[units][4 * units]
 */
export function runForward(output: usize, projections: usize, recurrent: usize, remembers: i32): void {
  const width = 4 * units;
  let running = rows;
  while (running > 0 && lengthOf(running - 1) == 0) running--;
  memory.fill(hidden, 0, <usize>running * units * 4);
  memory.fill(cells, 0, <usize>running * units * 4);

  for (let step = 0, first = 0; running > 0; step++) {
    for (let row = 0; row < running; row++) {
      const pair = tokensAt(row, step);
      mix(
        at<f32>(gates, (first + row) * width),
        projectionOf(projections, load<i32>(pair)),
        projectionOf(projections, load<i32>(pair, 4)),
        get<f32>(shares, row),
      );
    }
    if (step > 0)
      multiply(at<f32>(gates, first * width), at<f32>(hidden, first * units), recurrent, running, units, width);

    const next = remembers ? first + running : 0;
    for (let row = 0; row < running; row++) {
      const goesOn = lengthOf(row) > step + 1;
      const nextHidden = goesOn
        ? at<f32>(hidden, (next + row) * units)
        : at<f32>(output, (2 * row + direction) * units);
      // A row that ends has no use for its cell, and puts it where the squashed one follows.
      const nextCell = goesOn ? at<f32>(cells, (next + row) * units) : at<f32>(squashed, (first + row) * units);
      advance(nextHidden, nextCell, first + row);
    }
    while (running > 0 && lengthOf(running - 1) == step + 1) running--;
    first = next;
  }
}

function mix(output: usize, first: usize, second: usize, share: f32): void {
  if (share == 0) {
    memory.copy(output, first, <usize>units * 16);
    return;
  }
  const splat = f32x4.splat(share);
  for (let offset: usize = 0, end = <usize>units * 16; offset < end; offset += 16) {
    const from = v128.load(first + offset);
    v128.store(output + offset, f32x4.add(from, f32x4.mul(splat, f32x4.sub(v128.load(second + offset), from))));
  }
}

/** 1 / (1 + e to the power). */
function falling(power: v128): v128 {
  const one = v128.load32_splat(CONSTANTS);
  return f32x4.div(one, f32x4.add(one, inline.always(exp32(power))));
}

function tanh(x: v128): v128 {
  const half = inline.always(falling(f32x4.mul(x, v128.load32_splat(CONSTANTS, 4))));
  return f32x4.sub(f32x4.add(half, half), v128.load32_splat(CONSTANTS));
}

/** In several short loops, whose turns overlap in time as one long chain of exponentials would not. */
function advance(nextHidden: usize, nextCell: usize, position: i32): void {
  const size = <usize>units * 4;
  const input = gates + <usize>position * 4 * size;
  const forget = input + size;
  const candidate = forget + size;
  const output = candidate + size;
  const cell = cells + <usize>position * size;
  const squash = squashed + <usize>position * size;
  for (let gate = input; gate < candidate; gate += 16)
    v128.store(gate, inline.always(falling(f32x4.neg(v128.load(gate)))));
  for (let offset: usize = 0; offset < size; offset += 16) {
    const proposed = inline.always(tanh(v128.load(candidate + offset)));
    v128.store(candidate + offset, proposed);
    v128.store(
      nextCell + offset,
      f32x4.add(
        f32x4.mul(v128.load(forget + offset), v128.load(cell + offset)),
        f32x4.mul(v128.load(input + offset), proposed),
      ),
    );
  }
  for (let offset: usize = 0; offset < size; offset += 16) {
    const shown = inline.always(falling(f32x4.neg(v128.load(output + offset))));
    const value = inline.always(tanh(v128.load(nextCell + offset)));
    v128.store(output + offset, shown);
    v128.store(squash + offset, value);
    v128.store(nextHidden + offset, f32x4.mul(shown, value));
  }
}

/**
 * Adds to the gradient of the projections.
 *
 *   byHidden  f32[rows][units]: starts as the gradient of this direction's output, and is used up
 *   byCell    f32[rows][units], scratch
 *   reverse   panels of the recurrent matrix's transpose
 */
export function runBackward(byProjection: usize, byHidden: usize, byCell: usize, reverse: usize): void {
  const width = 4 * units;
  memory.fill(byCell, 0, <usize>rows * units * 4);
  for (let step = lengthOf(0) - 1, first = get<i32>(starts, rows), running = 0; step >= 0; step--) {
    while (running < rows && lengthOf(running) > step) running++;
    first -= running;
    for (let row = 0; row < running; row++) {
      retreat(at<f32>(byHidden, row * units), at<f32>(byCell, row * units), first + row);
      const byGates = at<f32>(gates, (first + row) * width);
      const pair = tokensAt(row, step);
      const share = get<f32>(shares, row);
      addShare(projectionOf(byProjection, load<i32>(pair)), byGates, 1 - share);
      if (share != 0) addShare(projectionOf(byProjection, load<i32>(pair, 4)), byGates, share);
    }
    if (step > 0) multiply(byHidden, at<f32>(gates, first * width), reverse, running, width, units);
  }
}

function addShare(sums: usize, values: usize, share: f32): void {
  const splat = f32x4.splat(share);
  for (let offset: usize = 0, end = <usize>units * 16; offset < end; offset += 16)
    v128.store(sums + offset, f32x4.add(v128.load(sums + offset), f32x4.mul(splat, v128.load(values + offset))));
}

function unlessTiny(x: v128): v128 {
  return v128.andnot(x, f32x4.lt(f32x4.abs(x), v128.load32_splat(CONSTANTS, 8)));
}

/** Turns a position's gates into their gradient, carries the cell's gradient back, and clears the hidden state's. */
function retreat(byHidden: usize, byCell: usize, position: i32): void {
  const size = <usize>units * 4;
  const cell = cells + <usize>position * size;
  const squash = squashed + <usize>position * size;
  const one = v128.load32_splat(CONSTANTS);
  for (let offset: usize = 0, gate = gates + <usize>position * 4 * size; offset < size; offset += 16, gate += 16) {
    const input = v128.load(gate);
    const forget = v128.load(gate + size);
    const candidate = v128.load(gate + 2 * size);
    const output = v128.load(gate + 3 * size);
    const value = v128.load(squash + offset);
    const byValue = f32x4.mul(inline.always(unlessTiny(v128.load(byHidden + offset))), output);
    const total = f32x4.add(v128.load(byCell + offset), f32x4.mul(byValue, f32x4.sub(one, f32x4.mul(value, value))));
    const admitted = f32x4.mul(total, input);
    const kept = f32x4.mul(total, forget);
    v128.store(gate, f32x4.mul(f32x4.mul(admitted, candidate), f32x4.sub(one, input)));
    v128.store(gate + size, f32x4.mul(f32x4.mul(kept, v128.load(cell + offset)), f32x4.sub(one, forget)));
    v128.store(gate + 2 * size, f32x4.mul(admitted, f32x4.sub(one, f32x4.mul(candidate, candidate))));
    v128.store(gate + 3 * size, f32x4.mul(f32x4.mul(byValue, value), f32x4.sub(one, output)));
    v128.store(byCell + offset, inline.always(unlessTiny(kept)));
    v128.store(byHidden + offset, f32x4.splat(0));
  }
}
