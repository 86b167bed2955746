import { type Matrix, rowStart } from "../data/matrix.ts";

/** Measures cosines between one row at a time, of any matrix with the same columns, and the rows of `X`. */
export class Cosines {
  readonly #X: Matrix;
  readonly #lengths: Float64Array;
  readonly #direction: Float64Array;
  #columns: number[] = [];

  constructor(X: Matrix, lengths: Float64Array) {
    this.#X = X;
    this.#lengths = lengths;
    this.#direction = new Float64Array(X.cols);
  }

  aimAt(source: Matrix, row: number): void {
    for (const col of this.#columns) this.#direction[col] = 0;
    const values = source.data.subarray(rowStart(source, row), rowStart(source, row + 1));
    let squares = 0;
    for (const value of values) squares += value * value;
    this.#columns = Array.from(values, (_, place) =>
      source.kind === "sparse" ? source.indices[source.indptr[row] + place] : place,
    );
    for (const [place, col] of this.#columns.entries())
      this.#direction[col] = values[place] / (Math.sqrt(squares) || 1);
  }

  /** 0 where either row is empty. */
  to(row: number): number {
    const [X, direction] = [this.#X, this.#direction];
    const { data } = X;
    const [start, end] = [rowStart(X, row), rowStart(X, row + 1)];
    let product = 0;
    if (X.kind === "dense")
      for (let entry = start; entry < end; entry++) product += data[entry] * direction[entry - start];
    else for (let entry = start; entry < end; entry++) product += data[entry] * direction[X.indices[entry]];
    return product / (this.#lengths[row] || 1);
  }
}
