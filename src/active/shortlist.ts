import type { Pool } from "./pool.ts";
import { Cosines } from "./similarity.ts";

/** Only this many rows of a batch are kept away from, or a large one would take the square of its size. */
const MOST_AVOIDED = 200;

/** The rows of most worth, from which a batch takes those that are least like the rest of it. */
export class Shortlist {
  readonly #pool: Pool;
  readonly #rows: number[];
  /** Each row's highest cosine with a row of the batch. */
  readonly #likeness: Float64Array;
  #cosines: Cosines | undefined;
  #avoided = 0;

  constructor(pool: Pool, worth: Float64Array, isOpen: (row: number) => boolean, size: number) {
    this.#pool = pool;
    const best = (rows: number[]) => rows.toSorted((a, b) => worth[b] - worth[a] || a - b).slice(0, size);
    let rows: number[] = [];
    for (let row = 0, least = -Infinity; row < worth.length; row++) {
      if (!(worth[row] > least) || !isOpen(row) || rows.push(row) < 2 * size) continue;
      rows = best(rows);
      least = worth[rows[size - 1]];
    }
    this.#rows = best(rows);
    this.#likeness = new Float64Array(this.#rows.length);
  }

  /** Tells the list of a row that is in the batch. */
  avoid(row: number): void {
    if (this.#avoided++ >= MOST_AVOIDED) return;
    const cosines = (this.#cosines ??= new Cosines(this.#pool.matrix, this.#pool.lengths));
    cosines.aimAt(this.#pool.matrix, row);
    for (const [rank, other] of this.#rows.entries())
      this.#likeness[rank] = Math.max(this.#likeness[rank], cosines.to(other));
  }

  /** Ranks stand in for worth, whose scale differs between strategies. */
  best(isOpen: (row: number) => boolean): number | undefined {
    let [best, highest]: [number | undefined, number] = [undefined, -Infinity];
    for (let rank = 0; 1 - rank / this.#rows.length > Math.max(0, highest); rank++) {
      const row = this.#rows[rank];
      const value = (1 - rank / this.#rows.length) * (1 - this.#likeness[rank] * this.#likeness[rank]);
      if (value > highest && isOpen(row)) [best, highest] = [row, value];
    }
    return best;
  }
}
