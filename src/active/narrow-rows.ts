import { allocateLike, type NumberArray } from "../data/arrays.ts";
import type { Sparse } from "../data/matrix.ts";

/**
 * Takes rows of a sparse matrix with only the columns that they use, since a model gives all others 0. Columns are
 * numbered as they first occur, so one more row costs only its own entries, and changes no earlier number.
 */
export class NarrowRows {
  readonly #source: Sparse;
  readonly #placeOf: Int32Array;
  readonly #columns: Int32Array;
  #cols = 0;
  #rows: Int32Array = new Int32Array(0);
  #data = new Float64Array(0);
  #indices = new Int32Array(0);
  #indptr = new Int32Array(1);

  constructor(source: Sparse) {
    this.#source = source;
    this.#placeOf = new Int32Array(source.cols).fill(-1);
    this.#columns = new Int32Array(source.cols);
  }

  /** Whether `rows` begin with those that were taken so far. */
  leadsTo(rows: Int32Array): boolean {
    return this.#rows.every((row, place) => row === rows[place]);
  }

  /** The indices of X's rows do not ascend, which the linear kernel does not need. `columns` gives their places in the source. */
  extendTo(rows: Int32Array): { X: Sparse; columns: Int32Array } {
    const { data, indices, indptr } = this.#source;
    const starts = (this.#indptr = withRoom(this.#indptr, rows.length + 1));
    for (let place = this.#rows.length; place < rows.length; place++) {
      const [first, last] = [indptr[rows[place]], indptr[rows[place] + 1]];
      starts[place + 1] = starts[place] + last - first;
      this.#data = withRoom(this.#data, starts[place + 1]);
      this.#indices = withRoom(this.#indices, starts[place + 1]);
      this.#data.set(data.subarray(first, last), starts[place]);
      for (let entry = first, to = starts[place]; entry < last; entry++) {
        const col = indices[entry];
        if (this.#placeOf[col] < 0) this.#columns[(this.#placeOf[col] = this.#cols++)] = col;
        this.#indices[to++] = this.#placeOf[col];
      }
    }
    this.#rows = rows;
    const entries = starts[rows.length];
    const parts = {
      data: this.#data.subarray(0, entries),
      indices: this.#indices.subarray(0, entries),
      indptr: starts.subarray(0, rows.length + 1),
    };
    return {
      X: { kind: "sparse", rows: rows.length, cols: this.#cols, ...parts },
      columns: this.#columns.subarray(0, this.#cols),
    };
  }
}

function withRoom<T extends NumberArray>(values: T, length: number): T {
  if (length <= values.length) return values;
  const larger = allocateLike(values, 2 * length);
  larger.set(values);
  return larger;
}
