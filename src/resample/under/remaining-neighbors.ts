import { allocate, indicesWhere, itemsWhere, pick } from "../../data/arrays.ts";
import { type Neighborhoods, partOf, type Space } from "../space.ts";

/** The neighbours of some rows while others are removed. Only a row that has run out of known ones is searched again. */
export class RemainingNeighbors {
  readonly #space: Space;
  readonly #lists: Neighborhoods;
  /** How much of each list is filled. */
  readonly #known: Int32Array;

  /** A search finds `depth` neighbours, which must be at least as many as are asked for. */
  constructor(space: Space, rows: Int32Array, depth: number) {
    const k = Math.min(depth, space.rows.length);
    this.#space = space;
    this.#lists = { rows, k, neighbors: allocate(Int32Array, rows.length * k) };
    this.#known = new Int32Array(rows.length);
  }

  /** For the rows that are left, their nearest among all that are left. */
  async among(isLeft: Uint8Array, wanted: number): Promise<Neighborhoods> {
    const { rows, k: depth, neighbors } = this.#lists;
    const known = this.#known;
    const left = itemsWhere(this.#space.rows, (row) => isLeft[row] === 1);
    const k = Math.max(0, Math.min(wanted, left.length - 1));
    const places = indicesWhere(rows.length, (place) => isLeft[rows[place]] === 1);
    const stale = itemsWhere(places, (place) => {
      let filled = 0;
      for (let entry = place * depth, end = entry + known[place]; entry < end; entry++)
        if (isLeft[neighbors[entry]] === 1) neighbors[place * depth + filled++] = neighbors[entry];
      return (known[place] = filled) < k;
    });

    const found = await this.#space.around(pick(rows, stale), depth, left);
    for (let index = 0, from = 0; index < stale.length; index++) {
      known[stale[index]] = found.k;
      for (let rank = 0; rank < found.k; rank++) neighbors[stale[index] * depth + rank] = found.neighbors[from++];
    }
    return partOf(this.#lists, places, k);
  }
}
