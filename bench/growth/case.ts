import { sum } from "../../src/data/arrays.ts";
import type { Maker } from "./inputs.ts";

/** How many times more work the method needs for ten times the input. */
export const NEEDS = { linear: 10, "n log n": 13, quadratic: 100 };
export type Need = keyof typeof NEEDS;

export interface Case {
  readonly name: string;
  readonly need: Need;
  /** Makes the input, and returns the call that is measured. */
  readonly prepare: (size: number) => Promise<() => unknown>;
}

export interface Cost {
  readonly milliseconds: number;
  /** The peak of the process, which includes the input. */
  readonly megabytes: number;
}

export interface Growth {
  readonly size: number;
  readonly small: Cost;
  readonly large: Cost;
}

type Inputs<X> = Readonly<Record<string, Maker<X>>>;

/** A case for each named input, whose set-up is not measured. */
export function prepared<X>(
  name: string,
  need: Need,
  inputs: Inputs<X>,
  setUp: (X: X, y: string[]) => (() => unknown) | Promise<() => unknown>,
): Case[] {
  return Object.entries(inputs).map(([input, make]) => ({
    name: `${name}: ${input}`,
    need,
    async prepare(size) {
      const { X, y } = await make(size);
      return setUp(X, y);
    },
  }));
}

/** A case for each named input. */
export const timed = <X>(name: string, need: Need, inputs: Inputs<X>, call: (X: X, y: string[]) => unknown): Case[] =>
  prepared(name, need, inputs, (X, y) => () => call(X, y));

export const ONE = { threads: 1 };
export const LEAST_SIZE = 307;
const [MOST_RUNS, ENOUGH_MILLISECONDS] = [3, 60];

/** The CPU time of a short call includes the compiler's, so it is repeated. */
export async function leastOf(time: () => Promise<number>): Promise<number> {
  const times: number[] = [];
  while (times.length < MOST_RUNS && sum(times) < ENOUGH_MILLISECONDS) times.push(await time());
  return Math.min(...times);
}
