import { scramble } from "./random.ts";

/** Writes 64 bits to `into` that stand for the text, for sets too large to hold the texts themselves. */
export function fingerprint(into: Int32Array, text: string): void {
  let first = 0x243f6a88;
  let second = text.length;
  for (let place = 0; place < text.length; place++) {
    const code = text.charCodeAt(place);
    first = Math.imul(first ^ code, 0x21f0aaad);
    first ^= first >>> 15;
    second = Math.imul(second + code, 0x735a2d97);
    second ^= second >>> 13;
  }
  into[0] = scramble(first + scramble(second));
  into[1] = scramble(second ^ into[0]);
}
