import { fingerprint } from "../data/fingerprint.ts";
import { scramble } from "../data/random.ts";

const BITS_PER_TEXT = 256;
/** 128 MB. */
const MOST_BITS = 2 ** 30;
const PROBES = 8;

/**
 * A Bloom filter, whose size is bounded however many texts there are. It never takes a seen text for new. It takes a new
 * one for seen, which costs another draw, once in 10^12 among 4 million texts and once in 200 among 100 million.
 */
export class SeenTexts {
  readonly #words: Int32Array;
  readonly #print = new Int32Array(2);

  constructor(expected: number) {
    let bits = 1 << 16;
    while (bits < Math.min(MOST_BITS, BITS_PER_TEXT * expected)) bits *= 2;
    this.#words = new Int32Array(bits / 32);
  }

  /** Returns whether the text is new. */
  add(text: string): boolean {
    const words = this.#words;
    fingerprint(this.#print, text);
    let unset = 0;
    for (let probe = 0; probe < PROBES; probe++) {
      const bit = scramble(this.#print[0] + Math.imul(probe, 0x9e3779b9)) ^ scramble(this.#print[1] + probe);
      const word = (bit >>> 5) & (words.length - 1);
      unset |= ~words[word] & (1 << bit);
      words[word] |= 1 << bit;
    }
    return unset !== 0;
  }
}
