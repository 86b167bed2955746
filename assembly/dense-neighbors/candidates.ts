// What becomes of a pair that passes a gate.
//
// Most candidates are displaced by later ones, and measuring wide rows misses the cache. So measuring can be deferred:
// gates then narrow by the most that the sketches allow a distance to be, and only pairs that still pass are measured.
//
//   distances, rows            f64 and i32[positions][k]: the nearest so far, measured
//   estimates, estimatedRows   the same by upper bounds; the measured ones unless measuring is deferred
//   deferred                   {i32 query, i32 point, i32 closeness}[]; the point is inverted unless the pair is mutual
import { get, set } from "../shared/memory";
import { offer } from "../shared/nearest";
import { bent, cols, gates, rowAt, scale, squaredDistance } from "./state";

export const CANDIDATE_BYTES = 12;
/** A closeness may have been rounded up by this much. */
const CLOSENESS_ERROR: f64 = 130;

let distances: usize = 0;
let rows: usize = 0;
let estimates: usize = 0;
let estimatedRows: usize = 0;
let k = 0;
/** How much rounding may change the distance between two sketches. */
let slack: f64 = 0;

let deferred: usize = 0;
let deferredEnd: usize = 0;
let deferredLimit: usize = 0;

export function useResults(nearestDistances: usize, nearestRows: usize, count: i32): void {
  estimates = distances = nearestDistances;
  estimatedRows = rows = nearestRows;
  k = count;
  slack = 1.01 * Math.sqrt(<f64>cols);
  deferred = deferredEnd = 0;
}

export function deferMeasuring(bounds: usize, boundRows: usize, candidates: usize, capacity: i32): void {
  estimates = bounds;
  estimatedRows = boundRows;
  deferred = deferredEnd = candidates;
  deferredLimit = candidates + <usize>capacity * CANDIDATE_BYTES;
}

export function farthestKept(position: i32): f64 {
  return load<f64>(estimates + <usize>position * k * 8);
}

/** Takes a pair in if its closeness passes the gate of `query`, or, if `mutual`, that of either side. */
export function consider(query: i32, point: i32, closeness: i32, mutual: bool): void {
  const forQuery = closeness > get<i32>(gates, query);
  const forPoint = mutual && closeness > get<i32>(gates, point);
  if (!(i32(forQuery) | i32(forPoint))) return;
  const queryRow = get<i32>(rowAt, query);
  const pointRow = get<i32>(rowAt, point);
  if ((queryRow | pointRow) < 0 || query == point) return;

  const isEstimated = deferred != 0 && (get<u8>(bent, query) | get<u8>(bent, point)) == 0;
  const distance = isEstimated ? inline.always(upperBound(closeness)) : squaredDistance(queryRow, pointRow);
  if (forQuery) narrowGate(query, distance, pointRow);
  if (forPoint) narrowGate(point, distance, queryRow);
  if (deferred == 0) return;
  store<i32>(deferredEnd, query);
  store<i32>(deferredEnd, mutual ? point : ~point, 4);
  store<i32>(deferredEnd, closeness, 8);
  if ((deferredEnd += CANDIDATE_BYTES) == deferredLimit) measureDeferred();
}

function upperBound(closeness: i32): f64 {
  const bound = (Math.sqrt(2 * (CLOSENESS_ERROR - <f64>closeness)) + slack) / scale;
  return bound * bound;
}

function narrowGate(position: i32, distance: f64, row: i32): void {
  const kept = estimates + <usize>position * k * 8;
  if (!inline.always(offer(kept, estimatedRows + <usize>position * k * 4, k, distance, row))) return;
  const reach = scale * Math.sqrt(load<f64>(kept)) + slack;
  // The conversion saturates, so an infinite reach leaves the gate open.
  set<i32>(gates, position, <i32>(-0.5 * reach * reach - 2));
}

export function measureDeferred(): void {
  // Sifting first leaves a loop with no surprising branch, whose cache misses overlap.
  let end = deferred;
  for (let pair = deferred; pair < deferredEnd; pair += CANDIDATE_BYTES) {
    const query = load<i32>(pair);
    const point = load<i32>(pair, 4);
    const gate = min(get<i32>(gates, query), get<i32>(gates, select(query, point, point < 0)));
    store<i64>(end, load<i64>(pair));
    end += <usize>(CANDIDATE_BYTES * i32(load<i32>(pair, 8) > gate));
  }
  for (let pair = deferred; pair < end; pair += CANDIDATE_BYTES) {
    const query = load<i32>(pair);
    const point = load<i32>(pair, 4);
    const queryRow = get<i32>(rowAt, query);
    const pointRow = get<i32>(rowAt, max(point, ~point));
    const distance = squaredDistance(queryRow, pointRow);
    offer(distances + <usize>query * k * 8, rows + <usize>query * k * 4, k, distance, pointRow);
    if (point >= 0) offer(distances + <usize>point * k * 8, rows + <usize>point * k * 4, k, distance, queryRow);
  }
  deferredEnd = deferred;
}
