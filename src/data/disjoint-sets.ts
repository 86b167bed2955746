import { range } from "./arrays.ts";

/** Union-find over 0 to `size` - 1. The root of a set is its smallest item. */
export class DisjointSets {
  readonly #parents: Int32Array;

  constructor(size: number) {
    this.#parents = range(size);
  }

  findRoot(item: number): number {
    const parents = this.#parents;
    while (parents[item] !== item) item = parents[item] = parents[parents[item]];
    return item;
  }

  /** Returns the root of the union. */
  mergeSets(first: number, second: number): number {
    const roots = [this.findRoot(first), this.findRoot(second)];
    return (this.#parents[Math.max(...roots)] = Math.min(...roots));
  }
}
