import { allocate, sum } from "./arrays.ts";

const TWO_TO_THE_32 = 0x1_0000_0000;

/** The number in [0, 1) at a position of a stream. It has no state, so order and chunking cannot change a result. */
export type Random = (position: number) => number;

/** A stream of its own for each list of keys, such as seed, purpose, fold and class. */
export function randomStream(...keys: readonly (string | number)[]): Random {
  const text = keys.join("/");
  let first = 0x243f6a88;
  let second = 0x13198a2e;
  for (let index = 0; index < text.length; index++) {
    first = scramble(first ^ text.charCodeAt(index));
    second = scramble(second + first);
  }
  return streamOf(first, second);
}

/** One of many numbered streams, which is far quicker to make than one from keys. It uses `random(index)`. */
export function substream(random: Random, index: number): Random {
  const first = (random(index) * TWO_TO_THE_32) | 0;
  return streamOf(first, scramble(first + 0x13198a2e + Math.floor(index / TWO_TO_THE_32)));
}

function streamOf(first: number, second: number): Random {
  return (position) => (scramble(scramble(position ^ first) + second) >>> 0) / TWO_TO_THE_32;
}

/** A bijection on 32 bits in which each input bit flips about half the output bits (Wellons's constants). */
export function scramble(bits: number): number {
  bits = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad);
  bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
  return bits ^ (bits >>> 15);
}

/** A whole number from 0 to `limit` - 1. */
export function randomBelow(random: Random, position: number, limit: number): number {
  return Math.floor(random(position) * limit);
}

/** `count` ascending places, each as often as its share of the weights asks, give or take one. */
export function drawByWeight(weights: ArrayLike<number>, count: number, random: Random): Int32Array {
  const picks = allocate(Int32Array, count);
  const [spacing, offset] = [sum(weights) / count, random(0)];
  let [next, last] = [0, 0];
  for (let place = 0, reached = 0; place < weights.length; place++) {
    if (weights[place] > 0) last = place;
    for (reached += weights[place]; next < count && (next + offset) * spacing < reached; next++) picks[next] = place;
  }
  // Rounding may leave the last pick just beyond the total.
  return picks.fill(last, next);
}

/** The places that `shuffled` would take among `length` items, as one bit for each: its swaps, undone on the bits. */
export function chosenPlaces(length: number, random: Random, count: number): (place: number) => boolean {
  const bits = allocate(Uint8Array, Math.ceil(length / 8));
  const isSet = (place: number) => (bits[place >> 3] & (1 << (place & 7))) !== 0;
  for (let place = count - 1; place >= 0; place--) {
    const other = place + randomBelow(random, place, length - place);
    const chosen = isSet(other) ? place : other;
    bits[chosen >> 3] |= 1 << (chosen & 7);
  }
  return isSet;
}

/** `count` of `items` without replacement, in random order. */
export function shuffled(items: Int32Array, random: Random, count = items.length): Int32Array {
  const order = items.slice();
  for (let place = 0; place < count; place++) {
    const other = place + randomBelow(random, place, order.length - place);
    const item = order[other];
    order[other] = order[place];
    order[place] = item;
  }
  return order.subarray(0, count);
}
