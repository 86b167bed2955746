import { fingerprint } from "../../data/fingerprint.ts";
import { scramble } from "../../data/random.ts";

/** The slots, of 8 bytes, that all of a file's columns may still take. Half of a column's are filled at most. */
export interface Budget {
  slots: number;
}

export const createBudget = (): Budget => ({ slots: 1 << 23 });

const FIRST_SLOTS = 1 << 4;
/** A column may have so many whatever the budget. */
const MIN_SLOTS = 1 << 12;
const [FILLED, MARKED] = [1, 2];

const hash = new Int32Array(2);
const number = new Float64Array(hash.buffer);

/** Counts a column's distinct cells: exactly while the budget lasts, and then from an even sample of them. */
export class DistinctCells {
  count = 0;
  #hasRepeat = false;
  /** Pairs of a fingerprint's halves. The first also holds the flags. */
  #slots = new Int32Array(2 * FIRST_SLOTS);
  #size = 0;
  #marked = 0;
  /** One in so many distinct cells is in the sample. */
  #samplingStep = 1;
  readonly #budget: Budget;

  constructor(budget: Budget) {
    this.#budget = budget;
  }

  get distinct(): number {
    return this.#hasRepeat ? Math.min(this.count - 1, this.#size * this.#samplingStep) : this.count;
  }

  /** How many of the distinct cells passed `mark`. */
  get marked(): number {
    return (this.#marked * this.distinct) / Math.max(1, this.#size);
  }

  add(cell: string, rowCount: number, mark: (cell: string) => boolean): void {
    fingerprint(hash, cell);
    if (this.#isNew(rowCount)) this.#keep(mark(cell));
  }

  addNumber(value: number): void {
    // Adding zero makes -0 into 0.
    number[0] = value + 0;
    hash[0] = scramble(hash[0] + scramble(hash[1]));
    hash[1] = scramble(hash[1] ^ hash[0]);
    if (this.#isNew(1)) this.#keep(false);
  }

  #isNew(rowCount: number): boolean {
    this.count += rowCount;
    this.#hasRepeat ||= rowCount > 1;
    if (hash[1] & (this.#samplingStep - 1)) return false;
    const isNew = this.#slots[this.#findSlot(hash[0], hash[1])] === 0;
    this.#hasRepeat ||= !isNew;
    return isNew;
  }

  #keep(isMarked: boolean): void {
    this.#put((hash[0] & ~MARKED) | FILLED | (isMarked ? MARKED : 0), hash[1]);
    const old = this.#slots;
    const slots = old.length / 2;
    if (2 * this.#size < slots) return;
    const grows = slots < MIN_SLOTS || slots <= this.#budget.slots;
    if (grows) this.#budget.slots -= slots;
    else this.#samplingStep *= 2;
    [this.#slots, this.#size, this.#marked] = [new Int32Array(old.length * (grows ? 2 : 1)), 0, 0];
    for (let index = 0; index < old.length; index += 2)
      if (old[index] !== 0 && !(old[index + 1] & (this.#samplingStep - 1))) this.#put(old[index], old[index + 1]);
  }

  #put(first: number, second: number): void {
    const index = this.#findSlot(first, second);
    this.#slots[index] = first;
    this.#slots[index + 1] = second;
    this.#size++;
    if (first & MARKED) this.#marked++;
  }

  #findSlot(first: number, second: number): number {
    const slots = this.#slots;
    const mask = slots.length - 2;
    let index = (first >>> 1) & mask;
    while (slots[index] !== 0 && (slots[index] >> 2 !== first >> 2 || slots[index + 1] !== second))
      index = (index + 2) & mask;
    return index;
  }
}
