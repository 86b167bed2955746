import { normalQuantile } from "../../data/normal.ts";
import { randomStream } from "../../data/random.ts";

export interface Dice {
  readonly chance: (share: number) => boolean;
  readonly normal: (mean: number, deviation: number) => number;
  readonly oneOf: <T>(items: readonly T[]) => T;
}

/** Successive draws, the same on every visit. */
export function dice(name: string): Dice {
  const random = randomStream(name);
  let position = 0;
  const next = () => random(position++);
  return {
    chance: (share) => next() < share,
    normal: (mean, deviation) => mean + deviation * normalQuantile(next()),
    oneOf: (items) => items[Math.floor(next() * items.length)],
  };
}
