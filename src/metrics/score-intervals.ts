// 95% intervals of scores on one set of rows. Unlike a bootstrap's, they stay wide when 3 of 3 rare rows are found.
import { listOf, sum } from "../data/arrays.ts";

/** `value` is NaN where the rows cannot show it, such as the recall of a class that has none. */
export interface Estimate {
  readonly value: number;
  readonly low: number;
  readonly high: number;
}

/** 95% of a normal distribution lies within so many deviations of its mean. */
export const Z = 1.959964;

/** Wilson's interval of a share of `trials`. */
export function shareOf(value: number, trials: number): Estimate {
  if (trials === 0) return { value: NaN, low: 0, high: 1 };
  const pull = (Z * Z) / trials;
  const middle = (value + pull / 2) / (1 + pull);
  const margin = Math.sqrt(pull * value * (1 - value) + (pull * pull) / 4) / (1 + pull);
  return {
    value,
    low: Math.min(value, Math.max(0, middle - margin)),
    high: Math.max(value, Math.min(1, middle + margin)),
  };
}

/** F1 rises with the share of hits among hits and errors, so that share's interval carries over. */
export function f1Of(hits: number, errors: number): Estimate {
  const { value, low, high } = shareOf(hits / (hits + errors), hits + errors);
  const f1 = (share: number) => (2 * share) / (1 + share);
  return { value: f1(value), low: f1(low), high: f1(high) };
}

/**
 * The mean of the defined estimates. Their distances to each bound add up as standard errors do: the method of
 * variance estimates recovery (Zou and Donner, 2008).
 */
export function meanOf(all: readonly Estimate[], correlation: (a: number, b: number) => number = () => 0): Estimate {
  const places = [...all.keys()].filter((place) => !Number.isNaN(all[place].value));
  const value = sum(places.map((place) => all[place].value)) / places.length;
  const margin = (bound: "low" | "high") => {
    const gaps = all.map((estimate) => Math.abs(estimate[bound] - estimate.value));
    const products = places.map((a) => sum(places.map((b) => gaps[a] * gaps[b] * (a === b ? 1 : correlation(a, b)))));
    return Math.sqrt(sum(products)) / places.length;
  };
  return { value, low: Math.max(0, value - margin("low")), high: Math.min(1, value + margin("high")) };
}

/** Two classes' F1 move together as far as their errors are the same rows. `counts[truth][prediction]`. */
export function f1Correlation(counts: readonly (readonly number[])[]): (a: number, b: number) => number {
  // By the delta method: how much of the standard error of a class's F1 one error accounts for.
  const loadings = listOf(counts.length, (code) => {
    const hits = counts[code][code];
    const errors = sum(counts[code]) + sum(counts.map((row) => row[code])) - 2 * hits;
    return errors === 0 ? 0 : Math.sqrt(hits / (errors * (hits + errors)));
  });
  return (a, b) => (counts[a][b] + counts[b][a]) * loadings[a] * loadings[b];
}
