import type { NumericColumn } from "../../data/table.ts";

/** A day, a minute, a second and a millisecond. Each divides those before it. */
const TIME_STEPS = [86_400_000, 60_000, 1000, 1];
/** Distinct values kept at each end of a column: up to three placeholders, and the two values after them. */
export const TAIL_LENGTH = 5;

export interface ValueCount {
  readonly value: number;
  readonly count: number;
}

/** The smallest distinct values that were added, ascending, with their counts. */
class Tail {
  readonly values = new Float64Array(TAIL_LENGTH).fill(Infinity);
  readonly counts = new Float64Array(TAIL_LENGTH);

  /** Returns the largest value that can still enter the tail. */
  add(value: number, count: number): number {
    const { values, counts } = this;
    let index = 0;
    while (index < TAIL_LENGTH && values[index] < value) index++;
    if (values[index] === value) counts[index] += count;
    else if (index < TAIL_LENGTH) {
      for (let last = TAIL_LENGTH - 1; last > index; last--) {
        values[last] = values[last - 1];
        counts[last] = counts[last - 1];
      }
      values[index] = value;
      counts[index] = count;
    }
    return values[TAIL_LENGTH - 1];
  }
}

/** The extreme values of a column, which can be gathered a chunk at a time. Missing cells are ignored. */
export class Extent {
  readonly #lowTail = new Tail();
  /** Of the negated values. */
  readonly #highTail = new Tail();
  #step = 0;

  get lowest(): number {
    return this.#lowTail.values[0];
  }

  get highest(): number {
    return -this.#highTail.values[0];
  }

  /** For dates: the largest unit of which all are multiples. */
  get timeStep(): number {
    return TIME_STEPS[this.#step];
  }

  /** The `TAIL_LENGTH` lowest and highest distinct values, ascending. A value in both tails is listed once. */
  getExtremes(): ValueCount[] {
    const counts = new Map<number, number>();
    for (let index = 0; index < TAIL_LENGTH && this.#lowTail.counts[index] > 0; index++) {
      counts.set(this.#lowTail.values[index], this.#lowTail.counts[index]);
      counts.set(-this.#highTail.values[index], this.#highTail.counts[index]);
    }
    return [...counts].map(([value, count]) => ({ value, count })).toSorted((a, b) => a.value - b.value);
  }

  /** The first `count`. */
  addAll(values: Float64Array, count: number): void {
    let lowLimit = this.#lowTail.values[TAIL_LENGTH - 1];
    let highLimit = this.#highTail.values[TAIL_LENGTH - 1];
    for (let index = 0; index < count; index++) {
      const value = values[index];
      if (value <= lowLimit) lowLimit = this.#lowTail.add(value, 1);
      if (-value <= highLimit) highLimit = this.#highTail.add(-value, 1);
    }
  }

  /** Adds `count` cells that hold `time`. */
  addTime(time: number, count: number): void {
    if (Number.isNaN(time)) return;
    this.#lowTail.add(time, count);
    this.#highTail.add(-time, count);
    while (this.#step < TIME_STEPS.length - 1 && time % this.timeStep) this.#step++;
  }
}

export function extentOf({ kind, values }: NumericColumn): Extent {
  const extent = new Extent();
  if (kind === "date") for (const time of values) extent.addTime(time, 1);
  else extent.addAll(values, values.length);
  return extent;
}
