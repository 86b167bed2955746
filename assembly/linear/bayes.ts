// The sums of naive Bayes, over the rows in use, whose width must be 1. In dense rows, NaN is a missing cell.
//
//   codes    i32[rows]
//   weights  f64[rows]
import { at, get, add, sumLanes } from "../shared/memory";
import { addRow, cols, valuesOf } from "./rows";

/** Adds each row, and its implied 1, to its class's row of f64[classes][cols + 1]. */
export function tallyRows(totals: usize, codes: usize, weights: usize, rows: i32): void {
  for (let row = 0; row < rows; row++)
    inline.always(addRow(at<f64>(totals, get<i32>(codes, row) * (cols + 1)), row, get<f64>(weights, row)));
}

/** Which lanes of a pair of cells are there: neither missing nor beyond the row's end. */
function presentLanes(cells: v128, col: i32): v128 {
  const present = f64x2.eq(cells, cells);
  return col + 1 < cols ? present : i64x2.replace_lane(present, 1, 0);
}

/**
 * Sums dense rows' deviations from `centers`, f64[cols], to the powers 0, 1 and 2.
 *
 *   moments  f64[classes][pairs of columns][3][2]
 */
export function addMoments(moments: usize, centers: usize, codes: usize, weights: usize, rows: i32): void {
  const stride = <usize>((cols + 1) >> 1) * 48;
  for (let row = 0; row < rows; row++) {
    const values = inline.always(valuesOf(row));
    const rowWeight = v128.load64_splat(at<f64>(weights, row));
    for (let col = 0, sums = moments + <usize>get<i32>(codes, row) * stride; col < cols; col += 2, sums += 48) {
      const cells = v128.load(at<f64>(values, col));
      const present = f64x2.eq(cells, cells);
      const deviation = v128.and(f64x2.sub(cells, v128.load(at<f64>(centers, col))), present);
      const weighted = f64x2.mul(rowWeight, deviation);
      v128.store(sums, f64x2.add(v128.load(sums), v128.and(rowWeight, present)));
      v128.store(sums, f64x2.add(v128.load(sums, 16), weighted), 16);
      v128.store(sums, f64x2.add(v128.load(sums, 32), f64x2.mul(weighted, deviation)), 32);
    }
  }
}

/**
 * Adds dense rows' log densities to f64[rows][classes].
 *
 *   means, sharpnesses, peaks  f64[classes][cols]
 */
export function addDensities(
  scores: usize,
  means: usize,
  sharpnesses: usize,
  peaks: usize,
  classes: i32,
  rows: i32,
): void {
  for (let row = 0; row < rows; row++) {
    const values = inline.always(valuesOf(row));
    for (let code = 0; code < classes; code++) {
      let total = f64x2.splat(0);
      for (let col = 0, place = code * cols; col < cols; col += 2, place += 2) {
        const cells = v128.load(at<f64>(values, col));
        const deviation = f64x2.sub(cells, v128.load(at<f64>(means, place)));
        const drop = f64x2.mul(f64x2.mul(v128.load(at<f64>(sharpnesses, place)), deviation), deviation);
        const density = f64x2.sub(v128.load(at<f64>(peaks, place)), drop);
        total = f64x2.add(total, v128.and(density, inline.always(presentLanes(cells, col))));
      }
      // A row too far from every class for a double still gets scores.
      add<f64>(scores, row * classes + code, max(inline.always(sumLanes(total)), -1e300));
    }
  }
}
