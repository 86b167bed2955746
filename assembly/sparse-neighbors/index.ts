// Exact nearest neighbours of sparse rows, through an inverted index.
//
// Rows are the points, then the queries if those are separate. A point is compared with the points before it and
// then joins the index, so each pair is visited once. A term is a column that some row uses.
//
//   data, indices, indptr   the rows, as CSR in f64 and i32
//   termOf                  i32[entries]
//   terms                   {i32 start, i32 end}[terms]: its postings so far; for a common term, start < 0 and end is
//                           the place of its dense column
//   postings                {f64 value, i32 row}[], POSTING_BYTES each
//   columns                 f64[commonTerms][points + 2]; starts as zeros
//   norms                   f64[rows + 2], squared
//   products, limits        f64[points + 2]: dot products with the current row, and each point's distance to beat
//   distances, nearest      f64[rows][k] and i32[rows][k]
import { at, get, set } from "../shared/memory";
import { offer } from "../shared/nearest";
import { sortByKey } from "../shared/sort";

export { sortNearest } from "../shared/nearest";
export const POSTING_BYTES = 12;

/** A dense column is faster than postings for a term that one row in this many has. */
const COMMON_TERM_RATIO = 5;
/** Below this share of the norms, |a|² + |b|² - 2ab has lost too many digits, and the pair is measured directly. */
const CANCELLATION: f64 = 1e-5;

let data: usize = 0;
let indices: usize = 0;
let indptr: usize = 0;
let termOf: usize = 0;
let terms: usize = 0;
let postings: usize = 0;
let columns: usize = 0;
let norms: usize = 0;
let products: usize = 0;
let limits: usize = 0;
let distances: usize = 0;
let nearest: usize = 0;
let points = 0;
let k = 0;

export function useRows(rowData: usize, rowIndices: usize, rowStarts: usize, rowNorms: usize, pointCount: i32): void {
  data = rowData;
  indices = rowIndices;
  indptr = rowStarts;
  norms = rowNorms;
  points = pointCount;
}

export function useIndex(termPostings: usize, denseColumns: usize, dotProducts: usize, pointLimits: usize): void {
  postings = termPostings;
  columns = denseColumns;
  products = dotProducts;
  limits = pointLimits;
}

export function useResults(nearestDistances: usize, nearestRows: usize, count: i32): void {
  distances = nearestDistances;
  nearest = nearestRows;
  k = count;
}

/**
 * Numbers the terms and sets their postings aside. Returns how many are common.
 *
 *   sortedColumns  i32[entries], a copy of `indices`
 *   order          i32[entries]
 *   scratch        8 bytes an entry
 */
export function findTerms(
  entryTerms: usize,
  termRanges: usize,
  sortedColumns: usize,
  order: usize,
  scratch: usize,
  entries: i32,
): i32 {
  termOf = entryTerms;
  terms = termRanges;
  for (let entry = 0; entry < entries; entry++) set<i32>(order, entry, entry);
  sortByKey<u32>(sortedColumns, order, scratch, entries);
  const pointEntries = get<i32>(indptr, points);
  let commonTerms = 0;
  for (let place = 0, term = 0, start = 0; place < entries; term++) {
    const col = get<i32>(sortedColumns, place);
    let count = 0;
    for (; place < entries && get<i32>(sortedColumns, place) == col; place++) {
      set<i32>(termOf, get<i32>(order, place), term);
      count += i32(get<i32>(order, place) < pointEntries);
    }
    const isCommon = count > points / COMMON_TERM_RATIO;
    set<i32>(terms, 2 * term, isCommon ? -1 : start);
    set<i32>(terms, 2 * term + 1, isCommon ? commonTerms++ : start);
    if (!isCommon) start += count;
  }
  return commonTerms;
}

function columnOf(range: usize): usize {
  return columns + <usize>load<i32>(range, 4) * (points + 2) * 8;
}

/** Adds the points `start` to `end` to the index, without searching. */
export function indexRows(start: i32, end: i32): void {
  for (let row = start; row < end; row++) {
    for (let entry = get<i32>(indptr, row); entry < get<i32>(indptr, row + 1); entry++) {
      const range = at<i64>(terms, get<i32>(termOf, entry));
      if (load<i32>(range) < 0) {
        set<f64>(columnOf(range), row, get<f64>(data, entry));
        continue;
      }
      const posting = postings + <usize>load<i32>(range, 4) * POSTING_BYTES;
      store<f64>(posting, get<f64>(data, entry));
      store<i32>(posting, row, 8);
      store<i32>(range, load<i32>(range, 4) + 1, 4);
    }
  }
}

/** As `indexRows`, for points that are queries too. Any later row may be among their nearest. */
export function skipRows(start: i32, end: i32): void {
  indexRows(start, end);
  for (let row = start; row < end; row++) set<f64>(limits, row, Infinity);
}

/** Compares rows `start` to `end` with the indexed points. Points among them are indexed in turn. */
export function searchRows(start: i32, end: i32): void {
  for (let row = start; row < end; row++) {
    const indexed = min(row, points);
    multiply(row, indexed);
    for (let point = nextCandidate(row, 0, indexed); point < indexed; point = nextCandidate(row, point + 2, indexed)) {
      consider(row, point);
      if (point + 1 < indexed) consider(row, point + 1);
    }
    memory.fill(products, 0, <usize>indexed * 8);
    if (row >= points) continue;
    set<f64>(limits, row, load<f64>(distances + <usize>row * k * 8));
    indexRows(row, row + 1);
  }
}

function multiply(row: i32, indexed: i32): void {
  const sums = products;
  for (let entry = get<i32>(indptr, row), last = get<i32>(indptr, row + 1); entry < last; entry++) {
    const value = get<f64>(data, entry);
    const range = at<i64>(terms, get<i32>(termOf, entry));
    if (load<i32>(range) < 0) {
      const splat = f64x2.splat(value);
      const end = at<f64>(sums, indexed);
      for (let sum = sums, cell = columnOf(range); sum < end; sum += 16, cell += 16) {
        v128.store(sum, f64x2.add(v128.load(sum), f64x2.mul(splat, v128.load(cell))));
      }
      continue;
    }
    const end = postings + <usize>load<i32>(range, 4) * POSTING_BYTES;
    for (let posting = postings + <usize>load<i32>(range) * POSTING_BYTES; posting < end; posting += POSTING_BYTES) {
      const sum = at<f64>(sums, load<i32>(posting, 8));
      store<f64>(sum, load<f64>(sum) + value * load<f64>(posting));
    }
  }
}

/** The first of the next two points of which one may matter. All are before `row`, so a tie does not. */
function nextCandidate(row: i32, point: i32, indexed: i32): i32 {
  const pointNorms = norms;
  const sums = products;
  const pointLimits = limits;
  const norm = v128.load64_splat(at<f64>(norms, row));
  const limit = v128.load64_splat(distances + <usize>row * k * 8);
  const cancellation = f64x2.splat(CANCELLATION);
  for (; point < indexed; point += 2) {
    const both = f64x2.add(norm, v128.load(at<f64>(pointNorms, point)));
    const product = v128.load(at<f64>(sums, point));
    const toBeat = f64x2.pmax(f64x2.pmax(limit, v128.load(at<f64>(pointLimits, point))), f64x2.mul(both, cancellation));
    if (v128.any_true(f64x2.lt(f64x2.sub(both, f64x2.add(product, product)), toBeat))) break;
  }
  return point;
}

function consider(row: i32, point: i32): void {
  const both = get<f64>(norms, row) + get<f64>(norms, point);
  let distance = both - 2 * get<f64>(products, point);
  if (distance < both * CANCELLATION) distance = squaredDistance(row, point);
  offer(distances + <usize>row * k * 8, nearest + <usize>row * k * 4, k, distance, point);
  if (row >= points) return;
  const kept = distances + <usize>point * k * 8;
  if (offer(kept, nearest + <usize>point * k * 4, k, distance, row)) set<f64>(limits, point, load<f64>(kept));
}

function squaredDistance(rowA: i32, rowB: i32): f64 {
  const endA = get<i32>(indptr, rowA + 1);
  const endB = get<i32>(indptr, rowB + 1);
  let total: f64 = 0;
  for (let a = get<i32>(indptr, rowA), b = get<i32>(indptr, rowB); a < endA || b < endB;) {
    const colA = a < endA ? get<i32>(indices, a) : i32.MAX_VALUE;
    const colB = b < endB ? get<i32>(indices, b) : i32.MAX_VALUE;
    const difference = (colA <= colB ? get<f64>(data, a++) : 0) - (colB <= colA ? get<f64>(data, b++) : 0);
    total += difference * difference;
  }
  return total;
}
