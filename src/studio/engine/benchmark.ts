import { NORMAL_LEVELS, normalLevels } from "../../data/normal.ts";
import { randomBelow, randomStream } from "../../data/random.ts";
import { smote } from "../../resample/over/smote.ts";
import { shared } from "./run.ts";

export interface Timing {
  readonly rows: number;
  readonly cols: number;
  /** The median. */
  readonly seconds: number;
}

const [MOST_RUNS, ENOUGH_SECONDS] = [9, 0.5];

/** The rows are standard normal. Every tenth is rare, and lies two deviations off along the first column. */
export async function timeSmote(rows: number, cols: number): Promise<Timing> {
  const [levels, random] = [normalLevels(), randomStream(rows, cols)];
  const data = new Float64Array(rows * cols).map((_, cell) => levels[randomBelow(random, cell, NORMAL_LEVELS)]);
  const y = new Int32Array(rows).map((_, row) => Number(row % 10 === 3));
  for (let row = 0; row < rows; row++) data[row * cols] += 2 * y[row];
  const resample = () => smote().resample({ kind: "dense", rows, cols, data }, y, { threads: shared.run.threads });

  // The first call warms the engine up.
  await resample();
  const times: number[] = [];
  for (let spent = 0; times.length < MOST_RUNS && spent < ENOUGH_SECONDS; spent += times.at(-1)!) {
    const began = performance.now();
    await resample();
    times.push((performance.now() - began) / 1000);
  }
  return { rows, cols, seconds: times.toSorted((a, b) => a - b)[times.length >> 1] };
}
