// Screens every pair, a block of positions against a block, in tiles of 4 queries by 8 points.
import { at, get } from "../shared/memory";
import { consider } from "./candidates";
import { LONGEST_RUN, screenRun } from "./run";
import { gates, offsets, pairs, rowAt, SHUT_GATE, sketchOf } from "./state";

export const BLOCK = LONGEST_RUN;

/** The closeness of each pair in the tile that last passed a gate: i32[4][8]. */
const TILE = memory.data(128, 16);
const SHUT_GATES = memory.data(4 * BLOCK, 16);

/**
 * Screens the points against themselves, each pair once. Task t pairs block t % blocks with the block t / blocks
 * further on: blocks that are near in tree order come first, which narrows the gates early.
 */
export function screenPoints(blocks: i32, startTask: f64, endTask: f64): void {
  for (let task = <i64>startTask; task < <i64>endTask; task++) {
    const block = <i32>(task % blocks);
    const gap = <i32>(task / blocks);
    if (gap == 0) screenFirstBlock(block * BLOCK, block * BLOCK);
    else screenBlocks(block * BLOCK, ((block + gap) % blocks) * BLOCK, true);
  }
}

/** Screens separate queries, whose blocks follow the points'. Task t pairs query block t / blocks with t % blocks. */
export function screenQueries(blocks: i32, startTask: f64, endTask: f64): void {
  for (let task = <i64>startTask; task < <i64>endTask; task++) {
    const firstQuery = (blocks + <i32>(task / blocks)) * BLOCK;
    if (task % blocks == 0) screenFirstBlock(firstQuery, 0);
    else screenBlocks(firstQuery, <i32>(task % blocks) * BLOCK, false);
  }
}

function screenFirstBlock(firstQuery: i32, firstPoint: i32): void {
  let count = BLOCK;
  while (get<i32>(rowAt, firstPoint + count - 16) < 0) count -= 16;
  for (let query = firstQuery; query < firstQuery + BLOCK && get<i32>(gates, query) != SHUT_GATE; query++)
    screenRun(query, firstPoint, count);
}

function screenBlocks(firstQuery: i32, firstPoint: i32, mutual: bool): void {
  if (!mutual) for (let place = 0; place < BLOCK; place++) store<i32>(at<i32>(SHUT_GATES, place), SHUT_GATE);
  const pointGates = mutual ? at<i32>(gates, firstPoint) : SHUT_GATES;
  let endPoint = firstPoint + BLOCK;
  while (get<i32>(rowAt, endPoint - 8) < 0) endPoint -= 8;
  for (let query = firstQuery; query < firstQuery + BLOCK; query += 4) {
    if (get<i32>(gates, query) == SHUT_GATE) break;
    for (let point = firstPoint; point < endPoint; point += 8) {
      const found = screenTiles(query, point, endPoint, at<i32>(pointGates, point - firstPoint));
      point = <i32>(found >> 32);
      for (let passed = <u32>found; passed != 0; passed &= passed - 1) {
        const pair = <i32>ctz(passed);
        inline.always(consider(query + (pair >> 3), point + (pair & 7), get<i32>(TILE, pair), mutual));
      }
    }
  }
}

/**
 * Runs along the points until a pair passes a gate. Returns that tile's first point in the high half, and a bit for
 * each of its pairs that passed in the low half. It calls nothing, so that all eight sums stay in registers.
 */
function screenTiles(query: i32, point: i32, endPoint: i32, pointGates: usize): u64 {
  const queryStart = inline.always(sketchOf(query));
  const queryEnd = queryStart + <usize>pairs * 32;
  const queryOffsets = at<i32>(offsets, query);
  const queryGates = at<i32>(gates, query);
  let pointOffsets = at<i32>(offsets, point);
  let points = inline.always(sketchOf(point));
  do {
    let low = v128.load(pointOffsets);
    let high = v128.load(pointOffsets, 16);
    let splat = v128.load32_splat(queryOffsets);
    let low0 = i32x4.add(low, splat);
    let high0 = i32x4.add(high, splat);
    splat = v128.load32_splat(queryOffsets, 4);
    let low1 = i32x4.add(low, splat);
    let high1 = i32x4.add(high, splat);
    splat = v128.load32_splat(queryOffsets, 8);
    let low2 = i32x4.add(low, splat);
    let high2 = i32x4.add(high, splat);
    splat = v128.load32_splat(queryOffsets, 12);
    let low3 = i32x4.add(low, splat);
    let high3 = i32x4.add(high, splat);

    let queries = queryStart;
    do {
      low = v128.load(points);
      high = v128.load(points, 16);
      splat = v128.load32_splat(queries);
      low0 = i32x4.add(low0, i32x4.dot_i16x8_s(low, splat));
      high0 = i32x4.add(high0, i32x4.dot_i16x8_s(high, splat));
      splat = v128.load32_splat(queries, 4);
      low1 = i32x4.add(low1, i32x4.dot_i16x8_s(low, splat));
      high1 = i32x4.add(high1, i32x4.dot_i16x8_s(high, splat));
      splat = v128.load32_splat(queries, 8);
      low2 = i32x4.add(low2, i32x4.dot_i16x8_s(low, splat));
      high2 = i32x4.add(high2, i32x4.dot_i16x8_s(high, splat));
      splat = v128.load32_splat(queries, 12);
      low3 = i32x4.add(low3, i32x4.dot_i16x8_s(low, splat));
      high3 = i32x4.add(high3, i32x4.dot_i16x8_s(high, splat));
      points += 32;
      queries += 32;
    } while (queries != queryEnd);

    // First a cheap test of the whole tile: each point's best query, and each query's best point.
    low = v128.load(pointGates);
    high = v128.load(pointGates, 16);
    let any = v128.or(
      i32x4.gt_s(i32x4.max_s(i32x4.max_s(low0, low1), i32x4.max_s(low2, low3)), low),
      i32x4.gt_s(i32x4.max_s(i32x4.max_s(high0, high1), i32x4.max_s(high2, high3)), high),
    );
    any = v128.or(any, i32x4.gt_s(i32x4.max_s(low0, high0), v128.load32_splat(queryGates)));
    any = v128.or(any, i32x4.gt_s(i32x4.max_s(low1, high1), v128.load32_splat(queryGates, 4)));
    any = v128.or(any, i32x4.gt_s(i32x4.max_s(low2, high2), v128.load32_splat(queryGates, 8)));
    any = v128.or(any, i32x4.gt_s(i32x4.max_s(low3, high3), v128.load32_splat(queryGates, 12)));
    if (v128.any_true(any)) {
      const passed =
        inline.always(keepTileRow(0, low0, high0, low, high, queryGates)) |
        inline.always(keepTileRow(1, low1, high1, low, high, queryGates)) |
        inline.always(keepTileRow(2, low2, high2, low, high, queryGates)) |
        inline.always(keepTileRow(3, low3, high3, low, high, queryGates));
      return ((<u64>point) << 32) | passed;
    }
    point += 8;
    pointOffsets += 32;
    pointGates += 32;
  } while (point < endPoint);
  return (<u64>point) << 32;
}

function keepTileRow(row: i32, low: v128, high: v128, lowGates: v128, highGates: v128, queryGates: usize): u32 {
  v128.store(TILE + 32 * row, low);
  v128.store(TILE + 32 * row, high, 16);
  const gate = v128.load32_splat(queryGates + 4 * row);
  const passed = i16x8.narrow_i32x4_s(
    i32x4.gt_s(low, i32x4.min_s(gate, lowGates)),
    i32x4.gt_s(high, i32x4.min_s(gate, highGates)),
  );
  return (<u32>i16x8.bitmask(passed)) << (8 * row);
}
