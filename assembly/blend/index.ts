// Rows that lie between two parent rows.
//
//   sources, partners  i32[rows]: places among the parents
//   fractions          f64[rows]
import { at, get, set } from "../shared/memory";

/**
 *   output   f64[rows][cols], and one more
 *   parents  f64[][cols]
 */
export function blendDense(
  output: usize,
  parents: usize,
  sources: usize,
  partners: usize,
  fractions: usize,
  cols: i32,
  rows: i32,
): void {
  const stride = <usize>cols * 8;
  for (let row = 0; row < rows; row++, output += stride) {
    const source = parents + <usize>get<i32>(sources, row) * stride;
    const partner = parents + <usize>get<i32>(partners, row) * stride;
    const fraction = v128.load64_splat(at<f64>(fractions, row));
    for (let offset: usize = 0; offset < stride; offset += 16) {
      const from = v128.load(source + offset);
      v128.store(output + offset, f64x2.add(from, f64x2.mul(fraction, f64x2.sub(v128.load(partner + offset), from))));
    }
  }
}

/**
 * Merges the parents' entries. The output is CSR too, with `rowEnds` i32[rows] in place of indptr.
 */
export function blendSparse(
  outputData: usize,
  outputIndices: usize,
  rowEnds: usize,
  data: usize,
  indices: usize,
  indptr: usize,
  sources: usize,
  partners: usize,
  fractions: usize,
  rows: i32,
): void {
  for (let row = 0, written = 0; row < rows; row++) {
    const fraction = get<f64>(fractions, row);
    let a = get<i32>(indptr, get<i32>(sources, row));
    let b = get<i32>(indptr, get<i32>(partners, row));
    const endA = get<i32>(indptr, get<i32>(sources, row) + 1);
    const endB = get<i32>(indptr, get<i32>(partners, row) + 1);
    // Masks, not branches: which parent comes next cannot be predicted. A parent that has ended reads as column -1,
    // the largest when unsigned.
    for (; ((a - endA) | (b - endB)) < 0; written++) {
      const colA = get<u32>(indices, a) | -i32(a == endA);
      const colB = get<u32>(indices, b) | -i32(b == endB);
      const takesA = i32(colA <= colB);
      const takesB = i32(colB <= colA);
      const from = reinterpret<f64>(get<i64>(data, a) & -(<i64>takesA));
      const towards = reinterpret<f64>(get<i64>(data, b) & -(<i64>takesB));
      set<u32>(outputIndices, written, min(colA, colB));
      set<f64>(outputData, written, from + fraction * (towards - from));
      a += takesA;
      b += takesB;
    }
    set<i32>(rowEnds, row, written);
  }
}
