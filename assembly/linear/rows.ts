// Products of single rows with a linear model.
//
//   data     f64[entries]
//   indices  i32[entries]; for dense rows, the one list 0 to cols - 1
//   indptr   i32[rows + 1]; null for dense rows
//   model    f64[cols + 1][width]: the last row holds the intercepts
//
// `width` is 1 for two classes, and otherwise their number rounded up to an even one.
import { add, at, get, sumLanes } from "../shared/memory";
import { addScaled, dot } from "./vector";

let data: usize = 0;
let indices: usize = 0;
let indptr: usize = 0;
export let cols = 0;
export let width = 1;

export function useRows(rowData: usize, rowIndices: usize, rowStarts: usize, columns: i32, outputs: i32): void {
  data = rowData;
  indices = rowIndices;
  indptr = rowStarts;
  cols = columns;
  width = outputs;
}

export function valuesOf(row: i32): usize {
  return at<f64>(data, indptr ? get<i32>(indptr, row) : row * cols);
}

function columnsOf(row: i32): usize {
  return indptr ? at<i32>(indices, get<i32>(indptr, row)) : indices;
}

// A sparse row's last few entries are taken as a whole group of four, with those beyond its end masked to zero. A loop
// over them would cost a mispredicted branch for every row. So `indices` must be followed by four valid ones.
const MASKS = memory.data<i64>([-1, -1, -1, -1, 0, 0, 0, 0]);

/** A row's score under a model of width 1. */
export function dotRow(model: usize, row: i32): f64 {
  let value = inline.always(valuesOf(row));
  const end = inline.always(valuesOf(row + 1));
  if (!indptr) return get<f64>(model, cols) + inline.always(dot(value, model, cols));
  let column = inline.always(columnsOf(row));
  let low = f64x2.splat(0);
  let high = low;
  for (; value + 32 < end; value += 32, column += 16) {
    low = f64x2.add(low, f64x2.mul(v128.load(value), inline.always(gatherPair(model, column))));
    high = f64x2.add(high, f64x2.mul(v128.load(value, 16), inline.always(gatherPair(model, column + 8))));
  }
  const mask = MASKS + 32 - (end - value);
  low = f64x2.add(
    low,
    f64x2.mul(v128.and(v128.load(value), v128.load(mask)), inline.always(gatherPair(model, column))),
  );
  high = f64x2.add(
    high,
    f64x2.mul(v128.and(v128.load(value, 16), v128.load(mask, 16)), inline.always(gatherPair(model, column + 8))),
  );
  return get<f64>(model, cols) + inline.always(sumLanes(f64x2.add(low, high)));
}

function gatherPair(model: usize, columns: usize): v128 {
  return v128.load64_lane(
    at<f64>(model, load<i32>(columns, 4)),
    v128.load64_zero(at<f64>(model, load<i32>(columns))),
    1,
  );
}

/** Adds `factor` times a row, and its implied 1 for the intercept, to a model of width 1. */
export function addRow(model: usize, row: i32, factor: f64): void {
  let value = inline.always(valuesOf(row));
  const end = inline.always(valuesOf(row + 1));
  add<f64>(model, cols, factor);
  if (!indptr) {
    inline.always(addScaled(model, model, value, factor, cols));
    return;
  }
  let column = inline.always(columnsOf(row));
  const splat = f64x2.splat(factor);
  for (; value + 32 < end; value += 32, column += 16) {
    inline.always(addPair(model, column, splat, v128.load(value)));
    inline.always(addPair(model, column + 8, splat, v128.load(value, 16)));
  }
  const mask = MASKS + 32 - (end - value);
  inline.always(addPair(model, column, splat, v128.and(v128.load(value), v128.load(mask))));
  inline.always(addPair(model, column + 8, splat, v128.and(v128.load(value, 16), v128.load(mask, 16))));
}

function addPair(model: usize, columns: usize, factor: v128, values: v128): void {
  const first = at<f64>(model, load<i32>(columns));
  const second = at<f64>(model, load<i32>(columns, 4));
  const scaled = f64x2.mul(factor, values);
  store<f64>(first, load<f64>(first) + f64x2.extract_lane(scaled, 0));
  store<f64>(second, load<f64>(second) + f64x2.extract_lane(scaled, 1));
}

/** Writes a row's scores, f64[width]. Eight of them at a time stay in registers. */
export function multiplyRow(scores: usize, model: usize, row: i32): void {
  const stride = <usize>width * 8;
  const start = inline.always(valuesOf(row));
  const end = inline.always(valuesOf(row + 1));
  const columns = inline.always(columnsOf(row));
  let offset: usize = 0;
  for (; offset + 64 <= stride; offset += 64) {
    const block = model + offset;
    const intercepts = block + <usize>cols * stride;
    let first = v128.load(intercepts);
    let second = v128.load(intercepts, 16);
    let third = v128.load(intercepts, 32);
    let fourth = v128.load(intercepts, 48);
    for (let value = start, column = columns; value < end; value += 8, column += 4) {
      const splat = v128.load64_splat(value);
      const weights = block + <usize>load<i32>(column) * stride;
      first = f64x2.add(first, f64x2.mul(splat, v128.load(weights)));
      second = f64x2.add(second, f64x2.mul(splat, v128.load(weights, 16)));
      third = f64x2.add(third, f64x2.mul(splat, v128.load(weights, 32)));
      fourth = f64x2.add(fourth, f64x2.mul(splat, v128.load(weights, 48)));
    }
    v128.store(scores + offset, first);
    v128.store(scores + offset, second, 16);
    v128.store(scores + offset, third, 32);
    v128.store(scores + offset, fourth, 48);
  }
  for (; offset < stride; offset += 16) {
    const block = model + offset;
    let pair = v128.load(block + <usize>cols * stride);
    for (let value = start, column = columns; value < end; value += 8, column += 4) {
      pair = f64x2.add(pair, f64x2.mul(v128.load64_splat(value), v128.load(block + <usize>load<i32>(column) * stride)));
    }
    v128.store(scores + offset, pair);
  }
}

/** Adds the outer product of a row, with its implied 1, and `factors`, f64[width], to a model. */
export function addOuterProduct(model: usize, row: i32, factors: usize): void {
  const stride = <usize>width * 8;
  const start = inline.always(valuesOf(row));
  const end = inline.always(valuesOf(row + 1));
  const columns = inline.always(columnsOf(row));
  let offset: usize = 0;
  for (; offset + 64 <= stride; offset += 64) {
    const block = model + offset;
    const first = v128.load(factors + offset);
    const second = v128.load(factors + offset, 16);
    const third = v128.load(factors + offset, 32);
    const fourth = v128.load(factors + offset, 48);
    for (let value = start, column = columns; value < end; value += 8, column += 4) {
      const splat = v128.load64_splat(value);
      const weights = block + <usize>load<i32>(column) * stride;
      v128.store(weights, f64x2.add(v128.load(weights), f64x2.mul(splat, first)));
      v128.store(weights, f64x2.add(v128.load(weights, 16), f64x2.mul(splat, second)), 16);
      v128.store(weights, f64x2.add(v128.load(weights, 32), f64x2.mul(splat, third)), 32);
      v128.store(weights, f64x2.add(v128.load(weights, 48), f64x2.mul(splat, fourth)), 48);
    }
  }
  for (; offset < stride; offset += 16) {
    const pair = v128.load(factors + offset);
    for (let value = start, column = columns; value < end; value += 8, column += 4) {
      const weights = model + offset + <usize>load<i32>(column) * stride;
      v128.store(weights, f64x2.add(v128.load(weights), f64x2.mul(v128.load64_splat(value), pair)));
    }
  }
  const intercepts = model + <usize>cols * stride;
  for (offset = 0; offset < stride; offset += 16) {
    v128.store(intercepts + offset, f64x2.add(v128.load(intercepts + offset), v128.load(factors + offset)));
  }
}

/** Writes the scores of rows `start` to `end` to f64[rows][width]. */
export function scoreRows(scores: usize, model: usize, start: i32, end: i32): void {
  for (let row = start; row < end; row++) {
    if (width == 1) store<f64>(at<f64>(scores, row), dotRow(model, row));
    else multiplyRow(at<f64>(scores, row * width), model, row);
  }
}
