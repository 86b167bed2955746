// Turns counted entries into the rows of a sparse matrix.
//
//   columnOf  i32[terms]; -1 for a term that is left out
//   idf       f64[columns], or null
import { at, get, set } from "../shared/memory";
import { sortByKey } from "../shared/sort";

let columnOf: usize = 0;
let idf: usize = 0;
let binary = false;
let sublinear = false;
let norm = 0;

/** `normOrder` is 1, 2, or 0 for none. */
export function useWeights(
  termColumns: usize,
  inverseFrequencies: usize,
  isBinary: i32,
  isSublinear: i32,
  normOrder: i32,
): void {
  columnOf = termColumns;
  idf = inverseFrequencies;
  binary = isBinary != 0;
  sublinear = isSublinear != 0;
  norm = normOrder;
}

/**
 * Writes `data` and `indices`, and changes `entryEnds` to the ends of the rows in them.
 *
 *   scratch  12 bytes for each entry of the longest row
 */
export function weighRows(
  data: usize,
  indices: usize,
  entryEnds: usize,
  entries: usize,
  scratch: usize,
  rows: i32,
): void {
  for (let row = 0, entry = 0, written = 0; row < rows; row++) {
    const columns = at<i32>(indices, written);
    let size = 0;
    for (const end = get<i32>(entryEnds, row); entry < end; entry++) {
      const column = get<i32>(columnOf, load<i32>(at<u64>(entries, entry)));
      set<i32>(columns, size, column);
      set<i32>(scratch, size, load<i32>(at<u64>(entries, entry), 4));
      size += i32(column >= 0);
    }
    sortByKey<u32>(columns, scratch, at<i32>(scratch, size), size);
    weighRow(at<f64>(data, written), columns, scratch, size);
    set<i32>(entryEnds, row, (written += size));
  }
}

function weighRow(values: usize, columns: usize, counts: usize, size: i32): void {
  let total: f64 = 0;
  for (let place = 0; place < size; place++) {
    let value: f64 = binary ? 1 : <f64>get<i32>(counts, place);
    if (sublinear && value > 1) value = 1 + NativeMath.log(value);
    if (idf) value *= get<f64>(idf, get<i32>(columns, place));
    total += norm == 2 ? value * value : value;
    set<f64>(values, place, value);
  }
  if (norm == 0) return;
  const length = f64x2.splat(norm == 2 ? Math.sqrt(total) : total);
  for (let place = 0; place < size; place += 2)
    v128.store(at<f64>(values, place), f64x2.div(v128.load(at<f64>(values, place)), length));
}
