// Most terms of a small corpus occur in one text, or in the same few as others do. Under an L2 penalty, columns that
// are multiples of one another get coefficients in the same proportion, so one column can stand for them all.
import { indicesWhere, placesOf } from "../data/arrays.ts";
import { type Matrix, type Sparse, zeros } from "../data/matrix.ts";
import { randomStream } from "../data/random.ts";
import { onlyColumns } from "../data/take-columns.ts";
import type { LinearModel } from "./linear.ts";

export interface Merged {
  readonly X: Sparse;
  /** The same model, for the columns as they were. */
  readonly spread: (model: LinearModel) => LinearModel;
}

/** The square of a smaller value may round to zero. */
const LEAST_SCALE = 1e-100;
/** A step of the search costs about as much for one coefficient as merging does for so many entries. */
const ENTRIES_PER_COEFFICIENT = 4;
/** A Map holds no more keys. */
const MOST_COLUMNS = 1 << 24;

/** With two classes there is one coefficient for each column, and the fit is over before merging has paid. */
export function isWorthMerging(X: Matrix, classes: number): X is Sparse {
  const isWide = X.cols > X.rows && X.data.length < ENTRIES_PER_COEFFICIENT * classes * X.cols;
  return X.kind === "sparse" && classes > 2 && isWide && X.cols < MOST_COLUMNS;
}

export function mergeColumns(X: Sparse): Merged {
  const { scales, leaders } = findMultiples(X);
  const squares = new Float64Array(X.cols);
  for (let col = 0; col < X.cols; col++) squares[leaders[col]] += scales[col] * scales[col];
  const shares = scales.map((scale, col) => scale / Math.sqrt(squares[leaders[col]]));
  const kept = indicesWhere(X.cols, (col) => leaders[col] === col);
  const places = placesOf(kept, X.cols);
  const narrow = onlyColumns(X, kept) as Sparse;
  const data = new Float64Array(narrow.data.length);
  for (let entry = 0; entry < data.length; entry++)
    data[entry] = narrow.data[entry] / shares[kept[narrow.indices[entry]]];

  return {
    X: { ...narrow, data },
    spread({ coefficients: found, intercepts }) {
      const coefficients = zeros(found.rows, X.cols);
      for (let row = 0; row < found.rows; row++) {
        for (let col = 0; col < X.cols; col++)
          coefficients.data[row * X.cols + col] = shares[col] * found.data[row * found.cols + places[leaders[col]]];
      }
      return { coefficients, intercepts };
    },
  };
}

/** Divided by its scale, each column equals its leader divided by that one's. */
function findMultiples({ rows, cols, data, indices, indptr }: Sparse): { scales: Float64Array; leaders: Int32Array } {
  const [scales, signatures, counts] = [new Float64Array(cols).fill(1), new Float64Array(cols), new Int32Array(cols)];
  const random = randomStream("mergeColumns");
  for (let row = 0, entry = 0; row < rows; row++) {
    for (const mark = random(row); entry < indptr[row + 1]; entry++) {
      const col = indices[entry];
      if (counts[col]++ === 0 && Math.abs(data[entry]) > LEAST_SCALE) scales[col] = data[entry];
      signatures[col] += mark * (data[entry] / scales[col]);
    }
  }

  const leaders = new Int32Array(cols);
  const firstWith = new Map<number, number>();
  for (let col = 0; col < cols; col++) {
    const first = firstWith.get(signatures[col]);
    if (first === undefined) firstWith.set(signatures[col], col);
    leaders[col] = first !== undefined && counts[first] === counts[col] ? first : col;
  }

  // Signatures can agree by chance. A leader comes earlier in its row than those that follow it.
  const [lastRows, lastValues] = [new Int32Array(cols).fill(-1), new Float64Array(cols)];
  for (let row = 0, entry = 0; row < rows; row++) {
    for (; entry < indptr[row + 1]; entry++) {
      const col = indices[entry];
      lastRows[col] = row;
      lastValues[col] = data[entry] / scales[col];
      if (lastRows[leaders[col]] !== row || lastValues[leaders[col]] !== lastValues[col]) leaders[col] = col;
    }
  }
  return { scales, leaders };
}
