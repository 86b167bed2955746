// Screens one query against a short run of points, and considers the closest first. While gates are still wide, that
// order saves most of the candidates that later ones would only displace.
import { at, get, set } from "../shared/memory";
import { consider } from "./candidates";
import { gates, offsets, pairs, sketchOf } from "./state";

export const LONGEST_RUN = 128;

/** A closeness, rounded up, with the point's place in its low bits. */
const TAGS = memory.data(4 * LONGEST_RUN, 16);
const PLACE_BITS = LONGEST_RUN - 1;
const TAKEN = i32.MIN_VALUE;
const PLACES = memory.data(4 * LONGEST_RUN, 16);
for (let place = 0; place < LONGEST_RUN; place++) set<i32>(PLACES, place, place);

/** `count` is a multiple of 16. */
export function screenRun(query: i32, firstPoint: i32, count: i32): void {
  let best = inline.always(tagRun(query, firstPoint, count));
  while (best != TAKEN && (best | PLACE_BITS) > get<i32>(gates, query)) {
    set<i32>(TAGS, best & PLACE_BITS, TAKEN);
    const taken = best;
    let largest = i32x4.splat(TAKEN);
    for (let tags = TAGS; tags < at<i32>(TAGS, count); tags += 64) {
      const lowHalf = i32x4.max_s(v128.load(tags), v128.load(tags, 16));
      largest = i32x4.max_s(largest, i32x4.max_s(lowHalf, i32x4.max_s(v128.load(tags, 32), v128.load(tags, 48))));
    }
    best = inline.always(largestLane(largest));
    inline.always(consider(query, firstPoint + (taken & PLACE_BITS), taken | PLACE_BITS, false));
  }
}

/** Returns the largest tag. */
function tagRun(query: i32, firstPoint: i32, count: i32): i32 {
  const stride = <usize>pairs * 32;
  const queryStart = inline.always(sketchOf(query));
  const queryOffset = v128.load32_splat(at<i32>(offsets, query));
  let largest = i32x4.splat(TAKEN);
  for (let place = 0; place < count; place += 16) {
    const pointOffsets = at<i32>(offsets, firstPoint + place);
    let first = i32x4.add(queryOffset, v128.load(pointOffsets));
    let second = i32x4.add(queryOffset, v128.load(pointOffsets, 16));
    let third = i32x4.add(queryOffset, v128.load(pointOffsets, 32));
    let fourth = i32x4.add(queryOffset, v128.load(pointOffsets, 48));
    let panel = inline.always(sketchOf(firstPoint + place));
    for (let pair = queryStart; pair != queryStart + stride; pair += 32, panel += 32) {
      const splat = v128.load32_splat(pair);
      first = i32x4.add(first, i32x4.dot_i16x8_s(splat, v128.load(panel)));
      second = i32x4.add(second, i32x4.dot_i16x8_s(splat, v128.load(panel, 16)));
      third = i32x4.add(third, i32x4.dot_i16x8_s(splat, v128.load(panel + stride)));
      fourth = i32x4.add(fourth, i32x4.dot_i16x8_s(splat, v128.load(panel + stride, 16)));
    }
    const lowHalf = i32x4.max_s(inline.always(keepTags(first, place)), inline.always(keepTags(second, place + 4)));
    const highHalf = i32x4.max_s(
      inline.always(keepTags(third, place + 8)),
      inline.always(keepTags(fourth, place + 12)),
    );
    largest = i32x4.max_s(largest, i32x4.max_s(lowHalf, highHalf));
  }
  return inline.always(largestLane(largest));
}

function keepTags(closeness: v128, place: i32): v128 {
  const tags = v128.or(v128.andnot(closeness, i32x4.splat(PLACE_BITS)), v128.load(at<i32>(PLACES, place)));
  v128.store(at<i32>(TAGS, place), tags);
  return tags;
}

function largestLane(lanes: v128): i32 {
  const halves = i32x4.max_s(lanes, i32x4.shuffle(lanes, lanes, 2, 3, 0, 1));
  return i32x4.extract_lane(i32x4.max_s(halves, i32x4.shuffle(halves, halves, 1, 0, 3, 2)), 0);
}
