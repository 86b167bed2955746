// The similarities exp(-|a - b|²) of a batch of rows to all rows.
//
// Columns that many rows use are held densely, and the others both by row and by column.
//
//   panels                          f32[rows / GROUP][cols][GROUP]; `rows` is padded to whole groups
//   norms                           f32[rows]: squared lengths, over all columns
//   packed                          f32[cols][BATCH], scratch
//   values, columns, rowStarts      the rare columns as CSR, in f32 and i32
//   postings, posted, columnStarts  the same as CSC
import { exp32 } from "../shared/exp32";
import { add, at, get, set } from "../shared/memory";

export const GROUP = 8;
export const BATCH = 4;

export let rows = 0;
let cols = 0;
let panels: usize = 0;
let norms: usize = 0;
let packed: usize = 0;
let values: usize = 0;
let columns: usize = 0;
let rowStarts: usize = 0;
let postings: usize = 0;
let posted: usize = 0;
let columnStarts: usize = 0;

export function useRows(rowPanels: usize, rowNorms: usize, scratch: usize, rowCount: i32, commonColumns: i32): void {
  panels = rowPanels;
  norms = rowNorms;
  packed = scratch;
  rows = rowCount;
  cols = commonColumns;
}

export function useRareColumns(
  byRow: usize,
  entryColumns: usize,
  startsOfRows: usize,
  byColumn: usize,
  entryRows: usize,
  startsOfColumns: usize,
): void {
  values = byRow;
  columns = entryColumns;
  rowStarts = startsOfRows;
  postings = byColumn;
  posted = entryRows;
  columnStarts = startsOfColumns;
}

/**
 *   output  f32[BATCH][rows]
 *   batch   i32[BATCH]
 */
export function findSimilarities(output: usize, batch: usize): void {
  for (let place = 0; place < BATCH; place++) {
    const row = get<i32>(batch, place);
    const own = panels + (<usize>(row / GROUP) * cols * GROUP + <usize>(row % GROUP)) * 4;
    for (let col = 0; col < cols; col++) set<f32>(packed, col * BATCH + place, get<f32>(own, col * GROUP));
  }
  multiplyCommon(output);
  for (let place = 0, allNorms = norms, stride = <usize>rows * 4; place < BATCH; place++, output += stride) {
    addRare(output, get<i32>(batch, place));
    const norm = v128.load32_splat(at<f32>(norms, get<i32>(batch, place)));
    for (let offset: usize = 0; offset < stride; offset += 16) {
      const product = v128.load(output + offset);
      const power = f32x4.sub(f32x4.add(product, product), f32x4.add(norm, v128.load(allNorms + offset)));
      v128.store(output + offset, inline.always(exp32(power)));
    }
  }
}

/**
 * Subtracts the similarities of the listed rows, each times its factor, from `totals`, f32[rows].
 *
 *   scratch          f32[BATCH][rows]
 *   listed, factors  i32 and f32[batches][BATCH]
 */
export function subtractSimilarities(
  totals: usize,
  scratch: usize,
  listed: usize,
  factors: usize,
  start: i32,
  end: i32,
): void {
  const stride = <usize>rows * 4;
  for (let first = start * BATCH; first < end * BATCH; first += BATCH) {
    findSimilarities(scratch, at<i32>(listed, first));
    for (let place = 0, near = scratch; place < BATCH; place++, near += stride) {
      const factor = v128.load32_splat(at<f32>(factors, first + place));
      for (let offset: usize = 0; offset < stride; offset += 16)
        v128.store(totals + offset, f32x4.sub(v128.load(totals + offset), f32x4.mul(factor, v128.load(near + offset))));
    }
  }
}

function multiplyCommon(output: usize): void {
  const stride = <usize>rows * 4;
  const firstCell = packed;
  const endCell = at<f32>(packed, cols * BATCH);
  for (let panel = panels, end = output + stride; output < end; output += GROUP * 4) {
    let low0 = f32x4.splat(0);
    let high0 = low0;
    let low1 = low0;
    let high1 = low0;
    let low2 = low0;
    let high2 = low0;
    let low3 = low0;
    let high3 = low0;
    for (let cell = firstCell; cell != endCell; cell += BATCH * 4, panel += GROUP * 4) {
      const low = v128.load(panel);
      const high = v128.load(panel, 16);
      let splat = v128.load32_splat(cell);
      low0 = f32x4.add(low0, f32x4.mul(splat, low));
      high0 = f32x4.add(high0, f32x4.mul(splat, high));
      splat = v128.load32_splat(cell, 4);
      low1 = f32x4.add(low1, f32x4.mul(splat, low));
      high1 = f32x4.add(high1, f32x4.mul(splat, high));
      splat = v128.load32_splat(cell, 8);
      low2 = f32x4.add(low2, f32x4.mul(splat, low));
      high2 = f32x4.add(high2, f32x4.mul(splat, high));
      splat = v128.load32_splat(cell, 12);
      low3 = f32x4.add(low3, f32x4.mul(splat, low));
      high3 = f32x4.add(high3, f32x4.mul(splat, high));
    }
    inline.always(storeGroup(output, low0, high0));
    inline.always(storeGroup(output + stride, low1, high1));
    inline.always(storeGroup(output + 2 * stride, low2, high2));
    inline.always(storeGroup(output + 3 * stride, low3, high3));
  }
}

function storeGroup(output: usize, low: v128, high: v128): void {
  v128.store(output, low);
  v128.store(output, high, 16);
}

function addRare(output: usize, row: i32): void {
  for (let entry = get<i32>(rowStarts, row); entry < get<i32>(rowStarts, row + 1); entry++) {
    const value = get<f32>(values, entry);
    const col = get<i32>(columns, entry);
    for (let posting = get<i32>(columnStarts, col), end = get<i32>(columnStarts, col + 1); posting < end; posting++)
      add<f32>(output, get<i32>(posted, posting), value * get<f32>(postings, posting));
  }
}
